"""Whether walls block a line.

Lines between corners often run along a wall or through the point where two walls meet, since maps are drawn on the same
grid. So each contact records on which sides of the line its wall goes on, and the line is blocked only where walls that
touch it at one place go on to both sides.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import dist, inf, tau
from typing import Literal

from oslona_rules.degree import HALF, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.plane import EPSILON, Part, bearing, crossing, inside
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.corners.line import TOUCH, Line, degree_by_height, is_own_cover
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shot import Shot

Side = Literal["left", "right"]


@dataclass(slots=True)
class _Contact:
    wall: Wall
    part: Part
    """Where it touches the line. That is more than a point if it runs along the line."""
    sides: set[Side]
    degree: Degree
    """The most that it can give, for its kind and its height."""


def blocking_wall(shot: Shot, corridor: Corridor, panel: Panel, line: Line) -> tuple[Degree, Wall] | None:
    """Return the highest degree that walls give on the line and the first wall to give it, or None if it is clear."""
    contacts = sorted(_contacts(shot, corridor, panel, line), key=lambda it: (it.part.start, it.wall.id))
    for degree in (THREE_QUARTERS, HALF):
        able = [contact for contact in contacts if contact.degree >= degree]
        # A terrain wall counts only once another wall has been crossed.
        crossed = _crossed([contact for contact in able if not contact.wall.limited]) or _crossed(able)[1:]
        if crossed:
            return degree, crossed[0]
    return None


def _contacts(shot: Shot, corridor: Corridor, panel: Panel, line: Line) -> Iterator[_Contact]:
    for stretch in corridor.walls:
        wall = stretch.wall
        part = _touched_part(shot, line, wall)
        if part is None or not inside(shot.x, shot.y, wall.blocks_from):
            continue
        place = line.at(part.end)
        if wall.highest_degree is TOTAL or not is_own_cover(shot, place):
            by_height = degree_by_height(shot, panel, stretch.bottom, stretch.top, Part(part.end, part.end), place)
            sides = {side for along in part for side in _sides(shot, line, along, wall)}
            yield _Contact(wall, part, sides, min(wall.highest_degree, by_height))


def _touched_part(shot: Shot, line: Line, wall: Wall) -> Part | None:
    ends = wall.ax, wall.ay, wall.bx, wall.by
    if line.length <= EPSILON:
        # Neighbours share this corner, so the line is only a point.
        return None if crossing(shot.x, shot.y, *line.start, *ends) is None else Part(0.0, 0.0)
    first = crossing(*line.start, *line.end, *ends)
    from_the_end = None if first is None else crossing(*line.end, *line.start, *ends)
    return None if first is None or from_the_end is None else Part(first, 1 - from_the_end)


def _sides(shot: Shot, line: Line, along: float, wall: Wall) -> Iterator[Side]:
    """Yield the sides of the line to which a wall goes on from a point of the line.

    The line is taken to come from the attacker's centre and to go on to the target's, which gives its two ends sides as
    well. At any point the way on and the way back then part the full turn in two, and each end of the wall lies in one
    of the parts, or on the line itself.
    """
    point, is_a_point = line.at(along), line.length <= EPSILON
    heading = bearing(line.start, line.end)
    back, on = heading + tau / 2, heading
    if along < TOUCH or is_a_point:
        back = bearing(line.start, (shot.x, shot.y)) if shot.viewer else heading
    if along > 1 - TOUCH or is_a_point:
        on = bearing(line.end, (shot.target.x, shot.target.y))
    turn_to_back = (back - on) % tau
    for end in (wall.ax, wall.ay), (wall.bx, wall.by):
        if dist(point, end) > TOUCH:
            turn = (bearing(point, end) - on) % tau
            if TOUCH < turn < tau - TOUCH and abs(turn - turn_to_back) > TOUCH:
                yield "right" if turn < turn_to_back else "left"


def _crossed(contacts: list[_Contact]) -> list[Wall]:
    """Return a wall for each place where joined walls go on to both sides of the line."""
    crossed = []
    until, sides = -inf, set[Side]()
    for contact in contacts:
        if contact.part.start > until + TOUCH:
            sides = set()
        if len(sides) < 2 and len(sides := sides | contact.sides) == 2:
            crossed.append(contact.wall)
        until = max(until, contact.part.end)
    return crossed
