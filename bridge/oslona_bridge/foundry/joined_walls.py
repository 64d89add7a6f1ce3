"""Which walls go on from one another, and the tag that a secret door takes from the wall that it is set in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from math import cos, dist, radians

from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import WallDocument
from oslona_bridge.foundry.flags import Declared, declared_degree
from oslona_bridge.foundry.neighbours.tags import with_taken_tag
from oslona_bridge.foundry.obstacles import SECRET, apparent_kind
from oslona_rules.geometry.plane import Point, bearing
from oslona_rules.scene.slips import SLIP

SHARPEST_BEND = radians(50)
"""A solid wall ends at a sharper corner than this, or else a whole house would be one obstacle."""
MOST_ENDS = 32
"""No drawn map has more ends of walls in one spot. The rest are joined to nothing, so that a heap costs little."""


class JoinedWalls:
    """Walls that miss each other by a slip are joined, as they are in a ruling."""

    def __init__(self, walls: Iterable[WallDocument], dimensions: Dimensions) -> None:
        self._slip = SLIP / dimensions.feet_per_pixel
        self._ends: dict[tuple[int, int], list[tuple[Point, WallDocument]]] = defaultdict(list)
        # The rules leave out a wall that has no length.
        for wall in (it for it in walls if it.c[:2] != it.c[2:]):
            for end in _ends(wall):
                if len(ends := self._ends[self._cell_of(end)]) < MOST_ENDS:
                    ends.append((end, wall))

    def going_on_from(self, wall: WallDocument) -> Iterator[WallDocument]:
        """Yields the walls of the same kind and storey that go on from this one's ends, however they are tagged."""
        for end in _ends(wall):
            column, row = self._cell_of(end)
            for cell in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
                near = (other for at, other in self._ends.get(cell, ()) if dist(end, at) <= self._slip)
                yield from (other for other in near if other.id != wall.id and _goes_on(wall, other))

    def _cell_of(self, point: Point) -> tuple[int, int]:
        return int(point[0] // self._slip), int(point[1] // self._slip)


def _ends(wall: WallDocument) -> list[Point]:
    ax, ay, bx, by = wall.c
    return [(ax, ay), (bx, by)]


def _goes_on(wall: WallDocument, other: WallDocument) -> bool:
    kind = apparent_kind(wall)
    if (kind, wall.levels, wall.flags.wall_height) != (apparent_kind(other), other.levels, other.flags.wall_height):
        return False
    return kind != "wall" or abs(cos(bearing(*_ends(wall)) - bearing(*_ends(other)))) > cos(SHARPEST_BEND)


def tags_lent_to_doors(walls: Mapping[str, WallDocument], dimensions: Dimensions) -> dict[str, Declared]:
    """Returns the tag that each untagged secret door takes from its wall, where a gap in the tags would betray it.

    A door that an untagged wall goes on from passes for that wall. Between two tags, it takes the one that gives more.
    """
    waiting = {key: it for key, it in walls.items() if it.door == SECRET and _degree_of(it) is None}
    if not waiting or all(_degree_of(it) is None for it in walls.values()):
        return {}
    joined, untagged = JoinedWalls(walls.values(), dimensions), set(waiting)
    lent: dict[str, Declared] = {}
    while waiting:
        # A double door is two documents, of which each touches the wall at one end.
        leaves, beside = [waiting.popitem()[1]], {}
        for leaf in leaves:
            for other in joined.going_on_from(leaf):
                if other.id in waiting:
                    leaves.append(waiting.pop(other.id))
                elif other.id not in untagged:
                    # A door still stands when the piece beside it has been destroyed.
                    beside[other.id] = with_taken_tag(other).flags.oslona.model_copy(update={"destroyed": False})
        if beside and all(declared_degree(it) is not None for it in beside.values()):
            tag = beside[max(sorted(beside), key=lambda key: declared_degree(beside[key]) or 0)]
            lent |= {leaf.id: tag for leaf in leaves}
    return lent


def _degree_of(wall: WallDocument) -> int | None:
    return declared_degree(with_taken_tag(wall).flags.oslona)


def as_it_counts(wall: WallDocument, lent: Mapping[str, Declared]) -> WallDocument:
    """Returns a wall with the tag that it has from the wall around it, or from another module."""
    if wall.id not in lent:
        return with_taken_tag(wall)
    tag = lent[wall.id].model_copy(update=wall.flags.oslona.model_dump(exclude_defaults=True, exclude={"barrier"}))
    return wall.model_copy(update={"flags": wall.flags.model_copy(update={"oslona": tag})})
