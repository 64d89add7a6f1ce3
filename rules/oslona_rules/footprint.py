"""The space that a token stands in, measured from its centre."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import atan2, ceil, cos, dist, hypot, sin, tau
from statistics import fmean

import shapely

from oslona_rules.plane import (
    EPSILON,
    HalfPlane,
    Point,
    Ring,
    box,
    corners_of,
    distance_to_segment,
    edges,
    oval,
    placed,
)

NEAR = 0.5
"""Spaces. Within this of a token's space, an obstacle is near it."""
LEAN_MARGIN = 0.05
"""Spaces. A vantage stays this far inside the attacker's space."""


@dataclass(frozen=True, eq=False)
class Footprint:
    outline: Ring
    """Convex, with the angle of its corners rising."""
    cells: tuple[Ring, ...]
    """The grid spaces that it covers."""
    radii: Point
    """Of the body, which is an upright cylinder."""
    space: float

    def half_width(self, dx: float, dy: float) -> float:
        """Of the body, seen along this unit vector."""
        rx, ry = self.radii
        return rx if rx == ry else hypot(rx * dy, ry * dx)

    @cached_property
    def cell_centres(self) -> Ring:
        return tuple((fmean(x for x, _ in cell), fmean(y for _, y in cell)) for cell in self.cells)

    @property
    def first_cell(self) -> Point:
        """A large token is put on the grid by this one, at its top left."""
        return self.cell_centres[0]

    @cached_property
    def reach(self) -> float:
        return max(hypot(x, y) for x, y in self.outline)

    @cached_property
    def planes(self) -> tuple[HalfPlane, ...]:
        """Its inside, without the border."""
        return _planes(self.outline)

    @cached_property
    def block(self) -> Ring:
        """The outline of its whole cells: a round token fills the square around it."""
        return _hull(corner for cell in self.cells for corner in cell)

    @cached_property
    def block_planes(self) -> tuple[HalfPlane, ...]:
        return _planes(self.block)

    @cached_property
    def near_planes(self) -> tuple[HalfPlane, ...]:
        """What is near it. Its round corners are cut from straight pieces, true to a hundredth of a space."""
        normals: list[Point] = []
        for start, end in edges([(nx, ny) for nx, ny, _ in self.planes]):
            first = atan2(start[1], start[0])
            turn = (atan2(end[1], end[0]) - first) % tau
            pieces = ceil(turn / (tau / 16) - 1e-6)
            normals += [(cos(first + turn * i / pieces), sin(first + turn * i / pieces)) for i in range(pieces)]
        margin = NEAR * self.space + EPSILON
        return tuple((nx, ny, max(nx * x + ny * y for x, y in self.outline) + margin) for nx, ny in normals)

    @cached_property
    def near_outline(self) -> Ring:
        return corners_of(self.near_planes)

    @cached_property
    def near_reach(self) -> float:
        return max(hypot(x, y) for x, y in self.near_outline)

    @cached_property
    def lean_planes(self) -> tuple[HalfPlane, ...]:
        margin = min(LEAN_MARGIN * self.space, min(offset for _, _, offset in self.planes) / 2) - EPSILON
        return tuple((nx, ny, offset - margin) for nx, ny, offset in self.planes)

    @cached_property
    def leans(self) -> Ring:
        """The corners and edge midpoints that an attacker can lean to."""
        corners = corners_of(self.lean_planes)
        return (*corners, *(((ax + bx) / 2, (ay + by) / 2) for (ax, ay), (bx, by) in edges(corners)))


@lru_cache(256)
def rectangle(width: float, height: float, space: float) -> Footprint:
    """Width and height in spaces."""
    rx, ry = width * space / 2, height * space / 2
    columns, rows = ceil(width), ceil(height)
    across, down = 2 * rx / columns, 2 * ry / rows
    cells = tuple(
        placed(box(0, 0, across, down), i * across - rx, j * down - ry) for i in range(columns) for j in range(rows)
    )
    return Footprint(box(-rx, -ry, rx, ry), cells, (rx, ry), space)


@lru_cache(256)
def ellipse(width: float, height: float, space: float) -> Footprint:
    square = rectangle(width, height, space)
    return Footprint(oval(*square.radii, 8), square.cells, square.radii, space)


def of_cells(cells: tuple[Ring, ...], radii: Point, space: float) -> Footprint:
    return Footprint(_hull(corner for cell in cells for corner in cell), cells, radii, space)


def _hull(points: Iterable[Point]) -> Ring:
    """Without the doubled and collinear corners that rounding leaves."""
    hull = shapely.get_coordinates(shapely.MultiPoint(list(points)).convex_hull).tolist()[:0:-1]
    distinct = [(a[0], a[1]) for a, b in edges(hull) if dist(a, b) > EPSILON]
    return tuple(
        corner
        for before, (corner, after) in zip((distinct[-1], *distinct[:-1]), edges(distinct), strict=True)
        if distance_to_segment(*corner, *before, *after) > EPSILON
    )


def _planes(ring: Ring) -> tuple[HalfPlane, ...]:
    planes = []
    for (ax, ay), (bx, by) in edges(ring):
        length = hypot(bx - ax, by - ay)
        nx, ny = (by - ay) / length, (ax - bx) / length
        planes.append((nx, ny, nx * ax + ny * ay - EPSILON))
    return tuple(planes)
