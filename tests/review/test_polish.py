"""Real failures on the Polish page, which must show no English."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from oslona_bridge.text.catalogue import say, words_of
from tests.review.gestures import drop
from tests.support.layouts import scene, token
from tests.support.running import Bridge


def vocabulary(text):
    return set(re.findall(r"[^\W\d_]{2,}", re.sub(r"{\w+}", "", text).lower()))


def texts_of(language):
    for words in words_of(language).values():
        yield from [words] if isinstance(words, str) else words.values()


ENGLISH, POLISH = (vocabulary(" ".join(texts_of(language))) for language in ("en", "pl"))


def expect_polish(locator, code, **values):
    """The words of this error are shown, among no word that only the English catalogue has."""
    expect(locator).to_contain_text(say(f"error.{code}", "pl", **values))
    assert vocabulary(locator.inner_text()) & (ENGLISH - POLISH) == set()


@pytest.fixture
def page(bridge, visit):
    page = visit(f"{bridge.review_url}&tab=scene", locale="pl-PL")
    expect(page.locator(".status")).to_have_text("Połączono")
    return page


def test_refused_files(page):
    notices = page.locator(".notices")
    drop(page, "bohater.json", json.dumps({"name": "Bohater", "items": []}))
    expect_polish(notices, "file_holds_actor")
    drop(page, "urwany.json", '{"walls": [')
    expect_polish(notices, "json_invalid", line=1, column=12)
    drop(page, "siatka.json", json.dumps(scene() | {"grid": {"size": "{duża}"}}))
    expect(notices).to_contain_text("grid.size")
    expect(notices).to_contain_text(say("error.value_not_number", "pl"))


def test_skipped_documents_in_the_scene_check(page):
    source = scene()
    source["walls"] = [{"_id": "<b>{mur}", "c": [0, 0, 1e30, 0]}]
    drop(page, "plac.json", json.dumps(source))
    page.get_by_role("button", name="Kontrola").click()
    expect_polish(page.locator("aside"), "document_skipped", cause="")
    expect(page.locator("aside")).to_contain_text("ściana <b>{mur}: ")


def test_a_refused_tool(page):
    drop(page, "plac.json", json.dumps(scene(token("B", 2, 4))))
    page.get_by_text("Najlepsze ruchy celu").click()
    page.get_by_label("Szybkość").fill("9000")
    page.keyboard.press("Tab")
    expect_polish(page.locator(".notices"), "speed_out_of_range", most=300)


def test_a_decision_that_is_not_in_the_log(bridge, visit):
    page = visit(f"{bridge.review_url}&decision=12345", locale="pl-PL")
    expect_polish(page.locator(".detail"), "no_decision", id=12345)


def test_a_log_that_cannot_be_used(tmp_path, visit):
    with Bridge(tmp_path):
        pass
    log = tmp_path / "log.sqlite3"
    with closing(sqlite3.connect(log)) as db:
        db.execute("PRAGMA user_version = 999")
    with Bridge(tmp_path) as bridge:
        page = visit(bridge.review_url, locale="pl-PL")
        expect(page.locator(".notices")).to_contain_text(say("error.log_newer", "pl", path=log))


@pytest.mark.own_process
def test_a_bridge_that_has_stopped(bridge, page):
    bridge.kill()
    expect(page.locator(".status")).to_contain_text("Most nie działa")
    drop(page, "plac.json", json.dumps(scene()))
    expect(page.locator(".notices p")).to_have_text(say("link.closed", "pl"))
