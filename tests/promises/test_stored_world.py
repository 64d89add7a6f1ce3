"""The world that a release left behind plays on, and the released module plays against today's bridge."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.host.server import Host
from tests.module.layouts import archer, orc, scene, screen
from tests.module.test_tagging import open_sheet, save_sheet
from tests.support.client import Client
from tests.support.running import Bridge


@pytest.fixture
def reopened(release, seat, data_dir):
    """The release's world, browser storage and data folder, under today's module and bridge."""
    world = release.json("world.json")
    with Bridge(data_dir) as bridge:
        table = seat(bridge=bridge)
        table.world.start.update(world)
        table.gm = table.open("gm", release.browser | {"address": bridge.url}).wait_for_status("connected")
        yield table


def test_chat_cards_keep_their_reasons(reopened):
    expect(reopened.gm.page.locator(".oslona-reason")).to_contain_text(
        ["Half cover, +2", "set by the GM", "Total cover: a door", "Half cover, +2", "Sokole oko", "Cover unchecked"]
    )


def test_a_change_on_an_old_card_moves_to_the_ledger_and_can_be_changed_again(reopened):
    gm = reopened.gm
    gm.until("() => game.settings.get('oslona', 'ledger').format")
    changed = gm.reload().page.locator(".chat-message", has_text="set by the GM")
    changed.get_by_role("combobox").select_option("three_quarters")
    expect(changed).to_contain_text("Three-quarters cover, +5: set by the GM")


def test_settings_are_kept(reopened):
    kept = reopened.gm.js("['creatures', 'areas', 'badges'].map(key => game.settings.get('oslona', key))")
    assert kept == ["not_allies", "book", False]


def test_flags_still_decide_a_roll(reopened):
    gm = reopened.gm
    (reason,) = gm.aim("Archer", "Orc").use("Bow", 16).reasons
    assert "a low wall" in reason
    assert "Sokole oko" in reason


def test_sheets_show_every_flag(reopened):
    stored = {
        "canvas.scene.walls.get('railing')": {"preset": "low_wall"},
        "canvas.scene.tiles.get('cart')": {"cover": "total", "bottom": "0", "top": "4.5"},
        "canvas.scene.regions.get('oak')": {"preset": "thick_trunk"},
        "canvas.scene.tokens.get('crate')": {"preset": "furniture", "height": "2.5"},
        "canvas.scene": {"wallHeight": "12", "kinds.curtain": "total"},
        "play.item('Sokole oko')": {"feature": "sharpshooter"},
        "play.item('Guiding Bolt')": {"measureFrom": "Owl"},
        "play.item('Hold Person')": {"noClearPath": True},
        "play.item('Faerie Fire')": {"spreads": True},
    }
    gm = reopened.gm.aim("Archer")
    for document, flags in stored.items():
        sheet = open_sheet(gm, document)
        if document.startswith("play.item"):
            sheet.get_by_role("button", name="Change mode").click()
        for name, value in flags.items():
            field = expect(sheet.locator(f'[name="flags.oslona.{name}"]'))
            field.to_be_checked() if value is True else field.to_have_value(value)
        save_sheet(reopened, sheet)


def test_the_bridge_reads_every_flag_of_the_scene(release, bridge):
    with Client.module(bridge) as module:
        loaded = module.call("scene.put", scene=release.json("world.json")["scenes"][0])
        overlay = module.call("overlay", scene="field")
    assert loaded["coded_warnings"] == []
    assert overlay["walls"] == {"railing": "half", "gate": "total", "hedge": "total"}
    assert (overlay["tiles"], overlay["regions"]) == ({"cart": "total"}, {"oak": "three_quarters"})
    assert overlay["tokens"]["crate"] == "half"


@pytest.fixture
def released_module(release, tmp_path):
    with zipfile.ZipFile(release.folder / "module.zip") as module:
        module.extractall(tmp_path)
    return next(tmp_path.rglob("module.json")).parent


def test_the_released_module_is_told_to_update_and_its_rolls_go_ahead(released_module, seat, bridge, visit):
    with Host(released_module) as host:
        table = seat(scene(archer(), orc(), walls=[screen("low_wall")]), host=host, bridge=bridge)
        gm = table.gm = table.open("gm")
        expect(visit(bridge.review_url + "&tab=decisions").locator(".reminder")).to_contain_text("Update the module")
        gm.page.locator("#oslona-indicator").click()
        expect(gm.dialog).to_contain_text("different versions. Update Oslona")
        gm.page.keyboard.press("Escape")
        assert gm.aim("Archer", "Orc").use("Bow", 16).rows == {"Orc": "hit 15"}
        gm.close()
