"""The GM's word changes what it was about and nothing else, and lasts as long as the card says."""

import pytest
from playwright.sync_api import expect

from tests.module.layouts import archer, barrier, creature, goblin, orc, scene, wall
from tests.module.tab import Card
from tests.module.test_lessons import learn
from tests.module.test_one_truth import keep

HIT, MISS = {"Orc": "hit 15"}, {"Orc": "miss 17"}
LISTED_ON_THE_CAST = "(it => it.system.targets ?? it.flags.dnd5e.targets)(game.messages.contents[1]).map(it => it.name)"


def logged(table, *columns):
    return [tuple(line[column] for column in columns) for line in table.log()]


def set_door(gm, name, is_open):
    gm.change(f"canvas.scene.walls.get('{name}').update({{ ds: {int(is_open)} }})")


def without_bridge(gm):
    """Points the GM's browser at the test host's own port, where no bridge answers. Returns how to undo that."""
    address = gm.js("game.settings.get('oslona', 'address')")

    def point_at(it, status):
        gm.js("it => game.settings.set('oslona', 'address', it)", it)
        gm.reload()
        for tab in gm.table.tabs:
            tab.wait_for_status(status)

    point_at(f"ws://127.0.0.1:{gm.table.host.port}/blank.html", "off")
    return lambda: point_at(address, "connected")


def test_a_reason_leaves_a_creature_out_of_its_area_and_can_be_cleared(seat):
    table = seat(scene(archer(), orc(), walls=[barrier()]))
    table.gm.aim("Archer").use("Fireball", at=[{"x": 400, "y": 350}])
    card = table.gm.save("Orc", 3)
    card.click("Leave it out")
    expect(card.cover).to_contain_text("left out of the area")
    for reason in ("Sealed vault", ""):
        card.give_reason(reason)
        assert logged(table, "reason", "success") == [(reason, None)]
        expect(card.cover).to_contain_text("left out of the area")


def test_a_reason_on_a_refusal_leaves_the_roll_that_followed_as_it_was_changed(seat):
    table = seat(scene(archer(), orc(), walls=[barrier()]))
    gm = table.gm.aim("Archer", "Orc")
    refusal = gm.use("Bow", 16)
    refusal.click("Allow anyway")
    card = gm.wait_for_roll()
    card.change_to("none", "No cover")
    refusal.give_reason("A loophole")
    assert logged(table, "degree", "reason") == [("three_quarters", "A loophole"), ("none", "")]
    assert card.rows == HIT


def test_a_reason_does_not_apply_advice_but_a_degree_does(seat, visit):
    table = seat(scene(archer(), orc(), goblin()), settings={"oslona.mode": "advise"})
    card = table.gm.aim("Archer", "Orc").use("Bow", 16)
    card.give_reason("It ducked")
    assert logged(table, "success", "overridden", "reason") == [(True, False, "It ducked")]
    assert card.rows == HIT
    page = visit(card.cover.get_by_role("link", name="Review").get_attribute("href"))
    expect(page.locator(".reasons")).to_contain_text("The GM's reason: It ducked")
    card.change_in_dialog("half")
    expect(card.locator.locator("li.target.miss")).to_be_visible()
    assert logged(table, "success", "overridden", "reason") == [(False, True, "It ducked")]


def test_a_leave_ends_when_its_door_opens_and_no_other(seat):
    table = seat(scene(archer(), orc(), walls=[barrier(door=1), wall(9, 0, 9, 2, "far", door=1)]))
    gm, ala = table.gm, table.ala

    def allowed_refusal():
        refusal = ala.aim("Archer", "Orc").use("Bow", 16)
        ala.play("target")
        refusal.click("Allow anyway")
        expect(refusal.cover).to_contain_text("holds for the next try")
        table.catch_up()
        ala.aim("Archer", "Orc")
        return refusal

    allowed_refusal()
    set_door(gm, "far", True)
    assert ala.use("Bow", 16).rows == {"Orc": "miss 20"}
    refusal = allowed_refusal()
    set_door(gm, "wall", True)
    assert ala.use("Bow", 16).rows == HIT
    set_door(gm, "wall", False)
    refusal = allowed_refusal()
    set_door(gm, "wall", True)
    expect(refusal.cover).to_contain_text("lapsed")
    set_door(gm, "wall", False)
    assert ala.use("Bow", 16).is_refusal


def test_a_kept_degree_holds_with_no_bridge(seat):
    table = seat(scene(archer(), orc()))
    gm, ala = table.gm, table.ala
    start_bridge = without_bridge(gm)
    card = ala.aim("Archer", "Orc").use("Bow", 16)
    keep(gm, card, "half")
    second = ala.use("Bow", 16)
    assert (second.rows, second.reasons) == (MISS, ["Half cover, +2: kept by the GM"])
    card.change_to("total", "Total cover")
    table.catch_up()
    assert ala.use("Bow", 16).is_refusal
    start_bridge()
    assert logged(table, "status", "ruled", "degree", "overridden", "success")[1:] == [
        ("unchecked", None, "half", True, False),
        ("refused", None, "total", True, None),
    ]


def test_no_cover_that_is_kept_shows_and_is_released_once_its_card_is_gone(seat):
    table = seat(scene(archer(), orc(), goblin()))
    gm = table.gm.aim("Archer", "Orc")
    keep(gm, gm.use("Bow", 16), "none")
    gm.change("game.messages.contents.at(-1).delete()")
    assert gm.use("Bow", 16).reasons == ["No cover: kept by the GM"]
    gm.use("Disintegrate")
    gm.save("Orc", 10).click("Release")
    gm.aim("Archer", "Orc").wait_for_texts("badges", ["Half cover, +2"])


