"""The best spaces for a token to move to."""

from dataclasses import dataclass, replace
from statistics import fmean

from oslona_rules.degree import NONE, TOTAL, Degree
from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import Bounds
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import Question, Settings
from oslona_rules.scene.scene import Obstacle, Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.job import Job
from oslona_rules.tactics.reach import Walk, walks
from oslona_rules.tactics.sides import SHOOTING, enemies_of

MOST_MOVES = 5
MOST_ENEMIES = 8
MOST_SPACES_OF_SPEED = 60
PROTECTION = (0, 2, 5, 7)
"""What each degree is worth to the mover."""
SHOT_WEIGHT = 0.5
"""What a point of the best target's cover costs, against a point of the mover's own."""


@dataclass(frozen=True, slots=True)
class Facing:
    enemy: Token
    cover: Degree
    shot: Degree
    """The enemy's cover against the mover."""
    obstacle: Obstacle | None


@dataclass(frozen=True, slots=True)
class Move:
    walk: Walk
    facings: tuple[Facing, ...]

    def rank(self) -> tuple[bool, float, float]:
        """Lower is better: any shot at all, then mean cover less what the best shot loses, then the shorter walk."""
        shot = min(facing.shot for facing in self.facings)
        worth = fmean(PROTECTION[facing.cover] for facing in self.facings) - SHOT_WEIGHT * shot.bonus
        return shot is TOTAL, -worth, self.walk.feet


def plan_moves(scene: Scene, token: Token, speed: float, settings: Settings, bounds: Bounds | None) -> Job[list[Move]]:
    """Against the nearest enemies, best first. Staying put is a move too."""
    if not 0 <= speed <= MOST_SPACES_OF_SPEED * scene.grid.space:
        raise RulesError("speed_out_of_range", most=f"{MOST_SPACES_OF_SPEED * scene.grid.space:g}")
    enemies = enemies_of(scene, token)
    if not enemies:
        raise RulesError("no_enemy", name=token.name or token.id)
    reachable = yield from walks(scene, token, enemies, speed, bounds)
    moves = []
    for number, walk in enumerate(reachable):
        x, y = walk.path[-1]
        there = replace(token, x=x, y=y, status=NONE)
        facings = []
        for enemy in enemies[:MOST_ENEMIES]:
            cover = rule(scene, Question(enemy, there), settings, SHOOTING)
            shot = rule(scene, Question(there, enemy), settings, SHOOTING, Detail.DEGREE)
            obstacle = cover.obstacles[0] if cover.degree and cover.obstacles else None
            facings.append(Facing(enemy, cover.degree, shot.degree, obstacle))
            yield number / len(reachable)
        moves.append(Move(walk, tuple(facings)))
    return sorted(moves, key=Move.rank)[:MOST_MOVES]
