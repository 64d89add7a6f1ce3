"""A place to hide is one that the token can walk to, and where an attack by every enemy would meet enough cover."""

import random

import pytest

from oslona_bridge.cli.console import finish
from oslona_bridge.engine.asking import Case, rule_on
from oslona_bridge.engine.plans import hiding_map, land_of
from oslona_bridge.engine.protocol.tactics import HidingCall
from oslona_rules.degree import THREE_QUARTERS
from oslona_rules.tactics.walking import walks
from tests.support.layouts import board_of, fence, ground, obstacle, scene, tag, token, wall, with_obstacles

ORC = token("A", 0, 0, disposition=-1)
LOW_WALL = fence(8, move=0, sight=0, **tag(preset="low_wall"))
SHARPSHOOTER = {"id": "feat", "identifiers": ["sharpshooter"]}


def rogue(x=10, y=0, **more):
    return token("T", x, y, **{"disposition": 1} | more)


def asked(*things, **call):
    return finish(hiding_map(board_of(scene(*things)), HidingCall(scene="scene", token="T", **call)))


def places(found):
    return {(int(it.x // 100), int(it.y // 100)): (it.degree, it.needs_prone) for it in found.spaces}


@pytest.mark.parametrize(("seed", "method", "size"), [(1, "body", 1), (2, "corners", 1), (3, "body", 2)])
def test_the_map_is_what_attacks_would_be_ruled_in_every_space_within_reach(seed, method, size):
    dice, enemies = random.Random(seed), [token(f"E{row}", 0, row, disposition=-1) for row in (-2, 0, 3)]
    kinds = ["low_wall", "furniture", "thick_trunk", "rock", "low_wall"] * 2
    corners = [(dice.uniform(4, 9), dice.uniform(-6, 6)) for _ in kinds]
    things = [obstacle(x, y, x + 0.6, y + 2, kind) for (x, y), kind in zip(corners, kinds, strict=True)]
    source = scene(*enemies, rogue(size=size), token("A", 1, 9), wall(6.3, 3, 6.3, 7))
    board = board_of(with_obstacles(source, *things, ground(12, -6, 15, -2, -5)))
    settings, tokens = {"method": method}, board.scene.tokens
    found = finish(hiding_map(board, HidingCall(scene="scene", token="T", settings=settings)))

    def least(x, y, statuses):
        moved = rogue(x / 100 - size / 2, y / 100 - size / 2, size=size, statuses=statuses)
        there = board.changed({"tokens": {"T": moved}}, [])
        shots = ({"scene": "scene", "attacker": it["_id"], "target": "T"} for it in enemies)
        return min(rule_on(there, Case(question=it, settings=settings, action="rwak"))[1].degree for it in shots)

    expected = {}
    for walk in finish(walks(board.scene, land_of(board), tokens["T"], [tokens[it["_id"]] for it in enemies], 30)):
        centre = board.dimensions.to_pixels(*walk.path[-1])
        for statuses in (["prone"], []):
            if (degree := least(*centre, statuses)) >= THREE_QUARTERS:
                expected[centre] = degree.name.lower(), bool(statuses)
    assert {(it.x, it.y): (it.degree, it.needs_prone) for it in found.spaces} == expected
    assert {is_prone for _, is_prone in expected.values()} == {True, False}


OUT_OF_THE_FIGHT = {
    "dead": {"statuses": ["dead"]},
    "unconscious": {"statuses": ["unconscious"]},
    "petrified": {"statuses": ["petrified"]},
    "a dying character": {"actor": {"type": "character", "hp": 0}},
    "a vehicle": {"actor": {"type": "vehicle"}},
    "a player's companion": {"actor": {"player_owned": True}},
    "neutral": {"disposition": 0},
    "friendly": {"disposition": 1},
}


@pytest.mark.parametrize("fields", OUT_OF_THE_FIGHT.values(), ids=OUT_OF_THE_FIGHT)
def test_nobody_hides_from_one_who_is(fields):
    found = asked(token("A", 0, 0, **{"disposition": -1} | fields), rogue(), fence(5))
    assert (found.enemies, found.spaces) == ([], [])


def test_who_hides_from_whom():
    def enemies(disposition, **call):
        others = ORC, token("Friend", 1, 0, disposition=1), token("Stunned", 2, 0, 1, ["stunned"], disposition=-1)
        return [it.enemy for it in asked(*others, rogue(disposition=disposition), speed=0, **call).enemies]

    assert [enemies(it) for it in (1, -1, 0)] == [["Stunned", "A"], ["Friend"], ["Stunned", "Friend", "A"]]
    assert enemies(1, defeated=["A", "deleted"]) == ["Stunned"]


def test_a_feat_that_ignores_cover_sees_through_none():
    sharpshooter = token("A", 0, 0, items=[SHARPSHOOTER], disposition=-1)
    assert places(asked(sharpshooter, rogue(), LOW_WALL, speed=10))[8, 0] == ("three_quarters", True)


def test_a_prone_token_gets_half_as_far_and_is_told_where_it_may_stand():
    found = places(asked(ORC, rogue(statuses=["prone"]), fence(5)))
    assert {column for column, _ in found} == set(range(7, 14))
    assert set(found.values()) == {("total", False)}


def test_neither_a_flyer_nor_one_with_no_speed_drops_prone():
    assert places(asked(ORC, rogue(8), LOW_WALL, speed=5))[8, 0] == ("three_quarters", True)
    assert asked(ORC, rogue(8), LOW_WALL, speed=0).spaces == []
    assert asked(ORC, rogue(8, statuses=["flying"]), LOW_WALL, speed=5).spaces == []


def test_a_status_and_a_kept_degree_hold_only_where_the_token_stands():
    for found in (
        asked(ORC, rogue(statuses=["coverThreeQuarters"])),
        asked(ORC, rogue(), kept={"A": "three_quarters"}),
    ):
        assert places(found) == {(10, 0): ("three_quarters", False)}
        assert [it.cover for it in found.enemies] == ["three_quarters"]


def test_a_player_walks_only_through_what_they_see():
    seen = [(1050, 50), (1150, 50), (1350, 50)]
    assert set(places(asked(ORC, rogue(), fence(5), spaces=seen))) == {(10, 0), (11, 0)}
    assert set(places(asked(ORC, rogue(), fence(5), spaces=[]))) == {(10, 0)}


def test_a_token_that_a_player_does_not_know_of_neither_watches_nor_fills_a_space():
    others = token("Lurker", 11, 0, disposition=-1, hidden=True), token("Stalker", 9, 0, disposition=-1)
    alone = asked(ORC, rogue(), fence(5))
    assert asked(ORC, rogue(hidden=True), fence(5), *others, unseen=["Stalker"], for_player=True) == alone
    assert asked(ORC, rogue(), fence(5), *others).spaces == []


def test_a_secret_door_and_a_hidden_obstacle_leave_no_trace():
    def found(door, **fields):
        board = board_of(
            scene(ORC, rogue(), fence(8, door=door), flags={"oslona": {"kinds": {"door": "half"}}}, **fields)
        )
        return finish(hiding_map(board, HidingCall(scene="scene", token="T", speed=15, for_player=True)))

    rock = {"_id": "rock", "x": 1100, "y": -200, "width": 100, "height": 500, **tag(preset="rock")}
    assert found(2, tiles=[rock | {"hidden": True}]) == found(0) != found(0, tiles=[rock])
