"""What the page's Send panel says of the work that Foundry has, lacks or can no longer take."""

from playwright.sync_api import expect

from tests.bridge.picture_files import png
from tests.module.layouts import archer, orc, scene
from tests.module.test_sending import FRAME, RAILING, agree, tag_railing
from tests.review.gestures import drag_map, drop, press


def test_cover_from_a_bare_picture_lands_on_that_picture_in_a_larger_and_padded_scene(seat, bridge, visit):
    page = visit(f"{bridge.review_url}&tab=scene")
    expect(page.locator(".status")).to_have_text("Connected")
    drop(page, "Glade 12x8.png", png(size=(600, 400)))
    press(page, "Start the scene")
    press(page, "Cover")
    press(page, "Box")
    drag_map(page, (100, 100), (150, 200))
    press(page, "Send")
    expect(page.locator(".sending li")).to_have_text(["1 obstacle added, changed or removed"])

    gm = seat(scene(archer(3, 4), orc(6, 4), **FRAME | {"padding": 0.25}), bridge=bridge).gm
    press(page, "Send to Foundry")
    gm.dialog.get_by_label("Apply it to").select_option(gm.js("canvas.scene.id"))
    agree(gm, "Apply")
    expect(page.locator(".sending")).to_contain_text("Everything has been sent")
    expect(page.locator(".sending li")).to_have_count(0)
    expect(page.get_by_role("button", name="Save a file for Foundry")).to_be_enabled()
    # At twice the size, and three squares in and two down, the box stands between the two.
    assert gm.aim("Archer", "Orc").use("Bow", 16).rows == {"Orc": "miss 17"}

    press(page, "Undo the last sending")
    agree(gm, "Undo")
    expect(page.locator(".sending li")).to_have_text(["1 obstacle added, changed or removed"])


def test_a_tag_whose_wall_is_deleted_in_foundry_is_counted_when_the_gm_comes_back_to_the_page(seat, bridge, visit):
    gm = seat(scene(archer(), orc(), walls=RAILING, **FRAME), bridge=bridge).gm
    page = visit(f"{bridge.review_url}&tab=scene")
    page.select_option("[name=source]", index=1)
    tag_railing(page, "low_wall")
    expect(page.locator(".sending li")).to_have_text(["2 walls or tiles tagged"])
    gm.change("canvas.scene.deleteEmbeddedDocuments('Wall', ['railSouth'])")
    # A ruling is answered only once the bridge has the scene as it is.
    gm.aim("Archer", "Orc").use("Bow", 16)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".sending .problem")).to_contain_text("1 of your changes no longer fits")
    expect(page.locator(".sending li")).to_have_text(["1 wall or tile tagged"])
