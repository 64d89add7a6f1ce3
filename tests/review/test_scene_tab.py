"""The Scene tab on the demo and on dropped scenes: rulings, drags, tools, and what a redraw must leave alone."""

import json

import pytest
from playwright.sync_api import expect

from tests.review.gestures import drop, verdict
from tests.support.client import Client
from tests.support.layouts import fence, obstacle, rectangle, scene, tagged, token
from tests.support.long_jobs import endless_scene
from tests.support.running import oslona

BARRELS = (3, 4, 4, 5), (9, 0, 9.9, 1), (6, 4, 7, 5)
EXAMPLES = {
    "Bandit": ("Half cover", "low wall"),
    "Thug": ("Half cover", "furniture"),
    "Scout": ("Half cover", "narrow trunk"),
    "Goblin": ("Half cover", "Fighter"),
    "Hobgoblin": ("Three-quarters cover", "thick trunk"),
    "Archer": ("Three-quarters cover", "wall"),
    "Captain": ("Three-quarters cover", "portcullis"),
    "Cultist": ("Total cover", "door"),
    "Lookout": ("Half cover", "(cliff's edge); the target is 12 ft above the attacker"),
    "Smuggler": ("Total cover", "building"),
    "Poacher": ("Half cover", "ft of branches in the way (foliage)"),
}


@pytest.fixture
def page(demo, visit):
    page = visit(demo.review_url)
    expect(verdict(page)).to_contain_text("Half cover")
    return page


def on_map(page, key):
    return page.locator(f".stage .viewport [data-key='{key}']")


def test_the_demo_has_every_example_of_the_rule_and_logs_each(page):
    for name, (degree, reason) in EXAMPLES.items():
        on_map(page, name.lower()).locator("polygon").click()
        expect(page.locator(".latest .decision").first).to_contain_text(f"Ranger → {name}")
        expect(verdict(page)).to_contain_text(degree)
        expect(page.locator(".ruling .steps")).to_contain_text(reason)
        expect(page.locator(".ruling .oslona-side-view [data-look=target]")).to_be_visible()


def test_dragging_a_token_and_opening_a_door(page):
    page.select_option("[name=target]", "goblin")
    expect(page.locator(".ruling")).to_contain_text("Fighter")
    ranger, fighter = (on_map(page, key).locator("polygon").bounding_box() for key in ("ranger", "fighter"))
    (west, _), (x, y) = ((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in (ranger, fighter))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - (x - west) * 2 / 3, steps=3)
    page.mouse.up()
    expect(verdict(page)).to_contain_text("No cover")
    expect(on_map(page, "fighter")).to_have_attribute("transform", "translate(550 450)")

    page.select_option("[name=target]", "captain")
    expect(verdict(page)).to_contain_text("Three-quarters")
    on_map(page, "portcullis").click()
    expect(verdict(page)).to_contain_text("No cover")


def test_the_ruling_and_the_shading_follow_a_drag_and_only_the_drop_is_logged(demo, page):
    page.select_option("[name=target]", "goblin")
    page.get_by_text("Cover against the attacker").click()
    shading = page.locator(".spaces.half path")
    before = shading.get_attribute("d")
    with Client.review(demo) as reader:
        logged = len(reader.call("decisions"))
        box = on_map(page, "ranger").locator("polygon").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 5 * box["width"], y, steps=10)
        expect(verdict(page)).to_contain_text("No cover")
        expect(on_map(page, "goblin")).to_contain_text("No cover")
        expect(shading).not_to_have_attribute("d", before)
        assert len(reader.call("decisions")) == logged
        page.mouse.up()
        reader.notice("logged")
        assert len(reader.call("decisions")) == logged + 1


def test_a_long_map_can_be_cancelled(bridge, visit):
    page = visit(bridge.review_url)
    expect(page.locator(".status")).to_have_text("Connected")
    drop(page, "crowd.json", json.dumps(endless_scene()))
    page.get_by_text("Cover against the attacker").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".rulings progress")).to_be_hidden()
    expect(page.get_by_text("Cover against the attacker")).to_have_attribute("aria-pressed", "false")
    page.select_option("[name=target]", "c0-0")
    expect(verdict(page)).to_contain_text("No cover")
    expect(page.locator(".notices")).to_be_empty()


