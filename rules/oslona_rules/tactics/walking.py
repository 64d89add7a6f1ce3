"""Finds the spaces that a token can walk to, what each walk costs, and whose opportunity attacks it provokes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from math import dist, hypot, inf
from typing import NamedTuple

import numpy as np
import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.grid import cells_under
from oslona_rules.geometry.plane import EPSILON, Bounds, Point, inside
from oslona_rules.geometry.shapes import Shape
from oslona_rules.ruling.engine import rule
from oslona_rules.ruling.retreat import is_within_reach
from oslona_rules.scene.obstacles import Level, Solid, span
from oslona_rules.scene.question import CoverQuestion, Settings, Use
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.standing import standing
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.barriers import MIDDLE, Barriers, Passage, key_of, passage_of, rise_against
from oslona_rules.tactics.computation import Computation
from oslona_rules.tactics.slopes import HIGHEST_STEP, Slopes

DIFFICULT = 2.0
"""Each foot of difficult terrain costs this many."""
HARD_GOING = 1.0
"""Each foot of squeezing or climbing costs this many more."""


@dataclass(frozen=True, slots=True)
class DifficultTerrain:
    shape: Shape
    bottom: float = -inf
    top: float = inf
    level: Level | None = None
    cost: float = DIFFICULT


@dataclass(frozen=True, slots=True)
class Land:
    """What matters to walking but not to cover, and so is no part of a scene."""

    bounds: Bounds | None = None
    """A token that stands within these stays within them."""
    difficult: Sequence[DifficultTerrain] = ()
    known: Sequence[Point] | None = None
    """The only places that may be entered. A walk through any that a player cannot see would tell what is there."""


class WalkingMap:
    """The places that one token may enter and stop in, and what slows it there."""

    def __init__(self, scene: Scene, land: Land, token: Token, enemies: list[Token], speed: float) -> None:
        self.slopes = slopes = Slopes(scene, token)
        self._token = token = slopes.walker
        self.barriers = Barriers(scene, slopes, speed)
        self._bounds = land.bounds if land.bounds and land.bounds.holds(token.x, token.y) else None
        self._known = None if land.known is None else shapely.multipoints(np.reshape(land.known, (-1, 2)))
        shapely.prepare(self._known)
        self._half_space = scene.grid.space / 2
        self._solid_index = scene.solid_index
        rim = (end for row in token.footprint.rows for end in (row.first, row.last))
        self._rim = {MIDDLE, *rim} if any(it.kind == "bush" for it in scene.all_solids()) else ()
        """The points of the token that a bush may catch."""
        self._difficult = [
            it
            for it in land.difficult
            if (heights := span(it.bottom, it.top, it.level, token.level))
            and any(heights.bottom <= feet <= heights.top for feet in (token.elevation, token.typed))
        ]
        floors = [it for it in scene.floors if abs(it.top - token.typed) < EPSILON]
        upstairs = token.typed > 0 and any(it.holds(token.x, token.y) for it in floors)
        self._floors = floors if upstairs else []
        self._others = [
            other
            for other in scene.tokens.values()
            if other.id != token.id
            and other.active
            and hypot(other.x - token.x, other.y - token.y)
            < 1.5 * speed + other.footprint.reach + token.footprint.reach
            and _is_level_with(slopes.at((other.x, other.y)), other)
        ]
        hostile = {enemy.id for enemy in enemies}
        self._enemies = [other for other in self._others if other.id in hostile]
        grid = scene.grid
        self._steps = [(dx, dy, hypot(dx, dy) if grid.kind == "gridless" else grid.space) for dx, dy in grid.steps()]
        self._entered = {key_of(0, 0): ((token.x, token.y), self._cost(token.x, token.y))}
        """Each place with its cost, so that it has the very same coordinates by whichever way it is reached."""
        self._neighbours: dict[Point, list[tuple[Point, float, float]]] = {}

    def neighbours(self, place: Point) -> list[tuple[Point, float, float]]:
        """Return each next place that the token may be in, with the step's feet and what each foot costs."""
        if place not in self._neighbours:
            found = self._neighbours[place] = []
            for dx, dy, feet in self._steps:
                x, y = place[0] + dx, place[1] + dy
                if (key := key_of(x - self._token.x, y - self._token.y)) not in self._entered:
                    self._entered[key] = (x, y), self._cost(x, y)
                to, cost = self._entered[key]
                if cost < inf and self.slopes.allow(place, to):
                    found.append((to, feet, cost))
        return self._neighbours[place]

    def may_stop(self, x: float, y: float) -> bool:
        """Nobody stops in another's space, against or astride a barrier, or on one that it did not start on."""
        token = self._token
        return (
            not self._shares(x, y, self._others)
            and self.barriers.leave_room_at((x, y))
            and not any(
                passage_of(it, self.slopes.beside(it)) and not it.holds(token.x, token.y)
                for it in self._solids_at(x, y)
            )
        )

    def _cells(self, x: float, y: float) -> list[Point]:
        return [(x + dx, y + dy) for dx, dy in self._token.footprint.cell_centres]

    def _solids_at(self, x: float, y: float) -> list[Solid]:
        filed = self._solid_index.in_cells(cells_under(self._solid_index.size, Bounds(x, y, x, y)))
        here = [it for it in filed if it.is_thing and it.holds(x, y)]
        return [it for it in here if rise_against(self.slopes.beside(it), it.bottom, it.top, it.level)]

    def _cost(self, x: float, y: float) -> float:
        if (self._bounds and not self._bounds.holds(x, y)) or self._shares(x, y, self._enemies):
            return inf
        if self._known is not None and not shapely.dwithin(self._known, shapely.Point(x, y), self._half_space):
            return inf
        if self._floors and not any(it.holds(x, y) for it in self._floors):
            return inf
        # Difficult terrain is not cumulative, so the worst of it counts.
        costs = [DIFFICULT for dx, dy in self._rim for it in self._solids_at(x + dx, y + dy) if it.kind == "bush"]
        costs += [it.cost for it in self._difficult if shapely.intersects_xy(it.shape, x, y)]
        return max([1.0, *costs])

    def _shares(self, x: float, y: float, others: list[Token]) -> bool:
        footprint = self._token.footprint
        return any(
            inside(other.x - x, other.y - y, footprint.planes) or any(other.holds(*cell) for cell in self._cells(x, y))
            for other in others
            if abs(other.x - x) < other.footprint.reach + footprint.reach > abs(other.y - y)
        )


