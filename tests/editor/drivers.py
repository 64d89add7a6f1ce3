"""A GM at the editor, with a real mouse and real keys, on Foundry's canvas or on the page. Places are canvas pixels."""

import json
import re
from base64 import b64encode
from collections import Counter

from playwright.sync_api import expect
from shapely import LineString, Polygon

from tests.review.gestures import drop, on_screen, press, verdict
from tests.support.running import wait_until

MODEL_PATIENCE_MS = 600_000
ACCEPT_ALL = re.compile("Accept all")
OPEN_SCENE = "import('/page/scene/open-scene.mjs').then(it => it.scene)"
BADGES = {
    "No cover": "No cover",
    "Half cover": "Half cover, +2",
    "Three-quarters cover": "Three-quarters cover, +5",
    "Total cover": "Total cover",
}
_SCROLL = """([clientX, clientY, notches, shiftKey]) => {
  const turn = { clientX, clientY, shiftKey, deltaY: -100 * Math.sign(notches), bubbles: true, cancelable: true };
  for (let count = 0; count < Math.abs(notches); count++)
    document.elementFromPoint(clientX, clientY).dispatchEvent(new WheelEvent("wheel", turn));
}"""


class EditorDriver:
    """What is done in the same way on both."""

    def __init__(self, page):
        self.page, self.mouse = page, page.mouse
        self.box = page.locator(".oslona-editor")
        self.message = self.box.get_by_role("status")
        self.rows = self.box.locator("li")
        self.thumbnails = self.box.locator(".oslona-strip > div")

    def button(self, name):
        named = self.box.get_by_role("button", name=name, exact=isinstance(name, str))
        return named.and_(self.page.locator(":not(li *, .oslona-strip *)"))

    def choose(self, *names):
        for name in names:
            self._drawn()
            self.button(name).click()
        return self

    def field(self, label):
        return self.box.get_by_label(label, exact=True)

    def set(self, label, value):
        self._drawn()
        self.field(label).select_option(value)
        return self

    def enter(self, label, text):
        self._drawn()
        self.field(label).fill(text)
        return self.press("Enter")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    def hold(self, *points, button="left"):
        """Presses on the first point, and drags through the others without letting go."""
        first, *others = self.on_screen([list(point) for point in points])
        self.mouse.move(*first)
        self.mouse.down(button=button)
        for point in others:
            self.mouse.move(*point)
        return self

    def stroke(self, *points, shift=False, alt=False, button="left"):
        """Drags through some points, or clicks on one."""
        held = ["Shift"] * shift + ["Alt"] * alt
        for key in held:
            self.page.keyboard.down(key)
        self.hold(*points, button=button).mouse.up(button=button)
        for key in held:
            self.page.keyboard.up(key)
        return self

    def hover(self, point):
        self.mouse.move(*self.on_screen([list(point)])[0])
        return self

    def scroll(self, point, notches, shift=False):
        """Turns the wheel away from the GM with no pause between its notches, however busy the machine is."""
        self.page.evaluate(_SCROLL, [*self.on_screen([list(point)])[0], notches, shift])
        return self

    def wait(self):
        """Waits until the bridge has answered every search, and the scene has stored every edit."""
        self._drawn()
        expect(self.box.locator("progress")).to_be_hidden(timeout=MODEL_PATIENCE_MS)
        expect(self.box).not_to_have_attribute("aria-busy", "true")
        return self

    def shapes(self, role):
        """Returns what the map shows of one role, such as "obstacle", "proposal", "selected", "held" or "corner"."""
        self._drawn()
        wanted = set(role.split())
        figures = [(set(words.split()), points) for words, points in self._figures()]
        return [shape_of(points) for words, points in figures if wanted <= words and "held" not in words - wanted]

    def proposals(self):
        return self.shapes("proposal")

    def guesses(self):
        """Returns the proposals that Accept all takes."""
        unnamed = self.shapes("proposal unnamed")
        return [it for it in self.proposals() if it not in unnamed]

    def expect_question(self, question, place):
        expect(self.box.locator(".oslona-asked")).to_have_text(question)
        expect(self.box.locator(".oslona-place")).to_have_text(place)
        return self

    def expect_count(self, role, count):
        return self._expect(lambda: len(self.shapes(role)), count)

    def expect_boxes(self, *boxes, role="obstacle"):
        """Waits until the map shows these boxes around its obstacles, to within the reach of a pixel of the screen."""

        def shown():
            found = [it.bounds for it in self.shapes(role)]
            near = [[box for box in boxes if max(abs(a - b) for a, b in zip(box, it, strict=True)) < 4] for it in found]
            return sorted([*like, it][0] for like, it in zip(near, found, strict=True))

        return self.wait()._expect(shown, sorted(boxes))

    def expect_cover(self, **counts):
        """Waits until the scene has stored this many obstacles of each preset."""
        return self.wait()._expect(lambda: Counter(it.get("preset") for it in self.stored().values()), Counter(counts))

    def expect_labels(self, *texts):
        return self.wait()._expect(lambda: set(self.labels()), set(texts))

    def expect_fields(self, *fields):
        """Waits until the scene's obstacles have just these fields, besides their places."""

        def stored():
            return [{key: it[key] for key in it if key not in ("outline", "frame")} for it in self.stored().values()]

        return self.wait()._expect(lambda: sorted(stored(), key=_sorted_items), sorted(fields, key=_sorted_items))

    def _expect(self, read, wanted):
        try:
            wait_until(lambda: read() == wanted)
        except AssertionError:
            assert (found := read()) == wanted, f"{found} is not {wanted}"
        return self

    def _drawn(self):
        """The page draws itself in a message that it has posted, so a later message comes after that."""
        self.page.evaluate("""() => new Promise(resolve => {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => resolve();
          port2.postMessage(null);
        })""")


