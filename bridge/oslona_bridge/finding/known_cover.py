"""The cover that a storey has already, as walls or as tagged areas, which is not proposed again."""

from shapely import LineString, STRtree, affinity, union_all

from oslona_bridge.finding.proposals import Storey
from oslona_rules.geometry.shapes import Shape

WALL_REACH = 0.2
"""A painted wall reaches this many squares to each side of the line that is drawn along it."""
MOST_ON_WALLS = 0.6
MOST_WALLED_BORDER = 0.75
MOST_TAGGED = 0.4


class KnownCover:
    def __init__(self, storey: Storey) -> None:
        scene, scale = storey.board.scene, 1 / storey.board.dimensions.feet_per_pixel
        self._reach = WALL_REACH * storey.square
        # A wall that gives no cover, such as the see-through one around a counter, leaves the counter to be found.
        self._walls = STRtree(
            [
                LineString([(x * scale, y * scale) for x, y in wall.ends])
                for group in scene.walls.values()
                for wall in group
                if (wall.highest_degree or wall.open) and storey.holds(wall.bottom, wall.top, wall.level)
            ]
        )
        self._tagged = STRtree(
            [
                affinity.scale(solid.shape, scale, scale, origin=(0, 0))
                for group in scene.solids.values()
                for solid in group
                if solid.kind != "floor" and storey.holds(solid.bottom, solid.top, solid.level)
            ]
        )

    def has(self, shape: Shape) -> bool:
        """Returns whether a shape in canvas pixels is tagged, is part of a wall, or has walls around it."""
        tagged = union_all(self._tagged.geometries[self._tagged.query(shape)])
        if shape.intersection(tagged).area > MOST_TAGGED * shape.area:
            return True
        near = self._walls.geometries[self._walls.query(shape, "dwithin", self._reach)]
        walled = union_all([wall.buffer(self._reach, 2) for wall in near])
        return bool(
            shape.intersection(walled).area > MOST_ON_WALLS * shape.area
            or shape.boundary.intersection(walled).length > MOST_WALLED_BORDER * shape.length
        )
