"""What comes from other modules is on the page's map and in its scene check."""

import json

from playwright.sync_api import expect

from tests.review.gestures import drop
from tests.support.other_modules import with_every_module


def test_the_scene_check_lists_what_it_took_over(scene_tab):
    drop(scene_tab, "scene.json", json.dumps(with_every_module() | {"width": 1400, "height": 1200, "padding": 0}))
    scene_tab.click(".modes button[value=check]")
    note = scene_tab.locator(".scene-check [data-kind=taken_over]")
    expect(note).to_contain_text("Terrain Mapper: 3 regions")
    expect(note).to_contain_text("Terrain Height Tools: one piece of terrain")
