"""Random evenings at the table. After each, every screen and the log agree with a plain account of what was said.

OSLONA_SEQUENCE_SEEDS, such as `10-60`, plays others.
"""

import os
import random
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from oslona_bridge.text.catalogue import say
from tests.module.layouts import archer, barrier, creature, goblin, orc, scene
from tests.module.tab import Card
from tests.support.running import BridgeProcess

FIRST, LAST = map(int, os.environ.get("OSLONA_SEQUENCE_SEEDS", "1-3").split("-"))
BONUS = {"none": 0, "half": 2, "three_quarters": 5}
D20 = 18
STEPS = [
    *["shoot"] * 7,
    *["change"] * 5,
    *["keep", "give_reason", "work_door", "change_at_once", "switch_bridge"] * 2,
    *["move", "delete_wolf", "reload_player", "reload_gm"],
]


@dataclass(eq=False)
class Shot:
    card: str
    target: str
    degree: str | None
    """It is None if the roll went unchecked."""
    is_rolled: bool
    is_open: bool = False
    """It is a refusal that the GM has allowed, and the leave has neither been used nor lapsed."""
    is_spent: bool = False
    leave: "Shot | None" = None
    reason: str = ""

    @property
    def armour_class(self):
        return 15 + BONUS[self.degree or "none"]

    @property
    def hits(self):
        return self.armour_class <= D20 if self.is_rolled else None


