"""A fight is prepared on the review page, and sent to a running game."""

import json

import pytest
from playwright.sync_api import expect

from oslona_bridge.foundry.board import Board, layout_of
from tests.editor.drivers import CanvasEditor, PageEditor
from tests.module.layouts import archer, creature, mage, orc, scene, wall
from tests.module.test_importing import undo
from tests.review.gestures import click_map, drag_map, press
from tests.support.layouts import obstacle
from tests.support.packs import write_pack, write_package
from tests.support.running import Bridge, wait_until
from tests.support.scene_client import SceneClient

FRAME = {"width": 1200, "height": 800, "padding": 0, "grid": {"type": 1, "size": 100, "distance": 5, "units": "ft"}}
RAILING = [wall(7, 2, 7, 3.5, "railNorth", sight=0), wall(7, 3.5, 7, 5, "railSouth", sight=0)]
PACKED = scene(walls=RAILING, _id="packedInn", **FRAME) | {"name": "Inn"}
TAGS = "game.scenes.get('imported').walls.map(it => it.flags.oslona.preset ?? null)"


@pytest.fixture
def bridge(tmp_path):
    """Foundry's folder has a module, whose pack holds an inn with a railing."""
    packs = [{"name": "inns", "label": "Inns", "type": "Scene"}]
    maps = write_package(tmp_path / "FoundryVTT/Data/modules/maps", "module", packs=packs)
    write_pack(maps / "packs" / "inns", "scenes", [PACKED])
    with Bridge(tmp_path / "data", foundry_data=tmp_path / "FoundryVTT") as running:
        yield running


@pytest.fixture
def page(bridge, visit):
    """The review page, on which the inn's railing has been tagged."""
    page = visit(f"{bridge.review_url}&tab=scene")
    page.locator("[name=package]").select_option("modules/maps")
    tag_railing(page, "low_wall")
    return page


def tag_railing(page, preset):
    press(page, "Walls")
    click_map(page, (700, 300))
    page.locator(".walls [name=preset]").select_option(preset)
    expect(page.locator(".walls")).to_contain_text(f"{2 if preset else 0} walls here are tagged")
    press(page, "Send")


def world_with_the_inn(seat, bridge, **options):
    """The GM views a camp. The inn was imported from the pack, so it has another id, and tokens now."""
    origin = {"_stats": {"compendiumSource": "Compendium.maps.inns.Scene.packedInn"}}
    inn = scene(archer(), orc(), mage(1, 6), creature("Ogre", 7, 6), walls=RAILING, _id="imported", **FRAME, **origin)
    return seat(scene(_id="camp"), inn, bridge=bridge, **options)


def status(page):
    return page.locator(".sending [role=status]")


def agree(gm, label):
    gm.dialog.get_by_role("button", name=label, exact=True).click()


@pytest.mark.parametrize("dnd5e", [5, 6])
def test_a_whole_preparation_from_a_pack_to_a_roll(seat, bridge, page, dnd5e):
    press(page, "Cover")
    press(page, "Box")
    drag_map(page, (610, 560), (690, 760))
    press(page, "Send")
    expect(page.locator(".sending li")).to_have_text(
        ["2 walls or tiles tagged", "1 obstacle added, changed or removed"]
    )
    table = world_with_the_inn(seat, bridge, dnd5e=dnd5e)
    gm = table.gm

    press(page, "Send to Foundry")
    expect(gm.dialog.get_by_label("Apply it to")).to_have_value("imported")
    expect(gm.dialog.locator("li")).to_have_text(["2 walls tagged (low wall)", "1 outline added (furniture)"])
    expect(status(page)).to_contain_text("Now switch to Foundry")
    assert gm.js(TAGS) == [None, None]
    agree(gm, "Apply")
    expect(status(page)).to_contain_text("The cover is now in “imported")
    written = len(table.world.operations)
    press(page, "Send to Foundry")
    expect(status(page)).to_contain_text("There was nothing to change")
    assert len(table.world.operations) == written
    assert not {it["name"] for it in table.world.operations} & {"Token", "Actor"}

    for tab in (gm, table.ala, table.bob):
        tab.change("canvas.view(game.scenes.get('imported'))")
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    assert (card.rows, "a low wall" in card.reasons[0]) == ({"Orc": "miss 17"}, True)
    card = table.bob.aim("Mage", "Ogre").use("Bow", 16)
    assert (card.rows, "furniture" in card.reasons[0]) == ({"Ogre": "miss 17"}, True)

    press(page, "Undo the last sending")
    agree(gm, "Undo")
    expect(status(page)).to_contain_text("was undone")
    table.catch_up()
    assert table.ala.use("Bow", 16).rows == {"Orc": "hit 15"}
    assert table.bob.use("Bow", 16).rows == {"Ogre": "hit 15"}
    press(page, "Undo the last sending")
    expect(status(page)).to_contain_text("no sending of this preparation to undo")


