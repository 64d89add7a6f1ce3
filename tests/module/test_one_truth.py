"""Whatever the GM has said holds on the card, in the roll and in the log alike, across reloads and restarts."""

import pytest
from playwright.sync_api import expect

from tests.module.layouts import archer, barrier, creature, goblin, item, orc, save, scene
from tests.module.tab import Card
from tests.support.running import BridgeProcess


@pytest.fixture
def own_bridge(tmp_path):
    with BridgeProcess(tmp_path) as running:
        yield running


def degrees(table):
    return [(line["status"], line["degree"]) for line in table.log()]


def test_two_refused_targets_that_are_both_allowed_make_one_cast(play):
    table = play(scene(archer(), orc(), creature("Wolf", 7, 6), walls=[barrier()]))
    ala = table.ala.aim("Archer", "Orc", "Wolf")
    refusal = ala.use("Guiding Bolt", 16)
    for left in (1, 0):
        refusal.cover.get_by_role("button", name="Allow anyway").first.click()
        expect(refusal.cover.get_by_role("button", name="Allow anyway")).to_have_count(left)
    assert ala.wait_for_roll().rows == {"Orc": "miss 20", "Wolf": "miss 20"}
    assert ala.slots() == 1


def test_a_leave_outlasts_reloads_and_is_used_once(seat):
    table = seat(scene(archer(), orc(), walls=[barrier()]))
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    refusal = ala.use("Bow", 16)
    ala.reload()
    refusal.click("Allow anyway")
    expect(ala.card().cover).to_contain_text("allowed by the GM")
    gm.reload().wait_for_status("connected")
    card = ala.reload().wait_for_status("connected").aim("Archer", "Orc").use("Bow", 16)
    assert (card.rows, card.reasons) == ({"Orc": "miss 20"}, ["Three-quarters cover, +5: allowed by the GM"])
    assert ala.reload().wait_for_status("connected").aim("Archer", "Orc").use("Bow", 16).is_refusal
    assert degrees(table) == [("refused", "three_quarters"), ("applied", "three_quarters"), ("refused", "total")]


def test_the_last_word_on_a_refusal_holds_before_the_roll_and_after_it(play):
    table = play(scene(archer(), orc(), walls=[barrier()]))
    ala = table.ala.aim("Archer", "Orc")
    refusal = ala.use("Bow", 16)
    ala.play("target")
    refusal.click("Allow anyway")
    expect(refusal.cover).to_contain_text("allowed by the GM")
    refusal.change_to("half", "Half cover")
    table.catch_up()
    card = ala.aim("Archer", "Orc").use("Bow", 16)
    assert card.rows == {"Orc": "miss 17"}
    refusal.change_to("none", "No cover")
    expect(card.locator.locator("li.target.hit")).to_be_visible()
    assert [(line["degree"], line["success"]) for line in table.log()] == [("none", None), ("none", True)]


def test_a_leave_lapses_when_a_token_moves(seat):
    table = seat(scene(archer(), orc(), walls=[barrier()]))
    ala = table.ala.aim("Archer", "Orc")
    refusal = ala.use("Bow", 16)
    ala.play("target")
    refusal.click("Allow anyway")
    expect(refusal.cover).to_contain_text("holds for the next try")
    ala.do("move", "Archer", [1, 4])
    expect(refusal.cover).to_contain_text("lapsed")
    ala.do("move", "Archer", [1, 3])
    assert ala.aim("Archer", "Orc").use("Bow", 16).is_refusal


def test_a_target_that_is_put_back_has_its_roll_in_the_log(play):
    table = play(scene(archer(), orc(), creature("Wolf", 1, 6), walls=[barrier()]))
    card = table.ala.aim("Archer", "Orc", "Wolf").use("Bow", 18)

    def logged():
        return [(it["status"], it["total"], it["success"]) for it in table.log() if it["target"] == "Orc"]

    assert logged() == [("refused", None, None)]
    card.change_to("half", "Half cover")
    expect(card.locator.locator("li.target")).to_have_count(2)
    assert card.rows == {"Wolf": "hit 15", "Orc": "hit 17"}
    assert logged() == [("applied", 18, True)]


def keep(gm, card, degree, reason=""):
    card.change_in_dialog(degree, reason, is_kept=True)
    expect(card.cover).to_contain_text("set by the GM")
    gm.table.catch_up()


