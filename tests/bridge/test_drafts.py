"""A draft keeps a scene's work through other tabs, other routes, restarts, and changes to the scene in Foundry."""

import base64
import json
import os
import shutil
import time
from hashlib import sha256

import pytest

from tests.bridge.picture_files import png
from tests.support.client import Client, Refused
from tests.support.layouts import fence, obstacle, polygon, scene, tag, token, wall
from tests.support.packs import write_package, write_world
from tests.support.running import Bridge
from tests.support.scene_client import SceneClient

MAP = {"width": 1200, "height": 800, "padding": 0}
YARD = scene(fence(9.9), **MAP)
LIVE = {"source": "live", "game": "world/key", "id": "scene"}
TABLE = obstacle(9, -0.5, 9.9, 1.5)["outline"]


@pytest.fixture
def bridge(tmp_path):
    (tmp_path / "FoundryVTT/Data").mkdir(parents=True)
    with Bridge(tmp_path / "data", foundry_data=tmp_path / "FoundryVTT") as running:
        yield running


@pytest.fixture
def page(bridge):
    with SceneClient.review(bridge) as client:
        yield client


@pytest.fixture
def foundry(bridge):
    with Client.module(bridge) as client:
        yield client


def draft_file(bridge):
    (file,) = (bridge.data_dir / "drafts").glob("*.json")
    return file


def codes(opened):
    return [it["code"] for it in opened["remarks"]]


def kinds(opened):
    return [it["kind"] for it in opened["drawing"]["walls"]]


def uvtt(*xs, picture=None):
    lines = [[{"x": x, "y": 0}, {"x": x, "y": 5}] for x in xs]
    image = {"image": base64.b64encode(picture).decode()} if picture else {}
    return {"resolution": {"map_size": {"x": 9, "y": 9}, "pixels_per_grid": 100}, "line_of_sight": lines, **image}


def test_a_scene_has_one_draft_in_its_worlds_folder_and_in_its_running_game(tmp_path, page, foundry):
    write_world(tmp_path / "FoundryVTT/Data/worlds/world", [YARD])
    key = page.call("scene.open", source="package", package="worlds/world")["state"]["draft"]["key"]
    page.tag("w1", preset="low_wall")
    foundry.call("scene.put", scene=YARD)
    opened = page.call("scene.open", **LIVE)
    assert (opened["state"]["draft"]["key"], kinds(opened)) == (key, ["low_wall"])
    table = page.draw("furniture", *TABLE)

    foundry.call("scene.drop", scene="scene")
    opened = page.call("scene.open", source="draft", draft=key)
    assert (opened["origin"]["source"], list(page.obstacles)) == ("package", [table])
    assert [it["changes"] for it in page.call("drafts")] == [2]


def test_a_dropped_map_is_known_by_its_walls_and_picture_and_not_by_its_name(page):
    first = uvtt(1, 2, picture=png())
    page.tag(page.drop(first, "Ground floor.dd2vtt")["drawing"]["walls"][0]["id"], preset="glass")
    table = page.draw("furniture", *TABLE)
    for other in (uvtt(3, 4, picture=png()), uvtt(1, 2, picture=png() + bytes(3))):
        opened = page.drop(other, "Ground floor.dd2vtt")
        assert (kinds(opened), page.obstacles, opened["state"]["draft"]["can_undo"]) == (["wall", "wall"], {}, False)
        page.draw("bush", *TABLE)
    opened = page.drop(json.dumps(first, indent=2).encode("utf-16"), "Renamed.dd2vtt")
    assert (kinds(opened), list(page.obstacles)) == (["glass", "wall"], [table])
    assert kinds(page.call("scene.open", **opened["origin"])) == ["glass", "wall"]
    assert not any("_id" in it for it in page.saved()["walls"])


def test_what_foundry_has_changed_since_stays_and_the_drafts_change_waits_aside(bridge, page, foundry):
    walls = fence(9.9), wall(0, 5, 3, 5), wall(0, 7, 3, 7)
    foundry.call("scene.put", scene=(before := scene(*walls, **MAP)))
    page.call("scene.open", **LIVE)
    page.tag("w1", "w2", "w3", preset="low_wall")
    page.call("scene.token", id="T", name="Orc")
    assert codes(page.call("scene.refresh")) == []

    retagged = wall(0, 5, 3, 5, **tag(preset="glass"))
    foundry.call("scene.put", scene=scene(fence(9.8), retagged, token("T", 10, 1), token("New", 0, 7), **MAP))
    opened = page.call("scene.refresh")
    assert opened["remarks"] == [{"code": "draft_partly_carried", "values": {"count": 2}}]
    assert [(round(it["c"][0]), it["kind"]) for it in opened["drawing"]["walls"]] == [(980, "low_wall"), (0, "glass")]
    assert {it["name"]: it["y"] for it in opened["state"]["tokens"]} == {"A": 50, "Orc": 150, "New": 750}
    assert [page.call("sending.unsent")[key] for key in ("tagged", "left_out")] == [1, 2]

    # Looking has cost nothing: the change in Foundry is taken back, and the draft is whole again.
    foundry.call("scene.put", scene=before)
    assert kinds(page.call("scene.refresh")) == ["low_wall"] * 3
    bridge.stop()
    with SceneClient.review(bridge.start()) as again:
        assert (
            kinds(again.call("scene.open", source="draft", draft=opened["state"]["draft"]["key"])) == ["low_wall"] * 3
        )
        assert [again.call("scene.undo")["draft"]["can_undo"] for _ in range(2)] == [True, False]
        assert again.shot() == "total"


