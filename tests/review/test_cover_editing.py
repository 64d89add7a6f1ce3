"""Pictures on the page, and drawing and editing cover there. None of it needs the model."""

import json
import shutil
from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.bridge.picture_files import png
from tests.review.gestures import click_map, drag_map, drop, press
from tests.support.client import Client
from tests.support.layouts import rectangle, scene, tag, token
from tests.support.running import Bridge, oslona

MAP = {"width": 1200, "height": 800, "padding": 0}
PAIR = token("A", 1, 3), token("T", 9, 3)


@pytest.fixture
def page(scene_tab):
    return scene_tab


def yard(**fields):
    return json.dumps(scene(*PAIR, **MAP | fields))


def uvtt(picture):
    return json.dumps({"resolution": {"map_size": {"x": 12, "y": 8}}, "image": b64encode(picture).decode()})


def picture(page, within=".scene-tab"):
    return page.locator(f"{within} .viewport image")


def expect_shot(page, degree):
    press(page, "Try a shot")
    expect(page.locator(".ruling h2")).to_contain_text(degree)
    press(page, "Cover")


def saved(page):
    press(page, "Drafts")
    with page.expect_download() as download:
        press(page, "Save the open scene to a file")
    return download.value.path()


def turned_box(page):
    drag_map(page, (800, 200), (830, 500))
    click_map(page, (880, 350))


DRAWINGS = {
    "Box": lambda page: drag_map(page, (810, 200), (890, 500)),
    "Turned box": turned_box,
    "Circle": lambda page: drag_map(page, (830, 350), (890, 350)),
    "Polygon": lambda page: click_map(page, (800, 200), (890, 220), (890, 500), (800, 480), (800, 200)),
    "Brush": lambda page: drag_map(page, (850, 250), (850, 450)),
}


def test_each_tool_draws_cover_that_undo_takes_back(page):
    drop(page, "yard.json", yard())
    press(page, "Cover")
    for tool, draw in DRAWINGS.items():
        press(page, tool)
        draw(page)
        expect(page.locator(".scene-tab .solid")).to_have_count(1)
        expect_shot(page, "Half cover")
        page.keyboard.press("Control+z")
        expect_shot(page, "No cover")


def test_the_right_button_moves_the_map_and_draws_nothing(page):
    drop(page, "yard.json", yard())
    press(page, "Cover")
    press(page, "Box")
    view = page.locator(".scene-tab .viewport > svg")
    before = view.get_attribute("viewBox")
    drag_map(page, (300, 200), (500, 500), button="right")
    expect(view).not_to_have_attribute("viewBox", before)
    expect(page.locator(".outline")).to_have_count(0)


def test_one_shape_of_a_region_is_retagged_or_removed_and_the_saved_scene_keeps_all_else(page):
    shapes = [rectangle(8, 2, 8.9, 5), {"type": "circle", "x": 300, "y": 650, "radius": 50}, rectangle(5, 6, 6, 7)]
    region = {"_id": "props", "name": "Props", "color": "#123456", "shapes": shapes, **tag(preset="furniture")}
    drop(page, "yard.json", yard(regions=[region], lights=[{"x": 5}]))
    press(page, "Cover")
    click_map(page, (300, 650))
    page.keyboard.press("Delete")
    press(page, "Undo")
    assert json.loads(saved(page).read_text())["regions"] == [region]

    click_map(page, (550, 650))
    press(page, "Remove")
    click_map(page, (850, 350))
    page.get_by_label("Kind", exact=True).select_option("glass")
    expect_shot(page, "Total cover")
    file = saved(page)
    written = json.loads(file.read_text())
    assert written["lights"] == [{"x": 5}]
    assert [(it["flags"]["oslona"]["preset"], it["shapes"]) for it in written["regions"]] == [
        ("furniture", [shapes[1]]),
        ("glass", [shapes[0]]),
    ]
    assert "total cover" in oslona("check", file, "--from", "A", "--to", "T").stdout


@pytest.mark.own_process
def test_cover_comes_back_when_the_bridge_does(bridge, page):
    drop(page, "yard.json", yard(regions=[{"_id": "r", "shapes": [rectangle(5, 6, 6, 7)], **tag(preset="bush")}]))
    press(page, "Cover")
    drop(page, "yard.png", png())
    expect(picture(page)).to_be_visible()
    click_map(page, (550, 650))
    press(page, "Remove")
    press(page, "Box")
    DRAWINGS["Box"](page)
    expect_shot(page, "Half cover")
    bridge.kill()
    expect(picture(page)).to_have_count(0)
    bridge.start()
    expect(picture(page)).to_be_visible(timeout=30_000)
    expect_shot(page, "Half cover")
    assert [it["flags"]["oslona"]["preset"] for it in json.loads(saved(page).read_text())["regions"]] == ["furniture"]