def test_a_request_ends_when_either_side_gives_up_and_a_change_of_mind_is_sent_too(seat, bridge, page):
    gm = world_with_the_inn(seat, bridge).gm
    press(page, "Send to Foundry")
    agree(gm, "Cancel")
    expect(status(page)).to_contain_text("It was cancelled")
    for give_up in (lambda: press(page, "Stop waiting"), page.reload):
        press(page, "Send to Foundry")
        expect(gm.dialog).to_have_count(1)
        give_up()
        expect(gm.dialog).to_have_count(0)
    press(page, "Send to Foundry")
    expect(gm.dialog).to_have_count(1)
    gm.reload().wait_for_status("connected")
    expect(status(page)).to_contain_text("closed or reloaded before it answered")
    assert gm.js(TAGS) == [None, None]

    for preset in ("glass", ""):
        tag_railing(page, preset)
        press(page, "Send to Foundry")
        agree(gm, "Apply")
        expect(status(page)).to_contain_text("The cover is now in")
        assert gm.js(TAGS) == [preset or None] * 2


def test_with_no_game_the_page_says_so_and_its_file_is_imported(seat, bridge, page):
    press(page, "Send to Foundry")
    expect(status(page)).to_contain_text("no game is connected")
    with page.expect_download() as download:
        press(page, "Save a file for Foundry")
    assert download.value.suggested_filename == "Inn.oslona.json"
    saved = json.loads(download.value.path().read_bytes())
    assert (saved["format"], saved["version"]) == ("oslona-preparation", 2)

    gm = world_with_the_inn(seat, bridge).open("gm", stored={"greeted": True})
    gm.tool("prepared")
    gm.dialog.get_by_label("Import a file").set_input_files(download.value.path())
    agree(gm, "Apply")
    expect(gm.notices.last).to_contain_text("The cover was applied")
    assert gm.js(TAGS) == ["low_wall", "low_wall"]


@pytest.mark.parametrize("route", ["socket", "file"])
def test_heights_ground_and_woods_arrive_as_they_were_drawn(seat, bridge, page, route):
    editor = PageEditor(page).choose("Box").set("Kind", "tent").enter("Height", "9").stroke((100, 100), (300, 200))
    editor.set("Kind", "stairs").stroke((400, 100), (600, 200)).choose("Box").set("Kind", "bridge")
    editor.stroke((800, 100), (1000, 200)).choose("Woods").set("Kind", "dense_foliage").stroke((200, 600), (900, 600))
    drawn = [
        {"preset": "tent", "height": 9},
        {"ground": 0, "groundTo": 10, "step": 1},
        {"ground": 10, "deck": True},
        {"preset": "foliage", "cover": "three_quarters"},
    ]
    editor.expect_fields(*drawn)
    gm = world_with_the_inn(seat, bridge).gm
    press(page, "Send")
    if route == "socket":
        press(page, "Send to Foundry")
    else:
        with page.expect_download() as download:
            press(page, "Save a file for Foundry")
        gm.tool("prepared")
        gm.dialog.get_by_label("Import a file").set_input_files(download.value.path())
    expect(gm.dialog).to_contain_text("tent, 9 high")
    agree(gm, "Apply")
    gm.js("canvas.view(game.scenes.get('imported'))")
    CanvasEditor(gm).expect_fields(*drawn)


def mend_everything(tab):
    for finding in tab.call("check.scene")["findings"]:
        current = [it for it in tab.call("check.scene")["findings"] if it["kind"] == finding["kind"] and it["cures"]]
        for it in current:
            places = [place["key"] for place in it["places"]]
            tab.call("check.mend", kind=it["kind"], cure=it["cures"][0]["id"], places=places)


def sent(tab, gm, action="send"):
    request = tab.send("sending.ask", action=action)
    agree(gm, "Apply" if action == "send" else "Undo")
    answer = tab.reply(request)
    return answer["outcome"], answer["left_out"]


def open_live(tab, table):
    (live,) = [it for it in tab.call("scenes") if table.id in it["game"]]
    return tab.call("scene.open", source="live", game=live["game"], id=live["id"])


