"""What total cover refuses and where a save is measured from, for each shape that dnd5e's data takes."""

from playwright.sync_api import expect

from tests.module.layouts import archer, attack, barrier, creature, goblin, item, mage, orc, scene, screen, wall
from tests.module.spells import activity, enchanted, scroll, spell, summon, thing

WEST, EAST = {"x": 400, "y": 350}, {"x": 1000, "y": 350}
BESIDE_THE_WALL = {"x": 600, "y": 300}
UNCHECKED = (10, ["Cover unchecked"])
LOW_WALL = (12, ["Half cover, +2: a low wall in the way"])


def saved(tab, saver="Orc", card=None):
    """Rolls a 10 from a spell's card, and returns the total and the reasons."""
    rolled = tab.save(saver, 10, card)
    return rolled.total, rolled.reasons


def follow_up(tab, name):
    tab.change("play.item(it).system.activities.get('a1').use()", name)


def test_a_spell_that_may_not_be_meant_for_the_target_is_cast(play):
    harmless = [
        spell("Mage Armor", activity("utility", "touch")),
        spell("Bless", activity("utility")),
        spell("Dimension Door", activity("damage", affects="willing")),
        spell("Revivify", activity("damage", "touch")),
        spell("Glyph of Warding", activity("save", "touch", affects="")),
        spell("Grease", activity("save", "spec")),
        spell("Flaming Sphere", activity("save", affects="space")),
        spell("Levitate", activity("save", ability="con")),
        spell("Homebrew Blessing", activity("utility", affects="any")),
        scroll("Bless", activity("utility")),
    ]
    ala = play(scene(archer(items=harmless), orc(), walls=[barrier()])).ala.aim("Archer", "Orc")
    assert [each["name"] for each in harmless if ala.use(each["name"]).is_refusal] == []


def test_a_spell_that_is_meant_for_the_target_is_refused_before_anything_is_spent(play):
    aimed = [
        spell("Vampiric Touch", activity("attack", "self")),
        spell("Ice Knife", activity("attack", affects="", area="sphere")),
        scroll("Hold Person", activity("save", ability="wis")),
        scroll("Hex", activity("utility")),
        spell("Magic Missile", activity("damage")),
        spell("Znak łowcy", activity("utility"), identifier="hunters-mark"),
        spell("Homebrew Curse", activity("utility", affects="enemy")),
    ]
    ala = play(scene(archer(items=aimed), orc(), walls=[barrier()])).ala.aim("Archer", "Orc")
    for name in (each["name"] for each in aimed):
        assert ala.use(name).is_refusal, name
        assert (ala.slots(), ala.js("name => play.item(name).system.quantity ?? 1", name)) == (2, 1), name


def test_a_save_is_measured_from_the_summoned_token_or_not_at_all(play):
    sphere = spell("Flaming Sphere", summon("Sphere"), activity("save", affects="space"))
    tokens = archer(items=[sphere]), orc(9, 3), creature("Sphere", 18, 18)
    low_wall = wall(9, 2, 9, 5, "screen", {"preset": "low_wall"}, move=0, sight=0)
    table = play(scene(*tokens, walls=[barrier(), low_wall]))
    ala = table.ala.aim("Archer")
    follow_up(ala, "Flaming Sphere")
    assert saved(table.gm) == UNCHECKED
    ala.use("Flaming Sphere", at=[BESIDE_THE_WALL])
    assert saved(table.gm, card=0) == LOW_WALL
    ala.use("Flaming Sphere", at=[{"x": 1100, "y": 300}])
    assert saved(table.gm, card=0) == UNCHECKED, "of two spheres, neither is guessed"


def test_a_save_is_measured_from_the_items_other_area_and_caltrops_from_where_they_lie(play_everywhere):
    items = [
        spell("Wall of Thorns", activity("save", area="wall", size=30), activity("save", "any", slot=False)),
        thing("Caltrops", "consumable", activity("save", "self", "", "square", size=5)),
        thing("Hunting Trap", "consumable", activity("save", "touch")),
    ]
    table = play_everywhere(scene(archer(items=items), orc(), walls=[barrier(), screen("low_wall")]))
    ala = table.ala.aim("Archer")
    ala.use("Wall of Thorns", at=[{"x": 600, "y": 100, "direction": 90}])
    follow_up(ala, "Wall of Thorns")
    assert saved(table.gm) == LOW_WALL
    for name in ("Hunting Trap", "Caltrops"):
        ala.use(name)
        assert saved(table.gm) == UNCHECKED, name
    ala.use("Caltrops", at=[{"x": 700, "y": 300}])
    assert saved(table.gm) == (10, [])


def test_chain_lightning_leaps_from_its_first_target(play):
    chain = spell("Chain Lightning", activity("save"))
    corner = wall(5, 2, 5, 8)
    table = play(scene(archer(1, 0, items=[chain]), goblin(7, 0), orc(7, 6), mage(3, 0), walls=[corner]))
    ala = table.ala.aim("Archer", "Goblin", "Orc")
    ala.use("Chain Lightning")
    assert ala.js("game.user.targets.size") == 2
    assert saved(table.gm, "Goblin") == (12, ["Half cover, +2: Mage in the way"])
    assert saved(table.gm, "Orc") == (10, [])