class CanvasEditor(EditorDriver):
    """The editor in a GM's tab of the test host, opened by the tool "paint" or "find"."""

    def __init__(self, tab, tool="paint"):
        super().__init__(tab.page)
        self.tab = tab
        tab.tool(tool)
        expect(self.box).to_be_visible()

    def on_screen(self, points):
        """The view is first panned so that the panel lies over none of a map of 1000 by 800."""
        return self.tab.js(
            """points => {
              canvas.pan({ x: 600, y: 400, scale: 0.42 });
              return points.map(([x, y]) => canvas.clientCoordinatesFromCanvas({ x, y })).map(({ x, y }) => [x, y]);
            }""",
            points,
        )

    def stored(self):
        """Returns the scene's obstacles by their ids."""
        return self.tab.js("""import("/modules/oslona/scripts/shared/obstacles.mjs")
          .then(({ obstaclesOf }) => Object.fromEntries(obstaclesOf(canvas.scene)))""")

    def labels(self):
        return self.tab.js("""canvas.interface.children.flatMap(it => it.children ?? [])
          .filter(it => it.name?.startsWith("label")).map(it => it.children[1].text)""")

    def expect_shot(self, degree):
        self.wait().tab.aim("Archer", "Orc").wait_for_texts("badges", [BADGES[degree]])
        return self

    def reload(self):
        self.tab.reload().wait_for_status("connected").tool("paint")
        return self.choose("Select")

    def look_at(self, scene):
        self.tab.js("id => canvas.view(game.scenes.get(id))", scene["_id"])
        return self

    def turn_to(self, storey):
        """Foundry 14 has its own control for the viewed Level."""
        if self.tab.js("!!canvas.level"):
            self.tab.js("name => canvas.view(canvas.scene, canvas.scene.levels.getName(name))", storey)
            expect(self.page.locator("#oslona-editor header")).to_contain_text(storey)
        else:
            self.page.get_by_label("Storey").select_option(label=storey)
        return self

    def _figures(self):
        return self.tab.js("""() => canvas.interface.children
          .filter(it => ["oslona.outlines", "oslona.selection", "oslona.captions", "oslona.pointer"].includes(it.name))
          .flatMap(it => it.children).filter(it => it.geometry).map(it => {
            const numbers = it.geometry.graphicsData.at(-1)?.shape.points ?? [];
            return [it.name, numbers.flatMap((x, index) => (index % 2 ? [] : [[x, numbers[index + 1]]]))];
          })""")


class PageEditor(EditorDriver):
    """The editor on the Scene tab, which has a scene open. `pictures` are those of its files, by the scenes' ids."""

    def __init__(self, page, pictures=None):
        super().__init__(page)
        self.pictures = pictures or {}
        self._enter()

    def on_screen(self, points):
        self._drawn()
        return [on_screen(self.page, point) for point in points]

    def stored(self):
        """Returns the scene's obstacles by their ids, as the bridge last told of them."""
        return self.page.evaluate(f"{OPEN_SCENE}.then(it => Object.fromEntries(it.obstacles))")

    def labels(self):
        return self.page.locator(".oslona-label").all_text_contents()

    def expect_shot(self, degree):
        self.wait().choose("Try a shot")
        expect(verdict(self.page)).to_contain_text(degree)
        return self._enter()

    def reload(self):
        self.page.reload()
        return self._enter().choose("Select")

    def look_at(self, scene):
        open_on_page(self.page, scene, self.pictures.get(scene["_id"]))
        return self._enter()

    def turn_to(self, storey):
        choice = self.page.locator("[name=storey]")
        (index,) = choice.select_option(label=storey)
        return self._expect(lambda: self.page.evaluate(f"{OPEN_SCENE}.then(it => it.shown)"), int(index))

    def _enter(self):
        press(self.page, "Cover")
        expect(self.box).to_be_visible()
        return self

    def _figures(self):
        return self.page.locator(".oslona-figures g[class]").evaluate_all(
            "figures => figures.map(it => [it.classList.value, [...it.lastChild.points].map(({ x, y }) => [x, y])])"
        )


def open_on_page(page, scene, picture=None):
    """Drops a scene of the test host's as an export that carries its picture, and waits until it is open."""
    tokens = [{key: it for key, it in token.items() if key != "sheet"} for token in scene["tokens"]]
    carried = {"image": b64encode(picture).decode()} if picture else {}
    drop(page, f"{scene['_id']}.json", json.dumps(scene | {"tokens": tokens} | carried))
    wait_until(lambda: page.evaluate(f"{OPEN_SCENE}.then(it => it?.drawing.name)") == scene["name"])


def _sorted_items(fields):
    return sorted((key, str(it).removesuffix(".0")) for key, it in fields.items())


def shape_of(points):
    return Polygon(points) if len(points) > 2 else LineString(points)


def overlap(one, other):
    return one.intersection(other).area / one.union(other).area
