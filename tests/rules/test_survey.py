"""The shortcuts that maps and plans take change no result."""

from collections import Counter
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import Bounds
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import CoverQuestion, Settings
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.cover_map import map_cover, places_for
from oslona_rules.tactics.planner import (
    ATTACK_COST,
    MOST_MOVES,
    PROTECTION,
    SHOOTING,
    SHOT_WEIGHT,
    enemies_of,
    plan_moves,
)
from oslona_rules.tactics.survey.survey import survey
from oslona_rules.tactics.walking import Land, walks
from tests.rules.random_layouts import any_of, landscapes, layouts, tries
from tests.rules.test_tactics import finished
from tests.support.layouts import CURTAIN, WINDOW, board_of, fence, scene, token

AREA = Bounds(-5, -10, 55, 25)
SETTINGS = st.builds(Settings, method=any_of("body", "corners"), creatures=any_of("always", "always", "not_allies"))
BEHIND_EVERY_DEGREE = scene(token("A", -1, 1), fence(2, **CURTAIN), fence(5, **WINDOW), fence(8))


def degree(world, attacker, target, chosen):
    return rule(world, CoverQuestion(attacker, target), chosen, SHOOTING, Detail.DEGREE).degree


@pytest.mark.parametrize(
    "drawn", [partial(layouts, most_walls=12, most_creatures=4), landscapes], ids=["flat", "with heights"]
)
def test_the_engine_stays_within_a_surveys_bounds(drawn):
    settled = Counter()

    @tries(40)
    @example(BEHIND_EVERY_DEGREE, Settings(method="body"))
    @example(BEHIND_EVERY_DEGREE, Settings(method="corners"))
    @given(any_of(1, 1, 0, 2).flatmap(drawn), SETTINGS)
    def compare(source, chosen):
        world = board_of(source).scene
        attacker, body = world.tokens["A"], world.tokens["T"]
        centres = list(places_for(world.grid, body, AREA))
        bounds = finished(survey(world, attacker, body, centres, chosen, SHOOTING))
        for centre, at_least, at_most in zip(centres, bounds.at_least, bounds.at_most, strict=True):
            found = degree(world, attacker, body.at(*centre), chosen)
            assert at_least <= found <= at_most, centre
            settled[chosen.method, found] += at_least == at_most

    compare()
    assert len(settled) == 8
    assert min(settled.values()) >= 5, "a survey should settle some places of every degree, by each method"


@tries(14)
@given(layouts(most_creatures=3) | landscapes(), SETTINGS)
def test_a_map_is_the_least_of_the_rulings(source, chosen):
    world = board_of(source).scene
    body = world.tokens["T"]
    enemies = [token for token in world.tokens.values() if token is not body]
    places = list(places_for(world.grid, body, AREA))
    for (x, y), mapped in finished(map_cover(world, enemies, body, places, chosen, SHOOTING)):
        assert mapped == min(degree(world, enemy, replace(body, x=x, y=y), chosen) for enemy in enemies)


@tries(10)
@given(layouts(most_creatures=3), SETTINGS)
def test_a_plan_has_the_best_of_all_moves(source, chosen):
    world = board_of(source).scene
    mover = world.tokens["T"]
    enemies = enemies_of(world, mover)

    def rank(walk):
        *way, (x, y) = walk.path
        there = replace(mover, x=x, y=y, trail=tuple(reversed(way)))
        shot = min(degree(world, there, enemy, chosen) for enemy in enemies)
        worth = sum(PROTECTION[degree(world, enemy, there, chosen)] for enemy in enemies) / len(enemies)
        return shot is TOTAL, SHOT_WEIGHT * shot.bonus + ATTACK_COST * len(walk.provokes) - worth, walk.feet

    best = sorted(finished(walks(world, Land(), mover, enemies, 15)), key=rank)[:MOST_MOVES]
    assert [move.walk for move in finished(plan_moves(world, Land(), mover, 15, chosen))] == best
