"""How much of a map has anything to hide behind."""

import numpy as np
import shapely

from oslona_rules.geometry.plane import Bounds
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.scene import Scene

WITHIN_REACH = 15.0
"""A creature can get behind what stands within this many feet of it, with half of a usual move."""
SAMPLES_EACH_WAY = 24


def obstacles_on(scene: Scene, ground: Bounds | None) -> list[Shape]:
    """Return the walls and areas that can give cover. A wall that only fences the map in is not one of them."""
    shapes: list[Shape] = [
        shapely.LineString(wall.ends) for wall in scene.all_walls() if wall.highest_degree or wall.open
    ]
    shapes += [solid.shape for solid in scene.all_solids() if solid.kind != "floor"]
    if ground is None:
        return shapes
    within_the_edge = shapely.box(*ground).buffer(-scene.grid.space / 2)
    return [shape for shape in shapes if within_the_edge.is_empty or within_the_edge.intersects(shape)]


def share_near(obstacles: list[Shape], ground: Bounds) -> float:
    """Return the share of the ground that is within reach of an obstacle, from evenly spread samples."""
    steps = (np.arange(SAMPLES_EACH_WAY) + 0.5) / SAMPLES_EACH_WAY
    xs, ys = np.meshgrid(
        ground.left + steps * (ground.right - ground.left), ground.top + steps * (ground.bottom - ground.top)
    )
    samples = np.asarray(shapely.points(xs.ravel(), ys.ravel()))
    near, _ = shapely.STRtree(obstacles).query(samples, predicate="dwithin", distance=WITHIN_REACH)
    return len(set(near.tolist())) / len(samples)
