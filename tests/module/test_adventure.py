"""A whole adventure as a GM prepares it, from the page and from Foundry."""

import re

import pytest
from playwright.sync_api import expect

from oslona_bridge.api.adventure import searching
from tests.module.test_sending import agree
from tests.review.gestures import press
from tests.support.adventures import picture_files, put_pictures_in, room, until_activity
from tests.support.client import Client
from tests.support.packs import write_world
from tests.support.running import PATIENCE_SECONDS, Bridge

PICTURES = "maps/adventure"
SEARCHING = {"timeout": PATIENCE_SECONDS * 1000}
OBSTACLES = """Object.fromEntries(game.scenes.map(scene => [
  scene.id, scene.tiles.contents.flatMap(it => Object.keys(it.flags.oslona?.obstacles ?? {})).length,
]))"""


@pytest.fixture
def bridge(tmp_path, host, install_model):
    """It has the model. Foundry's pictures are in its data folder, and on its server."""
    (tmp_path / "Data" / "worlds").mkdir(parents=True)
    put_pictures_in(tmp_path / "Data" / PICTURES)
    host.uploads |= {f"{PICTURES}/{name}": it for name, it in picture_files().items()}
    with Bridge(install_model(tmp_path / "data"), foundry_data=tmp_path / "Data") as running:
        yield running


def bar(page):
    return page.locator(".oslona-adventure")


def rows(page):
    return bar(page).locator("li em")


def answer_all(page, left):
    """Takes the guess for each of the open scene's two groups. `left` is how many questions the other scenes have."""
    for number in (1, 2):
        expect(page.locator(".oslona-question")).to_contain_text(f"{number} of 2")
        page.keyboard.press("y")
    status = bar(page).get_by_role("status").first
    expect(status).to_contain_text(f" {left} questions are left") if left else expect(status).not_to_contain_text(
        "left"
    )


def test_a_world_is_queued_on_the_page_answered_after_a_restart_sent_and_undone(
    seat, bridge, visit, tmp_path, monkeypatch
):
    scenes = [room("Attic", PICTURES), room("Barn", PICTURES), room("Cave", PICTURES, "broken.png", tiles=())]
    table = seat(*scenes, bridge=bridge)
    write_world(tmp_path / "Data" / "worlds" / table.id, scenes)
    monkeypatch.setattr(searching, "GAME_SECONDS", 1e6)
    with Client.module(bridge) as game:
        game.call("scene.put", scene={"_id": "scene", "tokens": [{"_id": it, "x": 0, "y": 0} for it in "AT"]})
        game.rule()
    page = visit(f"{bridge.review_url}&tab=scene")
    page.select_option("[name=package]", index=1)
    press(page, "Find cover in all scenes")
    expect(bar(page)).to_contain_text("Paused while the game asks for rulings")
    expect(bar(page)).to_contain_text("You may close the browser")
    press(page, "Stop")
    expect(bar(page)).to_contain_text("The search is stopped")
    bridge.stop()
    bridge.start()
    page.reload()
    expect(bar(page)).to_contain_text("Searched: 0 of 3. The search is stopped")
    press(page, "Go on")
    expect(bar(page)).to_contain_text("Searched: 2 of 3. 1 scene was passed over. 4 questions are left", **SEARCHING)

    press(page, "Scenes")
    expect(bar(page).locator("li").last).to_contain_text("broken.png: the map's picture is damaged")
    bar(page).get_by_role("button", name="Barn").click()
    answer_all(page, left=2)
    press(page, "Next scene")
    expect(page.locator("[name=source] option:checked")).to_have_text("Attic")
    answer_all(page, left=0)
    press(page, "Send all")
    expect(bar(page)).to_contain_text("no game is connected")

    gm = table.gm
    press(page, "Send all")
    expect(gm.dialog.locator("li")).to_contain_text(["outline added"] * 2)
    gm.dialog.get_by_label("Barn").select_option("")
    agree(gm, "Apply")
    expect(bar(page)).to_contain_text("The cover is now in 1 scene in Foundry")
    assert gm.js(OBSTACLES) == {"attic": 2, "barn": 0, "cave": 0}
    press(page, "Scenes")
    expect(rows(page)).to_have_text(["sent", "answered, not sent yet", "passed over"])
    press(page, "Undo “Send all”")
    agree(gm, "Undo")
    press(page, "Send all")
    agree(gm, "Apply")
    expect(rows(page)).to_have_text(["sent", "sent", "passed over"])
    assert gm.js(OBSTACLES) == {"attic": 2, "barn": 2, "cave": 0}
    press(page, "Undo “Send all”")
    expect(gm.dialog).to_contain_text("This takes changes to 2 scenes back")
    agree(gm, "Undo")
    expect(rows(page)).to_have_text(["answered, not sent yet"] * 2 + ["passed over"])
    assert gm.js(OBSTACLES) == {"attic": 0, "barn": 0, "cave": 0}


