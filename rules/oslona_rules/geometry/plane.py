"""Points, segments and convex polygons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import atan2, cos, hypot, sin, tau
from typing import NamedTuple

Point = tuple[float, float]
Ring = tuple[Point, ...]
"""The corners of a polygon in order, without the first one repeated."""

EPSILON = 1e-7
"""Feet. Points nearer than this are one point, whatever rounding did to them."""


@dataclass(frozen=True, slots=True)
class HalfPlane:
    """The points on one side of a line. The normal is a unit vector that points away from them."""

    normal_x: float
    normal_y: float
    offset: float
    """How far along the normal the line lies from the origin."""

    def beyond(self, x: float, y: float) -> float:
        """Return how far outside a point lies. It is negative for a point inside."""
        return self.normal_x * x + self.normal_y * y - self.offset


class Part(NamedTuple):
    """A part of a segment, as shares of the way along it."""

    start: float
    end: float


class Circle(NamedTuple):
    x: float
    y: float
    radius: float


class Bounds(NamedTuple):
    """An upright rectangle of the map."""

    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def meets(self, other: "Bounds") -> bool:
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def grown(self, margin: float) -> "Bounds":
        return Bounds(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def planes(self) -> tuple[HalfPlane, ...]:
        left, top, right, bottom = self
        return HalfPlane(-1, 0, -left), HalfPlane(1, 0, right), HalfPlane(0, -1, -top), HalfPlane(0, 1, bottom)


def edges(ring: Sequence[Point]) -> Iterable[tuple[Point, Point]]:
    return zip(ring, (*ring[1:], ring[0]), strict=True)


def bearing(start: Point, end: Point) -> float:
    """Return the direction from one point to another, in radians."""
    (x0, y0), (x1, y1) = start, end
    return atan2(y1 - y0, x1 - x0)


def midpoint(start: Point, end: Point) -> Point:
    (x0, y0), (x1, y1) = start, end
    return (x0 + x1) / 2, (y0 + y1) / 2


def nearest_on_segment(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> Point:
    """Return the point of A-B that is nearest to x, y."""
    # The dot product gives how far along A-B the point's foot lies, times the length of A-B.
    dx, dy = bx - ax, by - ay
    along = (x - ax) * dx + (y - ay) * dy
    if along <= 0:
        return ax, ay
    square = dx * dx + dy * dy
    if along >= square:
        return bx, by
    return ax + dx * along / square, ay + dy * along / square


def distance_to_segment(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> float:
    near_x, near_y = nearest_on_segment(x, y, ax, ay, bx, by)
    return hypot(near_x - x, near_y - y)


def crossing(px: float, py: float, qx: float, qy: float, ax: float, ay: float, bx: float, by: float) -> float | None:
    """Return how far along P-Q, from 0 to 1, it first meets A-B. Touching counts.

    Return None if they do not meet, or if P-Q has no length.
    """
    dx, dy = qx - px, qy - py
    length = hypot(dx, dy)
    if length < EPSILON:
        return None
    # A cross product with the direction of P-Q gives how far to its side a point lies, and a dot product how far along.
    side_a = ((ay - py) * dx - (ax - px) * dy) / length
    side_b = ((by - py) * dx - (bx - px) * dy) / length
    if (side_a > EPSILON and side_b > EPSILON) or (side_a < -EPSILON and side_b < -EPSILON):
        return None
    along_a = ((ax - px) * dx + (ay - py) * dy) / length
    along_b = ((bx - px) * dx + (by - py) * dy) / length
    if abs(side_a - side_b) > 2 * EPSILON:
        # A-B crosses the line at one point, which divides it as the two ends' distances from the line do.
        first = last = along_a + (along_b - along_a) * min(1.0, max(0.0, side_a / (side_a - side_b)))
    else:
        # A-B runs along the line.
        first, last = min(along_a, along_b), max(along_a, along_b)
    return max(0.0, first / length) if last > -EPSILON and first < length + EPSILON else None


def clip(ax: float, ay: float, bx: float, by: float, planes: Iterable[HalfPlane]) -> Part | None:
    """Return the part of A-B that lies inside all the planes, or None if there is none."""
    start, end = 0.0, 1.0
    for plane in planes:
        # How far each end is beyond the plane. Where the signs differ, the line is crossed at a / (a - b).
        a = plane.normal_x * ax + plane.normal_y * ay - plane.offset
        b = plane.normal_x * bx + plane.normal_y * by - plane.offset
        if a > 0:
            if b > 0:
                return None
            if (enters := a / (a - b)) > start:
                start = enters
        elif b > 0 and (leaves := a / (a - b)) < end:
            end = leaves
    return Part(start, end) if start <= end else None


def clip_ring(ring: Sequence[Point], planes: Iterable[HalfPlane]) -> Sequence[Point]:
    """Return the part of a polygon that lies inside all the planes. That is the ring itself if none of them cuts it.

    Where a polygon that is not convex falls into pieces, they stay joined by edges that run to and fro along the cut.
    """
    for plane in planes:
        normal_x, normal_y, offset = plane.normal_x, plane.normal_y, plane.offset
        beyond = [normal_x * x + normal_y * y - offset for x, y in ring]
        if not beyond or max(beyond) <= 0:
            continue
        kept = []
        (last_x, last_y), last = ring[-1], beyond[-1]
        for (x, y), this in zip(ring, beyond, strict=True):
            if last * this < 0:
                along = last / (last - this)
                kept.append((last_x + (x - last_x) * along, last_y + (y - last_y) * along))
            if this <= 0:
                kept.append((x, y))
            last_x, last_y, last = x, y, this
        if len(kept) < 3:
            return ()
        ring = kept
    return ring


def signed_area(ring: Sequence[Point]) -> float:
    """Return a polygon's area by the shoelace formula. It is negative if the inside is to the left, as for a hole."""
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in edges(ring)) / 2


