"""The review page as a GM uses it to settle an argument: the numbers, the notes, and finding a ruling again."""

import csv
import json

import pytest
from playwright.sync_api import expect

from tests.support.client import Client, unchecked
from tests.support.layouts import scene, token
from tests.support.running import oslona


@pytest.fixture
def table(bridge):
    """A shoots past B at T, and at Open with nothing between."""
    with Client.module(bridge) as client:
        client.call("scene.put", scene=scene(token("B", 5, 0), token("Open", 0, -4)))
        yield client


def rows(page):
    return page.locator(".list .decision strong")


def test_a_decision_gives_the_number_that_decided_and_leads_to_its_own_pair(bridge, table, visit):
    question = {"scene": "scene", "attacker": "A", "target": "T", "measure_from": "Open"}
    from_elsewhere = table.decision(
        question=question, **{key: table.rule(**question)[key] for key in ("ticket", "outcome")}
    )
    changed = table.log(table.decision(18))
    table.override(changed, "three_quarters")
    cases = {
        changed: "18 against AC 20 (15 + 5 for cover): miss.",
        table.log(table.decision(14, action="save")): "save of 16 (14 + 2 for cover) against DC 15: saved.",
        table.log(
            table.decision(roll={"total": 22, "against": 25, "bonus": 2, "critical": True})
        ): "hit. It was a critical",
        table.log(from_elsewhere): "Cover was measured from Open.",
        table.log(table.decision(attacker="B", target="Open")): "16 against AC 15: hit.",
    }
    page = visit(bridge.review_url)
    for key, words in cases.items():
        page.click(f".list [data-key='{key}']")
        expect(page.locator(".detail .roll")).to_contain_text(words)
    page.get_by_text("Try things on this scene").click()
    expect(page.locator("[name=attacker]")).to_have_value("B")
    expect(page.locator("[name=target]")).to_have_value("Open")


@pytest.mark.own_process
def test_a_note_outlasts_another_decision_a_second_tab_and_a_stopped_bridge(bridge, table, visit):
    key, other = table.log(table.decision()), table.log(table.decision(target="Open"))
    page, second = (visit(f"{bridge.review_url}&decision={key}") for _ in range(2))
    note = page.get_by_label("Note", exact=True)
    expect(second.locator(".detail h2")).to_contain_text("A → T")
    note.fill("A hedge")
    page.click(f".list [data-key='{other}']")
    expect(note).to_have_value("")
    second.get_by_role("button", name="Wrong", exact=True).click()
    expect(second.get_by_label("Note", exact=True)).to_have_value("A hedge")
    page.go_back()
    expect(note).to_have_value("A hedge")

    bridge.kill()
    expect(page.locator(".status")).to_contain_text("not running")
    note.fill("A low hedge")
    bridge.start()
    expect(page.locator(".detail")).to_contain_text("Saved.", timeout=20_000)
    stored = json.loads(oslona("log", "--format", "jsonl", "--data-dir", bridge.data_dir).stdout.splitlines()[0])
    assert (stored["verdict"], stored["note"]) == ("wrong", "A low hedge")


def test_filters_search_and_the_place_in_the_list_last_through_reload_and_back(bridge, table, visit):
    keys = [table.reply(it)["id"] for it in [table.send("log.decision", **unchecked()) for _ in range(130)]]
    table.log(unchecked(target="Żółw", round=3))
    with Client.review(bridge) as reviewer:
        reviewer.call("mark", id=table.log(unchecked(target="Orc")), verdict="wrong", note="100% a hedge")
    page = visit(bridge.review_url)
    page.get_by_text("Show older").click()
    old = page.locator(f".list [data-key='{keys[12]}']")
    old.evaluate("row => new Promise(done => (row.scrollIntoView(), requestAnimationFrame(() => setTimeout(done))))")
    page.reload()
    expect(old).to_be_in_viewport()
    for choose, target in (
        (lambda: page.fill("[name=search]", "zolw LONGBOW"), "Żółw"),
        (lambda: page.fill("[name=search]", "%"), "Orc"),
        (lambda: page.select_option("[name=verdict]", "wrong"), "Orc"),
        (lambda: page.check("[name=noted]"), "Orc"),
        (lambda: page.press("[name=round]", "3") or page.keyboard.press("Enter"), "Żółw"),
    ):
        choose()
        expect(rows(page)).to_have_text([f"A → {target}"])
        page.go_back()
        expect(old).to_be_in_viewport()
    page.go_forward()
    page.reload()
    expect(rows(page)).to_have_text(["A → Żółw"])
    expect(page.locator("[name=round]")).to_have_value("3")


def test_an_empty_page_gives_the_true_cause_and_an_error_does_not_linger(bridge, table, visit):
    table.log(table.decision())
    page = visit(f"{bridge.review_url}&tab=summary&creature=Nobody&degree=lots")
    expect(page.locator(".summary")).to_contain_text("No decision matches these filters")
    page = visit(f"{bridge.review_url}&decision=gone", locale="pl-PL")
    expect(page.locator(".detail")).to_contain_text("dziennik")
    rows(page).click()
    expect(page.locator(".detail h2")).to_contain_text("A → T")
    expect(page.locator("body")).not_to_contain_text("dziennik")
    page = visit(f"{bridge.review_url}x&tab=summary")
    expect(page.locator(".status")).to_have_text("Wrong key")
    page.evaluate("location.hash += '&round=1'")
    expect(page.locator(".notices")).to_contain_text("lacks the right key")


def test_copies_of_a_world_polish_names_and_a_polish_excel(bridge, table, visit):
    table.log(table.decision() | {"target": {"id": "T", "name": "Łucznik", "player": True}})
    with Client(bridge.url) as copy:
        copy.call("hello", protocol=1, code=bridge.code, table={"world": "copy", "key": "key", "title": "World"})
        copy.log(unchecked(attacker="Zbój", target="Lis"))
    page = visit(bridge.review_url, locale="pl-PL")
    expect(page.locator("[name=game] option")).to_have_text(["Wszystkie", "World (copy/key)", "World (world/key)"])
    expect(page.locator(".list h2")).to_contain_text(["World (copy/key)", "World (world/key)"])
    expect(page.locator("[name=creature] option")).to_have_text(["Wszystkie", "A", "Lis", "Łucznik", "Zbój"])
    with page.expect_download() as sheet:
        page.get_by_text("CSV").click()
    with sheet.value.path().open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file, delimiter=";")
    assert (first["target"], first["side"], first["hidden"]) == ("Łucznik", "players", "1,0")
    assert (second["side"], second["game_id"]) == ("monsters", "copy/key")
