"""The map learns: the GM's card offers to make an overruling stick, and to take that back."""

import pytest
from playwright.sync_api import expect
from shapely import Polygon, box

from tests.editor.drivers import MODEL_PATIENCE_MS
from tests.module.layouts import archer, barrier, goblin, mage, orc, scene, screen, wall
from tests.module.maps import TABLE, backdrop, room, upload
from tests.support.layouts import obstacle, polygon, tag
from tests.support.running import Bridge

HALF, NONE = {"Orc": "miss 17"}, {"Orc": "hit 15"}
OBSTACLES = "Object.values(canvas.scene.flags.oslona?.obstacles ?? [])"
LEARNT = "The map has learnt this"


def learn(table, card, offer):
    expect(card.cover).to_contain_text(offer)
    card.click("Make it stick")
    expect(card.cover).to_contain_text(LEARNT)
    # The lesson is remembered first, and the scene's documents follow.
    for _ in range(3):
        table.catch_up()


def take_back(table, card):
    card.click("Take it back")
    expect(card.cover).not_to_contain_text(LEARNT)
    table.catch_up()


def test_a_refusing_wall_is_tagged_whole_and_that_is_taken_back_after_a_reload(play):
    pieces = [wall(5, y, 5, y + 2, f"piece{y}") for y in (0, 2, 4, 6)]
    table = play(scene(archer(), orc(), walls=[*pieces, wall(5, 8, 9, 8, "corner")]))
    ala = table.ala.aim("Archer", "Orc")
    refusal = ala.use("Bow", 16)
    refusal.change_to("half", "allowed by the GM")
    ala.wait_for_roll()
    expect(refusal.cover).to_contain_text("Should the map learn this?")
    assert ala.page.locator(".oslona-lesson").count() == 0
    refusal.click("Show")
    table.gm.until("() => canvas.interface.children.some(it => it.name === 'oslona.changed')")
    learn(table, refusal, "Wall, all 4 pieces: tag it to give half cover.")
    assert table.gm.page.locator(".oslona-lesson").count() == 1
    assert ala.js("canvas.scene.walls.map(it => it.flags.oslona.cover ?? null)") == [*["half"] * 4, None]
    table.gm.do("move", "Orc", [7, 6])
    assert ala.use("Bow", 16).rows == HALF

    table.gm.reload().wait_for_status("connected")
    take_back(table, refusal)
    assert ala.use("Bow", 16).is_refusal


def test_where_nothing_was_seen_a_line_is_drawn_with_no_model(seat):
    table = seat(scene(archer(), orc()))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    card = ala.use("Bow", 16)
    card.change_in_dialog("half", by_menu=True)
    expect(card.cover).to_contain_text("Draw a short line in front of the target, to give half cover.")
    card.cover.get_by_role("button", name="Make it stick").dblclick()
    ala.until(f"() => {OBSTACLES}.length")
    assert ala.use("Bow", 16).rows == HALF
    assert gm.js(f"[{OBSTACLES}.length, game.settings.get('oslona', 'history').entries.length]") == [1, 1]
    take_back(table, card)
    assert (gm.js(f"{OBSTACLES}.length"), ala.use("Bow", 16).rows) == (0, NONE)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)], ids=["oldest first", "newest first"])
def test_a_line_that_was_taught_twice_is_gone_once_both_lessons_are_taken_back(seat, order):
    table = seat(scene(archer(), orc()))
    ala, cards = table.ala.aim("Archer", "Orc"), []
    for degree, offer in (("half", "Draw a short line"), ("three_quarters", "to give three-quarters cover")):
        cards.append(ala.use("Bow", 16))
        cards[-1].change_in_dialog(degree, by_menu=True)
        learn(table, cards[-1], offer)
    table.gm.reload().wait_for_status("connected")
    take_back(table, cards[order[0]])
    assert ala.use("Bow", 16).rows == ({"Orc": "miss 20"} if order[0] == 0 else HALF)
    take_back(table, cards[order[1]])
    assert (table.gm.js(OBSTACLES), ala.use("Bow", 16).rows) == ([], NONE)


