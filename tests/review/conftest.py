import json

import pytest
from playwright.sync_api import expect
from pydantic import TypeAdapter, ValidationError

from oslona_bridge.api.page.session import PAGE_CALLS
from oslona_bridge.server.transfers import Download
from tests.support.running import Bridge


def check_replies(socket, problems):
    """Notes every reply that is not of the type that the page was written against."""
    methods = {}

    def sent(frame):
        call = json.loads(frame.partition(b"\0")[0] if isinstance(frame, bytes) else frame)
        methods[call["id"]] = call["method"]

    def received(frame):
        reply = {} if isinstance(frame, bytes) else json.loads(frame)
        if "result" in reply and (result := PAGE_CALLS[methods[reply["id"]]].result) is not Download:
            try:
                TypeAdapter(result).validate_json(json.dumps(reply["result"]), strict=True)
            except ValidationError as error:
                problems.append(error)

    socket.on("framesent", sent)
    socket.on("framereceived", received)


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh window. A script error, a mistyped reply or a request to elsewhere fails the test."""
    contexts, problems = [], []

    def open_page(url, width=1400, locale="en-GB"):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, locale=locale))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request", lambda it: it.url.startswith((url.partition("/review")[0], "blob:")) or problems.append(it.url)
        )
        page.on("websocket", lambda socket: check_replies(socket, problems))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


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
