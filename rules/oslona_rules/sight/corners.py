"""The method of the Dungeon Master's Guide: lines from a corner of the attacker to the corners of a target's space."""

from collections.abc import Iterator
from math import atan2, hypot, inf, tau

import shapely

from oslona_rules.degree import HALF, LINES, NONE, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.plane import EPSILON, Point, clip, crossing, inside, placed
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.tokens import EYE, Token
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.shadows import AT_THE_EYE, bands
from oslona_rules.sight.shot import CROUCH, Shot
from oslona_rules.sight.view import View

Blocker = tuple[Degree, Obstacle]
Contact = tuple[float, float, set[bool], Degree, Wall]
"""A wall on a line: from where to where, on which sides of the line it goes on, and the degree that it can give."""

TOUCH = 1e-6


def by_corners(shot: Shot, hidden: float) -> View | None:
    """Never total: that is for the body method to say. None if every corner lies beyond a wall."""
    viewer, target = shot.viewer, shot.target
    starts = [(shot.x, shot.y)]
    if viewer:
        starts = _within_walls(shot, viewer, shot.eye, placed(viewer.footprint.block, viewer.x, viewer.y)) or starts
    target_eye = shot.bottom + EYE * (shot.top - shot.bottom)
    best: tuple[tuple[Degree, int], View] | None = None
    for cell in target.footprint.cells:
        ends = _within_walls(shot, target, target_eye, placed(cell, target.x, target.y))
        most = 3 if len(cell) == 4 else 4
        for start in starts if ends else ():
            found = [max(_blockers(shot, start, end), key=lambda b: (b[0], b[1].id), default=None) for end in ends]
            blockers = [blocker for blocker in found if blocker]
            degree = THREE_QUARTERS if sum(b[0] >= THREE_QUARTERS for b in blockers) >= most else HALF
            rank = degree if blockers else NONE, len(blockers)
            if best is None or rank < best[0]:
                obstacles = tuple({b[1].id: b[1] for b in sorted(blockers, key=lambda b: (-b[0], b[1].id))}.values())
                lines = tuple((*end, blocker is not None) for end, blocker in zip(ends, found, strict=True))
                best = rank, View(rank[0], rank[0], rank[0], hidden, start, obstacles, lines, "corners")
            if not blockers:
                return best[1]
    return best[1] if best else None


def _within_walls(shot: Shot, token: Token, eye: float, corners: tuple[Point, ...]) -> list[Point]:
    solid = [wall for *_, bottom, top, wall in shot.walls if wall.highest_degree is TOTAL and bottom <= eye <= top]
    return [
        (x, y)
        for x, y in corners
        if not any(
            (t := crossing(token.x, token.y, x, y, wall.ax, wall.ay, wall.bx, wall.by)) is not None and t < 1 - TOUCH
            for wall in solid
        )
    ]


def _blockers(shot: Shot, start: Point, end: Point) -> Iterator[Blocker]:
    contacts = sorted(_contacts(shot, start, end), key=lambda contact: (contact[0], contact[4].id))
    for degree in (THREE_QUARTERS, HALF):
        able = [contact for contact in contacts if contact[3] >= degree]
        crossed = _crossed([contact for contact in able if not contact[4].limited]) or _crossed(able)[1:]
        if crossed:
            yield degree, crossed[0]
            break
    for _, _, token in shot.creatures:
        line = start[0] - token.x, start[1] - token.y, end[0] - token.x, end[1] - token.y
        if part := clip(*line, token.footprint.block_planes):
            level = not token.prone and token.elevation == shot.feet == shot.bottom
            degree = TOTAL if level else _by_height(shot, token.elevation, token.elevation + token.height, *part, end)
            if degree:
                yield min(degree, token.highest_degree), token
    ray = shapely.LineString([start, end])
    for bottom, top, solid in shot.solids if ray.length > EPSILON else ():
        for stretch in shapely.get_parts(ray.intersection(solid.shape.buffer(-TOUCH))):
            if not stretch.is_empty:
                t0, t1 = sorted(ray.project(shapely.Point(stretch.coords[i]), normalized=True) for i in (0, -1))
                floor, last = solid.kind == "floor", _along(start, end, t1)
                counts = floor or solid.highest_degree is TOTAL or not _own_cover(shot, last)
                if counts and (degree := _by_height(shot, bottom, top, t0, t1, None if floor else last)):
                    yield min(degree, solid.highest_degree), solid


