"""Lessons that change the tags of what the scene already has."""

from collections.abc import Iterator
from functools import reduce
from math import inf

from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.lessons.attempts import Attempt, first_right
from oslona_bridge.engine.obstacles import Obstacles
from oslona_bridge.engine.protocol.changes import LessonPart
from oslona_bridge.engine.rulings.accounts import Decider, decider_of
from oslona_bridge.foundry.board import Board, Edit
from oslona_bridge.foundry.documents import Document, RegionDocument
from oslona_bridge.foundry.snapshots import edit_of
from oslona_rules.geometry.plane import Bounds, Point, crossing, edges
from oslona_rules.scene.obstacles import Solid, Wall, span
from oslona_rules.scene.tokens import Token

MOST_LOWERED = 12
"""A shot through more obstacles than this was let through for some reason that is not on the map."""
MOST_TRIED = 6


def lowered(first: Attempt) -> Attempt | None:
    """Returns the scene with the GM's degree on every obstacle that gives more, or None if too much is left.

    A ruling names only what is in front, so each tag may bring another obstacle to light. The shot may end up with
    less than the GM's degree, because a wall that is no longer solid is ignored by an attacker who stands at it.
    """
    attempt = first
    deciders: list[Decider] = []
    while attempt.ruling.degree > first.wanted and len(deciders) < MOST_LOWERED:
        too_much = [it for it in attempt.ruling.obstacles if it.highest_degree > first.wanted and it.kind != "floor"]
        if not too_much:
            return None
        deciders.append(decider_of(first.board.dimensions, too_much[0]))
        attempt = _retagged(attempt, deciders[-1])
    if attempt.ruling.degree > first.wanted:
        return None
    # An obstacle that hid only a sliver may have come first, and need not lose its tag.
    for decider in deciders[:-1]:
        others = [it for it in deciders if it is not decider]
        if (fewer := reduce(_retagged, others, first)).ruling.degree <= first.wanted:
            attempt, deciders = fewer, others
    return attempt


def raised(first: Attempt) -> Attempt | None:
    """Returns the scene with the GM's degree on one obstacle between the two, or None if no such tag does it."""
    dimensions = first.board.dimensions
    for obstacle in crossed(first)[:MOST_TRIED]:
        decider = decider_of(dimensions, obstacle)
        if found := first_right(_retagged(first, decider, top) for top in (None, *first.tops_above(obstacle.top))):
            return found
    creatures = [decider_of(dimensions, it) for it in first.ruling.obstacles if isinstance(it, Token)]
    return first_right(_retagged(first, creature) for creature in creatures)


def crossed(attempt: Attempt) -> list[Wall | Solid]:
    """Returns what a sight line crosses at the target's height, even if it gives no cover. The nearest comes first."""
    target, view = attempt.question.target, attempt.ruling.view
    ends = [(target.x, target.y), *((line.x, line.y) for line in view.lines)]
    scene = _without_tags_of_none(attempt.board, attempt.chosen).scene
    xs, ys = zip(view.vantage, *ends, strict=True)
    around = Bounds(min(xs), min(ys), max(xs), max(ys))
    walls = (it for it in scene.all_walls() if _reaches(around, it.ax, it.ay, it.bx, it.by) and not it.open)
    solids = (it for group in scene.solids.values() for it in group if _reaches(around, *it.bounds))
    obstacles: list[Wall | Solid] = [*walls, *(solid for solid in solids if solid.kind != "floor")]
    nearest: dict[Wall | Solid, float] = {}
    for obstacle in obstacles:
        heights = span(obstacle.bottom, obstacle.top, obstacle.level, target.level)
        if heights and heights.bottom < target.elevation + target.height / 2 and heights.top > target.elevation:
            shares = (crossing(*end, *view.vantage, *a, *b) for a, b in _sides_of(obstacle) for end in ends)
            nearest[obstacle] = min((share for share in shares if share is not None), default=inf)
    return sorted((it for it, share in nearest.items() if share < inf), key=lambda it: (nearest[it], it.id))


def _reaches(bounds: Bounds, ax: float, ay: float, bx: float, by: float) -> bool:
    """Returns whether the upright box with these opposite corners meets the bounds."""
    left, top, right, bottom = bounds
    return max(ax, bx) >= left and min(ax, bx) <= right and max(ay, by) >= top and min(ay, by) <= bottom


def _sides_of(obstacle: Wall | Solid) -> list[tuple[Point, Point]]:
    if isinstance(obstacle, Wall):
        return [obstacle.ends]
    return [side for ring in obstacle.outline.rings for side in edges(ring)]


def _without_tags_of_none(board: Board, cover: str) -> Board:
    """An area that is tagged to give no cover has no solid, so it could not be found to get its cover back."""
    tiles = [edit_of("tiles", it, flags=_flags(it, {"cover": cover})) for it in board.tiles.values() if _is_none(it)]
    regions = [
        edit_of("regions", it, flags=_flags(it, {"cover": cover})) for it in board.regions.values() if _is_none(it)
    ]
    return board.changed([*tiles, *regions], []) if tiles or regions else board


def _is_none(document: Document) -> bool:
    return document.flags.oslona.cover == "none"


def _retagged(attempt: Attempt, decider: Decider, top: float | None = None) -> Attempt:
    """Returns the attempt with the GM's degree on a whole obstacle, and with this top if one is given."""
    board = attempt.board
    whole = Obstacles(board).whole(decider)
    tag: Json = {"cover": attempt.chosen} | ({} if top is None else {"top": top})
    if whole.collection == "regions":
        edits = list(_region_edits(board.regions[decider.id], whole.shapes, tag))
    else:
        documents = [getattr(board, whole.collection)[key] for key in sorted(whole.ids)]
        edits = [edit_of(whole.collection, it, flags=_flags(it, tag)) for it in documents]
    name = decider.name if whole.collection == "tokens" else ""
    kind = "secret" if decider.secret else decider.kind
    return attempt.after(
        edits, LessonPart(how="retag", kind=kind, name=name, pieces=len(whole.ids), taller="top" in tag)
    )


def _region_edits(region: RegionDocument, own: tuple[int, ...], tag: Json) -> Iterator[Edit]:
    """One obstacle among several moves to a region of its own. A region with behaviours is tagged whole."""
    source = region.model_dump(by_alias=True, exclude_unset=True)
    shapes = list(enumerate(source.get("shapes", ())))
    left = [shape for index, shape in shapes if index not in own]
    tagged = source | {"flags": _flags(region, tag)}
    if region.behaviors or all(shape.get("hole") for shape in left):
        yield Edit("regions", region.id, tagged)
        return
    taken = [shape for index, shape in shapes if index in own or (shape.get("hole") and index > own[0])]
    yield Edit("regions", region.id, source | {"shapes": left})
    yield Edit("regions", f"{region.id}.{len(left)}", tagged | {"shapes": taken})


def _flags(document: Document, tag: Json) -> Json:
    flags = document.flags.model_dump(by_alias=True, exclude_defaults=True)
    return flags | {"oslona": flags.get("oslona", {}) | tag}
