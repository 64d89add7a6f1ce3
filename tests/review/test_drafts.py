"""Work on the Scene tab is kept: through reloads, restarts, other tabs, and changes to the scene in Foundry."""

import json
import shutil
from hashlib import sha256

import pytest
from playwright.sync_api import expect

from tests.bridge.picture_files import png
from tests.review.bench_client import BenchClient
from tests.review.gestures import add_token, drop, press, token_on_map, type_in, verdict
from tests.support.client import Client, Refused
from tests.support.layouts import fence, scene, token, wall

MAP = {"width": 1200, "height": 800, "padding": 0}
YARD = scene(fence(9.9), **MAP)


@pytest.fixture
def bench(bridge):
    with BenchClient.review(bridge) as client:
        yield client


def draft_file(bridge):
    (file,) = (bridge.data_dir / "drafts").glob("*.json")
    return file


def codes(opened):
    return [it["code"] for it in opened["remarks"]]


@pytest.mark.own_process
def test_work_on_a_dropped_pack_outlasts_a_reload_the_language_another_scene_and_the_bridge(bridge, scene_tab):
    page = scene_tab
    drop(page, "maps.json", json.dumps([YARD, scene(_id="inn", name="Inn")]))
    expect(verdict(page)).to_contain_text("Total cover")
    drop(page, "yard.png", png())
    expect(page.locator(".bench image")).to_have_count(1)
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
    expect(page.locator(".bench image")).to_have_count(1)
    press(page, "Cofnij")
    expect(ogre).to_contain_text("Monster 1")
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
    assert draft_file(bridge).exists()
    second.once("dialog", lambda dialog: dialog.accept())
    press(second, "Discard")
    expect(second.locator(".drafts")).to_contain_text("no drafts")
    expect(first.locator(".bench .token")).to_have_count(2)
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
    expect(page.locator(".bench .token")).to_have_count(4)


def test_a_scene_that_was_only_looked_at_leaves_no_draft_and_few_files(bridge, bench):
    bench.drop(YARD, "kept.json")
    bench.add()
    for number in range(12):
        bench.drop(scene(name=f"Look {number}"))
    (draft,) = bench.call("drafts")
    assert len(list((bridge.data_dir / "drafts" / "files").iterdir())) <= 2 + 5
    assert len(bench.call("scene.open", source="draft", draft=draft["key"])["state"]["tokens"]) == 3


@pytest.mark.own_process
def test_work_is_laid_over_a_scene_that_has_changed_in_foundry(bridge, bench):
    source = {"source": "live", "game": "world/key", "id": "scene"}
    with Client.module(bridge) as foundry:
        foundry.call("scene.put", scene=scene(fence(9.9), wall(0, 5, 3, 5), **MAP))
        bench.call("scene.open", **source)
        bench.tag("w1", "w2", preset="low_wall")
        bench.call("scene.token", id="T", name="Orc")
        assert codes(bench.call("scene.open", **source)) == []

        foundry.call("scene.put", scene=scene(fence(9.8), token("T", 10, 1), token("New", 0, 7), **MAP))
        opened = bench.call("scene.open", **source)
    assert opened["remarks"] == [{"code": "draft_partly_carried", "values": {"count": 1}}]
    assert [(it["c"][0], it["kind"]) for it in opened["drawing"]["walls"]] == [(pytest.approx(980), "low_wall")]
    assert {it["name"]: it["y"] for it in opened["state"]["tokens"]} == {"A": 50, "Orc": 150, "New": 750}
    assert not opened["state"]["draft"]["can_undo"]

    # Looking has cost nothing: with the game gone, the draft opens on its own copy, whole.
    bridge.kill()
    with BenchClient.review(bridge.start()) as again:
        opened = again.call("scene.open", source="draft", draft=opened["state"]["draft"]["key"])
    assert [it["kind"] for it in opened["drawing"]["walls"]] == ["low_wall", "low_wall"]
    assert opened["state"]["draft"]["can_undo"]


def test_work_that_reached_foundry_is_still_in_the_draft_if_it_is_taken_back_there(bench):
    bench.drop(YARD)
    bench.tag("w1", preset="low_wall")
    bench.drop(bench.saved())
    bench.drop(YARD)
    assert bench.shot() == "half"


def test_a_restored_backup_reaches_the_scene_that_is_open(bench):
    bench.drop(YARD)
    bench.tag("w1", preset="low_wall")
    backup = bench.call("backup.make")
    bench.tag("w1", preset="glass")
    bench.call("backup.restore", name=backup["name"])
    bench.add(near=(500, 700))
    assert bench.shot() == "half"


