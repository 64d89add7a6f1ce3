"""An upper floor lies over x = 5 to 15, at 20 ft on version 14 and at 10 ft with the Levels module."""

import pytest

from tests.support.layouts import (
    TERRAIN,
    WINDOW,
    board_of,
    degree,
    fence,
    heights,
    rectangle,
    ruling,
    scene,
    tag,
    token,
    wall,
)

LEVELS = [
    {"_id": "up", "elevation": {"bottom": 20, "top": 40}},
    {"_id": "ground", "elevation": {"bottom": 0, "top": 20}},
]
FLOOR = rectangle(5, -5, 15, 5)


def house(*holes, **surface):
    behaviors = [{"type": "defineSurface", "system": surface}]
    return {
        "levels": LEVELS,
        "regions": [{"shapes": [FLOOR, *holes], "elevation": {"bottom": 20, "top": 40}, "behaviors": behaviors}],
    }


def upstairs(name, x):
    return token(name, x, 0, elevation=20, level="up")


def test_a_surface_is_total_cover():
    account = ruling(scene(upstairs("A", 7), **house()))
    assert (account.degree, account.blocked, account.deciders[0].kind) == ("total", True, "floor")
    assert degree(upstairs("A", 10), **house()) == "total"
    assert degree(upstairs("A", 7), **house(sight=False, move=False)) == "none"


def test_a_shot_through_a_stairwell():
    assert degree(upstairs("A", 7), **house(rectangle(8, -1, 11, 2, hole=True))) == "none"


def test_a_balcony_shelters_more_the_further_back_one_stands():
    found = [degree(upstairs("T", x), token("A", -3, 0), **house()) for x in (5, 6, 7, 9)]
    assert found == ["none", "half", "three_quarters", "total"]
    assert degree(upstairs("A", 5), token("T", -3, 0), **house()) == "none"


def test_a_wall_stands_on_its_own_levels_only():
    both_up = upstairs("A", 6), upstairs("T", 12)
    assert degree(*both_up, fence(9, levels=["ground"]), **house()) == "none"
    assert degree(*both_up, fence(9, levels=["ground", "up"]), **house()) == "total"
    assert degree(*both_up, fence(9, levels=[]), **house()) == "total"


def test_a_wall_has_no_top_for_tokens_on_its_level_but_stays_under_a_balcony():
    flyers = (token(name, x, 9, elevation=50, level="ground") for name, x in (("A", 0), ("T", 10)))
    assert degree(*flyers, fence(5, levels=["ground"]), **house()) == "total"
    assert degree(upstairs("A", 5), token("T", -3, 0), fence(5, levels=["ground"]), **house()) == "none"


def test_a_giant_ends_at_the_ceiling():
    giant = token("T", 10, -1, 3, flags={"oslona": {"height": 30}})
    assert degree(giant, upstairs("A", 6), **house()) == "total"


def floor_tile(**flags):
    return {"tiles": [{**FLOOR, "flags": {"levels": {"rangeBottom": 10, "rangeTop": 19, **flags}}}]}


def test_a_floor_tile_gives_three_quarters_because_its_picture_may_have_holes():
    above = token("A", 7, 0, elevation=10)
    assert degree(above, **floor_tile()) == "three_quarters"
    assert degree(above, **floor_tile(noCollision=True)) == "none"
    assert degree(above, token("T", 10, 0, elevation=10), fence(9, **heights(0, 9)), **floor_tile()) == "none"


def test_a_low_tile_is_a_step_and_not_a_ceiling():
    assert degree(**floor_tile(rangeBottom=2)) == "none"


def test_wall_heights_can_be_switched_off_and_the_newer_spelling_wins():
    kerb = {"wallHeight": {"wallHeightTop": 1, "wallHeightBottom": 0}}
    assert degree(fence(10, flags=kerb)) == "none"
    assert degree(fence(10, flags=kerb | {"wall-height": {"top": "Infinity", "bottom": ""}})) == "total"
    assert degree(fence(10, flags=kerb), flags={"wall-height": {"advancedVision": False}}) == "total"


def test_a_floor_drawn_just_short_of_its_wall_does_not_leak():
    def seen(*walls):
        crack = rectangle(4, -0.1, 16, 0.08, hole=True)
        return ruling(scene(upstairs("A", 9), *walls, **house(crack))).hidden

    assert seen() < 1
    assert seen(wall(4, 0, 16, 0, levels=["ground", "up"])) == 1


def test_a_floor_reaches_a_solid_wall_that_it_narrowly_misses_and_no_other():
    def floor_holds(x, *walls):
        (floor,) = board_of(scene(*walls, **house())).scene.floors
        return floor.holds(5 * x, 0)

    assert not floor_holds(4.96)
    assert floor_holds(4.96, fence(4.92))
    assert not floor_holds(4.9, fence(4.92))
    assert not floor_holds(4.96, fence(4.88))
    assert not floor_holds(4.96, fence(4.92, **TERRAIN))
    assert not floor_holds(4.96, fence(4.92, **WINDOW))


def test_straight_down_only_a_floor_that_lies_between_counts():
    def straight_down(x):
        account = ruling(scene(upstairs("A", x), token("T", x, 0), **house()))
        return account.degree, account.hidden, account.close_call, [it.kind for it in account.deciders]

    assert straight_down(10) == ("total", 1, False, ["floor"])
    assert straight_down(2) == ("none", 0, False, [])


@pytest.mark.parametrize(("level", "expected"), [("up", "half"), ("ground", "none")])
def test_a_creature_or_a_tagged_thing_counts_only_on_the_level_that_both_ends_share(level, expected):
    ends = upstairs("A", 6), upstairs("T", 12)
    table = {"_id": "R", "shapes": [rectangle(11.2, -2, 11.8, 3)], "levels": [level], **tag(preset="furniture")}
    assert degree(*ends, levels=LEVELS, regions=[table]) == expected
    assert degree(*ends, token("B", 9, 0, elevation=20, level=level), levels=LEVELS) == expected
