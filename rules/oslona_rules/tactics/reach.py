"""The spaces that a token can walk to."""

from dataclasses import dataclass
from heapq import heappop, heappush
from math import hypot

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import EPSILON, Bounds, Point, crossing, inside
from oslona_rules.scene.levels import Level, span
from oslona_rules.scene.presets import PRESETS
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.tactics.job import Job

STEP_OVER = 1.0
"""Feet. A wall no higher than this stops nobody."""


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
        self.walls = [
            wall for wall in scene.all_walls() if wall.stops_movement and self._meets(wall.bottom, wall.top, wall.level)
        ]
        self.tree = shapely.STRtree([shapely.LineString([(w.ax, w.ay), (w.bx, w.by)]) for w in self.walls])
        solids = scene.all_solids()
        self.blocks = [
            solid
            for solid in solids
            if (solid.kind in PRESETS or (solid.kind == "object" and solid.highest_degree is TOTAL))
            and self._meets(solid.bottom, solid.top, solid.level)
            and not solid.holds(token.x, token.y)
        ]
        floors = [solid for solid in solids if solid.kind == "floor" and abs(solid.top - token.elevation) < EPSILON]
        upstairs = token.elevation > 0 and any(floor.holds(token.x, token.y) for floor in floors)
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
        if self.bounds and not self.bounds.holds(x1, y1):
            return False
        if self.floors and not any(floor.holds(x1, y1) for floor in self.floors):
            return False
        if any(block.holds(x1, y1) for block in self.blocks) or self._shares(x1, y1, self.enemies):
            return False
        for x, y in self._cells(x0, y0):
            end = x + x1 - x0, y + y1 - y0
            # A slip between two walls is no way through, so the body is given some breadth.
            for index in self.tree.query(
                shapely.LineString([(x, y), end]), predicate="dwithin", distance=0.25
            ).tolist():
                wall = self.walls[index]
                leaving = self.tree.geometries[index].distance(shapely.Point(x, y)) <= 0.25
                at = crossing(x, y, *end, wall.ax, wall.ay, wall.bx, wall.by)
                if inside(x, y, wall.blocks_from) and (not leaving or (at is not None and at > EPSILON)):
                    return False
        return True

    def may_stop(self, x: float, y: float) -> bool:
        return not self._shares(x, y, self.others)

    def _shares(self, x: float, y: float, others: list[Token]) -> bool:
        there, cells = self.token.at(x, y), self._cells(x, y)
        return any(there.holds(other.x, other.y) or any(other.holds(*cell) for cell in cells) for other in others)


def walks(scene: Scene, token: Token, enemies: list[Token], speed: float, bounds: Bounds | None) -> Job[list[Walk]]:
    """Round walls, furniture and enemies, through allies, and never off an upper floor. A diagonal is one space."""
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
