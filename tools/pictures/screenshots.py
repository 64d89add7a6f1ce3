"""Takes the guide's pictures in Chromium: those of the page, and those of the module in the test host.

Each is of a real bridge at work, and those that show proposals need the model.
"""

import json
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, expect

from oslona_bridge.demo import PICTURE_FILE, SCENE_FILE
from oslona_bridge.install.autostart import Autostart
from oslona_bridge.install.login_entries import XdgEntry
from tests.editor.drivers import ACCEPT_ALL, MODEL_PATIENCE_MS, CanvasEditor, EditorDriver
from tests.host.server import Host
from tests.module.layouts import archer, creature, goblin, orc, scene
from tests.module.maps import backdrop, upload
from tests.module.tab import Tab
from tests.module.table import Browsers, Table
from tests.review.gestures import press, token_on_map
from tests.support.chromium import chromium
from tests.support.finding_model import downloaded_weights
from tests.support.running import Bridge
from tests.support.setup_page import install, request_of
from tools.pictures import IMAGES

WINDOWS_FOLDER = r"C:\Users\GM\AppData\Local\FoundryVTT\Data"
SEVERAL = 3
WHOLE_MAP = "#chat, #scene-controls, #players { display: none; } #oslona-editor { right: 8px; }"
"""A style that clears away what would lie over the map's proposals."""


def take_page(folder: Path) -> None:
    """Rehearses a fight on the demo's map, opens its decision, and finds the map's painted cover."""
    with Bridge(folder / "oslona", weights=downloaded_weights(), is_demo=True) as demo, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en-GB")
        page.goto(f"{demo.review_url}&tab=scene")
        expect(page.locator(".scene-tab .viewport image")).to_be_visible()
        token_on_map(page, "bandit").locator("polygon").click()
        press(page, "Cover against the attacker")
        expect(page.locator(".result .legend")).to_be_attached()
        _save_page(page, "review-scene")

        press(page, "Roll an attack")
        expect(page.locator(".latest .decision").first).not_to_contain_text("Advice only")
        page.locator(".latest .decision").first.click()
        expect(page.locator(".detail .viewport image")).to_be_visible()
        _save_page(page, "review-decision")

        press(page, "Scene")
        press(page, "Cover")
        expect(page.locator(".oslona-figures text").first).to_be_visible()
        _save_page(page, "editor-heights")

        press(page, "Find cover")
        _wait_for_question(EditorDriver(page))
        _save_page(page, "find-page")


def take_foundry(folder: Path) -> None:
    """Goes through a GM's first evening in the test host, on the demo's map."""
    (folder / "Data").mkdir()
    autostart = Autostart(XdgEntry(folder), ["oslona"])
    with (
        Bridge(folder / "oslona", weights=downloaded_weights(), foundry_data=folder, autostart=autostart) as bridge,
        Host() as host,
        chromium() as browser,
    ):
        demo = json.loads(SCENE_FILE.read_bytes())
        picture = backdrop(upload(host, PICTURE_FILE.name, PICTURE_FILE.read_bytes()), demo["width"], demo["height"])
        tokens = archer(2, 6), goblin(5, 6), orc(9, 6), creature("Wolf", 16, 2), creature("Thug", 1, 12)
        yard = scene(*tokens, walls=demo["walls"], regions=demo["regions"], flags=demo["flags"], padding=0, **picture)
        table = Table(host, Browsers(browser), bridge, 5, [yard])
        gm = table.gm = table.open("gm", stored={"greeted": True})

        page = browser.new_page(viewport={"width": 1000, "height": 620}, locale="en-GB")
        page.goto(bridge.review_url)
        _pair(page, gm, folder / "Data")
        for step in (_shoot, _teach, _find, _shade):
            step(gm)