class Evening:
    """Plays at a table, and keeps its own account of what ought to have come of it."""

    def __init__(self, table, seed):
        self.table, self.dice = table, random.Random(seed)
        self.gm, self.ala, self.cogm = table.gm, table.ala, table.open("cogm")
        self.shots, self.kept, self.waiting = [], {}, None
        self.targets, self.is_door_open, self.has_bridge = ["Orc", "Orc", "Wolf"], False, True

    @property
    def status(self):
        return "connected" if self.has_bridge else "off"

    def ruled(self, target):
        if not self.has_bridge:
            return None
        return "half" if target == "Wolf" else "none" if self.is_door_open else "total"

    def shoot(self):
        target = self.dice.choice(self.targets)
        self.ala.aim("Archer", target).use("Bow", D20)
        self.ala.aim("Archer", "Orc")
        self._record(target)

    def _record(self, target):
        leaves = [shot for shot in self.shots if shot.is_open and shot.target == target]
        degree = leaves[0].degree if leaves else self.kept.get(target, (self.ruled(target),))[0]
        for leave in leaves:
            leave.is_open, leave.is_spent = False, True
        card = self.gm.js("game.messages.contents.at(-1).id")
        self.shots.append(Shot(card, target, degree, degree != "total", leave=leaves[0] if leaves else None))
        if target == "Orc":
            self.waiting = self.shots[-1] if degree == "total" else None

    def change(self, keep=False):
        shot = self.dice.choice(self.shots[-3:])
        degree = self._other_degree(shot)
        self.ala.js("d20 => play.nextRolls.splice(0, 9, d20)", D20)
        count = self.ala.js("game.messages.size")
        card = self.card(self.dice.choice([self.gm, self.cogm]), shot)
        if keep or not card.reasons:
            card.change_in_dialog(degree, is_kept=keep, by_menu=not card.reasons)
            # The dialog's box is ticked already if the pair has a kept degree.
            keep = keep or shot.target in self.kept
        else:
            card.cover.get_by_role("combobox", name="Change cover").select_option(degree)
        expect(card.cover.locator(".oslona-reason")).to_contain_text(say(f"degree.{degree}"))
        self._record_change(shot, degree, keep)
        shot.is_open = is_allowed = not (shot.is_rolled or shot.is_spent)
        self._end_outdated_leaves()
        if shot is self.waiting:
            self.ala.until("count => game.messages.size >= count + 2", count)
            self.table.catch_up()
            self._record("Orc")
        elif is_allowed:
            self._use_at_once(shot)

    def _other_degree(self, shot):
        return self.dice.choice([it for it in BONUS if it != shot.degree])

    def _record_change(self, shot, degree, keep=False):
        for changed in (shot, *(it for it in self.shots if it.leave is shot)):
            changed.degree = degree
            if (keep and changed is shot) or self.kept.get(shot.target, (None, None))[1] is changed:
                self.kept[shot.target] = degree, changed

    def _use_at_once(self, shot):
        """The leave must outlast a reload, and may lapse instead. Either way, no two are ever open together."""
        self.table.catch_up()
        self.dice.choice([self.reload_player, self.reload_gm, self.move, self.work_door, self.work_door])()
        self.ala.aim("Archer", shot.target).use("Bow", D20)
        self._record(shot.target)

    def _end_outdated_leaves(self, is_unasked=False):
        """A leave ends once the orc's cover is not total, unless that is by a degree that was kept with the leave."""
        degree, source = self.kept.get("Orc", (self.ruled("Orc"), None))
        for shot in self.shots:
            if shot.is_open and (is_unasked or (self.has_bridge and degree != "total" and source is not shot)):
                expect(self.card(self.gm, shot).cover).to_contain_text("the cover has changed")
                shot.is_open = False

    def keep(self):
        self.change(keep=True)

    def change_at_once(self):
        """Each GM changes a roll, perhaps the same one, before hearing of the other's change."""
        if shots := [it for it in self.shots if it.is_rolled and self.card(self.gm, it).reasons][-2:]:
            with self.table.crossing(2):
                for tab in self.dice.sample([self.gm, self.cogm], 2):
                    degree = self._other_degree(shot := self.dice.choice(shots))
                    self.card(tab, shot).cover.get_by_role("combobox").select_option(degree)
                    self._record_change(shot, degree)

    def give_reason(self):
        shot = self.dice.choice([it for it in self.shots if it.reason] + self.shots[-2:])
        shot.reason = "" if shot.reason else f"Reason {self.dice.randrange(100)}"
        self.card(self.gm, shot).give_reason(shot.reason)

    def work_door(self):
        self.is_door_open = not self.is_door_open
        self.gm.change("canvas.scene.walls.get('wall').update({ ds: it })", int(self.is_door_open))
        self._end_outdated_leaves(is_unasked=not self.has_bridge)

    def delete_wolf(self):
        self.gm.change("play.token('Wolf').delete()")
        self.targets = ["Orc"]
        self.kept.pop("Wolf", None)

    def move(self):
        """The archer steps aside and back, which ends whatever held for the old place."""
        for place in ([1, 4], [1, 3]):
            self.ala.do("move", "Archer", place)
        self.kept.clear()
        for shot in self.shots:
            shot.is_open = False

    def reload_player(self):
        self.ala.reload().wait_for_status(self.status).aim("Archer", "Orc")
        self.waiting = None

    def reload_gm(self):
        self.gm.reload()
        self._wait_for_lights()

    def switch_bridge(self):
        self.has_bridge = not self.has_bridge
        if self.has_bridge:
            self.table.bridge.start()
            self.gm.reload()
        else:
            self.table.bridge.kill()
        self._wait_for_lights()

    def _wait_for_lights(self):
        for tab in self.table.tabs:
            tab.wait_for_status(self.status)

    def card(self, tab, shot):
        return Card(tab.page.locator(f'.chat-message[data-message-id="{shot.card}"]'))

    def check(self):
        logged = [(it["target"], it["degree"], it["success"], it["reason"] or "") for it in self.table.log()]
        assert logged == [(shot.target, shot.degree, shot.hits, shot.reason) for shot in self.shots]
        for shot in self.shots:
            words = say(f"degree.{shot.degree}") if shot.degree else "Cover unchecked"
            for tab in self.table.tabs:
                card = self.card(tab, shot)
                may_be_blank = shot.degree == "none" or (tab is self.ala and shot.target not in self.targets)
                if card.reasons or not may_be_blank:
                    assert card.reasons[0].startswith(words)
                assert not shot.is_rolled or card.succeeded == shot.hits
            row = f"{'hit' if shot.hits else 'miss'} {shot.armour_class}" if shot.is_rolled else None
            assert self.card(self.gm, shot).rows.get(shot.target) == row
        arrows = self.ala.js("play.item('Arrows').system.quantity")
        assert arrows == 20 - sum(shot.is_rolled for shot in self.shots)


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_every_screen_and_the_log_agree_and_nothing_is_spent_twice(seat, tmp_path, seed):
    field = scene(archer(), orc(), goblin(1, 5), creature("Wolf", 1, 7), walls=[barrier(door=1)])
    with BridgeProcess(tmp_path) as bridge:
        evening = Evening(seat(field, dnd5e=6 - seed % 2, bridge=bridge), seed)
        for step in ["shoot", *evening.dice.sample(STEPS, len(STEPS))]:
            getattr(evening, step)()
            evening.table.catch_up()
        evening.check()
