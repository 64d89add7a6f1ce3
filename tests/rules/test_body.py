"""The default method. A stands at square 0,0 and T at 10,0, so the shot runs along y = 0.5."""

import pytest

from tests.support.layouts import (
    CURTAIN,
    SEE_THROUGH,
    TERRAIN,
    WINDOW,
    degree,
    fence,
    heights,
    outline,
    ruling,
    scene,
    steps,
    tag,
    thing,
    token,
    wall,
)

WALLS = {
    "open ground": ("none", []),
    "a wall between": ("total", [fence(5)]),
    "a wall behind either": ("none", [fence(0), fence(11)]),
    "a corridor": ("none", [wall(-1, 0, 12, 0), wall(-1, 1, 12, 1)]),
    "a post": ("none", [wall(10, 0.4, 10, 0.6)]),
    "a pillar": ("half", [wall(10, 0.2, 10, 0.8)]),
    "a slit at the target": ("three_quarters", [wall(10, -9, 10, 0.42), wall(10, 0.58, 10, 9)]),
    "a slit at the attacker": ("none", [wall(1, -9, 1, 0.68), wall(1, 0.76, 1, 9)]),
    "a slit through a thick wall at the attacker": ("none", outline(1, -9, 1.2, 0.2) + outline(1, 0.3, 1.2, 9)),
    "a slit inside the attacker's square": ("none", [wall(0.8, -9, 0.8, 0.15), wall(0.8, 0.25, 0.8, 9)]),
    "leaning round a corner": ("none", [wall(1, -9, 1, 0.8)]),
    "no leaning through a wall": ("total", [fence(0.8)]),
    "a wall that cuts the target's square": ("none", [wall(9, -1, 12, 1.4)]),
    "a slip between ends": ("total", [wall(1, -9, 1, 0.5), wall(1, 0.54, 1, 9)]),
    "a slip from end to side": ("total", [wall(1, -9, 1, 0.47), wall(0.99, 0.3, 3, 9)]),
    "a gap of four inches": ("none", [wall(1, -9, 1, 0.5), wall(1, 0.57, 1, 9)]),
    "a wall through the target's centre": ("none", [wall(8.5, -0.5, 12.5, 1.5)]),
    "the same in three pieces": (
        "none",
        [wall(8.5, -0.5, 10, 0.25), wall(10, 0.25, 11, 0.75), wall(11, 0.75, 12.5, 1.5)],
    ),
    "a closed door": ("total", [fence(5, door=1)]),
    "a locked secret door": ("total", [fence(5, door=2, ds=2)]),
    "an open door, however it is tagged": ("none", [fence(5, door=1, ds=1, **tag(cover="total"))]),
    "a door's state on a plain wall": ("total", [fence(5, ds=1)]),
    "a window": ("three_quarters", [fence(5, **WINDOW)]),
    "the attacker's own window": ("none", [fence(1, **WINDOW)]),
    "a curtain": ("half", [fence(5, **CURTAIN)]),
    "a railing or a pit": ("none", [fence(5, **SEE_THROUGH)]),
    "one terrain wall, drawn twice": ("none", [fence(5, **TERRAIN), wall(5, 20, 5, -20, **TERRAIN)]),
    "one terrain line with a slip": ("none", [wall(5, -9, 5, 0.5, **TERRAIN), wall(5.05, 0.55, 5, 9, **TERRAIN)]),
    "a boulder": ("total", outline(4, -2, 6, 3, **TERRAIN)),
    "the target on the boulder": ("none", outline(9, -2, 13, 3, **TERRAIN)),
    "one edge of a thicket": ("none", [fence(5, **CURTAIN, **TERRAIN)]),
    "a whole thicket": ("half", outline(4, -2, 6, 3, **CURTAIN, **TERRAIN)),
    "a thicket's edge and a boulder's": ("half", [fence(4, **CURTAIN, **TERRAIN), fence(6, **TERRAIN)]),
    "one-way, from the side that it blocks": ("total", [fence(5, dir=2)]),
    "one-way, from the other": ("none", [fence(5, dir=1)]),
}

