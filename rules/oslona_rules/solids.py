"""Obstacles that have an area: declared tiles, regions and objects, and floors."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import inf
from operator import itemgetter

import shapely
from shapely.geometry.base import BaseGeometry

from oslona_rules.degree import Degree
from oslona_rules.levels import Level
from oslona_rules.plane import Point, Ring

Shape = BaseGeometry


@dataclass(frozen=True, eq=False)
class Solid:
    id: str
    kind: str
    """"floor", "object" or a key of PRESETS."""
    shape: Shape
    ceiling: Degree
    bottom: float = -inf
    top: float = inf
    level: Level | None = None
    name: str = ""

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        return self.shape.bounds

    def holds(self, x: float, y: float) -> bool:
        left, top, right, bottom = self.bounds
        return left <= x <= right and top <= y <= bottom and bool(shapely.intersects_xy(self.shape, x, y))


def polygon(ring: Ring) -> Shape:
    """A ring that crosses itself or has no area is mended, not refused."""
    if len(ring) < 3:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(ring), method="structure", keep_collapsed=False)


def combine(parts: Iterable[tuple[Shape, bool]]) -> Shape:
    """Add each shape in turn, or take it away if it is marked as a hole."""
    whole: Shape = shapely.Polygon()
    for hole, run in groupby(parts, key=itemgetter(1)):
        shape = shapely.union_all([shape for shape, _ in run])
        whole = whole.difference(shape) if hole else whole.union(shape)
    return whole


def rings_of(shape: Shape) -> Iterator[list[Point]]:
    """Every outline and hole, without the repeated last point."""
    for ring in shapely.get_rings(shapely.get_parts(shapely.get_parts(shape))):
        yield [(x, y) for x, y in shapely.get_coordinates(ring).tolist()[:-1]]