def test_a_kept_degree_outlasts_the_bridge_shows_and_is_released(seat, own_bridge):
    table = seat(scene(archer(), orc(), goblin()), bridge=own_bridge)
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    card = ala.use("Bow", 16)
    keep(gm, card, "three_quarters", "Smoke")
    own_bridge.kill()
    own_bridge.start()
    gm.reload().wait_for_status("connected")
    ala.wait_for_status("connected")
    assert ala.use("Bow", 16).rows == {"Orc": "miss 20"}
    ala.wait_for_texts("badges", ["Three-quarters cover, +5\nkept by the GM"])

    card.click("More…")
    expect(gm.dialog.get_by_label("Keep until")).to_be_checked()
    expect(gm.dialog.get_by_label("Reason")).to_have_value("Smoke")
    gm.dialog.get_by_role("button", name="Change").click()
    card.change_to("none", "No cover")
    ala.wait_for_texts("badges", ["No cover\nkept by the GM"])
    gm.card().click("Release")
    ala.wait_for_texts("badges", ["Half cover, +2"])
    assert table.log()[0]["reason"] == "Smoke"
    assert "Smoke" not in str(table.world.operations)


def test_a_degree_kept_on_a_save_holds_for_saves_alone(seat):
    table = seat(scene(archer(), orc(), goblin()))
    gm = table.gm.aim("Archer", "Orc")
    gm.use("Disintegrate")
    keep(gm, gm.save("Orc", 10), "three_quarters")
    assert gm.save("Orc", 10).total == 15
    assert gm.aim("Archer", "Orc").use("Bow", 16).rows == {"Orc": "miss 17"}


def test_a_degree_is_kept_from_the_roll_dialog_even_if_it_refuses_the_roll(seat):
    gm = seat(scene(archer(), orc())).gm.aim("Archer", "Orc")
    for degree, words in (("half", "Half cover, +2"), ("total", "Total cover")):
        dialog = gm.open_dialog("Bow", 16)
        dialog.get_by_label("Change cover").select_option(degree)
        dialog.get_by_label("Keep until").check()
        gm.submit_dialog()
        gm.wait_for_texts("badges", [f"{words}\nkept by the GM"])


def test_the_dialog_shows_the_degree_of_the_chosen_target(seat):
    gm = seat(scene(archer(), orc(), goblin(), creature("Wolf", 1, 6))).gm
    gm.aim("Archer", "Orc", "Wolf").use("Bow", 16).open_menu_to_change(position={"x": 9, "y": 9})
    expect(gm.dialog.get_by_label("Degree")).to_have_value("half")
    gm.dialog.get_by_label("Target").select_option(label="Wolf")
    expect(gm.dialog.get_by_label("Degree")).to_have_value("none")


def test_after_a_reload_only_a_roll_that_was_followed_by_damage_warns_of_it(seat):
    gm = seat(scene(archer(), orc(), goblin())).gm
    card = gm.aim("Archer", "Orc").use("Bow", 16)
    gm.reload()
    card.change_to("none", "No cover")
    expect(card.cover).not_to_contain_text("not undone")
    gm.change("play.token('Orc').actor.update({ 'system.attributes.hp.value': 3 })")
    gm.reload()
    card.change_to("half", "not undone")


def test_a_change_that_a_player_writes_into_their_own_card_counts_for_nothing(seat):
    table = seat(scene(archer(), orc(), goblin()))
    ala = table.ala.aim("Archer", "Orc")
    card = ala.use("Bow", 16)
    ala.change("""game.messages.contents.at(-1).update((() => {
      const roll = JSON.parse(game.messages.contents.at(-1)._source.rolls[0]);
      const [note] = roll.options.oslona;
      note.change = { degree: "none" };
      return { rolls: [JSON.stringify(roll)], flags: { oslona: { notes: { [note.id]: note } } } };
    })())""")
    assert card.reasons == ["Half cover, +2: Goblin in the way"]


def test_a_save_is_seen_and_changed_in_the_summary_and_the_damage_follows(seat):
    blast = item("Blast", "spell", {**save(), "damage": {}}, level=1)
    table = seat(scene(archer(), orc(items=[blast]), goblin()), dnd5e=6)
    gm, ala = table.gm.aim("Orc", "Archer"), table.ala
    gm.use("Blast")
    ala.save("Archer", 11)
    gm.page.locator("[data-action=rollDamage]").click()
    for tab in (gm, ala):
        expect(tab.page.locator(".card-summary")).to_contain_text("Half cover, +2: Goblin in the way")
        expect(tab.page.locator(".card-summary").get_by_role("button", name="Why?")).to_be_visible()
        expect(tab.page.locator("damage-application li")).to_have_text("half")
    gm.page.locator(".card-summary").get_by_role("combobox").select_option("none")
    for tab in (gm, ala):
        expect(tab.page.locator(".card-summary")).to_contain_text("No cover: set by the GM")
        expect(tab.page.locator(".card-summary .failure")).to_be_visible()
        expect(tab.page.locator("damage-application li")).to_have_text("full")
    Card(gm.page.locator(".card-summary .dice-total")).open_menu_to_change()
    expect(gm.dialog.get_by_label("Target")).to_have_text("Archer")
