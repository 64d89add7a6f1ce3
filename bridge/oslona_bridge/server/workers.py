"""Long work on other threads, so that the event loop is always free to answer a question."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from oslona_rules.tactics.job import Job, Run

T = TypeVar("T")

TURN_SECONDS = 0.02
"""A job gives its thread up after this long, so that jobs take turns and a cancelled one soon stops."""
REPORT_SECONDS = 0.2

# Every busy thread is one more that the event loop must wait behind for the interpreter, so there are only two.
_threads = ThreadPoolExecutor(2, "job")


async def finished(job: Job[T], report: Callable[[float], None] | None = None) -> T:
    """Returns a job's result, and reports the share that is done on the way. If cancelled, it takes no more turns."""
    loop, run = asyncio.get_running_loop(), Run(job)
    steps, reported = iter(run), time.monotonic()
    while (done := await loop.run_in_executor(_threads, _take_turn, steps)) is not None:
        if report and time.monotonic() - reported > REPORT_SECONDS:
            report(done)
            reported = time.monotonic()
    return run.result


def _take_turn(steps: Iterator[float]) -> float | None:
    """Returns the share of the job that is done, or None once it has ended."""
    end = time.perf_counter() + TURN_SECONDS
    return next((done for done in steps if time.perf_counter() > end), None)
