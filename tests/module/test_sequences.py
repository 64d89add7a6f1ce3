"""Random evenings at the table. After each, every screen and the log agree with a plain account of what was said."""

import random
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from oslona_bridge.text.catalogue import say
from tests.module.layouts import archer, barrier, creature, goblin, orc, scene
from tests.module.tab import Card
from tests.support.running import BridgeProcess

BONUS = {"none": 0, "half": 2, "three_quarters": 5}
RULED = {"Orc": "total", "Wolf": "half"}
D20 = 18


@dataclass
class Shot:
    card: str
    target: str
    degree: str
    is_rolled: bool
    is_open: bool = False
    """It is a refusal that the GM has allowed, and nobody has used that or moved since."""
    is_spent: bool = False
    leave: "Shot | None" = None


class Evening:
    """Plays at a table, and keeps its own account of what ought to have come of it."""

    def __init__(self, table, seed):
        self.table, self.dice = table, random.Random(seed)
        self.gm, self.ala = table.gm, table.ala
        self.shots, self.kept, self.waiting = [], {}, None

    def shoot(self):
        target = self.dice.choice(["Orc", "Orc", "Wolf"])
        self.ala.aim("Archer", target).use("Bow", D20)
        self.ala.aim("Archer", "Orc")
        self._record(target)

    def _record(self, target):
        leaves = [shot for shot in self.shots if shot.is_open and shot.target == target]
        degree = leaves[0].degree if leaves else self.kept.get(target, (RULED[target],))[0]
        for leave in leaves:
            leave.is_open, leave.is_spent = False, True
        card = self.gm.js("game.messages.contents.at(-1).id")
        self.shots.append(Shot(card, target, degree, degree != "total", leave=leaves[0] if leaves else None))
        if target == "Orc":
            self.waiting = self.shots[-1] if degree == "total" else None

    def change(self, keep=False):
        shot = self.dice.choice(self.shots[-3:])
        degree = self.dice.choice([it for it in BONUS if it != shot.degree])
        self.ala.js("d20 => play.nextRolls.splice(0, 9, d20)", D20)
        count = self.ala.js("game.messages.size")
        card = self.card(self.gm, shot)
        if keep:
            card.change_in_dialog(degree, is_kept=True)
        else:
            card.cover.get_by_role("combobox", name="Change cover").select_option(degree)
        expect(card.cover.locator(".oslona-reason")).to_contain_text(say(f"degree.{degree}"))
        for changed in (shot, *(it for it in self.shots if it.leave is shot)):
            changed.degree = degree
            if (keep and changed is shot) or self.kept.get(shot.target, (None, None))[1] is changed:
                self.kept[shot.target] = degree, changed
        shot.is_open = not (shot.is_rolled or shot.is_spent)
        if shot is self.waiting:
            self.ala.until("count => game.messages.size >= count + 2", count)
            self.table.catch_up()
            self._record("Orc")
        elif shot.is_open:
            self._use_at_once(shot)

    def _use_at_once(self, shot):
        """The leave must outlast a reload, and may lapse instead. Either way, no two are ever open together."""
        self.table.catch_up()
        self.dice.choice([self.reload_player, self.reload_gm, self.move])()
        self.ala.aim("Archer", shot.target).use("Bow", D20)
        self._record(shot.target)

    def keep(self):
        self.change(keep=True)

    def move(self):
        """The archer steps aside and back, which ends whatever held for the old place."""
        for place in ([1, 4], [1, 3]):
            self.ala.do("move", "Archer", place)
        self.kept.clear()
        for shot in self.shots:
            shot.is_open = False

    def reload_player(self):
        self.ala.reload().wait_for_status("connected").aim("Archer", "Orc")
        self.waiting = None

    def reload_gm(self):
        self.gm.reload().wait_for_status("connected")
        self.ala.wait_for_status("connected")

    def restart(self):
        self.table.bridge.kill()
        self.ala.wait_for_status("off")
        self.table.bridge.start()
        self.reload_gm()

    def card(self, tab, shot):
        return Card(tab.page.locator(f'.chat-message[data-message-id="{shot.card}"]'))

    def check(self):
        logged = [(line["target"], line["degree"], line["success"]) for line in self.table.log()]
        hits = [15 + BONUS[shot.degree] <= D20 if shot.is_rolled else None for shot in self.shots]
        assert logged == [(shot.target, shot.degree, hit) for shot, hit in zip(self.shots, hits, strict=True)]
        for shot, hit in zip(self.shots, hits, strict=True):
            for tab in (self.gm, self.ala):
                card = self.card(tab, shot)
                if shot.degree != "none" or card.reasons:
                    assert card.reasons[0].startswith(say(f"degree.{shot.degree}"))
                assert not shot.is_rolled or card.succeeded == hit
        arrows = self.ala.js("play.item('Arrows').system.quantity")
        assert arrows == 20 - sum(shot.is_rolled for shot in self.shots)


@pytest.mark.parametrize(("seed", "dnd5e"), [(1, 5), (2, 6)])
def test_every_screen_and_the_log_agree_and_nothing_is_spent_twice(seat, tmp_path, seed, dnd5e):
    field = scene(archer(), orc(), goblin(1, 5), creature("Wolf", 1, 7), walls=[barrier()])
    with BridgeProcess(tmp_path) as bridge:
        evening = Evening(seat(field, dnd5e=dnd5e, bridge=bridge), seed)
        steps = ["shoot"] * 6 + ["change"] * 6 + ["keep", "move", "reload_player", "reload_gm", "restart"]
        evening.dice.shuffle(steps)
        for step in ["shoot", *steps]:
            getattr(evening, step)()
            evening.table.catch_up()
        evening.check()
