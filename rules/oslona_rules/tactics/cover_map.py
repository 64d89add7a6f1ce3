"""Maps the cover that every space gives against some enemies."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oslona_rules.degree import HALF, NONE, TOTAL, Degree
from oslona_rules.geometry.grid import Grid
from oslona_rules.geometry.plane import Bounds, Point
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import CoverQuestion, Settings, Use
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.standing import on_foot
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.computation import Computation, as_part
from oslona_rules.tactics.survey.survey import survey

FEWEST_TO_SURVEY = 80
"""Fewer spaces than this are left to the engine, which gives up most of them at the first enemy that it tries."""
FEWEST_TO_SURVEY_AGAIN = 200
"""What the first enemy's survey leaves open is harder to settle, so a further one needs more spaces to pay."""


class MappedSpace(NamedTuple):
    centre: Point
    degree: Degree


def stand_in(scene: Scene, enemy: Token) -> Token:
    """Return a Medium creature on the enemy's floor, and on the other side."""
    typed = on_foot(scene, enemy).typed
    return Token("", 0, 0, scene.grid.one_space(), typed, level=enemy.level, player=enemy.side < 0)


def places_for(grid: Grid, body: Token, bounds: Bounds) -> Iterator[Point]:
    """Yield each place within the bounds where the centre of a token comes when it is put on the grid.

    For a Large token those are the corners of the spaces, and not their centres.
    """
    dx, dy = body.footprint.first_cell
    left, top, right, bottom = bounds
    return ((x - dx, y - dy) for x, y in grid.centres(Bounds(left + dx, top + dy, right + dx, bottom + dy)))


def map_cover(
    scene: Scene, enemies: Sequence[Token], body: Token, spaces: Sequence[Point], settings: Settings, use: Use
) -> Computation[list[MappedSpace]]:
    """Return the least cover that any enemy leaves `body` with its centre at each place, having come by its trail.

    Places in the enemies' own spaces are left out.
    """
    body = replace(body, status=NONE)
    for enemy in enemies:
        spaces = [(x, y) for x, y in spaces if abs(x - enemy.x) > enemy.footprint.reach or not enemy.holds(x, y)]
        yield 0.0

    def body_at(number: int) -> Token:
        x, y = spaces[number]
        return replace(body, x=x, y=y)

    degrees = yield from least_cover(scene, enemies, body, spaces, settings, use, body_at=body_at)
    return list(map(MappedSpace, spaces, degrees))


def least_cover(
    scene: Scene,
    enemies: Sequence[Token],
    body: Token,
    spaces: Sequence[Point],
    settings: Settings,
    use: Use,
    *,
    body_at: Callable[[int], Token],
    wanted: Degree = HALF,
) -> Computation[list[Degree]]:
    """Return the least cover that any enemy leaves a body in each space. The body must have no cover status.

    `body_at` gives the body in the space of each number, with the trail by which it came. A space is given up once it
    is known to have less than the `wanted` degree, so the true one may then be lower still.
    """
    # A space that is surely open to one enemy needs no survey from the next.
    at_most = np.full(len(spaces), int(TOTAL))
    at_least = np.zeros((len(enemies), len(spaces)), dtype=np.intp)
    for number, enemy in enumerate(enemies):
        open_ = np.flatnonzero(at_most >= wanted)
        if len(open_) < (FEWEST_TO_SURVEY_AGAIN if number else FEWEST_TO_SURVEY):
            break
        surveying = survey(scene, enemy, body, [spaces[it] for it in open_.tolist()], settings, use)
        bounds = yield from as_part(surveying, number / len(enemies) / 2)
        at_least[number, open_] = bounds.at_least
        at_most[open_] = np.minimum(at_most[open_], bounds.at_most)

    by_number = list(Degree)
    degrees: list[Degree] = [by_number[number] for number in at_most.tolist()]
    unsettled = np.flatnonzero((at_least.min(axis=0) < at_most) & (at_most >= wanted)).tolist()
    order = list(range(len(enemies)))
    for done, space in enumerate(unsettled):
        target, least = body_at(space), at_least[:, space].tolist()
        for number in order:
            if least[number] < degrees[space]:
                ruling = rule(scene, CoverQuestion(enemies[number], target), settings, use, Detail.DEGREE)
                degrees[space] = min(degrees[space], ruling.degree)
                yield (1 + done / len(unsettled)) / 2
            if degrees[space] < wanted:
                # The enemy that spoils one space is the likeliest to spoil the next.
                order = [number, *(it for it in order if it != number)]
                break
    return degrees