def test_an_export_takes_a_dropped_picture_where_foundry_puts_it(page):
    drop(page, "yard.png", png())
    expect(page.locator(".notices")).to_contain_text("scene's own file first")
    drop(page, "yard.json", yard(padding=0.25, background={"offsetX": 30}))
    press(page, "Find cover")
    expect(page.locator(".cover-panel")).to_contain_text("no picture to search")
    drop(page, "yard.png", png()[:60])
    expect(page.locator(".notices")).to_contain_text("damaged")
    drop(page, "yard.png", png())
    expect(picture(page)).to_have_attribute("x", "270")
    expect(page.locator(".cover-panel")).not_to_contain_text("no picture to search")
    expect(page.locator(".notices")).to_be_empty()


def test_a_saved_map_still_carries_its_picture(page, visit, tmp_path):
    drop(page, "inn.dd2vtt", uvtt(png()))
    expect(picture(page)).to_have_attribute("width", "1200")
    press(page, "Cover")
    file = saved(page)
    with Bridge(tmp_path / "another-computer") as other:
        again = visit(f"{other.review_url}&tab=scene")
        expect(again.locator(".status")).to_have_text("Connected")
        drop(again, "inn-cover.json", file.read_bytes())
        expect(picture(again)).to_have_attribute("width", "1200")


def test_a_map_with_a_damaged_picture_still_gives_rulings(page):
    drop(page, "inn.dd2vtt", uvtt(png()[:60]))
    expect(page.locator(".notices")).to_contain_text("picture is damaged")
    press(page, "Add a hero")
    press(page, "Add a monster")
    expect(page.locator(".ruling h2")).to_contain_text("No cover")


def test_the_download_is_asked_for_and_without_it_tiles_are_still_found(bridge, page):
    table = {"_id": "t", **rectangle(8, 2, 9, 5), "texture": {"src": "props/long_table.webp"}}
    drop(page, "yard.json", yard(tiles=[table]))
    expect(page.locator(".ruling h2")).to_contain_text("No cover")
    drop(page, "yard.png", png())
    press(page, "Find cover")
    for words in (" MB", "huggingface.co"):
        expect(page.locator(".consent")).to_contain_text(words)
    press(page, "Not now")
    expect(page.locator(".cover-panel")).to_contain_text("only the names of tiles")
    press(page, "Accept all (1)")
    expect_shot(page, "Half cover")
    assert not (bridge.data_dir / "model").exists()


def test_a_folder_without_the_weights_is_named(tmp_path, visit):
    with Bridge(tmp_path / "data", weights=tmp_path / "mine", is_demo=True) as demo:
        page = visit(demo.review_url, locale="pl-PL")
        press(page, "Znajdź osłony")
        page.locator(".consent .primary").click()
        expect(page.locator(".notices")).to_contain_text(str(tmp_path / "mine"))
        expect(page.locator(".search progress")).to_be_hidden()


LEVELS = [
    {"_id": "ground", "name": "Ground", "elevation": {"bottom": 0, "top": 20}},
    {"_id": "attic", "name": "Attic", "elevation": {"bottom": 20, "top": 40}},
]


def test_each_storey_has_its_own_picture_and_cover(bridge, visit):
    upstairs = [it | {"level": "attic", "elevation": 20} for it in PAIR]
    with Client.module(bridge) as client:
        client.call("scene.put", scene=scene(*upstairs, **MAP, levels=LEVELS))
        for level, key, width in (("ground", "a" * 16, 1200), ("attic", "b" * 16, 1100)):
            client.call(
                "picture.place", scene="scene", level=level, picture={"hash": key, "bounds": [0, 0, width, 800]}
            )
            client.put_picture(key, png())
        decision = client.log(client.decision())
        page = visit(f"{bridge.review_url}&tab=scene")
        page.locator(".sources select").first.select_option(label="World: Yard")
        press(page, "Cover")
        for storey, width, degree in (("Ground", "1200", "No cover"), ("Attic", "1100", "Half cover")):
            page.select_option("[name=storey]", label=storey)
            expect(picture(page)).to_have_attribute("width", width)
            expect(page.locator(".outline")).to_have_count(0)
            press(page, "Box")
            DRAWINGS["Box"](page)
            expect_shot(page, degree)
        assert client.degree() == "none"

    page = visit(f"{bridge.review_url}&decision={decision}")
    expect(picture(page, ".detail")).to_have_attribute("width", "1100")
    shutil.rmtree(bridge.data_dir / "pictures")
    page.reload()
    expect(page.locator(".detail .token")).to_have_count(2)
    expect(picture(page, ".detail")).to_have_count(0)
    expect(page.locator(".notices")).to_be_empty()
