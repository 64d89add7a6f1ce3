"""The one editor, opened through each of its adapters."""

import pytest

from tests.editor.drivers import CanvasEditor, PageEditor, open_on_page
from tests.editor.scripted import Script
from tests.module.maps import backdrop, upload


@pytest.fixture
def script(monkeypatch):
    """Says what the searches of this test find."""
    return Script(monkeypatch)


@pytest.fixture(params=["canvas", "page"])
def edit(request, browser):
    """Opens the editor on the first of some scenes, with the Select tool. A picture is a PNG file's bytes."""
    fixture = request.getfixturevalue

    def on_canvas(first, *others, bridge=None, picture=None):
        if picture:
            first = first | backdrop(upload(fixture("host"), "map.png", picture), first["width"], first["height"])
        foundry = {"dnd5e": 6} if len(first.get("levels", ())) > 1 else {}
        table = fixture("seat")(first, *others, bridge=bridge or fixture("common_bridge"), **foundry)
        return CanvasEditor(table.gm).choose("Select")

    def on_page(first, *_, bridge=None, picture=None):
        page = fixture("visit")(f"{(bridge or fixture('bridge')).review_url}&tab=scene")
        page.locator(".status.connected").wait_for()
        open_on_page(page, first, picture)
        return PageEditor(page, {first["_id"]: picture})

    return on_canvas if request.param == "canvas" else on_page
