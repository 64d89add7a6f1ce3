"""The cover that every space gives against some enemies."""

from collections.abc import Sequence
from dataclasses import replace

from oslona_rules.degree import NONE, TOTAL, Degree
from oslona_rules.plane import Point
from oslona_rules.question import Question, Settings
from oslona_rules.ruling import decide
from oslona_rules.scene import Scene
from oslona_rules.sight.measure import Detail, measure
from oslona_rules.tactics.job import Job
from oslona_rules.tokens import Token


def stand_in(scene: Scene, enemy: Token) -> Token:
    """A Medium creature on the enemy's floor, and on the other side."""
    return Token("", 0, 0, scene.grid.one_space(), enemy.elevation, level=enemy.level, player=enemy.side < 0)


def map_cover(
    scene: Scene, enemies: Sequence[Token], body: Token, spaces: Sequence[Point], settings: Settings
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
            question = Question(enemy, target)
            view = measure(scene, question, settings, detail=Detail.DEGREE)
            plain = view.low is view.high and not view.least
            least = min(least, view.degree if plain else decide(view, question, settings, None, None).degree)
            yield number / len(spaces)
            if least is NONE:
                break
        mapped.append(((x, y), least))
    return mapped
