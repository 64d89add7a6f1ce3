"""The cover that every space gives against some enemies."""

from collections.abc import Sequence
from dataclasses import replace

from oslona_rules.degree import NONE, TOTAL, Degree
from oslona_rules.geometry.plane import Point
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import Question, Settings, Use
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.job import Job


def stand_in(scene: Scene, enemy: Token) -> Token:
    """A Medium creature on the enemy's floor, and on the other side."""
    return Token("", 0, 0, scene.grid.one_space(), enemy.elevation, level=enemy.level, player=enemy.side < 0)


def map_cover(
    scene: Scene, enemies: Sequence[Token], body: Token, spaces: Sequence[Point], settings: Settings, use: Use
) -> Job[list[tuple[Point, Degree]]]:
    """The least cover that any enemy leaves `body` in each space. The enemies' own spaces are left out."""
    body = replace(body, status=NONE)
    dx, dy = body.footprint.first_cell
    mapped = []
    for number, (x, y) in enumerate(spaces):
        if any(enemy.holds(x, y) for enemy in enemies):
            continue
        target, least = body.at(x - dx, y - dy), TOTAL
        for enemy in enemies:
            least = min(least, rule(scene, Question(enemy, target), settings, use, Detail.DEGREE).degree)
            yield number / len(spaces)
            if least is NONE:
                break
        mapped.append(((x, y), least))
    return mapped
