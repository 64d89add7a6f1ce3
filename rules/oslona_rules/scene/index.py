"""Files walls and solids by the cells of the map, so that a shot looks only at what lies along it.

An index is never changed in place: a new one shares every cell that the change did not touch.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from math import hypot, inf

from oslona_rules.errors import RulesError
from oslona_rules.geometry.grid import Cell, cells_along, cells_under
from oslona_rules.geometry.plane import EPSILON, Bounds
from oslona_rules.scene.obstacles import Solid, Wall
from oslona_rules.scene.slips import IN_LINE, TERRAIN_SLIP, misses, part_under, patches_above, patches_of

MOST_PER_CELL = 2_000
MOST_FILED = 2_000_000
"""Walls times the cells that each crosses, in one change."""
MOST_COMPARED = 30_000_000
"""Wall ends times the walls in their cells, in one change."""


@dataclass(frozen=True, slots=True, weakref_slot=True, eq=False)
class WallIndex:
    """The walls that can give cover and the patches between them, by the cells that they cross."""

    size: float
    height_slip: float
    cells: Mapping[Cell, tuple[Wall, ...]] = field(default_factory=dict)
    patches: Mapping[Wall, tuple[Wall, ...]] = field(default_factory=dict)
    bottoms: frozenset[float] = frozenset()
    """Every height at which a wall has begun. Most walls end below none of them, and need no search for one above."""

    def along(self, ax: float, ay: float, bx: float, by: float, margin: float) -> set[Wall]:
        """Return every wall within the margin of A-B, and some beyond it."""
        return self.in_cells(cells_along(self.size, ax, ay, bx, by, margin))

    def in_cells(self, cells: Iterable[Cell]) -> set[Wall]:
        return set(chain.from_iterable(filter(None, map(self.cells.get, cells))))

    def changed(self, removed: Iterable[Wall], added: Iterable[Wall]) -> "WallIndex":
        gone = [wall for wall in removed if _can_give_cover(wall)]
        new = [wall for wall in added if _can_give_cover(wall)]
        neighbours = {other for wall in (*gone, *new) if self.cells for other in self._missing(wall)}.difference(gone)
        patches = dict(self.patches)
        stale = [patch for wall in (*gone, *neighbours) for patch in patches.pop(wall, ())]
        bottoms = self.bottoms | {wall.storey_span.bottom for wall in new if wall.level or wall.bottom > -inf}
        index = WallIndex(self.size, self.height_slip, self._filed({*gone, *stale}, new), patches, bottoms)

        rising = sorted(bottoms)
        fresh: list[Wall] = []
        compared = 0
        for wall in (*new, *neighbours):
            found: list[Wall] = []
            for x, y in wall.ends:
                others = index.along(x, y, x, y, TERRAIN_SLIP)
                compared += len(others)
                found += patches_of(wall, x, y, others)
            if rising and _any_just_above(rising, wall.storey_span.top, self.height_slip):
                others = index.along(wall.ax, wall.ay, wall.bx, wall.by, 2 * IN_LINE)
                compared += len(others)
                found += patches_above(wall, others, self.height_slip)
            if compared > MOST_COMPARED or len(fresh) > MOST_FILED / 10:
                raise RulesError("walls_too_dense")
            if found:
                patches[wall] = tuple(found)
                fresh += found
        return replace(index, cells=index._filed(set(), fresh)) if fresh else index

    def _missing(self, wall: Wall) -> Iterator[Wall]:
        """Yield the walls that narrowly miss this one, and whose patches therefore depend on it."""
        ax, ay, bx, by = wall.ax, wall.ay, wall.bx, wall.by
        left, right = min(ax, bx) - TERRAIN_SLIP, max(ax, bx) + TERRAIN_SLIP
        upper, lower = min(ay, by) - TERRAIN_SLIP, max(ay, by) + TERRAIN_SLIP
        for other in self.along(ax, ay, bx, by, 2 * IN_LINE):
            if other.patch:
                continue
            for x, y in other.ends:
                if left < x < right and upper < y < lower and misses(other, x, y, (wall,)):
                    yield other
            if part_under(other, wall, self.height_slip):
                yield other

    def _filed(self, gone: set[Wall], new: list[Wall]) -> dict[Cell, tuple[Wall, ...]]:
        """Return the cells with these walls taken out and those put in."""
        if sum(hypot(wall.bx - wall.ax, wall.by - wall.ay) for wall in new) / self.size > MOST_FILED:
            raise RulesError("walls_too_long")
        arrivals: defaultdict[Cell, list[Wall]] = defaultdict(list)
        for wall in new:
            for cell in self._cells_of(wall):
                arrivals[cell].append(wall)
        vacated = {cell for wall in gone for cell in self._cells_of(wall)}
        cells = dict(self.cells)
        for cell in vacated.union(arrivals):
            walls = (*(wall for wall in cells.pop(cell, ()) if wall not in gone), *arrivals.get(cell, ()))
            if len(walls) > MOST_PER_CELL and count_drawn(walls) > MOST_PER_CELL:
                raise RulesError("walls_in_one_spot", most=MOST_PER_CELL, wall=walls[0].id)
            if walls:
                cells[cell] = walls
        return cells

    def _cells_of(self, wall: Wall) -> list[Cell]:
        return cells_along(self.size, wall.ax, wall.ay, wall.bx, wall.by, EPSILON)


def count_drawn(walls: Iterable[Wall]) -> int:
    """Count the walls that the GM drew. Patches, and a wall's copies on other levels, add nothing."""
    return len({wall.id for wall in walls})


