"""The Set-up tab and the module together: from a bridge that has never run to the first adjusted roll."""

import json
import os
import zipfile

import pytest
from playwright.sync_api import expect

from tests.host.server import Host
from tests.module.layouts import archer, goblin, orc, scene
from tests.support.running import BridgeProcess
from tests.support.setup_page import allow_request, install, request_of, steps_done, wait_for_step


@pytest.fixture
def computer(tmp_path):
    """The environment of a computer whose home folder is empty."""
    home = tmp_path / "Łucja Żółć"
    home.mkdir()
    places = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_DATA_HOME"), str(home))
    return os.environ | places | {"FOUNDRY_VTT_DATA_PATH": str(home / "FoundryVTT")}


@pytest.fixture
def fresh(tmp_path, computer):
    bridge = BridgeProcess(tmp_path / "data").start(env=computer)
    yield bridge
    bridge.kill()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_from_the_first_start_to_an_adjusted_roll_takes_no_typing(fresh, computer, visit, seat, tmp_path):
    data = tmp_path / "Łucja Żółć" / "FoundryVTT" / "Data"
    data.mkdir(parents=True)
    page = visit(fresh.review_url)
    assert steps_done(page) == []
    install(page)
    expect(page.locator(".setup")).to_contain_text("installed and up to date")

    with Host(module=data / "modules" / "oslona") as foundry:
        table = seat(scene(archer(), orc(), goblin()), bridge=fresh, host=foundry)
        # The browser has stored nothing, so only the installed module can know the bridge's port.
        gm = table.gm = table.open("gm", stored={"address": None})
        expect(request_of(page, gm)).to_contain_text(f"A browser at http://127.0.0.1:{foundry.port} asks")
        expect(request_of(page, gm)).to_contain_text(f"claims to be the game “{gm.js('game.world.title')}”")
        assert steps_done(page) == ["seen"]
        allow_request(page, gm)
        expect(gm.dialog).to_have_count(0)
        expect(gm.notices).to_contain_text("Oslona is connected")
        wait_for_step(page, "scene")
        assert steps_done(page) == ["seen", "paired", "scene"]
        card = table.ala.aim("Archer", "Orc").use("Bow", 16)
        assert card.rows == {"Orc": "miss 17"}
        wait_for_step(page, "roll")

        token = gm.js("game.settings.get('oslona', 'token')")
        assert token not in str([table.world.operations, table.world.traffic])
        fresh.kill()
        gm.wait_for_status("off")
        fresh.start(env=computer)
        gm.wait_for_status("connected")
        next_evening = visit(fresh.review_url)
        expect(next_evening.locator(".list")).to_contain_text("Archer")
        click(next_evening, "Set-up")
        assert steps_done(next_evening) == ["seen", "paired", "scene", "roll"]
        for tab in list(table.tabs):
            tab.close()


def test_revoking_shuts_out_the_browser_and_its_review_links_until_it_is_allowed_again(fresh, visit, seat):
    page, table = visit(fresh.review_url), seat(scene(archer(), orc(), goblin()), bridge=fresh)
    gm = table.gm = table.open("gm", stored={})
    allow_request(page, gm)
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    table.log()
    review = visit(card.cover.get_by_role("link", name="Review").get_attribute("href"))
    expect(review.locator(".detail .steps")).to_contain_text("Goblin")
    click(review, "Set-up")
    expect(review.locator(".setup")).to_contain_text("cannot change the set-up", use_inner_text=True)

    expect(page.locator("[data-allowed]")).to_contain_text("connected")
    click(page, "Revoke")
    expect(page.locator("[data-allowed]")).to_have_count(0)
    expect(review.locator(".status")).to_have_text("Wrong key")
    expect(page.locator(".setup")).to_contain_text("No browser is paired")
    expect(page.locator(".setup")).not_to_contain_text("Everything works")
    gm.wait_for_status("off").page.locator("#oslona-indicator").click()
    expect(gm.dialog).to_contain_text("no longer knows this browser")
    allow_request(page, gm)
    assert gm.reload().wait_for_status("connected").dialog.count() == 0


