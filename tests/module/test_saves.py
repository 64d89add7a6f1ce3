"""Dexterity saves, and spells that are aimed at creatures."""

from playwright.sync_api import expect

from tests.module.layouts import archer, barrier, creature, goblin, item, mage, orc, save, scene, screen

WEST, EAST = {"x": 400, "y": 350}, {"x": 1000, "y": 350}


def test_a_save_is_measured_from_the_area_of_its_own_cast(play):
    table = play(scene(archer(), orc(), walls=[screen("low_wall")]))
    ala = table.ala.aim("Archer")
    for place in (WEST, EAST):
        ala.use("Fireball", at=[place])
    card = table.gm.save("Orc", 11, card=0)
    assert (card.total, card.succeeded, card.reasons) == (13, True, ["Half cover, +2: a low wall in the way"])
    expect(card.cover).to_contain_text("Cover turned a failed save into a success.")
    card = table.gm.save("Orc", 11, card=1)
    assert (card.total, card.succeeded, card.cover.count()) == (11, False, 0)
    fields = ["action", "attacker", "target", "degree", "success", "changed_outcome"]
    assert [[line[field] for field in fields] for line in table.log()] == [
        ["save", "Archer", "Orc", "half", True, True],
        ["save", "Archer", "Orc", "none", False, False],
    ]


def test_every_shape_of_area_and_a_spell_without_one(play):
    table = play(scene(archer(), orc(), walls=[screen("portcullis")]))
    ala = table.ala.aim("Archer")
    apex = {"x": 200, "y": 350}
    casts = [
        ("Burning Hands", [apex], 15),
        ("Burning Hands", [], 15),
        ("Lightning Bolt", [apex], 15),
        ("Flame Aura", [{"x": 150, "y": 350}], 15),
        ("Faerie Fire", [{"x": 700, "y": 200}], 10),
        ("Faerie Fire", [{"x": 550, "y": 250}], 15),
        ("Disintegrate", [], 15),
    ]
    for spell, places, total in casts:
        ala.use(spell, at=places)
        assert table.gm.save("Orc", 10).total == total, spell


def test_a_player_saves_against_a_monster_and_a_status_is_not_counted_twice(play):
    table = play(scene(archer(statuses=["coverHalf"]), orc(), goblin()))
    table.gm.aim("Orc", "Archer").use("Disintegrate")
    assert table.ala.save("Archer", 10).total == 12


def test_other_saves_get_nothing(play):
    table = play(scene(archer(), orc(), goblin()))
    table.ala.aim("Archer", "Orc").use("Hold Person")
    assert table.gm.save("Orc", 10).total == 10
    table.ala.use("Disintegrate")
    clicked = "{ target: [...document.querySelectorAll('.message-content button')].at(-1) }"
    for config in (
        "{ ability: 'dex' }",
        f"{{ ability: 'dex', isConcentration: true, hookNames: ['concentration'], event: {clicked} }}",
        f"{{ hookNames: ['deathSave'], event: {clicked} }}",
    ):
        table.gm.change(f"play.token('Orc').actor.rollSavingThrow({config}, {{ configure: false }})")
        assert (table.gm.card().total, table.gm.card().cover.count()) == (10, 0)
    assert table.log() == []


def test_an_area_that_was_not_placed_is_not_guessed(play):
    table = play(scene(archer(), orc(), goblin()))
    table.ala.aim("Archer").use("Fireball", at=[WEST])
    table.ala.use("Fireball")
    card = table.gm.save("Orc", 10)
    assert (card.total, card.reasons) == (10, ["Cover unchecked"])
    expect(card.cover).to_contain_text("No area was placed")


