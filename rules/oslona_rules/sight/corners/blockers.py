"""What blocks one line of the corners method."""

from collections.abc import Iterator
from typing import NamedTuple

from oslona_rules.degree import TOTAL, Degree
from oslona_rules.geometry.plane import EPSILON, Part, clip, distance_to_segment, edges
from oslona_rules.geometry.shapes import Outline
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.corners.line import TOUCH, Line, is_ledge, is_own_cover
from oslona_rules.sight.corners.walls import blocking_wall
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.one_line import degree_by_height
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
                degree = min(degree, degree_by_height(shot, panel, token.elevation, top, part, shelters=True))
            if degree:
                yield Blocker(degree, token)


def _solids(shot: Shot, corridor: Corridor, panel: Panel, line: Line) -> Iterator[Blocker]:
    if line.length <= EPSILON:
        return
    for block in corridor.blocks:
        solid = block.solid
        x, y, radius = solid.circle
        if distance_to_segment(x, y, *line.start, *line.end) >= radius:
            continue
        for part in _parts_inside(line, solid.outline):
            place, is_floor = line.at(part.end), solid.kind == "floor"
            if is_ledge(shot, block.top, place) or (
                not is_floor and solid.highest_degree is not TOTAL and is_own_cover(shot, place)
            ):
                continue
            shelters = not is_floor and shot.target.is_near(*place)
            if degree := degree_by_height(shot, panel, block.bottom, block.top, part, shelters=shelters):
                yield Blocker(min(degree, solid.highest_degree), solid)


def _parts_inside(line: Line, outline: Outline) -> Iterator[Part]:
    """Yield each part of the line that runs inside the outline, and not merely along its edge.

    That is where the line is inside whether it is moved a hair to the left or to the right.
    """
    length = line.length
    moved_left, moved_right = (_entries_and_exits(line, outline, aside) for aside in (-TOUCH, TOUCH))
    for one_entry, one_exit in zip(moved_left[::2], moved_left[1::2], strict=True):
        for entry, exit_ in zip(moved_right[::2], moved_right[1::2], strict=True):
            start, end = max(one_entry, entry, 0.0), min(one_exit, exit_, length)
            if end - start > 10 * TOUCH:
                yield Part(start / length, end / length)


def _entries_and_exits(line: Line, outline: Outline, moved_aside: float) -> list[float]:
    """Return how far along the endless line the outline crosses it, in order."""
    (x0, y0), (x1, y1), length = line.start, line.end, line.length
    dx, dy = (x1 - x0) / length, (y1 - y0) / length
    crossings = []
    for ring in outline.rings:
        corners = [((x - x0) * dx + (y - y0) * dy, (y - y0) * dx - (x - x0) * dy - moved_aside) for x, y in ring]
        for (ahead0, aside0), (ahead1, aside1) in edges(corners):
            if (aside0 > 0) != (aside1 > 0):
                crossings.append(ahead0 + (ahead1 - ahead0) * aside0 / (aside0 - aside1))
    return sorted(crossings)
