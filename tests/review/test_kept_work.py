"""The Scene tab keeps work through reloads, restarts and other tabs, and says when it cannot."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.bridge.picture_files import png
from tests.review.gestures import add_token, drop, give_picture, press, token_on_map, type_in, verdict
from tests.review.held_calls import held_calls
from tests.support.layouts import fence, scene

YARD = scene(fence(9.9), width=1200, height=800, padding=0)


@pytest.mark.own_process
def test_work_on_a_dropped_pack_outlasts_a_reload_the_language_another_scene_and_the_bridge(bridge, scene_tab):
    page = scene_tab
    drop(page, "maps.json", json.dumps([YARD, scene(_id="inn", name="Inn")]))
    expect(verdict(page)).to_contain_text("Total cover")
    give_picture(page, png())
    expect(page.locator(".scene-tab image")).to_have_count(1)
    ogre = token_on_map(page, add_token(page, "Add a monster"))
    type_in(page, "name", "Ogre")
    expect(ogre).to_contain_text("Ogre")
    expect(page.locator(".saved")).to_contain_text("Saved")

    page.select_option("[name=source]", label="Inn")
    expect(ogre).to_have_count(0)
    page.reload()
    expect(page.locator("[name=source] option:checked")).to_have_text("Inn")
    page.select_option("[name=source]", label="Yard")
    page.select_option("[name=target]", label="Ogre")
    page.get_by_label("Language").select_option("pl")
    expect(verdict(page)).to_contain_text("Bez osłony")

    bridge.kill()
    expect(ogre).to_have_count(0)
    shutil.rmtree(bridge.data_dir / "pictures")
    bridge.start()
    expect(ogre).to_contain_text("Ogre", timeout=30_000)
    expect(page.locator(".scene-tab image")).to_have_count(1)
    press(page, "Cofnij")
    expect(ogre).to_contain_text("Monster 1")
    expect(page.locator(".notices")).to_be_empty()


@pytest.mark.own_process
def test_a_picture_that_was_on_its_way_when_the_bridge_went_comes_once_that_has_it_again(bridge, scene_tab):
    page = scene_tab
    drop(page, "yard.json", json.dumps(YARD))
    expect(verdict(page)).to_be_visible()
    with held_calls(page, "picture") as fetching:
        give_picture(page, png())
        fetching.wait_for_one()
        bridge.kill()
        expect(verdict(page)).to_have_count(0)
    shutil.rmtree(bridge.data_dir / "pictures")
    # This is the call that puts the draft's copy of the picture back into that folder.
    with held_calls(page, "scene.storey_picture"):
        bridge.start()
        expect(verdict(page)).to_be_visible(timeout=30_000)
    expect(page.locator(".scene-tab image")).to_have_count(1)
    expect(page.locator(".notices")).to_be_empty()


def test_a_second_tab_opens_the_draft_from_the_list_shares_its_undo_and_can_discard_it(bridge, scene_tab, visit):
    first = scene_tab
    drop(first, "yard.json", json.dumps(YARD))
    expect(verdict(first)).to_be_visible()
    hero = add_token(first, "Add a hero")
    second = visit(f"{bridge.review_url}&tab=scene")
    expect(second.locator(".drafts li")).to_contain_text("from the file yard.json · 1 change")
    second.click(".drafts .name")
    expect(token_on_map(second, hero)).to_be_visible()
    monster = add_token(second, "Add a monster")
    expect(token_on_map(first, monster)).to_be_visible()
    press(first, "Undo")
    expect(token_on_map(second, monster)).to_have_count(0)

    press(second, "Drafts")
    second.once("dialog", lambda dialog: dialog.dismiss())
    press(second, "Discard")
    assert list((bridge.data_dir / "drafts").glob("*.json"))
    second.once("dialog", lambda dialog: dialog.accept())
    press(second, "Discard")
    expect(second.locator(".drafts")).to_contain_text("no drafts")
    expect(first.locator(".scene-tab .token")).to_have_count(2)
    expect(first.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_disk_that_takes_nothing_is_named_and_the_work_is_saved_once_it_does(bridge, scene_tab):
    page = scene_tab
    (obstacle := bridge.data_dir / "drafts").write_text("in the way")
    drop(page, "yard.json", json.dumps(YARD))
    expect(verdict(page)).to_be_visible()
    add_token(page, "Add a hero")
    expect(page.locator(".unsaved")).to_contain_text(str(obstacle))
    with page.expect_event("dialog", lambda dialog: dialog.dismiss() or "could not be saved" in dialog.message):
        drop(page, "other.json", json.dumps(scene(name="Other")))
    obstacle.unlink()
    add_token(page, "Add a monster")
    expect(page.locator(".unsaved")).to_be_hidden()
    page.reload()
    expect(page.locator(".scene-tab .token")).to_have_count(4)
