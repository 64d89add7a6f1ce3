"""The method of the Dungeon Master's Guide: counts the lines that are blocked between the corners of two spaces.

Lines run from the attacker's best corner to each corner of the target's most exposed space.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from math import dist, inf, tau
from typing import Literal, NamedTuple

from oslona_rules.degree import HALF, NONE, PLAIN, THREE_QUARTERS, Degree
from oslona_rules.geometry.plane import (
    EPSILON,
    Part,
    Point,
    Ring,
    bearing,
    clip,
    crossing,
    distance_to_segment,
    inside,
    placed,
)
from oslona_rules.geometry.shapes import Contours, crossings_of
from oslona_rules.scene.obstacles import MASSES, Span, Wall
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.slips import IN_LINE
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.corridor import Corridor, CorridorWall, Panel, walls_near_line
from oslona_rules.sight.minimums import degree_by_height
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.view import SightLine, View

TOUCH = 1e-6
"""A line that comes this near to an obstacle, or goes this far into it, only touches it."""
LINES_FOR_THREE_QUARTERS = {4: 3, 6: 4}
"""By the number of corners that a space has."""


@dataclass(slots=True)
class _CornerLine:
    """From a corner of the attacker to a corner of the target, on the map."""

    start: Point
    end: Point
    length: float = field(init=False)

    def __post_init__(self) -> None:
        self.length = dist(self.start, self.end)

    def at(self, along: float) -> Point:
        (x0, y0), (x1, y1) = self.start, self.end
        return x0 + (x1 - x0) * along, y0 + (y1 - y0) * along


class _Blocker(NamedTuple):
    degree: Degree
    """The most that it can give on this line."""
    obstacle: Obstacle


@dataclass(slots=True)
class _Fan:
    """The lines from one corner of the attacker to the corners of one space of the target."""

    start: Point
    lines: list[SightLine]
    blockers: list[_Blocker]
    degree: Degree

    @property
    def rank(self) -> tuple[Degree, int]:
        return self.degree, len(self.blockers)


def by_corners(shot: Shot, corridor: Corridor, panel: Panel, hidden: float, *, degree_only: bool) -> View | None:
    """Return a view that is never total, or None if every corner of the target lies beyond a wall."""
    viewer, target = shot.viewer, shot.target
    starts = _own_corners(corridor, viewer, shot.eye, viewer.footprint.block) if viewer else []
    high_enough = _without_kerbs(shot, corridor, panel)

    # The spaces of a large target share their corners.
    @cache
    def blocker_between(start: Point, end: Point) -> _Blocker | None:
        return _blocker_of(shot, high_enough, panel, _CornerLine(start, end))

    def fan_better_than(best: _Fan | None, start: Point, ends: list[Point], corners: int) -> _Fan | None:
        """Each further blocked line makes a fan worse, so most are given up before their last line."""
        fan = _Fan(start, [], [], NONE)
        for end in ends:
            blocker = blocker_between(start, end)
            fan.lines.append(SightLine(*end, blocker is not None))
            if blocker:
                fan.blockers.append(blocker)
                fan.degree = _degree_of_fan(fan.blockers, corners)
                if best and fan.degree >= best.degree and (degree_only or fan.rank >= best.rank):
                    return None
        return fan

    best = None
    for cell in target.footprint.cells:
        ends = _own_corners(corridor, target, shot.target_eye, cell)
        for start in (starts or [(shot.x, shot.y)]) if ends else ():
            best = fan_better_than(best, start, ends, len(cell)) or best
            if best and not best.blockers:
                return _view_of_fan(best, hidden)
    return _view_of_fan(best, hidden) if best else None


def _without_kerbs(shot: Shot, corridor: Corridor, panel: Panel) -> Corridor:
    """Leave out what is too low to block any line, since a top below the eye hides no higher than itself.

    This is only a speed-up, which spares trying each line against every low obstacle of a crowded shot.
    """
    lowest_top = min(shot.eye, panel.feet + PLAIN.half * (panel.crouch - panel.feet) - 10 * TOUCH)
    may_be_stacked = any(it.bottom > shot.lowest for it in corridor.walls)
    walls = corridor.walls if may_be_stacked else [it for it in corridor.walls if it.top >= lowest_top]
    return replace(corridor, walls=walls, solids=[it for it in corridor.solids if it.top >= lowest_top])


def _degree_of_fan(blockers: list[_Blocker], corners: int) -> Degree:
    if sum(blocker.degree >= THREE_QUARTERS for blocker in blockers) >= LINES_FOR_THREE_QUARTERS[corners]:
        return THREE_QUARTERS
    return HALF if blockers else NONE


def _view_of_fan(fan: _Fan, hidden: float) -> View:
    best_first = sorted(fan.blockers, key=lambda blocker: (-blocker.degree, blocker.obstacle.id))
    obstacles = {blocker.obstacle.id: blocker.obstacle for blocker in best_first}
    degree = fan.degree
    return View(degree, degree, degree, hidden, fan.start, tuple(obstacles.values()), tuple(fan.lines), "corners")


def _own_corners(corridor: Corridor, token: Token, eye: float, outline: Ring) -> list[Point]:
    """Return the corners of an outline about the token that no solid wall parts from the token's centre."""
    shift_x, shift_y = token.shift
    reach = 1.5 * token.footprint.reach
    walls = [it.wall for it in corridor.walls if it.is_solid_at(eye) and it.wall.distance_to(token.x, token.y) < reach]
    return [
        (x, y)
        for x, y in placed(outline, token.x - shift_x, token.y - shift_y)
        if not any(
            (along := crossing(token.x, token.y, x, y, wall.ax, wall.ay, wall.bx, wall.by)) is not None
            and along < 1 - TOUCH
            for wall in walls
        )
    ]


