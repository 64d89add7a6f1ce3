"""Points, segments and convex polygons."""

from collections.abc import Iterable, Sequence
from math import cos, hypot, sin, tau

Point = tuple[float, float]
Ring = tuple[Point, ...]
HalfPlane = tuple[float, float, float]
"""(nx, ny, offset): the points with nx * x + ny * y <= offset."""

EPSILON = 1e-7
"""Feet. Points nearer than this are one point, whatever rounding did to them."""


def edges(ring: Sequence[Point]) -> Iterable[tuple[Point, Point]]:
    return zip(ring, (*ring[1:], ring[0]), strict=True)


def nearest_on_segment(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> Point:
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
    """How far along P-Q, from 0 to 1, it first meets A-B. Touching counts."""
    dx, dy = qx - px, qy - py
    length = hypot(dx, dy)
    if length < EPSILON:
        return None
    side_a = ((ay - py) * dx - (ax - px) * dy) / length
    side_b = ((by - py) * dx - (bx - px) * dy) / length
    if (side_a > EPSILON and side_b > EPSILON) or (side_a < -EPSILON and side_b < -EPSILON):
        return None
    first = last = ((ax - px) * dx + (ay - py) * dy) / length
    along_b = ((bx - px) * dx + (by - py) * dy) / length
    if abs(side_a - side_b) > 2 * EPSILON:
        first = last = first + (along_b - first) * min(1.0, max(0.0, side_a / (side_a - side_b)))
    else:
        first, last = min(first, along_b), max(first, along_b)
    return max(0.0, first / length) if last > -EPSILON and first < length + EPSILON else None


def clip(ax: float, ay: float, bx: float, by: float, planes: Iterable[HalfPlane]) -> tuple[float, float] | None:
    """The stretch of A-B, from 0 to 1, that lies inside all the planes."""
    start, end = 0.0, 1.0
    for nx, ny, offset in planes:
        a = nx * ax + ny * ay - offset
        b = nx * bx + ny * by - offset
        if a > 0:
            if b > 0:
                return None
            if (t := a / (a - b)) > start:
                start = t
        elif b > 0 and (t := a / (a - b)) < end:
            end = t
    return (start, end) if start <= end else None


def inside(x: float, y: float, planes: Iterable[HalfPlane]) -> bool:
    for nx, ny, offset in planes:  # noqa: SIM110 - all() over a generator takes three times as long
        if nx * x + ny * y > offset:
            return False
    return True


def corners_of(planes: Sequence[HalfPlane]) -> Ring:
    """The polygon that planes bound, given in order of their direction."""
    corners = []
    for (ax, ay, a), (bx, by, b) in zip(planes, (*planes[1:], planes[0]), strict=True):
        determinant = ax * by - ay * bx
        corners.append(((a * by - b * ay) / determinant, (ax * b - bx * a) / determinant))
    return tuple(corners)


def box(left: float, top: float, right: float, bottom: float) -> Ring:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def oval(rx: float, ry: float, sides: int) -> Ring:
    return tuple((rx * cos(tau * i / sides), ry * sin(tau * i / sides)) for i in range(sides))


def placed(ring: Iterable[Point], x: float, y: float, angle: float = 0.0) -> Ring:
    """The ring turned about the origin, in radians, and then moved."""
    c, s = cos(angle), sin(angle)
    return tuple((x + px * c - py * s, y + px * s + py * c) for px, py in ring)
