"""Short pieces that bridge the slips between walls, and between a floor and its walls."""

from collections.abc import Iterable
from dataclasses import replace
from math import hypot
from typing import NamedTuple

import shapely

from oslona_rules.geometry.plane import EPSILON, crossing, nearest_on_segment
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.walls import Wall

SLIP = 0.25
"""Walls that miss each other by less than this many feet were meant to meet."""
TERRAIN_SLIP = 0.5
"""Terrain is traced freehand, so it is allowed more."""
FLOOR_SLIP = 0.5
MOST_PER_END = 6


class Miss(NamedTuple):
    """The end of a wall narrowly misses another wall, whose nearest point is at x, y."""

    gap: float
    x: float
    y: float
    other: Wall


def misses(wall: Wall, x: float, y: float, others: Iterable[Wall]) -> list[Miss]:
    """Return the walls that the end of `wall` at x, y narrowly misses."""
    left, right, upper, lower = x - TERRAIN_SLIP, x + TERRAIN_SLIP, y - TERRAIN_SLIP, y + TERRAIN_SLIP
    found = []
    for other in others:
        ax, ay, bx, by = other.ax, other.ay, other.bx, other.by
        if (
            (ax < left and bx < left)
            or (ax > right and bx > right)
            or (ay < upper and by < upper)
            or (ay > lower and by > lower)
            or other.patch
            or other is wall
        ):
            continue
        near_x, near_y = nearest_on_segment(x, y, ax, ay, bx, by)
        gap = hypot(near_x - x, near_y - y)
        if EPSILON < gap < (TERRAIN_SLIP if wall.limited or other.limited else SLIP) - EPSILON and _apart(wall, other):
            found.append(Miss(gap, near_x, near_y, other))
    return found


def patches_of(wall: Wall, x: float, y: float, others: Iterable[Wall]) -> list[Wall]:
    """Return a patch from the end of `wall` at x, y to each wall that it narrowly misses."""
    nearest = sorted(misses(wall, x, y, others), key=lambda miss: (miss.gap, miss.x, miss.y, miss.other.id))
    return [
        replace(
            wall,
            ax=x,
            ay=y,
            bx=near_x,
            by=near_y,
            highest_degree=min(wall.highest_degree, other.highest_degree),
            limited=wall.limited or other.limited,
            bottom=max(wall.bottom, other.bottom),
            top=min(wall.top, other.top),
            level=wall.level or other.level,
            blocks_from=wall.blocks_from + other.blocks_from,
            patch=True,
        )
        for _, near_x, near_y, other in nearest[:MOST_PER_END]
    ]


def side_by_side(wall: Wall, other: Wall) -> bool:
    """Whether they share some height, on one storey."""
    return max(wall.bottom, other.bottom) < min(wall.top, other.top) and (
        wall.level is None or other.level is None or wall.level == other.level
    )


def _apart(wall: Wall, other: Wall) -> bool:
    line = other.ax, other.ay, other.bx, other.by
    return side_by_side(wall, other) and crossing(wall.ax, wall.ay, wall.bx, wall.by, *line) is None


def sealed(floor: Shape, walls: list[Wall], window: Shape) -> Shape:
    """A floor's part in the window, with the cracks filled where it was drawn a little short of a wall."""
    if not walls:
        return floor
    floor = floor.intersection(window.buffer(2 * FLOOR_SLIP, join_style="mitre"))
    lines = shapely.MultiLineString([[(wall.ax, wall.ay), (wall.bx, wall.by)] for wall in walls])
    both = floor.union(lines.buffer(1e-3, cap_style="flat", join_style="mitre"))
    closed = both.buffer(FLOOR_SLIP / 2, join_style="mitre").buffer(-FLOOR_SLIP / 2, join_style="mitre")
    return floor.union(closed.intersection(floor.buffer(FLOOR_SLIP, join_style="mitre")))
