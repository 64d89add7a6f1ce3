"""How long a world takes to list, with 30 scenes and with 300. Run `python -m tools.benchmarks.worlds`.

Each scene has 300 walls. The bridge keeps nothing of a world between two listings, so each is as slow as the first.
"""

import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from oslona_bridge.basics.fields import Json
from oslona_bridge.files.packs import data_folder, packages_with_scenes
from oslona_bridge.files.scenes import scenes_of_package
from oslona_bridge.files.storey_pictures import PictureFiles
from tests.support.chromium import chromium
from tests.support.layouts import scene, wall
from tests.support.packs import write_world
from tests.support.running import BridgeProcess

SIZES = 30, 300
WALLS = 300
REPEATS = 15

CHOOSE = """async ([world, count]) => {
  const [worlds, scenes] = ["package", "source"].map(name => document.querySelector(`[name=${name}]`));
  const start = performance.now();
  worlds.value = world;
  worlds.dispatchEvent(new Event("change"));
  await new Promise(resolve =>
    new MutationObserver(() => scenes.length === count + 1 && resolve()).observe(scenes, { childList: true }));
  scenes.getBoundingClientRect();
  return performance.now() - start;
}"""


def scenes(count: int) -> list[Json]:
    chance = random.Random(1)

    def some_wall() -> Json:
        x, y = chance.randrange(60), chance.randrange(60)
        senses = dict.fromkeys(("move", "sight", "light", "sound"), 20)
        return dict(wall(x, y, x + 1, y, _id=chance.randbytes(8).hex(), **senses, flags={}))

    return [scene([some_wall() for _ in range(WALLS)], _id=f"{it:016}", name=f"Map {it}") for it in range(count)]


def reading_alone(data: Path, size: int) -> float:
    start = time.perf_counter()
    (world,) = packages_with_scenes(data_folder(data), only=f"worlds/{size}")
    assert len(scenes_of_package(world, PictureFiles(), []).scenes) == size
    return 1000 * (time.perf_counter() - start)


def show(label: str, measure: Callable[[int], float]) -> None:
    rounds = [[measure(size) for size in SIZES] for _ in range(REPEATS)]
    small, large = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"{label}: {small:.1f} ms for {SIZES[0]} scenes, {large:.1f} ms for {SIZES[1]}, {large / small:.1f} times")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "Data")
        for size in SIZES:
            write_world(data / "worlds" / str(size), scenes(size))
        show("Reading the names alone", lambda size: reading_alone(data, size))
        with BridgeProcess(Path(folder, "oslona"), "--foundry-data", data) as bridge, chromium() as browser:
            page = browser.new_page()
            page.goto(f"{bridge.review_url}&tab=scene")

            def on_the_page(size: int) -> float:
                page.wait_for_timeout(200)
                return float(page.evaluate(CHOOSE, [f"worlds/{size}", size]))

            page.locator("[name=package]").wait_for()
            show("From choosing the world to its list on the page", on_the_page)


if __name__ == "__main__":
    main()
