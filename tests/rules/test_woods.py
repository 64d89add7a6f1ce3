"""Branches count by depth. A stands at 0,0 and T at 10,0, unless they are given."""

import pytest

from tests.support.layouts import circle, obstacle, ruling, scene, tagged, token, with_obstacles


def wood(left, right, preset="foliage", **keys):
    return obstacle(left, -5, right, 5, preset, **keys)


DENSE = {"cover": "three_quarters"}


@pytest.mark.parametrize(
    ("woods", "expected"),
    [
        ([wood(3, 6)], "half"),
        ([wood(3, 5.9)], "none"),
        ([wood(2, 3), wood(4, 5), wood(6, 7)], "half"),
        ([wood(3, 5), wood(3.5, 5.5)], "none"),
        ([wood(-5, 3.9)], "none"),
        ([wood(-5, 4)], "half"),
        ([wood(9, 15)], "none"),
        ([wood(1, 9, "canopy")], "none"),
        ([wood(2, 4), obstacle(8, 0.45, 9.4, 0.55, "bush")], "half"),
        ([wood(-5, 15)], "half"),
        ([wood(1, 10, **DENSE)], "three_quarters"),
        ([wood(1, 9.9, **DENSE)], "half"),
        ([wood(1, 5), wood(5, 15, **DENSE)], "half"),
    ],
    ids=[
        *("15 ft", "less", "three crowns", "overlaps", "own space", "past own space", "standing in it", "under crowns"),
        *("with a bush", "deep", "dense", "dense but shallow", "partly dense"),
    ],
)
def test_branches_count_by_depth(by_both, woods, expected):
    assert by_both(with_obstacles(scene(), *woods)) == expected


def test_a_ruling_tells_the_depth():
    account = ruling(with_obstacles(scene(), wood(2, 8)))
    assert [(it.kind, it.feet) for it in account.steps] == [("geometry", None), ("woods", 30)]
    assert [it.kind for it in account.deciders] == ["foliage"]


def test_a_line_along_the_seam_of_two_woods_is_in_the_wood(by_both):
    halves = obstacle(2, -5, 8, 0.5, "foliage"), obstacle(2, 0.5, 8, 5, "foliage")
    assert by_both(with_obstacles(scene(), *halves)) == "half"


def test_a_flyer_looks_over_foliage_and_through_crowns(by_both):
    flyers = token("A", 0, 0, elevation=25), token("T", 10, 0, elevation=25)
    assert by_both(with_obstacles(scene(*flyers), wood(1, 9))) == "none"
    assert by_both(with_obstacles(scene(*flyers), wood(1, 9, "canopy"))) == "half"
    assert by_both(with_obstacles(scene(*flyers), wood(1, 9, height=40))) == "half"


@pytest.mark.parametrize("ends", ["AT", "TA"])
def test_a_crown_counts_straight_up_and_down(by_both, ends):
    above, below = ends
    assert (
        by_both(with_obstacles(scene(token(above, 0, 0, elevation=60), token(below, 0, 0)), wood(-3, 3, "canopy")))
        == "half"
    )


def test_a_wood_follows_the_ground(by_both):
    plateau, ends = obstacle(-2, -20, 30, 20, None, ground=30), (token("A", 0, 0), token("T", 10, 0))
    assert by_both(with_obstacles(scene(*ends), plateau, wood(-20, 8))) == "half"
    assert by_both(with_obstacles(scene(*ends), plateau, wood(-20, 8, "canopy"))) == "none"
    gorge = obstacle(1, -20, 10, 20, None, ground=-25)
    assert by_both(with_obstacles(scene(*ends), gorge, wood(2, 8))) == "none"
    assert by_both(with_obstacles(scene(*ends), gorge, wood(2, 8, "canopy"))) == "half"


def test_branches_count_for_a_save_from_the_areas_origin():
    source = with_obstacles(scene(), wood(3, 7))
    assert [ruling(source, area={"templates": [{"x": x, "y": 50}]}).degree for x in (100, 600)] == ["half", "none"]


def test_a_creature_tucks_in_behind_a_trunk_in_the_far_corner_of_a_diagonal_space(by_both):
    ends = token("A", 0, 0), token("T", 10, 10)
    assert by_both(scene(*ends, **tagged(circle(9.1, 9.1, 1.5), preset="narrow_trunk"))) == "half"
    assert ruling(scene(*ends, **tagged(circle(8.8, 8.8, 1.5), preset="narrow_trunk"))).degree == "none"


def test_a_thicket_that_follows_the_ground_is_still_one_thicket(by_both):
    step, thicket = obstacle(2, -20, 30, 20, None, ground=1), wood(-5, 15, "bush")
    assert by_both(with_obstacles(scene(token("A", 0, 0), token("T", 2, 0)), step, thicket)) == "none"
    assert by_both(with_obstacles(scene(token("A", -9, 0), token("T", -4, 0)), step, thicket)) == "half"
