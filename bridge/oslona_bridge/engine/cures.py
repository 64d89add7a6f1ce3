"""What mends each kind of finding of the scene check."""

from collections.abc import Sequence
from math import inf

from oslona_bridge.basics.fields import Json, Model
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import SCENE_ID, Change, new_id
from oslona_bridge.foundry.documents import LIMITED, NORMAL
from oslona_bridge.foundry.storeys import NamedStorey, storeys_holding
from oslona_bridge.foundry.tagging import tagged, tagged_wall
from oslona_rules.degree import TOTAL
from oslona_rules.tactics.wall_faults import Spot

LOWEST_DEFAULT = 10.0
"""A default wall height is at least this many feet, which is a storey."""

TAGS: dict[str, dict[str, Json]] = {
    "lone_terrain": {"low_wall": {"preset": "low_wall"}, "nothing": {"cover": "none"}},
    "lone_curtain": {"nothing": {"cover": "none"}, "curtain": {"cover": "half"}, "solid": {"cover": "total"}},
    "see_through": {
        "railing": {"preset": "low_wall"},
        "bars": {"preset": "portcullis"},
        "glass": {"preset": "glass"},
        "nothing": {"cover": "none"},
    },
    "much_terrain": {
        "furniture": {"preset": "furniture"},
        "bush": {"preset": "bush"},
        "boulder": {"preset": "boulder"},
    },
}
"""For each kind of finding, the cures that tag a run of walls, and the flags that each sets."""

DEFAULTS: dict[str, dict[str, Json]] = {
    "many_curtains": {
        "all_fog": {"curtain": "none"},
        "all_foliage": {"curtain": "half"},
        "all_solid": {"curtain": "total"},
    },
    "much_terrain": {"all_low": {"terrain": "half"}, "all_stout": {"terrain": "three_quarters"}},
}
"""For each kind of finding, the cures that give the scene a default, and the degree that each gives a kind of wall."""

_OWN_CURES = {"gap": "close", "seam": "raise"}


class Cure(Model):
    id: str
    of_scene: bool = False
    """It changes the whole scene. Any other mends the places that it is given."""
    height: float | None = None
    """The default wall height that it sets, in the scene's units."""


def cures_for(kind: str, board: Board) -> list[Cure]:
    if kind == "no_heights":
        return [Cure(id="wall_height", of_scene=True, height=_default_height(board))]
    if kind in _OWN_CURES:
        return [Cure(id=_OWN_CURES[kind])]
    return [
        *(Cure(id=key) for key in TAGS.get(kind, ())),
        *(Cure(id=key, of_scene=True) for key in DEFAULTS.get(kind, ())),
    ]


def changes_for(
    kind: str, cure: Cure, spots: Sequence[Spot], board: Board, storeys: Sequence[NamedStorey], shown: NamedStorey
) -> list[Change]:
    """Returns the changes by which a cure that `cures_for` offers mends these places.

    A wall that is on several storeys is tagged for the one that is shown, if that is among them.
    """
    if kind == "no_heights":
        return tagged(board, "scene", SCENE_ID, {"wallHeight": cure.height})
    if cure.of_scene:
        return tagged(board, "scene", SCENE_ID, {f"kinds.{key}": it for key, it in DEFAULTS[kind][cure.id].items()})
    if kind == "gap":
        return [_wall_across(spot, board) for spot in spots]
    if kind == "seam":
        return [change for spot in spots for change in _raised(spot, board)]
    changes = []
    for key in dict.fromkeys(key for spot in spots for key in spot.ids):
        holding = storeys_holding(board, storeys, "walls", key)
        changes += tagged_wall(
            board, key, shown if shown in holding or not holding else holding[0], TAGS[kind][cure.id]
        )
    return changes


def _wall_across(gap: Spot, board: Board) -> Change:
    """Returns a new wall that fills a gap, on the storeys and between the heights that its two neighbours share."""
    assert gap.sides
    dimensions = board.dimensions
    documents = [board.walls[key] for key in gap.ids]
    sense = LIMITED if any(it.sight == LIMITED for it in documents) else NORMAL
    fields: Json = {
        # Foundry keeps a wall's ends in whole pixels. What rounding leaves open, rulings bridge.
        "c": [round(value) for side in gap.sides for value in dimensions.to_pixels(*side)],
        "move": NORMAL,
        **dict.fromkeys(("sight", "light", "sound"), sense),
    }
    if len(dimensions.levels) > 1 and (on_levels := [it.levels for it in documents if it.levels]):
        fields["levels"] = [key for key in on_levels[0] if key in on_levels[-1]]
    # Wall Height and Levels read the first scope, and the new wall must not block their other storeys either.
    flags = {
        "wall-height": _shared_heights([(it.flags.wall_height.bottom, it.flags.wall_height.top) for it in documents]),
        "oslona": _shared_heights([(it.flags.oslona.bottom, it.flags.oslona.top) for it in documents]),
    }
    fields |= {f"flags.{scope}.{key}": it for scope, heights in flags.items() for key, it in heights.items()}
    return Change(collection="walls", id=new_id(), before=None, after=fields)


def _shared_heights(spans: list[tuple[float | None, float | None]]) -> Json:
    bottoms = [bottom for bottom, _ in spans if bottom is not None]
    tops = [top for _, top in spans if top is not None]
    return ({"bottom": max(bottoms)} if bottoms else {}) | ({"top": min(tops)} if tops else {})


def _raised(seam: Spot, board: Board) -> list[Change]:
    assert seam.opening
    top = round(seam.opening.top / board.dimensions.feet_per_unit, 6)
    return [change for key in seam.ids for change in tagged(board, "walls", key, {"top": top})]


def _default_height(board: Board) -> float:
    """Returns the height of the highest top on the map, since a wall that has none may rise through every storey."""
    feet_per_unit = board.dimensions.feet_per_unit
    heights = [
        wall.top - (wall.level.bottom if wall.level and wall.level.bottom > -inf else 0)
        for wall in board.scene.all_walls()
        if wall.highest_degree is TOTAL and wall.top < inf
    ]
    return round(max([LOWEST_DEFAULT, *heights]) / feet_per_unit, 1)
