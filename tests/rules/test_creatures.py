"""Which tokens give cover, how tall they are, and which side of a wall they are on."""

import pytest

from tests.support.layouts import board_of, degree, fence, ruling, scene, tag, token


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"fixed_ac": 0}, "none"),
        ({"custom_type": "Illusion"}, "none"),
        ({"custom_type": " illusion"}, "none"),
        ({"fixed_ac": 12}, "half"),
        ({"custom_type": "Spirit"}, "half"),
    ],
)
def test_a_conjured_light_or_an_illusion_is_no_obstacle(facts, expected):
    assert degree(token("B", 5, 0, actor=facts)) == expected


def test_an_illusion_gives_what_the_gm_has_tagged_it_with():
    assert degree(token("B", 5, 0, actor={"fixed_ac": 0}, **tag(cover="half"))) == "half"


@pytest.mark.parametrize("death", [{"statuses": ["dead"]}, {"hp": 0}])
@pytest.mark.parametrize("width", [3, 4])
def test_a_dead_giant_counts_as_it_would_prone(width, death):
    dead, prone = (ruling(scene(token("B", 6, -1, width, actor=it))) for it in (death, {"statuses": ["prone"]}))
    assert (dead.degree, dead.hidden) == (prone.degree, prone.hidden)
    assert dead.degree == "half"


@pytest.mark.parametrize(("width", "facts"), [(2, {}), (3, {"size": "lg"}), (4, {"custom_type": "Illusion"})])
def test_a_smaller_corpse_is_no_obstacle_and_nor_is_a_spent_illusion(width, facts):
    assert degree(token("B", 6, -0.5, width, statuses=["dead"], actor=facts)) == "none"


@pytest.mark.parametrize(
    ("distance", "units", "width", "feet_tall"),
    [
        (5, "ft", 0.5, 1.5),
        (5, "ft", 2, 10),
        (10, "ft", 0.5, 6),
        (10, "ft", 1, 6),
        (10, "ft", 1.5, 15),
        (2.5, "ft", 1, 6),
        (2.5, "ft", 2, 6),
        (2.5, "ft", 4, 10),
        (3, "m", 0.5, 6),
    ],
)
def test_without_an_actor_size_follows_the_width_in_feet(distance, units, width, feet_tall):
    board = board_of(scene(token("B", 5, 5, width), grid={"distance": distance, "units": units}))
    assert board.scene.tokens["B"].height == feet_tall


@pytest.mark.parametrize(
    ("trail", "expected"),
    [
        ([[1000, 0]], ("total", False)),
        ([[800, 0]], ("none", False)),
        ([[900, 100], [1000, 100], [800, 100]], ("total", False)),
        ([], ("none", True)),
    ],
    ids=["from behind", "from the front", "along the wall", "unknown"],
)
def test_a_token_astride_a_wall_is_on_the_side_that_it_came_from(trail, expected):
    account = ruling(scene(token("T", 9, 0, 2, trail=trail), fence(10)))
    assert (account.degree, account.close_call) == expected


@pytest.mark.parametrize("elevation", [0, 10, -10])
def test_of_two_creatures_squarely_in_the_way_the_one_nearer_the_target_is_named(elevation):
    places = {"A": (0, 0), "B": (1, 1), "C": (2, 2), "T": (15, 14)}
    account = ruling(scene([token(key, x, y, elevation=elevation) for key, (x, y) in places.items()]))
    assert (account.steps[-1].kind, account.deciders[0].id) == ("in_the_way", "C")
