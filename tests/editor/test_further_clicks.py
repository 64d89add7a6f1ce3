"""Adding to an outline and taking from it by clicks. Each click here finds a space, or else two of them."""

import pytest
from playwright.sync_api import expect
from shapely import Polygon, box

from tests.editor.layouts import as_png, field, obstacle
from tests.editor.scripted import thing


def spaces_at(point):
    left, top = (100 * (it // 100) for it in point)
    return [(left, top, left + width, top + 100) for width in (100, 200)]


@pytest.fixture(autouse=True)
def clicks(script):
    def amended(outline, point, *, adds):
        own, spaces = Polygon(outline), [box(*it) for it in spaces_at(point)]
        shapes = [own | it if adds else own - it for it in spaces if it.intersects(own)]
        return [it.simplify(0).exterior.coords[1:] for it in shapes if not it.is_empty]

    script.answers("prepare", lambda _: None)
    script.answers("outlines_at", lambda point: [thing(it, None) for it in spaces_at(point)])
    script.answers("amended", amended)


def test_a_pit_is_outlined_by_clicks_each_of_which_can_be_cycled_and_undone(edit):
    editor = edit(field(), picture=as_png()).choose("Click to outline")
    # The later clicks do not wait for the earlier ones' outlines.
    editor.stroke((250, 550)).stroke((350, 550), shift=True).stroke((450, 550), shift=True)
    editor.expect_boxes((200, 500, 500, 600), role="proposal").press("c")
    editor.expect_boxes((200, 500, 600, 600), role="proposal").stroke((250, 550), alt=True)
    editor.expect_boxes((300, 500, 600, 600), role="proposal").press("Control+z")
    editor.expect_boxes((200, 500, 600, 600), role="proposal").choose("Other outline (2 of 2)")
    editor.expect_boxes((200, 500, 500, 600), role="proposal").stroke((850, 50), shift=True)
    expect(editor.message).to_contain_text("Nothing there touches the outline")

    editor.choose("Terrace or pit").wait().press("-", "5", "Enter").expect_fields({"ground": -5})
    editor.stroke((550, 550), shift=True).expect_boxes((200, 500, 600, 600)).expect_fields({"ground": -5})


def test_buttons_do_the_same_for_an_obstacle_that_was_drawn(edit):
    editor = edit(field(obstacles={"bar": obstacle((200, 500, 500, 600))}), picture=as_png()).stroke((250, 550))
    editor.choose("Add to it").stroke((550, 550)).stroke((650, 550)).expect_boxes((200, 500, 700, 600))
    editor.choose("Take from it").stroke((250, 550)).expect_boxes((300, 500, 700, 600))
    editor.press("c").expect_boxes((400, 500, 700, 600)).press("Escape").stroke((50, 50))
    editor.expect_boxes((0, 0, 100, 100), role="proposal").expect_fields({"preset": "furniture"})
    editor.press(*["Control+z"] * 4).expect_boxes((200, 500, 500, 600))
