"""What stands in one token's way when it walks, and what slows it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, hypot, inf

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.cells import Cell, cells_along, cells_under
from oslona_rules.geometry.plane import EPSILON, Bounds, Point, clip, crossing, distance_to_segment, inside
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.levels import Level, span
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.solids import Solid
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.walls import Wall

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


class Ground:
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
