from itertools import product
from math import dist, sqrt

import pytest

from oslona_bridge.foundry.placing import new_token, place
from oslona_rules.geometry.plane import Bounds
from tests.support.layouts import board_of, degree, fence, heights, scene, token


def grid(kind=1, size=100, distance=5, units="ft"):
    return {"grid": {"type": kind, "size": size, "distance": distance, "units": units}}


@pytest.mark.parametrize(
    ("distance", "units", "three_feet"),
    [
        (5, "Feet", 3),
        (5, "stóp", 3),
        (5, "ФТ.", 3),
        (1.5, " M", 0.9),
        (3, "metry", 0.9),
        (2, "yd", 1),
        (1, "", 0.6),
        (2, "Schritt", 1.2),
    ],
)
def test_a_three_foot_wall_in_any_units(distance, units, three_feet):
    board = board_of(scene(fence(10, **heights(0, three_feet)), **grid(distance=distance, units=units)))
    assert board.scene.all_walls()[0].top == pytest.approx(3)
    assert degree(fence(10, **heights(0, three_feet)), **grid(distance=distance, units=units)) == "half"


@pytest.mark.parametrize(
    ("kind", "centres"),
    [
        (2, [(0, 57.74), (50, 144.34), (100, 57.74)]),
        (3, [(50, 57.74), (0, 144.34), (150, 57.74)]),
        (4, [(57.74, 0), (57.74, 100), (144.34, 50)]),
        (5, [(57.74, 50), (57.74, 150), (144.34, 0)]),
    ],
)
def test_the_four_hex_grids(kind, centres):
    board = board_of(scene(**grid(kind)))
    for (row, column), expected in zip([(0, 0), (1, 0), (0, 1)], centres, strict=True):
        assert board.dimensions.to_pixels(*board.scene.grid.centre(row, column)) == pytest.approx(expected, abs=0.1)
        placed = board.changed(
            {"tokens": {"N": place(board, new_token("N", "N"), expected[0] + 20, expected[1] - 20)}}, []
        ).scene.tokens["N"]
        assert board.dimensions.to_pixels(placed.x, placed.y) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("kind", [2, 4])
@pytest.mark.parametrize(
    ("size", "shape", "hexes"),
    [(1, 4, 1), (0.5, 0, 1), (2, 0, 3), (2, 1, 3), (3, 0, 7), (4, 0, 12), (3, 2, 6), (3, 4, 8), (3, 5, 7)],
)
def test_large_tokens_on_hexes(kind, size, shape, hexes):
    footprint = board_of(scene(token("A", 0, 0, size, shape=shape), **grid(kind))).scene.tokens["A"].footprint
    assert len(footprint.cells) == hexes
    for centre in footprint.cell_centres if hexes > 1 else ():
        assert sorted(dist(centre, other) for other in footprint.cell_centres)[1] == pytest.approx(5)


def test_an_old_hex_map_measures_from_point_to_point():
    old = scene(grid=100, gridType=2, gridDistance=5, gridUnits="ft")
    assert board_of(old).dimensions.feet_per_pixel == pytest.approx(5 / (100 * sqrt(3) / 2))


@pytest.mark.parametrize("kind", range(6))
def test_a_creature_between_gives_half_on_every_grid(kind):
    assert degree(token("B", 5, 0), **grid(kind)) == "half"
    assert degree(token("B", 5, 1.2), **grid(kind)) == "none"


def test_a_round_token_on_a_gridless_map_has_no_corners_to_lean_from():
    def seen_from(shape):
        return degree(token("A", 0, 0, shape=shape), token("T", 10, 10), {"c": [80, 160, 160, 80]}, **grid(0))

    assert (seen_from(4), seen_from(0)) == ("none", "total")


@pytest.mark.parametrize("kind", [2, 5])
def test_a_token_of_any_size_and_shape_has_a_sound_outline_on_hexes(kind):
    for size, shape in product([*range(1, 10), 0.25, 1.5], range(6)):
        giant = token("T", 12, -size / 2, size, shape=shape)
        assert degree(giant, fence(5), **grid(kind, distance=1, units="")) == "total"
        assert degree(giant, **grid(kind, distance=1.5, units="m")) == "none"


@pytest.mark.parametrize("kind", range(1, 6))
def test_the_spaces_of_a_grid_are_those_that_steps_lead_to(kind):
    spaces, bounds = board_of(scene(**grid(kind))).scene.grid, Bounds(-12, -8, 21, 14)

    def rounded(points):
        return {(round(x, 6), round(y, 6)) for x, y in points}

    reached = {spaces.centre(0, 0)}
    for _ in range(7):
        reached |= {(x + dx, y + dy) for x, y in reached for dx, dy in spaces.steps()}
    assert rounded(spaces.centres(bounds)) == rounded(it for it in reached if bounds.holds(*it))
    assert len(rounded(spaces.steps())) == (8 if kind == 1 else 6)
