"""Chooses the best spaces to move to against the nearest enemies, for one token or for a whole side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from math import hypot
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from oslona_rules.degree import NONE, TOTAL, Degree
from oslona_rules.errors import RulesError
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import CoverQuestion, Settings, Use
from oslona_rules.scene.scene import Obstacle, Scene
from oslona_rules.scene.standing import on_foot
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.computation import Computation, as_part
from oslona_rules.tactics.survey.survey import survey
from oslona_rules.tactics.walking import Land, Walk, walks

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
class CoverBothWays:
    enemy: Token
    cover: Degree
    shot: Degree
    """The enemy's cover against the mover."""
    obstacle: Obstacle | None


@dataclass(frozen=True, slots=True)
class PlannedMove:
    walk: Walk
    facings: tuple[CoverBothWays, ...]


class _MoveRank(NamedTuple):
    """The lowest is the best move."""

    has_no_shot: bool
    loss: float
    """What the best shot loses and the opportunity attacks cost, less the mean worth of the cover."""
    feet: float
    number: int
    """Which of the walks it is, which settles ties."""


def plan_moves(
    scene: Scene, land: Land, token: Token, speed: float, settings: Settings, most: int = MOST_MOVES
) -> Computation[list[PlannedMove]]:
    """Return the best moves against the nearest enemies, best first. Staying put is a move too.

    A survey gives the most cover that each space can have. Spaces are then tried from the most promising down, until
    none is left that could beat the moves found even with a clear shot.
    """
    check_speed(scene, speed)
    all_enemies = enemies_of(scene, token)
    if not all_enemies:
        raise RulesError("no_enemy", name=token.name or token.id)
    enemies, mover = all_enemies[:MOST_ENEMIES], replace(on_foot(scene, token), status=NONE)
    reachable = yield from walks(scene, land, mover, all_enemies, speed)
    ends = [walk.path[-1] for walk in reachable]
    surveys = []
    for number, enemy in enumerate(enemies):
        surveying = survey(scene, enemy, mover, ends, settings, SHOOTING)
        surveys.append((yield from as_part(surveying, number / len(enemies) / 2)))
    at_least = np.array([it.at_least for it in surveys]).T.tolist()
    at_most = np.array([it.at_most for it in surveys]).T.tolist()

    def rank(number: int, covers: Sequence[int], shot: Degree) -> _MoveRank:
        worth = sum(PROTECTION[cover] for cover in covers) / len(covers)
        walk = reachable[number]
        loss = SHOT_WEIGHT * shot.bonus + ATTACK_COST * len(walk.provokes) - worth
        return _MoveRank(shot is TOTAL, loss, walk.feet, number)

    def degree(attacker: Token, target: Token) -> Degree:
        return rule(scene, CoverQuestion(attacker, target), settings, SHOOTING, Detail.DEGREE).degree

    best: list[_MoveRank] = []

    def is_out(hope: _MoveRank) -> bool:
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


def check_speed(scene: Scene, speed: float) -> None:
    if not 0 <= speed <= MOST_SPACES_OF_SPEED * scene.grid.space:
        raise RulesError("speed_out_of_range", most=f"{MOST_SPACES_OF_SPEED * scene.grid.space:g}")


def at_the_end_of(walk: Walk, mover: Token) -> Token:
    *way, (x, y) = walk.path
    return replace(mover, x=x, y=y, trail=(*reversed(way), *mover.trail))


def move_by(scene: Scene, walk: Walk, mover: Token, enemies: list[Token], settings: Settings) -> PlannedMove:
    there, facings = at_the_end_of(walk, replace(mover, status=NONE)), []
    for enemy in enemies:
        cover = rule(scene, CoverQuestion(enemy, there), settings, SHOOTING)
        shot = rule(scene, CoverQuestion(there, enemy), settings, SHOOTING, Detail.DEGREE)
        obstacle = cover.obstacles[0] if cover.degree and cover.obstacles else None
        facings.append(CoverBothWays(enemy, cover.degree, shot.degree, obstacle))
    return PlannedMove(walk, tuple(facings))


def plan_side(
    scene: Scene, land: Land, speeds: Mapping[str, float], settings: Settings
) -> Computation[dict[str, PlannedMove]]:
    """Return one move for each token whose speed is given, by its id, in the order in which to make them.

    The token that is nearest to an enemy chooses first, and each later one plans among those that have moved, so no two
    end in one space. Each move's cover is what it has once all have moved.
    """

    def danger(key: str) -> tuple[float, str]:
        token = scene.tokens[key]
        return min((distance(token, enemy) for enemy in enemies_of(scene, token)), default=0.0), key

    chosen: dict[str, PlannedMove] = {}
    after, movers = scene, {key: on_foot(scene, scene.tokens[key]) for key in speeds}
    for number, key in enumerate(sorted(speeds, key=danger)):
        planning = plan_moves(after, land, scene.tokens[key], speeds[key], settings, most=1)
        (chosen[key],) = yield from as_part(planning, number / len(speeds))
        after = after.changed(tokens={key: at_the_end_of(chosen[key].walk, movers[key])})
    for key, move in chosen.items():
        chosen[key] = move_by(after, move.walk, movers[key], [it.enemy for it in move.facings], settings)
        yield 1.0
    return chosen


SHOOTING = Use("rwak")
"""A plan is made before anyone chooses a weapon, so it takes every attack to be a shot with a ranged one."""


def enemies_of(scene: Scene, token: Token) -> list[Token]:
    """The opposite side, the nearest first. Failing that any other side, and failing that everyone else."""
    others = [other for other in scene.tokens.values() if other.active and other.id != token.id]
    opposite = -token.side or -1
    enemies = (
        [other for other in others if other.side == opposite]
        or [other for other in others if other.side != token.side]
        or others
    )
    return sorted(enemies, key=lambda other: (distance(token, other), other.id))


def distance(one: Token, other: Token) -> float:
    return hypot(one.x - other.x, one.y - other.y, one.elevation - other.elevation)
