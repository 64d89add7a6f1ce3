"""The changes that put cover on one storey: a tag on a wall, and a new obstacle."""

from collections.abc import Iterable, Sequence

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import Change, Changeable, new_id
from oslona_bridge.foundry.storeys import OVERLAP, NamedStorey
from oslona_rules.geometry.plane import Point
from oslona_rules.scene.obstacles import PRESETS


def tagged(board: Board, collection: Changeable, key: str, tag: Json) -> list[Change]:
    """Returns the change that sets these keys of an obstacle, or of a document's `flags.oslona`. None unsets a key."""
    start = "" if collection == "obstacles" else "flags.oslona."
    return board.change_of(collection, key, {start + name: value for name, value in tag.items()})


def tagged_wall(board: Board, key: str, storey: NamedStorey, tag: Json) -> list[Change]:
    """Returns the change that tags a wall as the GM means it who is looking at this storey.

    A low preset is measured from the wall's bottom, or from the ground. If that is not this storey's floor, the wall is
    given a top as well, or the railing of a gallery would sink into the hall below it.
    """
    document, wall, feet_per_unit = board.walls[key], board.scene.walls[key][0], board.dimensions.feet_per_unit
    height = PRESETS[tag["preset"]].height if tag.get("preset") else None
    own = document.flags.oslona.model_dump() | tag
    height = own["height"] * feet_per_unit if own["height"] else height
    if height and own["top"] is None and own["bottom"] is None and wall.level is None:
        bottom = board.dimensions.height(document.flags.wall_height.bottom, 0.0)
        floor = storey.elevation * feet_per_unit
        if bottom < floor - OVERLAP or (document.flags.wall_height.bottom is None and floor < -OVERLAP):
            tag = tag | {"top": round(storey.elevation + height / feet_per_unit, 2)}
    bottom_given = document.flags.wall_height.bottom if own["bottom"] is None else own["bottom"]
    if own["top"] is not None and bottom_given is not None and own["top"] <= bottom_given:
        raise UserError("top_below_bottom", top=f"{own['top']:g}", bottom=f"{bottom_given:g}")
    return tagged(board, "walls", key, tag)


def new_obstacle(
    board: Board,
    storeys: Sequence[NamedStorey],
    storey: NamedStorey,
    outline: Iterable[Point],
    tag: Json,
    tile: str | None = None,
) -> Change:
    """Returns the change that stands a new obstacle on one of the scene's storeys, and on a tile if one is named."""
    holder = board.holder(tile or "")
    assert holder
    # A new thing has nothing to unset.
    fields = {key: it for key, it in tag.items() if it is not None}
    fields["outline"] = [list(corner) for corner in outline]
    if holder.frame:
        fields["frame"] = holder.frame.model_dump(mode="json", exclude_none=True)
    if storey.level:
        # What names no Level is on all of them, so this also suits a world in which the only Level has another id.
        fields |= {"levels": [storey.level]} if len(storeys) > 1 else {}
        # A tree's tile hangs above the floor that its trunk stands on.
        fields |= {"floor": storey.elevation} if holder.elevation not in (None, storey.elevation) else {}
    elif (holder.elevation or 0) != storey.elevation or (len(storeys) > 1 and not (tile and holder.elevation)):
        fields["floor"] = storey.elevation
    if not storey.level and storey.top is not None:
        fields["ceiling"] = storey.top
    return Change(collection="obstacles", id=f"{tile}.{new_id()}" if tile else new_id(), before=None, after=fields)
