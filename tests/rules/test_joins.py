"""Walls that mean more than they say: slips in height, gates, walls of no height, and walls through a token."""

from dataclasses import replace

import pytest

from oslona_rules.degree import NONE, TOTAL
from oslona_rules.errors import CrowdedShotError, RulesError
from oslona_rules.ruling.engine import rule, rule_on_each
from oslona_rules.scene.question import CoverQuestion, Settings, Use
from oslona_rules.sight.measure import placements
from tests.support.layouts import (
    SEE_THROUGH,
    TERRAIN,
    WINDOW,
    board_of,
    degree,
    fence,
    heights,
    outline,
    rectangle,
    ruling,
    scene,
    steps,
    tag,
    token,
    wall,
)

UPSTAIRS = token("T", 10, 0, elevation=10)
METRES = {"grid": {"type": 1, "size": 100, "distance": 1.5, "units": "m"}}
CORNERS = {"method": "corners"}


def test_storeys_that_miss_by_a_foot_are_joined():
    def seen(bottom, x=5):
        return ruling(scene(UPSTAIRS, fence(5, **heights(0, 9)), fence(x, **heights(bottom, 19)))).hidden

    assert (seen(10), seen(10, x=5.05)) == (1, 1)
    assert max(seen(10.2), seen(10, x=5.2)) < 0.95


def test_a_join_reaches_only_as_far_as_the_upper_wall():
    upper = wall(5, 3, 5, 20, **heights(10, 19))
    lower = fence(5, **heights(0, 9))
    assert ruling(scene(UPSTAIRS, lower, upper)).hidden == ruling(scene(UPSTAIRS, lower)).hidden


def test_a_unit_of_the_scene_is_a_slip_over_a_storey_but_a_window_over_a_sill():
    storeys = token("T", 10, 0, elevation=3), fence(5, **heights(0, 2)), fence(5, **heights(3, 5))
    assert degree(*storeys, **METRES) == "total"
    assert degree(fence(10, **heights(0, 1)), fence(10, **heights(2, 3)), **METRES) == "half"


def test_opening_a_door_takes_its_join_away_and_shutting_it_brings_it_back():
    door = {"_id": "door", **fence(5, door=1, **heights(10, 19))}
    board = board_of(scene(UPSTAIRS, fence(5, **heights(0, 9)), door))
    opened = board.changed({"walls": {"door": door | {"ds": 1}}}, [])
    shut = opened.changed({"walls": {"door": door}}, [])
    assert [len(it.scene.wall_index.patches) for it in (board, opened, shut)] == [1, 0, 1]


def test_one_wall_on_neighbouring_levels_fills_the_gap_between_them():
    ranges = {"low": (0, 7), "middle": (12, 17), "high": (22, 40)}
    levels = [{"_id": key, "elevation": {"bottom": bottom, "top": top}} for key, (bottom, top) in ranges.items()]
    target = token("T", 10, 0, elevation=12, level="middle")
    assert ruling(scene(target, fence(5, levels=["low", "middle"]), levels=levels)).hidden == 1
    assert ruling(scene(target, fence(5, levels=["low", "high"]), levels=levels)).hidden == 0


def test_corners_takes_stacked_walls_together():
    def by_corners(*bands):
        return ruling(scene(*(fence(9.9, **heights(*band)) for band in bands)), settings=CORNERS).degree

    assert by_corners((0, 1.5), (1.5, 3), (3, 4.5)) == "three_quarters"
    assert by_corners((0, 1.5), (2.5, 3)) == "half"
    assert by_corners((0, 1.5), (3, 4.5)) == "none"


def test_corners_ignores_the_ledge_that_the_attacker_stands_on():
    def by_corners(x):
        layout = scene(token("A", x, 0, elevation=5), fence(10, **heights(None, 5)))
        return ruling(layout, settings=CORNERS).degree

    assert (by_corners(9), by_corners(5)) == ("none", "three_quarters")


def gateway(flank, other_flank=None, leaves=1, **door):
    doors = [
        wall(5, -1 + 3 * n / leaves, 5, -1 + 3 * (n + 1) / leaves, door=1, **SEE_THROUGH, **door) for n in range(leaves)
    ]
    return [wall(5, -9, 5, -1, **flank), wall(5, 2, 5, 9, **(flank if other_flank is None else other_flank)), *doors]


GATES = {
    "between walls": ("three_quarters", gateway({})),
    "of three leaves": ("three_quarters", gateway({}, leaves=3)),
    "open": ("none", gateway({}, ds=1)),
    "tagged": ("none", gateway({}, **tag(cover="none"))),
    "in a railing": ("none", gateway(SEE_THROUGH)),
    "in a tagged fence": ("half", gateway(SEE_THROUGH | tag(cover="half"))),
    "between a wall and a fence": ("half", gateway({}, tag(cover="half"))),
    "between a wall and a railing": ("none", gateway({}, SEE_THROUGH)),
    "in a low wall, far from the target": ("none", gateway(heights(0, 3))),
    "in one line of terrain": ("none", gateway(TERRAIN)),
    "by itself": ("none", gateway({})[2:]),
}


@pytest.mark.parametrize(("expected", "walls"), GATES.values(), ids=GATES)
def test_a_see_through_door(expected, walls):
    assert degree(walls) == expected


def test_a_gate_is_called_a_portcullis_and_follows_its_flanks():
    board = board_of(scene(gateway({})))
    assert board.scene.walls["w3"][0].kind == "portcullis"
    without = board.changed({"walls": {"w1": None}}, [])
    restored = without.changed({"walls": {"w1": {"_id": "w1", **gateway({})[0]}}}, [])
    assert [it.scene.walls["w3"][0].highest_degree for it in (without, restored)] == [0, 2]
    assert degree(gateway({}), **tag(kinds={"see_through": "none"})) == "none"


