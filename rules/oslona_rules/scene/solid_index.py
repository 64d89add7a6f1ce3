"""Tagged solids, filed by the squares of the map that they lie on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from oslona_rules.geometry.cells import Cell, cells_under
from oslona_rules.scene.solids import Solid

WIDEST_FILED = 12
"""A solid that is more cells across than this is looked at for every shot, since filing it would cost more."""


@dataclass(frozen=True, slots=True)
class SolidIndex:
    """It is never changed in place: a new index shares every cell that the change did not touch."""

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

    def changed(self, removed: Iterable[Solid], added: Iterable[Solid]) -> "SolidIndex":
        gone = set(removed)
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
