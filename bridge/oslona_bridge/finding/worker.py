"""The model's own process, and the jobs that the bridge gives it.

It starts when it is needed, and gives its memory back when it is idle. Only there is the model imported.
"""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from oslona_bridge.basics.errors import UserError
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.finding.candidates import Candidate, Likeness
from oslona_bridge.finding.crops import CropPixels
from oslona_bridge.finding.downloads import DINO, SAM
from oslona_bridge.finding.sightings import Sighting
from oslona_rules.geometry.plane import Bounds, Point

if TYPE_CHECKING:
    from oslona_bridge.finding.model.outliner import Outliner

P = ParamSpec("P")
T = TypeVar("T")

_BELOW_NORMAL_PRIORITY = 0x4000


class Worker:
    """Runs jobs one at a time, in the order in which they are given."""

    def __init__(self, idle_seconds: float) -> None:
        self._idle_seconds = idle_seconds
        self._turn = asyncio.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._timer: asyncio.TimerHandle | None = None

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Returns what a function returns in the process. A job that is cancelled while it runs ends unheard."""
        async with self._turn:
            if self._timer:
                self._timer.cancel()
            # Spawning is all that Windows has, and a forked process would share the bridge's sockets and threads.
            pool = self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in)
            try:
                # The first job starts the process, which takes too long for the event loop.
                return await asyncio.wrap_future(await asyncio.to_thread(lambda: pool.submit(job, *args, **kwargs)))
            except (BrokenProcessPool, MemoryError):
                self._dismiss()
                raise UserError("model_stopped") from None
            finally:
                self._timer = asyncio.get_running_loop().call_later(self._idle_seconds, self._dismiss)

    async def close(self) -> None:
        """Returns once the process has ended, which it does after the job in hand."""
        async with self._turn:
            if self._timer:
                self._timer.cancel()
            pool, self._pool = self._pool, None
            if pool:
                await asyncio.to_thread(pool.shutdown)

    def _dismiss(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False)
        self._pool = None


def _settle_in() -> None:
    """Makes the new process give way to the game, leave Ctrl-C to the bridge, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        # The handle -1 stands for the calling process.
        windll.kernel32.SetPriorityClass(c_void_p(-1), _BELOW_NORMAL_PRIORITY)
    else:
        os.nice(10)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


# The jobs. They run in the model's process.


@dataclass(frozen=True, slots=True)
class ModelFiles:
    """Each is a folder."""

    sam: Path
    dino: Path
    embeddings: Path


def prepare(files: ModelFiles, shown: CropPixels) -> list[Sighting]:
    """Caches the crop's embedding, and finds nothing."""
    _outliner(files).view_of(shown)
    return []


def search(files: ModelFiles, shown: CropPixels) -> list[Sighting]:
    return _outliner(files).search(shown)


def seen_at(files: ModelFiles, shown: list[CropPixels], point: Point) -> list[Sighting]:
    return _outliner(files).seen_at(shown, point)


def seen_in(files: ModelFiles, shown: list[CropPixels], box: Bounds) -> Sighting | None:
    return _outliner(files).seen_in(shown, box)


def likeness_of(files: ModelFiles, shown: list[CropPixels], example: Proposal) -> Likeness:
    return _outliner(files).likeness_of(shown, example)


def twins(files: ModelFiles, shown: CropPixels, likeness: Likeness) -> list[Candidate]:
    return _outliner(files).twins(shown, likeness)


@cache
def _outliner(files: ModelFiles) -> "Outliner":
    weights = SAM.verified_in(files.sam), DINO.verified_in(files.dino)
    try:
        from oslona_bridge.finding.model.outliner import Outliner
    except ImportError as error:
        raise UserError("libraries_broken", text=str(error)) from None
    return Outliner(*weights, files.embeddings)
