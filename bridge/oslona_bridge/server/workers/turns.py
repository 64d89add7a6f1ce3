"""Maps, plans and scene checks, which take turns on other threads."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from oslona_rules.tactics.computation import Computation, Run

T = TypeVar("T")

TURN_SECONDS = 0.02
"""A job gives its thread up after this long, so that jobs take turns and a cancelled one soon stops."""
REPORT_SECONDS = 0.2

# Every busy thread is one more that the event loop must wait behind for the interpreter, so there are only two.
_threads = ThreadPoolExecutor(2, "job")


async def finished(job: Computation[T], report: Callable[[float], None] | None = None) -> T:
    """Returns a job's result, and reports the share that is done on the way. If cancelled, it takes no more turns."""
    run = Run(job)
    steps, reported = iter(run), time.monotonic()
    while True:
        turn = _threads.submit(_take_turn, steps)
        try:
            done = await asyncio.wrap_future(turn)
        except asyncio.CancelledError:
            # A turn cannot be broken off, so the job lets go of its scene and its results once that has ended.
            turn.add_done_callback(lambda _: job.close())
            raise
        if done is None:
            return run.result
        if report and time.monotonic() - reported > REPORT_SECONDS:
            report(done)
            reported = time.monotonic()


def _take_turn(steps: Iterator[float]) -> float | None:
    """Returns the share of the job that is done, or None once it has ended."""
    end = time.perf_counter() + TURN_SECONDS
    return next((done for done in steps if time.perf_counter() > end), None)