def test_the_map_works_by_keyboard(page):
    on_map(page, "goblin").focus()
    page.keyboard.press("Enter")
    expect(page.locator(".ruling")).to_contain_text("Fighter")
    for y in (550, 450, 350):
        page.keyboard.press("ArrowUp")
        expect(on_map(page, "goblin")).to_have_attribute("transform", f"translate(950 {y})")
    expect(page.locator(".ruling")).to_contain_text("low wall")


def test_a_roll_opens_from_the_log(page):
    page.get_by_text("Roll an attack").click()
    latest = page.locator(".latest .decision").first
    expect(latest).not_to_contain_text("Advice only")
    latest.click()
    expect(page.locator(".detail")).to_contain_text("against AC 16 (14 + 2 for cover)")


def test_the_cover_map_and_the_planner(page):
    page.get_by_text("Cover against the attacker").click()
    for degree in ("none", "half", "three_quarters", "total"):
        expect(page.locator(f".spaces.{degree} path")).to_have_count(1)
    against_one = page.locator(".spaces.half text").count()
    page.get_by_text("Cover against that whole side").click()
    expect(page.locator(".result .legend")).to_be_visible()
    assert 0 < page.locator(".spaces.half text").count() != against_one

    page.get_by_text("Best moves for the target").click()
    expect(page.locator(".moves > li")).to_have_count(5)
    expect(page.locator(".moves > li").first).to_contain_text("Ranger (thick trunk)Three-quarters cover")
    expect(page.locator(".moves > li", has_text="Stay here")).to_contain_text("Ranger (low wall)Half cover")


def test_a_dropped_file_opens_and_a_wrong_one_is_named(bridge, visit):
    page = visit(bridge.review_url)
    expect(page.locator(".status")).to_have_text("Connected")
    drop(page, "hero.json", json.dumps({"name": "Hero", "items": []}))
    expect(page.locator(".notices")).to_contain_text("an actor, not a scene")
    drop(page, "yard.json", json.dumps(scene(fence(5))))
    expect(verdict(page)).to_contain_text("Total cover")
    assert oslona("log", "--data-dir", bridge.data_dir).stdout == ""


def test_a_map_with_a_large_picture_and_no_tokens(bridge, visit, tmp_path):
    walls = [[{"x": 5, "y": -20}, {"x": 5, "y": 30}]]
    source = {"resolution": {"map_size": {"x": 10, "y": 10}}, "image": "A" * 70_000_000, "line_of_sight": walls}
    (file := tmp_path / "big.dd2vtt").write_text(json.dumps(source))
    page = visit(f"{bridge.review_url}&tab=scene")
    expect(page.locator(".status")).to_have_text("Connected")
    page.set_input_files("[type=file]", file)
    page.get_by_text("Add a hero").click()
    page.get_by_text("Add a monster").click()
    expect(verdict(page)).to_contain_text("Total cover")


def test_a_live_scene_is_copied_and_not_changed(bridge, visit):
    with Client.module(bridge) as client:
        client.call("scene.put", scene=scene(fence(5, door=1), token("B", 2, 4)))
        page = visit(f"{bridge.review_url}&tab=scene")
        page.locator(".sources select").first.select_option(label="World: Yard")
        expect(verdict(page)).to_contain_text("Total cover")
        on_map(page, "w1").click()
        expect(verdict(page)).to_contain_text("No cover")
        assert client.degree() == "total"


def test_a_cover_map_needs_only_an_attacker_and_the_target_casts_no_shadow(bridge, visit):
    page = visit(bridge.review_url)
    expect(page.locator(".status")).to_have_text("Connected")
    drop(page, "field.json", json.dumps(scene(width=1200, height=500, padding=0) | {"tokens": [token("A", 0, 0)]}))
    page.get_by_text("Cover against the attacker").click()
    expect(page.locator(".spaces")).to_have_class(["spaces none"])
    page.get_by_text("Add a monster").click()
    expect(verdict(page)).to_contain_text("No cover")
    expect(page.locator(".spaces")).to_have_class(["spaces none"])


