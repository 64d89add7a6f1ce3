"""The cover that a storey has already, as walls or as tagged areas, which is not proposed again."""

from math import pi, sqrt

from shapely import LineString, STRtree, affinity, union_all

from oslona_bridge.finding.proposals import Storey
from oslona_rules.geometry.shapes import Shape

WALL_REACH = 0.2
"""A painted wall reaches this many squares to each side of the line that is drawn along it."""
MOST_ON_WALLS = 0.6
MOST_WALLED_BORDER = 0.75
MOST_TAGGED = 0.4
MOST_ENCLOSED = 0.5
LEAST_ROOM_SQUARES = 6


class KnownCover:
    def __init__(self, storey: Storey) -> None:
        scene, scale = storey.board.scene, 1 / storey.board.dimensions.feet_per_pixel
        self._least_room = LEAST_ROOM_SQUARES * storey.square**2
        self._reach = WALL_REACH * storey.square
        # A see-through wall or a window along a counter leaves the counter to be found.
        self._walls = STRtree(
            [
                LineString([(x * scale, y * scale) for x, y in wall.ends])
                for group in scene.walls.values()
                for wall in group
                if (wall.highest_degree or wall.open)
                and wall.kind != "window"
                and storey.holds(wall.bottom, wall.top, wall.level)
            ]
        )
        tagged = [
            (solid.kind, affinity.scale(solid.shape, scale, scale, origin=(0, 0)))
            for group in scene.solids.values()
            for solid in group
            if solid.kind != "floor" and storey.holds(solid.bottom, solid.top, solid.level)
        ]
        self._tagged = STRtree([shape for _, shape in tagged])
        self._trunks = STRtree([shape for kind, shape in tagged if kind.endswith("_trunk")])

    def has_trunk(self, trunk: Shape, canopy: Shape) -> bool:
        """Returns whether a tree is known. A trunk that was walled or tagged may be off the canopy's middle."""
        heart = trunk.centroid.buffer(sqrt(canopy.area / pi) / 2)
        return self.has(trunk) or any(len(it.query(heart, "contains")) for it in (self._walls, self._trunks))

    def has(self, shape: Shape) -> bool:
        """Returns whether a shape in canvas pixels is tagged, is part of a wall, or has walls around or within it."""
        tagged = union_all(self._tagged.geometries[self._tagged.query(shape)])
        if shape.intersection(tagged).area > MOST_TAGGED * shape.area:
            return True
        # The walls of a rock are often drawn well inside it, so that players see some of its picture.
        within = union_all(self._walls.geometries[self._walls.query(shape.buffer(self._reach), "contains")])
        if within.convex_hull.area > MOST_ENCLOSED * shape.area:
            return True
        walled = self._walled(shape, self._reach)
        return bool(
            shape.intersection(walled).area > MOST_ON_WALLS * shape.area
            or shape.boundary.intersection(walled).length > MOST_WALLED_BORDER * shape.length
        )

    def is_room(self, shape: Shape) -> bool:
        """Returns whether a shape is large, and has walls along most of its border."""
        if shape.area < self._least_room:
            return False
        return bool(shape.boundary.intersection(self._walled(shape, 2 * self._reach)).length > 0.6 * shape.length)

    def _walled(self, shape: Shape, reach: float) -> Shape:
        """Returns the ground that is within reach of the walls near a shape."""
        near = self._walls.geometries[self._walls.query(shape, "dwithin", reach)]
        return union_all([it.buffer(reach, 2) for it in near])
