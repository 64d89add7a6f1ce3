"""Random evenings of preparing, on the page and in Foundry. Nothing is lost, reverted or doubled unless the GM asks.

Each thing has one value: an obstacle its name, and a wall its top. No value is ever given twice, so a ledger of what
the GM has asked for can say what Foundry and the page must show. OSLONA_SEQUENCE_SEEDS, such as `10-60`, plays others.
"""

import os
import random
import re
import shutil
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.editor.drivers import OPEN_SCENE, CanvasEditor, PageEditor, shape_of
from tests.editor.scripted import thing
from tests.module.layouts import archer, orc, scene, wall
from tests.module.test_lessons import learn, take_back
from tests.review.gestures import click_map, press, type_in
from tests.support.packs import write_world
from tests.support.running import Bridge, wait_until

FIRST, LAST = map(int, os.environ.get("OSLONA_SEQUENCE_SEEDS", "1-3").split("-"))
ACTIONS = 40
WALLS = {"west": (150, 750), "east": (650, 750)}
"""The middle of each wall, by its id."""
PLACES = [(30 + 100 * column, 30 + 110 * row) for row in range(6) for column in range(9)]
"""The top left corners of the obstacles, in the order in which they are made."""
VALUES = """(obstacles, tops) => Object.fromEntries(
  [...obstacles.map(([id, it]) => [id, it.guessed || it.group ? "unanswered" : it.name ?? ""]), ...tops]
    .filter(([, it]) => it !== null && it !== undefined),
)"""
DRAW = re.compile("^(Box|Draw…)$")
IN_FOUNDRY = f"""({VALUES})(
  Object.entries(canvas.scene.flags.oslona?.obstacles ?? []),
  canvas.scene.walls.map(it => [it.id, it.flags.oslona?.top]),
)"""
ON_THE_PAGE = f"""{OPEN_SCENE}.then(scene => scene && ({VALUES})(
  [...scene.obstacles], scene.drawing.walls.map(it => [it.id, it.tag?.top]),
))"""


class Wish(NamedTuple):
    """That a thing's value should change. None stands for no obstacle, or for a wall with no top."""

    thing: str
    before: object
    after: object

    def reversed(self):
        return Wish(self.thing, self.after, self.before)


def granted(values, wishes):
    """Makes those of the wishes come true that start from what is there, and returns them."""
    done = []
    for wish in wishes:
        if values.get(wish.thing) == wish.before:
            done.append(wish)
            values[wish.thing] = wish.after
    return done


def between(before, after):
    return [Wish(key, before.get(key), after.get(key)) for key in before | after if before.get(key) != after.get(key)]


@dataclass(eq=False)
class Deed:
    """Something that was done in Foundry, and can be undone."""

    wishes: list
    card: object = None
    """That of a lesson."""
    parts: list = field(default_factory=list)
    """Those of the draft's parts that a sending brought."""


@dataclass(eq=False)
class Part:
    wishes: list
    has_arrived: bool = False


