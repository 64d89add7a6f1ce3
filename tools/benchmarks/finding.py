"""python -m tools.benchmarks.finding: a first search's time, in passes of the image encoder, and its memory.

Time is counted in CPU seconds, so that other work on the machine changes the figures little.
"""

import asyncio
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from PIL import Image

from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.finding import downloads
from oslona_bridge.finding.crops import CROP_PIXELS
from oslona_bridge.finding.finder import Finder
from oslona_bridge.finding.model.outliner import thread_count
from oslona_bridge.finding.model.sam import Sam
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_rules.geometry.plane import Bounds
from tests.support.finding_model import downloaded_weights
from tests.support.layouts import board_of, scene
from tools.training.painting.maps import painted_map

SIDE = 30
PANEL_PIXELS = 1024


class Cost(NamedTuple):
    seconds: float
    first_seconds: float
    """Until there were proposals to show."""
    gigabytes: float
    """The most that the model's process held."""


def crowded_storey(maps: int) -> SearchedStorey:
    """Returns a row of maps of 30 by 30 squares, each of four painted panels, which keep the decoder busy."""
    image = Image.new("RGB", (2 * maps * PANEL_PIXELS, 2 * PANEL_PIXELS))
    for number in range(4 * maps):
        panel = painted_map(1200 + 5 * number).picture.image.resize((PANEL_PIXELS, PANEL_PIXELS))
        image.paste(panel, (number // 2 * PANEL_PIXELS, number % 2 * PANEL_PIXELS))
    return SearchedStorey(board_of(scene()), MapPicture(image, Bounds(0, 0, maps * SIDE * 100, SIDE * 100)))


def seconds_of_a_pass(folder: Path) -> float:
    sam = Sam(folder / downloads.SAM.file, thread_count())
    pixels = np.random.default_rng(0).integers(0, 256, (CROP_PIXELS, CROP_PIXELS, 3), np.uint8)
    sam.embed(pixels)
    start = time.process_time()
    for _ in range(2):
        sam.embed(pixels)
    return (time.process_time() - start) / 2


async def cost_of_a_search(storey: SearchedStorey, folder: Path) -> Cost:
    """It includes starting the model with nothing cached, and leaves out the time spent watching its memory."""
    sizes, watching, finished = [0], list[float](), threading.Event()

    def watch() -> None:
        while not finished.wait(0.25):
            sizes.extend(it.memory_info().rss for it in psutil.Process().children())
        watching.append(time.thread_time())

    with tempfile.TemporaryDirectory() as data_dir:
        finder, start = Finder(Path(data_dir), folder), time.process_time()
        firsts: list[float] = []

        def spent() -> float:
            return time.process_time() - start + sum(sum(it.cpu_times()[:2]) for it in psutil.Process().children())

        async def meanwhile(proposals: list[Proposal]) -> None:
            firsts.extend([spent()] if proposals else [])

        (watcher := threading.Thread(target=watch)).start()
        await finder.find(storey, meanwhile=meanwhile)
        finished.set()
        watcher.join()
        seconds = spent() - sum(watching)
        await finder.close()
    return Cost(seconds, min(firsts, default=seconds), max(sizes) / 1e9)


def main() -> None:
    folder = downloaded_weights()
    one, two = (asyncio.run(cost_of_a_search(crowded_storey(maps), folder)) for maps in (1, 2))
    a_pass = seconds_of_a_pass(folder)
    print(f"One pass of the encoder: {a_pass:.1f} CPU seconds")
    print(f"30 by 30 squares: {one.seconds / a_pass:.1f} passes (target 10), {one.gigabytes:.2f} GB (target 1.5)")
    print(f"The first proposals: {one.first_seconds / a_pass:.1f} passes (target 2.5)")
    print(f"60 by 30 squares: {two.seconds / one.seconds:.2f} times as long, {two.gigabytes:.2f} GB")


if __name__ == "__main__":
    main()
