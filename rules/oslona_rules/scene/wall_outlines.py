"""Recognises the small things that are drawn with walls, such as a pillar or a trunk."""

from dataclasses import dataclass
from math import sqrt
from weakref import WeakKeyDictionary

import shapely

from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import EPSILON, crossing
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.index import WallIndex
from oslona_rules.scene.obstacles import Wall
from oslona_rules.scene.slips import side_by_side

WIDEST = 2
"""A thing that is more spaces across than this is not small."""
LONGEST = sqrt(2) * WIDEST
"""A small thing fits in a circle this many spaces across, as the largest square one does."""
MOST_SIDES = 64


@dataclass(slots=True)
class WallOutline:
    shape: Shape
    """The area that the walls enclose, or the walls themselves if they are tagged and enclose none."""
    highest_degree: Degree
    declared: bool


_TRACED: WeakKeyDictionary[WallIndex, dict[Wall, WallOutline | None]] = WeakKeyDictionary()


def small_outline_with(index: WallIndex, space: float, wall: Wall) -> WallOutline | None:
    """Return the thing that this wall is a side of, or None if it is part of something long or open."""
    # Tracing is slow, and a map asks about the same trunk again and again.
    traced = _TRACED.setdefault(index, {})
    if wall not in traced:
        walls = _joined_to(index, space, wall)
        outline = traced[wall] = _traced(walls, space) if walls else None
        if walls and all(it.storey_span == wall.storey_span and it.level == wall.level for it in walls):
            traced.update(dict.fromkeys(walls, outline))
    return traced[wall]


def _traced(walls: list[Wall], space: float) -> WallOutline | None:
    lines = shapely.MultiLineString([it.ends for it in walls])
    if shapely.minimum_bounding_radius(lines) > LONGEST * space / 2 + EPSILON:
        return None
    degree, declared = min(it.highest_degree for it in walls), all(it.declared for it in walls)
    # Snapping to a fine grid makes walls meet that only rounding keeps apart.
    enclosed = shapely.union_all(shapely.get_parts(shapely.polygonize([shapely.union_all([lines], grid_size=1e-5)])))
    if not enclosed.is_empty:
        return WallOutline(enclosed, degree, declared)
    return WallOutline(lines, degree, declared) if declared else None


def _joined_to(index: WallIndex, space: float, first: Wall) -> list[Wall] | None:
    """Return every wall that is joined to the first, or None as soon as they reach too far to be a small thing."""
    longest = LONGEST * space + 10 * EPSILON
    walls = [first]
    left, right, top, bottom = first.ax, first.ax, first.ay, first.ay
    for wall in walls:
        line = wall.ax, wall.ay, wall.bx, wall.by
        (west, east), (north, south) = sorted((wall.ax, wall.bx)), sorted((wall.ay, wall.by))
        left, right, top, bottom = min(left, west), max(right, east), min(top, north), max(bottom, south)
        if len(walls) > MOST_SIDES or max(right - left, bottom - top) > longest:
            return None
        west, east, north, south = west - EPSILON, east + EPSILON, north - EPSILON, south + EPSILON
        walls += [
            it
            for it in index.along(*line, EPSILON).difference(walls)
            if (it.ax >= west or it.bx >= west) and (it.ax <= east or it.bx <= east)
            if (it.ay >= north or it.by >= north) and (it.ay <= south or it.by <= south)
            if crossing(*line, it.ax, it.ay, it.bx, it.by) is not None and side_by_side(first, it)
        ]
    return walls