class Ledger:
    """What the GM has asked for, and so what each side must show."""

    def __init__(self):
        self.foundry, self.page = {}, {}
        self.deeds, self.undoable = [], []
        self.parts, self.aside, self.unsent, self.page_steps = [], [], [], []

    def on_page(self, wishes):
        self.unsent += granted(self.page, wishes)
        self.page_steps.append(wishes)

    def undo_on_page(self):
        self.unsent += granted(self.page, [wish.reversed() for wish in self.page_steps.pop()])

    def in_foundry(self, deed):
        granted(self.foundry, deed.wishes)
        self.deeds.append(deed)
        self.undoable.append(deed)

    def reopen(self):
        """The page shows Foundry's scene with all that this lacks. A wish that does not fit waits for another day."""
        self.page = dict(self.foundry)
        granted(self.page, [wish for part in self.parts if not part.has_arrived for wish in part.wishes])
        firsts, lasts = {it.thing: it.before for it in self.unsent[::-1]}, {it.thing: it.after for it in self.unsent}
        returned, waiting = granted(self.page, self.aside), between(firsts, lasts)
        fitting = granted(self.page, waiting)
        self.aside = [it for it in self.aside if it not in returned]
        self.aside += [it for it in waiting if it not in fitting and self.page.get(it.thing) != it.after]
        self.unsent = returned + fitting

    def seal(self):
        firsts, lasts = {it.thing: it.before for it in self.unsent[::-1]}, {it.thing: it.after for it in self.unsent}
        if wishes := between(firsts, lasts):
            self.parts.append(Part(wishes))
            self.aside = []
        self.unsent = []

    def send(self):
        parts, after = [it for it in self.parts if not it.has_arrived], dict(self.foundry)
        for part in parts:
            granted(after, part.wishes)
            part.has_arrived = True
        if wishes := between(self.foundry, after):
            self.in_foundry(Deed(wishes, parts=parts))

    def take_back(self, deed):
        """What a later deed has changed again stays, until that deed is undone too."""
        later = self.deeds[self.deeds.index(deed) + 1 :]
        for wish in deed.wishes:
            if not granted(self.foundry, [wish.reversed()]) and self.foundry.get(wish.thing) != wish.before:
                heir = next((it for it in later if any(own.thing == wish.thing for own in it.wishes)), Deed([]))
                heir.wishes = [it._replace(before=wish.before) if it.thing == wish.thing else it for it in heir.wishes]
        for part in deed.parts:
            part.has_arrived = False
        self.deeds.remove(deed)
        self.undoable = [it for it in self.undoable if it is not deed]

    def reload_foundry(self):
        self.deeds, self.undoable = [it for it in self.deeds if it.card or it.parts], []


