"""Finding the cover that is painted on a map, from the canvas, with the real model."""

import base64
import itertools
import json
import re

import pytest
from playwright.sync_api import expect
from shapely import Point, box

from tests.module.layouts import archer, orc, scene, wall
from tests.module.maps import BARRELS, TABLE, backdrop, plain, room, tile, upload
from tests.module.panel import MODEL_PATIENCE_MS, Panel, overlap
from tests.support.running import Bridge, BridgeProcess

MISS, HIT = {"Orc": "miss 17"}, {"Orc": "hit 15"}
DOWNLOAD = re.compile(r"Download \d+ MB")
ACCEPT_ALL = re.compile("Accept all")

# A search keeps one core busy for a minute or more.
pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def seeing_bridge(tmp_path_factory, install_model):
    with Bridge(install_model(tmp_path_factory.mktemp("seeing"))) as running:
        yield running


@pytest.fixture
def furnished(host):
    """The usual layout on a bare floor, with a table, a barrel and a statue as tiles."""

    def named(name, x, y, width, height):
        return tile(upload(host, name, plain("brown")), x, y, width, height)

    tiles = [
        named("Oak Table 2.png", 600, 200, 90, 300),
        named("barrel.png", 200, 600, 80, 80),
        named("statue.png", 400, 600, 80, 80),
        named("rug.png", 300, 300, 200, 100),
    ]
    return scene(archer(), orc(), tiles=tiles, **backdrop(upload(host, "floor.png", plain("grey"))))


def test_a_shot_at_someone_behind_the_taverns_bar_gets_two(seat, host, shared, seeing_bridge):
    tavern = json.loads((shared / "painted/tavern.dd2vtt").read_text(encoding="utf-8"))
    size = tavern["resolution"]["map_size"]
    lines = [*tavern["line_of_sight"], *(portal["bounds"] for portal in tavern["portals"] if portal["closed"])]
    ends = [(a["x"], a["y"], b["x"], b["y"]) for line in lines for a, b in itertools.pairwise(line)]
    walls = [wall(*end, f"wall{number}") for number, end in enumerate(ends)]
    # The real scene has see-through walls along its bar, which the file holds as open portals.
    gaps = [portal["bounds"] for portal in tavern["portals"] if not portal["closed"]]
    walls += [wall(a["x"], a["y"], b["x"], b["y"], f"gap{number}", sight=0) for number, (a, b) in enumerate(gaps)]
    picture = backdrop(upload(host, "tavern.webp", base64.b64decode(tavern["image"])), 100 * size["x"], 100 * size["y"])
    # The bar runs along row 4, from column 11 to column 16.
    table = seat(scene(archer(13, 7), orc(13, 3), walls=walls, **picture), bridge=seeing_bridge, dnd5e=6)
    ala = table.ala.aim("Archer", "Orc")

    panel = Panel(table.gm).wait()
    found = panel.proposals()
    assert ala.use("Bow", 16).rows == HIT
    panel.choose(ACCEPT_ALL)
    count = "canvas.scene.regions.contents.flatMap(region => region.shapes).length"
    ala.until(f"wanted => {count} === wanted", len(found))
    card = ala.use("Bow", 16)
    assert card.rows == MISS
    assert card.reasons[0].startswith("Half cover, +2")

    panel = Panel(table.gm.reload().wait_for_status("connected")).wait()
    assert [it for it in panel.proposals() if any(overlap(it, old) > 0.5 for old in found)] == []
    assert ala.js(count) == len(found)


def test_a_click_outlines_a_key_cycles_a_box_settles_and_twins_are_found(seat, host, seeing_bridge):
    table = seat(scene(archer(), orc(), **backdrop(upload(host, "room.png", room()))), bridge=seeing_bridge)
    panel = Panel(table.gm, "paint").choose("Click to outline").stroke((620, 350)).wait()
    [first] = panel.proposals()
    assert first.contains(Point(620, 350))
    panel.press("c")
    [second] = panel.proposals()
    assert not second.equals(first)
    [settled] = panel.stroke((550, 210), (690, 490)).wait().proposals()
    assert overlap(settled, box(*TABLE)) > 0.8
    panel.box.get_by_label("Kind").select_option("furniture")
    panel.press("Enter")
    panel.expect_cover(furniture=1)
    assert table.ala.aim("Archer", "Orc").use("Bow", 16).rows == MISS

    panel.stroke((205, 75), (295, 165)).wait().box.get_by_label("Kind").select_option("pillar")
    barrels = panel.choose("Others like this").wait().proposals()
    assert [sum(it.contains(Point(place)) for it in barrels) for place in BARRELS] == [1, 1, 1]
    panel.choose("Accept").expect_cover(furniture=1, pillar=len(barrels))


