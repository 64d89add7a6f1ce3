"""Living with other modules, each of which is a stand-in here, and with macros."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from tests.module.layouts import archer, barrier, creature, goblin, orc, scene, screen
from tests.module.midi import MIDI


def test_lib_wrapper_is_used_if_it_is_there(seat):
    gm = seat(scene(archer(), orc(), goblin()), modules=["lib-wrapper"]).gm
    assert gm.aim("Archer", "Orc").use("Bow", 16).rows == {"Orc": "miss 17"}
    assert "CONFIG.Dice.D20Roll.buildConfigure" in gm.js("libWrapper.registered")


def test_midi_qol_counts_cover_once(play):
    table = play(scene(archer(), orc(statuses=["coverHalf"]), goblin(), creature("Wolf", 1, 7)), modules=["midi-qol"])
    ala = table.ala.aim("Archer", "Orc", "Wolf")
    ala.use("Bow", 16)
    assert ala.js(f"{MIDI}.workflow.acs") == {"Orc": 17, "Wolf": 15}
    ala.change("play.token('Archer').actor.setFlag('midi-qol', 'sharpShooter', '1')")
    ala.use("Bow", 16)
    assert ala.js(f"{MIDI}.workflow.acs") == {"Orc": 15, "Wolf": 15}

    table.gm.do("create", "Wall", barrier())
    ala.do("rollAttack", "Bow", 16)
    assert table.gm.card().rows["Orc"] == "miss 999"
    ala.use("Bow", 16)
    assert ala.js(f"{MIDI}.workflow.acs") == {"Wolf": 15}


def test_a_midi_qol_flag_with_a_condition_counts_where_that_holds(seat):
    flags = {"midi-qol": {"sharpShooter": "target.attributes.hp.value < 10"}}
    field = scene(archer(actor_flags=flags), orc(statuses=["coverHalf"]), walls=[screen("portcullis")])
    table = seat(field, modules=["midi-qol"])
    gm = table.gm.aim("Archer", "Orc")
    gm.use("Bow", 16)
    assert gm.js(f"{MIDI}.workflow.acs") == {"Orc": 20}
    gm.change("play.token('Orc').actor.update({ 'system.attributes.hp.value': 3 })")
    card = gm.use("Bow", 16)
    assert gm.js(f"{MIDI}.workflow.acs") == {"Orc": 15}
    assert "Sharpshooter ignores it" in card.reasons[0]
    card.change_to("half", "It is now a miss. midi-qol does not score it again")


@pytest.mark.parametrize("rival", ["simplecover5e", "midi-qol"])
def test_it_stands_down_with_one_warning_if_another_module_supplies_cover(seat, rival):
    settings = {"midi-qol.ConfigSettings": {"optionalRules": {"coverCalculation": "levelsautocover"}}}
    table = seat(scene(archer(), orc(), walls=[barrier()]), modules=[rival], settings=settings)
    card = table.ala.aim("Archer", "Orc").use("Bow", 16)
    assert (card.rows, card.cover.count()) == ({"Orc": "hit 15"}, 0)
    expect(table.gm.notices).to_contain_text([f"{rival} already supplies cover"])
    assert (table.gm.notices.count(), table.ala.notices.count()) == (1, 0)


def test_ready_set_roll_always_gets_a_roll(play):
    table = play(scene(archer(), orc(), goblin()), modules=["ready-set-roll-5e"])
    gm = table.gm.aim("Archer", "Orc")
    roll = "(play.nextRolls.push(16), game.modules.get('ready-set-roll-5e').quickRoll(play.activity('Bow')))"
    gm.change(roll)
    assert (gm.card().succeeded, gm.card().reasons) == (False, ["Half cover, +2: Goblin in the way"])
    gm.card().change_to("none", "set by the GM")
    assert gm.card().succeeded
    gm.do("create", "Wall", barrier())
    gm.change(roll)
    assert (gm.card().succeeded, gm.card().reasons) == (False, ["Total cover: a wall in the way"])


def test_the_api_and_the_hook(seat):
    ala = seat(scene(archer(), orc(), goblin())).ala
    cover = "([a, b, options]) => game.modules.get('oslona').api.cover(play.token(a)?.object, play.token(b), options)"
    assert ala.js(cover, ["Archer", "Orc", {"action": "rwak"}]) == {
        "degree": "half",
        "bonus": 2,
        "blocked": False,
        "closeCall": False,
        "reason": "Half cover, +2: Goblin in the way",
    }
    for arguments, complaint in (
        (["Nobody", "Orc"], "the attacker must be a token"),
        (["Archer", "Archer"], "two different tokens"),
        (["Archer", "Orc", {"action": "kick"}], "the action must be one of"),
        (["Goblin", "Orc"], "you must own"),
    ):
        with pytest.raises(Error, match=complaint):
            ala.js(cover, arguments)

    ala.js(
        """Hooks.on("oslona.decision", ({ attacker, target, item, ...rest }) => {
          window.heard = [attacker.name, target.name, item.name, rest];
        })"""
    )
    ala.aim("Archer", "Orc").use("Bow", 16)
    rest = {"action": "rwak", "status": "applied", "degree": "half", "bonus": 2, "blocked": False}
    assert ala.js("heard") == ["Archer", "Orc", "Bow", rest]


def test_the_macros_in_the_manual_run(seat):
    manual = (Path(__file__).parents[2] / "docs/reference.md").read_text(encoding="utf-8")
    table = seat(scene(archer(), orc(), goblin()))
    ala = table.ala.aim("Archer", "Orc")
    drawing, *for_anyone = re.findall(r"```js\n(.*?)```", manual, flags=re.DOTALL)
    for macro in for_anyone:
        ala.js(f"async () => {{ const [token] = canvas.tokens.controlled; {macro} }}")
    expect(ala.notices).to_have_text("Half cover, +2: Goblin in the way")
    with ala.page.expect_console_message(lambda message: message.text == "Orc half false"):
        ala.use("Bow", 16)
    table.gm.js(f"async () => {{ {drawing} }}")
    assert table.gm.js("canvas.scene.flags.oslona.obstacles.bar.preset") == "furniture"
