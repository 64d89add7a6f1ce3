"""Drawing obstacles, and saying what they are. None of this needs the model."""

import pytest
from playwright.sync_api import expect

from oslona_rules.scene.obstacles import PRESETS
from tests.editor.layouts import CRATE, TABLE, field, obstacle
from tests.module.layouts import archer, orc

STROKES = {
    "Box": [[(690, 500), (600, 200)]],
    "Turned box": [[(640, 200), (690, 500)], [(600, 350)]],
    "Circle": [[(620, 350), (690, 350)]],
    "Polygon": [[(690, 200)], [(690, 500)], [(600, 350)], [(690, 200)]],
    "Brush": [[(650, 250), (650, 450)]],
    "Line": [[(690, 200), (690, 500)]],
}


def test_each_tool_draws_cover_that_undo_takes_back_and_redo_brings_again(edit):
    editor = edit(field())
    for name in ("Undo", "Redo"):
        expect(editor.button(name)).to_be_disabled()
    for tool, strokes in STROKES.items():
        editor.choose(tool)
        for stroke in strokes:
            editor.stroke(*stroke)
        editor.expect_cover(furniture=1).expect_shot("Half cover")
        editor.press("Control+z").expect_cover().expect_shot("No cover")
    editor.press("Control+y").expect_cover(furniture=1).choose("Undo").expect_cover()
    editor.choose("Redo").expect_cover(furniture=1)
    assert [len(it["outline"]) for it in editor.stored().values()] == [2]
    editor.choose("Select").stroke((692, 250)).press("Delete").expect_cover()


def test_the_kind_and_the_degree_are_chosen_before_drawing(edit):
    editor = edit(field()).choose("Box")
    assert set(editor.field("Kind").locator("option").evaluate_all("all => all.map(it => it.value)")) > set(PRESETS)
    editor.set("Kind", "boulder")
    expect(editor.field("Degree")).to_have_value("three_quarters")
    editor.stroke(CRATE[:2], CRATE[2:]).set("Kind", "pillar").set("Degree", "total").stroke(TABLE[:2], TABLE[2:])
    editor.expect_cover(boulder=1, pillar=1).expect_shot("Total cover")


def test_each_obstacle_is_retagged_or_removed_alone_on_any_later_day(edit):
    editor = edit(field()).choose("Box").stroke(TABLE[:2], TABLE[2:]).stroke(CRATE[:2], CRATE[2:])
    editor.expect_cover(furniture=2).reload().stroke((650, 300)).set("Kind", "pillar")
    editor.expect_cover(furniture=1, pillar=1).expect_shot("Three-quarters cover")
    editor.press("Delete").expect_cover(furniture=1).expect_shot("No cover")
    editor.choose("Undo", "Undo").expect_cover(furniture=2).expect_shot("Half cover")


def test_the_panel_shows_a_taught_degree_and_another_kind_clears_it(edit):
    bare = {"outline": [[100, 100], [300, 100]], "cover": "half"}
    taught = obstacle(TABLE, cover="three_quarters", top=9)
    editor = edit(field(obstacles={"taught": taught, "crate": obstacle(CRATE), "bare": bare})).stroke((650, 300))
    expect(editor.field("Kind")).to_have_value("furniture")
    expect(editor.field("Degree")).to_have_value("three_quarters")
    editor.expect_shot("Three-quarters cover").set("Kind", "narrow_trunk")
    expect(editor.field("Degree")).to_have_value("half")
    assert editor.expect_shot("Half cover").stored()["taught"] == obstacle(TABLE, "narrow_trunk", top=9)

    editor.stroke((200, 100))
    expect(editor.field("Kind").locator("option:checked")).to_have_text("Object")
    editor.stroke((50, 50), (950, 750))
    expect(editor.field("Kind").locator("option:checked")).to_have_text("Various")
    editor.set("Degree", "total").expect_shot("Total cover")
    assert {it["cover"] for it in editor.stored().values()} == {"total"}
    editor.set("Kind", "bush").expect_cover(bush=3).press("Control+z", "Control+z").expect_shot("Half cover")


