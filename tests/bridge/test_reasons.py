"""The words of a ruling agree with its degree, and keep a secret creature's secret."""

import json

import pytest

from oslona_bridge.engine.accounts import reason
from oslona_bridge.pictures.drawing import drawing_of
from tests.support.client import Client
from tests.support.layouts import board_of, fence, ground, obstacle, rectangle, ruling, scene, tag, token

SECRET = {"disposition": -2, "displayName": 50}
TRUNK = {"shapes": [rectangle(9.3, 0.3, 9.7, 0.7)], **tag(preset="narrow_trunk")}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (scene(token("Ogre", 8, -0.5, 2)), "Ogre in the way; a creature gives at most half"),
        (
            scene(fence(9, **tag(preset="portcullis"))),
            "a portcullis gives at most three-quarters",
        ),
        (scene(fence(9.9, **tag(top=5))), "hidden by a wall only while crouching"),
        (scene(regions=[TRUNK]), "a narrow trunk in the way; the target is right behind it"),
        (scene(fence(5)), "100% hidden by a wall"),
        (scene(), "nothing in the way"),
    ],
)
def test_no_share_contradicts_the_degree(source, words):
    assert reason(ruling(source)) == words


@pytest.mark.parametrize(
    ("thing", "words"),
    [
        (ground(6, -5, 15, 5, 20), "100% hidden by the cliff's edge; the target is 20 ft above the attacker"),
        (ground(9, -5, 15, 5, -10), "100% hidden by the pit's rim; the target is 10 ft below the attacker"),
        (ground(4, -5, 6, 5, 10), "100% hidden by rising ground"),
        (ground(-2, -5, 1, 5, 10), "nothing in the way; the target is 10 ft below the attacker"),
        (obstacle(2, -5, 8, 5, "foliage"), "30 ft of branches in the way"),
        (obstacle(2, -5, 4, 5, "foliage"), "10 ft of branches in the way"),
    ],
)
def test_a_reason_says_how_height_decided(thing, words):
    assert reason(ruling(scene(**tag(obstacles={"it": thing})))) == words


def test_no_rise_is_told_where_a_wall_with_no_height_decided():
    source = scene(fence(5), **tag(obstacles={"it": ground(-2, -5, 1, 5, 5)}))
    assert reason(ruling(source)) == "100% hidden by a wall"


def test_heights_and_depths_are_told_in_the_scenes_units():
    things = {"wood": obstacle(2, -5, 8, 5, "foliage"), "step": ground(10, -5, 15, 5, 1.5)}
    source = scene(grid={"type": 1, "size": 100, "distance": 1.5, "units": "m"}, **tag(obstacles=things))
    assert reason(ruling(source)) == "9 m of branches in the way; the target is 1.5 m above the attacker"


def test_a_cap_is_told_by_the_corners_method_too():
    account = ruling(scene(token("Giant", 6, -1, 3)), settings={"method": "corners"})
    assert reason(account) == "4 of 4 corner lines blocked by Giant; a creature gives at most half"


def test_a_share_is_never_rounded_up():
    accounts = [ruling(scene(fence(9.9, **tag(top=inches / 48)))) for inches in range(48, 300)]
    shown = [account for account in accounts if account.percent is not None]
    assert any(0.995 <= account.hidden < 1 for account in shown)
    assert all(account.percent - 1e-4 <= 100 * account.hidden < account.percent + 1 for account in shown)


@pytest.mark.parametrize("column", [1, 5, 9])
def test_a_secret_token_is_something_to_a_player_and_itself_in_the_log(bridge, client, column):
    client.call("scene.put", scene=scene(token("Mimic", column, 0, **SECRET)))
    answer = client.rule()
    assert answer["outcome"]["obstacles"] == [{"kind": "something", "token": None, "name": None, "outline": None}]
    assert answer["outcome"]["steps"] == [{"kind": "geometry", "degree": "half", "name": None, "feet": None}]
    assert answer["outcome"]["hidden"] >= 0.5
    assert not any(word in json.dumps(answer) for word in ("Mimic", "creature"))

    with Client.review(bridge) as page:
        logged = page.call("decision", id=client.log(client.decision()))
    assert (logged["account"]["deciders"][0]["name"], logged["drawing"]["name"]) == ("Mimic", "Yard")


def test_every_shape_of_a_region_is_drawn():
    crates = {"shapes": [rectangle(3, 0, 4, 1), rectangle(6, 0, 7, 1)], **tag(preset="furniture")}
    assert len(drawing_of(board_of(scene(regions=[crates]))).solids) == 2
