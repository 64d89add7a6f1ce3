"""Whatever is dropped on the page is used as the GM meant it, or is named with advice that they can follow."""

import json
import re
import shutil
from base64 import b64encode
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.bridge.picture_files import png
from tests.review.gestures import add_token, drop, drop_together, press, token_on_map, verdict
from tests.support.layouts import fence, scene
from tests.support.packs import write_pack

YARD = json.dumps(scene(fence(5), width=1200, height=800, padding=0))
ITS_MAP, ANOTHER_MAP = png("green", (600, 400)), png("blue", (600, 400))


def picture(page):
    return page.locator(".stage .viewport image")


def question(page):
    return page.locator("dialog[open]")


def notice(page):
    return page.locator(".notices")


def saved_scene(page):
    press(page, "Drafts")
    with page.expect_download() as download:
        press(page, "Save the open scene to a file")
    return json.loads(download.value.path().read_bytes())


def test_a_second_picture_is_asked_about_and_undo_brings_the_first_back(scene_tab):
    page = scene_tab
    drop_together(page, {"yard.png": ITS_MAP, "yard.json": YARD})
    first = picture(page).get_attribute("href")
    hero = token_on_map(page, add_token(page, "Add a hero"))

    drop(page, "cave.png", ANOTHER_MAP)
    expect(question(page)).to_contain_text("has a picture already")
    page.keyboard.press("Escape")
    expect(question(page)).to_have_count(0)
    expect(picture(page)).to_have_attribute("href", first)

    drop(page, "cave.png", ANOTHER_MAP)
    press(page, "Use it for this storey")
    expect(picture(page)).to_have_attribute("href", re.compile(f"^(?!{first})blob:"))
    press(page, "Undo")
    expect(picture(page)).to_have_attribute("href", first)
    expect(hero).to_be_visible()


@pytest.mark.parametrize("size", [(400, 400), (90, 60)], ids=["another shape", "too small"])
def test_a_picture_that_is_plainly_not_the_map_is_asked_about(scene_tab, size):
    page = scene_tab
    drop(page, "yard.json", YARD)
    expect(verdict(page)).to_be_visible()
    drop(page, "goblin.png", png(size=size))
    expect(question(page)).to_contain_text(f"it is {size[0]} by {size[1]} pixels, and the scene is 1200 by 800")
    press(page, "Cancel")
    expect(question(page)).to_have_count(0)
    expect(picture(page)).to_have_count(0)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


@pytest.mark.parametrize(
    ("name", "across"),
    [("Inn [10x15] night.png", "15"), ("Inn 840x560 40ppi.png", "21"), ("Inn.png", "6")],
    ids=["spaces, either way round", "pixels", "a usual size"],
)
def test_the_grid_of_a_bare_picture_is_guessed(scene_tab, name, across):
    drop(scene_tab, name, png(size=(840, 560)))
    expect(scene_tab.get_by_label("Spaces across")).to_have_value(across)


def test_a_bare_picture_starts_a_scene_whose_work_outlasts_a_reload_and_comes_back_with_the_picture(scene_tab):
    page = scene_tab
    drop(page, "yard.json", YARD)
    expect(verdict(page)).to_be_visible()
    drop(page, "Glade.png", glade := png(size=(900, 900)))
    press(page, "Start a new scene from it")
    page.get_by_label("Spaces across").fill("0")
    press(page, "Start the scene")
    page.get_by_label("Spaces across").fill("12")
    expect(page.get_by_label("Pixels a space")).to_have_value("75")
    expect(question(page).locator("pattern")).to_have_attribute("width", "75")
    page.keyboard.press("Enter")
    expect(page.locator("[name=source] option:checked")).to_have_text("Glade")
    expect(picture(page)).to_have_attribute("width", "900")
    hero = token_on_map(page, add_token(page, "Add a hero"))
    expect(hero.locator("polygon")).to_have_attribute("points", re.compile(r"^37\.5,0 "))

    page.reload()
    expect(hero).to_be_visible()
    expect(picture(page)).to_have_count(1)
    drop(page, "yard.json", YARD)
    expect(hero).to_have_count(0)
    drop(page, "Glade (1).png", glade)
    press(page, "Start a new scene from it")
    expect(page.get_by_label("Spaces across")).to_have_value("12")
    press(page, "Start the scene")
    expect(hero).to_be_visible()


@pytest.mark.parametrize("grid", [0, 2, 3, 4, 5])
def test_the_grid_of_the_preview_is_the_grid_of_the_scene(scene_tab, grid):
    page = scene_tab
    drop(page, "Moor.png", png(size=(900, 600)))
    page.select_option("[name=grid]", str(grid))
    page.get_by_label("Pixels a space").fill("80")
    expect(page.get_by_label("Spaces across")).to_have_value("12.99" if grid > 3 else "11.25")
    previewed = [float(question(page).locator("pattern").get_attribute(it)) for it in ("x", "y", "width", "height")]
    press(page, "Start the scene")
    expect(picture(page)).to_have_count(1)
    assert saved_scene(page)["grid"] == {"type": grid, "size": 80, "distance": 5, "units": "ft"}
    if grid:
        x, y, width, height = previewed
        own_x, own_y = (float(page.locator(".stage pattern").get_attribute(it)) for it in "xy")
        # The centres of hexes lie at even sums of half periods from one another.
        steps = (own_x - x) / (width / 2), (own_y - y) / (height / 2)
        assert steps == pytest.approx([round(it) for it in steps], abs=0.02)
        assert round(sum(steps)) % 2 == 0


def test_each_wrong_file_is_named_with_advice_that_can_be_followed(scene_tab, tmp_path):
    page = scene_tab
    whole = json.dumps({"resolution": {"map_size": {"x": 6, "y": 4}}, "image": b64encode(ITS_MAP).decode()})
    write_pack(pack := tmp_path / "inns", "scenes", [scene(name="Inn")])
    zipping = "one file of a LevelDB pack.*zip the whole folder"
    for name, content, advice in (
        ("yard.oslona.json", json.dumps({"format": "oslona-preparation"}), "saved for Foundry.*Import or undo"),
        ("inn.dd2vtt", whole[:-40], "cut off or damaged.*download it again"),
        ("CURRENT", (pack / "CURRENT").read_bytes(), zipping),
        ("000005.ldb", bytes(range(256)), zipping),
        ("torn.png", b"\x89PNG", "damaged, or is not a picture"),
    ):
        drop(page, name, content)
        expect(notice(page)).to_contain_text(re.compile(f"{name}: .*{advice}"))
        expect(notice(page)).not_to_contain_text("Export Data")
    drop(page, "inns.zip", Path(shutil.make_archive(pack, "zip", tmp_path, "inns")).read_bytes())
    expect(page.locator("[name=source] option:checked")).to_have_text("Inn")


def test_of_several_files_none_is_passed_over_in_silence(scene_tab):
    page = scene_tab
    files = {"hero.json": '{"items": []}', "yard.json": YARD, "inn.json": YARD, "a.png": ITS_MAP, "b.png": ANOTHER_MAP}
    drop_together(page, files)
    expect(notice(page)).to_contain_text("hero.json: it holds an actor")
    expect(notice(page)).to_contain_text("Left aside: inn.json, b.png.")
    expect(picture(page)).to_have_count(1)

    drop_together(page, {"hero.json": '{"items": []}', "hero.png": ANOTHER_MAP})
    expect(notice(page)).to_contain_text("Left aside: hero.png.")
    expect(question(page)).to_have_count(0)