def test_the_very_obstacle_is_named_and_marked_for_the_gm_alone_and_learns_by_itself(play):
    barrels = {"near": obstacle(6, 2.7, 6.9, 4.3, name="Old <b>barrel"), "far": obstacle(6, 7, 6.9, 8)}
    table = play(scene(archer(), orc(), flags={"oslona": {"obstacles": barrels}}))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    card = ala.use("Bow", 16)
    assert card.reasons == ["Half cover, +2: Old <b>barrel in the way"]
    assert ala.card().reasons == ["Half cover, +2: furniture in the way"]
    corners = [number for corner in barrels["near"]["outline"] for number in corner]
    for tab, marked in ((gm, True), (ala, False)):
        tab.card().click("Why?")
        shapes = [it["numbers"] for it in tab.play("shapes", "oslona.why")]
        assert shapes and (corners in shapes) == marked
    card.change_to("none", "set by the GM")
    learn(table, card, "Old <b>barrel: tag it to give no cover.")
    assert gm.js(f"{OBSTACLES}.map(it => it.cover ?? null)") == ["none", None]
    take_back(table, card)
    assert gm.js(OBSTACLES) == list(barrels.values())


def test_one_click_confirms_a_guess_and_that_is_taken_back(seat):
    hut = obstacle(4, 1, 6, 6, "building", guessed=True)
    table = seat(scene(archer(), orc(), flags={"oslona": {"obstacles": {"hut": hut}}}))
    ala = table.ala.aim("Archer", "Orc")
    card = ala.use("Bow", 16)
    assert card.rows == {"Orc": "miss 20"}
    expect(ala.card().cover).to_contain_text("a building in the way; that rests on a guess")
    expect(ala.card().cover.get_by_role("button", name="Confirm")).to_have_count(0)
    card.click("Confirm the obstacle")
    expect(card.cover).to_contain_text(LEARNT)
    ala.until(f"() => !{OBSTACLES}[0].guessed")
    table.catch_up()
    assert ala.use("Bow", 16).is_refusal
    take_back(table, card)
    table.gm.until(f"() => {OBSTACLES}[0].guessed")
    expect(card.cover.get_by_role("button", name="Confirm the obstacle")).to_be_visible()


def test_all_the_bookcases_are_shown_raised_and_taken_back_together(seat):
    things = {"near": obstacle(5, 1, 6, 6), "far": obstacle(10, 1, 11, 6), "stool": obstacle(3, 8, 4, 9)}
    table = seat(scene(archer(), orc(), flags={"oslona": {"obstacles": things}}))
    gm, kinds = table.gm, f"kinds => String({OBSTACLES}.map(it => it.preset)) === String(kinds)"
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    card.change_in_dialog("total", by_menu=True)
    expect(card.cover).to_contain_text("Furniture: make it tall furniture, which gives total cover.")
    card.click("Show them")
    assert {it["numbers"][0] for it in gm.play("shapes", "oslona.changed")} == {500, 1000}
    card.click("Raise all 2")
    gm.until(kinds, ["tall_furniture", "tall_furniture", "furniture"])
    take_back(table, card)
    gm.until(kinds, ["furniture"] * 3)


def test_news_for_a_card_waits_for_a_click_that_is_half_made(seat):
    table = seat(scene(archer(), orc(), walls=[screen("portcullis")]))
    gm = table.gm
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    card.change_to("half", "tag it to give half cover")
    card.cover.get_by_role("button", name="Why?").hover()
    gm.page.mouse.down()
    gm.change("canvas.scene.walls.get('screen').setFlag('oslona', 'cover', 'half')")
    gm.page.mouse.up()
    gm.until("() => play.shapes('oslona.why').length")
    expect(card.cover).to_contain_text("The map now gives this degree by itself.")


def test_a_lesson_about_one_outline_of_an_old_region_takes_the_region_over(play):
    shapes = [polygon((6, y), (6.9, y), (6.9, y + 1.6), (6, y + 1.6)) for y in (2.7, 7)]
    old = {"_id": "old", "name": "Furniture", "color": "#7b4fc9", "shapes": shapes, **tag(preset="furniture")}
    table = play(scene(archer(), orc(), regions=[old]))
    ala = table.ala.aim("Archer", "Orc")
    card = ala.use("Bow", 16)
    card.change_to("none", "set by the GM")
    learn(table, card, "Furniture: tag it to give no cover.")
    ala.until("() => !canvas.scene.regions.size")
    assert ala.js(f"{OBSTACLES}.map(it => [it.preset, it.cover ?? null])") == [
        ["furniture", "none"],
        ["furniture", None],
    ]
    assert ala.use("Bow", 16).rows == NONE
    take_back(table, card)
    assert ala.use("Bow", 16).rows == HALF