class Evening:
    def __init__(self, seed, table, page, folder, script):
        self.chance, self.table, self.gm, self.page = random.Random(seed), table, table.gm, page
        self.folder, self.ledger, self.number, self.places, self.found = folder, Ledger(), 0, {}, []
        self.canvas, self.script, self.free_places = CanvasEditor(self.gm), script, iter(PLACES)
        self.reopen()

    def check(self):
        sides = ((self.gm.js, IN_FOUNDRY, self.ledger.foundry), (self.page.evaluate, ON_THE_PAGE, self.ledger.page))
        for read, code, values in sides:
            wanted = {key: it for key, it in values.items() if it is not None}
            try:
                wait_until(lambda read=read, code=code, wanted=wanted: read(code) == wanted, seconds=20)
            except AssertionError:
                assert read(code) == wanted

    def edit_on_page(self):
        self.ledger.on_page([self._edit(PageEditor(self.page), self.ledger.page)])

    def edit_in_foundry(self):
        self.ledger.in_foundry(Deed([self._edit(self.canvas, self.ledger.foundry)]))

    def answer_on_page(self):
        self.ledger.on_page(self._answer(PageEditor(self.page), self.ledger.page))

    def answer_in_foundry(self):
        self.ledger.in_foundry(Deed(self._answer(self.canvas, self.ledger.foundry)))

    def delete_what_was_sent(self):
        """Chance seldom comes to this, and it is what a draft could most easily bring back."""
        sent = {wish.thing for part in self.ledger.parts for wish in part.wishes if wish.before is None}
        for key in [it for it in self.places if it in sent and self.ledger.foundry.get(it) is not None][:1]:
            self.canvas.choose(DRAW, "Select").stroke(self.places[key]).press("Delete").wait()
            self.ledger.in_foundry(Deed([Wish(key, self.ledger.foundry[key], None)]))

    def tag_on_page(self):
        key = self.chance.choice(list(WALLS))
        press(self.page, "Walls")
        click_map(self.page, WALLS[key])
        expect(self.page.locator(".walls [name=top]")).to_have_value(f"{self.ledger.page.get(key) or ''}")
        type_in(self.page, "top", str(self.number))
        self.ledger.on_page([Wish(key, self.ledger.page.get(key), self.number)])
        self.check()
        press(self.page, "Fight")

    def tag_in_foundry(self):
        """A wall's sheet is Foundry's own, so no undo of ours lists this."""
        key = self.chance.choice(list(WALLS))
        self.gm.change("canvas.scene.walls.get(it[0]).setFlag('oslona', 'top', it[1])", [key, self.number])
        self.ledger.foundry[key] = self.number

    def undo_on_page(self):
        if self.ledger.page_steps:
            PageEditor(self.page).choose("Undo").wait()
            self.ledger.undo_on_page()

    def undo_in_foundry(self):
        if self.ledger.undoable:
            self.canvas.choose("Undo").wait()
            self.ledger.take_back(self.ledger.undoable[-1])

    def teach(self):
        row = 10 + 2 * self.number
        self.gm.do("move", "Archer", [1, row])
        self.gm.do("move", "Orc", [7, row])
        card = self.gm.aim("Archer", "Orc").use("Bow", 16)
        card.change_in_dialog("half", by_menu=True)
        learn(self.table, card, "Draw a short line")
        line = wait_until(lambda: self.gm.js(IN_FOUNDRY).keys() - self.ledger.foundry.keys()).pop()
        self.ledger.in_foundry(Deed([Wish(line, None, "")], card=card))

    def take_back_a_lesson(self):
        if lessons := [it for it in self.ledger.deeds if it.card]:
            take_back(self.table, (lesson := self.chance.choice(lessons)).card)
            self.ledger.take_back(lesson)

    def send(self):
        is_cancelled = self.chance.random() < 0.2
        self.ledger.seal()
        if not self._ask("Send to Foundry", "Cancel" if is_cancelled else "Apply") or not is_cancelled:
            self.ledger.send()
        self.reopen()

    def undo_the_last_sending(self):
        self.reopen()
        sendings = [it for it in self.ledger.deeds if it.parts]
        assert self._ask("Undo the last sending", "Undo") == bool(sendings)
        if sendings:
            self.ledger.take_back(sendings[-1])
        self.reopen()

    def reopen(self):
        self._save_the_world()
        game = f"{self.table.id}/{self.gm.js('''game.settings.get('oslona', 'table')''')}"
        route = self.chance.choice(
            [{"source": "live", "game": game}, {"source": "package", "package": f"worlds/{self.table.id}"}]
        )
        self.gm.change("game.modules.get('oslona').api.cover(play.token('Archer'), play.token('Orc'))")
        self.page.evaluate(
            "it => import('/page/scene/sources.mjs').then(({ open }) => open(it))", route | {"id": "field"}
        )
        self.ledger.reopen()

    def reload_page(self):
        self._save_the_world()
        self.page.reload()
        self._wait_for_page()

    def reload_foundry(self):
        self.canvas.reload()
        self.ledger.reload_foundry()

    def restart(self):
        self._save_the_world()
        self.table.bridge.stop()
        expect(self.page.locator(".viewport")).to_have_count(0)
        self.gm.wait_for_status("off")
        self.table.bridge.start()
        self.gm.wait_for_status("connected")
        expect(self.page.locator(".status.connected")).to_be_visible()
        self.reopen()

    def _wait_for_page(self):
        expect(self.page.locator(".viewport")).to_be_visible()
        self.ledger.reopen()

    def _edit(self, editor, values):
        """Draws, renames or deletes one obstacle, and returns that as a wish."""
        boxes = [key for key in self.places if values.get(key) is not None]
        if not boxes or self.chance.random() < 0.4:
            x, y = next(self.free_places)
            editor.choose(DRAW).stroke((x, y), (x + 70, y + 70)).wait()
            (key,) = wait_until(lambda: editor.stored().keys() - self.places.keys() - values.keys())
            self.places[key] = x + 35, y + 35
            return Wish(key, None, "")
        key = self.chance.choice(boxes)
        editor.choose(DRAW, "Select").stroke(self.places[key])
        expect(editor.field("Name")).to_have_value(values[key])
        if self.chance.random() < 0.3:
            editor.press("Delete").wait()
            return Wish(key, values[key], None)
        editor.field("Name").fill(name := f"Thing {self.number}")
        editor.press("Enter").wait()
        return Wish(key, values[key], name)

    def _answer(self, editor, values):
        """Names or rejects a new group of two, and returns that as wishes. The search finds all earlier ones again."""
        corners = [next(self.free_places) for _ in range(2)]
        self.found += [thing((x, y, x + 70, y + 70)) for x, y in corners]
        self.script.answers("find_in_tile_names", lambda: self.found)
        editor.choose(DRAW, "Select", "Find cover").wait()
        # An answer that was undone has left its group open.
        for _ in self.found:
            if {it.bounds[:2] for it in editor.shapes("lit")} != set(corners):
                editor.press("g")
        expect(editor.thumbnails).to_have_count(2)
        editor.press(answer := self.chance.choice("yjn")).wait()
        if answer == "n":
            return []
        made = wait_until(lambda: editor.stored().keys() - self.places.keys() - values.keys())
        for key in sorted(made, key=lambda it: editor.stored()[it]["outline"]):
            self.places[key] = shape_of(editor.stored()[key]["outline"]).centroid.coords[0]
        assert len(made) == 2
        return [Wish(key, None, "") for key in made]

    def _ask(self, request, answer):
        """Makes a request on the page, and returns whether Foundry asked the GM about it."""
        self._save_the_world()
        press(self.page, "Send")
        press(self.page, request)
        status, button = (
            self.page.locator(".sending-status"),
            self.gm.dialog.get_by_role("button", name=answer, exact=True),
        )

        def has_ended():
            return self.page.evaluate(
                "import('/page/link.mjs').then(({ link }) => link.call('scenes', {}))"
            ) and status.evaluate("it => it.textContent && !it.querySelector('button')")

        wait_until(lambda: button.count() or has_ended())
        if was_asked := bool(button.count()):
            button.click()
            wait_until(has_ended)
        self.table.catch_up()
        return was_asked

    def _save_the_world(self):
        """Foundry writes each change to the world's folder, which the test host does not."""
        export = self.gm.js("""({
          ...canvas.scene.toObject(),
          walls: canvas.scene.walls.map(it => it.toObject()), tokens: canvas.scene.tokens.map(it => it.toObject()),
        })""")
        shutil.rmtree(self.folder, ignore_errors=True)
        write_world(self.folder, [export])