def test_flyers_high_above_any_floor_are_not_refused():
    def is_refused(elevation, *more, **fields):
        flyers = token("A", 0, 0, elevation=elevation), token("T", 10, 0, elevation=elevation)
        account = ruling(scene(*flyers, fence(5), *more, **fields))
        assert (account.degree, account.close_call) == ("total", not account.blocked)
        return account.blocked

    def floor_at(height):
        return [
            {
                "shapes": [rectangle(-2, -2, 3, 3)],
                "elevation": {"bottom": height},
                "behaviors": [{"type": "defineSurface"}],
            }
        ]

    assert (is_refused(29), is_refused(30)) == (True, False)
    assert (is_refused(60, regions=floor_at(31)), is_refused(60, regions=floor_at(30))) == (True, False)
    assert not is_refused(60, regions=floor_at(70))
    assert is_refused(60, fence(7, **heights(60, 69)) | {"c": [700, 40, 700, 60]})
    assert is_refused(60, levels=[{"_id": "top", "elevation": {"bottom": 50, "top": 90}}])


CORRIDOR = [wall(0, 4, 20, 4), wall(0, 5, 20, 5)]
OGRE, OUTSIDE = token("T", 8, 4, 2), token("A", 8, 8)


@pytest.mark.parametrize("method", ["body", "corners"])
def test_a_token_in_a_wall_is_on_the_side_that_it_came_from(method):
    world = board_of(scene(CORRIDOR, OGRE, OUTSIDE)).scene

    def both_ways(*trail):
        ogre, outside = replace(world.tokens["T"], trail=trail), world.tokens["A"]
        rulings = [
            rule(world, CoverQuestion(*ends), Settings(method), Use(None))
            for ends in ((outside, ogre), (ogre, outside))
        ]
        return [(it.degree, it.close_call) for it in rulings]

    along_the_wall = 40, 25
    assert both_ways(along_the_wall, (35, 22), (30, 40)) == [(TOTAL, False)] * 2
    assert both_ways(along_the_wall, (35, 30)) == [(NONE, False)] * 2
    assert both_ways(along_the_wall) == [(NONE, True)] * 2


def test_with_no_known_side_the_doubt_goes_to_the_player():
    def ruled(players):
        ends = (it | {"disposition": int(it["_id"] in players)} for it in (OGRE, OUTSIDE))
        return ruling(scene(CORRIDOR, *ends))

    assert [(it.degree, it.alternative) for it in map(ruled, ("", "A", "T"))] == [("none", "total")] * 2 + [
        ("total", "none")
    ]
    assert steps(ruled("T")) == [("geometry", "total"), ("unknown_side", "total"), ("doubt", "total")]


def test_a_side_that_does_not_matter_is_no_close_call():
    account = ruling(scene(CORRIDOR, OGRE, OUTSIDE, wall(0, 7, 20, 7)))
    assert (account.degree, account.close_call, account.blocked) == ("total", False, True)


def test_the_limit_of_walls_counts_only_those_that_were_drawn():
    def slats(count):
        """Each misses the next by a slip, so there are several patches to every wall."""
        return [wall(2 + n * 0.04, 0, 2 + n * 0.04, 1) for n in range(count)]

    assert degree(token("T", 90, 0), slats(2000)) == "total"
    with pytest.raises(RulesError):
        degree(token("T", 90, 0), slats(2001))


def test_a_crowded_shot_can_be_put_off():
    def ruled_quickly(trunks, **kind):
        world = board_of(scene(*(outline(2 + n / 5, 0.3, 2.1 + n / 5, 0.4, **kind) for n in range(trunks)))).scene
        return rule_on_each(
            world, CoverQuestion(world.tokens["A"], world.tokens["T"]), Settings(), [Use(None)], quick_only=True
        )

    assert ruled_quickly(5, **TERRAIN)[0].degree is ruled_quickly(35)[0].degree is NONE
    with pytest.raises(CrowdedShotError):
        ruled_quickly(35, **TERRAIN)


def test_a_gate_goes_by_the_strongest_wall_at_each_end_on_its_own_storey():
    def kind(*walls):
        (gate,) = (it for it in board_of(scene(*walls)).scene.all_walls() if it.gate)
        return gate.kind

    north, south, gate = wall(5, -9, 5, 0), wall(5, 1, 5, 9), wall(5, 0, 5, 1, door=1, **SEE_THROUGH, **heights(0, 9))
    assert kind(north, south, gate, wall(5, 1, 9, 1, **WINDOW), wall(5, 1, 1, 1, **TERRAIN)) == "portcullis"
    assert kind(north, south | WINDOW, gate) == "window"
    assert kind(north, south | TERRAIN, gate) == "terrain"
    assert kind(north, south | heights(10, 19), gate) == "see_through"


@pytest.mark.parametrize("kind", [WINDOW, TERRAIN, heights(0, 3), heights(20, 30)], ids=str)
def test_only_a_solid_wall_at_eye_height_puts_a_token_on_one_side(kind):
    world = board_of(scene(OGRE, OUTSIDE, wall(0, 5, 20, 5, **kind), wall(0, 4.9, 20, 4.9))).scene
    assert placements(world, world.tokens["T"]) == [world.tokens["T"]]


@pytest.mark.parametrize(("players", "expected"), [("A", "none"), ("T", "total")])
def test_a_token_on_a_crossing_of_walls_may_be_in_any_of_four_rooms(players, expected):
    ends = (it | {"disposition": int(it["_id"] == players)} for it in (OGRE, token("A", 12, 8)))
    account = ruling(scene(wall(0, 5, 20, 5), wall(9, 0, 9, 20), *ends))
    assert (account.degree, account.close_call) == (expected, True)