def test_a_creature_and_a_screen_are_both_tagged_and_no_actor_is_touched(seat):
    table = seat(scene(archer(), orc(), goblin(), walls=[screen("low_wall")]))
    ala = table.ala.aim("Archer", "Orc")
    first, second = ala.use("Bow", 16), ala.use("Bow", 16)
    for card in (first, second):
        card.change_to("none", "set by the GM")
    expect(first.cover).to_contain_text("Low wall: tag it to give no cover.")
    before = len(table.world.operations)
    learn(table, first, "Goblin: tag this token to give no cover, wherever it stands.")
    assert {it["name"] for it in table.world.operations[before:]} == {"oslona.history", "Token", "Wall"}
    expect(second.cover).to_contain_text("The map now gives this degree by itself.")
    assert ala.use("Bow", 16).rows == NONE


def test_one_table_leaves_its_region_and_comes_back(seat):
    shapes = [{"type": "rectangle", "x": 600, "y": y, "width": 90, "height": 150, "hole": False} for y in (275, 0)]
    tables = {"_id": "tables", "name": "Tables", "shapes": shapes, "flags": {"oslona": {"preset": "furniture"}}}
    table = seat(scene(archer(), orc(), mage(), regions=[tables]), dnd5e=6)
    ala = table.ala.aim("Archer", "Orc")
    regions = "canvas.scene.regions.map(it => [it.name, it.flags.oslona.cover ?? null, it.shapes.map(s => s.y).sort()])"
    card = ala.use("Bow", 16)
    card.change_to("none", "set by the GM")
    learn(table, card, "Furniture: tag it to give no cover.")
    assert ala.js(regions) == [["Tables", None, [0]], ["Tables", "none", [275]]]
    assert ala.use("Bow", 16).rows == NONE
    take_back(table, card)
    assert ala.js(regions) == [["Tables", None, [0, 275]]]


def test_an_offer_follows_the_gms_last_word_and_overwrites_no_later_tag(seat):
    table = seat(scene(archer(), orc(), walls=[screen("portcullis")]))
    gm = table.gm
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    card.change_to("none", "tag it to give no cover")
    card.change_to("three_quarters", "Three-quarters cover, +5")
    expect(card.cover.locator(".oslona-lesson")).to_have_count(0)
    card.change_to("half", "tag it to give half cover")
    gm.change("canvas.scene.walls.get('screen').setFlag('oslona', 'cover', 'half')")
    expect(card.cover).to_contain_text("The map now gives this degree by itself.")
    gm.change("canvas.scene.walls.get('screen').setFlag('oslona', 'cover', 'total')")
    learn(table, card, "tag it to give half cover")
    gm.change("canvas.scene.walls.get('screen').setFlag('oslona', 'cover', 'none')")
    take_back(table, card)
    expect(gm.notices.last).to_contain_text("1 part was changed again since, and stays")
    assert gm.js("canvas.scene.walls.get('screen').flags.oslona.cover") == "none"


def test_an_old_card_waits_to_be_asked_and_a_save_learns_from_its_area(play):
    table = play(scene(archer(), orc(), walls=[barrier()]))
    gm = table.gm
    table.ala.aim("Archer").use("Fireball", at=[{"x": 400, "y": 350}])
    card = gm.save("Orc", 10)
    card.change_to("none", "Should the map learn this?")
    gm.change(
        """game.settings.set("oslona", "ledger", JSON.parse(
          JSON.stringify(game.settings.get("oslona", "ledger"), (key, value) => (key === "time" ? 1 : value))))"""
    )
    gm.reload().wait_for_status("connected")
    card.click("Teach the map")
    learn(table, card, "Wall: tag it to give no cover.")
    assert gm.save("Orc", 10).total == 10


@pytest.mark.timeout(900)
def test_the_table_that_is_painted_between_the_two_is_outlined(seat, host, tmp_path, install_model):
    with Bridge(install_model(tmp_path)) as bridge:
        table = seat(scene(archer(), orc(), **backdrop(upload(host, "room.png", room()))), bridge=bridge, dnd5e=6)
        gm = table.gm.aim("Archer", "Orc")
        dialog = gm.open_dialog("Bow", 16)
        dialog.get_by_label("Change cover").select_option("half")
        card = gm.submit_dialog()
        expect(card.cover).to_contain_text("Should the map learn this?", timeout=MODEL_PATIENCE_MS)
        learn(table, card, "Outline what the map shows between the two")
        (corners,) = gm.js(f"{OBSTACLES}.map(it => it.outline)")
        found, painted = Polygon(corners), box(*TABLE)
        assert found.intersection(painted).area > 0.7 * found.union(painted).area
        assert gm.use("Bow", 16).rows == HALF