def test_foundry_hands_over_scenes_that_it_does_not_show_and_may_then_be_closed(seat, bridge, visit):
    def on_levels(name, *backgrounds, **more):
        levels = [
            {"_id": f"level{at}", "name": f"Level {at}", "elevation": {"bottom": 20 * at, "top": 20 * at + 20}}
            | {"background": {"src": it and f"{PICTURES}/{it}"}}
            for at, it in enumerate(backgrounds)
        ]
        return room(name, PICTURES, None, levels=levels, **more)

    tower = on_levels("Tower", None, "floor.png")
    tower["tiles"] = [it | {"levels": ["level1"], "elevation": 20} for it in tower["tiles"]]
    scenes = on_levels("Camp", None, tiles=()), on_levels("Barn", "floor.png"), on_levels("Cave", "gone.png", tiles=())
    table = seat(*scenes, tower, bridge=bridge, dnd5e=6)
    gm = table.gm
    gm.tool("adventure")
    expect(rows(gm.page)).to_have_count(3)
    expect(bar(gm.page)).not_to_contain_text("still to be added")
    gm.close()
    with Client.review(bridge) as client:
        assert [it["questions"] for it in until_activity(client, "idle")["scenes"]] == [2, 0, 2]

    # This world is on no disk that the bridge can see.
    page = visit(f"{bridge.review_url}&tab=scene")
    expect(bar(page).locator("li").nth(1)).to_contain_text("“gone.png” could not be loaded")
    press(page, "Answer the questions")
    expect(page.locator(".stage .viewport image")).to_have_count(1)
    answer_all(page, left=2)

    gm = table.open("gm").wait_for_status("connected")
    gm.tool("adventure")
    expect(rows(gm.page)).to_have_text(["answered, not sent yet", "passed over", "searched, 2 questions left"])
    press(gm.page, "Answer the questions")
    answer_all(gm.page, left=0)
    assert gm.js("[canvas.scene.id, canvas.level.id]") == ["tower", "level1"]
    press(gm.page, "Send all")
    agree(gm, "Apply")
    press(gm.page, "Scenes")
    expect(rows(gm.page)).to_have_text(["sent", "passed over", "sent"])
    assert gm.js(OBSTACLES) == {"camp": 0, "barn": 2, "cave": 0, "tower": 2}


def test_the_page_asks_once_for_the_download_and_has_the_running_game_hand_over(
    seat, visit, host, tmp_path, monkeypatch
):
    host.uploads |= {f"{PICTURES}/{name}": it for name, it in picture_files().items()}
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{host.port}")
    with Bridge(tmp_path) as bridge:
        gm = seat(room("Attic", PICTURES), room("Barn", PICTURES), bridge=bridge).gm
        page = visit(f"{bridge.review_url}&tab=scene")
        press(page, "Find cover in all scenes")
        press(page, "Not now")
        expect(bar(page)).to_have_count(0)
        press(page, "Find cover in all scenes")
        page.get_by_role("button", name=re.compile(r"Download \d+ MB")).click()
        expect(rows(page)).to_have_text(["waiting"] * 2)
        # The test host has no weights to give.
        expect(bar(page)).to_contain_text("The model cannot be downloaded")
        expect(rows(gm.page)).to_have_text(["waiting"] * 2)
        press(page, "Clear the list")
        expect(bar(page)).to_have_count(0)
        expect(bar(gm.page)).to_contain_text("No scene is listed")
