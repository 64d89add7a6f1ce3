"""Trunks, crates and pillars at their true size. T stands at square 10,0, and A ten squares west unless it is given."""

import pytest

from tests.support.layouts import (
    SEE_THROUGH,
    TERRAIN,
    circle,
    degree,
    fence,
    heights,
    outline,
    polygon,
    rectangle,
    ruling,
    scene,
    steps,
    tag,
    tagged,
    token,
    wall,
)

EAST, NORTH, SOUTH_WEST = token("A", 20, 0), token("A", 10, -10), token("A", 4, 6)
PLAYER = token("T", 10, 0, disposition=1)


def in_front(feet, preset, x=9.5, y=0.5):
    return tagged(circle(x, y, feet), preset=preset)


@pytest.mark.parametrize("method", ["body", "corners"])
@pytest.mark.parametrize(
    ("preset", "feet", "expected"),
    [
        ("narrow_trunk", 1.2, "none"),
        ("narrow_trunk", 1.25, "half"),
        ("narrow_trunk", 2.6, "half"),
        ("thick_trunk", 2.4, "half"),
        ("thick_trunk", 2.5, "three_quarters"),
        ("pillar", 3, "three_quarters"),
        ("glass", 3, "three_quarters"),
        ("boulder", 3, "three_quarters"),
        ("furniture", 2, "half"),
        ("bush", 2, "half"),
    ],
)
def test_a_tagged_obstacle_gives_by_its_width(preset, feet, expected, method):
    assert ruling(scene(**in_front(feet, preset)), settings={"method": method}).degree == expected


def test_the_ruling_says_why_and_names_the_obstacle():
    account = ruling(scene(**in_front(2, "narrow_trunk")))
    assert steps(account) == [("geometry", "none"), ("right_behind", "half")]
    assert (account.deciders[0].id, account.close_call) == ("R", False)


@pytest.mark.parametrize("kind", [{}, TERRAIN], ids=["walls", "terrain"])
@pytest.mark.parametrize(("feet", "expected"), [(1.2, "none"), (1.3, "half"), (2.9, "half"), (3, "three_quarters")])
def test_an_untagged_outline_needs_more_width(kind, feet, expected):
    assert degree(outline(9.2, 0.5 - feet / 10, 9.6, 0.5 + feet / 10, **kind)) == expected


PLACES = {
    "just within a space": ("half", [], in_front(2, "narrow_trunk", x=8.85)),
    "just over a space away": ("none", [], in_front(2, "narrow_trunk", x=8.75)),
    "a little off the line": ("half", [], in_front(2, "narrow_trunk", y=0.63)),
    "grazed by the line": ("none", [], in_front(2, "narrow_trunk", y=0.68)),
    "grazed on the other side": ("none", [], in_front(2, "narrow_trunk", y=0.32)),
    "beyond the target": ("none", [], in_front(2, "narrow_trunk", x=11.5)),
    "on the diagonal": ("half", [SOUTH_WEST], in_front(2, "narrow_trunk", y=1.5)),
    "midway between two": ("half", [token("A", 8, 0)], in_front(2, "narrow_trunk")),
    "nearer to the attacker": ("none", [token("A", 8, 0)], in_front(2, "narrow_trunk", x=9.3)),
    "in the space of an attacker next door": (
        "none",
        [token("A", 9, 0)],
        tagged(rectangle(9.4, 0.3, 10, 0.7), preset="furniture"),
    ),
    "a crate under a flyer": ("none", [token("A", 6, 0, elevation=30)], in_front(3, "furniture")),
    "a crate before an ogre": ("none", [token("T", 10, -0.5, 2)], in_front(4, "furniture")),
    "a boulder before an ogre": ("half", [token("T", 10, -0.5, 2)], in_front(4.5, "boulder")),
    "a long table end on": ("half", [], tagged(rectangle(6, 0.3, 9.8, 0.7), preset="furniture")),
    "a counter too wide to tuck behind": (
        "none",
        [token("A", 7, 0)],
        tagged(rectangle(9.1, -0.6, 9.3, 1.6), preset="furniture"),
    ),
    "a counter that is not": ("half", [token("A", 7, 0)], tagged(rectangle(9.1, -0.5, 9.3, 1.5), preset="furniture")),
    "one of two shapes far apart": ("half", [], tagged(circle(9.5, 0.5, 2), circle(9.5, 9, 2), preset="narrow_trunk")),
    "a barrel that touches a long bar": (
        "half",
        [],
        tagged(circle(9.5, 0.5, 2), rectangle(9.4, 0.65, 9.5, 9), preset="narrow_trunk"),
    ),
    "one that is grazed, and one that is not": (
        "half",
        [],
        tagged(circle(9.1, 0.68, 2), circle(9.6, 0.5, 2), preset="narrow_trunk"),
    ),
    "within a space of the corner, but not of the body": ("half", [SOUTH_WEST], in_front(2, "narrow_trunk", 9.3, 1.7)),
    "the hollow of a counter that the target stands on": (
        "none",
        [],
        tagged(
            polygon((9, -1), (12, -1), (12, 0.45), (10.4, 0.45), (10.4, 0.55), (12, 0.55), (12, 2), (9, 2)),
            preset="furniture",
        ),
    ),
    "a tagged pillar of walls": ("three_quarters", outline(9.2, 0.24, 9.6, 0.76, **tag(preset="pillar")), {}),
    "a pillar that is deep": ("half", outline(7.8, 0.37, 9.6, 0.63), {}),
    "between two shapes": ("none", [], tagged(circle(9.5, 0.1, 1), circle(9.5, 0.9, 1), preset="narrow_trunk")),
    "a short tagged wall": ("half", [wall(9.5, 0.3, 9.5, 0.7, **SEE_THROUGH, **tag(preset="low_wall"))], {}),
    "a short plain wall": ("none", [wall(9.5, 0.3, 9.5, 0.7)], {}),
    "a pillar with a slip at a corner": ("half", [*outline(9.2, 0.3, 9.6, 0.7)[:3], wall(9.2, 0.7, 9.2, 0.33)], {}),
    "three sides of a pillar": ("none", outline(9.2, 0.3, 9.6, 0.7)[:3], {}),
    "the end of a long thick wall": ("none", outline(6.6, 0.37, 9.6, 0.63), {}),
    "a pillar too low": ("none", outline(9.2, 0.3, 9.6, 0.7, **heights(0, 2)), {}),
    "a pillar of curtains": ("half", outline(9.2, 0.15, 9.6, 0.85, move=0), {}),
    "the rock that the target stands on": ("none", outline(9.8, -0.2, 11.2, 1.2, **TERRAIN), {}),
}


