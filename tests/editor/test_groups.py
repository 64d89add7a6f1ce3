"""Answering for a whole group of like things at once."""

import random
import re

from playwright.sync_api import expect
from shapely import Point, box

from oslona_bridge.finding.candidates import candidate_of
from tests.editor.drivers import ACCEPT_ALL, CanvasEditor
from tests.editor.layouts import TABLE, as_png, field, furnished
from tests.editor.scripted import thing, tree
from tests.module.layouts import archer, orc
from tests.module.maps import backdrop, upload
from tools.training.painting import structures
from tools.training.painting.assets import Asset, Copy
from tools.training.painting.easel import Colour, Easel
from tools.training.painting.scene import Scene

DESK, CHEST, STONE, HEAP = (100, 50, 250, 120), (300, 50, 380, 130), (450, 50, 530, 130), (800, 600, 880, 680)
OAK, ELM = (200, 620), (450, 620)
FURNITURE = "These 3: furniture, tall furniture, not cover?"
TREES = "These 2: trees, bushes, not cover?"
ROOM = (
    thing(STONE, "boulder", 1, confidence=0.99),
    *(thing(it) for it in (TABLE, DESK, CHEST)),
    thing(HEAP, None, 2),
)


def searched(edit, script, *found):
    script.finds(*found)
    return edit(field(), picture=as_png()).choose("Find cover").wait()


def test_one_key_names_sizes_or_rejects_a_group_and_the_gm_can_skip_go_back_and_undo(edit, script):
    editor = searched(edit, script, *ROOM).expect_question(FURNITURE, "1 of 3")
    expect(editor.thumbnails.locator("image")).to_have_count(3)
    editor.expect_boxes(TABLE, DESK, CHEST, role="lit")
    editor.press("j").expect_fields(*[{"preset": "tall_furniture"}] * 3).expect_shot("Total cover")
    editor.expect_question("This one: a boulder, a rock, not cover?", "2 of 3").expect_boxes(STONE, role="lit")
    editor.press("g").expect_question("What is this?", "3 of 3")
    editor.press("n").expect_count("proposal", 1)
    expect(editor.box).to_contain_text("2 of 3")

    expect(editor.press("b").button("Tall furniture")).to_have_attribute("aria-pressed", "true")
    editor.press("h", "x", "Enter")
    expect(editor.message).to_contain_text("“x” is not a height")
    editor.press("h", "5", "Enter").expect_fields(*[{"preset": "tall_furniture", "height": 5}] * 3)
    editor.press("o", "ArrowDown", "ArrowUp", "Enter").expect_cover(tall_furniture=3, low_wall=1)
    expect(editor.thumbnails).to_have_count(0)

    editor.press("b").expect_question("What is this?", "3 of 3").expect_boxes(HEAP, role="rejected lit")
    editor.enter("Height", "-10")
    expect(editor.message).to_contain_text("Choose what it is first")
    editor.choose("Other…", "Ground: terrace, cliff or pit")
    kept = [{"preset": "low_wall"}, {"ground": -10}]
    editor.expect_fields(*kept, *[{"preset": "tall_furniture", "height": 5}] * 3)
    editor.press("b", "b", "b", "n").expect_fields(*kept)
    editor.press("Control+z").expect_question(FURNITURE, "1 of 3").wait()
    editor.press(*["Control+z"] * 5).expect_cover().expect_count("proposal", 5).expect_question(FURNITURE, "1 of 3")


def test_a_stray_is_taken_out_by_its_thumbnail_a_key_or_the_map_and_is_asked_about_by_itself(edit, script):
    boxes = (TABLE, DESK, CHEST, STONE, HEAP, (50, 700, 120, 770))
    editor = searched(edit, script, *(thing(it, confidence=1 - rank / 10) for rank, it in enumerate(boxes)))
    editor.thumbnails.nth(1).get_by_label("Show its place").click()
    [ring] = editor.shapes("ring")
    assert ring.contains(box(*DESK))
    editor.press("i", "x").expect_count("lit", 5).thumbnails.last.get_by_label("Take out").click()
    editor.stroke((490, 90)).choose("Take out of the group").expect_boxes(TABLE, DESK, HEAP, role="lit")
    editor.expect_question(FURNITURE, "1 of 4").press("Control+z").expect_count("lit", 4)
    # What the GM has decided by itself is no part of the answer, nor of a change of it.
    editor.stroke((490, 90)).press("Delete").stroke((840, 640)).set("Kind", "pillar").press("Enter", "Escape")
    editor.press("y").expect_cover(furniture=2, pillar=1).reload()
    editor.expect_question("This one: furniture, tall furniture, not cover?", "2 of 3")
    editor.press("b", "k").expect_cover(low_wall=2, pillar=1).press("n", "y").expect_count("proposal", 0)
    editor.expect_cover(low_wall=2, pillar=1, furniture=1)