def test_total_cover_stops_an_area_only_by_the_book(play):
    table = play(scene(archer(), orc(), walls=[barrier()]))
    assert not table.ala.aim("Archer", "Orc").use("Fireball", at=[WEST]).is_refusal
    card = table.gm.save("Orc", 10)
    assert (card.total, card.reasons) == (15, ["Total cover, +5: a wall in the way; the area still reaches it"])

    table.gm.change("game.settings.set('oslona', 'areas', 'book')")
    assert table.gm.save("Orc", 10).is_refusal
    table.ala.change("play.item('Fireball').update({ 'system.source.rules': '2014' })")
    assert table.gm.save("Orc", 10).is_refusal
    table.gm.change("canvas.scene.walls.get('wall').update({ c: [500, 250, 500, 450] })")
    assert table.gm.save("Orc", 10).total == 15


def test_the_gm_alone_is_told_who_is_sealed_off_and_leaves_them_out(play):
    table = play(scene(archer(), orc(), walls=[barrier()]))
    ala = table.ala.aim("Archer")
    ala.use("Fireball", at=[WEST])
    card = table.gm.save("Orc", 3)
    expect(card.cover).to_contain_text("It is sealed off")
    expect(ala.card().cover).to_contain_text("the area still reaches it")
    expect(ala.card().cover).not_to_contain_text("sealed off")
    card.click("Leave it out")
    for seen in (card, ala.card()):
        expect(seen.cover).to_contain_text("Total cover: left out of the area by the GM")
        expect(seen.cover).to_contain_text("The area does not affect it")
    assert [(line["overridden"], line["success"], line["changed_outcome"]) for line in table.log()] == [
        (True, None, True)
    ]


def test_the_save_follows_what_moves_while_its_dialog_is_open(play):
    table = play(scene(archer(), orc(), goblin(4, 6)))
    table.ala.aim("Archer").use("Disintegrate")
    gm = table.gm.aim("Orc")
    gm.page.locator(".message-content button").click()
    formula = gm.page.locator(".roll-configuration .formula")
    expect(formula).to_have_text("1d20 + 0 + 0")
    gm.do("move", "Goblin", [4, 3])
    expect(formula).to_have_text("1d20 + 0 + 2")
    gm.move_and_submit("Goblin", [4, 6])
    gm.until("() => game.messages.size === 2")
    assert (gm.card().total, gm.card().cover.count()) == (10, 0)


def test_an_aimed_spell_drops_covered_targets_and_is_refused_without_any(play):
    table = play(scene(archer(), orc(), goblin(3, 6), walls=[barrier()]))
    ala = table.ala.aim("Archer", "Orc")
    assert ala.use("Hold Person").is_refusal
    assert ala.slots() == 2
    assert not ala.aim("Archer", "Orc", "Goblin").use("Disintegrate").is_refusal
    assert (ala.slots(), ala.js("[...game.user.targets].map(token => token.name)")) == (1, ["Goblin"])
    assert [(line["target"], line["status"]) for line in table.log()] == [("Orc", "refused")] * 2


def test_a_lingering_target_refuses_nothing_that_is_not_aimed_at_it(seat):
    homebrew = item("Far Whisper", "spell", save("wis"), {"oslona": {"noClearPath": True}}, level=1)
    table = seat(scene(archer(items=[homebrew]), orc(), mage(), walls=[barrier()]))
    ala = table.ala.aim("Archer", "Orc")
    for spell in ("Shield", "Healing Word", "Mage Hand", "Sending", "Hex Damage", "Burning Hands", "Far Whisper"):
        assert not ala.use(spell).is_refusal, spell
    assert ala.aim("Archer", "Mage").use("Healing Word").is_refusal


def test_sacred_flame_ignores_cover_in_any_language(seat):
    name = "Święty płomień"
    flame = item(name, "spell", save(), identifier="sacred-flame")
    table = seat(scene(archer(items=[flame]), creature("Orc", 7, 3, statuses=["coverHalf"]), goblin()))
    table.ala.aim("Archer", "Orc").use(name)
    card = table.gm.save("Orc", 10)
    assert (card.total, card.reasons) == (10, [f"No cover: Goblin in the way; {name} ignores it"])
