"""What preparing costs in a large scene: moving one obstacle on Foundry's canvas and on the page, and opening a draft.

A move is an arrow key in real Chromium. It lasts until the change is stored and drawn, and the bridge has ruled on the
scene as it then is. Bytes are all that the tab's sockets carry meanwhile, both ways.
"""

import math
import tempfile
import timeit
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from oslona_bridge.basics.fields import Json
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.stored import Work
from oslona_bridge.drafts.work import laid_over
from tests.editor.drivers import CanvasEditor, PageEditor, open_on_page
from tests.host.server import Host
from tests.module.layouts import archer, orc, scene
from tests.module.table import Browsers, Table
from tests.support.chromium import chromium
from tests.support.running import BridgeProcess

FEW, MANY = 200, 2000
ROUNDS, MOVES = 5, 30
MOVED_AT = 450, 650

COUNT_BYTES = """() => {
  globalThis.bytes = 0;
  const [{ send }, heard] = [WebSocket.prototype, new WeakSet()];
  WebSocket.prototype.send = function (text) {
    if (!heard.has(this)) this.addEventListener("message", ({ data }) => (bytes += data.length ?? 0));
    heard.add(this);
    bytes += text.length ?? 0;
    send.call(this, text);
  };
}"""
# Foundry prepares a scene anew from all its flags at every update, as the test host does. That is not Oslona's time.
ON_CANVAS = """() => {
  const prepare = canvas.scene.prepare.bind(canvas.scene);
  canvas.scene.prepare = () => {
    const start = performance.now();
    prepare();
    globalThis.others += performance.now() - start;
  };
  globalThis.rule = () => game.modules.get("oslona").api.cover(play.token("Archer"), play.token("Orc"));
}"""
ON_PAGE = """async obstacles => {
  const [{ edit }, { link }] = await Promise.all([import("/page/scene/open-scene.mjs"), import("/page/link.mjs")]);
  await edit(Object.entries(obstacles).map(([id, after]) => ({ collection: "obstacles", id, before: null, after })));
  globalThis.rule = () => link.call("scene.rule", { question: { scene: "open", attacker: "Archer", target: "Orc" } });
}"""
MOVE = """async key => {
  const turn = () => scheduler.postTask(() => {});
  const isBusy = () => document.querySelector(".oslona-editor").ariaBusy === "true";
  await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
  Object.assign(globalThis, { bytes: 0, others: 0 });
  const start = performance.now();
  const changed = new Promise(resolve => {
    const observer = new MutationObserver(() => isBusy() || (observer.disconnect(), resolve()));
    observer.observe(document.querySelector(".oslona-editor"), { attributeFilter: ["aria-busy"] });
  });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  await changed;
  if (!(await rule())) throw new Error("There was no ruling.");
  await turn();
  return [performance.now() - start - others, bytes];
}"""


class Cost(NamedTuple):
    milliseconds: float
    bytes: float


def obstacles(count: int) -> Json:
    """Returns outlines of 12 corners, three spaces apart, and one more by itself, which is the one that is moved."""
    side = math.isqrt(count) + 1
    places = [MOVED_AT, *((150 + 300 * (it % side), 1050 + 300 * (it // side)) for it in range(count - 1))]
    angles = [math.tau * step / 12 for step in range(12)]
    return {
        f"obstacle{number:08}": {
            "preset": "furniture",
            "outline": [[round(x + 45 * math.cos(it)), round(y + 45 * math.sin(it))] for it in angles],
        }
        for number, (x, y) in enumerate(places)
    }


def measure() -> Iterator[tuple[str, Cost, Cost]]:
    """Yields the name of each adapter, with the median cost of a move among few and among many."""
    field = scene(archer(), orc(), width=14_000, height=15_000)
    with (
        tempfile.TemporaryDirectory() as data,
        BridgeProcess(Path(data)) as bridge,
        Host() as host,
        chromium() as browser,
    ):

        def on_canvas(count: int) -> Any:
            furnished = field | {"flags": {"oslona": {"obstacles": obstacles(count)}}}
            editor = CanvasEditor(Table(host, Browsers(browser), bridge, 5, [furnished]).gm)
            editor.page.evaluate(ON_CANVAS)
            return editor

        def on_page(count: int) -> Any:
            page = browser.new_page(viewport={"width": 1400, "height": 900})
            page.goto(f"{bridge.review_url}&tab=scene")
            page.locator(".status.connected").wait_for()
            open_on_page(page, field | {"name": f"{count} obstacles"})
            page.evaluate(ON_PAGE, obstacles(count))
            return PageEditor(page)

        for name, opened in (("on the canvas", on_canvas), ("on the page", on_page)):
            few, many = (opened(count).choose("Select").stroke(MOVED_AT) for count in (FEW, MANY))
            with closing(few.page), closing(many.page):
                yield name, *_costs(few.page, many.page)


def ten_times_the_tags() -> float:
    """Returns how much longer a draft takes to lay over 10,000 tagged walls than over 1,000, all renumbered since."""

    def seconds(count: int) -> float:
        walls = [
            {"c": [200 * (it % 100), 200 * (it // 100), 200 * (it % 100) + 100, 200 * (it // 100)]}
            for it in range(count)
        ]
        before, today = (PreparedScene.load({"walls": it}, []) for it in (walls, walls[::-1]))
        tags = (before.change_of("walls", key, {"flags.oslona.preset": "low_wall"}) for key in before.board.walls)
        work = Work(unsent=(tuple(chain(*tags)),))
        return min(timeit.repeat(lambda: laid_over(today, work, None), number=1, repeat=3))

    return seconds(10_000) / seconds(1000)


def _costs(few: Any, many: Any) -> tuple[Cost, Cost]:
    """The two pages are measured in turns."""
    moves: dict[Any, list[Cost]] = {few: [], many: []}
    for page in moves:
        page.evaluate(COUNT_BYTES)
    for _ in range(ROUNDS):
        for page, costs in moves.items():
            costs += (Cost(*page.evaluate(MOVE, key)) for key in ["ArrowRight", "ArrowLeft"] * (MOVES // 2))
    first, second = (Cost(*map(median, zip(*costs, strict=True))) for costs in moves.values())
    return first, second
