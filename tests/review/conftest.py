import pytest

from tests.running import Bridge


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh window. A script error, or a request to anywhere else, fails the test."""
    contexts, problems = [], []

    def open_page(url, width=1400, locale="en-GB"):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, locale=locale))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request", lambda it: it.url.startswith((url.partition("/review")[0], "blob:")) or problems.append(it.url)
        )
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def demo():
    with Bridge(None, command="demo") as running:
        yield running