@pytest.mark.parametrize(("expected", "things", "fields"), PLACES.values(), ids=PLACES)
def test_where_it_stands(expected, things, fields):
    assert degree(*things, **fields) == expected


def test_the_measured_share_wins_where_it_gives_more():
    assert degree(fence(5), **in_front(2, "narrow_trunk")) == "total"


def test_a_creature_tucks_in_against_a_blast_too():
    assert ruling(scene(**in_front(2, "narrow_trunk")), area={"templates": [{"x": 600, "y": 50}]}).degree == "half"


def from_each_side(**fields):
    """From the west, the north and the east."""
    return [degree(**fields), degree(NORTH, **fields), degree(EAST, **fields)]


@pytest.mark.parametrize(
    ("preset", "full"), [("furniture", "half"), ("low_wall", "half"), ("boulder", "three_quarters")]
)
def test_a_creature_stands_on_what_fills_two_thirds_of_its_space(preset, full):
    def filling(share):
        return tagged(rectangle(8, -2, 10 + share, 3), preset=preset)

    assert from_each_side(**filling(0.67)) == ["none", "none", "none"]
    assert from_each_side(**filling(0.66)) == [full, "none", "none"]
    assert from_each_side(**filling(0.3)) == [full, "none", "none"]


@pytest.mark.parametrize("preset", ["thick_trunk", "pillar"])
def test_nobody_stands_on_a_trunk(preset):
    assert from_each_side(**tagged(rectangle(9, -1, 10.9, 2), preset=preset)) == ["three_quarters", "none", "none"]


def test_a_trunk_in_a_corner_of_the_space_covers_from_that_side():
    assert from_each_side(**in_front(1.5, "narrow_trunk", x=10.2, y=0.3)) == ["half", "half", "none"]


def test_a_trunk_in_the_very_middle_is_a_close_call():
    trunk = in_front(2, "narrow_trunk", x=10.5)
    for_a_monster, for_a_player = ruling(scene(**trunk)), ruling(scene(PLAYER, **trunk))
    assert (for_a_monster.degree, for_a_monster.alternative) == ("none", "half")
    assert (for_a_player.degree, for_a_player.alternative) == ("half", "none")


@pytest.mark.parametrize("flags", [{"preset": "bush"}, {"cover": "half"}])
def test_a_bush_and_a_plain_area_cover_whoever_is_inside(flags):
    assert from_each_side(**tagged(rectangle(9, -1, 12, 2), **flags)) == ["half", "half", "half"]


def test_two_bushes_of_one_region_are_two_places():
    assert degree(**tagged(circle(0.5, 0.5, 6), circle(10.5, 0.5, 6), preset="bush")) == "half"


def test_what_the_attacker_stands_on_is_not_in_its_way():
    def table_from(x):
        return degree(token("A", 7, 0), **tagged(rectangle(x, -2, 10, 3), preset="furniture"))

    assert (table_from(7), table_from(7.6)) == ("none", "half")


def test_a_source_inside_a_pillar_is_not_walled_in():
    pillar = tagged(circle(0.6, 0.5, 4), preset="pillar", cover="total")
    assert degree(**pillar) == "none"
    assert ruling(scene(**pillar), area={"templates": [{"x": 60, "y": 50}]}, attacker=None).degree == "none"


def test_an_open_side_of_an_outline_hides_nothing():
    """The target stands in the mouth of a U that opens towards the attacker."""
    horseshoe = polygon((9, -1), (12, -1), (12, 2), (9, 2), (9, 1.2), (11.2, 1.2), (11.2, -0.2), (9, -0.2))
    assert ruling(scene(**tagged(horseshoe, cover="total"))).hidden == 0
    assert degree(EAST, **tagged(horseshoe, cover="total")) == "total"


def test_of_two_areas_round_the_target_the_better_counts():
    areas = [
        {"_id": key, "shapes": [rectangle(9, -1, 12, 2)], **tag(cover=cover)}
        for key, cover in (("a", "three_quarters"), ("b", "half"))
    ]
    assert degree(regions=areas) == "three_quarters"
