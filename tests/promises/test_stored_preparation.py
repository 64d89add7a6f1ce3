"""The drafts, backup, allowances and found regions that the release a81c897 left on the disk open whole."""

import json
import re
from itertools import chain

import pytest
from playwright.sync_api import expect

from oslona_bridge.basics.about import VERSION
from oslona_bridge.foundry.outlines import obstacles_in
from tests.promises.conftest import Release
from tests.promises.test_stored_files import holds, listed
from tests.review.gestures import press
from tests.support.client import Client
from tests.support.running import Bridge, oslona, wait_until
from tests.support.setup_page import steps_done

DRAFTS = {"file": "from the file yard.json", "live": "from the game"}


@pytest.fixture
def release():
    return Release("a81c897")


def work_in(scene):
    """Returns all of a saved scene that the GM can change on the page."""
    tokens = {it["_id"]: (it["name"], it["x"], it["y"], it.get("disposition")) for it in scene["tokens"]}
    cover = {
        (collection, it["_id"]): (it.get("c"), it.get("flags", {}).get("oslona") or {})
        for collection in ("walls", "tiles")
        for it in scene.get(collection, [])
    }
    # What the release kept as the shapes of regions may be obstacles today.
    shapes = [(it["flags"]["oslona"]["preset"], shape["points"]) for it in scene["regions"] for shape in it["shapes"]]
    outlines = [(it["preset"], list(chain(*it["outline"]))) for it in obstacles_in(scene).values()]
    return tokens, cover, sorted(shapes + outlines)


def saved_work(page):
    press(page, "Drafts")
    with page.expect_download() as download:
        press(page, "Save the open scene to a file")
    return work_in(json.loads(download.value.path().read_bytes()))


def open_draft(visit, bridge, source):
    page = visit(f"{bridge.review_url}&tab=scene")
    expect(page.locator(".drafts li")).to_have_count(len(DRAFTS))
    page.locator(".drafts .name", has_text=DRAFTS[source]).click()
    expect(page.locator(".scene-tab .token").first).to_be_visible()
    expect(page.locator(".scene-tab .viewport image")).to_have_count(1)
    return page


@pytest.mark.parametrize("source", DRAFTS)
def test_a_draft_opens_with_its_work_and_every_step_is_redone_and_undone(release, data_dir, visit, source):
    released = release.json("drafts.json")[source]
    with Bridge(data_dir) as bridge:
        page = open_draft(visit, bridge, source)
        assert saved_work(page) == work_in(released["opened"])
        page.click(".modes button[value=check]")
        dismissed = page.get_by_role("button", name="Show the one place that was left")
        expect(dismissed).to_be_visible()

        for button, scenes in (("Redo", released["redone"]), ("Undo", released["undone"])):
            for scene in scenes:
                press(page, button)
                wait_until(lambda scene=scene: saved_work(page) == work_in(scene), seconds=20)
            expect(page.get_by_role("button", name=button, exact=True)).to_be_disabled()
        expect(dismissed).to_be_hidden()
        page.close()


def test_the_backup_restores_every_decision_draft_and_picture(release, tmp_path, visit):
    restored = oslona("log", "--restore", release.folder / "backup.zip", "--yes", "--data-dir", tmp_path)
    assert restored.returncode == 0, restored.stderr
    assert holds(listed(tmp_path), release.log)
    with Bridge(tmp_path) as bridge:
        for source, released in release.json("drafts.json").items():
            page = open_draft(visit, bridge, source)
            assert saved_work(page) == work_in(released["opened"])
            page.close()


def test_the_token_still_pairs_and_the_set_up_is_remembered(release, data_dir, visit):
    (allowance,) = release.json("data/allowances.json")["allowances"]
    with Bridge(data_dir) as bridge, Client(bridge.url, origin=allowance["origin"]) as module:
        page = visit(f"{bridge.review_url}&tab=setup")
        assert steps_done(page) == ["seen", "paired", "scene", "roll"]
        expect(page.locator(".setup")).to_contain_text(allowance["origin"])
        expect(page.locator(".setup [name=folder]")).to_have_value(re.compile(r"^.srv.FoundryVTT$"))
        page.close()
        table = {"world": "world", "key": "key"}
        assert module.call("hello", protocol=1, version=VERSION, token=release.browser["token"], table=table)["review"]
    assert holds(listed(data_dir), release.log)


def test_the_regions_that_the_find_command_wrote_give_their_cover(release):
    checked = oslona("check", release.folder / "found.json", "--from", "Mage", "--to", "Troll", "--json")
    assert checked.returncode == 0, checked.stderr
    (found,) = release.json("found.json")["regions"]
    assert holds(json.loads(checked.stdout), {"degree": "half", "obstacles": [found["_id"]]})
