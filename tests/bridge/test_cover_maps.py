"""A cover map's shade is the ruling that the token gets with its centre there, whatever its size."""

import pytest

from oslona_bridge.cli.console import finish
from oslona_bridge.engine.asking import Case, as_dropped, rule_on
from oslona_bridge.engine.cover_maps import cover_map
from oslona_bridge.engine.protocol.questions import Dragged
from oslona_bridge.engine.protocol.tactics import MapCall
from oslona_bridge.foundry.placing import place
from tests.support.layouts import board_of, circle, scene, tagged, token, wall

SHOT = Case(question={"scene": "scene", "attacker": "A", "target": "T"}, action="rwak")


def yard(size, grid=1):
    fields = {"grid": {"type": grid, "size": 100, "distance": 5}, "width": 1600, "height": 1200, "padding": 0}
    things = token("A", 0, 5), token("T", 9, 5, size), wall(7, 0, 7, 6)
    return board_of(scene(*things, **fields, **tagged(circle(6, 8, 9), preset="thick_trunk")))


def mapped(board, **options):
    return finish(cover_map(board, MapCall(scene="scene", enemies=["A"], token="T", **{"radius": 20} | options)))


def degree_on(board):
    return rule_on(board, SHOT)[1].degree.name.lower()


@pytest.mark.parametrize("grid", [0, 1, 2, 4], ids=["gridless", "squares", "hex rows", "hex columns"])
@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_shade_is_the_ruling_of_the_token_that_is_set_down_on_it(size, grid):
    board = yard(size, grid)
    found = mapped(board)
    assert found.is_large == (size > 1)
    assert {"none", "total"} < {space.degree for space in found.spaces}
    dx, dy = board.dimensions.to_pixels(*board.scene.tokens["T"].footprint.first_cell) if grid else (0, 0)
    for space in found.spaces:
        after = board.changed({"tokens": {"T": place(board, board.tokens["T"], space.x + dx, space.y + dy)}}, [])
        there = after.scene.tokens["T"]
        assert board.dimensions.to_pixels(there.x, there.y) == pytest.approx((space.x, space.y), abs=0.1)
        assert degree_on(after) == space.degree


def test_a_large_token_that_walks_onto_a_wall_is_on_the_side_that_it_came_from():
    board, on_the_wall = yard(2), {"spaces": [(700, 400)], "radius": None}
    assert degree_on(as_dropped(board, [Dragged(token="T", x=600, y=300, elevation=0)])) == "total"
    assert [space.degree for space in mapped(board, **on_the_wall, walks=True).spaces] == ["total"]
    assert [space.degree for space in mapped(board, **on_the_wall).spaces] == ["none"]

    beyond = [Dragged(token="T", x=300, y=300, elevation=0)]
    (space,) = mapped(as_dropped(board, beyond), **on_the_wall, walks=True, dragged=beyond).spaces
    assert (space.x, space.y, space.degree) == (700, 400, "total")


def test_the_picture_of_a_map_says_whose_cover_it_shows(run, saved, tmp_path):
    ogre = token("T", 7, 0, 2) | {"name": "Ogre"}
    file, picture = saved(scene(ogre, wall(5, -9, 5, 9), width=1000, height=200, padding=0)), tmp_path / "map.svg"
    assert "10 spaces with total" in run("map", file, "--from", "A", "-o", picture)[1]
    assert "of a Medium creature" in picture.read_text("utf-8")
    assert "5 spaces with total" in run("map", file, "--from", "A", "--token", "Ogre", "--radius", 5, "-o", picture)[1]
    assert "of Ogre with its centre there" in picture.read_text("utf-8")
    assert run("map", file, "--from", "A", "--token", "A", "-o", picture)[0] == 2