def test_work_follows_a_scene_that_is_given_padding(page, foundry):
    gap = wall(5, 0, 5, 3), wall(5, 3.1, 5, 8)
    foundry.call("scene.put", scene=scene(*gap, **MAP))
    page.call("scene.open", **LIVE)
    (place,) = next(it for it in page.call("check.scene")["findings"] if it["kind"] == "gap")["places"]
    page.call("check.mend", kind="gap", cure="close", places=[place["key"]])
    page.draw("furniture", *TABLE)
    hero = page.add(1, near=(150, 550))

    moved = token("A", 3, 2), token("T", 13, 2), wall(8, 2, 8, 5, move=0, sight=0), wall(8, 5.1, 8, 10)
    foundry.call("scene.put", scene=scene(*moved, **MAP | {"padding": 0.25}))
    opened = page.call("scene.refresh")
    assert (opened["drawing"]["walls"][-1]["c"], page.shot()) == ([800, 500, 800, 510], "half")
    assert [opened["state"]["tokens"][-1][axis] - hero[axis] for axis in "xy"] == [300, 200]


def test_a_tag_finds_its_wall_in_a_source_whose_walls_have_no_ids_and_are_renumbered(tmp_path, page):
    maps = write_package(tmp_path / "FoundryVTT/Data/modules/maps", "module", packs=[{"name": "a", "type": "Scene"}])

    def opened_with(*xs):
        (maps / "packs").mkdir(exist_ok=True)
        (maps / "packs/a.db").write_text(json.dumps(scene(**MAP) | {"walls": [fence(x) for x in xs]}))
        return page.call("scene.open", source="package", package="modules/maps")

    page.tag(opened_with(1, 2)["drawing"]["walls"][0]["id"], preset="glass")
    assert kinds(opened_with(7, 1, 2)) == ["wall", "glass", "wall"]
    assert kinds(opened_with(7, 8, 2)) == ["wall"] * 3
    assert kinds(opened_with(1, 2)) == ["glass", "wall"]


def test_a_draft_opens_from_the_list_after_the_clock_was_set_back(bridge, page):
    for number in range(8):
        page.drop(scene(name=f"Look {number}"))
    bridge.stop()
    for file in (bridge.data_dir / "drafts/files").iterdir():
        os.utime(file, (time.time() + 86_400,) * 2)
    with SceneClient.review(bridge.start()) as page:
        page.drop([YARD, scene(_id="inn")])
        key = page.tag("w1", preset="low_wall")["draft"]["key"]
    with SceneClient.review(bridge) as page:
        opened = page.call("scene.open", source="draft", draft=key)
    assert (kinds(opened), len(opened["listing"])) == (["low_wall"], 2)


def test_long_steps_are_saved_apart_once_and_are_all_there_after_a_restart(bridge, page):
    page.drop(YARD)
    for step in range(8):
        fields = [obstacle(step, number, step + 0.5, number + 0.5) for number in range(30)]
        made = [
            {"collection": "obstacles", "id": f"o{step}x{at}", "before": None, "after": it}
            for at, it in enumerate(fields)
        ]
        page.call("scene.change", changes=made)
    files = {it.name for it in (bridge.data_dir / "drafts/files").iterdir()}
    changed = page.edit("o0x0", outline=TABLE)
    assert (list(changed["obstacles"]), changed["walls"], changed["solids"]) == (["o0x0"], None, None)
    assert {it.name for it in (bridge.data_dir / "drafts/files").iterdir()} == files
    assert draft_file(bridge).stat().st_size < 5000
    bridge.stop()
    with SceneClient.review(bridge.start()) as page:
        page.call("scene.open", source="draft", draft=changed["draft"]["key"])
        assert (len(page.obstacles), page.obstacles["o0x0"]["outline"]) == (240, TABLE)
        for _ in range(9):
            page.call("scene.undo")
        assert page.obstacles == {}