def test_another_tool_does_not_wait_for_a_long_map(bridge, visit):
    page = visit(bridge.review_url)
    expect(page.locator(".status")).to_have_text("Connected")
    crowd = endless_scene()
    for ally in crowd["tokens"][0], *crowd["tokens"][2:5]:
        ally["disposition"] = 1
    drop(page, "crowd.json", json.dumps(crowd))
    page.get_by_text("Cover against that whole side").click()
    expect(page.locator(".rulings progress")).to_be_visible()
    page.get_by_text("Best moves for the target").click()
    expect(page.locator(".moves")).to_be_visible(timeout=30_000)
    expect(page.locator(".spaces")).to_have_count(0)


@pytest.mark.parametrize(
    "barrels",
    [
        tagged(*(rectangle(*it) for it in BARRELS), preset="furniture"),
        {"flags": {"oslona": {"obstacles": {f"barrel{at}": obstacle(*it) for at, it in enumerate(BARRELS)}}}},
    ],
    ids=["shapes of one region", "obstacles"],
)
def test_only_the_barrel_that_decided_is_marked(scene_tab, barrels):
    page = scene_tab
    drop(page, "yard.json", json.dumps(scene(**barrels)))
    expect(verdict(page)).to_contain_text("Half cover")
    page.get_by_text("Roll an attack").click()
    for within in (".stage", ".detail"):
        if within == ".detail":
            page.click(".latest .decision")
        marked = page.locator(f"{within} .viewport > svg .deciding")
        expect(marked).to_have_count(1)
        assert marked.evaluate("shape => shape.getBBox().x") == 900


def test_news_takes_neither_a_click_nor_the_focus_nor_typed_text_nor_the_scroll(demo, page):
    page.set_viewport_size({"width": 1200, "height": 500})
    on_map(page, "goblin").locator("polygon").click()
    name, panel = page.locator("[name=name]"), page.locator(".scene-tab aside")
    name.fill("Gob")
    panel.evaluate("panel => (panel.scrollTop = 40)")
    with Client.review(demo) as other:
        other.call("scene.open", source="demo")
        other.call("scene.token", id="ranger", name="Strider")
        expect(on_map(page, "ranger")).to_contain_text("Strider")
        expect(name).to_be_focused()
        expect(name).to_have_value("Gob")
        assert panel.evaluate("panel => panel.scrollTop") == 40

        on_map(page, "portcullis").hover()
        page.mouse.down()
        expect(on_map(page, "goblin")).to_have_text("Gob")
        other.call("scene.token", id="ranger", name="Aragorn")
        expect(on_map(page, "ranger")).to_contain_text("Aragorn")
        page.mouse.up()
    expect(on_map(page, "portcullis")).to_have_class("handle open")


def test_the_open_scene_follows_a_restored_backup(demo, page):
    on_map(page, "portcullis").click()
    expect(on_map(page, "portcullis")).to_have_class("handle open")
    with Client.review(demo) as other:
        backup = other.call("backup.make")
        on_map(page, "portcullis").click()
        expect(on_map(page, "portcullis")).to_have_class("handle")
        other.call("backup.restore", name=backup["name"])
    expect(on_map(page, "portcullis")).to_have_class("handle open")


def test_moving_a_token_touches_no_wall_and_no_door(page):
    watch = """map => {
        window.touched = new Set();
        const note = ({target}) => target.matches(".handle, .walls-layer *") && touched.add(target);
        new MutationObserver(records => records.forEach(note)).observe(map, {subtree: true, attributes: true});
        window.parts = [...map.querySelectorAll(".handle, .stroke.wall")];
    }"""
    page.locator(".stage .viewport > svg").evaluate(watch)
    on_map(page, "goblin").press("ArrowUp")
    expect(on_map(page, "goblin")).to_have_attribute("transform", "translate(950 550)")
    assert page.evaluate("[touched.size, parts.length > 1, parts.every(it => it.isConnected)]") == [0, True, True]
