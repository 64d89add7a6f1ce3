"""One whole fight on a published map. After each step, every screen and the log tell the same story."""

import json

import pytest
from playwright.sync_api import expect

from tests.module.battlefield import DEEDS, end_wall, place_wall, reset_battlefield, tip_over
from tests.module.hiding import hiding_map, roll_skill, start_combat, stealth_word, where_to_hide
from tests.module.layouts import as_foundry_loads, creature
from tests.module.midi import play_macro, with_midi
from tests.module.spells import wall_spell
from tests.support.layouts import tag
from tests.support.running import oslona

SPACE = 140
ROGUE = 22, 11
OAK_TABLE = [(29.5, 10), (29.9, 10), (29.9, 13), (29.5, 13)]
HEADLINES = {
    "none": "No cover",
    "half": "Half cover, +2",
    "three_quarters": "Three-quarters cover, +5",
    "total": "Total cover",
}


def forecourt(shared):
    """A rogue, the Archer, and a mage face an orc behind a table, a goblin, and a guard behind the villa's door."""

    def standing(name, column, row, **more):
        return creature(name, 0, 0, x=column * SPACE, y=row * SPACE, **more)

    villa = as_foundry_loads(json.loads((shared / "scenes/v12-cliffside-villa.json").read_text(encoding="utf-8")))
    tokens = [
        standing("Archer", *ROGUE, owner="ala"),
        standing("Mage", 26, 14, owner="bob", items=[wall_spell("Wall of Stone", kind="utility")]),
        standing("Orc", 30, 11),
        standing("Goblin", 30, 13),
        standing("Guard", 26, 23),
    ]
    table = {"preset": "furniture", "outline": [[round(x * SPACE), round(y * SPACE)] for x, y in OAK_TABLE]}
    return villa | {"tokens": tokens, "tokenVision": True} | tag(obstacles={"table": table | {"name": "Oak table"}})


class Fight:
    def __init__(self, table):
        self.table, self.gm, self.players = table, table.gm, (table.ala, table.bob)
        self.decisions = []

    def badges_say(self, player, attacker, target, degree):
        for tab in (self.gm, player):
            tab.aim(attacker, target).wait_for_texts("badges", [HEADLINES[degree]])

    def cards_and_log_say(self, attacker, target, degree, reason=None, to_the_gm=None):
        """Checks the newest card on every screen, and the whole log so far. A card says nothing of no cover."""
        newest = self.gm.js("game.messages.contents.at(-1).id")
        for tab in (self.gm, *self.players):
            words = (to_the_gm if tab is self.gm else None) or reason
            lines = [f"{HEADLINES[degree]}: {words} in the way"] if words else []
            # A refusal is whispered to the GM and to whoever tried.
            is_told = degree != "total" or tab is self.gm or tab.js("name => play.token(name).isOwner", attacker)
            card = tab.page.locator(f'#chat [data-message-id="{newest}"]')
            expect(card.locator(".oslona-reason")).to_have_text(lines if is_told else [])
        self.decisions.append((attacker, target, "refused" if degree == "total" else "applied", degree))
        assert [(it["attacker"], it["target"], it["status"], it["degree"]) for it in self.table.log()] == self.decisions


@pytest.mark.parametrize("dnd5e", [5, 6])
def test_every_screen_and_the_log_agree_through_a_fight(seat, shared, dnd5e):
    table = seat(forecourt(shared), dnd5e=dnd5e, **(with_midi(13, "none") if dnd5e == 5 else with_midi()))
    fight = Fight(table)
    gm, (ala, bob) = fight.gm, fight.players
    for tab in table.tabs:
        tab.js("space => canvas.pan({ x: 27 * space, y: 14 * space, scale: 0.4 })", SPACE)
    start_combat(gm, "Archer", "Mage", "Orc", "Goblin", "Guard")

    # The villa's own door stops the guard, and the orc has the table.
    bob.play("select", "Mage")
    assert gm.aim("Guard", "Mage").use("Bow", 16).is_refusal
    fight.cards_and_log_say("Guard", "Mage", "total", "a door")
    fight.badges_say(ala, "Archer", "Orc", "half")
    assert ala.use("Bow", 16).rows == {"Orc": "miss 17"}
    fight.cards_and_log_say("Archer", "Orc", "half", "furniture", to_the_gm="Oak table")

    # The orc tips the table over, and lies down behind it.
    tip_over(gm, 29.7, 10.5)
    gm.do("addStatus", "Orc", "prone")
    fight.badges_say(ala, "Archer", "Orc", "three_quarters")
    depth = "name => canvas.interface.children.find(it => it.name === `oslona.${name}`).zIndex"
    assert gm.js(depth, "battlefield") < gm.js(depth, "badges")
    assert ala.use("Bow", 16).rows == {"Orc": "miss 20"}
    fight.cards_and_log_say("Archer", "Orc", "three_quarters", "a low wall", to_the_gm="Oak table")

    # The mage walls the rogue off, who cannot shoot but can hide.
    place_wall(bob, "Wall of Stone", (25, 8.5))
    fight.badges_say(ala, "Archer", "Orc", "total")
    assert ala.use("Bow", 16).is_refusal
    fight.cards_and_log_say("Archer", "Orc", "total", "Wall of Stone")
    own, whole = where_to_hide(ala, "Archer").degrees, where_to_hide(gm, "Archer").degrees
    assert own[ROGUE] == "total" and own.items() <= whole.items()
    roll_skill(ala, "Archer")
    assert stealth_word(gm) == ["Every enemy leaves it three-quarters or total cover."]
    assert [tab.page.locator(".oslona-stealth").count() for tab in (ala, bob)] == [0, 0]

    # The mage's macro strikes the goblin, though the rogue behind the wall is still targeted.
    fight.badges_say(bob, "Mage", "Goblin", "none")
    fight.badges_say(bob, "Mage", "Archer", "total")
    assert play_macro(bob, "Guiding Bolt", "Goblin", d20s=[16]) == {"Goblin": 15}
    fight.cards_and_log_say("Mage", "Goblin", "none")

    # The wall ends, and leaves the rogue in the open. Her macro meets the tipped table, whoever she has targeted.
    end_wall(bob, "Wall of Stone")
    fight.badges_say(ala, "Archer", "Orc", "three_quarters")
    assert [ROGUE in hiding_map(tab).degrees for tab in (gm, ala)] == [False, False]
    roll_skill(ala, "Archer")
    assert stealth_word(gm) == ["No cover from Orc and Goblin: too little to hide."]
    assert play_macro(ala.aim("Archer", "Goblin"), "Bow", "Orc", d20s=[16]) == {"Orc": 20}
    fight.cards_and_log_say("Archer", "Orc", "three_quarters", "a low wall", to_the_gm="Oak table")

    # The GM sets the table up again. No card changes, and every decision still replays as it was ruled.
    cards = [tab.page.locator(".oslona-reason").all_text_contents() for tab in table.tabs]
    reset_battlefield(gm)
    fight.badges_say(ala, "Archer", "Orc", "half")
    assert gm.js(DEEDS) == []
    assert [tab.page.locator(".oslona-reason").all_text_contents() for tab in table.tabs] == cards
    for line in table.log():
        assert "1 the same, 0 different" in oslona("replay", line["id"], "--data-dir", table.bridge.data_dir).stdout
