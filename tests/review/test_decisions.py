import csv
import json
import re

import pytest
from playwright.sync_api import expect

from oslona_bridge.basics.about import PACKAGE
from tests.support.client import Client, unchecked
from tests.support.layouts import fence, heights, scene, tag, token, wall
from tests.support.running import oslona

NASTY = '<img src=x onerror="document.title=1">'


@pytest.fixture
def table(bridge):
    """A shoots past B at T, at Low over a low wall, at Edge round a corner, and at Open."""
    others = token("Low", 0, 6), token("Edge", -6, 0), token("Open", 0, -4)
    walls = wall(-1, 6, 2, 6, **heights(0, 3)), wall(-5.49, -9, -5.49, 0.51), fence(14, door=1)
    with Client.module(bridge) as client:
        client.call("scene.put", scene=scene(token("B", 5, 0), *others, *walls))
        yield client


def rows(page):
    return page.locator(".list .decision")


def test_decisions_appear_live_under_their_game_and_round(bridge, table, visit):
    page = visit(bridge.review_url)
    expect(page.locator(".list")).to_contain_text("No decisions yet")
    for round_number in (1, 1, 2):
        table.log(table.decision(combat="fight", round=round_number))
    expect(rows(page)).to_have_count(3)
    expect(page.locator(".list h3")).to_have_text(["Round 2 · Yard", "Round 1 · Yard"])
    expect(page.locator(".list h2")).to_contain_text(["World"])
    expect(rows(page).first).to_contain_text("Half cover +2")


def test_the_target_of_an_opportunity_attack_is_drawn_where_it_left_reach(bridge, table, visit):
    retreat = {"path": [{"x": 100, "y": 0}], "reach": 5}
    question = {"scene": "scene", "attacker": "A", "target": "T", "retreat": retreat}
    answer = table.rule(retreat=retreat)
    table.log(table.decision(question=question, ticket=answer["ticket"], outcome=answer["outcome"]))
    page = visit(bridge.review_url)
    rows(page).first.click()
    expect(page.locator(".token[data-key=T]")).to_have_attribute("transform", "translate(150 50)")


def test_each_filter(bridge, table, visit):
    table.log(table.decision(16))
    table.override(table.log(table.decision(25, target="Low")), "none")
    table.log(table.decision(25, target="Edge"))
    table.log(unchecked(target="Open", scene={"id": "other", "name": "Cellar"}))
    page = visit(bridge.review_url)
    expect(rows(page)).to_have_count(4)
    for name, target in {
        "changed_outcome": "T",
        "overridden": "Low",
        "close_call": "Edge",
        "unchecked": "Open",
    }.items():
        page.check(f"[name={name}]")
        expect(rows(page).locator("strong")).to_have_text([f"A → {target}"])
        page.uncheck(f"[name={name}]")
    for name, value, target in (("scene", "Cellar", "Open"), ("creature", "Edge", "Edge"), ("degree", "none", "Low")):
        page.select_option(f".filters [name={name}]", value)
        expect(rows(page).locator("strong")).to_have_text([f"A → {target}"])
        page.select_option(f".filters [name={name}]", "")


def test_a_link_opens_the_scene_as_it_was(bridge, table, visit):
    key = table.log(table.decision())
    table.change(1, "tokens", token("B", 5, 7))
    table.override(key, "three_quarters", reason="B has a tower shield")
    page = visit(f"{bridge.review_url}&decision={key}")
    detail = page.locator(".detail")
    expect(detail.locator(".token.deciding")).to_have_attribute("transform", "translate(550 50)")
    expect(detail.locator(".sight .blocked")).to_have_count(5)
    expect(detail.locator(".viewport .stroke.door")).to_have_count(1)
    expect(detail.locator(".silhouette .shades polygon")).to_have_count(1)
    expect(detail.locator(".steps li")).to_contain_text(["A creature gives at most half (B)", "B has a tower shield"])
    expect(detail).to_contain_text("16 against AC 20 (15 + 5 for cover): miss.")


def test_marking_a_decision_by_keyboard_alone(bridge, table, visit):
    for target in ("Low", "T"):
        table.log(table.decision(target=target))
    page = visit(bridge.review_url)
    rows(page).first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".detail h2")).to_contain_text("A → Low")
    wrong = page.get_by_role("button", name="Wrong", exact=True)
    for _ in range(12):
        if wrong.evaluate("it => it === document.activeElement"):
            break
        page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(rows(page).last).to_contain_text("Wrong")
    page.keyboard.press("Tab")
    page.keyboard.type("It was a hedge")
    expect(page.locator(".detail")).to_contain_text("Saved.")
    stored = json.loads(oslona("log", "--format", "jsonl", "--data-dir", bridge.data_dir).stdout.splitlines()[0])
    assert (stored["verdict"], stored["note"]) == ("wrong", "It was a hedge")


def test_older_pages_stay_when_a_new_decision_comes(bridge, table, visit):
    for key in [table.send("log.decision", **unchecked()) for _ in range(130)]:
        table.reply(key)
    page = visit(bridge.review_url)
    expect(rows(page)).to_have_count(100)
    page.get_by_text("Show older").click()
    expect(rows(page)).to_have_count(130)
    table.log(unchecked())
    expect(rows(page)).to_have_count(131)


