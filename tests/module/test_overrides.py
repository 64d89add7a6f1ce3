"""The GM decides: before the roll, after it, and over a refusal."""

from playwright.sync_api import expect

from tests.module.layouts import archer, barrier, creature, goblin, orc, scene

MISS, HIT = {"Orc": "miss 17"}, {"Orc": "hit 15"}


def test_a_change_on_a_players_card_scores_the_hit_again(play):
    table = play(scene(archer(), orc(), goblin()))
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    assert table.ala.card().cover.get_by_role("combobox").count() == 0
    card.change_to("none", "No cover: set by the GM")
    assert (card.rows, card.succeeded) == (HIT, True)
    expect(card.cover).not_to_contain_text("not undone")
    card.change_to("total", "Total cover: set by the GM")
    assert (card.rows, card.succeeded) == ({}, False)

    table.gm.change("play.token('Orc').actor.update({ 'system.attributes.hp.value': 3 })")
    card.change_to("three_quarters", "Three-quarters cover, +5")
    assert (card.rows, card.succeeded) == ({"Orc": "miss 20"}, False)
    expect(table.ala.card().cover).to_contain_text("Any damage already applied was not undone.")
    assert [(line["ruled"], line["degree"], line["overridden"]) for line in table.log()] == [
        ("half", "three_quarters", True)
    ]


def test_a_roll_without_cover_gets_some_from_the_menu_and_the_pair_keeps_it(play):
    table = play(scene(archer(), orc()))
    ala = table.ala.aim("Archer", "Orc")
    card = ala.use("Bow", 16)
    card.change_in_dialog("half", "The mimic's lid", is_kept=True, by_menu=True)
    ala.wait_for_texts("badges", ["Half cover, +2\nkept by the GM"])
    expect(card.cover).to_contain_text("set by the GM")
    assert card.rows == MISS
    assert ala.use("Bow", 16).rows == MISS
    ala.do("move", "Archer", [1, 4])
    assert ala.use("Bow", 16).rows == HIT
    assert "mimic" in str(table.log()[0])
    assert "mimic" not in str(table.world.operations)


def test_a_change_in_the_roll_dialog(play):
    table = play(scene(archer(), orc(), goblin()))
    dialog = table.gm.aim("Orc", "Archer").open_dialog("Bow", 18)
    expect(dialog).to_contain_text("Half cover, +2: Goblin in the way")
    dialog.get_by_label("Change cover").select_option("three_quarters")
    dialog.get_by_label("Reason").fill("Smoke")
    card = table.gm.submit_dialog()
    assert (card.rows, card.reasons) == ({"Archer": "miss 20"}, ["Three-quarters cover, +5: set by the GM"])
    [line] = table.log()
    assert (line["ruled"], line["degree"], "Smoke" in str(line)) == ("half", "three_quarters", True)

    dialog = table.ala.aim("Archer", "Orc").open_dialog("Bow", 18)
    expect(dialog).to_contain_text("Half cover")
    assert dialog.get_by_label("Change cover").count() == 0


def test_a_change_scores_a_save_again(play):
    table = play(scene(archer(), orc(), goblin()))
    table.gm.aim("Orc", "Archer").use("Disintegrate")
    card = table.ala.save("Archer", 11)
    assert card.succeeded
    card.change_to("none", "set by the GM")
    assert card.succeeded is False
    assert [line["success"] for line in table.log()] == [False]


def test_allow_anyway_lets_one_attack_through(play):
    table = play(scene(archer(), orc(), walls=[barrier()]))
    ala = table.ala.aim("Archer", "Orc")
    refusal = ala.use("Guiding Bolt", 16)
    assert ala.card().cover.get_by_role("button", name="Allow anyway").count() == 0
    refusal.click("Allow anyway")
    card = ala.wait_for_roll()
    assert (card.rows, card.reasons) == ({"Orc": "miss 20"}, ["Three-quarters cover, +5: allowed by the GM"])
    assert ala.slots() == 1
    assert ala.use("Bow", 16).is_refusal
    assert [line["degree"] for line in table.log()] == ["three_quarters", "three_quarters", "total"]