def _is_level_with(token: Token, other: Token) -> bool:
    """A creature that stands on a table is as much in the way as one beside it."""
    support = other.stance.support if other.stance else None
    bottom = support.bottom if support and support.is_thing and not support.slab else other.elevation
    return bool(
        rise_against(token, max(bottom, other.elevation - HIGHEST_STEP), other.elevation + other.height, other.level)
    )


MELEE_REACH = 5.0
"""Every enemy is taken to reach this many feet, since the rules do not know its weapons."""


@dataclass(frozen=True, slots=True)
class Walk:
    feet: float
    """The movement that it uses up."""
    path: tuple[Point, ...]
    """From where the token stands to where it ends."""
    provokes: tuple[str, ...] = ()
    """The ids of the enemies whose reach it leaves, and who may make an opportunity attack."""


class _Way(NamedTuple):
    """A walk that is still being extended. The lowest is taken first."""

    attacks: int
    is_hard: bool
    """It has squeezed or climbed."""
    feet: float
    length: float
    """Of two walks that cost the same, the straighter is taken."""
    path: tuple[Point, ...]
    provokes: tuple[str, ...]
    place: Point
    """The middle of the token's space."""
    side: Point
    """Where in that space it is, which is the middle unless it is squeezing."""


def walks(scene: Scene, land: Land, token: Token, enemies: list[Token], speed: float) -> Computation[list[Walk]]:
    """Return a walk to each space where the token can stop: the shortest of those that provoke fewest attacks.

    It goes round walls, solids and enemies, through allies, and never off an upper floor or a cliff. A diagonal is
    one space. It climbs a low wall or squeezes through a gap only where its speed allows no other way. The first walk
    stays put.
    """
    ground, start = WalkingMap(scene, land, token, enemies, speed), (token.x, token.y)
    search = _Search(ground, _Threats(scene, token, enemies), speed)
    found: dict[Point, Walk] = {}
    for way in search.ways_from(start):
        if way.place not in found and way.side == MIDDLE and (way.place == start or ground.may_stop(*way.place)):
            found[way.place] = Walk(way.feet, way.path, way.provokes)
        yield 0.0
    return list(found.values())


