"""A logged shot as it is seen from the side, by the GM and by a player."""

import pytest
from shapely import Point, Polygon

from tests.support.client import Client, unchecked
from tests.support.layouts import fence, ground, obstacle, scene, tag, token

ALL_SEEN = [True] * 20


@pytest.fixture
def side_view(client):
    def of(source, **call):
        client.call("scene.put", scene=source)
        return client.call("side_view", scene="scene", decision=client.log(client.decision()), **call)

    return of


def figures(view, look):
    return [Polygon(it["corners"]) for it in view["figures"] if it["look"] == look]


@pytest.mark.parametrize("height", [12, -10])
def test_both_stand_on_the_ground_and_its_edge_stops_the_lower_lines(side_view, height):
    view = side_view(scene(**tag(obstacles={"it": ground(7, -5, 15, 5, height)})))
    (earth,), (source,), (target,) = (figures(view, look) for look in ("ground", "source", "target"))
    assert all(it.distance(earth) < 0.5 and it.intersection(earth).area < 5 for it in (source, target))
    assert (target.bounds[3] < source.bounds[3]) == (height > 0)
    blocked = [Point(it["ends"][0]) for it in view["lines"] if it["blocked"]]
    assert blocked and all(it.distance(earth.exterior) < 1 for it in blocked)
    assert [it["value"] for it in view["labels"]] == [50, 0, height]


def test_an_obstacle_that_the_attacker_looks_past_stops_no_line(side_view):
    view = side_view(scene(**tag(obstacles={"it": obstacle(2, 0.4, 2.2, 0.6, "pillar")})))
    assert (len(figures(view, "thing")), [it["blocked"] for it in view["lines"]]) == (1, [False] * 5)


def test_a_shot_straight_up_can_be_drawn(side_view):
    assert figures(side_view(scene(token("T", 0, 0, elevation=30))), "target")


def test_it_is_of_the_scene_as_it_was_for_the_table_and_for_the_page(bridge, client):
    client.call("scene.put", scene=scene(fence(9.9, **tag(preset="low_wall"))))
    decision = client.log(client.decision())
    client.call("scene.put", scene=scene())
    view = client.call("side_view", scene="scene", decision=decision)
    assert len(figures(view, "deciding")) == 1
    with Client.review(bridge) as page:
        assert page.call("decision", id=decision)["side_view"] == view
    assert client.call("side_view", scene="scene", decision=client.log(unchecked())) is None


def test_a_player_is_shown_no_secret_creature_and_nothing_of_a_hidden_one(side_view):
    source = scene(token("Mimic", 5, 0, disposition=-2))
    assert figures(side_view(source), "deciding")
    assert {it["look"] for it in side_view(source, seen=ALL_SEEN)["figures"]} == {"ground", "source", "target"}
    assert side_view(scene(token("A", 0, 0, hidden=True)), seen=ALL_SEEN) is None


def test_what_a_player_does_not_see_leaves_no_trace_in_their_view(side_view):
    seen = [not 6 <= it < 14 for it in range(20)]
    secrets = tag(obstacles={"pit": ground(5, -2, 6, 3, -30), "table": obstacle(6.2, -2, 6.6, 3)})
    assert side_view(scene(**secrets), seen=seen) == side_view(scene(), seen=seen)
