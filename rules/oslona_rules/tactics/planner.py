"""The best spaces for a token to move to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from oslona_rules.degree import NONE, TOTAL, Degree
from oslona_rules.errors import RulesError
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import Question, Settings
from oslona_rules.scene.scene import Obstacle, Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.ground import Land
from oslona_rules.tactics.job import Job, as_part
from oslona_rules.tactics.reach import Walk, walks
from oslona_rules.tactics.sides import SHOOTING, enemies_of
from oslona_rules.tactics.survey.survey import survey

MOST_MOVES = 5
MOST_ENEMIES = 8
MOST_SPACES_OF_SPEED = 60
PROTECTION = (0, 2, 5, 7)
"""What each degree is worth to the mover."""
SHOT_WEIGHT = 0.5
"""What a point of the best target's cover costs, against a point of the mover's own."""
ATTACK_COST = 4
"""What an opportunity attack costs. It is worth risking one for three-quarters cover, but not for half."""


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


class _Rank(NamedTuple):
    """The lowest is the best move."""

    has_no_shot: bool
    loss: float
    """What the best shot loses and the opportunity attacks cost, less the mean worth of the cover."""
    feet: float
    number: int
    """Which of the walks it is, which settles ties."""


def plan_moves(
    scene: Scene, land: Land, token: Token, speed: float, settings: Settings, most: int = MOST_MOVES
) -> Job[list[Move]]:
    """Return the best moves against the nearest enemies, best first. Staying put is a move too.

    A survey gives the most cover that each space can have. Spaces are then tried from the most promising down, until
    none is left that could beat the moves found even with a clear shot.
    """
    if not 0 <= speed <= MOST_SPACES_OF_SPEED * scene.grid.space:
        raise RulesError("speed_out_of_range", most=f"{MOST_SPACES_OF_SPEED * scene.grid.space:g}")
    all_enemies = enemies_of(scene, token)
    if not all_enemies:
        raise RulesError("no_enemy", name=token.name or token.id)
    enemies, mover = all_enemies[:MOST_ENEMIES], replace(token, status=NONE)
    reachable = yield from walks(scene, land, mover, all_enemies, speed)
    ends = [walk.path[-1] for walk in reachable]
    surveys = []
    for number, enemy in enumerate(enemies):
        surveying = survey(scene, enemy, mover, ends, settings, SHOOTING)
        surveys.append((yield from as_part(surveying, number / len(enemies) / 2)))
    at_least = np.array([it.at_least for it in surveys]).T.tolist()
    at_most = np.array([it.at_most for it in surveys]).T.tolist()

    def rank(number: int, covers: Sequence[int], shot: Degree) -> _Rank:
        worth = sum(PROTECTION[cover] for cover in covers) / len(covers)
        walk = reachable[number]
        loss = SHOT_WEIGHT * shot.bonus + ATTACK_COST * len(walk.provokes) - worth
        return _Rank(shot is TOTAL, loss, walk.feet, number)

    def degree(attacker: Token, target: Token) -> Degree:
        return rule(scene, Question(attacker, target), settings, SHOOTING, Detail.DEGREE).degree

    best: list[_Rank] = []

    def is_out(hope: _Rank) -> bool:
        return len(best) == most and hope > best[-1]

    hopes = sorted(rank(number, covers, NONE) for number, covers in enumerate(at_most))
    for done, hope in enumerate(takewhile(lambda it: not is_out(it), hopes)):
        number, progress = hope.number, (1 + done / len(hopes)) / 2
        covers, there = at_most[number], at_the_end_of(reachable[number], mover)
        for which, enemy in enumerate(enemies):
            if at_least[number][which] < covers[which] and not is_out(rank(number, covers, NONE)):
                covers[which] = degree(enemy, there)
                yield progress
        if is_out(rank(number, covers, NONE)):
            continue
        # A clear shot is likeliest at the enemies that the mover is least hidden from.
        shot = TOTAL
        for _, enemy in sorted(zip(covers, enemies, strict=True), key=itemgetter(0)):
            if shot is not NONE:
                shot = min(shot, degree(there, enemy))
                yield progress
        best[:] = sorted([*best, rank(number, covers, shot)])[:most]
    return [move_by(scene, reachable[it.number], mover, enemies, settings) for it in best]


def at_the_end_of(walk: Walk, mover: Token) -> Token:
    *way, (x, y) = walk.path
    return replace(mover, x=x, y=y, trail=(*reversed(way), *mover.trail))


def move_by(scene: Scene, walk: Walk, mover: Token, enemies: list[Token], settings: Settings) -> Move:
    there, facings = at_the_end_of(walk, replace(mover, status=NONE)), []
    for enemy in enemies:
        cover = rule(scene, Question(enemy, there), settings, SHOOTING)
        shot = rule(scene, Question(there, enemy), settings, SHOOTING, Detail.DEGREE)
        obstacle = cover.obstacles[0] if cover.degree and cover.obstacles else None
        facings.append(Facing(enemy, cover.degree, shot.degree, obstacle))
    return Move(walk, tuple(facings))
