"""The space that Foundry gives a token of some width, height and shape on each grid."""

from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from oslona_rules.geometry import footprint
from oslona_rules.geometry.footprint import Footprint, SpaceRow
from oslona_rules.geometry.grid import ROW_STEP, Grid
from oslona_rules.geometry.plane import Point

ELLIPSE_1, ELLIPSE_2, TRAPEZOID_1, TRAPEZOID_2, RECTANGLE_1, RECTANGLE_2 = range(6)


class TokenSpace(NamedTuple):
    footprint: Footprint
    centre: Point
    """The footprint's centre, in feet from the top-left corner of the token's box."""


@lru_cache(256)
def space_of(grid: Grid, width: float, height: float, shape: int | None) -> TokenSpace:
    """Returns the space of a token whose width and height are given in grid spaces."""
    space = grid.space
    if not grid.hexagonal:
        rounded = grid.kind == "gridless" and shape in (ELLIPSE_1, ELLIPSE_2)
        made = (footprint.ellipse if rounded else footprint.rectangle)(width, height, space)
        return TokenSpace(made, made.radii)

    across, rows = grid.turned(width, height)
    tip_to_tip = space / ROW_STEP
    radii = width * space / 2, height * space / 2
    if width == height < 1:
        cell = tuple((x * width, y * width) for x, y in grid.cell())
        return TokenSpace(
            footprint.of_cells(cell, radii, space), grid.turned(width * space / 2, width * tip_to_tip / 2)
        )
    missing = _missing_from_rows(int(rows), shape or ELLIPSE_1) if across.is_integer() and rows.is_integer() else []
    if across == rows == 1:
        missing = [0]
    if not missing or max(missing) >= across:
        depth = (0.75 * (rows // 1) + 0.5 * (rows % 1) + 0.25) / ROW_STEP
        made = footprint.rectangle(*grid.turned(across, depth), space)
        return TokenSpace(made, made.radii)
    counts = [int(across) - short for short in missing]
    depths = [(0.75 * row + 0.5) * tip_to_tip for row in range(len(counts))]
    middle = fmean(depths, counts)
    lines = tuple(
        SpaceRow(
            grid.turned((1 - count) * space / 2, y - middle), grid.turned((count - 1) * space / 2, y - middle), count
        )
        for count, y in zip(counts, depths, strict=True)
    )
    return TokenSpace(footprint.of_cells(grid.cell(), radii, space, lines), grid.turned(across * space / 2, middle))


def _missing_from_rows(rows: int, shape: int) -> list[int]:
    """Returns how many hexes each row is short of the token's width."""
    if shape in (RECTANGLE_1, RECTANGLE_2):
        return [(row + shape - RECTANGLE_1) % 2 for row in range(rows)]
    widest = {ELLIPSE_2: rows // 2, TRAPEZOID_1: 0, TRAPEZOID_2: rows - 1}.get(shape, (rows - 1) // 2)
    return [abs(row - widest) for row in range(rows)]
