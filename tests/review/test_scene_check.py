"""The scene check on the page: every finding can be reached, mended or left."""

import json

import pytest
from playwright.sync_api import expect

from tests.bridge.test_scene_check import GAP, MAP, TWO_LEVELS
from tests.review.gestures import drop, on_screen, press
from tests.support.layouts import SEE_THROUGH, fence, scene, token, wall


@pytest.fixture
def check(bridge, visit):
    """Opens a scene, and turns to its check."""

    def open_check(source, **window):
        page = visit(f"{bridge.review_url}&tab=scene", **window)
        expect(page.locator(".status.connected")).to_be_visible()
        drop(page, "scene.json", source if isinstance(source, bytes) else json.dumps(source))
        turn_to(page, "check")
        return page

    return open_check


def turn_to(page, mode):
    page.click(f".modes button[value={mode}]")


def finding(page, kind):
    return page.locator(f".scene-check [data-kind={kind}]")


def places(page):
    return page.locator(".stepper option")


def cure(page, group, name):
    page.get_by_role("group", name=group).get_by_role("button", name=name, exact=True).click()


def test_every_gap_of_the_colosseum_can_be_reached_and_none_is_hidden_by_its_mark(check, shared):
    page = check((shared / "scenes" / "v11-desert-colosseum.json").read_bytes())
    finding(page, "gap").locator(".title").click()
    expect(places(page)).to_have_count(91)
    ring, seen = page.locator(".found-ring.chosen"), set()
    for name, label in ("Next place", "2 of 91"), ("Previous place", "1 of 91"), ("Previous place", "91 of 91"):
        press(page, name)
        expect(page.locator(".stepper option:checked")).to_contain_text(label)
        gap = float(ring.get_attribute("cx")), float(ring.get_attribute("cy"))
        box = page.locator(".scene-tab .viewport").bounding_box()
        assert on_screen(page, gap) == pytest.approx([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2], abs=3)
        seen.add(gap)
    assert len(seen) == 3
    expect(ring).to_have_css("fill", "none")

    cure(page, "All 91:", "Close")
    expect(page.locator(".scene-check")).to_contain_text("Nothing on this scene needs attention")


def test_a_cure_mends_the_shot_and_undo_takes_it_back(check):
    page = check(scene(GAP, wall(18, -9, 18, 3), wall(18, 3.1, 18, 9)))
    finding(page, "gap").locator(".title").click()
    page.select_option(".stepper select", label="2 of 2: 15 in")
    cure(page, "This one:", "Close")
    expect(places(page)).to_have_text(["1 of 1: 6 in"])
    turn_to(page, "fight")
    expect(page.locator(".ruling h2")).to_contain_text("Total cover")
    expect(page.locator(".found-ring")).to_have_count(0)
    page.keyboard.press("Control+z")
    expect(page.locator(".ruling h2")).to_contain_text("No cover")


def test_what_is_left_stays_left_after_a_reload_and_can_be_brought_back(check):
    page = check(scene(fence(3), fence(5, **SEE_THROUGH), wall(7, 0, 7, 4, **SEE_THROUGH)))
    finding(page, "see_through").locator(".title").click()
    cure(page, "This one:", "Leave it")
    expect(places(page)).to_have_text(["1 of 1: 20 ft"])
    page.reload()
    expect(finding(page, "see_through").locator(".count")).to_have_text("1")
    press(page, "Show the one place that was left")
    expect(finding(page, "see_through").locator(".count")).to_have_text("2")


def test_a_finding_names_its_storey_and_turns_to_it(check):
    upstairs = [it | {"levels": ["up"]} for it in GAP]
    page = check(scene(upstairs, token("<b>Orc</b>", 4.5, 3, level="up", elevation=10), levels=TWO_LEVELS))
    expect(page.locator("[name=storey] option:checked")).to_have_text("Hall")
    finding(page, "gap").locator(".title").click()
    expect(places(page)).to_have_text(["1 of 1: 15 in, Loft"])
    expect(page.locator("[name=storey] option:checked")).to_have_text("Loft")
    expect(page.locator(".found-ring.chosen")).to_be_visible()
    finding(page, "token_in_wall").locator(".title").click()
    expect(places(page)).to_have_text(["1 of 1: <b>Orc</b>, Loft"])


def test_a_map_with_no_walls_is_said_to_give_no_cover_and_offers_a_search(check):
    page = check(scene(**MAP))
    expect(finding(page, "no_cover")).to_contain_text("Nothing here gives cover yet")
    press(page, "Find cover in the picture")
    expect(page.locator(".modes button[value=cover]")).to_have_attribute("aria-pressed", "true")


def test_what_could_not_be_read_is_told_in_polish(check):
    page = check(scene(fence(3), {"c": [1, 2]}), locale="pl-PL")
    expect(finding(page, "skipped")).to_contain_text("Nieczytelne dokumenty")
    expect(finding(page, "skipped").locator("small")).to_contain_text("ściana w2", ignore_case=True)


def test_an_unsearched_picture_and_a_raised_walker_each_lead_to_the_editor(check):
    page = check(scene(token("T", 10, 0, elevation=20, actor={"can_fly": False}), background={"src": "a.png"}, **MAP))
    expect(finding(page, "not_searched").get_by_role("button", name="Find cover in the picture")).to_be_visible()
    expect(finding(page, "no_cover").get_by_role("button")).to_have_text(["Leave it"])
    finding(page, "not_searched").get_by_role("button", name="Leave it").click()
    expect(finding(page, "not_searched")).to_have_count(0)
    finding(page, "no_ground").locator(".title").click()
    expect(places(page)).to_have_text(["1 of 1: T"])
    press(page, "Draw the ground")
    expect(page.locator(".scene-tab")).to_have_attribute("data-mode", "cover")
