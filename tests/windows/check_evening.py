"""From the download to a game and back, with no typing and no internet. The browser is Chromium on Linux."""

import json
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from oslona_bridge.demo import PICTURE_FILE
from tests.editor.drivers import CanvasEditor
from tests.host.server import Host
from tests.module.layouts import archer, goblin, orc, scene
from tests.module.maps import backdrop, upload
from tests.module.table import Browsers, Table
from tests.support.chromium import PATIENCE_MS
from tests.support.running import wait_until
from tests.support.setup_page import allow_request, install, wait_for_step


@pytest.fixture
def visit(browser):
    context, errors = browser.new_context(locale="en-GB"), []
    context.set_default_timeout(PATIENCE_MS)

    def open_page(address):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert errors == []


@pytest.mark.timeout(900)
def test_a_first_evening(computer, program, port, start, browser, visit):
    data = computer.local_data / "FoundryVTT" / "Data"
    data.mkdir(parents=True)
    page = visit(start())
    install(page)
    expect(page.locator(".setup")).to_contain_text(computer.path(data))

    with Host(module=data / "modules" / "oslona") as foundry:
        # This is the demo's tollhouse, whose bar is only painted. The orc stands behind it, and the goblin before it.
        picture = backdrop(upload(foundry, "karczma.webp", PICTURE_FILE.read_bytes()), 2200, 1400)
        tollhouse = scene(archer(2, 6), orc(2, 12), goblin(2, 9), **picture)
        table = Table(foundry, Browsers(browser), SimpleNamespace(url=f"ws://127.0.0.1:{port}"), 6, [tollhouse])
        # The GM's browser has stored nothing, so only the installed module can know the port.
        gm = table.gm = table.open("gm", stored={"address": None})
        allow_request(page, gm)
        ala = table.ala.aim("Archer", "Orc")
        card = ala.use("Bow", 16)
        assert (card.rows, card.reasons) == ({"Orc": "miss 17"}, ["Half cover, +2: Goblin in the way"])
        for step in ("seen", "paired", "scene", "roll"):
            wait_for_step(page, step)

        gm.do("move", "Goblin", [9, 6])
        assert ala.use("Bow", 16).rows == {"Orc": "hit 15"}
        panel = CanvasEditor(gm, "find").wait()
        found = panel.guesses()
        assert len(found) >= 12
        assert len(computer.processes()) == 2, "the model has a process of its own"
        panel.choose(re.compile("Accept all"))
        ala.until("wanted => Object.keys(canvas.scene.flags.oslona?.obstacles ?? {}).length >= wanted", len(found))
        assert ala.use("Bow", 16).rows == {"Orc": "miss 17"}
        assert not (computer.local_data / "oslona" / "model").exists()

        for tab in table.tabs:
            tab.until("() => !Object.keys(localStorage).some(key => key.startsWith('oslona.outbox.'))")
        computer.processes()[0].kill()
        gm.wait_for_status("off")
        wait_until(lambda: not computer.processes())

        listed = computer.run(program.with_name("oslona-cli.exe"), "log", "--format", "jsonl")
        decisions = [(it["degree"], it["success"]) for it in map(json.loads, listed.splitlines())]
        assert decisions == [("half", False), ("none", True), ("half", False)]

        page = visit(start())
        expect(page.locator(".list").get_by_text("Archer → Orc")).to_have_count(len(decisions))
        gm.wait_for_status("connected")
        assert table.errors == []
        table.close()