def _pair(page: Page, gm: Tab, foundry_data: Path) -> None:
    install(page)
    gm.js("game.world.title = 'The Sunken Keep'")
    gm.page.locator("#oslona-indicator").click()
    allow = request_of(page, gm).locator("button[value=allow]")
    expect(allow).to_be_enabled()
    # The picture shows the folder that most readers have, in place of a temporary one.
    page.get_by_text(str(foundry_data)).evaluate(
        "(line, [ours, usual]) => (line.textContent = line.textContent.replace(ours, usual))",
        [str(foundry_data), WINDOWS_FOLDER],
    )
    _save(page, "setup-tab")
    allow.click()
    gm.wait_for_status("connected")


def _shoot(gm: Tab) -> None:
    _look_at(gm, 940, 570, 0.63)
    # A badge shows that the answer has come, so that even a busy computer makes no unchecked roll.
    gm.aim("Archer", "Wolf").wait_for_texts("badges", ["Total cover"])
    gm.use("Bow", 16)
    gm.aim("Archer", "Orc").wait_for_texts("badges", ["Half cover, +2"])
    gm.use("Bow", 16).click("Why?")
    gm.until("() => play.shapes('oslona.why').length")
    _save_tab(gm, "module-table")
    gm.card().click("Why?")


def _teach(gm: Tab) -> None:
    """The long table between the two is only paint."""
    gm.do("move", "Archer", [1, 8])
    gm.aim("Archer", "Thug").wait_for_texts("badges", ["No cover"])
    gm.open_dialog("Bow", 16).get_by_label("Change cover").select_option("half")
    card = gm.submit_dialog()
    expect(card.cover).to_contain_text("Outline what the map shows", timeout=MODEL_PATIENCE_MS)
    gm.aim("Archer")
    card.click("Show")
    gm.until("() => play.shapes('oslona.changed').length")
    card.locator.scroll_into_view_if_needed()
    _look_at(gm, 330, 980, 0.8)
    _save_tab(gm, "module-lesson")


def _find(gm: Tab) -> None:
    gm.reload().wait_for_status("connected")
    panel = CanvasEditor(gm, "find")
    _wait_for_question(panel)
    gm.page.add_style_tag(content=WHOLE_MAP)
    _look_at(gm, 1100, 700, 0.43)
    _save_tab(gm, "module-finding")
    panel.choose(ACCEPT_ALL).wait().choose("Done")


def _wait_for_question(panel: EditorDriver) -> None:
    """Waits until the search has ended, and goes on to the first group that has several thumbnails."""
    expect(panel.thumbnails.first).to_be_visible(timeout=MODEL_PATIENCE_MS)
    groups = int(panel.wait().box.locator(".oslona-place").inner_text().split()[-1])
    for _ in range(groups):
        if panel.wait().thumbnails.count() < SEVERAL:
            panel.choose("Skip")


def _shade(gm: Tab) -> None:
    """The cover that was found counts here."""
    gm.do("move", "Archer", [7, 7])
    gm.aim("Archer", "Orc").page.locator('[data-tool="oslona-map"]').dispatch_event("click")
    gm.until("() => play.shapes('oslona.map').length")
    _look_at(gm, 1100, 700, 0.44)
    gm.play("paintBoard")
    _save(gm.page.locator("#board"), "module-map")


def _look_at(gm: Tab, x: float, y: float, scale: float) -> None:
    gm.js("view => canvas.pan(view)", {"x": x, "y": y, "scale": scale})


def _save_tab(gm: Tab, name: str) -> None:
    gm.notices.evaluate_all("notices => notices.forEach(it => it.remove())")
    gm.play("paintBoard")
    _save(gm.page, name)


def _save_page(page: Page, name: str) -> None:
    page.locator(".scene-tab aside").evaluate_all("panels => panels.forEach(it => (it.scrollTop = 0))")
    page.mouse.move(0, 0)
    _save(page, name)


def _save(subject: Page | Locator, name: str) -> None:
    # A palette makes the file a third of the size.
    picture = Image.open(BytesIO(subject.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)