WEIGHTS = {
    Evening.edit_on_page: 6,
    Evening.edit_in_foundry: 5,
    Evening.answer_on_page: 2,
    Evening.answer_in_foundry: 2,
    Evening.tag_on_page: 2,
    Evening.tag_in_foundry: 1,
    Evening.undo_on_page: 2,
    Evening.undo_in_foundry: 2,
    Evening.teach: 1,
    Evening.take_back_a_lesson: 1,
    Evening.send: 4,
    Evening.undo_the_last_sending: 2,
    Evening.reopen: 2,
    Evening.reload_page: 1,
    Evening.reload_foundry: 1,
    Evening.restart: 1,
}


@pytest.mark.timeout(900)
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_nothing_is_lost_reverted_or_doubled_unless_the_gm_asks(seat, visit, script, tmp_path, seed):
    (worlds := tmp_path / "FoundryVTT/Data/worlds").mkdir(parents=True)
    walls = [wall(x / 100 - 1, y / 100, x / 100 + 1, y / 100, key) for key, (x, y) in WALLS.items()]
    with Bridge(tmp_path / "data", foundry_data=tmp_path / "FoundryVTT") as bridge:
        field = scene(archer(1, 9), orc(7, 9), walls=walls, width=1000, height=800)
        table = seat(field, bridge=bridge, dnd5e=5 + seed % 2)
        page = visit(f"{bridge.review_url}&tab=scene")
        expect(page.locator(".status.connected")).to_be_visible()
        evening = Evening(seed, table, page, worlds / table.id, script)
        actions = evening.chance.sample([*WEIGHTS] * 2, ACTIONS, counts=[*WEIGHTS.values()] * 2)
        actions += Evening.send, Evening.delete_what_was_sent, Evening.reopen, Evening.reload_page
        for evening.number, action in enumerate(actions, 1):
            print(evening.number, action.__name__)
            action(evening)
            evening.check()
        page.close()
