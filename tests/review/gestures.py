"""What a reader does on the page that Playwright has no action for."""

import re
from base64 import b64encode

from playwright.sync_api import expect

_TRANSFER = """files => {
    const transfer = new DataTransfer();
    for (const [name, text] of files)
        transfer.items.add(new File([Uint8Array.from(atob(text), letter => letter.charCodeAt(0))], name));
    return transfer;
}"""
_ON_SCREEN = """(map, [x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(map.getScreenCTM());
    return [point.x, point.y];
}"""


def drop(page, name, content):
    drop_together(page, {name: content})


def drop_together(page, files):
    encoded = [[name, b64encode(it if isinstance(it, bytes) else it.encode()).decode()] for name, it in files.items()]
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(_TRANSFER, encoded)})


def give_picture(page, content, name="yard.png"):
    """Drops a picture that does not look like the scene's map, and answers the page's question."""
    drop(page, name, content)
    press(page, "Use it for this storey")


def on_screen(page, point):
    """Returns where a point of the Scene tab's map, in canvas pixels, is in the window."""
    return page.locator(".stage .viewport > svg").evaluate(_ON_SCREEN, point)


def click_map(page, *points):
    for point in points:
        page.mouse.click(*on_screen(page, point))


def drag_map(page, start, end, button="left"):
    start, end = on_screen(page, start), on_screen(page, end)
    page.mouse.move(*start)
    page.mouse.down(button=button)
    page.mouse.move(*end, steps=4)
    page.mouse.up(button=button)


def press(page, name):
    """Clicks the one button that has this name, not counting those in the rows of the list of proposals."""
    page.get_by_role("button", name=name, exact=True).and_(page.locator(":not(.oslona-editor li *)")).click()


def add_token(page, button):
    """Adds a hero or a monster, and waits until its card is shown. Returns its id."""
    count = page.locator("[name=target] option").count()
    press(page, button)
    expect(page.locator("[name=target] option")).to_have_count(count + 1)
    key = page.locator("[name=attacker]" if "hero" in button else "[name=target]").input_value()
    expect(token_on_map(page, key)).to_have_class(re.compile("selected"))
    return key


def token_on_map(page, key):
    return page.locator(f".scene-tab .token[data-key='{key}']")


def type_in(page, name, text):
    page.fill(f".scene-tab [name={name}]", text)
    page.press(f".scene-tab [name={name}]", "Enter")


def verdict(page):
    return page.locator(".ruling h2")