def test_a_request_waits_for_the_bridge_can_be_turned_down_and_ends_with_its_dialog(fresh, computer, visit, seat):
    fresh.kill()
    gm = seat(scene(), bridge=fresh).open("gm", stored={})
    expect(gm.dialog).to_contain_text("probably not running")
    page = visit(fresh.start(env=computer).review_url + "&tab=summary")
    page.locator(".reminder").get_by_role("button").click()
    request_of(page, gm).get_by_role("button", name="Turn down").click()
    expect(gm.dialog).to_contain_text("turned down")
    expect(page.locator("[data-request]")).to_have_count(0)
    gm.dialog.get_by_role("button", name="Connect").click()
    expect(request_of(page, gm)).to_be_visible()
    expect(request_of(page, gm.reload())).to_be_visible()
    expect(page.locator("[data-request]")).to_have_count(1)
    gm.dialog.get_by_role("button", name="Close window").click()
    expect(page.locator("[data-request]")).to_have_count(0)
    assert gm.reload().wait_for_status("off").dialog.count() == 0


def test_allowing_one_tab_pairs_the_other_tabs_of_its_browser(fresh, visit, seat):
    page, table = visit(fresh.review_url), seat(scene(), bridge=fresh)
    first, second = table.open("gm", stored={}), table.open("gm", stored={})
    expect(page.locator("[data-request]")).to_have_count(2)
    allow_request(page, first)
    expect(second.dialog).to_have_count(0)
    expect(page.locator("[data-request]")).to_have_count(0)


def test_the_gm_names_a_folder_that_is_remembered_and_gives_the_worlds(fresh, computer, visit, tmp_path):
    data = tmp_path / "Gry" / "Foundry żółw" / "Data"
    (data / "modules" / "oslona").mkdir(parents=True)
    (data / "modules" / "oslona" / "module.json").write_text(json.dumps({"version": "<b>0.0.9"}))
    page = visit(fresh.review_url)
    expect(page.locator(".setup")).to_contain_text("Foundry was not found")
    for typed, cause in (("Foundry", "not a whole path"), (tmp_path / "no", "no folder"), (tmp_path, "no Data in it")):
        page.get_by_label("User Data Path").fill(str(typed))
        click(page, "Use this folder")
        expect(page.locator(".notices")).to_contain_text(cause)
    page.get_by_label("User Data Path").fill(f' "{data.parent}" ')
    page.keyboard.press("Enter")
    expect(page.locator(".setup")).to_contain_text("another copy of the module (version <b>0.0.9)")
    click(page, "Update the module")
    expect(page.locator(".setup")).to_contain_text("up to date")

    fresh.kill()
    (data / "modules" / "oslona" / "scripts" / "main.mjs").unlink()
    page = visit(fresh.start(env=computer).review_url + "&tab=decisions", locale="pl-PL")
    expect(page.locator(".reminder")).to_contain_text("Kopia modułu w Foundry różni się")
    click(page, "Pokaż")
    expect(page.locator(".setup")).to_contain_text(f"Foundry trzyma dane w {data}")
    expect(page.locator("#setup-install")).to_have_text("Zaktualizuj moduł")
    packages = "import('/page/link.mjs').then(({ link }) => link.call('packages', {}))"
    assert page.evaluate(packages)["problem"] is None
    page.get_by_text("Foundry jest w innym folderze").click()
    click(page, "Szukaj w zwykłych miejscach")
    expect(page.locator(".setup")).to_contain_text("Nie znaleziono Foundry")
    assert page.evaluate(packages)["problem"]["code"] == "foundry_not_found"


def test_a_hosted_game_gets_a_zip_that_knows_the_bridge(fresh, visit):
    page = visit(fresh.review_url)
    with page.expect_download() as download:
        click(page, "Download the module's zip")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert json.loads(archive.read("oslona/module.json"))["id"] == "oslona"
        assert f'"{fresh.url}"' in archive.read("oslona/scripts/shared/bridge-address.mjs").decode()


def test_the_self_test_and_the_messages_are_copied_from_the_page(fresh, visit, seat):
    def copied(report):
        page.locator(report).get_by_role("button", name="Copy").click()
        expect(page.locator(report)).to_contain_text("Copied.")
        return page.evaluate("navigator.clipboard.readText()")

    page = visit(fresh.review_url)
    expect(page.get_by_role("button", name="Run the self-test")).to_be_disabled()
    gm = seat(scene(archer(), orc()), bridge=fresh).gm
    click(page, "Run the self-test")
    assert "ok       Two tokens on this scene get a ruling" in copied("#setup-self-test")
    click(page, "Show the bridge's messages")
    assert f"Foundry has connected: {gm.js('game.world.title')}" in copied("#setup-messages")
    assert gm.dialog.count() == 0
