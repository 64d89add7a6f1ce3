"""The space that a token stands in, measured from its centre."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import atan2, ceil, cos, dist, hypot, sin, tau

import shapely

from oslona_rules.geometry.plane import (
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

Row = tuple[Point, Point, int]
"""The centres of the first and last of some spaces in a line, and their number."""


@dataclass(frozen=True, eq=False)
class Footprint:
    outline: Ring
    """Convex, with the angle of its corners rising."""
    cell: Ring
    """The outline of each grid space that it covers."""
    rows: tuple[Row, ...]
    """Where those lie. A huge token has thousands, so they are listed only when asked for."""
    radii: Point
    """Of the body, which is an upright cylinder."""
    space: float

    def half_width(self, dx: float, dy: float) -> float:
        """Of the body, seen along this unit vector."""
        rx, ry = self.radii
        return rx if rx == ry else hypot(rx * dy, ry * dx)

    @cached_property
    def cell_centres(self) -> Ring:
        return tuple(
            (x0 + (x1 - x0) * i / max(1, count - 1), y0 + (y1 - y0) * i / max(1, count - 1))
            for (x0, y0), (x1, y1), count in self.rows
            for i in range(count)
        )

    @cached_property
    def cells(self) -> tuple[Ring, ...]:
        return tuple(placed(self.cell, x, y) for x, y in self.cell_centres)

    @property
    def first_cell(self) -> Point:
        """A large token is put on the grid by this one, at its top left."""
        return self.rows[0][0]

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
        return _hull(self.cell, self.rows)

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
    dx, dy = rx / columns, ry / rows
    lines = tuple(((dx - rx, y), (rx - dx, y), columns) for y in ((2 * row + 1) * dy - ry for row in range(rows)))
    return Footprint(box(-rx, -ry, rx, ry), box(-dx, -dy, dx, dy), lines, (rx, ry), space)


@lru_cache(256)
def ellipse(width: float, height: float, space: float) -> Footprint:
    square = rectangle(width, height, space)
    return replace(square, outline=oval(*square.radii, 8))


def of_cells(cell: Ring, radii: Point, space: float, rows: tuple[Row, ...] = (((0, 0), (0, 0), 1),)) -> Footprint:
    return Footprint(_hull(cell, rows), cell, rows, radii, space)


def _hull(cell: Ring, rows: tuple[Row, ...]) -> Ring:
    """Without the doubled and collinear corners that rounding leaves."""
    points = [corner for first, last, _ in rows for end in (first, last) for corner in placed(cell, *end)]
    hull = shapely.get_coordinates(shapely.multipoints(points).convex_hull).tolist()[:0:-1]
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
