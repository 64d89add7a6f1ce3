"""The worlds and modules of Foundry's data folder, on the Scene tab."""

import json
import re
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.review.gestures import drop
from tests.support.client import Client, Refused
from tests.support.layouts import fence, scene, token
from tests.support.packs import journal_of, records, write_pack, write_package, write_world
from tests.support.running import Bridge

PICTURED = {"width": 1200, "height": 800, "padding": 0, "background": {"src": "worlds/home/yard.png"}}
GHOST = {"_id": "B", "x": 500, "y": 0, "actorId": "ghost"}
SCENES = [
    scene(fence(5), _id="1", name="Zamek", **PICTURED | {"background": {"src": "worlds/home/gone.png"}}),
    scene(GHOST, _id="2", name="Łąka", active=True, **PICTURED),
    scene(_id="3", name="Las", grid={"size": -1}),
]


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "FoundryVTT" / "Data"
    dead = {"_id": "ghost", "type": "npc", "system": {"traits": {"size": "med"}, "attributes": {"hp": {"value": 0}}}}
    home = write_world(folder / "worlds" / "home", SCENES, [dead])
    Image.new("RGB", (12, 8), "green").save(home / "yard.png")
    shutil.copytree(home, folder / "worlds" / "home-copy")
    maps = write_package(
        folder / "modules" / "maps", "module", packs=[{"name": "inns", "label": "Inns", "type": "Scene"}]
    )
    write_pack(maps / "packs" / "inns", "scenes", [scene(token("B", 5, 0), name="Inn")])
    write_package(folder / "modules" / "dice", "module")
    return folder


@pytest.fixture
def bridge(tmp_path, data):
    with Bridge(tmp_path / "data", foundry_data=data.parent) as running:
        yield running


def test_a_world_opens_with_its_picture_and_its_actors_and_follows_foundry(bridge, data, visit):
    page = visit(f"{bridge.review_url}&tab=scene", locale="pl-PL")
    packages, scenes, verdict = (
        page.locator("[name=package]"),
        page.locator("[name=source]"),
        page.locator(".ruling h2"),
    )
    expect(packages.locator("optgroup option")).to_have_text(["Home (home-copy)", "Home (home)", "Maps"])
    packages.select_option("worlds/home")
    expect(scenes.locator("option")).to_have_text(["Wybierz…", "Las", "Łąka", "Zamek"])
    expect(scenes.locator("option:checked")).to_have_text("Łąka")
    expect(page.locator(".scene-tab .viewport image")).to_have_count(1)
    page.select_option("[name=target]", "T")
    expect(verdict).to_contain_text("Bez osłony")

    scenes.select_option(label="Las")
    expect(page.locator(".notices")).to_contain_text("grid.size")
    expect(scenes.locator("option:checked")).to_have_text("Łąka")

    edited = records("scenes", scene(token("B", 5, 0), _id="1", name="Zamek"))
    (data / "worlds" / "home" / "data" / "scenes" / "000002.log").write_bytes(journal_of(edited))
    scenes.select_option(label="Zamek")
    expect(verdict).to_contain_text("Połowa osłony")
    expect(page.locator(".notices")).to_be_empty()


def test_each_storey_of_the_levels_module_shows_its_own_picture(bridge, data, visit):
    floor = {"x": 0, "y": 0, "width": 600, "height": 800, "overhead": True, "img": "worlds/home/yard.png"}
    bands = {"levels": {"sceneLevels": [["0", "9", "Hall"], ["10", "19", "Loft"], ["20", "29", "Bare"]]}}
    page = visit(f"{bridge.review_url}&tab=scene")
    expect(page.locator(".status")).to_have_text("Connected")
    tiles = [floor | {"flags": {"levels": {"rangeBottom": 10, "rangeTop": 19}}}]
    drop(page, "tower.json", json.dumps(scene(tiles=tiles, flags=bands, **PICTURED)))
    picture = page.locator(".scene-tab .viewport image")
    background = picture.get_attribute("href")
    page.select_option("[name=storey]", label="Loft")
    expect(picture).to_have_attribute("href", re.compile(f"^(?!{background})blob:"))
    page.select_option("[name=storey]", label="Bare")
    expect(picture).to_have_count(0)
    page.select_option("[name=storey]", label="Hall")
    expect(picture).to_have_attribute("href", background)


def test_a_refused_file_costs_nothing_that_was_open(bridge, data, visit):
    page = visit(f"{bridge.review_url}&tab=scene")
    expect(page.locator(".status")).to_have_text("Connected")
    with open(shutil.make_archive(data / "home", "zip", data / "worlds" / "home"), "rb") as archive:  # noqa: PTH123
        drop(page, "home.zip", archive.read())
    expect(page.locator(".scene-tab .viewport image")).to_have_count(1)
    for name, content, cause in (
        ("system.json", {"id": "dnd5e", "grid": {"distance": 5}, "esmodules": []}, "manifest"),
        ("inn.dungeondraft_map", {"header": {"creation_build": "1"}}, "export it as Universal VTT"),
        ("bad.json", SCENES[2], "grid.size"),
    ):
        drop(page, name, json.dumps(content))
        expect(page.locator(".notices")).to_contain_text(cause)
    page.select_option("[name=source]", label="Zamek")
    expect(page.locator(".ruling h2")).to_contain_text("Total cover")
    expect(page.locator(".left-out")).to_contain_text("gone.png is not shown")


def test_only_the_holder_of_the_key_reads_the_folder_and_only_what_is_offered(bridge, data):
    write_world(data.parent / "private", SCENES)
    for method, params in (("packages", {}), ("scene.open", {"source": "package", "package": "worlds/home"})):
        with Client(f"{bridge.url}/review") as stranger, pytest.raises(Refused, match="hello"):
            stranger.call(method, **params)
        with Client.module(bridge) as foundry, pytest.raises(Refused, match="no method"):
            foundry.call(method, **params)
    with Client.review(bridge) as page, pytest.raises(Refused, match="no longer"):
        page.call("scene.open", source="package", package="worlds/../../private")
