"""Areas of any outline, with holes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from oslona_rules.geometry.grid import Grid
from oslona_rules.geometry.plane import Point, Ring, edges

Shape = BaseGeometry

SLIVER = 1e-6
"""A smaller area than this, in square feet or as a share of a space, is only rounding."""


@dataclass(frozen=True, slots=True)
class Contours:
    """A shape as plain lists of corners, which are far quicker to work with one shot at a time."""

    rings: tuple[Ring, ...]
    """Its borders and holes. Walking along any of them, the inside is to the right on the map."""
    convex: bool
    connected: bool


def contours_of(shape: Shape) -> Contours:
    connected = shapely.get_num_geometries(shape) == 1
    convex = connected and shape.convex_hull.area - shape.area < 1e-9
    return Contours(tuple(map(tuple, rings_of(shapely.orient_polygons(shape)))), bool(convex), bool(connected))


def pieces_of(shape: Shape) -> list[Shape]:
    """Return the parts of a shape that do not touch."""
    return [piece for piece in shapely.get_parts(shapely.get_parts(shape)) if piece.area > 0]


def without_slivers(shape: Shape) -> Shape:
    """Return a shape without the lines and specks that are left where another, of the same edges, was cut from it."""
    return shapely.MultiPolygon([it for it in pieces_of(shape) if isinstance(it, shapely.Polygon) and it.area > SLIVER])


def box_sides(shape: Shape) -> tuple[float, float]:
    """Return the length and the width of the smallest box round a shape, however that box is turned."""
    first, second, third, *_ = shapely.get_coordinates(shapely.oriented_envelope(shape))
    width, length = sorted(float(np.linalg.norm(side)) for side in (second - first, third - second))
    return length, width


def point_by_edge(shape: Shape, inset: float, towards: tuple[float, float]) -> tuple[float, float] | None:
    """Return the point nearest to another that lies this far inside a shape's edge. A thin shape has none."""
    edge = shape.buffer(-inset).boundary
    if edge.is_empty:
        return None
    (x, y), _ = shapely.get_coordinates(shapely.shortest_line(edge, shapely.Point(towards))).tolist()
    return x, y


def least_width(shape: Shape) -> float:
    """Return the width of the narrowest gap that the shape would pass through."""
    corners = shapely.get_coordinates(shape.convex_hull)
    # That gap has one of its sides along a side of the hull.
    runs = np.diff(corners, axis=0)
    normals = runs[:, ::-1] * (1, -1) / np.hypot(*runs.T)[:, np.newaxis]
    return float(min(np.ptp(corners @ normal) for normal in normals))


def crossings_of(outline: Contours, x: float, y: float, dx: float, dy: float, moved_aside: float) -> list[float]:
    """Return how far along an endless line the outline crosses it, in order. `dx, dy` is a unit vector."""
    crossings = []
    for ring in outline.rings:
        corners = [((px - x) * dx + (py - y) * dy, (py - y) * dx - (px - x) * dy - moved_aside) for px, py in ring]
        for (ahead0, aside0), (ahead1, aside1) in edges(corners):
            if (aside0 > 0) != (aside1 > 0):
                crossings.append(ahead0 + (ahead1 - ahead0) * aside0 / (aside0 - aside1))
    return sorted(crossings)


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


def joined_spaces(grid: Grid, offsets: Iterable[tuple[int, int]]) -> Iterator[Shape]:
    """Yield each piece of the ground under the spaces with these rows and columns.

    Joining many pieces at once takes time by the square of their number, so each is found and joined by itself.
    """
    cell = np.array(grid.cell())
    # Every corner lies a whole number of these units from the map's own, so no rounding opens a crack between spaces.
    unit = np.where(cell == 0, np.inf, abs(cell)).min(axis=0)

    def in_units(points: Sequence[Point]) -> list[tuple[int, int]]:
        return [(x, y) for x, y in np.round(np.array(points) / unit).astype(int).tolist()]

    corners, steps = in_units(grid.cell()), in_units(grid.steps()[: len(cell)])
    unseen = dict.fromkeys(in_units([grid.centre(row, column) for row, column in offsets]), True)
    while unseen:
        piece = [unseen.popitem()[0]]
        for x, y in piece:
            piece += [at for dx, dy in steps if unseen.pop(at := (x + dx, y + dy), False)]
        joined = shapely.coverage_union_all(shapely.polygons(np.array(piece)[:, None] + corners))
        yield shapely.transform(joined.simplify(0, preserve_topology=False), lambda points: points * unit)


def each_less_later_holes(parts: Sequence[tuple[Shape, bool]]) -> list[Shape]:
    """Return each shape that is not marked as a hole, without what the holes after it take away."""
    holes: Shape = shapely.Polygon()
    shapes: list[Shape] = []
    for are_holes, run in groupby(reversed(parts), key=itemgetter(1)):
        if are_holes:
            holes = shapely.union_all([holes, *(shape for shape, _ in run)])
        else:
            shapes += (shape if holes.is_empty else shape.difference(holes) for shape, _ in run)
    return shapes[::-1]


def rings_of(shape: Shape) -> Iterator[list[Point]]:
    """Yield every border and hole, without the repeated last point."""
    for ring in shapely.get_rings(shapely.get_parts(shapely.get_parts(shape))):
        yield [(x, y) for x, y in shapely.get_coordinates(ring).tolist()[:-1]]
