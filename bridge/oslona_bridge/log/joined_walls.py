"""Which walls of a stored layout a GM would call one obstacle."""

from collections import defaultdict
from math import cos, radians

from oslona_bridge.foundry.documents import WallDocument
from oslona_bridge.foundry.walls import kind_of
from oslona_rules.geometry.plane import bearing

SHARPEST_BEND = radians(50)
"""A solid wall ends at a sharper corner than this, or else a whole house would be one obstacle."""


class JoinedWalls:
    def __init__(self, walls: list[WallDocument]) -> None:
        self._walls = {wall.id: wall for wall in walls}
        self._by_end: dict[tuple[int, int], list[WallDocument]] = defaultdict(list)
        for wall in walls:
            for end in _ends(wall):
                self._by_end[end].append(wall)

    def pieces_of(self, key: str) -> set[str]:
        """Returns the ids of a wall and of all the like walls that go on from its ends. Anything else stands alone."""
        found, waiting = {key}, [self._walls[key]] if key in self._walls else []
        while waiting:
            wall = waiting.pop()
            for other in (other for end in _ends(wall) for other in self._by_end[end]):
                if other.id not in found and _goes_on(wall, other):
                    found.add(other.id)
                    waiting.append(other)
        return found


def _ends(wall: WallDocument) -> list[tuple[int, int]]:
    ax, ay, bx, by = map(round, wall.c)
    return [(ax, ay), (bx, by)]


def _goes_on(wall: WallDocument, other: WallDocument) -> bool:
    if (kind_of(wall), wall.levels, wall.flags) != (kind_of(other), other.levels, other.flags):
        return False
    return kind_of(wall) != "wall" or abs(cos(bearing(*_ends(wall)) - bearing(*_ends(other)))) > cos(SHARPEST_BEND)