HEIGHTS = {
    "a kerb": ("none", [fence(10, **heights(None, 1))]),
    "a low wall at the target": ("half", [fence(10, **heights(None, 3))]),
    "a low wall halfway": ("none", [fence(5, **heights(None, 3))]),
    "a parapet": ("three_quarters", [fence(10, **heights(None, 4.4))]),
    "prone behind a low wall": ("total", [fence(10, **heights(None, 3)), token("T", 10, 0, statuses=["prone"])]),
    "a giant over a low wall": ("half", [fence(10, **heights(None, 3)), token("A", 6, -1, 3)]),
    "a flyer over a low wall": ("none", [fence(10, **heights(None, 3)), token("A", 8, 0, elevation=40)]),
    "a beam overhead": ("none", [fence(5, **heights(7, 9))]),
    "a low terrain outline": ("half", outline(9.6, -2, 10, 3, **TERRAIN, **heights(None, 3))),
    "a deep table outlined in terrain": ("half", outline(7, -2, 10, 3, **TERRAIN, **heights(None, 3))),
    "the same table further off": ("none", outline(4, -2, 7, 3, **TERRAIN, **heights(None, 3))),
    "an eye height from Wall Height": (
        "total",
        [fence(10, **heights(None, 4.5)), token("T", 10, 0, flags={"wall-height": {"tokenHeight": 3}})],
    ),
    "a depth set by hand": ("total", [fence(10, **heights(None, 4.5)), token("T", 10, 0, depth=0.6)]),
    "the depth that Foundry sets": ("none", [fence(10, **heights(None, 5)), token("T", 10, -1, 3, depth=1)]),
    "a Small actor": ("total", [fence(10, **heights(None, 4.5)), token("T", 10, 0, actor={"size": "sm"})]),
}

CREATURES = {
    "one between": ("half", [token("B", 5, 0)]),
    "a crowd and a hedge": ("half", [token("B", 5, 0), token("C", 9, 0), token("D", 2, -1, 3), fence(7, **CURTAIN)]),
    "one beside the line": ("none", [token("B", 5, 1)]),
    "one behind the target": ("none", [token("B", 11, 0)]),
    "one beside the target": ("none", [token("B", 10, 1), token("C", 10, -1)]),
    "a cat": ("none", [token("B", 9.25, 0.25, 0.5)]),
    "a flyer": ("none", [token("B", 5, 0, elevation=20)]),
    "the target's mount": ("none", [token("B", 9, 0, 2)]),
    "a marker": ("none", [thing("B", 9, 0)]),
    "hidden by the GM": ("none", [token("B", 9, 0, hidden=True)]),
    "a monster at 0 hit points": ("none", [token("B", 9, 0, actor={"hp": 0})]),
    "a hero at 0 hit points who still stands": ("half", [token("B", 9, 0, actor={"hp": 0, "type": "character"})]),
    "a long beast broadside on": ("half", [token("B", 5, -1, height=3)]),
    "a long beast lying along the line": ("none", [token("B", 4, 1, width=3)]),
    **{
        status: ("none", [token("B", 9, 0, statuses=[status])])
        for status in ("dead", "invisible", "hiding", "ethereal", "burrowing")
    },
}


@pytest.mark.parametrize(
    ("expected", "things"), (WALLS | HEIGHTS | CREATURES).values(), ids=WALLS | HEIGHTS | CREATURES
)
def test_layout(expected, things):
    assert degree(*things) == expected


def test_a_window_at_both_elbows_still_counts():
    assert degree(token("T", 1, 0), fence(1, **WINDOW)) == "three_quarters"


def test_the_share_is_measured_on_a_crouching_target():
    assert ruling(scene(fence(10, **heights(None, 3)))).hidden == pytest.approx(3 / (0.8 * 6))


def test_leaning_does_not_make_an_ally_in_front_vanish():
    account = ruling(scene(token("B", 1, 1), token("T", 15, 14)))
    assert steps(account) == [("geometry", "none"), ("in_the_way", "half")]
    assert [decider.id for decider in account.deciders] == ["B"]


def test_a_ruling_names_its_vantage_and_only_the_obstacles_that_decided():
    account = ruling(scene(fence(4, door=1), fence(6), token("B", 2, 0), wall(0, 5, 9, 5)))
    assert [(decider.id, decider.kind) for decider in account.deciders] == [("w1", "door")]
    assert all(blocked for *_, blocked in account.lines)
    assert ruling(scene(wall(1, -9, 1, 0.8))).vantage == (95, 95)


@pytest.mark.parametrize(
    ("house_rule", "action", "blocker", "expected"),
    [
        ("always", "mwak", 1, "half"),
        ("not_allies", "rwak", 1, "none"),
        ("not_allies", "rwak", -1, "half"),
        ("not_melee", "msak", -1, "none"),
        ("not_melee", "rwak", -1, "half"),
        ("never", "rwak", -1, "none"),
    ],
)
def test_house_rules_for_creatures(house_rule, action, blocker, expected):
    layout = scene(token("A", 0, 0, disposition=1), token("B", 5, 0, disposition=blocker))
    assert ruling(layout, action, settings={"creatures": house_rule}).degree == expected


def test_the_obstacle_that_hides_most_is_named_first():
    account = ruling(scene(wall(10, -9, 10, 0.2), wall(10, 0.5, 10, 9), wall(10, 0.28, 10, 0.38)))
    assert [decider.id for decider in account.deciders] == ["w2", "w1", "w3"]
