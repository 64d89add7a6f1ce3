"""The Summary counts what the GM corrected: each correction once, and each obstacle as one."""

import pytest

from tests.support.client import Client
from tests.support.layouts import SEE_THROUGH, fence, heights, rectangle, scene, tag, tagged, token, wall


@pytest.fixture
def summary(bridge):
    def read():
        with Client.review(bridge) as page:
            found = page.call("summary")
        (side,) = found["sides"]
        return side["rolls"], side["corrections"], [(it["kind"], it["times"], it["tag"]) for it in found["overruled"]]

    return read


def test_allow_anyway_counts_once(client, summary):
    client.call("scene.put", scene=scene(fence(5)))
    for _ in range(2):
        client.override(client.log(client.decision(status="refused", roll=None)), "three_quarters", allowed=True)
        client.override(client.log(client.decision()), "three_quarters", allowed=True)
    assert summary() == (2, 2, [("wall", 2, "three_quarters")])


def test_allow_anyway_counts_once_though_the_attacker_steps_aside_before_rolling(client, summary):
    client.call("scene.put", scene=scene(fence(5)))
    refused = client.log(client.decision(status="refused", roll=None))
    client.override(refused, "half", allowed=True)
    client.change(1, "tokens", token("A", 0, 3))
    client.override(client.log(client.decision(allowed_by=refused)), "half", allowed=True)
    assert summary() == (1, 1, [("wall", 1, "half")])


@pytest.mark.parametrize("begun_on_a_card", [True, False])
def test_a_kept_degree_counts_once_however_many_rolls_it_holds_for(client, summary, begun_on_a_card):
    if begun_on_a_card:
        client.override(client.log(client.decision()), "none")
    for _ in range(3):
        client.log(client.decision(kept="none"))
    assert summary() == (3 + begun_on_a_card, 1, [("creature", 1, "none")])


def test_a_change_that_was_taken_back_is_no_correction(client, summary):
    key = client.log(client.decision())
    for degree in ("none", "half"):
        client.override(key, degree)
    assert summary() == (1, 0, [])


def test_a_wall_in_four_pieces_is_one_obstacle_and_the_wall_round_the_corner_another(client, summary):
    low = heights(0, 3)
    pieces = [wall(10, y, 10, y + 3, **low) for y in (-4, -1, 2, 5)]
    targets = [token(f"T{y}", 10, y) for y in (-3, 0, 3, 6)]
    client.call("scene.put", scene=scene(token("T", 0, 8), pieces, targets, wall(10, 8, -5, 8, **low)))
    for target in ("T", *(it["_id"] for it in targets)):
        client.override(client.log(client.decision(target=target)), "none")
    assert summary() == (5, 5, [("wall", 4, "none"), ("wall", 1, "none")])


def test_cover_where_the_rules_saw_nothing_counts_by_its_place(client, summary):
    client.call("scene.put", scene=scene(token("B", 0, 5)))
    for attacker, target in (("A", "T"), ("B", "T"), ("A", "B")):
        client.override(client.log(client.decision(attacker=attacker, target=target)), "half")
    assert summary() == (3, 3, [("unseen", 2, "half"), ("unseen", 1, "half")])


def test_a_late_roll_is_never_drawn_on_a_scene_in_which_its_target_has_moved(bridge, client):
    unmoved, moved = client.decision(), client.decision()
    bridge.stop()
    with Client.module(bridge.start()) as again, Client.review(bridge) as page:
        for decision, x in ((unmoved, 10), (moved, 12)):
            again.call("scene.put", scene=scene(token("B", 5, 0), token("T", x, 0)))
            again.log(decision)
        assert [bool(page.call("decision", id=it["id"])["drawing"]) for it in (unmoved, moved)] == [True, False]


def test_two_tables_of_one_region_are_two_obstacles(client, summary):
    tables = tagged(rectangle(9, -1, 9.9, 2), rectangle(9, 5, 9.9, 8), preset="furniture")
    client.call("scene.put", scene=scene(token("B", 0, 6), token("U", 10, 6), token("V", 10, 7), **tables))
    for attacker, target in (("A", "T"), ("B", "U"), ("B", "V")):
        client.override(client.log(client.decision(attacker=attacker, target=target)), "none")
    assert summary() == (3, 3, [("furniture", 2, "none"), ("furniture", 1, "none")])


def test_a_railing_that_gave_nothing_is_one_obstacle_wherever_the_targets_stood(client, summary):
    client.call("scene.put", scene=scene(fence(9.9, **SEE_THROUGH), token("U", 10, 4)))
    for target in ("T", "U"):
        client.override(client.log(client.decision(target=target)), "half")
    assert summary() == (2, 2, [("see_through", 2, "half")])


def test_a_lesson_is_learnt_while_the_live_scene_or_else_the_last_logged_one_gives_the_degree(bridge, client):
    def learnt():
        with Client.review(bridge) as page:
            return [it["learnt"] for it in page.call("summary")["overruled"]]

    client.call("scene.put", scene=scene(fence(5)))
    client.override(client.log(client.decision()), "half")
    assert learnt() == [False]
    client.call("scene.put", scene=scene(fence(5, **tag(cover="half")), token("T", 3, 3)))
    assert learnt() == [True]
    client.log(client.decision())
    client.call("scene.drop", scene="scene")
    assert learnt() == [True]
    client.call("scene.put", scene=scene(fence(5)))
    assert learnt() == [False]