def unsent(tab):
    return {kind: count for kind, count in tab.call("sending.unsent").items() if count and kind != "was_sent"}


def test_what_arrives_leaves_the_draft_and_returns_to_it_when_the_sending_is_undone(play, bridge):
    halves = [wall(5, 0, 5, 3.4, "north"), wall(5, 3.6, 5, 8, "south")]
    table = play(scene(archer(), orc(), walls=halves), bridge=bridge)
    gm = table.gm.aim("Archer", "Orc")
    assert not gm.use("Bow", 16).is_refusal
    with SceneClient.review(bridge) as tab:
        open_live(tab, table)
        mend_everything(tab)
        box = tab.draw("furniture", [100, 600], [200, 600], [200, 700])
        assert sent(tab, gm) == ("applied", 0)
    assert gm.use("Bow", 16).is_refusal
    with SceneClient.review(bridge) as tab:
        open_live(tab, table)
        assert unsent(tab) == {}
        assert tab.call("sending.ask", action="send")["outcome"] == "unchanged"
        assert sent(tab, gm, "undo") == ("undone", 0)
    assert gm.js("[canvas.scene.walls.size, canvas.scene.flags.oslona.obstacles]") == [2, {}]
    with SceneClient.review(bridge) as tab:
        open_live(tab, table)
        assert (list(tab.obstacles), tab.shot("Archer", "Orc")) == ([box], "total")
        assert unsent(tab) == {"walls": 1, "obstacles": 1}


def test_a_second_sending_spares_what_was_done_in_foundry_after_the_first(seat, bridge):
    table = seat(scene(archer(), orc(), walls=RAILING), bridge=bridge)
    gm = table.gm
    with SceneClient.review(bridge) as tab:
        open_live(tab, table)
        tab.tag("railNorth", preset="low_wall")
        box = tab.draw("furniture", [100, 600], [200, 600], [200, 700])
        assert sent(tab, gm) == ("applied", 0)
        gm.change("canvas.scene.walls.get('railNorth').setFlag('oslona', 'preset', 'glass')")
        gm.change("canvas.scene.setFlag('oslona', 'obstacles.own', it)", obstacle(9, 9, 10, 10))
        open_live(tab, table)
        tab.tag("railSouth", preset="low_wall")
        request = tab.send("sending.ask", action="send")
        expect(gm.dialog.locator("li")).to_have_text(["1 wall tagged (low wall)"])
        agree(gm, "Apply")
        tab.reply(request)
    assert gm.js("canvas.scene.walls.map(it => it.flags.oslona.preset)") == ["glass", "low_wall"]
    assert gm.js("Object.keys(canvas.scene.flags.oslona.obstacles)") == [box, "own"]


def test_the_page_learns_of_a_sending_from_a_pack_that_is_undone_in_foundry(seat, bridge):
    gm = world_with_the_inn(seat, bridge).gm
    with SceneClient.review(bridge) as tab:
        tab.call("scene.open", source="package", package="modules/maps")
        tab.tag("railNorth", preset="low_wall")
        assert (sent(tab, gm), unsent(tab), tab.call("drafts")[0]["changes"]) == (("applied", 0), {}, 0)
        tab.notices.clear()
        undo(gm)
        tab.notice("scene.outdated")
        assert wait_until(lambda: unsent(tab)) == {"tagged": 1}


@pytest.mark.parametrize("name", ["v11-desert-colosseum", "v14-manor-house-levels"])
def test_every_cure_of_a_published_map_arrives_whole_and_is_undone_whole(seat, bridge, shared, name):
    data = (shared / "scenes" / f"{name}.json").read_bytes()
    gm = seat(json.loads(data) | {"_id": "imported", "tokens": []}, bridge=bridge, dnd5e=6).gm

    def cover_of(source):
        layout = json.loads(layout_of(Board.load(source, [])))
        return layout["walls"], {**layout.get("flags", {}).get("oslona", {}), "received": None}

    def in_foundry():
        return cover_of(gm.js("({...canvas.scene.toObject(), walls: canvas.scene.walls.map(it => it.toObject())})"))

    before = in_foundry()
    with SceneClient.review(bridge) as tab:
        tab.drop(data, "map.json")
        mend_everything(tab)
        assert sent(tab, gm) == ("applied", 0)
        assert before != in_foundry() == cover_of(json.loads(tab.call("scene.save")))
        assert tab.call("sending.ask", action="send")["outcome"] == "unchanged"
        assert sent(tab, gm, "undo") == ("undone", 0)
    assert in_foundry() == before