def test_a_tree_is_a_trunk_and_a_crown_that_are_decided_as_one(edit, script):
    found = tree(OAK), tree(ELM), thing((450, 20, 990, 560), "rock", 1)
    editor = searched(edit, script, *found).expect_question(TREES, "1 of 2").expect_count("proposal", 5)
    editor.stroke(OAK).press("Delete").expect_count("proposal", 3).press("Control+z").expect_count("proposal", 5)
    editor.stroke((200, 680)).press("Enter").expect_cover(narrow_trunk=1, foliage=1).choose("Confirm the guess")
    editor.expect_fields({"preset": "narrow_trunk"}, {"preset": "foliage"})
    editor.press("Shift+ArrowUp").expect_boxes((100, 420, 300, 620), (180, 500, 220, 540))
    editor.press(*["Control+z"] * 3).expect_cover().press("Escape").expect_question(TREES, "1 of 2")

    crowns = (100, 520, 300, 720), (350, 520, 550, 720)
    editor.choose("Bush").expect_cover(bush=2).expect_boxes(*crowns).expect_count("proposal", 1)
    editor.choose("Other…", "Tree").expect_cover(bush=2, thick_trunk=1, canopy=1)
    editor.press("b", "b").expect_question(TREES, "1 of 2").press("h", "9", "Escape", "y")
    grown = [{"preset": "narrow_trunk"}, {"preset": "foliage", "height": 9}] * 2
    editor.expect_fields(*grown, {"preset": "thick_trunk"}, {"preset": "canopy"})
    trunks = [it for it in editor.shapes("obstacle") if it.area < 2000]
    assert all(any(it.contains(Point(middle)) for it in trunks) for middle in (OAK, ELM))

    script.finds(*found)
    expect(editor.choose("Find cover").message).to_contain_text("Nothing new")
    editor.stroke(ELM).set("Kind", "boulder").expect_cover(
        boulder=1, narrow_trunk=1, foliage=1, thick_trunk=1, canopy=1
    )
    editor.stroke(OAK).press("Delete").expect_cover(boulder=1, thick_trunk=1, canopy=1).expect_count("proposal", 0)


def test_accept_all_leaves_the_unnamed_and_its_guesses_can_still_be_answered(edit, script):
    editor = searched(edit, script, *ROOM).choose("Accept all (4)")
    guess = {"preset": "boulder", "guessed": True}
    editor.expect_fields(guess, *[{"preset": "furniture", "guessed": True}] * 3).expect_boxes(HEAP, role="proposal")
    editor.stroke((840, 640)).press("Enter")
    expect(editor.message).to_contain_text("Choose what it is first")
    editor.press("Escape").reload().expect_question(FURNITURE, "1 of 3")
    editor.press("y").expect_fields(guess, *[{"preset": "furniture"}] * 3)
    editor.press("n", "l").expect_boxes(TABLE, DESK, CHEST, HEAP).expect_cover(furniture=3, boulder=1)


def test_a_wall_around_a_room_is_not_taken_for_what_fills_the_room(edit, script):
    wall, hut = box(100, 100, 900, 700) - box(110, 110, 900, 690), (200, 250, 450, 500)
    editor = searched(edit, script, candidate_of(wall, None, 0.9).proposal(100), thing(hut, None, 1))
    editor.stroke((150, 200), (700, 600)).expect_boxes(hut, role="selected").press("Escape")
    editor.press("j", "j").expect_cover(palisade=1, building=1)
    if not isinstance(editor, CanvasEditor):
        label = editor.page.locator(".oslona-label", has_text="Palisade")
        assert wall.distance(Point([float(label.get_attribute(it)) for it in "xy"])) < 10


def test_a_height_that_is_being_typed_stays_with_its_things_while_a_search_goes_on(edit, script):
    script.shows(thing(TABLE))
    editor = edit(field(), picture=as_png()).choose("Find cover").expect_count("lit", 1).press("h", "1")
    script.finds(thing(STONE, "boulder"), thing(TABLE, group=1))
    editor.wait().press("2", "Enter").expect_fields({"preset": "furniture", "height": 12})


