"""Obstacles that have an area: tagged tiles, regions and objects, and floors."""

from dataclasses import dataclass
from functools import cached_property
from math import hypot, inf

import shapely

from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import Bounds, Circle
from oslona_rules.geometry.shapes import Outline, Shape, outline_of
from oslona_rules.scene.levels import Level
from oslona_rules.scene.presets import Sharing, sharing_of

SIMPLIFIED_WITHIN = 0.04
"""Shadows are cast by an outline of fewer corners, which strays from the true one by at most this many feet."""


@dataclass(frozen=True, eq=False)
class Solid:
    """One obstacle. A document with several shapes gives several, which share its id."""

    id: str
    kind: str
    """"floor", "object" or a key of PRESETS."""
    shape: Shape
    highest_degree: Degree
    bottom: float = -inf
    top: float = inf
    level: Level | None = None
    name: str = ""

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(*self.shape.bounds)

    @cached_property
    def circle(self) -> Circle:
        """A circle that holds all of it."""
        left, top, right, bottom = self.bounds
        x, y = (left + right) / 2, (top + bottom) / 2
        return Circle(x, y, max(hypot(px - x, py - y) for px, py in shapely.get_coordinates(self.shape).tolist()))

    @cached_property
    def corners(self) -> int:
        return int(shapely.get_num_coordinates(self.shape))

    @cached_property
    def simplified(self) -> Shape:
        """A floor keeps every corner, since it must still meet its walls."""
        return self.shape if self.kind == "floor" else self.shape.simplify(SIMPLIFIED_WITHIN)

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.simplified)

    @cached_property
    def sharing(self) -> Sharing:
        return sharing_of(self.kind)

    def holds(self, x: float, y: float) -> bool:
        return self.bounds.holds(x, y) and bool(shapely.intersects_xy(self.shape, x, y))