def test_a_picture_that_only_a_long_list_of_changes_names_is_kept(bridge, page):
    key = page.drop(uvtt(1, 2, picture=png()))["state"]["draft"]["key"]
    found = [
        {"collection": "proposals", "id": f"p{it}", "before": None, "after": obstacle(it, 0, it + 1, 1)}
        for it in range(30)
    ]
    page.call("scene.change", changes=found)
    page.call("scene.open", source="draft", draft=key)
    page.add()
    for number in range(8):
        page.drop(scene(name=f"Look {number}"))
    shutil.rmtree(bridge.data_dir / "pictures")
    page.call("scene.open", source="draft", draft=key)
    assert page.call("scene.storey_picture")["picture"]


def test_a_scene_whose_draft_is_discarded_keeps_the_picture_that_it_carried(page):
    opened = page.drop(uvtt(1, 2, picture=png()))
    page.draw("furniture", *TABLE)
    page.call("drafts.discard", key=opened["state"]["draft"]["key"])
    assert (page.call("scene.state")["picture"], page.obstacles) == (opened["state"]["picture"], {})
    assert page.call("drafts") == []


def test_an_edit_that_another_tab_has_overtaken_or_that_is_unsound_is_refused_whole(bridge, page):
    page.drop(YARD)
    table = page.draw("furniture", *TABLE)
    with SceneClient.review(bridge) as other:
        other.drop(YARD)
        other.edit(table, preset="bush")
    with pytest.raises(Refused, match="changed somewhere else"):
        page.edit(table, preset="pillar")
    for collection in ("obstacles", "proposals"):
        with pytest.raises(Refused, match="unreadable"):
            page.edit("new", collection, outline=[[1, 2]])
    with pytest.raises(Refused, match="must be one of"):
        page.call("scene.change", changes=[{"collection": "tokens", "id": "A", "before": {}, "after": None}])
    page.call("scene.state")
    assert ({key: it["preset"] for key, it in page.obstacles.items()}, page.proposals) == ({table: "bush"}, {})


def test_a_damaged_obstacle_and_a_gms_region_are_saved_as_they_were_and_an_old_region_is_taken_over(page):
    shapes = [polygon((9, y), (9.9, y), (9.9, y + 2), (9, y + 2)) for y in (-0.5, 5)]
    own = {"_id": "own", "shapes": shapes[1:], **tag(preset="bush")}
    old = {"_id": "old", "name": "Bar", "color": "#7B4FC9", "shapes": shapes, **tag(preset="furniture")}
    assert page.drop(scene(regions=[own, old], **MAP, **tag(obstacles={"bad": [1]})))["skipped"] == 1
    near, far = page.obstacles
    page.edit(near, preset="pillar")
    saved = page.saved()
    held = saved["flags"]["oslona"]["obstacles"]
    assert (page.shot(), saved["regions"], held.pop("bad")) == ("three_quarters", [own], [1])
    assert {key: (it["name"], it["preset"]) for key, it in held.items()} == {
        near: ("Bar", "pillar"),
        far: ("Bar", "furniture"),
    }


def test_proposals_and_rejections_are_the_drafts_on_the_page_and_in_foundry(bridge, page, foundry):
    tiles = [{"_id": key, "x": 900, "y": y, "width": 90, "height": 200} for key, y in (("near", -50), ("far", 500))]
    foundry.call("scene.put", scene=scene(tiles=tiles, **MAP))
    search = {"scene": "scene", "into_draft": True, "tile_files": {"near": "table.png", "far": "barrel.png"}}
    foundry.call("proposals.watch", scene="scene")
    assert foundry.notice("proposals") == {"scene": "scene", "changed": {}, "is_whole": True}
    ids = foundry.call("find.tiles", **search)["ids"]
    assert sorted(key.partition(".")[0] for key in ids) == ["far", "near"]
    assert list(foundry.notice("proposals")["changed"]) == ids

    assert not page.call("scene.open", **LIVE)["state"]["draft"]["can_undo"]
    page.edit(ids[0], "proposals", rejected=True)
    assert foundry.notice("proposals")["changed"][ids[0]]["rejected"]
    bridge.stop()
    with Client.module(bridge.start()) as foundry:
        foundry.call("scene.put", scene=scene(tiles=tiles, **MAP))
        assert foundry.call("find.tiles", **search)["ids"] == []
        foundry.call("proposals.watch", scene="scene")
        assert [it.get("rejected") for it in foundry.notice("proposals")["changed"].values()] == [True, None]


