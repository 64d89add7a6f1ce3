"""Drawing cover on the canvas, and changing it shape by shape. None of this needs the model."""

import pytest
from playwright.sync_api import expect

from oslona_rules.scene.obstacles import PRESETS
from tests.module.layouts import archer, orc, scene
from tests.module.panel import Panel, polygon

MISS, HIT = {"Orc": "miss 17"}, {"Orc": "hit 15"}
STROKES = {
    "Box": [[(690, 500), (600, 200)]],
    "Turned box": [[(640, 200), (690, 500)], [(600, 350)]],
    "Circle": [[(620, 350), (690, 350)]],
    "Polygon": [[(690, 200)], [(690, 500)], [(600, 350)], [(690, 200)]],
    "Brush": [[(650, 250), (650, 450)]],
    "Line": [[(690, 200), (690, 500)]],
}
DOCUMENTS = "canvas.scene.walls.size + canvas.scene.regions.size"


def test_each_tool_draws_cover_and_undo_takes_it_back(play):
    gm = play(scene(archer(), orc())).gm.aim("Archer", "Orc")
    panel = Panel(gm, "paint")
    offered = panel.box.get_by_label("Kind").locator("option:not([hidden])")
    assert offered.evaluate_all("options => options.map(option => option.value)") == list(PRESETS)
    expect(offered.filter(has_text="Boulder")).to_have_text("Boulder (three-quarters cover)")
    for tool, strokes in STROKES.items():
        panel.choose(tool)
        for stroke in strokes:
            panel.stroke(*stroke)
        gm.wait_for_texts("badges", ["Half cover, +2"])
        assert gm.js(DOCUMENTS) == 1, tool
        assert gm.js("canvas.scene.walls.filter(wall => wall.move || wall.sight || wall.light || wall.sound)") == []
        panel.press("Control+z")
        gm.wait_for_texts("badges", ["No cover"])
        assert gm.js(DOCUMENTS) == 0, tool


def test_shapes_share_a_region_and_each_is_retagged_or_removed_alone(play):
    table = play(scene(archer(), orc()))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    panel = Panel(gm, "paint").stroke((600, 200), (690, 500)).stroke((200, 600), (300, 700))
    panel.expect_cover(furniture=2)
    [region] = panel.regions()
    assert (region["visibility"], region.get("hidden"), region["flags"]) == (
        0,
        None,
        {"oslona": {"preset": "furniture"}},
    )
    assert ala.use("Bow", 16).rows == MISS

    panel = Panel(gm.reload().wait_for_status("connected"), "paint").choose("Select").stroke((650, 300))
    panel.box.get_by_label("Kind").select_option("pillar")
    panel.expect_cover(furniture=1, pillar=1)
    assert ala.use("Bow", 16).rows == {"Orc": "miss 20"}
    panel.press("Delete")
    panel.expect_cover(furniture=1)
    assert ala.use("Bow", 16).rows == HIT
    panel.choose("Undo").choose("Undo").expect_cover(furniture=2)
    assert len(panel.regions()) == 1
    assert ala.use("Bow", 16).rows == MISS


def test_undo_puts_an_older_region_back_as_it_was_and_the_gms_own_work_is_left_alone(seat):
    flags = {"oslona": {"preset": "furniture", "top": 9}}
    cart = {"name": "Cart", "flags": flags, "shapes": [{"type": "circle", "x": 200, "y": 200, "radius": 50}]}
    box = {"type": "rectangle", "x": 300, "y": 150, "width": 90, "height": 90}
    trap = {"name": "Trap", "flags": flags, "shapes": [box], "behaviors": [{"_id": "b", "type": "executeMacro"}]}
    panel = Panel(seat(scene(regions=[{**cart, "_id": "cart"}, {**trap, "_id": "trap"}])).gm, "paint")
    panel.choose("Select").stroke((100, 100), (500, 400)).choose("Remove").expect_cover(furniture=1)
    panel.choose("Undo").expect_cover(furniture=2)
    assert [{key: it[key] for key in cart} for it in panel.regions() if it["_id"] != "trap"] == [cart]


def test_drawing_needs_no_bridge_and_finding_says_that_it_does(seat):
    gm = seat(scene(grid={"type": 2, "size": 100, "distance": 5, "units": "ft"})).open("gm", stored={"greeted": True})
    panel = Panel(gm)
    expect(panel.message).to_contain_text("needs Oslona's bridge")
    panel.choose("Brush").stroke((100, 58), (300, 58)).expect_cover(furniture=1)
    assert polygon(panel.regions()[0]["shapes"][0]["points"]).bounds == (50, 0, 350, 115)


def test_foundry_keeps_the_right_button_and_gets_the_left_one_back(seat):
    gm = seat(scene()).gm
    panel = Panel(gm, "paint").choose("Polygon").stroke((100, 100)).stroke((300, 100))
    panel.mouse.click(400, 400, button="right")
    assert gm.js("canvas.presses") == [2]
    panel.press("Escape")
    expect(panel.box).to_be_visible()
    panel.press("Escape")
    expect(panel.box).to_be_hidden()
    panel.mouse.click(400, 400)
    assert (gm.js("canvas.presses"), gm.js(DOCUMENTS)) == ([2, 0], 0)


def test_a_polygon_that_crosses_itself_can_be_mended(seat):
    panel = Panel(seat(scene()).gm, "paint").choose("Polygon")
    for corner in [(100, 100), (400, 400), (400, 100), (100, 300)]:
        panel.stroke(corner)
    panel.press("Enter")
    expect(panel.message).to_contain_text("crosses itself")
    panel.press("Backspace")
    panel.press("Enter")
    panel.expect_cover(furniture=1)
    expect(panel.message).to_be_hidden()


def test_an_outline_that_foundry_does_not_save_is_proposed_again(seat):
    gm = seat(scene()).gm
    gm.js("globalThis.veto = Hooks.on('preCreateRegion', () => false)")
    panel = Panel(gm, "paint").stroke((100, 100), (300, 300))
    expect(panel.button("Accept all (1)")).to_be_visible()
    expect(panel.message).to_contain_text("did not save")
    gm.js("Hooks.off('preCreateRegion', veto)")
    panel.choose("Accept all (1)").expect_cover(furniture=1)


@pytest.mark.parametrize("dnd5e", [5, 6])
def test_cover_stays_on_the_storey_that_it_was_drawn_on(seat, dnd5e):
    levels = [{"_id": "ground"}, {"_id": "loft", "name": "Loft", "elevation": {"bottom": 20, "top": 40}}]
    flags = {"levels": {"sceneLevels": [["20", "40", "Loft"]]}}
    gm = seat(scene(archer(level="ground"), orc(level="ground"), levels=levels, flags=flags), dnd5e=dnd5e).gm
    panel = Panel(gm, "paint")
    if dnd5e == 5:
        panel.box.get_by_label("Storey").select_option(label="Loft")
    else:
        gm.js("canvas.view(canvas.scene, canvas.scene.levels.get('loft'))")
    panel.choose("Box").stroke((600, 200), (690, 500)).expect_cover(furniture=1)
    assert gm.aim("Archer", "Orc").use("Bow", 16).rows == HIT
    gm.change("Promise.all(canvas.scene.tokens.map(token => token.update({ elevation: 20, level: 'loft' })))")
    assert gm.use("Bow", 16).rows == MISS
