"""python -m tools.pictures.setup: takes the pictures of docs/setup.md, in the middle of a first run."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.host.server import Host
from tests.module.layouts import scene
from tests.module.table import Browsers, Table
from tests.support.chromium import chromium
from tests.support.running import Bridge
from tests.support.setup_page import install, request_of
from tools.pictures.rulings import IMAGES

WINDOWS_FOLDER = r"C:\Users\GM\AppData\Local\FoundryVTT\Data"


def main(folder):
    (folder / "Data").mkdir()
    with Bridge(folder / "oslona", foundry_data=folder) as bridge, Host() as host, chromium() as browser:
        page = browser.new_page(viewport={"width": 1000, "height": 620}, locale="en-GB")
        page.goto(bridge.review_url)
        install(page)
        gm = Table(host, Browsers(browser), bridge, 5, [scene()]).open("gm", stored={"greeted": True})
        gm.js("game.world.title = 'The Sunken Keep'")
        gm.page.locator("#oslona-indicator").click()
        expect(request_of(page, gm).locator("button[value=allow]")).to_be_enabled()
        # The picture shows the folder that most readers have, in place of a temporary one.
        page.get_by_text(str(folder)).evaluate(
            "(line, [ours, usual]) => (line.textContent = line.textContent.replace(ours, usual))",
            [str(folder / "Data"), WINDOWS_FOLDER],
        )
        page.screenshot(path=IMAGES / "setup-tab.png")
        gm.dialog.screenshot(path=IMAGES / "module-pairing.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