def _blocker_of(shot: Shot, corridor: Corridor, panel: Panel, line: _CornerLine) -> _Blocker | None:
    """Return the obstacle that gives the highest degree on the line, or None if the line is clear."""
    blockers = [*_blocking_creatures(shot, corridor, panel, line), *_blocking_solids(shot, corridor, panel, line)]
    if wall := _blocking_wall(shot, corridor, panel, line):
        blockers.append(wall)
    return max(blockers, key=lambda blocker: (blocker.degree, blocker.obstacle.id), default=None)


def _blocking_creatures(shot: Shot, corridor: Corridor, panel: Panel, line: _CornerLine) -> Iterator[_Blocker]:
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
                yield _Blocker(degree, token)


def _blocking_solids(shot: Shot, corridor: Corridor, panel: Panel, line: _CornerLine) -> Iterator[_Blocker]:
    if line.length <= EPSILON:
        return
    for it in corridor.solids:
        solid = it.solid
        x, y, radius = solid.circle
        if distance_to_segment(x, y, *line.start, *line.end) >= radius:
            continue
        for part in _parts_inside(line, solid.outline):
            place = line.at(part.end)
            if _is_ledge(shot, it.top, place) or shot.own_cover.holds(solid, *place):
                continue
            shelters = not solid.is_flat and shot.target.is_near(*place)
            is_underfoot = (solid.kind == "ground" or solid.kind in MASSES) and it.top <= shot.target_feet + TOUCH
            measured = _as_far_as_the_panel(shot, line, part) if is_underfoot else part
            if measured and (degree := degree_by_height(shot, panel, it.bottom, it.top, measured, shelters=shelters)):
                yield _Blocker(min(degree, solid.highest_degree), solid)


def _as_far_as_the_panel(shot: Shot, line: _CornerLine, part: Part) -> Part | None:
    """Return a part of the line as shares of the way to the target's centre, or None if it lies beyond that.

    The ground that a target stands on hides no more of it for lying under the far corners of its space too.
    """
    start, end = shot.to_frame(*line.start)[0], shot.to_frame(*line.end)[0]
    if not start < shot.length - TOUCH < end:
        return part
    scale = (end - start) / (shot.length - start)
    return Part(part.start * scale, min(1.0, part.end * scale)) if part.start * scale < 1 else None


def _parts_inside(line: _CornerLine, outline: Contours) -> Iterator[Part]:
    """Yield each part of the line that runs inside the outline, and not merely along its edge.

    That is where the line is inside whether it is moved a hair to the left or to the right.
    """
    (x0, y0), (x1, y1), length = line.start, line.end, line.length
    dx, dy = (x1 - x0) / length, (y1 - y0) / length
    moved_left, moved_right = (crossings_of(outline, x0, y0, dx, dy, aside) for aside in (-TOUCH, TOUCH))
    for one_entry, one_exit in zip(moved_left[::2], moved_left[1::2], strict=True):
        for entry, exit_ in zip(moved_right[::2], moved_right[1::2], strict=True):
            start, end = max(one_entry, entry, 0.0), min(one_exit, exit_, length)
            if end - start > 10 * TOUCH:
                yield Part(start / length, end / length)


def _is_ledge(shot: Shot, top: float, point: Point) -> bool:
    """Whether an obstacle that the line leaves at this point is the edge of what the attacker stands on."""
    return shot.viewer is not None and top <= shot.source_feet + TOUCH and shot.viewer.is_near(*point)


