"""What a fight does to a scene, in files: destroyed things, and the barriers of spells."""

import pytest

from oslona_bridge.engine.cover_maps import overlay
from oslona_bridge.finding.candidates import KnownCover
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_bridge.foundry.board import Board, export_of, layout_of
from oslona_bridge.foundry.placing import place
from oslona_bridge.pictures.drawing import drawing_of
from oslona_rules.geometry.shapes import polygon
from tests.bridge.test_cover_maps import degree_on, mapped
from tests.support.layouts import (
    board_of,
    ground,
    obstacle,
    rectangle,
    ruling,
    scene,
    tag,
    tagged,
    token,
    wall,
    with_obstacles,
)

TABLE = obstacle(9, -0.5, 9.9, 1.5)
TABLES = {
    "obstacle": lambda **own: with_obstacles(scene(), TABLE | own),
    "region": lambda **own: scene(**tagged(rectangle(9, -0.5, 9.9, 1.5), preset="furniture", **own)),
    "tile": lambda **own: scene(
        tiles=[{"_id": "t", "x": 900, "y": -50, "width": 90, "height": 200, **tag(preset="furniture", **own)}]
    ),
}
RAY = {"t": "ray", "x": 500, "y": -500, "direction": 90, "distance": 50, "width": 5}
LINE = {"type": "line", "x": 500, "y": -500, "rotation": 90, "length": 1000, "width": 100}
ROUND_THE_TARGET = {"t": "circle", "x": 1050, "y": 50, "distance": 10}


def barrier(**own):
    return tag(barrier={"cover": "total", "feet": 10, "name": "Wall of Stone"} | own)


def cast(*things, area=RAY, **own):
    return scene(*things, templates=[{"_id": "spell", **area, **barrier(**own)}])


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_destroyed_thing_gives_nothing_and_a_search_still_knows_it(table):
    assert [ruling(it).degree for it in (table(), table(destroyed=True))] == ["half", "none"]
    assert KnownCover(SearchedStorey(board_of(table(destroyed=True)))).has(polygon(TABLE["outline"]))


def test_a_destroyed_wall_gives_nothing():
    assert ruling(scene(wall(5, -5, 5, 5, **tag(preset="palisade", destroyed=True)))).degree == "none"


@pytest.mark.parametrize("source", [cast(), scene(regions=[{"_id": "spell", "shapes": [LINE], **barrier()}])])
def test_a_barrier_counts_in_a_file_and_in_the_scene_that_the_log_keeps(source, lines, saved):
    (line,) = lines("check", saved(export_of(board_of(source))), "--from", "A", "--to", "T", "--json")
    assert (line["degree"], "Wall of Stone" in line["reason"]) == ("total", True)
    assert b"Wall of Stone" in layout_of(board_of(source))
    assert ruling(source, own_barriers=["spell"]).degree == "none"
    assert not board_of(source).before_any_fight().scene.all_walls()


@pytest.mark.parametrize(
    ("source", "degree"),
    [
        (cast(token("A", 0, 0, elevation=40)), "none"),
        (cast(token("A", 4, 0), cover="three_quarters"), "three_quarters"),
        (cast(area=RAY | {"hidden": True}), "none"),
        (cast(area=RAY | {"elevation": 20}), "none"),
        (with_obstacles(cast(), ground(-5, -9, 15, 9, 20)), "total"),
        (cast(token("A", 9, 0, elevation=60), area=ROUND_THE_TARGET, form="ring"), "none"),
        (cast(token("A", 9, 0, elevation=60), area=ROUND_THE_TARGET, form="dome"), "total"),
        (cast(token("A", 9, 0), area=ROUND_THE_TARGET, form="dome"), "none"),
        (cast(area=ROUND_THE_TARGET, form="dome"), "total"),
        (cast(area={"t": "rect", "x": 900, "y": -100, "direction": 45, "distance": 21.2}, form="dome"), "total"),
        (cast(area={"t": "ray", "x": 900, "y": 50, "distance": 15, "width": 15}, form="dome"), "total"),
        (cast(area=RAY | {"distance": 0}), "none"),
        (cast(area=ROUND_THE_TARGET | {"distance": 0}, form="dome"), "none"),
    ],
    ids=[
        *("from above", "no own cover", "hidden", "in the air", "on a hill", "into a ring", "onto a dome"),
        *("within a dome", "at a dome", "box", "turned box", "no length", "no radius"),
    ],
)
def test_a_barrier_has_its_height_and_its_form(source, degree):
    assert ruling(source).degree == degree


def test_a_barrier_stands_on_its_casters_storey_and_is_measured_in_feet():
    upstairs = [token(name, x, 0, elevation=6) for name, x in (("A", 0), ("T", 10))]
    storeys = {"flags": {"levels": {"sceneLevels": [[0, 6, "Hall"], [6, 12, "Attic"]]}}}
    metric = storeys | {"grid": {"type": 1, "size": 100, "distance": 1.5, "units": "m"}}
    degrees = [ruling(cast(*upstairs, area=RAY | {"distance": 15}, castAt=at) | metric).degree for at in (0, 6)]
    assert degrees == ["none", "total"]


def test_a_dome_is_drawn_in_pictures_and_left_to_foundry_in_the_overlay():
    board = board_of(cast(area=ROUND_THE_TARGET, form="dome"))
    assert ({it.kind for it in drawing_of(board).walls}, overlay(board).regions) == ({"spell"}, {})


def test_a_barrier_that_cannot_be_read_is_named_and_other_templates_are_never_read():
    source, warnings = cast(feet="tall"), []
    source["templates"] += [{"_id": "fireball", "x": "?"}, 7]
    assert (Board.load(source, warnings).scene.all_walls(), len(warnings)) == ([], 1)


@pytest.mark.parametrize(
    "source",
    [
        cast(token("A", 4, 0), cover="three_quarters"),
        cast(token("A", 6, 0, elevation=40), area=ROUND_THE_TARGET, form="dome"),
    ],
    ids=["beside the attacker", "from above a dome"],
)
def test_a_cover_map_shades_what_a_barrier_gives(source):
    board = board_of(source)
    spaces = mapped(board, radius=40).spaces
    assert len({it.degree for it in spaces}) > 1
    for space in spaces:
        there = place(board, board.tokens["T"], space.x, space.y)
        assert degree_on(board.changed({"tokens": {"T": there}}, [])) == space.degree
