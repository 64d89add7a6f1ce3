"""Cover maps and plans, which must say what a roll in the same place would."""

from itertools import permutations

import pytest

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL
from oslona_rules.scene.question import Settings, Use
from oslona_rules.tactics.computation import Run
from oslona_rules.tactics.cover_map import map_cover, stand_in
from oslona_rules.tactics.planner import enemies_of, plan_moves
from oslona_rules.tactics.walking import Land
from tests.support.layouts import WINDOW, board_of, fence, heights, scene, token, wall

SHARPSHOOTER = {"id": "it", "name": "Sharpshooter", "identifiers": ["sharpshooter"]}


def finished(job):
    run = Run(job)
    progress = list(run)
    assert progress == sorted(progress)
    assert all(0 <= share <= 1 for share in progress)
    return run.result


def mapped_at(source, x, y, enemies="A", action="rwak"):
    """The degree that the map shows in one square."""
    world = board_of(source).scene
    foes, space = [world.tokens[name] for name in enemies], (5 * x + 2.5, 5 * y + 2.5)
    ((_, degree),) = finished(map_cover(world, foes, stand_in(world, foes[0]), [space], Settings(), Use(action)))
    return degree


def planned(source, speed):
    world = board_of(source).scene
    return finished(plan_moves(world, Land(), world.tokens["T"], speed, Settings()))


@pytest.mark.parametrize("enemies", list(permutations("ABC")), ids="".join)
def test_against_a_side_a_space_has_the_least_cover_that_any_enemy_leaves(enemies):
    behind_a_wall, behind_a_window, behind_a_low_wall = token("A", 0, 0), token("B", 20, 0), token("C", 10, 10)
    walls = fence(5), fence(15, **WINDOW), wall(9, 1, 12, 1, **heights(0, 3))
    layout = scene(behind_a_wall, behind_a_window, behind_a_low_wall, token("T", 30, 30), *walls)
    assert [mapped_at(layout, 10, 0, name) for name in "ABC"] == [TOTAL, THREE_QUARTERS, HALF]
    assert mapped_at(layout, 10, 0, enemies) is HALF


def test_the_map_gives_doubt_to_the_players():
    just_under_half = wall(10.49, -9, 10.49, 0.48)
    against = {side: scene(token("A", 0, 0, disposition=side), just_under_half) for side in (-1, 1)}
    assert (mapped_at(against[-1], 10, 0), mapped_at(against[1], 10, 0)) == (HALF, NONE)


def test_the_map_counts_a_creature_squarely_in_the_way():
    assert mapped_at(scene(token("B", 1, 1)), 15, 14) is HALF


def test_the_map_and_the_planner_agree_about_a_sharpshooter():
    layout = scene(token("A", 0, 0, items=[SHARPSHOOTER], disposition=-1), fence(5, **WINDOW))
    (facing,) = planned(layout, speed=0)[0].facings
    assert (mapped_at(layout, 10, 0), facing.cover, facing.shot) == (NONE, NONE, THREE_QUARTERS)
    assert mapped_at(layout, 10, 0, action=None) is THREE_QUARTERS


def test_enemies_are_the_opposite_side_then_any_other_then_everyone_nearest_first():
    def enemies(own, **sides):
        places = {"A": (9, 3, 0), "B": (4, 9, 0), "C": (5, 4, 40), "D": (6, 5, 10)}
        others = [token(key, x, y, elevation=z, disposition=sides[key]) for key, (x, y, z) in places.items()]
        corpse = token("E", 5, 6, statuses=["dead"], disposition=-own)
        world = board_of(scene(token("T", 5, 5, elevation=10, disposition=own), corpse, others)).scene
        return "".join(it.id for it in enemies_of(world, world.tokens["T"]))

    assert enemies(1, A=-1, B=-1, C=0, D=1) == "BA"
    assert enemies(-1, A=1, B=-1, C=1, D=0) == "AC"
    assert enemies(0, A=1, B=-1, C=0, D=1) == "B"
    assert enemies(1, A=1, B=0, C=1, D=0) == "DB"
    assert enemies(1, A=1, B=1, C=1, D=1) == "DBAC"


def test_a_map_is_of_the_enemys_storey_and_leaves_out_its_space_and_the_bodys_status():
    upstairs = scene(token("A", 0, 0, elevation=10), fence(5, **heights(0, 9)), fence(15, **heights(10, 19)))
    assert (mapped_at(upstairs, 10, 0), mapped_at(upstairs, 20, 0)) == (NONE, TOTAL)
    world = board_of(scene(token("A", 3, 0), token("T", 10, 0, statuses=["coverTotal"]))).scene
    spaces = [(17.5, 2.5), (22.5, 2.5)]
    mapped = finished(map_cover(world, [world.tokens["A"]], world.tokens["T"], spaces, Settings(), Use("rwak")))
    assert mapped == [((22.5, 2.5), NONE)]
