"""An untagged secret door passes for the tagged wall that it is set in, however that wall came by its tag."""

import pytest

from oslona_bridge.engine.cover_maps import overlay
from oslona_bridge.foundry.board import Board, layout_of, source_from, state_of
from tests.support.layouts import board_of, degree, scene, tag, wall

LOW, HALF = tag(preset="low_wall"), tag(cover="half")


def with_door(north, south, **door):
    """The secret door, w2, is squarely between A and T."""
    return [wall(9.9, -6, 9.9, -1, **north), wall(9.9, -1, 9.9, 2, **{"door": 2} | door), wall(9.9, 2, 9.9, 6, **south)]


def shown(board):
    return overlay(board, tagged_only=True).walls


@pytest.mark.parametrize("flags", [LOW, HALF, tag(cover="none"), tag(preset="palisade", height=4, guessed=True)])
def test_players_are_told_the_same_as_of_a_plain_wall(client, flags):
    def told(walls):
        client.call("scene.put", scene=scene(walls))
        return client.rule()["outcome"], client.call("overlay", scene="scene", tagged_only=True)

    assert told(with_door(flags, flags)) == told(with_door(flags, flags, door=0, **flags))


def test_a_double_door_and_one_in_a_corner_pass_too():
    north, _, south = with_door(HALF, HALF)
    assert degree(north, wall(9.9, -1, 9.9, 0.5, door=2), wall(9.9, 2, 9.9, 0.52, door=2), south) == "half"
    assert degree(*with_door(HALF, HALF)[:2], wall(9.9, 2, 15, 2)) == "half"


@pytest.mark.parametrize(
    ("walls", "expected"),
    [
        (with_door(HALF, HALF, door=1), "total"),
        (with_door(HALF, HALF, ds=1), "none"),
        (with_door(HALF, HALF, **tag(cover="three_quarters")), "three_quarters"),
        (with_door(HALF, {}), "total"),
        (with_door(HALF, tag(cover="three_quarters")), "three_quarters"),
        (with_door(*[tag(cover="half", destroyed=True)] * 2), "half"),
    ],
    ids=["visible", "open", "its own tag", "beside a plain wall", "between two tags", "between ruins"],
)
def test_what_a_door_gives(walls, expected):
    assert degree(walls) == expected


def test_the_door_follows_its_wall_in_play_and_is_stored_untagged():
    walls = {it["_id"]: it for it in scene(with_door(HALF, HALF))["walls"]}
    board = board_of(scene(with_door({}, {}))).changed({"walls": {"w1": walls["w1"], "w3": walls["w3"]}}, [])
    for state in (1, 0):
        board = board.changed({"walls": {"w2": walls["w2"] | {"ds": state}}}, [])
        assert shown(board).get("w2") == (None if state else "half")
    stored = source_from(layout_of(board), state_of(board))
    assert "flags" not in stored["walls"][1] and shown(Board.load(stored, [])) == shown(board)
    assert shown(board.changed({"walls": {"w1": None, "w3": None}}, [])) == {}
    assert shown(board.changed({"walls": {"w2": walls["w2"] | {"door": 1}}}, [])) == {"w1": "half", "w3": "half"}
