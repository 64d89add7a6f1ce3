"""Tells whether a walking token gets past the walls and solids of a map, and where it has room to stop.

Outlines follow the picture, so a token's space may overlap them. What must stay clear of them is its core: the centres
of its spaces and all that lies between those. The core of a token of one space is a point.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.footprint import planes_of
from oslona_rules.geometry.plane import (
    EPSILON,
    Bounds,
    HalfPlane,
    Point,
    Ring,
    clip,
    crossing,
    edges,
    inside,
    midpoint,
    oval,
    placed,
)
from oslona_rules.scene.obstacles import BRANCHES, Footing, Level, Solid, Wall, footing_by_kind, span
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.tactics.slopes import Slopes

STEP_OVER = 1.0
"""An obstacle no more feet high than this stops nobody."""
CLIMB_OVER = 5.0
"""A low wall that has been made more feet high than this is not climbed."""
BREADTH = 0.25
"""A core keeps this many feet clear of every barrier, so that a slip between two walls is no way through."""
ELBOW_ROOM = 0.2
"""Where a token stops, its core is this share of a space clear of every solid."""
WALKED_INTO = BRANCHES | {"tent"}
MIDDLE = (0.0, 0.0)


class Passage(IntEnum):
    """How a barrier is passed. Of several, the highest counts."""

    FREE = 0
    CLIMBED = 1
    BARRED = 2


@dataclass(slots=True)
class _Barrier:
    """A wall, or one side of a solid, whose inside is then to the right."""

    ax: float
    ay: float
    bx: float
    by: float
    passage: Passage
    is_of_solid: bool
    blocks_from: tuple[HalfPlane, ...] = ()
    bounds: Bounds = field(init=False)

    def __post_init__(self) -> None:
        self.bounds = Bounds(min(self.ax, self.bx), min(self.ay, self.by), max(self.ax, self.bx), max(self.ay, self.by))

    def lies_ahead(self, start: Point, end: Point) -> bool:
        """Whether a token that overlaps it already would go on through it, and not step off it."""
        (x0, y0), (x1, y1) = start, end
        if (crossing(x0, y0, x1, y1, self.ax, self.ay, self.bx, self.by) or 0) > EPSILON:
            return True
        x, y = midpoint((self.ax, self.ay), (self.bx, self.by))
        return self.is_of_solid and (x - x0) * (x1 - x0) + (y - y0) * (y1 - y0) > -EPSILON


class _Patch:
    """A convex piece of ground, measured from a token's centre."""

    def __init__(self, points: Iterable[Point]) -> None:
        self.ring = _hull(points)
        self._planes = planes_of(self.ring)
        xs, ys = zip(*self.ring, strict=True)
        self._bounds = Bounds(min(xs), min(ys), max(xs), max(ys))

    def met(self, x: float, y: float, barriers: Iterable[_Barrier]) -> Iterator[_Barrier]:
        """Yield the barriers that reach into it when the token is here."""
        left, top, right, bottom = self._bounds
        left, top, right, bottom = left + x, top + y, right + x, bottom + y
        for it in barriers:
            west, north, east, south = it.bounds
            is_near = west < right and east > left and north < bottom and south > top
            if is_near and clip(it.ax - x, it.ay - y, it.bx - x, it.by - y, self._planes):
                yield it


class _Core(_Patch):
    """A token's core with a margin round it."""

    def __init__(self, corners: Iterable[Point], margin: float) -> None:
        super().__init__(point for corner in corners for point in placed(oval(margin, margin, 8), *corner))
        self._swept: dict[tuple[int, int], _Patch] = {}

    def passage(self, start: Point, end: Point, barriers: Iterable[_Barrier]) -> Passage:
        """Return how it gets from one place to another in a straight line.

        It can always leave a solid. A barrier that it touches already hinders it only if that lies ahead.
        """
        x, y = start
        dx, dy = end[0] - x, end[1] - y
        if (move := key_of(dx, dy)) not in self._swept:
            self._swept[move] = _Patch((*self.ring, *placed(self.ring, dx, dy)))
        worst = Passage.FREE
        for it in self._swept[move].met(x, y, barriers):
            is_way_out = it.is_of_solid and (it.bx - it.ax) * dy <= (it.by - it.ay) * dx
            if is_way_out or not inside(x, y, it.blocks_from):
                continue
            if not any(self.met(x, y, (it,))) or it.lies_ahead(start, end):
                if it.passage is Passage.BARRED:
                    return it.passage
                worst = it.passage
        return worst