def strip_round(ax: float, ay: float, bx: float, by: float, margin: float) -> tuple[HalfPlane, ...]:
    """Return the rectangle that reaches this far from A-B to either side, and beyond either end."""
    length = hypot(bx - ax, by - ay)
    dx, dy = (bx - ax) / length, (by - ay) / length
    return (
        HalfPlane(-dx, -dy, margin - dx * ax - dy * ay),
        HalfPlane(dx, dy, margin + dx * bx + dy * by),
        HalfPlane(dy, -dx, margin + dy * ax - dx * ay),
        HalfPlane(-dy, dx, margin - dy * ax + dx * ay),
    )


def inside(x: float, y: float, planes: Iterable[HalfPlane]) -> bool:
    for plane in planes:  # noqa: SIM110 - all() over a generator takes three times as long
        if plane.normal_x * x + plane.normal_y * y > plane.offset:
            return False
    return True


def corners_of(planes: Sequence[HalfPlane]) -> Ring:
    """Return the polygon that planes bound. They must be given in order of their direction."""
    corners = []
    for one, other in zip(planes, (*planes[1:], planes[0]), strict=True):
        # A corner lies on the lines of two neighbours, and Cramer's rule solves that pair of equations.
        determinant = one.normal_x * other.normal_y - one.normal_y * other.normal_x
        x = (one.offset * other.normal_y - other.offset * one.normal_y) / determinant
        y = (one.normal_x * other.offset - other.normal_x * one.offset) / determinant
        corners.append((x, y))
    return tuple(corners)


def box(left: float, top: float, right: float, bottom: float) -> Ring:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def oval(rx: float, ry: float, sides: int) -> Ring:
    return tuple((rx * cos(tau * i / sides), ry * sin(tau * i / sides)) for i in range(sides))


def placed(ring: Iterable[Point], x: float, y: float, angle: float = 0.0) -> Ring:
    """Return the ring turned about the origin, in radians, and then moved."""
    c, s = cos(angle), sin(angle)
    return tuple((x + px * c - py * s, y + px * s + py * c) for px, py in ring)