def _contacts(shot: Shot, start: Point, end: Point) -> Iterator[Contact]:
    """The line is taken to come from the attacker's centre and go on to the target's, which gives a corner its side."""
    length = hypot(end[0] - start[0], end[1] - start[1])
    heading = atan2(end[1] - start[1], end[0] - start[0])
    home = atan2(shot.y - start[1], shot.x - start[0]) if shot.viewer else heading
    goal = atan2(shot.target.y - end[1], shot.target.x - end[0])
    for *_, bottom, top, wall in shot.walls:
        line = wall.ax, wall.ay, wall.bx, wall.by
        if length > EPSILON:
            first, last = crossing(*start, *end, *line), crossing(*end, *start, *line)
        else:
            first, last = (0.0, 0.0) if crossing(shot.x, shot.y, *start, *line) is not None else (None, None)
        if first is None or last is None or not inside(shot.x, shot.y, wall.blocks_from):
            continue
        last = 1 - last
        sides = set()
        for t in (first, last):
            x, y = _along(start, end, t)
            back = home if t < TOUCH or length <= EPSILON else heading + tau / 2
            on = goal if t > 1 - TOUCH or length <= EPSILON else heading
            for end_x, end_y in (line[:2], line[2:]):
                if hypot(end_x - x, end_y - y) > TOUCH:
                    turn, limit = (atan2(end_y - y, end_x - x) - on) % tau, (back - on) % tau
                    if TOUCH < turn < tau - TOUCH and abs(turn - limit) > TOUCH:
                        sides.add(turn < limit)
        point = _along(start, end, last)
        if wall.highest_degree is TOTAL or not _own_cover(shot, point):
            yield first, last, sides, min(wall.highest_degree, _by_height(shot, bottom, top, last, last, point)), wall


def _crossed(contacts: list[Contact]) -> list[Wall]:
    """A wall for each place where joined walls go on to both sides of the line. One side alone only touches it."""
    crossed = []
    reached, sides = -inf, set[bool]()
    for first, last, more, _, wall in contacts:
        if first > reached + TOUCH:
            sides = set()
        if len(sides) < 2 and len(sides := sides | more) == 2:
            crossed.append(wall)
        reached = max(reached, last)
    return crossed


def _by_height(shot: Shot, bottom: float, top: float, t0: float, t1: float, point: Point | None) -> Degree:
    """The most that an obstacle on a line can give for its height, so that a kerb is not a wall."""
    lift = top if point and shot.feet < top and _near(shot.target, point) else -inf
    near, far = (1 / max(t, 1 / AT_THE_EYE) for t in (t0, t1))
    feet, head = shot.bottom, shot.bottom + CROUCH * (shot.top - shot.bottom)
    share = max(
        (
            1.0 if band is None else (min(head, band[2]) - max(feet, band[0])) / (head - feet)
            for band in bands(shot.eye, feet, head, (bottom, top, lift), near, near, far, far)
        ),
        default=0.0,
    )
    return next((degree for degree in (THREE_QUARTERS, HALF) if share >= LINES[degree] - TOUCH), NONE)


def _own_cover(shot: Shot, point: Point) -> bool:
    return shot.owner is not None and _near(shot.owner, point) and not _near(shot.target, point)


def _near(token: Token, point: Point) -> bool:
    return inside(point[0] - token.x, point[1] - token.y, token.footprint.near_planes)


def _along(start: Point, end: Point, t: float) -> Point:
    return start[0] + (end[0] - start[0]) * t, start[1] + (end[1] - start[1]) * t