class _Search:
    """Extends walks a step at a time, from the best to the worst."""

    def __init__(self, ground: WalkingMap, threats: "_Threats", speed: float) -> None:
        self._ground, self._barriers, self._threats = ground, ground.barriers, threats
        self._queue: list[_Way] = []
        self._fewest_feet: defaultdict[tuple[Point, Point], float] = defaultdict(lambda: speed + 1e-5)
        """By place and side. A way that is taken later is worse, so it is worth following only if it is shorter."""
        self._best_queued: dict[Point, _Way] = {}
        """By place, of the ways that neither squeeze nor climb."""

    def ways_from(self, start: Point) -> Iterator[_Way]:
        self._queue.append(
            _Way(0, is_hard=False, feet=0.0, length=0.0, path=(start,), provokes=(), place=start, side=MIDDLE)
        )
        while self._queue:
            way = heappop(self._queue)
            if way.feet < self._fewest_feet[way.place, way.side]:
                self._fewest_feet[way.place, way.side] = way.feet
                yield way
                for to, step, cost in self._ground.neighbours(way.place):
                    if (feet := way.feet + step * cost) < self._fewest_feet[to, MIDDLE] - EPSILON:
                        self._step(way, to, round(feet, 6), round(feet + step * HARD_GOING, 6))

    def _step(self, way: _Way, to: Point, feet: float, hard_feet: float) -> None:
        rival = self._best_queued.get(to)
        if (
            rival
            and rival.attacks <= way.attacks
            and (rival.feet, rival.length) <= (feet, way.length + dist(way.place, to))
        ):
            return
        passage = self._barriers.passage(way.place, to) if way.side == MIDDLE else Passage.BARRED
        if passage is not Passage.BARRED:
            is_hard = passage is Passage.CLIMBED
            self._extend(way, to, MIDDLE, (to,), hard_feet if is_hard else feet, is_hard=is_hard)
        elif self._barriers.sides and hard_feet < self._fewest_feet[to, MIDDLE]:
            self._squeeze(way, to, hard_feet)

    def _squeeze(self, way: _Way, to: Point, feet: float) -> None:
        """Try each side of the next place. Where there is room, the token then stands up to its full size."""
        (x, y), barriers = to, self._barriers
        vias = {side: (x + side[0], y + side[1]) for side in barriers.sides}
        if barriers.fits_at(to):
            for via in sorted(vias.values(), key=lambda it: dist(it, way.path[-1])):
                if barriers.can_squeeze(way.place, way.side, via):
                    self._extend(way, to, MIDDLE, (via, to), feet, is_hard=True)
                    return
        else:
            for side, via in vias.items():
                if feet < self._fewest_feet[to, side] and barriers.can_squeeze(way.place, way.side, via):
                    self._extend(way, to, side, (via,), feet, is_hard=True)

    def _extend(self, way: _Way, to: Point, side: Point, via: tuple[Point, ...], feet: float, *, is_hard: bool) -> None:
        left = [it for it in self._threats.at(*way.place) if it not in way.provokes and it not in self._threats.at(*to)]
        provokes, length = (*way.provokes, *left), way.length + dist(way.path[-1], via[0]) + dist(via[0], via[-1])
        longer = _Way(len(provokes), way.is_hard or is_hard, feet, length, (*way.path, *via), provokes, to, side)
        heappush(self._queue, longer)
        if not longer.is_hard:
            self._best_queued[to] = min(longer, self._best_queued.get(to, longer))


class _Threats:
    """Which enemies could strike the token in each place."""

    def __init__(self, scene: Scene, token: Token, enemies: list[Token]) -> None:
        self._scene, self._token, self._enemies = scene, token, enemies
        self._known: dict[Point, list[str]] = {}

    def at(self, x: float, y: float) -> list[str]:
        if (x, y) not in self._known:
            self._known[x, y] = [enemy.id for enemy in self._enemies if self._can_strike(enemy, x, y)]
        return self._known[x, y]

    def _can_strike(self, enemy: Token, x: float, y: float) -> bool:
        farthest = enemy.footprint.reach + self._token.footprint.reach + max(MELEE_REACH, self._scene.grid.space)
        if abs(enemy.x - x) > farthest or abs(enemy.y - y) > farthest:
            return False
        there, grid = standing(self._scene, self._token.at(x, y)), self._scene.grid
        return (
            is_within_reach(grid, enemy, there, max(MELEE_REACH, grid.space))
            and rule(self._scene, CoverQuestion(enemy, there), Settings(), Use("mwak"), Detail.DEGREE).degree
            is not TOTAL
        )