def test_a_name_goes_to_the_obstacle_that_it_was_typed_for(edit):
    editor = edit(field(obstacles={"table": obstacle(TABLE), "crate": obstacle(CRATE)})).stroke((650, 300))
    editor.field("Name").press_sequentially("<b>Oak crx")
    editor.press("Backspace").stroke((300, 600))
    expect(editor.field("Name")).to_have_value("")
    editor.field("Name").fill("Skrzynia")
    editor.press("Enter", "ArrowRight").expect_boxes(TABLE, (210, 550, 410, 700))
    assert {key: it["name"] for key, it in editor.stored().items()} == {"table": "<b>Oak cr", "crate": "Skrzynia"}


def test_a_polygon_that_crosses_itself_can_be_mended_and_escape_drops_a_half_drawn_one(edit):
    editor = edit(field()).choose("Polygon").stroke((500, 100)).stroke((800, 100)).press("Escape")
    for corner in [(100, 100), (400, 400), (400, 100), (100, 300)]:
        editor.stroke(corner)
    editor.press("Enter")
    expect(editor.message).to_contain_text("crosses itself")
    editor.press("Backspace", "Enter").expect_boxes((100, 100, 400, 400))
    expect(editor.message).to_be_empty()


def test_a_shape_of_an_older_region_is_edited_alone_and_the_gms_own_work_is_left(edit):
    flags = {"oslona": {"preset": "furniture", "height": 3.5}}
    shapes = [
        {"type": "polygon", "points": [600, 200, 690, 200, 690, 500, 600, 500]},
        {"type": "polygon", "points": [200, 550, 400, 550, 400, 700, 200, 700]},
    ]
    square = {"type": "rectangle", "x": 300, "y": 50, "width": 90, "height": 90}
    trap = {"_id": "trap", "flags": flags, "shapes": [square], "behaviors": [{"_id": "b", "type": "executeMacro"}]}
    older = {"_id": "props", "name": "Furniture", "color": "#7b4fc9", "flags": flags, "shapes": shapes}
    editor = edit(field(regions=[older, trap])).expect_labels("Furniture 3.5 ft")
    editor.expect_boxes(TABLE, CRATE).stroke((650, 300)).set("Kind", "glass").expect_shot("Total cover")
    editor.choose("Remove").expect_boxes(CRATE).expect_shot("No cover")
    editor.choose("Undo", "Undo").expect_boxes(TABLE, CRATE).expect_cover(furniture=2).expect_shot("Half cover")


LEVELS = [
    {"_id": "ground", "name": "Ground", "elevation": {"bottom": 0, "top": 20}},
    {"_id": "loft", "name": "Loft", "elevation": {"bottom": 20, "top": 40}},
]
BANDS = {"levels": {"sceneLevels": [["0", "20", "Ground"], ["20", "40", "Loft"]]}}


@pytest.mark.parametrize(
    ("storeys", "on_the_loft"), [({"levels": LEVELS}, {"levels": ["loft"]}), ({"flags": BANDS}, {"floor": 20})]
)
def test_cover_stays_on_the_storey_that_it_was_drawn_or_pasted_on(edit, storeys, on_the_loft):
    upstairs = {"elevation": 20} | ({"level": "loft"} if "levels" in storeys else {})
    editor = edit(field([archer(**upstairs), orc(**upstairs)], **storeys)).turn_to("Ground")
    editor.choose("Box").stroke(TABLE[:2], TABLE[2:]).choose("Select").stroke((650, 300)).press("Control+c").wait()
    [below] = editor.stored()
    editor.turn_to("Loft").expect_boxes().expect_shot("No cover")
    editor.hover((645, 350)).press("Control+v").expect_boxes(TABLE).expect_shot("Half cover")
    [above] = [it for key, it in editor.stored().items() if key != below]
    assert {key: it for key, it in above.items() if key in ("levels", "floor", "ceiling")} == on_the_loft