def test_proposals_show_as_they_come_and_what_the_gm_has_touched_stays(edit, script):
    script.shows(thing(TABLE), thing(DESK, "bush", 1), thing(CHEST, "tent", 2), thing(STONE, "pillar", 3))
    editor = edit(field(), picture=as_png()).choose("Find cover").expect_count("proposal", 4)
    editor.press("j", "n").expect_count("proposal", 2)
    expect(editor.box).not_to_have_attribute("aria-busy", "true")
    wider = (450, 50, 545, 130)
    script.finds(thing(TABLE, "boulder"), thing(DESK, "bush"), thing(wider, "rock", 1), thing(HEAP, "rock", 1))
    editor.expect_boxes(wider, HEAP, role="proposal").expect_cover(tall_furniture=1)
    editor.expect_question("These 2: rocks, boulders, not cover?", "3 of 3")
    editor.choose("Undo", "Undo").expect_cover().expect_boxes(TABLE, DESK, wider, HEAP, role="proposal")
    expect(editor.button("Undo")).to_be_disabled()

    script.shows(thing(CHEST))
    editor.choose("Find cover").expect_count("proposal", 5).choose("Cancel").reload().expect_count("proposal", 5)


def test_a_search_replaces_what_a_cancelled_one_left_unless_the_gm_has_touched_it(edit, script):
    piece, wall = (450, 700, 550, 730), (450, 700, 950, 730)
    script.shows(thing(TABLE), thing(DESK), thing(CHEST, "tent", 1), thing(piece, "low_wall", 2), tree(OAK, group=3))
    editor = edit(field(), picture=as_png()).choose("Find cover").expect_count("proposal", 6).choose("Cancel")
    editor.stroke((340, 90)).set("Kind", "pillar").wait().reload()
    script.finds(*(thing(it) for it in (TABLE, DESK, HEAP)), thing(wall, "low_wall", 1))
    editor.choose("Find cover").expect_boxes(TABLE, DESK, HEAP, CHEST, wall, role="proposal")
    editor.press("g").expect_question(FURNITURE, "2 of 3")


def test_a_group_of_three_hundred_fits_a_small_window_and_is_one_step(edit, script):
    places = [(10 + 49 * column, 10 + 50 * row) for row in range(15) for column in range(20)]
    editor = searched(edit, script, *(thing((x, y, x + 40, y + 40)) for x, y in places))
    editor.page.set_viewport_size({"width": 1366, "height": 650})
    expect(editor.thumbnails).to_have_count(300)
    for name in ("Back", "Not cover", "Other…", ACCEPT_ALL):
        expect(editor.button(name)).to_be_in_viewport(ratio=1)
    editor.press("Shift+I")
    expect(editor.thumbnails.last).to_be_in_viewport()
    editor.press("y").expect_cover(furniture=300).press("Control+z").expect_cover()


def test_foundry_keeps_its_own_keys_while_a_question_is_shown(seat):
    gm = seat(furnished()).gm
    editor = CanvasEditor(gm, "find").wait().expect_count("proposal", 3)
    gm.js("globalThis.heard = []; addEventListener('keydown', ({ key }) => heard.push(key))")
    foundrys = [*"1wasdqetcrfu[ ", "ArrowLeft", "Enter"]
    editor.press(*foundrys, "g", "b", "y").wait()
    assert gm.js("heard") == foundrys
    assert editor.stored()


def test_a_shot_through_a_found_house_goes_ahead_at_plus_five_and_is_refused_once_it_is_named(
    seat, host, bridge, install_model
):
    install_model(bridge.data_dir)
    easel = Easel(10, random.Random("house"))
    easel.fill(box(-1, -1, 11, 11), Colour(0.22, 0.45, 0.6))
    easel.wash(Colour(0.1, 0.4, 0.55), 0.6, 3)
    Scene(easel).add(Copy(Asset(structures.roof, easel), (5, 5), 90, 0.9))
    picture = backdrop(upload(host, "house.png", as_png(easel.image())), 1000, 1000)
    table = seat(field([archer(0, 4), orc(9, 4)], **picture), bridge=bridge)
    editor, ala = CanvasEditor(table.gm, "find").wait(), table.ala.aim("Archer", "Orc")
    assert ala.use("Bow", 16).rows == {"Orc": "hit 15"}

    editor.choose(ACCEPT_ALL).wait()
    table.catch_up()
    assert ala.use("Bow", 16).rows == {"Orc": "miss 20"}
    expect(ala.card().cover).to_contain_text("a building in the way; that rests on a guess")

    expect(editor.box.locator(".oslona-asked")).to_have_text(re.compile("^This one: a building"))
    editor.choose("Building").wait()
    table.catch_up()
    assert ala.use("Bow", 16).is_refusal
