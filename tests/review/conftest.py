"""The places in which the tests of the page begin."""

import pytest
from playwright.sync_api import expect

from tests.support.running import Bridge


@pytest.fixture
def scene_tab(bridge, visit):
    """The Scene tab, with nothing open."""
    page = visit(f"{bridge.review_url}&tab=scene")
    expect(page.locator(".status")).to_have_text("Connected")
    return page


@pytest.fixture
def demo(tmp_path):
    with Bridge(tmp_path / "data", is_demo=True) as running:
        yield running