def _any_just_above(rising: list[float], height: float, slip: float) -> bool:
    return bisect(rising, height + EPSILON) < bisect(rising, height + slip + EPSILON)


def _can_give_cover(wall: Wall) -> bool:
    return bool(wall.highest_degree) and (wall.ax != wall.bx or wall.ay != wall.by)


WIDEST_FILED = 12
"""A solid that is more cells across than this is looked at for every shot, since filing it would cost more."""


@dataclass(frozen=True, slots=True)
class SolidIndex:
    """Some solids, by the cells that they lie on."""

    size: float
    cells: Mapping[Cell, tuple[Solid, ...]] = field(default_factory=dict)
    wide: tuple[Solid, ...] = ()

    def in_cells(self, cells: Iterable[Cell]) -> set[Solid]:
        """Return every solid that lies on these cells, and some others."""
        found, filed = set(self.wide), self.cells
        for cell in cells:
            if cell in filed:
                found.update(filed[cell])
        return found

    @property
    def is_empty(self) -> bool:
        return not (self.cells or self.wide)

    def meeting(self, bounds: Bounds) -> list[Solid]:
        """Return the solids whose own bounds meet these."""
        if self.is_empty:
            return []
        is_vast = bounds.area > len(self.cells) * self.size**2
        cells = self.cells if is_vast else cells_under(self.size, bounds)
        return [it for it in self.in_cells(cells) if it.bounds.meets(bounds)]

    def changed(self, removed: Iterable[Solid], added: Iterable[Solid]) -> "SolidIndex":
        gone, added = set(removed), list(added)
        if not gone and not added:
            return self
        wide = [solid for solid in self.wide if solid not in gone]
        arrivals: defaultdict[Cell, list[Solid]] = defaultdict(list)
        for solid in added:
            if self._is_wide(solid):
                wide.append(solid)
            else:
                for cell in cells_under(self.size, solid.bounds):
                    arrivals[cell].append(solid)
        vacated = {cell for solid in gone if not self._is_wide(solid) for cell in cells_under(self.size, solid.bounds)}
        cells = dict(self.cells)
        for cell in vacated.union(arrivals):
            if solids := (*(it for it in cells.pop(cell, ()) if it not in gone), *arrivals.get(cell, ())):
                cells[cell] = solids
        return SolidIndex(self.size, cells, tuple(wide))

    def _is_wide(self, solid: Solid) -> bool:
        bounds = solid.bounds
        return max(bounds.right - bounds.left, bounds.bottom - bounds.top) > WIDEST_FILED * self.size
