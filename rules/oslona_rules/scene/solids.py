"""Obstacles that have an area: declared tiles, regions and objects, and floors."""

from dataclasses import dataclass
from functools import cached_property
from math import inf

import shapely

from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import Bounds
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.levels import Level


@dataclass(frozen=True, eq=False)
class Solid:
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

    def holds(self, x: float, y: float) -> bool:
        return self.bounds.holds(x, y) and bool(shapely.intersects_xy(self.shape, x, y))
