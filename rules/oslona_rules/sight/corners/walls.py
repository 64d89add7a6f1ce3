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
from oslona_rules.geometry.plane import EPSILON, Part, Point, bearing, crossing, inside
from oslona_rules.scene.levels import Span
from oslona_rules.scene.patches import IN_LINE
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.corners.line import TOUCH, Line, is_ledge, is_own_cover
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.one_line import degree_by_height
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.stretches import Stretch

PLAINLY = 1e-3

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
    touched = [
        (stretch, part)
        for stretch in _straddling(corridor.walls, line)
        if (part := _touched_part(shot, line, stretch.wall)) and inside(shot.x, shot.y, stretch.wall.blocks_from)
    ]
    is_stacked = len(touched) > 1 and any(stretch.bottom > shot.lowest for stretch, _ in touched)
    for stretch, part in touched:
        wall, place = stretch.wall, line.at(part.end)
        bottom, top = stretch.bottom, stretch.top
        if is_stacked:
            here = [it for it, its_part in touched if abs(its_part.end - part.end) * line.length <= IN_LINE]
            bottom, top = _stack(stretch, here)
        if is_ledge(shot, top, place) or (wall.highest_degree is not TOTAL and is_own_cover(shot, place)):
            continue
        if degree := degree_by_height(
            shot, panel, bottom, top, Part(part.end, part.end), shelters=shot.target.is_near(*place)
        ):
            if _crosses_plainly(line, part, place, wall):
                sides: set[Side] = {"left", "right"}
            else:
                sides = {side for along in part for side in _sides(shot, line, along, wall)}
            yield _Contact(wall, part, sides, min(wall.highest_degree, degree))


def _crosses_plainly(line: Line, part: Part, place: Point, wall: Wall) -> bool:
    """Whether they meet at one point that is well away from the ends of both, as most do."""
    at_one_point = (part.end - part.start) * line.length < TOUCH
    is_within_the_line = PLAINLY < part.start < 1 - PLAINLY
    return (
        at_one_point
        and is_within_the_line
        and dist(place, (wall.ax, wall.ay)) > PLAINLY < dist(place, (wall.bx, wall.by))
    )


def _straddling(stretches: list[Stretch], line: Line) -> list[Stretch]:
    """Leave out the many walls that lie wholly to one side of the line."""
    (x0, y0), (x1, y1) = line.start, line.end
    dx, dy = x1 - x0, y1 - y0
    offset, margin = y0 * dx - x0 * dy, TOUCH * line.length
    left, right = offset - margin, offset + margin
    found = []
    for stretch in stretches:
        wall = stretch.wall
        one_end, other_end = wall.ay * dx - wall.ax * dy, wall.by * dx - wall.bx * dy
        if not ((one_end < left and other_end < left) or (one_end > right and other_end > right)):
            found.append(stretch)
    return found


def _stack(stretch: Stretch, others: list[Stretch]) -> Span:
    """Return the heights that a wall fills together with those that stand on it or under it, and give no less."""
    bottom, top = stretch.bottom, stretch.top
    able = [it for it in others if it.wall.highest_degree >= stretch.wall.highest_degree]
    for other in sorted(able, key=lambda it: it.bottom):
        if other.bottom <= top + TOUCH:
            top = max(top, other.top)
    for other in sorted(able, key=lambda it: -it.top):
        if other.top >= bottom - TOUCH:
            bottom = min(bottom, other.bottom)
    return Span(bottom, top)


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
