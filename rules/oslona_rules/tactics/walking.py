"""Finds the spaces that a token can walk to, what each walk costs, and whose opportunity attacks it provokes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from math import floor, hypot, inf
from typing import NamedTuple

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.grid import Cell, cells_along, cells_under
from oslona_rules.geometry.plane import EPSILON, Bounds, Point, clip, crossing, distance_to_segment, inside
from oslona_rules.geometry.shapes import Shape
from oslona_rules.ruling.engine import rule
from oslona_rules.ruling.retreat import is_within_reach
from oslona_rules.scene.obstacles import Level, Solid, Wall, span
from oslona_rules.scene.question import CoverQuestion, Settings, Use
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.computation import Computation

STEP_OVER = 1.0
"""A wall no more feet high than this stops nobody."""
BREADTH = 0.25
"""A step keeps this many feet clear of a wall."""
DIFFICULT = 2.0
"""Each foot of difficult terrain costs this many."""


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


class WalkingMap:
    """What stands in one token's way when it walks, and what slows it."""

    def __init__(self, scene: Scene, land: Land, token: Token, enemies: list[Token], speed: float) -> None:
        self._token = token
        self._bounds = land.bounds if land.bounds and land.bounds.holds(token.x, token.y) else None
        self._cell_size = size = scene.grid.space
        self._walls: defaultdict[Cell, list[Wall]] = defaultdict(list)
        in_range = Bounds(token.x, token.y, token.x, token.y).grown(speed + token.footprint.reach + 2 * BREADTH)
        planes = in_range.planes()
        for wall in scene.all_walls():
            part = wall.stops_movement and clip(wall.ax, wall.ay, wall.bx, wall.by, planes)
            if part and self._meets(wall.bottom, wall.top, wall.level):
                # A step is looked up by where it starts, so a wall is filed as far out as a step reaches.
                for cell in cells_along(size, *wall.at(part.start), *wall.at(part.end), size + 2 * BREADTH):
                    self._walls[cell].append(wall)
        self._solid_index = scene.solid_index
        self._difficult = [
            it
            for it in land.difficult
            if (heights := span(it.bottom, it.top, it.level, token.level))
            and heights.bottom <= token.elevation <= heights.top
        ]
        self._costs: dict[Point, float] = {}
        floors = [it for it in scene.floors if abs(it.top - token.elevation) < EPSILON]
        upstairs = token.elevation > 0 and any(it.holds(token.x, token.y) for it in floors)
        self._floors = floors if upstairs else []
        self._others = [
            other
            for other in scene.tokens.values()
            if other.id != token.id
            and other.active
            and hypot(other.x - token.x, other.y - token.y)
            < 1.5 * speed + other.footprint.reach + token.footprint.reach
            and self._meets(other.elevation, other.elevation + other.height, other.level)
        ]
        hostile = {enemy.id for enemy in enemies}
        self._enemies = [other for other in self._others if other.id in hostile]

    def key_of(self, x: float, y: float) -> Point:
        """Return a name for a place that is the same by whichever way it was reached."""
        return round(x - self._token.x, 4), round(y - self._token.y, 4)

    def cost_to_enter(self, x: float, y: float) -> float:
        """Return what each foot of a step to this place costs, which is endless where the token cannot be."""
        if (key := self.key_of(x, y)) not in self._costs:
            self._costs[key] = self._cost(x, y)
        return self._costs[key]

    def is_walled(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        return any(
            _stops(wall, (x, y), (x + x1 - x0, y + y1 - y0))
            for x, y in self._cells(x0, y0)
            for wall in self._near(x, y)
        )

    def may_stop(self, x: float, y: float) -> bool:
        """A large token may squeeze past the end of a wall, but it does not stop with that between its spaces."""
        if self._shares(x, y, self._others):
            return False
        cells = self._cells(x, y)
        walls = {wall for cell in cells for wall in self._near(*cell)} if len(cells) > 1 else ()
        if not walls:
            return True
        body = shapely.multipoints(cells).convex_hull
        return not shapely.intersects(body, shapely.linestrings([wall.ends for wall in walls])).any()

    def _meets(self, bottom: float, top: float, level: Level | None) -> bool:
        token = self._token
        heights = span(bottom, top, level, token.level)
        return bool(
            heights and heights.top > token.elevation + STEP_OVER and heights.bottom < token.elevation + token.height
        )

    def _cells(self, x: float, y: float) -> list[Point]:
        return [(x + dx, y + dy) for dx, dy in self._token.footprint.cell_centres]

    def _near(self, x: float, y: float) -> Sequence[Wall]:
        return self._walls.get((floor(x / self._cell_size), floor(y / self._cell_size)), ())

    def _cost(self, x: float, y: float) -> float:
        if (self._bounds and not self._bounds.holds(x, y)) or self._shares(x, y, self._enemies):
            return inf
        if self._floors and not any(it.holds(x, y) for it in self._floors):
            return inf
        filed = self._solid_index.in_cells(cells_under(self._solid_index.size, Bounds(x, y, x, y)))
        solids = [it for it in filed if it.holds(x, y) and self._meets(it.bottom, it.top, it.level)]
        if any(map(self._blocks, solids)):
            return inf
        # Difficult terrain is not cumulative, so the worst of it counts.
        costs = [DIFFICULT for it in solids if it.kind == "bush"]
        costs += [it.cost for it in self._difficult if shapely.intersects_xy(it.shape, x, y)]
        return max([1.0, *costs])

    def _blocks(self, solid: Solid) -> bool:
        """Whether the token must walk round it. It can walk into a bush, and out of whatever it stands in."""
        is_in_the_way = solid.kind != "bush" and (solid.kind != "object" or solid.highest_degree is TOTAL)
        return is_in_the_way and not solid.holds(self._token.x, self._token.y)

    def _shares(self, x: float, y: float, others: list[Token]) -> bool:
        footprint = self._token.footprint
        return any(
            inside(other.x - x, other.y - y, footprint.planes) or any(other.holds(*cell) for cell in self._cells(x, y))
            for other in others
            if abs(other.x - x) < other.footprint.reach + footprint.reach > abs(other.y - y)
        )


def _stops(wall: Wall, start: Point, end: Point) -> bool:
    """A slip between two walls is no way through, so the step is given some breadth. One may always step off a wall."""
    (x0, y0), (x1, y1) = start, end
    if (
        min(wall.ax, wall.bx) > max(x0, x1) + BREADTH
        or max(wall.ax, wall.bx) < min(x0, x1) - BREADTH
        or min(wall.ay, wall.by) > max(y0, y1) + BREADTH
        or max(wall.ay, wall.by) < min(y0, y1) - BREADTH
        or not inside(x0, y0, wall.blocks_from)
    ):
        return False
    crossed_at = crossing(x0, y0, x1, y1, wall.ax, wall.ay, wall.bx, wall.by)
    if wall.distance_to(x0, y0) <= BREADTH:
        return crossed_at is not None and crossed_at > EPSILON
    brushes = min(wall.distance_to(x1, y1), *(distance_to_segment(*it, x0, y0, x1, y1) for it in wall.ends)) <= BREADTH
    return brushes or crossed_at is not None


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
    feet: float
    length: float
    """Of two walks that cost the same, the straighter is taken."""
    path: tuple[Point, ...]
    provokes: tuple[str, ...]


def walks(scene: Scene, land: Land, token: Token, enemies: list[Token], speed: float) -> Computation[list[Walk]]:
    """Return a walk to each space where the token can stop: the shortest of those that provoke fewest attacks.

    It goes round walls, furniture and enemies, through allies, and never off an upper floor. A diagonal is one space.
    """
    ground, threats, grid = WalkingMap(scene, land, token, enemies, speed), _Threats(scene, token, enemies), scene.grid
    queue = [_Way(0, 0.0, 0.0, ((token.x, token.y),), ())]
    # Ways come off the queue with ever more attacks, so a later one is worth following only if it is shorter.
    fewest_feet: defaultdict[Point, float] = defaultdict(lambda: speed + 1e-5)
    found: dict[Point, Walk] = {}
    while queue:
        way = heappop(queue)
        x, y = way.path[-1]
        if way.feet >= fewest_feet[key := ground.key_of(x, y)]:
            continue
        fewest_feet[key] = way.feet
        if key not in found and (len(way.path) == 1 or ground.may_stop(x, y)):
            found[key] = Walk(way.feet, way.path, way.provokes)
        threatening = threats.at(x, y)
        for dx, dy in grid.steps():
            to, step = (x + dx, y + dy), hypot(dx, dy) if grid.kind == "gridless" else grid.space
            if way.feet + step >= (to_beat := fewest_feet[ground.key_of(*to)]):
                continue
            feet = round(way.feet + step * ground.cost_to_enter(*to), 6)
            if feet < to_beat and not ground.is_walled(x, y, *to):
                left = [it for it in threatening if it not in way.provokes and it not in threats.at(*to)]
                provokes = (*way.provokes, *left)
                heappush(queue, _Way(len(provokes), feet, way.length + hypot(dx, dy), (*way.path, to), provokes))
                yield 0.0
    return list(found.values())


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
        there, grid = self._token.at(x, y), self._scene.grid
        return (
            is_within_reach(grid, enemy, there, max(MELEE_REACH, grid.space))
            and rule(self._scene, CoverQuestion(enemy, there), Settings(), Use("mwak"), Detail.DEGREE).degree
            is not TOTAL
        )
