"""Setting a fight up on the Scene tab: tokens, tagged walls, areas, a side's moves, and one undo over all of it."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.review.gestures import add_token, click_map, drag_map, drop, press, token_on_map, type_in, verdict
from tests.review.held_calls import held_calls
from tests.support.client import Client, Refused
from tests.support.layouts import heights, rectangle, scene, tag, token, wall
from tests.support.scene_client import SceneClient

MAP = {"width": 1400, "height": 1000, "padding": 0}
RAILING = [wall(8.9, y, 8.9, y + 2) for y in (1, 3, 5)]
PAIR = token("A", 1, 3, disposition=1), token("T", 9, 3, disposition=-1)


def open_yard(page, *things, **fields):
    drop(page, "yard.json", json.dumps(scene(*PAIR, *things, **MAP | fields)))
    expect(verdict(page)).to_be_visible()


def test_a_token_is_added_renamed_sized_raised_and_deleted_and_each_is_undone_and_redone(scene_tab):
    page = scene_tab
    open_yard(page, RAILING)
    key = add_token(page, "Add a monster")
    ogre, place = token_on_map(page, key), token_on_map(page, key).get_attribute("transform")
    type_in(page, "name", "<b>Ogre</b>")
    page.select_option("[name=size]", "huge")
    expect(ogre).not_to_have_attribute("transform", place)
    expect(ogre.locator("polygon")).to_have_attribute("points", re.compile("^150,0 "))
    type_in(page, "elevation", "15")
    expect(ogre).to_have_text("<b>Ogre</b> (15)")
    page.select_option("[name=side]", "1")
    expect(ogre).to_have_class(re.compile("side1"))
    press(page, "Delete")
    expect(ogre).to_have_count(0)

    for _ in range(5):
        page.keyboard.press("Control+z")
    expect(ogre).to_have_text("Monster 1")
    expect(ogre).to_have_attribute("transform", place)
    press(page, "Undo")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    for keys in ("Control+y", "Control+Shift+z"):
        page.keyboard.press(keys)
    expect(ogre).to_have_text("<b>Ogre</b>")


def test_a_held_undo_takes_tokens_from_under_the_ruling_and_the_map_without_an_error(scene_tab):
    page = scene_tab
    open_yard(page)
    add_token(page, "Add a hero")
    type_in(page, "name", "Ranger")
    expect(page.locator("[name=attacker] option:checked")).to_have_text("Ranger")
    press(page, "Cover against the attacker")
    page.get_by_role("button", name="Undo").evaluate("undo => [undo.click(), undo.click(), undo.click()]")
    expect(page.locator(".result")).to_contain_text("Choose an attacker")
    expect(page.locator(".notices")).to_be_empty()


def test_a_height_that_is_being_typed_outlasts_the_answer_to_another_change(scene_tab):
    page = scene_tab
    open_yard(page, RAILING)
    press(page, "Walls")
    click_map(page, (890, 150))
    page.fill(".scene-tab [name=top]", "4")
    page.select_option("[name=preset]", "low_wall")
    expect(page.locator(".walls h3")).to_contain_text("low wall")
    expect(page.locator("[name=top]")).to_have_value("4")


def test_a_joined_run_is_tagged_at_once_and_one_undo_goes_through_tags_cover_and_moves(scene_tab):
    page = scene_tab
    open_yard(page, RAILING, wall(8.9, 7, 3, 7))
    expect(verdict(page)).to_contain_text("Total cover")
    press(page, "Walls")
    click_map(page, (890, 150))
    expect(page.locator(".walls h3")).to_contain_text("3 selected")
    page.select_option("[name=preset]", "low_wall")
    expect(page.locator(".walls")).to_contain_text("3 walls here are tagged")
    type_in(page, "bottom", "1")
    type_in(page, "top", "0.5")
    expect(page.locator(".notices")).to_contain_text("must be above its bottom")
    expect(page.locator("[name=top]")).to_have_value("")
    press(page, "Undo")
    page.get_by_label("Select joined walls together").uncheck()
    click_map(page, (890, 650))
    expect(page.locator(".walls h3")).to_contain_text("1 selected")

    press(page, "Cover")
    press(page, "Box")
    page.get_by_label("Kind", exact=True).select_option("glass")
    drag_map(page, (500, 100), (560, 600))
    press(page, "Fight")
    expect(page.locator(".ruling .steps")).to_contain_text("glass")
    drag_map(page, (150, 350), (750, 350))
    expect(token_on_map(page, "A")).to_have_attribute("transform", "translate(750 350)")
    expect(verdict(page)).to_contain_text("Half cover")
    for button, reason in (
        ("Undo", "glass"),
        ("Undo", "low wall"),
        ("Undo", "(wall)"),
        ("Redo", "low wall"),
        ("Redo", "glass"),
    ):
        press(page, button)
        expect(page.locator(".ruling .steps")).to_contain_text(reason)


def test_an_area_shows_the_save_of_each_creature_in_it(scene_tab):
    page = scene_tab
    low = [it | tag(preset="low_wall") for it in RAILING]
    dead = token("Corpse", 7, 4, statuses=["dead"])
    open_yard(page, low, dead, token("Near", 6, 1), token("Walled", 6, 6), wall(4, 5.5, 8, 5.5), token("Far", 13, 9))
    press(page, "Place an area")
    expect(page.locator(".saves")).to_be_visible()
    click_map(page, (650, 350))
    expect(page.locator(".saves li")).to_have_text(
        [
            re.compile("^NearNo bonus"),
            re.compile(r"^T\+2 to its Dexterity save \(low wall\)Half cover"),
            re.compile("^Walled.*Total cover"),
        ]
    )
    page.select_option("[name=shape]", "line")
    expect(page.locator(".saves li")).to_have_text([re.compile(r"^T\+2")])
    page.select_option("[name=shape]", "cone")
    expect(page.locator(".result")).to_contain_text("Nobody is in the area")


def test_a_target_is_drawn_where_it_stands_before_its_new_ruling_has_come(scene_tab):
    page = scene_tab
    open_yard(page, token("U", 9, 6, disposition=-1))
    with held_calls(page, "scene.rule") as ruling:
        page.select_option("[name=target]", "U")
        ruling.wait_for_one()
        expect(token_on_map(page, "U")).to_have_attribute("transform", "translate(950 650)")
        drag_map(page, (950, 650), (640, 660))
        expect(token_on_map(page, "U")).to_have_attribute("transform", "translate(650 650)")


def test_a_whole_side_moves_at_once_and_no_two_end_in_one_space(scene_tab):
    page = scene_tab
    others = [token(name, 10, y, disposition=-1) for name, y in (("U", 4), ("V", 5))]
    open_yard(page, others, token("T", 10, 3, disposition=-1), wall(8.9, 7, 8.9, 8, **tag(preset="low_wall")))

    def places():
        return [token_on_map(page, key).get_attribute("transform") for key in "ATUV"]

    before = places()
    press(page, "Moves for the target's whole side")
    expect(page.locator(".moves > li")).to_have_count(3, timeout=60_000)
    planned = {
        f"translate({it.get_attribute('cx')} {it.get_attribute('cy')})" for it in page.locator(".pin circle").all()
    }
    assert len(planned) == 3 and planned != set(before[1:])
    press(page, "Make these moves")
    expect(page.locator(".moves")).to_have_count(0)
    assert set(places()[1:]) == planned
    press(page, "Undo")
    for key, place in zip("ATUV", before, strict=True):
        expect(token_on_map(page, key)).to_have_attribute("transform", place)


def test_the_best_moves_of_a_large_monster_in_the_inn_are_spaces_that_it_fits(scene_tab, shared):
    page, file = scene_tab, shared / "scenes" / "v14-warm-stone-inn-levels.json"
    page.set_input_files(".sources [type=file]", file)
    expect(page.locator("[name=storey] option:checked")).to_have_text("1lvl", timeout=30_000)
    add_token(page, "Add a hero")
    ogre = token_on_map(page, add_token(page, "Add a monster"))
    page.select_option("[name=size]", "lg")
    expect(ogre.locator("polygon")).to_have_attribute("points", re.compile("^100,0 "))
    press(page, "Best moves for the target")
    expect(page.locator(".moves > li").nth(1)).to_be_visible(timeout=60_000)
    walls = [
        it["c"] for it in json.loads(file.read_bytes())["walls"] if "defaultLevel0000" in it["levels"] and it["move"]
    ]
    along = [(ax + (bx - ax) * step / 50, ay + (by - ay) * step / 50) for ax, ay, bx, by in walls for step in range(51)]
    for pin in page.locator(".pin circle").all():
        x, y = float(pin.get_attribute("cx")), float(pin.get_attribute("cy"))
        assert not any(abs(wall_x - x) < 50 and abs(wall_y - y) < 50 for wall_x, wall_y in along)


def test_a_change_touches_only_its_own_fields_and_one_that_changes_nothing_is_no_step(bridge):
    lit = wall(5, 0, 5, 9, light=10, door=1, ds=2, **heights(0, 10))
    exported = {"_id": "T", "x": 900, "y": 300, "actorId": "orc", "delta": {"effects": [{"statuses": ["prone"]}]}}
    source = scene(lit, exported, **MAP)
    with SceneClient.review(bridge) as tab:
        tab.drop(source)
        assert not tab.call("scene.place", places=[{"id": "T", "x": 960, "y": 340}])["draft"]["can_undo"]
        tab.tag("w1", preset="portcullis")
        tab.call("scene.door", id="w1")
        assert tab.saved()["walls"] == [
            source["walls"][0] | {"ds": 1, "flags": lit["flags"] | tag(preset="portcullis")["flags"]}
        ]
        tab.tag("w1", preset=None)
        tab.call("scene.door", id="w1")
        assert tab.saved()["walls"] == source["walls"]
        tab.call("scene.token", id="T", size="lg")
        assert tab.saved()["tokens"][1]["actor"] == {"size": "lg", "statuses": ["prone"]}
        with pytest.raises(Refused, match="no longer in the scene"):
            tab.tag("gone", preset="glass")


def test_a_token_in_a_corner_grows_away_from_the_walls(bridge):
    with SceneClient.review(bridge) as tab:
        tab.drop(scene(token("T", 9, 3), wall(10, 0, 10, 4), wall(10, 4, 0, 4), **MAP))
        grown = tab.call("scene.token", id="T", size="lg")["tokens"][1]
        assert (grown["x"], grown["y"], grown["size"]) == (900, 300, "lg")


def test_the_copy_of_a_live_scene_keeps_its_difficult_terrain(bridge):
    mud = {"_id": "mud", "shapes": [rectangle(0, 0, 14, 10)], "behaviors": [{"type": "dnd5e.difficultTerrain"}]}
    with Client.module(bridge) as foundry, SceneClient.review(bridge) as tab:
        foundry.call("scene.put", scene=scene(*PAIR, regions=[mud], **MAP))
        tab.call("scene.open", source="live", game="world/key", id="scene")
        moves = tab.call("scene.plan", scene="open", token="T", speed=10)["moves"]
        assert {it["feet"] for it in moves} == {0, 10}


def without_empty_flags(source):
    """To Foundry a document with no flags is the same as one whose flags are empty."""
    return json.loads(json.dumps(source), object_hook=lambda it: {k: v for k, v in it.items() if k != "flags" or v})


def test_on_every_real_map_a_fight_is_set_up_outlasts_opening_again_and_is_undone_without_a_trace(bridge, shared):
    with SceneClient.review(bridge) as tab:
        for file in sorted((shared / "scenes").iterdir()):
            if file.suffix == ".md":
                continue
            opened = tab.drop(file.read_bytes(), file.name)
            untouched, drawing = tab.saved(), opened["drawing"]
            tab.call("scene.storey", **opened["state"]["storeys"][-1])
            left, top, right, bottom = drawing["bounds"]
            hero, ogre = (tab.add(side, ((left + right) / 2, (top + bottom) / 2)) for side in (1, -1))
            assert (hero["x"], hero["y"]) != (ogre["x"], ogre["y"]), file.name
            for size in ("tiny", "grg", "lg"):
                ogre = tab.call("scene.token", id=ogre["id"], size=size)["tokens"][-1]
                assert ogre["size"] == size, file.name
            area = tab.call("scene.area", shape="cube", feet=60, at=(ogre["x"], ogre["y"]), caster=hero["id"])
            assert ogre["id"] in [it["token"] for it in area["saves"]], file.name
            for first in drawing["walls"][:1]:
                tab.tag(*tab.call("scene.joined_walls", id=first["id"]), preset="low_wall")
            drawn = tab.draw("pillar", (left, top), (left + 90, top), (left, top + 90))
            assert tab.obstacles[drawn]["preset"] == "pillar", file.name

            prepared = tab.saved()
            assert tab.drop(file.read_bytes(), file.name)["remarks"] == [], file.name
            assert tab.saved() == prepared != untouched, file.name
            while tab.call("scene.undo")["draft"]["can_undo"]:
                pass
            assert without_empty_flags(tab.saved()) == without_empty_flags(untouched), file.name
