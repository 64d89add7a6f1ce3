"""What only Foundry's adapter has to get right: its buttons, its tiles, its storeys, and working with no bridge."""

import pytest
from playwright.sync_api import expect

from tests.editor.drivers import CanvasEditor
from tests.editor.layouts import GRID, TABLE, field, furnished
from tests.module.layouts import archer, orc, wall
from tests.module.maps import plain, tile, upload

MISS, HIT = {"Orc": "miss 17"}, {"Orc": "hit 15"}


def test_drawn_cover_reaches_a_players_roll_and_is_neither_a_region_nor_a_wall(seat):
    table = seat(field())
    editor, ala = CanvasEditor(table.gm), table.ala.aim("Archer", "Orc")
    editor.stroke(TABLE[:2], TABLE[2:]).choose("Line").stroke((100, 100), (300, 100)).expect_cover(furniture=2)
    table.catch_up()
    assert ala.use("Bow", 16).rows == MISS
    assert table.gm.js("canvas.scene.walls.size + canvas.scene.regions.size") == 0
    editor.choose("Select").stroke((650, 300)).choose("Remove").expect_cover(furniture=1)
    table.catch_up()
    assert ala.use("Bow", 16).rows == HIT


def test_drawing_needs_no_bridge_and_finding_says_that_it_does(seat):
    editor = CanvasEditor(seat(field(grid=GRID | {"type": 2})).open("gm", stored={"greeted": True}), "find")
    expect(editor.message).to_contain_text("needs Oslona's bridge")
    editor.choose("Brush").stroke((100, 58), (300, 58)).expect_cover(furniture=1)
    assert [it.bounds for it in editor.shapes("obstacle")] == [(50, 0, 350, 115)]
    editor.choose("Select").stroke((200, 58)).press("Delete").expect_cover().press("Control+z").expect_cover(
        furniture=1
    )


def test_foundry_keeps_the_right_button_and_gets_the_left_one_back(seat):
    editor = CanvasEditor(gm := seat(field()).gm).choose("Polygon").stroke((100, 100)).stroke((300, 100))
    editor.stroke((400, 400), button="right")
    assert gm.js("canvas.presses") == [2]
    expect(editor.press("Escape").box).to_be_visible()
    expect(editor.press("Escape").box).to_be_hidden()
    editor.stroke((400, 400))
    assert (gm.js("canvas.presses"), editor.stored()) == ([2, 0], {})


def test_an_outline_that_foundry_does_not_save_can_be_tried_again(seat):
    gm = seat(field()).gm
    gm.js("globalThis.veto = Hooks.on('preUpdateScene', () => false)")
    editor = CanvasEditor(gm).stroke(TABLE[:2], TABLE[2:])
    expect(editor.message).to_contain_text("refused a change")
    editor.expect_boxes().tab.js("Hooks.off('preUpdateScene', veto)")
    editor.choose("Try again").expect_boxes(TABLE)


@pytest.mark.parametrize("dnd5e", [5, 6])
def test_cover_that_was_found_on_a_tile_follows_it(seat, dnd5e):
    gm = seat(furnished(), dnd5e=dnd5e).gm
    editor = CanvasEditor(gm, "find").wait().expect_count("proposal", 3)
    [shape] = [it for it in editor.proposals() if it.area > 20_000]
    *_, right, bottom = shape.bounds
    editor.stroke((shape.centroid.x, shape.centroid.y)).press("Enter").expect_boxes(shape.bounds)

    def update(**fields):
        gm.change("canvas.scene.tiles.get('oak_table').update(it)", fields)
        return editor

    update(x=600 + 690 - right, y=200 + 500 - bottom).expect_boxes(TABLE).expect_shot("Half cover")
    update(rotation=90).expect_boxes((495, 305, 795, 395))
    update(rotation=0, hidden=True).expect_boxes().expect_shot("No cover")
    update(hidden=False).expect_shot("Half cover")
    source = gm.js("canvas.scene.tiles.get('oak_table').toObject()")
    gm.do("create", "Tile", source | {"_id": "copy", "x": source["x"] + 250})
    editor.expect_boxes(TABLE, (850, 200, 940, 500))
    gm.change("canvas.scene.deleteEmbeddedDocuments('Tile', ['oak_table'])")
    editor.expect_boxes((850, 200, 940, 500)).expect_shot("No cover").expect_count("proposal", 2)


@pytest.mark.own_process
def test_a_lost_bridge_loses_no_proposal(seat, bridge):
    editor = CanvasEditor(gm := seat(furnished(), bridge=bridge).gm, "find").wait().expect_count("proposal", 3)
    editor.choose("Done")
    expect(gm.notices.filter(has_text="3 proposals that you have not accepted give no cover")).to_be_visible()
    bridge.kill()
    editor = CanvasEditor(gm.wait_for_status("off"), "find").choose("Find cover")
    expect(editor.message).to_contain_text("needs Oslona's bridge")
    editor.choose("Accept all (3)").expect_cover(furniture=2, pillar=1)


def test_a_second_gm_finds_cover_in_polish_on_a_scene_that_nobody_else_views(seat):
    table = seat(field(_id="other"), furnished())
    table.gm.wait_for_status("connected")
    cogm = table.open("cogm", stored={"code": table.bridge.code}, language="pl").wait_for_status("connected")
    cogm.js("canvas.view(game.scenes.get('field'))")
    editor = CanvasEditor(cogm, "find")
    expect(editor.choose("Lista").rows.filter(has_text="Filar")).to_have_count(1)
    editor.choose("Przyjmij wszystkie (3)").expect_cover(furniture=2, pillar=1)


def test_with_levels_layer_tool_open_a_box_is_one_obstacle_on_the_storey_that_it_shows(seat):
    gm = seat(field(flags={"levels": {"sceneLevels": [["10", "20", "Upstairs"], ["20", "30"]]}}), modules=["levels"]).gm
    for storey in ({"floor": 10, "ceiling": 20}, {"floor": 0, "ceiling": 10}):
        editor = CanvasEditor(gm).stroke(TABLE[:2], TABLE[2:]).expect_boxes(TABLE)
        assert [{key: it[key] for key in storey} for it in editor.stored().values()] == [storey]
        assert gm.js("canvas.scene.walls.size + canvas.scene.regions.size") == 0
        editor.press("Control+z").expect_cover().choose("Done")
        gm.js("CONFIG.Levels.UI.rangeEnabled = false")


def test_a_storey_that_only_its_walls_show_has_its_own_cover_and_picture(seat, host):
    upstairs = wall(0, 0, 10, 0) | {"flags": {"wall-height": {"bottom": 15, "top": 30}}}
    boards = tile(upload(host, "boards.png", plain("brown")), 0, 0, 1000, 800, elevation=15)
    editor = CanvasEditor(seat(field([archer(elevation=15), orc(elevation=15)], walls=[upstairs], tiles=[boards])).gm)
    expect(editor.choose("Find cover").message).to_contain_text("no picture here")
    editor.stroke(TABLE[:2], TABLE[2:]).expect_shot("No cover").turn_to("Elevation 15").expect_boxes()
    editor.choose("Box").stroke(TABLE[:2], TABLE[2:]).expect_shot("Half cover")
    expect(editor.choose("Find cover").button("Not now")).to_be_visible()
