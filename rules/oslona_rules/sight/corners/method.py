"""Lines run from the attacker's best corner to each corner of the target's most exposed space."""

from dataclasses import dataclass, replace
from functools import cache

from oslona_rules.degree import HALF, NONE, PLAIN, THREE_QUARTERS, Degree
from oslona_rules.geometry.plane import Point, Ring, crossing, placed
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.corners.blockers import Blocker, blocker_of
from oslona_rules.sight.corners.line import TOUCH, Line
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.view import SightLine, View

LINES_FOR_THREE_QUARTERS = {4: 3, 6: 4}
"""By the number of corners that a space has."""


@dataclass(slots=True)
class _Fan:
    """The lines from one corner of the attacker to the corners of one space of the target."""

    start: Point
    lines: list[SightLine]
    blockers: list[Blocker]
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
    def blocker_between(start: Point, end: Point) -> Blocker | None:
        return blocker_of(shot, high_enough, panel, Line(start, end))

    def fan_better_than(best: _Fan | None, start: Point, ends: list[Point], corners: int) -> _Fan | None:
        """Each further blocked line makes a fan worse, so most are given up before their last line."""
        fan = _Fan(start, [], [], NONE)
        for end in ends:
            blocker = blocker_between(start, end)
            fan.lines.append(SightLine(*end, blocker is not None))
            if blocker:
                fan.blockers.append(blocker)
                fan.degree = _degree(fan.blockers, corners)
                if best and fan.degree >= best.degree and (degree_only or fan.rank >= best.rank):
                    return None
        return fan

    best = None
    for cell in target.footprint.cells:
        ends = _own_corners(corridor, target, shot.target_eye, cell)
        for start in (starts or [(shot.x, shot.y)]) if ends else ():
            best = fan_better_than(best, start, ends, len(cell)) or best
            if best and not best.blockers:
                return _view(best, hidden)
    return _view(best, hidden) if best else None


def _without_kerbs(shot: Shot, corridor: Corridor, panel: Panel) -> Corridor:
    """Leave out what is too low to block any line: a top below the eye hides no higher than itself."""
    lowest_top = min(shot.eye, panel.feet + PLAIN.half * (panel.crouch - panel.feet) - 10 * TOUCH)
    may_be_stacked = any(stretch.bottom > shot.lowest for stretch in corridor.walls)
    walls = corridor.walls if may_be_stacked else [it for it in corridor.walls if it.top >= lowest_top]
    return replace(corridor, walls=walls, blocks=[it for it in corridor.blocks if it.top >= lowest_top])


def _degree(blockers: list[Blocker], corners: int) -> Degree:
    if sum(blocker.degree >= THREE_QUARTERS for blocker in blockers) >= LINES_FOR_THREE_QUARTERS[corners]:
        return THREE_QUARTERS
    return HALF if blockers else NONE


def _view(fan: _Fan, hidden: float) -> View:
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
