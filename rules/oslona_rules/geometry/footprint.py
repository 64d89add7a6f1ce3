"""The space that a token stands in, measured from its centre."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import ceil, cos, dist, hypot, sin, tau
from typing import NamedTuple

import shapely

from oslona_rules.geometry.plane import (
    EPSILON,
    HalfPlane,
    Point,
    Ring,
    bearing,
    box,
    corners_of,
    distance_to_segment,
    edges,
    midpoint,
    oval,
    placed,
    signed_area,
)

NEAR = 0.5
"""An obstacle within this many spaces of a token's space is near it."""
LEAN_MARGIN = 0.05
"""A vantage stays this many spaces inside the attacker's space."""


class SpaceRow(NamedTuple):
    """Some grid spaces in a straight line."""

    first: Point
    last: Point
    """The centres of the spaces at its two ends."""
    spaces: int


ONE_SPACE = (SpaceRow((0, 0), (0, 0), 1),)


@dataclass(frozen=True, eq=False)
class Footprint:
    outline: Ring
    """It is convex, and its corners run clockwise on the map."""
    cell: Ring
    """The outline of each grid space that it covers."""
    rows: tuple[SpaceRow, ...]
    """Where those lie. A huge token has thousands, so they are listed only when asked for."""
    radii: Point
    """The body is an upright cylinder, with these radii along x and y."""
    space: float
    reach: float = field(init=False)
    """The distance from its centre to its farthest corner. Every shot reads it for every token, so it is a field."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "reach", max(hypot(x, y) for x, y in self.outline))

    def half_width(self, dx: float, dy: float) -> float:
        """Return half the width of the body, as it is seen along this unit vector."""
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
        return self.rows[0].first

    @cached_property
    def planes(self) -> tuple[HalfPlane, ...]:
        """Its inside, without the border."""
        return planes_of(self.outline)

    @cached_property
    def block(self) -> Ring:
        """The outline of its whole cells: a round token fills the square around it."""
        return _hull(self.cell, self.rows)

    @cached_property
    def block_planes(self) -> tuple[HalfPlane, ...]:
        return planes_of(self.block)

    @cached_property
    def near_planes(self) -> tuple[HalfPlane, ...]:
        """The ground that is near it. Its round corners are made of straight pieces, true to a 100th of a space."""
        normals: list[Point] = []
        for first, last in edges([(plane.normal_x, plane.normal_y) for plane in self.planes]):
            start = bearing((0, 0), first)
            turn = (bearing((0, 0), last) - start) % tau
            pieces = ceil(turn / (tau / 16) - 1e-6)
            normals += [(cos(start + turn * i / pieces), sin(start + turn * i / pieces)) for i in range(pieces)]
        margin = NEAR * self.space + EPSILON
        return tuple(HalfPlane(nx, ny, max(nx * x + ny * y for x, y in self.outline) + margin) for nx, ny in normals)

    @cached_property
    def near_outline(self) -> Ring:
        return corners_of(self.near_planes)

    @cached_property
    def near_reach(self) -> float:
        return max(hypot(x, y) for x, y in self.near_outline)

    @cached_property
    def next_outline(self) -> Ring:
        """The outline round it and the spaces next to it, the diagonal ones too, without its border."""
        return corners_of([replace(plane, offset=plane.offset + self.space) for plane in self.planes])

    @cached_property
    def next_reach(self) -> float:
        return max(hypot(x, y) for x, y in self.next_outline)

    @cached_property
    def area(self) -> float:
        return signed_area(self.outline)

    @cached_property
    def lean_planes(self) -> tuple[HalfPlane, ...]:
        margin = min(LEAN_MARGIN * self.space, min(plane.offset for plane in self.planes) / 2) - EPSILON
        return tuple(replace(plane, offset=plane.offset - margin) for plane in self.planes)

    @cached_property
    def leans(self) -> Ring:
        """The corners and edge midpoints that an attacker can lean to."""
        corners = corners_of(self.lean_planes)
        return (*corners, *(midpoint(*side) for side in edges(corners)))


@lru_cache(256)
def rectangle(width: float, height: float, space: float) -> Footprint:
    """The width and the height are in spaces."""
    rx, ry = width * space / 2, height * space / 2
    columns, rows = ceil(width), ceil(height)
    dx, dy = rx / columns, ry / rows
    lines = tuple(
        SpaceRow((dx - rx, y), (rx - dx, y), columns) for y in ((2 * row + 1) * dy - ry for row in range(rows))
    )
    return Footprint(box(-rx, -ry, rx, ry), box(-dx, -dy, dx, dy), lines, (rx, ry), space)


@lru_cache(256)
def ellipse(width: float, height: float, space: float) -> Footprint:
    square = rectangle(width, height, space)
    return replace(square, outline=oval(*square.radii, 8))


def of_cells(cell: Ring, radii: Point, space: float, rows: tuple[SpaceRow, ...] = ONE_SPACE) -> Footprint:
    return Footprint(_hull(cell, rows), cell, rows, radii, space)


def _hull(cell: Ring, rows: tuple[SpaceRow, ...]) -> Ring:
    """Return the outline round the cells, without the doubled and collinear corners that rounding leaves."""
    points = [corner for row in rows for end in (row.first, row.last) for corner in placed(cell, *end)]
    hull = shapely.get_coordinates(shapely.multipoints(points).convex_hull).tolist()[:0:-1]
    distinct = [(x, y) for (x, y), after in edges(hull) if dist((x, y), after) > EPSILON]
    return tuple(
        corner
        for before, (corner, after) in zip((distinct[-1], *distinct[:-1]), edges(distinct), strict=True)
        if distance_to_segment(*corner, *before, *after) > EPSILON
    )


def planes_of(ring: Ring) -> tuple[HalfPlane, ...]:
    """Return the inside of a convex polygon whose corners run clockwise on the map, without its border."""
    planes = []
    for (ax, ay), (bx, by) in edges(ring):
        length = hypot(bx - ax, by - ay)
        nx, ny = (by - ay) / length, (ax - bx) / length
        planes.append(HalfPlane(nx, ny, nx * ax + ny * ay - EPSILON))
    return tuple(planes)