class Barriers:
    """The walls and solids that are in one token's way, as far as it can walk."""

    def __init__(self, scene: Scene, slopes: Slopes, speed: float) -> None:
        token = slopes.walker
        space, footprint = scene.grid.space, token.footprint
        corners = _hull(end for row in footprint.rows for end in (row.first, row.last))
        elbow_room = max(BREADTH, ELBOW_ROOM * min(space, 2 * min(footprint.radii)))
        self._whole, self._at_rest = _Core(corners, BREADTH), _Core(corners, elbow_room)

        # A token that squeezes is one space narrower, and keeps to a corner of its core.
        width = float(np.ptp(corners, axis=0).max())
        given_up = min(1.0, space / width) if width > EPSILON else 0.0
        self._squeezed = _Core(((x * (1 - given_up), y * (1 - given_up)) for x, y in corners), BREADTH)
        self.sides = [(x * given_up, y * given_up) for x, y in corners] if given_up else []
        """Where the token can be when it squeezes, from the middle of its space."""

        self._reach = float(np.abs(corners).max()) + space + BREADTH + EPSILON
        in_range = Bounds(token.x, token.y, token.x, token.y).grown(speed + self._reach)
        self._all = list(_barriers_within(scene, slopes, in_range))
        ends = np.array([(it.ax, it.ay, it.bx, it.by) for it in self._all]).reshape(-1, 2, 2)
        self._tree = shapely.STRtree(np.asarray(shapely.linestrings(ends)))
        self._known: dict[Point, list[_Barrier]] = {}

    def passage(self, start: Point, end: Point) -> Passage:
        """Return how the token, at its full size, steps from a place to the next."""
        near = self._near(start)
        return self._whole.passage(start, end, near) if near else Passage.FREE

    def can_squeeze(self, place: Point, side: Point, to: Point) -> bool:
        """Whether the token can squeeze from one side of a place to a point in the next place."""
        start = place[0] + side[0], place[1] + side[1]
        return self._squeezed.passage(start, to, self._near(place)) is not Passage.BARRED

    def leave_room_at(self, place: Point) -> bool:
        """Whether the token can stop here, with nothing between its spaces and no solid pressed against it."""
        near = self._near(place)
        return not near or not (
            any(self._whole.met(*place, near)) or any(it.is_of_solid for it in self._at_rest.met(*place, near))
        )

    def fits_at(self, place: Point) -> bool:
        """Whether the token need not squeeze here."""
        return not any(it.passage is Passage.BARRED for it in self._whole.met(*place, self._near(place)))

    def _near(self, place: Point) -> list[_Barrier]:
        """Return the barriers that any step from this place can meet."""
        if place not in self._known:
            x, y = place
            around = x - self._reach, y - self._reach, x + self._reach, y + self._reach
            found = self._tree.query(shapely.box(*around)).tolist() if self._all else []
            self._known[place] = [self._all[number] for number in found]
        return self._known[place]


def rise_against(token: Token, bottom: float, top: float, level: Level | None) -> float:
    """Return how far above a token's feet a thing reaches, or 0 if the token walks over it or under it."""
    heights = span(bottom, top, level, token.level)
    if not heights or heights.top <= token.elevation + STEP_OVER or heights.bottom >= token.elevation + token.height:
        return 0.0
    return heights.top - token.elevation


def passage_of(obstacle: Wall | Solid, token: Token) -> Passage:
    """Return how a token gets past an obstacle. A wall that stops movement in Foundry is never climbed."""
    if not (rise := rise_against(token, obstacle.bottom, obstacle.top, obstacle.level)):
        return Passage.FREE
    if isinstance(obstacle, Wall):
        if obstacle.stops_movement:
            return Passage.BARRED
        if obstacle.open or footing_by_kind(obstacle.kind) is Footing.INSIDE:
            return Passage.FREE
    elif (
        not obstacle.is_thing
        or obstacle.slab
        or obstacle.kind in WALKED_INTO
        or (obstacle.kind == "object" and obstacle.highest_degree is not TOTAL)
    ):
        return Passage.FREE
    return Passage.CLIMBED if obstacle.kind == "low_wall" and rise <= CLIMB_OVER + EPSILON else Passage.BARRED


def key_of(dx: float, dy: float) -> tuple[int, int]:
    """Return a name for a move that is the same by whichever steps it was added up."""
    return round(dx * 10_000), round(dy * 10_000)


def _barriers_within(scene: Scene, slopes: Slopes, bounds: Bounds) -> Iterator[_Barrier]:
    planes = bounds.planes()
    for wall in scene.standing_walls():
        if clip(wall.ax, wall.ay, wall.bx, wall.by, planes) and (passage := passage_of(wall, slopes.beside(wall))):
            yield _Barrier(wall.ax, wall.ay, wall.bx, wall.by, passage, is_of_solid=False, blocks_from=wall.blocks_from)
    for solid in scene.standing_solids():
        if bounds.meets(solid.bounds) and (passage := passage_of(solid, slopes.beside(solid))):
            for ring in solid.outline.rings:
                yield from (_Barrier(*start, *end, passage, is_of_solid=True) for start, end in edges(ring))


def _hull(points: Iterable[Point]) -> Ring:
    """Return the corners round some points, clockwise on the map. A line has two, and a point has one."""
    hull = shapely.multipoints(list(points)).convex_hull.simplify(EPSILON)
    return tuple(dict.fromkeys((x, y) for x, y in shapely.get_coordinates(hull).tolist()[::-1]))
