"""The spaces that a token can walk to."""

from collections import defaultdict
from dataclasses import dataclass
from heapq import heappop, heappush
from math import hypot
from typing import NamedTuple

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import Point
from oslona_rules.ruling.engine import rule
from oslona_rules.ruling.retreat import is_within_reach
from oslona_rules.scene.question import Question, Settings, Use
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.ground import Ground, Land
from oslona_rules.tactics.job import Job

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


def walks(scene: Scene, land: Land, token: Token, enemies: list[Token], speed: float) -> Job[list[Walk]]:
    """Return a walk to each space where the token can stop: the shortest of those that provoke fewest attacks.

    It goes round walls, furniture and enemies, through allies, and never off an upper floor. A diagonal is one space.
    """
    ground, threats, grid = Ground(scene, land, token, enemies, speed), _Threats(scene, token, enemies), scene.grid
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
            and rule(self._scene, Question(enemy, there), Settings(), Use("mwak"), Detail.DEGREE).degree is not TOTAL
        )
