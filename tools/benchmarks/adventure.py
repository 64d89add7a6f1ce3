"""python -m tools.benchmarks.adventure: whether a queue takes time in step with its area, and keeps its memory flat.

A real bridge searches a world of painted maps, no two alike, with nothing cached. Every other map is twice as wide.
Time is counted in CPU seconds, so that other work on the machine changes the figures little.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil
from PIL import Image

from oslona_bridge.basics.fields import Json
from tests.support.client import Client
from tests.support.finding_model import downloaded_weights
from tests.support.packs import write_world
from tests.support.running import BridgeProcess
from tools.training.painting.maps import painted_map

LOOK_SECONDS = 0.5
PIXELS_PER_SQUARE = 64


class Cost(NamedTuple):
    """That of one scene."""

    squares: int
    seconds: float
    bridge_megabytes: float
    model_megabytes: float
    """Each is the most that the process held meanwhile."""


def painted_scene(number: int, side: int, world: Path) -> Json:
    width, pixels = 1 + number % 2, side * PIXELS_PER_SQUARE
    image = Image.new("RGB", (width * pixels, pixels))
    for part in range(width):
        image.paste(painted_map(1000 + 2 * number + part).picture.image.resize((pixels, pixels)), (part * pixels, 0))
    image.save(world / f"{number}.jpg", quality=90)
    return {
        "_id": f"{number:016}",
        "name": f"Map {number}",
        "grid": {"type": 1, "size": 100, "distance": 5, "units": "ft"},
        "width": width * side * 100,
        "height": side * 100,
        "background": {"src": f"worlds/{world.name}/{number}.jpg"},
    }


def costs_of(bridge: BridgeProcess, world: Path, areas: list[int]) -> list[Cost]:
    costs: list[Cost] = []
    process, spent, most = psutil.Process(bridge.process.pid), 0.0, (0.0, 0.0)
    with Client.review(bridge) as page:
        page.call("adventure.add_path", path=str(world))
        while len(costs) < len(areas):
            time.sleep(LOOK_SECONDS)
            children = process.children(recursive=True)
            now = process.memory_info().rss / 1e6, sum(it.memory_info().rss for it in children) / 1e6
            most = max(most[0], now[0]), max(most[1], now[1])
            state = page.call("adventure")
            scene = state["scenes"][len(costs)]
            if problem := state["problem"] or scene["problems"]:
                raise SystemExit(f"{scene['name']} was not searched: {problem}")
            if scene["state"] not in ("waiting", "searching"):
                seconds = sum(sum(it.cpu_times()[:2]) for it in (process, *children))
                costs.append(cost := Cost(areas[len(costs)], seconds - spent, *most))
                spent, most = seconds, (0.0, 0.0)
                print(
                    "{}: {} squares, {:.0f} CPU seconds, {:.0f} MB and {:.0f} MB".format(scene["name"], *cost),
                    flush=True,
                )
    return costs


def report(costs: list[Cost]) -> None:
    """The first scene is left out, since it pays for starting the bridge and the model."""
    rest = costs[1:]
    rates = {
        area: statistics.mean(it.seconds / area for it in rest if it.squares == area)
        for area in sorted({it.squares for it in rest})
    }
    print(f"A queue of {len(costs)} scenes: time in step with area, and memory flat")
    for area, rate in rates.items():
        print(f"A map of {area} squares: {100 * rate:.1f} CPU seconds for each 100")
    early, late = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    for name, half in (("earlier", early), ("later", late)):
        pace = statistics.mean(it.seconds / it.squares / rates[it.squares] for it in half)
        bridge, model = max(it.bridge_megabytes for it in half), max(it.model_megabytes for it in half)
        memory = f"at most {bridge:.0f} MB in the bridge, and {model:.0f} MB in the model"
        print(f"The {name} half: {pace:.2f} times those rates; {memory}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=25, help="how many scenes, from 3 up")
    parser.add_argument(
        "--side", type=int, default=16, choices=range(5, 31), metavar="N", help="a map's height in squares"
    )
    arguments = parser.parse_args()
    if arguments.scenes < 3:
        parser.error("it takes at least 3 scenes to compare any")
    with tempfile.TemporaryDirectory() as folder:
        (world := Path(folder, "adventure")).mkdir()
        scenes = [painted_scene(number, arguments.side, world) for number in range(arguments.scenes)]
        write_world(world, scenes)
        with BridgeProcess(Path(folder, "data"), "--weights", downloaded_weights()) as bridge:
            report(costs_of(bridge, world, [it["width"] * it["height"] // 100**2 for it in scenes]))


if __name__ == "__main__":
    main()