@pytest.mark.parametrize("turns_away", [False, True])
def test_what_was_accepted_in_foundry_is_on_the_page_once_the_game_has_closed(bridge, foundry, turns_away):
    tiles = [{"_id": "near", "x": 900, "y": 0, "width": 90, "height": 200}]
    foundry.call("scene.put", scene=scene(tiles=tiles, **MAP))
    foundry.call("proposals.watch", scene="scene")
    (key,) = foundry.call("find.tiles", scene="scene", into_draft=True, tile_files={"near": "table.png"})["ids"]
    guess = {"preset": "furniture", "guessed": True, "outline": [[900, 0], [990, 0], [990, 200]]}
    tiles[0]["flags"] = {"oslona": {"obstacles": {key.partition(".")[2]: guess}}}
    foundry.call("scene.put", scene=scene(tiles=tiles, **MAP))
    if turns_away:
        foundry.call("scene.put", scene=scene(**MAP) | {"_id": "other"})
        foundry.call("proposals.watch", scene="other")
    bridge.stop()
    with SceneClient.review(bridge.start()) as page:
        (draft,) = page.call("drafts")
        assert page.call("scene.open", source="draft", draft=draft["key"])["state"]["obstacles"] == {key: guess}


def test_a_scene_that_was_only_looked_at_leaves_no_draft_and_few_files(bridge, page):
    page.drop(YARD, "kept.json")
    page.add()
    for number in range(12):
        page.drop(scene(name=f"Look {number}"))
    (draft,) = page.call("drafts")
    assert len(list((bridge.data_dir / "drafts" / "files").iterdir())) <= 2 + 5
    assert len(page.call("scene.open", source="draft", draft=draft["key"])["state"]["tokens"]) == 3


def test_a_restored_backup_reaches_the_scene_that_is_open(page):
    page.drop(YARD)
    page.tag("w1", preset="low_wall")
    backup = page.call("backup.make")
    page.tag("w1", preset="glass")
    page.call("backup.restore", name=backup["name"])
    page.add(near=(500, 700))
    assert page.shot() == "half"


@pytest.mark.parametrize("damage", [b"", b'{"format": 1, "na', b"[]", b'{"format": 1, "opened": "../pairing.json"}'])
def test_a_damaged_draft_is_listed_set_aside_and_never_overwritten(bridge, page, damage):
    page.drop(YARD)
    page.add()
    draft_file(bridge).write_bytes(damage)
    (listed,) = page.call("drafts")
    with pytest.raises(Refused, match="is damaged"):
        page.call("scene.open", source="draft", draft=listed["key"])
    assert codes(page.drop(YARD)) == ["draft_set_aside"]
    aside = draft_file(bridge)
    page.add()
    assert aside.read_bytes() == damage
    page.call("drafts.discard", key=aside.stem)
    assert [(it["changes"], it["problem"]) for it in page.call("drafts")] == [(1, None)]


def test_a_draft_of_a_later_version_is_left_alone_until_it_is_discarded(bridge, page):
    page.drop(YARD)
    page.add()
    file = draft_file(bridge)
    file.write_text(later := json.dumps(json.loads(file.read_bytes()) | {"format": 3}))
    assert page.drop(YARD)["state"]["draft"]["problem"]["code"] == "draft_from_later_version"
    assert page.tag("w1", preset="low_wall")["draft"]["problem"]["code"] == "draft_from_later_version"
    assert file.read_text() == later
    page.call("drafts.discard", key=file.stem)
    page.drop(YARD)
    assert page.shot() == "half"


def test_a_draft_that_has_lost_its_files_comes_back_with_its_scene(bridge, page):
    key = page.drop(YARD)["state"]["draft"]["key"]
    page.tag("w1", preset="low_wall")
    shutil.rmtree(bridge.data_dir / "drafts" / "files")
    with SceneClient.review(bridge) as other:
        with pytest.raises(Refused, match="open the scene itself"):
            other.call("scene.open", source="draft", draft=key)
        other.drop(YARD)
        assert other.shot() == "half"


def test_a_draft_of_format_1_opens_whole(bridge, page):
    """This is the format as GMs have it on their disks, so what the test writes must never change."""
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
    assert page.call("scene.open", source="draft", draft=key)["state"]["draft"]["key"] == key
    assert (page.shot(), page.saved()["flags"]) == ("half", {"oslona": {"kinds": {"curtain": "total"}}})
    page.call("scene.undo")
    assert page.shot() == "total"
    assert '"findings","id":"gap:w1"' in draft_file(bridge).read_text()


def test_a_key_is_never_a_path(bridge, page):
    for method, params in (
        ("drafts.discard", {"key": "../pairing"}),
        ("scene.open", {"source": "draft", "draft": "../pairing"}),
        ("scene.open", {"source": "file", "file": "../../pairing.json"}),
    ):
        with pytest.raises(Refused, match="not valid"):
            page.call(method, **params)
    assert (bridge.data_dir / "pairing.json").exists()
