"""Small things that are drawn with walls, such as a pillar or a trunk."""

from dataclasses import dataclass
from math import dist, sqrt

import shapely

from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import EPSILON, crossing
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.patches import side_by_side
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.walls import Wall

WIDEST = 2
"""A thing that is more spaces across than this is not small."""
MOST_WALLS = 64


@dataclass(slots=True)
class WallOutline:
    shape: Shape
    """The area that the walls enclose, or the walls themselves if they are tagged and enclose none."""
    highest_degree: Degree
    declared: bool


def small_outline_with(scene: Scene, wall: Wall) -> WallOutline | None:
    """Return the thing that this wall is a side of, or None if it is part of something long or open."""
    walls = _joined_to(scene, wall)
    if walls is None:
        return None
    lines = shapely.MultiLineString([it.ends for it in walls])
    degree, declared = min(it.highest_degree for it in walls), all(it.declared for it in walls)
    # Snapping to a fine grid makes walls meet that only rounding keeps apart.
    enclosed = shapely.union_all(shapely.get_parts(shapely.polygonize([shapely.union_all([lines], grid_size=1e-5)])))
    if not enclosed.is_empty:
        return WallOutline(enclosed, degree, declared)
    return WallOutline(lines, degree, declared) if declared else None


def _joined_to(scene: Scene, first: Wall) -> list[Wall] | None:
    """Return every wall that is joined to the first, or None as soon as they reach too far to be a small thing."""
    longest = sqrt(2) * WIDEST * scene.grid.space + EPSILON
    start, _ = first.ends
    walls = [first]
    for wall in walls:
        if len(walls) > MOST_WALLS or any(dist(start, end) > longest for end in wall.ends):
            return None
        line = wall.ax, wall.ay, wall.bx, wall.by
        walls += [
            other
            for other in scene.wall_index.along(*line, EPSILON).difference(walls)
            if crossing(*line, other.ax, other.ay, other.bx, other.by) is not None and side_by_side(first, other)
        ]
    return walls
