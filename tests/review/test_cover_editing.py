"""What only the page has to get right about cover: its marks, its pictures and its files."""

import json
import shutil
from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.bridge.picture_files import png
from tests.editor.drivers import PageEditor
from tests.editor.layouts import obstacle
from tests.review.gestures import click_map, drag_map, drop, give_picture, press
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


def test_the_right_button_moves_the_map_and_draws_nothing(page):
    drop(page, "yard.json", yard())
    press(page, "Cover")
    press(page, "Box")
    view = page.locator(".scene-tab .viewport > svg")
    before = view.get_attribute("viewBox")
    drag_map(page, (300, 200), (500, 500), button="right")
    expect(view).not_to_have_attribute("viewBox", before)
    expect(page.locator(".oslona-figures .obstacle")).to_have_count(0)


def obstacles(**boxes):
    return {"oslona": {"obstacles": {name: obstacle(box, name=name) for name, box in boxes.items()}}}


def saved_presets(page):
    return sorted(it["preset"] for it in json.loads(saved(page).read_text())["flags"]["oslona"]["obstacles"].values())


def test_obstacles_are_drawn_in_every_mode_and_only_the_one_that_decided_is_marked_and_named(page):
    drop(page, "yard.json", yard(flags=obstacles(near=(810, 200, 890, 500), far=(500, 600, 600, 700))))
    for mode in ("Walls", "Check", "Send", "Fight"):
        press(page, mode)
        expect(page.locator(".stage .solid")).to_have_count(2)
    expect(page.locator(".stage .deciding[data-key]")).to_have_attribute("data-key", "near")
    PageEditor(page).stroke((850, 350)).field("Name").fill("<b>Oak table")
    press(page, "Try a shot")
    expect(page.locator(".ruling")).to_contain_text("<b>Oak table")


def test_arrows_move_the_selection_or_else_the_map(page):
    drop(page, "yard.json", yard(flags=obstacles(table=(810, 200, 890, 500))))
    editor, view = PageEditor(page).stroke((850, 350)), page.locator(".stage .viewport > svg")
    before = view.get_attribute("viewBox")
    editor.press("ArrowLeft").expect_boxes((800, 200, 880, 500))
    expect(view).to_have_attribute("viewBox", before)
    editor.press("Escape", "ArrowLeft")
    expect(view).not_to_have_attribute("viewBox", before)


def test_the_saved_scene_has_the_edits_and_keeps_all_else(page):
    region = {"_id": "props", "color": "#123456", "shapes": [rectangle(5, 6, 6, 7)], **tag(preset="furniture")}
    drop(page, "yard.json", yard(regions=[region], lights=[{"x": 5}], flags=obstacles(table=(810, 200, 890, 500))))
    PageEditor(page).stroke((850, 350)).set("Kind", "glass").expect_shot("Total cover")
    file = saved(page)
    written = json.loads(file.read_text())
    assert (written["lights"], written["regions"]) == ([{"x": 5}], [region])
    assert "total cover" in oslona("check", file, "--from", "A", "--to", "T").stdout


@pytest.mark.own_process
def test_cover_comes_back_when_the_bridge_does(bridge, page):
    drop(page, "yard.json", yard(flags=obstacles(bush=(500, 600, 600, 700))))
    press(page, "Cover")
    give_picture(page, png())
    expect(picture(page)).to_be_visible()
    click_map(page, (550, 650))
    press(page, "Remove")
    PageEditor(page).choose("Box").set("Kind", "low_wall").stroke((810, 200), (890, 500)).expect_shot("Half cover")
    bridge.kill()
    expect(picture(page)).to_have_count(0)
    bridge.start()
    expect(picture(page)).to_be_visible(timeout=30_000)
    expect_shot(page, "Half cover")
    assert saved_presets(page) == ["low_wall"]


def test_an_export_takes_a_dropped_picture_where_foundry_puts_it(page):
    drop(page, "yard.json", yard(padding=0.25, background={"offsetX": 30}))
    press(page, "Find cover")
    expect(page.locator(".scene-tab aside")).to_contain_text("no picture to search")
    give_picture(page, png()[:60])
    expect(page.locator(".notices")).to_contain_text("damaged")
    give_picture(page, png())
    expect(picture(page)).to_have_attribute("x", "270")
    expect(page.locator(".scene-tab aside")).not_to_contain_text("no picture to search")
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
            expect(page.locator(".oslona-figures .obstacle")).to_have_count(0)
            press(page, "Box")
            drag_map(page, (810, 200), (890, 500))
            expect_shot(page, degree)
        assert client.degree() == "none"

    page = visit(f"{bridge.review_url}&decision={decision}")
    expect(picture(page, ".detail")).to_have_attribute("width", "1100")
    shutil.rmtree(bridge.data_dir / "pictures")
    page.reload()
    expect(page.locator(".detail .token")).to_have_count(2)
    expect(picture(page, ".detail")).to_have_count(0)
    expect(page.locator(".notices")).to_be_empty()
