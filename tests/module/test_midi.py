"""midi-qol's automated uses, and its service for cover."""

import pytest
from playwright.sync_api import expect

from tests.module.layouts import archer, creature, goblin, orc, scene, screen, wall
from tests.module.midi import MIDI, play_macro, with_midi
from tests.module.tab import Card
from tests.module.test_last_word import LISTED_ON_THE_CAST

AROUND_THE_BEAR = wall(0, 6, 4, 6)


def field(**more):
    """The orc has half cover, the bear is behind a wall, and the wolf stands in the open."""
    return scene(
        archer(), orc(**more), goblin(), creature("Bear", 1, 8), creature("Wolf", 1, 0), walls=[AROUND_THE_BEAR]
    )


def logged(table):
    return sorted((line["target"], line["status"], line["degree"]) for line in table.log())


@pytest.fixture(params=[(13, "none", 5), (14, "none", 6), (15, "none", 6), (15, "oslona", 6)], ids=str)
def table(request, seat):
    version, cover, dnd5e = request.param
    return seat(field(), dnd5e=dnd5e, **with_midi(version, cover))


def test_a_macros_spell_is_ruled_on_for_its_own_targets(table):
    ala = table.ala.aim("Archer", "Bear")
    assert play_macro(ala, "Disintegrate", "Wolf") == {"Wolf": 10}
    assert play_macro(ala, "Disintegrate") == {}
    assert play_macro(ala, "Disintegrate", "Orc", "Bear", option="targetsToUse") == {"Orc": 12}
    assert ala.js("[...game.user.targets].map(it => it.name)") == ["Bear"]
    assert logged(table) == [("Bear", "refused", "total"), ("Orc", "applied", "half"), ("Wolf", "applied", "none")]

    slots = ala.aim("Archer", "Wolf").slots()
    assert (play_macro(ala, "Disintegrate", "Bear"), ala.slots()) == (None, slots)
    ala.play("target", "Orc")
    table.gm.card().click("Allow anyway")
    ala.until(f"() => {MIDI}.workflow.saves.Bear === 15")
    assert ala.slots() == slots - 1


def test_a_target_that_a_macro_lost_to_cover_joins_its_cast_once_it_is_allowed(table):
    gm, ala = table.gm, table.ala.aim("Archer", "Orc")
    slots = ala.slots()
    assert play_macro(ala, "Disintegrate", "Wolf", "Bear") == {"Wolf": 10}
    Card(gm.page.locator(".chat-message", has_text="cannot be attacked")).change_to("half", "allowed by the GM")
    expect(ala.notices).to_contain_text("Do not cast it again")
    gm.until(f"() => {LISTED_ON_THE_CAST}.includes('Bear')")
    assert gm.save("Bear", 10).total == 12
    assert (ala.js("[...game.user.targets].map(it => it.name)"), ala.slots()) == (["Orc"], slots - 1)


def test_a_macros_attack_gets_the_cover_of_its_own_target_once(table):
    ala = table.ala.aim("Archer", "Wolf")
    assert play_macro(ala, "Bow", "Orc", d20s=[16]) == {"Orc": 17}
    card = table.gm.card()
    assert (card.rows, card.succeeded) == ({"Orc": "miss 17"}, False)
    assert card.reasons == ["Half cover, +2: Goblin in the way"]
    assert logged(table) == [("Orc", "applied", "half")]


def test_as_midis_provider_it_counts_a_status_and_a_flag_once(seat):
    table = seat(field(statuses=["coverHalf"]) | {"walls": [screen("portcullis")]}, dnd5e=6, **with_midi())
    gm = table.gm.aim("Archer")
    asked = """() => {
      const { activity } = game.modules.get("midi-qol").workflow;
      const query = { attacker: play.token("Archer"), target: play.token("Orc"), activity };
      return MidiQOL.services.get("cover").between(query);
    }"""
    assert (play_macro(gm, "Bow", "Orc"), gm.js(asked)) == ({"Orc": 20}, "threeQuarters")
    assert play_macro(gm, "Disintegrate", "Orc") == {"Orc": 15}
    gm.change("play.token('Archer').actor.setFlag('midi-qol', 'sharpShooter', '1')")
    assert (play_macro(gm, "Bow", "Orc"), gm.js(asked)) == ({"Orc": 15}, "none")
    assert gm.notices.count() == 0
    report = gm.js("import('/modules/oslona/scripts/self-test.mjs').then(it => it.runSelfTest())")
    assert [
        line.split()[0]
        for line in report.splitlines()
        if line[9:].startswith("midi-qol") and not line.startswith("Modules")
    ] == ["ok"] * 3


def test_as_midis_provider_it_reaches_rolls_that_never_pass_through_it(seat):
    table = seat(field(), dnd5e=6, **with_midi())
    gm = table.gm.aim("Archer", "Orc")
    gm.wait_for_texts("badges", ["Half cover, +2"])
    plain = "MidiQOL.services.get('cover').between({ attacker: play.token('Archer'), target: play.token('Orc') })"
    assert gm.js(plain) == "half"
    gm.js(f"{MIDI}.savesElsewhere = true")
    assert play_macro(gm, "Disintegrate", "Orc", "Wolf", d20s=[11, 11]) == {"Orc": 13, "Wolf": 11}
    assert play_macro(gm, "Hold Person", "Orc") == {"Orc": 10}
    assert gm.js("game.messages.size") == 2
    # Another macro turns the attack on the orc once it has been rolled.
    gm.js(f"Hooks.once('dnd5e.rollAttackV2', () => {MIDI}.workflow.setTargets([play.token('Orc').object]))")
    assert play_macro(gm, "Bow", "Wolf") == {"Orc": 17}
    assert logged(table) == [("Orc", "applied", "half")] * 2 + [("Wolf", "applied", "none")] * 2


@pytest.mark.parametrize("version", [14, 15])
def test_a_save_that_gained_no_cover_is_reported(seat, version):
    gm = seat(field(), dnd5e=6, **with_midi(version, "none")).gm.aim("Archer")
    gm.js(f"{MIDI}.savesElsewhere = true")
    assert play_macro(gm, "Disintegrate", "Orc") == {"Orc": 10}
    expect(warning := gm.page.locator(".chat-message").last).to_contain_text("could not adjust 1 Dexterity save")
    assert ("choose Oslona" in warning.inner_text()) == (version == 15)
