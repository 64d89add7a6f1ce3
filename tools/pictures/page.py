"""python -m tools.pictures.page: takes the pictures of docs/review.md. It needs the model."""

import json
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.review.gestures import click_map, drop, press, token_on_map, verdict
from tests.support.chromium import chromium
from tests.support.finding_model import downloaded_weights, install_model
from tests.support.layouts import SEE_THROUGH, WINDOW, outline, rectangle, scene, tag, token, wall
from tests.support.running import Bridge
from tools.pictures.rulings import IMAGES

WINDOW_SIZE = {"width": 1366, "height": 768}
UPSTAIRS = {"levels": ["gallery"]}


def house():
    """A hall with a gallery round two of its sides."""
    walls = [
        outline(1, 1, 15, 10, levels=["hall"]),
        [
            wall(*ends, **UPSTAIRS)
            for ends in ((1, 1, 15, 1), (15, 1, 15, 10), (15, 10, 1, 10), (1, 10, 1, 7), (1, 5, 1, 1))
        ],
        wall(1, 7, 1, 5, **WINDOW, **UPSTAIRS),
        [wall(*ends, **UPSTAIRS) for ends in ((12, 1, 12, 2), (12, 3, 12, 4), (12, 4, 15, 4))],
        wall(12, 2, 12, 3, door=1, **UPSTAIRS),
        [wall(*ends, **SEE_THROUGH, **UPSTAIRS, **tag(preset="low_wall")) for ends in ((1, 4, 10, 4), (10, 4, 10, 10))],
    ]
    up = {"level": "gallery", "elevation": 10, "disposition": -1}
    tokens = [
        token("A", 3, 8, level="hall", disposition=1) | {"name": "Ranger"},
        token("T", 10, 6, **up) | {"name": "Archer"},
        token("Cultist", 6, 2, **up),
        token("Ogre", 12, 7, size=2, **up),
    ]
    floor = {
        "_id": "floor",
        "shapes": [rectangle(1, 1, 15, 4), rectangle(10, 4, 15, 10)],
        "elevation": {"bottom": 10, "top": 10},
        "behaviors": [{"type": "defineSurface"}],
    }
    levels = [
        {"_id": "hall", "name": "Hall", "elevation": {"bottom": 0, "top": 10}},
        {"_id": "gallery", "name": "Gallery", "elevation": {"bottom": 10, "top": 20}},
    ]
    return scene(*walls, tokens, name="Town house", levels=levels, regions=[floor], width=1600, height=1100, padding=0)


def take(page, name):
    page.locator(".bench aside").evaluate("panel => (panel.scrollTop = 0)")
    page.mouse.move(0, 0)
    # A palette makes the file a third of the size.
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)


def take_all(page):
    expect(page.locator(".bench .viewport image")).to_be_visible()
    token_on_map(page, "bandit").locator("polygon").click()
    press(page, "Cover against the attacker")
    expect(page.locator(".result .legend")).to_be_attached()
    take(page, "review-scene")

    press(page, "Roll an attack")
    expect(page.locator(".latest .decision").first).not_to_contain_text("Advice only")
    page.locator(".latest .decision").first.click()
    expect(page.locator(".detail .viewport image")).to_be_visible()
    take(page, "review-decision")

    press(page, "Scene")
    press(page, "Find cover")
    expect(page.locator(".proposals li").first).to_be_visible()
    take(page, "find-page")

    drop(page, "house.json", json.dumps(house()))
    page.select_option("[name=storey]", label="Gallery")
    page.select_option("[name=attacker]", "A")
    click_map(page, (1050, 650))
    expect(page.locator(".token-card")).to_be_visible()
    expect(page.locator(".token.away")).to_be_visible()
    expect(verdict(page)).to_be_visible()
    take(page, "review-storey")


if __name__ == "__main__":
    expect.set_options(timeout=300_000)
    with tempfile.TemporaryDirectory() as folder:
        install_model(Path(folder), downloaded_weights())
        with Bridge(folder, command="demo") as demo, chromium() as browser:
            tab = browser.new_page(viewport=WINDOW_SIZE, locale="en-GB")
            tab.goto(f"{demo.review_url}&tab=scene")
            take_all(tab)
