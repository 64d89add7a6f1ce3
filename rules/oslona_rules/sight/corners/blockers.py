"""What blocks one line of the corners method."""

from collections.abc import Iterator
from typing import NamedTuple

import shapely

from oslona_rules.degree import TOTAL, Degree
from oslona_rules.geometry.plane import EPSILON, Part, clip
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.corners.line import TOUCH, Line, degree_by_height, is_own_cover
from oslona_rules.sight.corners.walls import blocking_wall
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shot import Shot


class Blocker(NamedTuple):
    degree: Degree
    """The most that it can give on this line."""
    obstacle: Obstacle


def blocker_of(shot: Shot, corridor: Corridor, panel: Panel, line: Line) -> Blocker | None:
    """Return the obstacle that gives the highest degree on the line, or None if the line is clear."""
    blockers = [*_creatures(shot, corridor, panel, line), *_solids(shot, corridor, panel, line)]
    if wall := blocking_wall(shot, corridor, panel, line):
        blockers.append(Blocker(*wall))
    return max(blockers, key=lambda blocker: (blocker.degree, blocker.obstacle.id), default=None)


def _creatures(shot: Shot, corridor: Corridor, panel: Panel, line: Line) -> Iterator[Blocker]:
    """A creature blocks with its whole space. On level ground its height does not matter, unless it is prone."""
    (x0, y0), (x1, y1) = line.start, line.end
    for bystander in corridor.bystanders:
        token = bystander.token
        if part := clip(x0 - token.x, y0 - token.y, x1 - token.x, y1 - token.y, token.footprint.block_planes):
            degree = token.highest_degree
            if token.prone or not token.elevation == shot.source_feet == shot.target_feet:
                top = token.elevation + token.height
                degree = min(degree, degree_by_height(shot, panel, token.elevation, top, part, line.end))
            if degree:
                yield Blocker(degree, token)


def _solids(shot: Shot, corridor: Corridor, panel: Panel, line: Line) -> Iterator[Blocker]:
    if not corridor.blocks or line.length <= EPSILON:
        return
    ray = shapely.LineString([line.start, line.end])
    for block in corridor.blocks:
        solid = block.solid
        for inner in shapely.get_parts(ray.intersection(solid.shape.buffer(-TOUCH))):
            if inner.is_empty:
                continue
            part = Part(*sorted(ray.project(shapely.Point(inner.coords[end]), normalized=True) for end in (0, -1)))
            place = None if solid.kind == "floor" else line.at(part.end)
            counts = place is None or solid.highest_degree is TOTAL or not is_own_cover(shot, place)
            if counts and (degree := degree_by_height(shot, panel, block.bottom, block.top, part, place)):
                yield Blocker(min(degree, solid.highest_degree), solid)