def test_an_allowed_spell_carries_its_degree_to_the_save(seat):
    table = seat(scene(archer(), orc(), walls=[barrier()]))
    ala = table.ala.aim("Archer", "Orc")
    refusal = ala.use("Disintegrate")
    ala.play("target")
    refusal.change_to("half", "allowed by the GM")
    expect(ala.notices).to_contain_text("The GM allows it")
    assert not ala.aim("Archer", "Orc").use("Disintegrate").is_refusal
    assert table.gm.save("Orc", 10).total == 12


def test_a_dropped_target_can_be_put_back(play):
    table = play(scene(archer(), orc(), creature("Wolf", 1, 6), walls=[barrier()]))
    card = table.ala.aim("Archer", "Orc", "Wolf").use("Bow", 16)
    card.change_to("half", "Half cover")
    assert card.rows == {"Wolf": "hit 15", "Orc": "miss 17"}


def test_advice_changes_and_refuses_nothing(play):
    table = play(scene(archer(), orc(), walls=[barrier()]), settings={"oslona.mode": "advise"})
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    assert (card.rows, card.reasons) == (HIT, ["Total cover: a wall in the way"])
    expect(card.cover).to_contain_text("Advice only")
    table.ala.use("Disintegrate")
    assert table.gm.save("Orc", 10).total == 10
    assert [line["status"] for line in table.log()] == ["advised"] * 2


def test_a_floor_under_the_ac_is_scored_alike_on_the_card_and_in_the_log(play):
    barkskin = orc(ac={"base": 12, "min": 17})
    table = play(scene(archer(), barkskin, goblin()))

    def logged():
        return [(line["success"], line["changed_outcome"]) for line in table.log()]

    card = table.ala.aim("Archer", "Orc").use("Bow", 18)
    for degree, words in (("three_quarters", "Three-quarters cover"), ("half", "Half cover")):
        card.change_to(degree, f"{words}, +")
        expect(card.cover).to_contain_text("set by the GM")
        assert (card.rows, card.succeeded, logged()) == ({"Orc": "hit 17"}, True, [(True, False)])
        expect(card.cover).not_to_contain_text("Cover turned")


def test_a_change_in_the_dialog_counts_only_what_rises_above_the_floor(seat):
    table = seat(scene(archer(ac={"base": 14, "min": 17}), orc()))
    for d20 in (18, 19):
        dialog = table.gm.aim("Orc", "Archer").open_dialog("Bow", d20)
        dialog.get_by_label("Change cover").select_option("three_quarters")
        expect(dialog).to_contain_text("set by the GM")
        card = table.gm.submit_dialog()
        assert card.rows == {"Archer": "miss 19" if d20 == 18 else "hit 19"}
        assert ("Cover turned a hit into a miss" in card.cover.inner_text()) == (d20 == 18)
    assert [(line["success"], line["changed_outcome"]) for line in table.log()] == [(False, True), (True, False)]


def test_a_later_change_holds_in_the_log_though_the_clock_was_put_back(seat):
    table = seat(scene(archer(), orc(), goblin()))
    gm = table.gm.aim("Archer", "Orc")
    card = gm.use("Bow", 16)
    table.log()
    code = gm.js("game.settings.get('oslona', 'code')")
    gm.js("game.settings.set('oslona', 'code', '')")
    gm.reload()
    card.change_to("none", "No cover: set by the GM")
    gm.reload().js("() => { const now = Date.now; Date.now = () => now() - 3_600_000; }")
    card.change_to("three_quarters", "Three-quarters cover, +5")
    gm.js("it => game.settings.set('oslona', 'code', it)", code)
    gm.reload().wait_for_status("connected")
    assert [line["degree"] for line in table.log()] == ["three_quarters"]
