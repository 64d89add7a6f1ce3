"""The tall kind that a low obstacle may really be, and finding the others on its storey that are like it."""

from collections.abc import Sequence
from math import dist
from typing import NamedTuple

from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.protocol.changes import Alike
from oslona_bridge.foundry.board import Board, Collection
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.flags import Declared
from oslona_bridge.foundry.storeys import stands_on, storeys_of
from oslona_bridge.foundry.tagging import tagged
from oslona_rules.geometry.shapes import box_sides
from oslona_rules.scene.obstacles import Solid, Wall

TALL_KINDS = {"furniture": "tall_furniture", "boulder": "rock", "low_wall": "palisade"}
"""From above, a bookcase looks like a table."""
LIKE_SIZE = 1.35
"""Of two obstacles that are alike, neither is more than this many times as long or as wide as the other."""
LIKE_FILL = 0.13
"""Nor do their fills differ by more than this, which tells a round table from a square one."""


class _Build(NamedTuple):
    """An obstacle's size and shape, however it is turned."""

    length: float
    width: float
    fill: float
    """The share that it fills of the smallest box round it."""

    def is_like(self, other: "_Build") -> bool:
        sides = (self.length, other.length), (self.width, other.width)
        return all(max(it) <= LIKE_SIZE * min(it) for it in sides) and abs(self.fill - other.fill) <= LIKE_FILL


def tall_tag(kind: str) -> Json:
    """Returns the tag that makes an obstacle of this kind a tall one, with that kind's own degree and height."""
    return {"preset": TALL_KINDS[kind], "cover": None, "top": None, "height": None, "guessed": None}


def for_all_alike(board: Board, changes: Sequence[Change]) -> Alike | None:
    """Returns a lesson's changes with the same done to all that are like its obstacle, if it raises one that has any.

    One whose degree or height the GM has set is left as it is.
    """
    tags = _tags_on(board)
    after = _tags_on(board.after(changes))
    raised = [it for it, tag in tags.items() if TALL_KINDS.get(tag.preset or "", "") == after.get(it, tag).preset]
    if len(raised) != 1 or not (parts := _parts_of(board, *raised[0])):
        return None
    kind, build, storeys = tags[raised[0]].preset or "", _build_of(parts[0]), storeys_of(board)

    def storeys_under(own: Sequence[Wall | Solid]) -> list[bool]:
        return [stands_on(board, storeys, it, own) for it in storeys]

    def is_alike(tag: Declared, own: Sequence[Wall | Solid]) -> bool:
        is_set = tag.cover or tag.top is not None or (tag.height is not None and not tag.guessed)
        if tag.preset != kind or is_set or not own:
            return False
        return all(build.is_like(_build_of(it)) for it in own) and storeys_under(own) == storeys_under(parts)

    others = [it for it, tag in tags.items() if it != raised[0] and is_alike(tag, _parts_of(board, *it))]
    tag = tall_tag(kind) | {"height": after[raised[0]].height}
    every = [*changes, *(change for other in others for change in tagged(board, *other, tag))]
    return Alike(count=len(others) + 1, changes=[it.for_foundry() for it in every]) if others else None


def _tags_on(board: Board) -> dict[tuple[Collection, str], Declared]:
    tags: dict[tuple[Collection, str], Declared] = {("obstacles", key): it for key, it in board.obstacles.items()}
    tags |= {("tiles", key): it.flags.oslona for key, it in board.tiles.items()}
    return tags | {("regions", key): it.flags.oslona for key, it in board.regions.items()}


def _parts_of(board: Board, collection: Collection, key: str) -> Sequence[Wall | Solid]:
    own = f"{collection}.{key}"
    return board.scene.walls.get(own) or [it for it in board.scene.solids.get(own, ()) if it.is_thing]


def _build_of(part: Wall | Solid) -> _Build:
    if isinstance(part, Wall):
        return _Build(dist(*part.ends), 0, 1)
    length, width = box_sides(part.shape)
    return _Build(length, width, part.shape.area / (length * width))