def test_the_gm_chooses_where_the_saves_of_one_cast_are_measured_from(play):
    trap = thing("Hunting Trap", "consumable", activity("save", "touch"))
    crate = {"_id": "Crate", "name": "Crate", **BESIDE_THE_WALL, "x": 500}
    table = play(scene(archer(0, 0, items=[trap]), orc(), crate, walls=[wall(3, 0, 3, 8), screen("low_wall")]))
    ala, gm = table.ala.aim("Archer"), table.gm.aim("Orc")
    ala.use("Hunting Trap")
    gm.page.locator(".message-content button").click()
    dialog = gm.page.locator(".roll-configuration")
    dialog.get_by_label("Measure from").select_option(label="Crate")
    expect(dialog.locator(".formula")).to_have_text("1d20 + 0 + 2")
    dialog.get_by_role("button", name="Normal").click()
    gm.wait_for_roll()
    assert saved(gm.reload().wait_for_status("connected")) == LOW_WALL
    ala.use("Hunting Trap")
    assert saved(gm) == UNCHECKED


def test_an_area_that_is_placed_later_belongs_to_its_own_card(play_everywhere):
    table = play_everywhere(scene(archer(), orc(), walls=[screen("low_wall")]))
    ala = table.ala.aim("Archer")

    def place_from(card, place):
        count = ala.js("(canvas.scene.templates ?? canvas.scene.regions).size")
        ala.js("async place => (await import('/dnd5e/areas.mjs')).nextPlacements.push(place)", place)
        ala.page.locator("[data-action=placeTemplate]").nth(card).click()
        ala.until("count => (canvas.scene.templates ?? canvas.scene.regions).size > count", count)
        table.catch_up()

    for _ in range(2):
        ala.use("Fireball")
    place_from(0, WEST)
    place_from(1, EAST)
    ala.use("Fireball", at=[WEST])
    assert [saved(table.gm, card=card) for card in range(3)] == [LOW_WALL, (10, []), LOW_WALL]
    place_from(1, {**WEST, "x": 200})
    assert saved(table.gm, card=1) == LOW_WALL, "an area that is placed again replaces the first"


def test_an_enchanted_wand_of_the_war_mage_ignores_half_cover_in_any_language(play):
    plain = item("Wand", "equipment", identifier="wand", attuned=True)
    english = enchanted(plain, "Wand of the War Mage, +1", "{} of the War Mage, +1")
    polish = enchanted(plain, "Różdżka maga bitewnego", "{} maga bitewnego", _id="jqNFw2MJ4B1HG257")
    gm = play(scene(archer(items=[english]), mage(1, 3, items=[polish]), orc(), goblin())).gm
    for caster in ("Archer", "Mage"):
        assert gm.aim(caster, "Orc").use("Guiding Bolt", 16).rows == {"Orc": "hit 15"}, caster
    gm.change("play.token('Mage').actor.items.get('Wand').effects.contents[0].update({ disabled: true })")
    assert gm.use("Guiding Bolt", 16).rows == {"Orc": "miss 17"}


def test_an_oathbow_ignores_the_cover_of_the_sworn_enemy_alone(play):
    rider = attack("ranged", flags={"dnd5e": {"dependentOn": "enchantment"}})
    longbow = thing("Longbow", "weapon", attack("ranged"), rider, identifier="longbow", attuned=True)
    bows = [enchanted(longbow, "Oathbow", "Oathbow ({})"), item("Oathbow", "weapon", attack("ranged"))]
    gm = play(scene(archer(items=bows), orc(), walls=[screen("portcullis")])).gm.aim("Archer", "Orc")

    def armor_classes():
        return [gm.use(bow, 16).rows["Orc"] for bow in ("Oathbow (Longbow)", "Oathbow", "Bow")]

    def mark(origin):
        effect = {"statuses": ["marked"], "origin": origin}
        gm.change("play.token('Orc').actor.createEmbeddedDocuments('ActiveEffect', [it])", effect)

    mark("Actor.Archer.Item.HuntersMark.ActiveEffect.mark")
    assert armor_classes() == ["miss 20", "miss 20", "miss 20"]
    gm.change("play.item('Oathbow (Longbow)').system.activities.get('a1').rollAttack({ event: { shiftKey: true } })")
    assert gm.card().rows == {"Orc": "miss 15"}, "the attack that dnd5e adds for the sworn enemy"
    mark("Actor.Archer.Item.Longbow.ActiveEffect.sworn")
    assert armor_classes() == ["hit 15", "miss 20", "miss 20"]
    mark(None)
    assert armor_classes() == ["hit 15", "hit 15", "miss 20"]


def test_the_old_glyph_and_a_scroll_of_fireball_spread_around_corners(seat):
    blast = activity("save", "touch", "", "sphere", size=40)
    items = [spell("Glyph of Warding", blast), scroll("Fireball", blast), spell("Shatter", blast)]
    settings = {"oslona.areas": "book", "dnd5e.rulesVersion": "legacy"}
    table = seat(scene(archer(items=items), orc(), walls=[wall(5, 2.5, 5, 4.5)]), settings=settings)
    left_out = []
    for each in items:
        table.gm.aim("Archer").use(each["name"], at=[WEST])
        left_out.append(table.gm.save("Orc", 10).is_refusal)
    assert left_out == [False, False, True]
