"""Moving, turning, reshaping and copying obstacles: each is one step of undo, however quickly they follow."""

import pytest
from playwright.sync_api import expect

from tests.editor.drivers import CanvasEditor
from tests.editor.layouts import CRATE, TABLE, corners, field, obstacle
from tests.module.maps import tile


@pytest.fixture
def editor(edit):
    return edit(field(obstacles={"table": obstacle(TABLE, name="Oak table"), "crate": obstacle(CRATE, "boulder")}))


def moved(box, dx, dy):
    return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy


def middle(shape):
    return shape.centroid.x, shape.centroid.y


def test_one_or_several_are_dragged_and_nudged(editor):
    editor.stroke((650, 300), (700, 200), (850, 150)).expect_boxes(moved(TABLE, 200, -150), CRATE)
    editor.expect_shot("No cover").press("Control+z").expect_boxes(TABLE, CRATE).expect_shot("Half cover")
    editor.stroke((650, 300)).stroke((300, 600), shift=True).stroke((300, 600), (200, 650))
    editor.expect_boxes(moved(TABLE, -100, 50), moved(CRATE, -100, 50))
    editor.press("ArrowUp", "Shift+ArrowRight").expect_boxes(moved(TABLE, 0, 40), moved(CRATE, 0, 40))
    editor.press("Control+z", "Control+z", "Control+z").expect_boxes(TABLE, CRATE)
    editor.stroke((300, 600), shift=True).expect_boxes(TABLE, role="selected")

    editor.hold((650, 300), (850, 300)).press("Escape").mouse.up()
    assert editor.expect_boxes(TABLE, CRATE).stored()["table"]["outline"] == corners(*TABLE)


def test_a_handle_and_a_key_turn_the_selection(editor):
    [ring] = editor.stroke((650, 300)).shapes("grip turn")
    editor.stroke(middle(ring), (900, 362), shift=True).expect_boxes((495, 305, 795, 395), CRATE)
    editor.press(*["r"] * 6).expect_boxes(TABLE, CRATE)
    editor.press("Shift+R", "Control+z", "Control+z")
    [table] = editor.wait().shapes("selected")
    assert table.area == pytest.approx(90 * 300, rel=0.01)
    assert table.bounds[2] - table.bounds[0] == pytest.approx(164.6, abs=0.3)


def test_corners_are_moved_added_and_removed_but_never_tangled(editor):
    def outline():
        return editor.wait().stored()["crate"]["outline"]

    editor.stroke((300, 600)).expect_count("grip corner", 4).stroke((400, 700), (500, 760))
    editor.expect_boxes(TABLE, (200, 550, 500, 760)).stroke((300, 550), (300, 450))
    editor.expect_boxes(TABLE, (200, 450, 500, 760))
    five = outline()
    assert len(five) == 5

    editor.stroke((200, 700), (450, 500))
    expect(editor.message).to_contain_text("would cross itself")
    assert outline() == five

    editor.stroke((300, 450)).press("ArrowUp").expect_boxes(TABLE, (200, 440, 500, 760))
    editor.press("Delete").expect_count("grip corner", 4).stroke((500, 760)).choose("Remove the corner")
    assert outline() == [[200, 550], [400, 550], [200, 700]]
    editor.stroke((200, 700)).press("Delete")
    expect(editor.message).to_contain_text("no corner to spare")
    editor.press("Control+z", "Control+z", "Control+z")
    assert outline() == five


def test_copies_are_obstacles_of_their_own(editor):
    editor.stroke((650, 300)).press("Control+c").hover((145, 200)).press("Control+v")
    pasted = moved(TABLE, -500, -150)
    editor.expect_boxes(TABLE, CRATE, pasted).press("Control+d").choose("Duplicate")
    editor.expect_boxes(TABLE, CRATE, pasted, moved(pasted, 50, 50), moved(pasted, 100, 100))
    assert [it.get("name") for it in editor.stored().values()].count("Oak table") == 4
    editor.press("Delete").stroke((50, 20), (350, 450)).press("Control+d").expect_cover(furniture=5, boulder=1)
    editor.press("Control+z").expect_cover(furniture=3, boulder=1)


