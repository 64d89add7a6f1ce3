"""Mends the slips in a drawn map, so that no shot passes through a crack that nobody meant.

A patch is a short piece of wall that bridges a slip, at a wall's end or from one storey to the next. A floor that was
drawn a little short of its walls is grown to reach them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import dist, hypot, inf
from typing import NamedTuple

import numpy as np
import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import EPSILON, Part, Point, clip, crossing, nearest_on_segment, strip_round
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.obstacles import Solid, Wall

SLIP = 0.25
"""Walls that miss each other by less than this many feet were meant to meet."""
TERRAIN_SLIP = 0.5
"""Terrain is traced freehand, so it is allowed more."""
HEIGHT_SLIP = 1.0
"""Storeys are often entered as 0 to 9 and 10 to 19. In a larger unit than the foot, they miss by one of those."""
LOWEST_STOREY = 6.0
IN_LINE = 0.5
"""A wall that runs within this many feet of one below it, as seen from above, stands on it."""
MOST_PER_END = 6
PANEL_SLIP = 2.0
"""The start of a spell's panel snaps to the grid, so it may miss the end of a slanted one by nearly this many feet."""
MOST_AT_A_JOINT = 20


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
            guessed=wall.guessed or other.guessed,
            patch=True,
        )
        for _, near_x, near_y, other in nearest[:MOST_PER_END]
    ]


def joints_of(panels: Sequence[Wall]) -> Iterator[Wall]:
    """Yield a piece of wall from each end of a spell's panel to the nearest of the same spell that it just misses."""
    tree = shapely.STRtree([shapely.LineString(it.ends) for it in panels])
    for panel in panels:
        for end in panel.ends:
            near = (panels[it] for it in tree.query(shapely.Point(end), "dwithin", PANEL_SLIP)[:MOST_AT_A_JOINT])
            others = [it for it in near if it is not panel and it.name == panel.name and side_by_side(it, panel)]
            points = [nearest_on_segment(*end, it.ax, it.ay, it.bx, it.by) for it in others]
            gap, (x, y) = min(((dist(end, it), it) for it in points), default=(0, end))
            if gap > 10 * EPSILON:
                yield replace(panel, ax=end[0], ay=end[1], bx=x, by=y)


def side_by_side(wall: Wall, other: Wall) -> bool:
    """Whether they share some height, on one storey."""
    return max(wall.bottom, other.bottom) < min(wall.top, other.top) and (
        wall.level is None or other.level is None or wall.level == other.level
    )


def _apart(wall: Wall, other: Wall) -> bool:
    line = other.ax, other.ay, other.bx, other.by
    return side_by_side(wall, other) and crossing(wall.ax, wall.ay, wall.bx, wall.by, *line) is None


def patches_above(wall: Wall, others: Iterable[Wall], height_slip: float) -> list[Wall]:
    """Return a patch for each part of the wall's top that another wall narrowly misses from above."""
    top, patches = wall.storey_span.top, []
    for upper in others:
        if part := part_under(wall, upper, height_slip):
            (ax, ay), (bx, by) = map(wall.at, part)
            reach, upper_top = upper.storey_span
            if upper.highest_degree >= wall.highest_degree and not (wall.limited or upper.limited):
                # The two are seldom drawn exactly in line, and a steep shot would slip between a patch and the upper.
                reach = min(reach + HEIGHT_SLIP, upper_top)
            patches.append(replace(wall, ax=ax, ay=ay, bx=bx, by=by, bottom=top, top=reach, patch=True))
    return sorted(patches, key=lambda patch: (patch.ends, patch.top))


def part_under(wall: Wall, upper: Wall, height_slip: float) -> Part | None:
    """Return the part of the wall that runs right under `upper` and narrowly misses it, if there is one."""
    if upper.patch or (wall.top == upper.top and wall.level is upper.level):
        return None
    bottom, top = wall.storey_span
    # A metre or a yard is a slip over a storey, but over a sill it is the window.
    slip = height_slip if top - (0.0 if bottom == -inf else bottom) >= LOWEST_STOREY else HEIGHT_SLIP
    if not EPSILON < upper.storey_span.bottom - top <= slip + EPSILON:
        return None
    part = clip(wall.ax, wall.ay, wall.bx, wall.by, strip_round(upper.ax, upper.ay, upper.bx, upper.by, IN_LINE))
    return part if part and (part.end - part.start) * dist(*wall.ends) > 10 * EPSILON else None


FLOOR_SLIP = 0.5
"""A floor that ends within this many feet of a wall was meant to reach it."""
WALL_THICKNESS = 1e-3


class FloorBorder(NamedTuple):
    """A wall that a floor may reach to."""

    ends: tuple[Point, Point]
    bottom: float
    top: float


def floor_borders_of(walls: Iterable[Wall]) -> set[FloorBorder]:
    """A door is one whether it is open or shut, so that opening it leaves the floors as they are."""
    return {
        FloorBorder(((wall.ax, wall.ay), (wall.bx, wall.by)), *wall.storey_span)
        for wall in walls
        if (wall.highest_degree is TOTAL or wall.open) and not wall.limited
    }


def sealed(floor: Solid, borders: Iterable[FloorBorder]) -> Solid:
    """Return the floor with its cracks filled. Only one that gives total cover needs that."""
    ends = sorted(border.ends for border in borders if border.bottom <= floor.top <= border.top)
    if floor.highest_degree is not TOTAL or not ends:
        return floor
    walls = np.asarray(shapely.linestrings(ends))
    near_the_edge = walls[shapely.dwithin(floor.shape.boundary, walls, FLOOR_SLIP)]
    both = floor.shape.union(shapely.union_all(shapely.buffer(near_the_edge, WALL_THICKNESS, cap_style="flat")))
    # Growing a shape and shrinking it again closes its cracks. Doing the reverse takes the bare walls off again.
    closed = _grown(_grown(both, FLOOR_SLIP / 2), -FLOOR_SLIP / 2 - 2 * WALL_THICKNESS)
    filling = _grown(closed, 2 * WALL_THICKNESS).intersection(_grown(floor.shape, FLOOR_SLIP))
    shape = floor.shape.union(filling).simplify(WALL_THICKNESS / 10)
    return replace(floor, shape=shape)


def _grown(shape: Shape, feet: float) -> Shape:
    return shape.buffer(feet, join_style="mitre")
