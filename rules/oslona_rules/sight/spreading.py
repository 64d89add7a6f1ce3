"""Finds whether an area can reach a creature by going round corners."""

from heapq import heappop, heappush
from math import dist, hypot, inf

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.grid import cells_along
from oslona_rules.geometry.plane import Point, inside, placed
from oslona_rules.geometry.shapes import Shape, rings_of
from oslona_rules.scene.obstacles import Span, span
from oslona_rules.scene.scene import Scene
from oslona_rules.sight.as_met import is_overhead
from oslona_rules.sight.shot import Shot

SPILLS_OVER = 9.0
"""An area spills over a wall that ends less than this many feet above the ground. A higher one fills its storey."""
THICKNESS = 0.002
"""Walls are made this thick, so that two that meet leave no way through."""
MOST_CORNERS = 400
"""Among more corners than this no path is sought, and one is taken to exist: nobody is left out on a guess."""
OPENING_STEP = 2.5
"""The edge of a floor is tried at points this many feet apart."""


def is_sealed_off(scene: Scene, shot: Shot, radius: float) -> bool:
    """Whether every way from the origin to the target's space is longer than the radius.

    Only what gives total cover stands in the way, and terrain does not, since it outlines things in the open.
    """
    origin, target = (shot.x, shot.y), shot.target
    centre = target.x, target.y
    rise = max(0.0, shot.target_feet - shot.eye, shot.source_feet - shot.target_head)
    near_origin = _barriers(scene, shot, radius, shot.source_feet)
    near_target = _barriers(scene, shot, radius, shot.target_feet)
    space = [centre, *placed(target.footprint.leans, *centre)]
    space = [point for point, clear in zip(space, _in_sight(near_target, centre, space), strict=True) if clear]
    if not space or near_origin.intersects(shapely.Point(origin)):
        return False
    floors = [floor.shape for floor in shot.floors if floor.highest_degree is TOTAL and not floor.guessed]
    if floors:
        # It must first come to the edge of the floor, or to a hole in it, and go on from there on the other storey.
        rim = shapely.union_all(floors).buffer(10 * THICKNESS, join_style="mitre")
        edge = rim.boundary.intersection(shapely.Point(origin).buffer(radius)).segmentize(OPENING_STEP)
        openings = [(x, y) for x, y in shapely.get_coordinates(edge).tolist()]
        openings += [point for point in (origin, centre) if not shapely.intersects_xy(rim, *point)]
        starts = _path_lengths(near_origin, {origin: 0.0}, openings, radius)
        lengths = _path_lengths(near_target, starts, space, radius)
    else:
        # With no floor between, it can pass at either height, so only what stands at both is in its way.
        lengths = _path_lengths(near_origin.intersection(near_target), {origin: 0.0}, space, radius)
    return hypot(min(lengths.values(), default=inf), rise) > radius


def _barriers(scene: Scene, shot: Shot, radius: float, feet: float) -> Shape:
    """Return the ground within the radius that is walled off for something that moves at this height."""

    def fills_storey(heights: Span | None) -> bool:
        return heights is not None and heights.bottom <= feet and heights.top >= feet + SPILLS_OVER

    cells = cells_along(scene.wall_index.size, shot.x, shot.y, shot.x, shot.y, radius)
    walls = [
        wall.ends
        for wall in scene.wall_index.in_cells(cells)
        if wall.is_opaque and not wall.guessed and inside(shot.x, shot.y, wall.blocks_from)
        if wall.distance_to(shot.x, shot.y) <= radius
        and fills_storey(span(wall.bottom, wall.top, wall.level, shot.level))
    ]
    solids = [
        solid.shape
        for solid in scene.solid_index.in_cells(cells)
        if solid.highest_degree is TOTAL and not solid.guessed and not is_overhead(solid, [shot.target])
        if fills_storey(span(solid.bottom, solid.top, solid.level, shot.level))
    ]
    lines = shapely.MultiLineString(sorted(walls)).buffer(THICKNESS, cap_style="square", join_style="mitre")
    return shapely.union_all([lines, *solids])


def _path_lengths(
    barriers: Shape, starts: dict[Point, float], goals: list[Point], longest: float
) -> dict[Point, float]:
    """Return the length of the shortest path to each goal that can be reached within `longest`.

    Each start comes with the length that it took to get there. A shortest path bends only at the barriers' corners, so
    Dijkstra's search goes from corner to corner.
    """
    if not starts or not goals:
        return {}

    def least_to_a_goal(point: Point) -> float:
        return min(dist(point, goal) for goal in goals)

    corners = {
        corner
        for ring in rings_of(barriers.buffer(THICKNESS, join_style="mitre"))
        for corner in ring
        if min(length + dist(start, corner) for start, length in starts.items()) + least_to_a_goal(corner) <= longest
    }
    if len(corners) > MOST_CORNERS:
        return {goal: min(length + dist(start, goal) for start, length in starts.items()) for goal in goals}
    shapely.prepare(barriers)
    best = dict.fromkeys([*corners, *goals], longest + THICKNESS) | starts
    queue = sorted((length, start) for start, length in starts.items())
    settled: dict[Point, float] = {}
    while queue:
        length, point = heappop(queue)
        if point not in settled:
            settled[point] = length
            nearer = [other for other, known in best.items() if length + dist(point, other) < known]
            for other, clear in zip(nearer, _in_sight(barriers, point, nearer), strict=True):
                if clear:
                    best[other] = length + dist(point, other)
                    heappush(queue, (best[other], other))
    return {goal: settled[goal] for goal in goals if goal in settled}


def _in_sight(barriers: Shape, start: Point, ends: list[Point]) -> list[bool]:
    if not ends:
        return []
    lines = shapely.linestrings([(start, end) for end in ends])
    return [not blocked for blocked in shapely.intersects(barriers, lines).tolist()]
