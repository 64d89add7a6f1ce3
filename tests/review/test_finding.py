"""Finding painted cover on the page, with the real model."""

import re

import pytest
from playwright.sync_api import expect

from tests.review.gestures import add_token, click_map, drag_map, drop, press, token_on_map
from tests.support.client import Client
from tests.support.running import Bridge

SEARCH = {"timeout": 240_000}
BAR, CRATE, OTHER_CRATE = (210, 1145), (1260, 530), (1390, 560)


@pytest.fixture(scope="module")
def with_model(tmp_path_factory, install_model):
    """A demo whose user has downloaded the model. The tests share it, and so the model looks at its picture once."""
    with Bridge(install_model(tmp_path_factory.mktemp("data")), is_demo=True) as running:
        yield running


@pytest.fixture
def page(with_model, visit):
    with Client.review(with_model) as client:
        for draft in client.call("drafts"):
            client.call("drafts.discard", key=draft["key"])
    page = visit(with_model.review_url)
    expect(page.locator(".scene-tab .viewport image")).to_be_visible()
    return page


def proposals(page):
    return page.locator(".proposals li")


def find(page):
    press(page, "Find cover")
    expect(proposals(page).first).to_be_visible(**SEARCH)
    return proposals(page).count()


def expect_shot(page, degree):
    press(page, "Try a shot")
    expect(page.locator(".ruling h2")).to_contain_text(degree)


def expect_cover(page, count):
    expect(page.locator(".cover-panel footer")).to_contain_text(re.compile(f"(?<!\\d){count} outlines give cover"))


def selected_outline(page):
    return page.locator(".outline.selected .halo")


def test_the_barkeep_has_cover_only_once_it_is_accepted(page):
    page.select_option("[name=target]", "barkeep")
    press(page, "Find cover")
    press(page, "Cancel")
    expect(page.locator(".search progress")).to_be_hidden()
    count = find(page)
    sure = [int(text.partition("%")[0]) for text in page.locator(".proposals small").all_inner_texts()]
    assert count >= 12 and sure == sorted(sure, reverse=True)
    expect_shot(page, "No cover")

    press(page, "Cover")
    press(page, f"Accept all ({count})")
    expect_shot(page, "Half cover")
    expect(page.locator(".ruling .steps")).to_contain_text("Furniture")

    press(page, "Find cover")
    expect(page.locator(".cover-panel")).to_contain_text("Nothing new was found", **SEARCH)
    expect_cover(page, 3 + count)
    press(page, "Undo")
    expect(proposals(page)).to_have_count(count)
    expect_shot(page, "No cover")
    press(page, "Redo")
    expect(page.locator(".ruling h2")).to_contain_text("Half cover")
    expect(proposals(page)).to_have_count(0)


def test_accepting_by_confidence_by_area_and_one_by_one(page):
    page.select_option("[name=target]", "barkeep")
    count = find(page)
    least = int(page.locator(".proposals small").last.inner_text().partition("%")[0])
    page.get_by_role("slider").fill("100")
    expect(page.get_by_role("button", name="Accept all (0)")).to_be_disabled()
    page.get_by_role("slider").fill(str(least + 1))
    assert 0 < proposals(page).count() < count
    page.get_by_role("slider").fill("0")

    drag_map(page, (1180, 440), (1460, 640))
    expect(page.locator(".cover-panel .selection")).to_contain_text("2 selected")
    page.keyboard.press("Enter")
    expect_cover(page, 5)

    click_map(page, BAR)
    page.get_by_label("Kind", exact=True).select_option("pillar")
    page.locator(".proposals [aria-current]").get_by_label("Accept").click()
    proposals(page).first.get_by_label("Reject").click()
    expect(proposals(page)).to_have_count(count - 4)
    expect_shot(page, "Three-quarters")


def test_a_click_outlines_an_object_and_finds_its_twins(page):
    press(page, "Cover")
    press(page, "Click to outline")
    click_map(page, CRATE)
    expect(page.locator(".cover-panel .selection")).to_contain_text("Other outline (1 of", **SEARCH)
    first = selected_outline(page).get_attribute("points")
    page.keyboard.press("c")
    expect(selected_outline(page)).not_to_have_attribute("points", first)

    drag_map(page, (1200, 470), (1320, 590))
    expect(page.locator(".cover-panel .selection")).not_to_contain_text("Other outline", **SEARCH)
    expect(proposals(page)).to_have_count(1)
    press(page, "Others like this")
    expect(proposals(page).nth(1)).to_be_visible(**SEARCH)
    press(page, "Select")
    click_map(page, OTHER_CRATE)
    expect(page.locator(".cover-panel .selection")).to_contain_text("1 selected")
    expect_cover(page, 3)


def test_a_dropped_tavern_gives_half_cover_behind_its_bar(page, shared):
    drop(page, "tavern.dd2vtt", (shared / "painted" / "tavern.dd2vtt").read_bytes())
    expect(page.locator(".scene-tab .token")).to_have_count(0)
    for button, place in (("Add a hero", (1250, 850)), ("Add a monster", (1250, 350))):
        element = token_on_map(page, add_token(page, button))
        start = [float(it) for it in re.findall(r"[\d.]+", element.get_attribute("transform"))]
        drag_map(page, start, place)
        expect(element).to_have_attribute("transform", f"translate({place[0]} {place[1]})")
    expect(page.locator(".ruling h2")).to_contain_text("No cover")
    press(page, f"Accept all ({find(page)})")
    expect_shot(page, "Half cover")
    expect(page.locator(".ruling .steps")).to_contain_text("Furniture")
