"""The walls that can give cover, filed by the square of the map that they cross."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from math import floor, hypot

from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import EPSILON
from oslona_rules.scene.patches import TERRAIN_SLIP, misses, patches_of
from oslona_rules.scene.walls import Wall

Cell = tuple[int, int]

MOST_PER_CELL = 2_000
MOST_FILED = 2_000_000
"""Walls times the cells that each crosses, in one change."""
MOST_COMPARED = 30_000_000
"""Wall ends times the walls in their cells, in one change."""


@dataclass(frozen=True, slots=True)
class WallIndex:
    """Never changed in place: a new index shares every cell that the change did not touch."""

    size: float
    cells: Mapping[Cell, tuple[Wall, ...]] = field(default_factory=dict)
    patches: Mapping[Wall, tuple[Wall, ...]] = field(default_factory=dict)

    def along(self, ax: float, ay: float, bx: float, by: float, margin: float) -> set[Wall]:
        """Every wall within the margin of A-B, and some beyond it."""
        found: set[Wall] = set()
        cells = self.cells
        if cells:
            for cell in self._cells(ax, ay, bx, by, margin):
                if cell in cells:
                    found.update(cells[cell])
        return found

    def changed(self, removed: Iterable[Wall], added: Iterable[Wall]) -> "WallIndex":
        gone = [wall for wall in removed if _counts(wall)]
        new = [wall for wall in added if _counts(wall)]
        neighbours = {other for wall in (*gone, *new) if self.cells for other in self._missing(wall)}.difference(gone)
        patches = dict(self.patches)
        stale = [patch for wall in (*gone, *neighbours) for patch in patches.pop(wall, ())]
        index = self._filed({*gone, *stale}, new, patches)

        fresh: list[Wall] = []
        compared = 0
        for wall in (*new, *neighbours):
            found: list[Wall] = []
            for x, y in ((wall.ax, wall.ay), (wall.bx, wall.by)):
                others = index.along(x, y, x, y, TERRAIN_SLIP)
                compared += len(others)
                found += patches_of(wall, x, y, others)
            if compared > MOST_COMPARED or len(fresh) > MOST_FILED / 10:
                raise RulesError("walls_too_dense")
            if found:
                patches[wall] = tuple(found)
                fresh += found
        return index._filed(set(), fresh, patches) if fresh else index

    def _missing(self, wall: Wall) -> Iterator[Wall]:
        """The walls whose patches depend on this one."""
        ax, ay, bx, by = wall.ax, wall.ay, wall.bx, wall.by
        left, right = min(ax, bx) - TERRAIN_SLIP, max(ax, bx) + TERRAIN_SLIP
        upper, lower = min(ay, by) - TERRAIN_SLIP, max(ay, by) + TERRAIN_SLIP
        for other in self.along(ax, ay, bx, by, TERRAIN_SLIP):
            for x, y in () if other.patch else ((other.ax, other.ay), (other.bx, other.by)):
                if left < x < right and upper < y < lower and misses(other, x, y, (wall,)):
                    yield other

    def _filed(self, gone: set[Wall], new: list[Wall], patches: Mapping[Wall, tuple[Wall, ...]]) -> "WallIndex":
        if sum(hypot(wall.bx - wall.ax, wall.by - wall.ay) for wall in new) / self.size > MOST_FILED:
            raise RulesError("walls_too_long")
        arrivals: defaultdict[Cell, list[Wall]] = defaultdict(list)
        for wall in new:
            for cell in self._cells(wall.ax, wall.ay, wall.bx, wall.by, EPSILON):
                arrivals[cell].append(wall)
        left = {cell for wall in gone for cell in self._cells(wall.ax, wall.ay, wall.bx, wall.by, EPSILON)}
        cells = dict(self.cells)
        for cell in left.union(arrivals):
            walls = (*(wall for wall in cells.pop(cell, ()) if wall not in gone), *arrivals.get(cell, ()))
            if len(walls) > MOST_PER_CELL:
                raise RulesError("walls_in_one_spot", most=MOST_PER_CELL, wall=walls[0].id)
            if walls:
                cells[cell] = walls
        return WallIndex(self.size, cells, patches)

    def _cells(self, ax: float, ay: float, bx: float, by: float, margin: float) -> list[Cell]:
        size = self.size
        if ax > bx:
            ax, ay, bx, by = bx, by, ax, ay
        slope = (by - ay) / (bx - ax) if bx - ax > EPSILON else None
        cells = []
        for column in range(floor((ax - margin) / size), floor((bx + margin) / size) + 1):
            low, high = ay, by
            if slope is not None:
                left = column * size - margin
                right = left + size + 2 * margin
                if left > ax:
                    low = ay + (left - ax) * slope
                if right < bx:
                    high = ay + (right - ax) * slope
            if low > high:
                low, high = high, low
            for row in range(floor((low - margin) / size), floor((high + margin) / size) + 1):
                cells.append((column, row))
        return cells


def _counts(wall: Wall) -> bool:
    return bool(wall.highest_degree) and (wall.ax != wall.bx or wall.ay != wall.by)
