"""The map cut into large squares, so that a shot looks only at what is filed in the squares along it."""

from math import floor

from oslona_rules.geometry.plane import EPSILON, Bounds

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
