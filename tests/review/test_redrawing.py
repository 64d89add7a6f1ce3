"""The page is drawn again at every piece of news, and must take nothing from the reader or show what is not so."""

import json

import pytest
from playwright.sync_api import expect

from oslona_bridge.basics.about import VERSION
from tests.support.client import Client, unchecked
from tests.support.layouts import scene, token
from tests.support.running import oslona, wait_until


@pytest.fixture
def client(bridge):
    """A shoots past B at T."""
    with Client.module(bridge) as paired:
        paired.call("scene.put", scene=scene(token("B", 5, 0)))
        yield paired


def row(page, key):
    return page.locator(f".list [data-key='{key}']")


def log_many(client, count):
    return [client.reply(it)["id"] for it in [client.send("log.decision", **unchecked()) for _ in range(count)]]


def stop(bridge, page):
    bridge.kill()
    expect(page.locator(".status")).to_contain_text("not running")


@pytest.mark.own_process
def test_without_the_bridge_nothing_stands_in_for_another_decision_or_filter(bridge, client, visit):
    first, second = (client.log(unchecked(target=name)) for name in ("First", "Second"))
    page = visit(f"{bridge.review_url}&decision={first}")
    note, detail = page.get_by_label("Note", exact=True), page.locator(".detail")
    expect(row(page, second)).to_be_visible()
    expect(note).to_be_visible()
    stop(bridge, page)
    note.fill("Of the first")
    expect(detail).to_contain_text("This browser keeps the note")
    row(page, second).click()
    expect(detail).to_contain_text("The bridge is not running")
    expect(note).to_have_count(0)
    page.fill("[name=search]", "second")
    expect(page.locator(".list")).to_contain_text("The bridge is not running")

    bridge.start()
    expect(page.locator(".list strong")).to_have_text(["A → Second"])
    expect(note).to_have_value("")
    note.fill("Of the second")
    expect(detail).to_contain_text("Saved.")
    lines = oslona("log", "--format", "jsonl", "--data-dir", bridge.data_dir).stdout.splitlines()
    assert [json.loads(line)["note"] for line in lines] == ["Of the first", "Of the second"]


@pytest.mark.parametrize("width", [1400, 380])
def test_a_click_is_not_lost_when_a_note_is_saved_under_it(bridge, client, visit, width):
    key = client.log(client.decision() | {"target": {"id": "T", "name": "A name that fills up"}})
    page = visit(f"{bridge.review_url}&decision={key}", width=width)
    note, wrong = page.get_by_label("Note", exact=True), page.get_by_role("button", name="Wrong", exact=True)
    expect(note).to_be_visible()
    # With no pause in the typing, it is the press itself that has the note saved.
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    note.fill("A hedge")
    wrong.hover()
    page.mouse.down()
    wait_until(lambda: page.evaluate("key => localStorage.getItem(`oslona.note.${key}`) === null", key))
    page.mouse.up()
    page.clock.resume()
    expect(wrong).to_have_attribute("aria-pressed", "true")
    expect(note).to_have_value("A hedge")


def test_a_button_stands_still_while_it_is_pressed(bridge, client, visit):
    key = client.log(unchecked(target="Aimed at"))
    page = visit(bridge.review_url)
    row(page, key).hover()
    page.mouse.down()
    log_many(client, 3)
    # This call is answered after those that the news set off.
    page.evaluate("import('/page/link.mjs').then(({link}) => link.call('choices', {}))")
    page.mouse.up()
    expect(page.locator(".detail h2")).to_contain_text("Aimed at")
    expect(page.locator(".list .decision")).to_have_count(4)


def test_a_roll_that_arrives_leaves_typed_text_the_focus_and_the_scroll(bridge, client, visit):
    keys = log_many(client, 105)
    page = visit(bridge.review_url)
    read = row(page, keys[50])
    read.evaluate("it => it.scrollIntoView()")
    top = read.bounding_box()["y"]
    page.press("[name=round]", "1")
    expect(row(page, client.log(unchecked(combat="fight", round=12)))).to_be_attached()
    assert read.bounding_box()["y"] == pytest.approx(top, abs=1)
    expect(row(page, keys[5])).to_be_attached()
    page.keyboard.type("2\n")
    expect(page.locator(".list h3")).to_have_text(["Round 12 · Yard"])


def test_typing_goes_on_while_the_note_is_saved_and_the_decision_is_changed(bridge, client, visit):
    key = client.log(client.decision())
    page = visit(f"{bridge.review_url}&decision={key}")
    note, detail = page.get_by_label("Note", exact=True), page.locator(".detail")
    note.fill("A hedge")
    for _ in "hedge":
        page.keyboard.press("ArrowLeft")
    expect(detail).to_contain_text("Saved.")
    client.override(key, "total")
    expect(detail.locator("h2")).to_contain_text("Total cover")
    page.keyboard.type("low ")
    expect(note).to_have_value("A low hedge")


@pytest.mark.own_process
def test_a_failure_is_in_sight_in_a_narrow_window_that_is_scrolled(bridge, client, visit):
    page = visit(f"{bridge.review_url}&decision={client.log(client.decision())}", width=380)
    page.set_viewport_size({"width": 380, "height": 500})
    wrong = page.get_by_role("button", name="Wrong", exact=True)
    wrong.scroll_into_view_if_needed()
    stop(bridge, page)
    wrong.click()
    expect(page.locator(".notices p")).to_contain_text("not running")
    expect(page.locator(".notices p")).to_be_in_viewport(ratio=1)
    expect(page.locator("header")).not_to_be_in_viewport()


@pytest.mark.own_process
def test_the_set_up_tab_claims_no_connection_once_the_bridge_is_gone(bridge, visit):
    page = visit(f"{bridge.review_url}&tab=setup")
    self_test = page.get_by_role("button", name="Run the self-test")
    with Client(bridge.url) as module:
        table = {"world": "world", "key": "key", "title": "World"}
        module.call("hello", protocol=1, version=VERSION, code=bridge.code, table=table)
        module.call("scene.put", scene=scene())
        module.log(module.decision())
        expect(self_test).to_be_enabled()
        expect(page.locator(".setup")).to_contain_text("Everything works")
        stop(bridge, page)
    expect(self_test).to_be_disabled()
    expect(page.locator(".setup")).not_to_contain_text("Everything works")
