"""A fight is prepared on the review page, and sent to a running game."""

import json

import pytest
from playwright.sync_api import expect

from oslona_bridge.foundry.board import Board, layout_of
from tests.module.layouts import archer, creature, mage, orc, scene, wall
from tests.review.gestures import click_map, drag_map, press
from tests.support.client import Client
from tests.support.packs import write_pack, write_package
from tests.support.running import Bridge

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
    expect(page.locator(".sending li")).to_have_text(["2 walls or tiles tagged", "1 outline added, tagged or removed"])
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
    assert (saved["format"], saved["version"]) == ("oslona-preparation", 1)

    gm = world_with_the_inn(seat, bridge).open("gm", stored={"greeted": True})
    gm.tool("prepared")
    gm.dialog.get_by_label("Import a file").set_input_files(download.value.path())
    agree(gm, "Apply")
    expect(gm.notices.last).to_contain_text("The cover was applied")
    assert gm.js(TAGS) == ["low_wall", "low_wall"]


def mend_everything(bench):
    for finding in bench.call("check.scene")["findings"]:
        current = [it for it in bench.call("check.scene")["findings"] if it["kind"] == finding["kind"] and it["cures"]]
        for it in current:
            places = [place["key"] for place in it["places"]]
            bench.call("check.mend", kind=it["kind"], cure=it["cures"][0]["id"], places=places)


def sent(bench, gm, action="send"):
    request = bench.send("sending.ask", action=action)
    agree(gm, "Apply" if action == "send" else "Undo")
    answer = bench.reply(request)
    return answer["outcome"], answer["left_out"]


def test_what_was_sent_to_a_live_scene_is_no_longer_work_to_send_once_it_is_opened_again(seat, bridge):
    table = seat(
        scene(archer(), orc(), walls=[wall(5, 0, 5, 3.4, "north"), wall(5, 3.6, 5, 8, "south")]), bridge=bridge
    )
    gm = table.gm.aim("Archer", "Orc")
    assert not gm.use("Bow", 16).is_refusal
    with Client.review(bridge) as bench:
        ((game, key),) = [(it["game"], it["id"]) for it in bench.call("scenes")]
        bench.call("scene.open", source="live", game=game, id=key)
        mend_everything(bench)
        table_top = {"preset": "furniture", "outline": [[100, 600], [200, 600], [200, 700]]}
        bench.call("scene.cover", removed=[], added=[table_top], language="en")
        assert sent(bench, gm) == ("applied", 0)
    assert gm.use("Bow", 16).is_refusal
    with Client.review(bridge) as bench:
        bench.call("scene.open", source="live", game=game, id=key)
        assert bench.call("sending.preparation")["changes"] == []
        assert sent(bench, gm, "undo") == ("undone", 0)
    assert gm.js("[canvas.scene.walls.size, canvas.scene.regions.size]") == [2, 0]


@pytest.mark.parametrize("name", ["v11-desert-colosseum", "v14-manor-house-levels"])
def test_every_cure_of_a_published_map_arrives_whole_and_is_undone_whole(seat, bridge, shared, name):
    data = (shared / "scenes" / f"{name}.json").read_bytes()
    gm = seat(json.loads(data) | {"_id": "imported", "tokens": []}, bridge=bridge, dnd5e=6).gm

    def cover_of(source):
        layout = json.loads(layout_of(Board.load(source, [])))
        return layout["walls"], layout.get("flags", {}).get("oslona")

    def in_foundry():
        return cover_of(gm.js("({...canvas.scene.toObject(), walls: canvas.scene.walls.map(it => it.toObject())})"))

    before = in_foundry()
    with Client.review(bridge) as bench:
        bench.drop(data, "map.json")
        mend_everything(bench)
        assert sent(bench, gm) == ("applied", 0)
        assert before != in_foundry() == cover_of(json.loads(bench.call("scene.save")))
        assert bench.call("sending.ask", action="send")["outcome"] == "unchanged"
        assert sent(bench, gm, "undo") == ("undone", 0)
    assert in_foundry() == before
