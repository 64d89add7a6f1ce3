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
    heights,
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


@pytest.mark.parametrize("floor", [20, -10], ids=["attic", "cellar"])
def test_a_barrier_stands_on_a_storey_that_only_the_heights_of_walls_show(floor):
    house = [wall(-3, -2, 14, -2, **heights(bottom, bottom + 9)) for bottom in (0, floor)]

    def between(elevation):
        return cast(house, token("A", 0, 0, elevation=elevation), token("T", 10, 0, elevation=elevation), castAt=floor)

    assert [ruling(between(it)).degree for it in (floor, 0)] == ["total", "none"]


def test_a_barrier_follows_what_it_stands_on_as_a_reloaded_scene_has_it():
    board = board_of(cast(castAt=20))
    floors = [it.bottom for it in board.scene.all_walls()]
    board = board.changed({"walls": {"attic": wall(-3, -2, 14, -2, _id="attic", **heights(20, 29))}}, [])
    for it in (board, board_of(export_of(board))):
        floors += [side.bottom for side in it.scene.all_walls() if side.kind == "spell"]
    assert floors == [0, 20, 20]


def test_a_barrier_stands_on_a_roof_that_it_is_wholly_on_and_between_two_rocks():
    on_a_roof = with_obstacles(cast(), obstacle(-5, -9, 15, 9, "building"))
    in_a_pass = with_obstacles(cast(), obstacle(3, -7, 7, -3, "rock"), obstacle(3, 3, 7, 7, "rock"))
    assert [ruling(it).degree for it in (on_a_roof, in_a_pass)] == ["total", "total"]


def test_a_globe_in_the_air_is_closed_beneath():
    flyer, globe = token("T", 10, 0, elevation=30), ROUND_THE_TARGET | {"elevation": 30}
    shots = [cast(flyer, token("A", 9, 0, elevation=it), area=globe, form="dome") for it in (0, 30)]
    assert [ruling(it).degree for it in shots] == ["total", "none"]


@pytest.mark.parametrize("generation", [13, 14])
def test_panels_that_snap_to_the_grid_leave_no_crack_until_one_is_gone(generation):
    def degrees(*numbers):
        starts = [{"x": 200 + 150 * it, "y": -400 + 150 * it} for it in numbers]
        rays = [RAY | it | {"_id": f"p{it['x']}", "direction": 45, "distance": 10} | barrier() for it in starts]
        lines = [LINE | it | {"rotation": 45, "length": 200} for it in starts]
        areas = {"templates": rays} if generation == 13 else {"regions": [{"_id": "p", "shapes": lines, **barrier()}]}
        return {ruling(scene(token("A", x, 3 - x), token("T", 6, -3), **areas)).degree for x in (1, 2, 3)}

    assert degrees(0, 1, 2, 3, 4) == {"total"}
    assert "total" not in degrees(0, 1, 3, 4)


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
