"""Two ways to divide a map: the spaces that tokens stand in, and the cells that obstacles are filed by."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor, sqrt
from typing import Literal

from oslona_rules.geometry import footprint
from oslona_rules.geometry.footprint import Footprint
from oslona_rules.geometry.plane import EPSILON, Bounds, Point, Ring, box

ROW_STEP = sqrt(3) / 2
"""The distance between two rows of hexes, in spaces."""


@dataclass(frozen=True, slots=True)
class Grid:
    """The spaces of a map. A gridless map is given squares where spaces are needed."""

    kind: Literal["square", "gridless", "hex_rows", "hex_columns"] = "square"
    space: float = 5.0
    """The width of a square, or of a hex from flat side to flat side."""
    first_row_inset: bool = False
    """On hexes: whether the first row or column, rather than the second, begins with a whole hex."""

    @property
    def hexagonal(self) -> bool:
        return self.kind in ("hex_rows", "hex_columns")

    def turned(self, x: float, y: float) -> Point:
        """Hex columns are hex rows with the axes swapped."""
        return (y, x) if self.kind == "hex_columns" else (x, y)

    def cell(self) -> Ring:
        """The outline of one space about its centre."""
        half = self.space / 2
        if not self.hexagonal:
            return box(-half, -half, half, half)
        tip = half / ROW_STEP
        corners = (0, -tip), (half, -tip / 2), (half, tip / 2), (0, tip), (-half, tip / 2), (-half, -tip / 2)
        return tuple(self.turned(x, y) for x, y in corners)

    def one_space(self) -> Footprint:
        return footprint.of_cells(self.cell(), (self.space / 2, self.space / 2), self.space)

    def steps(self) -> Ring:
        """Return the step from a space to each of its neighbours."""
        s = self.space
        if not self.hexagonal:
            return (s, 0), (-s, 0), (0, s), (0, -s), (s, s), (s, -s), (-s, s), (-s, -s)
        moves = (1, 0), (-1, 0), (0.5, ROW_STEP), (0.5, -ROW_STEP), (-0.5, ROW_STEP), (-0.5, -ROW_STEP)
        return tuple(self.turned(x * s, y * s) for x, y in moves)

    def centre(self, row: int, column: int) -> Point:
        if self.kind == "hex_columns":
            row, column = column, row
        first, step = self._rows()
        return self.turned((column + self._inset(row)) * self.space, first + row * step)

    def centres(self, bounds: Bounds) -> Iterator[Point]:
        """Yield the centre of each space, where it lies within the bounds."""
        left, top = self.turned(bounds.left, bounds.top)
        right, bottom = self.turned(bounds.right, bounds.bottom)
        first, step = self._rows()
        for row in range(ceil((top - first) / step), floor((bottom - first) / step) + 1):
            inset = self._inset(row)
            for column in range(ceil(left / self.space - inset), floor(right / self.space - inset) + 1):
                yield self.turned((column + inset) * self.space, first + row * step)

    def _rows(self) -> tuple[float, float]:
        """Where the centres of the first row lie, and the step to the next."""
        return (self.space / 2 / ROW_STEP, self.space * ROW_STEP) if self.hexagonal else (self.space / 2, self.space)

    def _inset(self, row: int) -> float:
        return 0.0 if self.hexagonal and (row % 2 == 0) != self.first_row_inset else 0.5


# The map cut into large squares, so that a shot looks only at what is filed in the squares along it.

Cell = tuple[int, int]
"""A square's column and row."""


def cells_along(size: float, ax: float, ay: float, bx: float, by: float, margin: float) -> list[Cell]:
    """Return every cell within the margin of A-B, and a few beyond it."""
    if ax > bx:
        ax, ay, bx, by = bx, by, ax, ay
    slope = (by - ay) / (bx - ax) if bx - ax > EPSILON else None
    cells = []
    for column in range(floor((ax - margin) / size), floor((bx + margin) / size) + 1):
        # Find where the line enters and leaves this column, once the column is widened by the margin.
        enters, leaves = ay, by
        if slope is not None:
            left = column * size - margin
            right = left + size + 2 * margin
            if left > ax:
                enters = ay + (left - ax) * slope
            if right < bx:
                leaves = ay + (right - ax) * slope
        if enters > leaves:
            enters, leaves = leaves, enters
        for row in range(floor((enters - margin) / size), floor((leaves + margin) / size) + 1):
            cells.append((column, row))
    return cells


def cells_under(size: float, bounds: Bounds) -> list[Cell]:
    columns = range(floor(bounds.left / size), floor(bounds.right / size) + 1)
    rows = range(floor(bounds.top / size), floor(bounds.bottom / size) + 1)
    return [(column, row) for column in columns for row in rows]