def test_a_search_outlives_a_change_of_scene_and_can_be_cancelled(seat, host, seeing_bridge):
    # The crate lies beside the picture, which is thus the one that the model has seen in the test above.
    tiles = [tile(upload(host, "crate.png", plain("brown")), 1100, 0, 100, 100)]
    field = scene(archer(), orc(), tiles=tiles, **backdrop(upload(host, "room.png", room())))
    table = seat(field, scene(_id="other"), bridge=seeing_bridge)
    gm = table.gm
    panel = Panel(gm).choose("Cancel")
    expect(panel.button("Find cover")).to_be_visible()
    assert panel.proposals() == []
    panel.choose("Find cover")
    assert table.ala.aim("Archer", "Orc").use("Bow", 16).rows == HIT
    gm.js("canvas.view(game.scenes.get('other'))")
    expect(panel.button("Find cover")).to_be_visible()
    assert panel.proposals() == []
    gm.js("canvas.view(game.scenes.get('field'))")
    assert any(it.contains(Point(1150, 50)) for it in panel.wait().proposals())


def test_without_the_model_tiles_are_found_by_name_and_nothing_counts_until_accepted(seat, furnished):
    table = seat(furnished)
    ala = table.ala.aim("Archer", "Orc")
    panel = Panel(table.gm)
    expect(panel.box).to_contain_text(re.compile(r"about \d+ MB, from https://huggingface.co/"))
    panel.choose("Not now")
    expect(panel.message).to_contain_text("Only the names of tiles were searched")
    assert len(panel.proposals()) == 3
    assert ala.use("Bow", 16).rows == HIT
    assert not (table.bridge.data_dir / "model").exists()

    panel.box.get_by_role("slider").fill("95")
    expect(panel.button("Accept all (0)")).to_be_disabled()
    panel.box.get_by_role("slider").fill("50")
    panel.choose("Done")
    expect(table.gm.notices).to_contain_text("3 proposals that you have not accepted give no cover")
    panel = Panel(table.gm).stroke((150, 550), (550, 750)).choose("Accept")
    panel.expect_cover(furniture=1, pillar=1)
    assert ala.use("Bow", 16).rows == HIT
    panel.choose("Accept all (1)").expect_cover(furniture=2, pillar=1)
    assert ala.use("Bow", 16).rows == MISS

    panel.choose("Find cover").choose("Not now")
    expect(panel.message).to_be_visible()
    assert panel.proposals() == []
    panel.choose("Undo").choose("Undo").expect_cover()
    panel.choose("One by one")
    for key in ("Enter", "Delete", "Enter"):
        panel.press(key)
    expect(panel.box).to_contain_text("2 outlines give cover")
    assert panel.proposals() == []


def test_a_second_gm_finds_cover_in_polish_on_a_scene_that_nobody_else_views(seat, furnished):
    table = seat(scene(_id="other"), furnished)
    table.gm.wait_for_status("connected")
    paired = {"code": table.bridge.code, "address": table.bridge.url}
    cogm = table.open("cogm", stored=paired, language="pl").wait_for_status("connected")
    cogm.js("canvas.view(game.scenes.get('field'))")
    panel = Panel(cogm).choose("Nie teraz").choose("Przyjmij wszystkie (3)")
    panel.expect_cover(furniture=2, pillar=1)
    assert sorted(region["name"] for region in panel.regions()) == ["Filar", "Mebel"]


def test_a_click_waits_for_consent_and_then_goes_on(seat, host, tmp_path, install_model):
    with Bridge(tmp_path) as bridge:
        gm = seat(scene(**backdrop(upload(host, "room.png", room()))), bridge=bridge).gm
        panel = Panel(gm, "paint").choose("Click to outline").stroke(BARRELS[0])
        expect(panel.button(DOWNLOAD)).to_be_visible()
        # The weights are put in place by hand, so that the bridge's download has nothing left to fetch.
        install_model(tmp_path)
        expect(panel.choose(DOWNLOAD).button("Accept")).to_be_visible(timeout=MODEL_PATIENCE_MS)
        assert panel.proposals()[0].contains(Point(BARRELS[0]))


def test_a_model_that_cannot_be_set_up_says_why_and_a_lost_bridge_loses_no_proposal(seat, furnished, tmp_path):
    with BridgeProcess(tmp_path / "data", "--weights", tmp_path) as bridge:
        panel = Panel(seat(furnished, bridge=bridge).gm).choose(DOWNLOAD)
        expect(panel.message).to_contain_text("is not the weights of SAM 2.1 tiny")
    panel.tab.wait_for_status("off")
    panel.choose("Find cover")
    expect(panel.message).to_contain_text("needs Oslona's bridge")
    panel.choose("Accept all (3)").expect_cover(furniture=2, pillar=1)