def test_a_lesson_takes_a_secret_door_for_part_of_its_wall(seat):
    pieces = [wall(5, 0, 5, 4, "north"), wall(5, 4, 5, 6, "secret", door=2), wall(5, 6, 5, 8, "south")]
    table = seat(scene(archer(1, 1), orc(7, 1), walls=[*pieces, wall(5, 8, 5, 9, "door", door=1)]))
    refusal = table.gm.aim("Archer", "Orc").use("Bow", 16)
    refusal.change_to("half", "allowed by the GM")
    learn(table, refusal, "tag it to give half cover.")
    assert table.gm.js("canvas.scene.walls.map(it => it.flags.oslona.cover ?? null)") == [*["half"] * 3, None]


@pytest.mark.parametrize(("dnd5e", "is_linked"), [(5, True), (5, False), (6, False)])
def test_a_roll_against_a_deleted_target_is_scored_once(seat, dnd5e, is_linked):
    table = seat(scene(archer(), orc(actorLink=is_linked), goblin()), dnd5e=dnd5e)
    card = table.gm.aim("Archer", "Orc").use("Bow", 16)
    table.gm.play("target")
    table.gm.change("play.token('Orc').delete()")
    card.change_to("none", "No cover")
    assert (card.rows, card.succeeded) == (HIT, True)
    expect(card.cover).not_to_contain_text("not undone")
    card.change_to("total", "Total cover")
    assert (card.rows, card.succeeded) == ({}, False)
    card.change_to("half", "Half cover")
    assert (card.rows, card.succeeded) == ({"Target 1": "miss 17"}, False)


def test_where_tokens_came_from_outlasts_a_reload(seat):
    table = seat(scene(archer(4, 3), orc(3, 3), creature("Wolf", 7, 1), walls=[wall(5, 0, 5, 5)]))
    gm = table.gm
    gm.do("create", "Combat", {"sceneId": "field", "round": 1, "turn": 0, "order": ["Archer", "Orc"]})
    gm.do("move", "Archer", [4, 5], [6, 5], [6, 2])
    gm.do("move", "Wolf", [4.5, 1])
    before = gm.aim("Orc", "Wolf").use("Bow", 16).reasons
    gm.reload().wait_for_status("connected")
    assert not gm.aim("Orc", "Archer").use("Dagger", 16).is_refusal
    assert gm.aim("Orc", "Wolf").use("Bow", 16).reasons == before


def test_a_dropped_target_that_is_allowed_joins_the_cast(play):
    table = play(scene(archer(), orc(), creature("Wolf", 1, 6), walls=[barrier()]))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc", "Wolf")
    ala.use("Disintegrate")
    refusal = Card(gm.page.locator(".chat-message", has_text="cannot be attacked"))
    refusal.change_to("half", "allowed by the GM")
    expect(ala.notices).to_contain_text("Do not cast it again")
    gm.until(f"() => String({LISTED_ON_THE_CAST}) === 'Wolf,Orc'")
    assert (ala.js("game.user.targets.size"), ala.slots()) == (2, 1)
    assert gm.save("Orc", 10).total == 12
    assert ala.aim("Archer", "Orc").use("Disintegrate").is_refusal
    Card(refusal.locator.first).change_to("total", "Total cover")
    gm.until(f"() => String({LISTED_ON_THE_CAST}) === 'Wolf'")


def test_two_gms_who_change_cards_at_once_are_both_heard(seat):
    table = seat(scene(archer(), orc(), goblin(), creature("Wolf", 1, 6), creature("Imp", 1, 5)))
    gm, cogm = table.gm, table.open("cogm").wait_for_status("connected")
    card = gm.aim("Archer", "Orc", "Wolf").use("Bow", 16)

    def at_once(*choices):
        with table.crossing(len(choices)):
            for tab, index, degree in choices:
                tab.card().cover.get_by_role("combobox").nth(index).select_option(degree)
        table.catch_up()
        gm.reload().wait_for_status("connected")
        cogm.wait_for_status("connected")

    at_once((gm, 0, "none"), (cogm, 1, "three_quarters"))
    assert card.reasons == ["No cover: set by the GM", "Three-quarters cover, +5: set by the GM"]
    assert card.rows == {"Orc": "hit 15", "Wolf": "miss 20"}
    at_once((cogm, 0, "half"), (gm, 0, "three_quarters"))
    shown = card.cover.get_by_role("combobox").first.input_value()
    assert card.rows["Orc"] == {"half": "miss 17", "three_quarters": "miss 20"}[shown]
    assert logged(table, "degree") == [(shown,), ("three_quarters",)]


def test_the_gm_is_told_once_how_to_start_the_bridge(seat):
    table = seat(scene(archer(), orc(), walls=[barrier()]))
    gm, ala = table.gm, table.ala
    without_bridge(gm)
    for _ in range(2):
        ala.aim("Archer", "Orc").use("Bow", 16)
    expect(gm.notices).to_contain_text("Start Oslona")
    assert (gm.notices.count(), ala.notices.count()) == (1, 0)
    gm.js("it => game.settings.set('oslona', 'address', it)", table.bridge.url)
    expect(gm.notices).to_have_count(0)