# Whether walls block a line.
#
# Lines between corners often run along a wall or through the point where two walls meet, since maps are drawn on the
# same grid. So each contact records on which sides of the line its wall goes on, and the line is blocked only where
# walls that touch it at one place go on to both sides.


_LeftOrRight = Literal["left", "right"]


@dataclass(slots=True)
class _Contact:
    wall: Wall
    part: Part
    """Where it touches the line. That is more than a point if it runs along the line."""
    sides: set[_LeftOrRight]
    degree: Degree
    """The most that it can give, for its kind and its height."""


def _blocking_wall(shot: Shot, corridor: Corridor, panel: Panel, line: _CornerLine) -> _Blocker | None:
    """Return the highest degree that walls give on the line and the first wall to give it, or None if it is clear."""
    contacts = sorted(_contacts(shot, corridor, panel, line), key=lambda it: (it.part.start, it.wall.id))
    for degree in (THREE_QUARTERS, HALF):
        able = [contact for contact in contacts if contact.degree >= degree]
        # A terrain wall counts only once another wall has been crossed.
        crossed = _crossed([contact for contact in able if not contact.wall.limited]) or _crossed(able)[1:]
        if crossed:
            return _Blocker(degree, crossed[0])
    return None


def _contacts(shot: Shot, corridor: Corridor, panel: Panel, line: _CornerLine) -> Iterator[_Contact]:
    (x0, y0), (x1, y1), walls = line.start, line.end, corridor.by_wall
    touched = [
        (walls[wall], part)
        for wall in walls_near_line(walls, x0, y0, x1 - x0, y1 - y0, TOUCH * line.length)
        if (part := _touched_part(shot, line, wall)) and inside(shot.x, shot.y, wall.blocks_from)
    ]
    is_stacked = len(touched) > 1 and any(it.bottom > shot.lowest for it, _ in touched)
    for met, part in touched:
        wall, place = met.wall, line.at(part.end)
        bottom, top = met.bottom, met.top
        if is_stacked:
            here = [it for it, its_part in touched if abs(its_part.end - part.end) * line.length <= IN_LINE]
            bottom, top = _stack(met, here)
        if _is_ledge(shot, top, place) or shot.own_cover.holds(wall, *place):
            continue
        if degree := degree_by_height(
            shot, panel, bottom, top, Part(part.end, part.end), shelters=shot.target.is_near(*place)
        ):
            sides = {side for along in part for side in _sides_reached(shot, line, along, wall)}
            yield _Contact(wall, part, sides, min(wall.highest_degree, degree))


def _stack(met: CorridorWall, others: list[CorridorWall]) -> Span:
    """Return the heights that a wall fills together with those that stand on it or under it, and give no less."""
    bottom, top = met.bottom, met.top
    able = [it for it in others if it.wall.highest_degree >= met.wall.highest_degree]
    for other in sorted(able, key=lambda it: it.bottom):
        if other.bottom <= top + TOUCH:
            top = max(top, other.top)
    for other in sorted(able, key=lambda it: -it.top):
        if other.top >= bottom - TOUCH:
            bottom = min(bottom, other.bottom)
    return Span(bottom, top)


def _touched_part(shot: Shot, line: _CornerLine, wall: Wall) -> Part | None:
    ends = wall.ax, wall.ay, wall.bx, wall.by
    if line.length <= EPSILON:
        # Neighbours share this corner, so the line is only a point.
        return None if crossing(shot.x, shot.y, *line.start, *ends) is None else Part(0.0, 0.0)
    first = crossing(*line.start, *line.end, *ends)
    from_the_end = None if first is None else crossing(*line.end, *line.start, *ends)
    return None if first is None or from_the_end is None else Part(first, 1 - from_the_end)


def _sides_reached(shot: Shot, line: _CornerLine, along: float, wall: Wall) -> Iterator[_LeftOrRight]:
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
    for end in wall.ends:
        if dist(point, end) > TOUCH:
            turn = (bearing(point, end) - on) % tau
            if TOUCH < turn < tau - TOUCH and abs(turn - turn_to_back) > TOUCH:
                yield "right" if turn < turn_to_back else "left"


def _crossed(contacts: list[_Contact]) -> list[Wall]:
    """Return a wall for each place where joined walls go on to both sides of the line."""
    crossed = []
    until, sides = -inf, set[_LeftOrRight]()
    for contact in contacts:
        if contact.part.start > until + TOUCH:
            sides = set()
        if len(sides) < 2 and len(sides := sides | contact.sides) == 2:
            crossed.append(contact.wall)
        until = max(until, contact.part.end)
    return crossed
