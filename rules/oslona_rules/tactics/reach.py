"""The spaces that a token can walk to."""

from collections import defaultdict
from dataclasses import dataclass
from heapq import heappop, heappush
from math import floor, hypot

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.cells import Cell, cells_along, cells_under
from oslona_rules.geometry.plane import EPSILON, Bounds, Point, clip, crossing, distance_to_segment, inside
from oslona_rules.scene.levels import Level, span
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.solids import Solid
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.walls import Wall
from oslona_rules.tactics.job import Job

STEP_OVER = 1.0
"""A wall no more feet high than this stops nobody."""
BREADTH = 0.25
"""A step keeps this many feet clear of a wall."""


@dataclass(frozen=True, slots=True)
class Walk:
    feet: float
    path: tuple[Point, ...]
    """From where the token stands to where it ends."""


class _Ground:
    """What stands in one token's way."""

    def __init__(self, scene: Scene, token: Token, enemies: list[Token], speed: float, bounds: Bounds | None) -> None:
        self.token = token
        self.bounds = bounds if bounds and bounds.holds(token.x, token.y) else None
        self.cell_size = scene.grid.space
        self.walls: defaultdict[Cell, list[Wall]] = defaultdict(list)
        in_range = (
            Bounds(token.x, token.y, token.x, token.y).grown(speed + token.footprint.reach + 2 * BREADTH).planes()
        )
        for wall in scene.all_walls():
            part = wall.stops_movement and clip(wall.ax, wall.ay, wall.bx, wall.by, in_range)
            if part and self._meets(wall.bottom, wall.top, wall.level):
                # A step is looked up by where it starts, so a wall is filed as far out as a step reaches.
                for cell in cells_along(
                    self.cell_size, *wall.at(part.start), *wall.at(part.end), self.cell_size + 2 * BREADTH
                ):
                    self.walls[cell].append(wall)
        self.solid_index = scene.solid_index
        self.entered: dict[Point, bool] = {}
        floors = [it for it in scene.floors if abs(it.top - token.elevation) < EPSILON]
        upstairs = token.elevation > 0 and any(it.holds(token.x, token.y) for it in floors)
        self.floors = floors if upstairs else []
        self.others = [
            other
            for other in scene.tokens.values()
            if other.id != token.id
            and other.active
            and hypot(other.x - token.x, other.y - token.y)
            < 1.5 * speed + other.footprint.reach + token.footprint.reach
            and self._meets(other.elevation, other.elevation + other.height, other.level)
        ]
        hostile = {enemy.id for enemy in enemies}
        self.enemies = [other for other in self.others if other.id in hostile]

    def _meets(self, bottom: float, top: float, level: Level | None) -> bool:
        token = self.token
        heights = span(bottom, top, level, token.level)
        return bool(
            heights and heights.top > token.elevation + STEP_OVER and heights.bottom < token.elevation + token.height
        )

    def _cells(self, x: float, y: float) -> list[Point]:
        return [(x + dx, y + dy) for dx, dy in self.token.footprint.cell_centres]

    def may_step(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        if (key := _key(x1 - self.token.x, y1 - self.token.y)) not in self.entered:
            self.entered[key] = self._may_enter(x1, y1)
        return self.entered[key] and not any(
            _stops(wall, (x, y), (x + x1 - x0, y + y1 - y0))
            for x, y in self._cells(x0, y0)
            for wall in self.walls.get((floor(x / self.cell_size), floor(y / self.cell_size)), ())
        )

    def _may_enter(self, x: float, y: float) -> bool:
        if self.bounds and not self.bounds.holds(x, y):
            return False
        if self.floors and not any(it.holds(x, y) for it in self.floors):
            return False
        solids = self.solid_index.in_cells(cells_under(self.solid_index.size, Bounds(x, y, x, y)))
        return not any(solid.holds(x, y) and self._blocks(solid) for solid in solids) and not self._shares(
            x, y, self.enemies
        )

    def _blocks(self, solid: Solid) -> bool:
        """Whether the token must walk round it. It can walk into a bush, and out of whatever it stands in."""
        is_in_the_way = solid.kind != "bush" and (solid.kind != "object" or solid.highest_degree is TOTAL)
        return (
            is_in_the_way
            and self._meets(solid.bottom, solid.top, solid.level)
            and not solid.holds(self.token.x, self.token.y)
        )

    def may_stop(self, x: float, y: float) -> bool:
        return not self._shares(x, y, self.others)

    def _shares(self, x: float, y: float, others: list[Token]) -> bool:
        footprint = self.token.footprint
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


def walks(scene: Scene, token: Token, enemies: list[Token], speed: float, bounds: Bounds | None) -> Job[list[Walk]]:
    """Return the shortest walk to each space where the token can stop, the nearest first.

    It goes round walls, furniture and enemies, through allies, and never off an upper floor. A diagonal is one space.
    """
    ground, grid = _Ground(scene, token, enemies, speed, bounds), scene.grid
    queue: list[tuple[float, float, tuple[Point, ...]]] = [(0.0, 0.0, ((token.x, token.y),))]
    seen: set[Point] = set()
    found = []
    while queue:
        feet, length, path = heappop(queue)
        x, y = path[-1]
        if (key := _key(x - token.x, y - token.y)) in seen:
            continue
        seen.add(key)
        if len(path) == 1 or ground.may_stop(x, y):
            found.append(Walk(feet, path))
        for dx, dy in grid.steps():
            further = round(feet + (hypot(dx, dy) if grid.kind == "gridless" else grid.space), 6)
            unseen = _key(x + dx - token.x, y + dy - token.y) not in seen
            if further <= speed + 1e-5 and unseen and ground.may_step(x, y, x + dx, y + dy):
                heappush(queue, (further, length + hypot(dx, dy), (*path, (x + dx, y + dy))))
                yield 0.0
    return found


def _key(dx: float, dy: float) -> Point:
    return round(dx, 4), round(dy, 4)
