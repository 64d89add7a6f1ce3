"""A GM at the panel that finds and draws cover. Places are in canvas pixels."""

from playwright.sync_api import expect
from shapely import Polygon

PROPOSED = 0x3EE6FF
MODEL_PATIENCE_MS = 600_000


class Panel:
    def __init__(self, tab, tool="find"):
        self.tab, self.mouse, self.press = tab, tab.page.mouse, tab.page.keyboard.press
        self.box = tab.page.locator("#oslona-finding")
        self.message = self.box.get_by_role("status")
        tab.tool(tool)
        expect(self.box).to_be_visible()

    def button(self, name):
        return self.box.get_by_role("button", name=name, exact=isinstance(name, str))

    def choose(self, name):
        self.button(name).click()
        return self

    def wait(self):
        """Waits until the bridge has answered all that was asked of it."""
        expect(self.box.locator("progress")).to_be_hidden(timeout=MODEL_PATIENCE_MS)
        return self

    def stroke(self, *points):
        """Drags through some points, or clicks on one. The view is first panned so that nothing lies over them."""
        self.tab.js("([x, y]) => canvas.pan({ x: x + 200, y, scale: 0.4 })", list(points[0]))
        to_client = "points => points.map(([x, y]) => canvas.clientCoordinatesFromCanvas({ x, y }))"
        first, *others = self.tab.js(to_client, [list(point) for point in points])
        self.mouse.move(first["x"], first["y"])
        self.mouse.down()
        for point in others:
            self.mouse.move(point["x"], point["y"])
        self.mouse.up()
        return self

    def proposals(self):
        """Returns the proposals as the canvas shows them, the best first."""
        shapes = self.tab.play("shapes", "oslona.outlines")
        return [polygon(it["numbers"]) for it in reversed(shapes) if it["fill"] and it["fill"]["colour"] == PROPOSED]

    def expect_cover(self, **counts):
        """Waits until the scene's regions have this many shapes of each preset, and every tab knows it."""
        self.tab.until(
            """wanted => {
              const presets = canvas.scene.regions.contents.flatMap(it => it.shapes.map(() => it.flags.oslona.preset));
              return String(presets.sort()) === String(wanted);
            }""",
            sorted(preset for preset, count in counts.items() for _ in range(count)),
        )
        self.tab.table.catch_up()

    def regions(self):
        return self.tab.js("canvas.scene.regions.map(region => region.toObject())")


def polygon(numbers):
    return Polygon(zip(numbers[::2], numbers[1::2], strict=True))


def overlap(one, other):
    return one.intersection(other).area / one.union(other).area