def test_a_tag_finds_its_wall_in_a_new_export_whose_walls_have_no_ids(bench):
    def uvtt(*xs):
        lines = [[{"x": x, "y": 0}, {"x": x, "y": 5}] for x in xs]
        return {"resolution": {"map_size": {"x": 9, "y": 9}, "pixels_per_grid": 100}, "line_of_sight": lines}

    bench.tag(bench.drop(uvtt(1, 2), "inn.dd2vtt")["drawing"]["walls"][0]["id"], preset="glass")
    opened = bench.drop(uvtt(7, 1, 2), "inn.dd2vtt")
    assert codes(opened) == ["draft_carried"]
    assert [it["c"][0] for it in opened["drawing"]["walls"] if it["tag"]] == [100]
    assert not any("_id" in it for it in bench.saved()["walls"])


def test_a_map_of_another_size_does_not_take_the_old_work(bench):
    bench.drop(YARD)
    bench.add()
    assert len(bench.drop(YARD | {"width": 2400})["state"]["tokens"]) == 2
    assert [it["changes"] for it in bench.call("drafts")] == [1]


@pytest.mark.parametrize("damage", [b"", b'{"format": 1, "na', b"[]", b'{"format": 1, "opened": "../pairing.json"}'])
def test_a_damaged_draft_is_listed_set_aside_and_never_overwritten(bridge, bench, damage):
    bench.drop(YARD)
    bench.add()
    draft_file(bridge).write_bytes(damage)
    (listed,) = bench.call("drafts")
    with pytest.raises(Refused, match="is damaged"):
        bench.call("scene.open", source="draft", draft=listed["key"])
    assert codes(bench.drop(YARD)) == ["draft_set_aside"]
    aside = draft_file(bridge)
    bench.add()
    assert aside.read_bytes() == damage
    bench.call("drafts.discard", key=aside.stem)
    assert [(it["changes"], it["problem"]) for it in bench.call("drafts")] == [(1, None)]


def test_a_draft_of_a_later_version_is_left_alone_until_it_is_discarded(bridge, bench):
    bench.drop(YARD)
    bench.add()
    file = draft_file(bridge)
    file.write_text(later := json.dumps(json.loads(file.read_bytes()) | {"format": 2}))
    assert bench.drop(YARD)["state"]["draft"]["problem"]["code"] == "draft_from_later_version"
    assert bench.tag("w1", preset="low_wall")["draft"]["problem"]["code"] == "draft_from_later_version"
    assert file.read_text() == later
    bench.call("drafts.discard", key=file.stem)
    bench.drop(YARD)
    assert bench.shot() == "half"


def test_a_draft_that_has_lost_its_files_comes_back_with_its_scene(bridge, bench):
    key = bench.drop(YARD)["state"]["draft"]["key"]
    bench.tag("w1", preset="low_wall")
    shutil.rmtree(bridge.data_dir / "drafts" / "files")
    with BenchClient.review(bridge) as other:
        with pytest.raises(Refused, match="open the scene itself"):
            other.call("scene.open", source="draft", draft=key)
        other.drop(YARD)
        assert other.shot() == "half"


def test_a_draft_of_format_1_opens_whole(bridge, bench):
    """This is the format as GMs have it on their disks, so the test must never change."""
    opened = json.dumps(YARD).encode()
    key, untagged = "319d635e3408f2496cb6916392f8fb37", {"_id": "w1", "c": [990, -2000, 990, 2000]}
    stored = {
        "format": 1,
        "name": "Yard",
        "origin": {"source": "live", "id": "scene", "game": "world/key", "scene": "scene", "title": "World"},
        "saved_at": 1_790_000_000_000,
        "opened": sha256(opened).hexdigest(),
        "work": {
            "documents": {"walls": {"w1": untagged | {"flags": {"oslona": {"preset": "low_wall"}}}}},
            "flags": {"kinds": {"curtain": "total"}},
            "dismissed": ["gap:w1"],
        },
        "undo": [{"revision": {"documents": {"walls": {"w1": untagged}}}, "storey": {"level": None, "elevation": 0}}],
        "redo": [],
        "pictures": [],
    }
    (files := bridge.data_dir / "drafts" / "files").mkdir(parents=True)
    (files / stored["opened"]).write_bytes(opened)
    (files.parent / f"{key}.json").write_text(json.dumps(stored))
    assert bench.call("scene.open", source="draft", draft=key)["state"]["draft"]["key"] == key
    assert (bench.shot(), bench.saved()["flags"]) == ("half", {"oslona": {"kinds": {"curtain": "total"}}})
    bench.call("scene.undo")
    assert bench.shot() == "total"
    assert json.loads(draft_file(bridge).read_bytes())["work"]["dismissed"] == ["gap:w1"]


def test_a_key_is_never_a_path(bridge, bench):
    for method, params in (
        ("drafts.discard", {"key": "../pairing"}),
        ("scene.open", {"source": "draft", "draft": "../pairing"}),
        ("scene.open", {"source": "file", "file": "../../pairing.json"}),
    ):
        with pytest.raises(Refused, match="not valid"):
            bench.call(method, **params)
    assert (bridge.data_dir / "pairing.json").exists()