def test_an_obstacle_on_a_tile_is_edited_where_the_tile_now_is(edit):
    then = {"x": 150, "y": 50, "width": 300, "height": 90}
    flags = {"oslona": {"obstacles": {"top": obstacle((0, 5, 300, 95), frame=then)}}}
    turned = tile("maps/plank.png", 495, 305, 300, 90, _id="plank", rotation=90, flags=flags)
    editor = edit(field(tiles=[turned, turned | {"_id": "hidden", "x": 0, "hidden": True}]))
    editor.expect_boxes(TABLE).expect_shot("Half cover").stroke((650, 300), (850, 300))
    editor.expect_boxes(moved(TABLE, 200, 0)).expect_shot("No cover").reload().expect_boxes(moved(TABLE, 200, 0))
    assert editor.stored()["plank.top"]["frame"]["rotation"] == 90


HOLD_BACK = """() => {
  const { send } = WebSocket.prototype;
  const held = [];
  WebSocket.prototype.send = function (...parts) {
    held.push(() => send.apply(this, parts));
  };
  globalThis.letThrough = () => {
    WebSocket.prototype.send = send;
    for (const sending of held) sending();
  };
}"""


def test_quick_edits_show_at_once_and_all_hold_however_slow_the_scene_is(editor):
    editor.page.evaluate(HOLD_BACK)
    editor.stroke((650, 300), (750, 300)).press("Shift+ArrowDown", "Shift+ArrowDown")
    [shown] = editor.shapes("selected")
    assert shown.bounds == pytest.approx(moved(TABLE, 100, 200), abs=4)
    assert editor.stored()["table"]["outline"] == corners(*TABLE)
    editor.press("Control+z", "Shift+ArrowLeft", "Shift+ArrowLeft", "Control+z").set("Kind", "pillar")
    editor.page.evaluate("letThrough()")
    editor.expect_boxes(moved(TABLE, 0, 100), CRATE).expect_cover(pillar=1, boulder=1)
    editor.press(*["Control+z"] * 4).expect_boxes(TABLE, CRATE).expect_cover(furniture=1, boulder=1)


WATCH_CANVAS = """() => {
  const drawing = canvas.interface.children.find(it => it.name === "oslona.outlines");
  globalThis.repainted = new Set();
  for (const event of ["childAdded", "childRemoved"]) drawing.on(event, it => repainted.add(it));
}"""
WATCH_PAGE = """() => {
  globalThis.repainted = new Set();
  new MutationObserver(records => {
    for (const { type, target, addedNodes, removedNodes } of records)
      for (const it of type === "childList" ? [...addedNodes, ...removedNodes] : [target]) repainted.add(it);
  }).observe(document.querySelector(".oslona-figures > g"), { subtree: true, childList: true, attributes: true });
}"""


def test_among_two_thousand_only_what_changes_is_painted_again(edit):
    places = [(20 * column, 500 + 7 * row) for column in range(50) for row in range(40)]
    many = {f"o{number}": obstacle((x, y, x + 15, y + 5)) for number, (x, y) in enumerate(places)}
    editor = edit(field(obstacles={"table": obstacle(TABLE)} | many))
    expect(editor.box).to_contain_text("2001 outlines give cover")
    editor.page.evaluate(WATCH_CANVAS if isinstance(editor, CanvasEditor) else WATCH_PAGE)
    editor.hover((100, 600)).hover((650, 300)).wait()
    assert editor.page.evaluate("repainted.size") == 0
    editor.stroke((650, 300)).stroke((650, 300), (700, 250), (750, 200)).press("ArrowUp").wait()
    editor.expect_boxes(moved(TABLE, 100, -110), role="selected")
    assert 0 < editor.page.evaluate("repainted.size") < 20
