"""Areas of any outline, with holes."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import shapely
from shapely.geometry.base import BaseGeometry

from oslona_rules.geometry.plane import Point, Ring

Shape = BaseGeometry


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