def test_the_summary_counts_sides_and_suggests_a_tag(bridge, table, visit):
    table.log(table.decision(16) | {"target": {"id": "T", "name": "T", "player": True}})
    for verdict in ("none", "none", "three_quarters"):
        table.override(table.log(table.decision(25, target="Low")), verdict)
    page = visit(f"{bridge.review_url}&tab=summary")
    first, second = (page.locator(".summary tbody").nth(number).locator("td") for number in (0, 1))
    expect(first).to_contain_text(["Players", "1", "1 (100%)", "1 (100%)", "Monsters", "3", "1 (33%)", "3 (100%)"])
    expect(second).to_contain_text(["wall", "Yard", "3", "No cover"])


def test_the_summary_counts_the_rows_that_the_list_shows(bridge, table, visit):
    refused = table.log(table.decision(status="refused", roll=None))
    for key in (refused, table.log(table.decision(allowed_by=refused))):
        table.override(key, "half", allowed=True)
    for kept in ("none", "none", "none", None):
        table.log(table.decision(target="Low", kept=kept))
    taken_back = table.log(table.decision(target="Open"))
    for degree in ("half", "none"):
        table.override(taken_back, degree)
    page = visit(f"{bridge.review_url}&overridden=on")
    expect(rows(page)).to_have_count(6)
    page.get_by_role("button", name="Summary").click()
    cells = page.locator(".summary tbody").first.locator("td")
    expect(cells).to_have_text(["Monsters", "6", "2 (33%)", "1 (17%)", "6 (100%)", "0 (0%)"])
    expect(page.locator(".summary")).to_contain_text("5 rolls and 2 corrections")


def test_the_search_finds_an_obstacles_kind_a_games_name_and_a_number(bridge, table, visit):
    table.change(1, "walls", wall(-1, -3, 2, -3, _id="low", **tag(preset="low_wall")))
    table.log(table.decision(target="Open"))
    with Client.module(bridge, "other") as other:
        other.log(unchecked(target="Abroad"))
    for _ in range(8):
        table.log(unchecked())
    table.log(unchecked(target="Eleventh"))
    page = visit(bridge.review_url)
    for words, target in (
        ("Low wall", "Open"),
        ("other", "Abroad"),
        ("#1", "Open"),
        ("11", "Eleventh"),
        ("niski", "Open"),
    ):
        page.fill("[name=search]", words)
        expect(rows(page).locator("strong")).to_have_text([f"A → {target}"])


def test_exports_download_and_pruning_asks_first(bridge, table, visit):
    key = table.log(table.decision(item={"name": "=1+1"}))
    page = visit(f"{bridge.review_url}&decision={key}")
    with page.expect_download() as sheet:
        page.get_by_text("Export CSV").click()
    with sheet.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert [(row["item"], row["degree"]) for row in csv.DictReader(file)] == [("'=1+1", "half")]
    with page.expect_download() as report:
        page.get_by_text("Export for a bug report").click()
    assert json.loads(oslona("check", report.value.path(), "--json").stdout)["obstacles"] == ["B"]

    page.select_option("[name=game]", label="World")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_text("Delete this game").click()
    assert len(oslona("log", "--data-dir", bridge.data_dir).stdout.splitlines()) == 1
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Delete this game").click()
    expect(rows(page)).to_have_count(0)
    expect(page.locator(".detail")).to_contain_text("Choose a decision")


def test_names_stay_text(bridge, table, visit):
    table.change(1, "tokens", token("B", 5, 0) | {"name": NASTY})
    key = table.log(table.decision(item={"name": NASTY}) | {"attacker": {"name": NASTY}})
    page = visit(f"{bridge.review_url}&decision={key}")
    expect(page.locator(".detail .steps")).to_contain_text(NASTY)
    expect(rows(page)).to_contain_text(NASTY)
    assert page.locator("img").count() == 0


def test_a_narrow_polish_window_shows_one_thing_at_a_time(bridge, table, visit):
    table.log(table.decision())
    page = visit(bridge.review_url, width=380, locale="pl-PL")
    expect(rows(page)).to_be_in_viewport()
    expect(page.locator("[name=degree]")).to_be_hidden()
    page.get_by_text("Filtry i eksport").click()
    page.select_option("[name=degree]", "half")
    rows(page).click()
    expect(page.locator(".detail h2")).to_contain_text("Połowa osłony")
    expect(rows(page)).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.get_by_text("Wróć do listy").click()
    expect(rows(page)).to_be_visible()
    page.get_by_label("Język").select_option("en")
    expect(rows(page)).to_contain_text("Half cover")


def test_a_wrong_key_shows_nothing_and_says_what_to_do(bridge, table, visit):
    table.log(table.decision())
    page = visit(f"{bridge.review_url}x")
    expect(page.locator(".notices")).to_contain_text("lacks the right key")
    expect(rows(page)).to_have_count(0)


@pytest.mark.own_process
def test_the_page_finds_a_restarted_bridge(bridge, visit):
    page = visit(f"{bridge.review_url}&tab=decisions")
    expect(page.locator(".status")).to_have_text("Connected")
    bridge.kill()
    expect(page.locator(".status")).to_contain_text("not running")
    with Client.module(bridge.start()) as client:
        client.log(unchecked())
    expect(rows(page)).to_have_count(1, timeout=20_000)


def test_every_key_in_the_code_has_words(bridge, visit):
    page = visit(bridge.review_url)
    english = page.evaluate("import('/page/words.mjs').then(it => it.WORDS.en)")
    source = "".join(file.read_text("utf-8") for file in (PACKAGE / "page").rglob("*.mjs"))
    assert set(re.findall(r'\bt\("([\w.]+)"', source)) <= {key.removesuffix(".one") for key in english}
