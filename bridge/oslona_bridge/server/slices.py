"""Long work on the event loop, in slices so short that rulings do not wait for it."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from oslona_rules.tactics.job import Job, Run

T = TypeVar("T")

SLICE_SECONDS = 0.0004
REPORT_SECONDS = 0.2


async def in_slices(job: Job[T], report: Callable[[float], None] | None = None) -> T:
    paused = reported = time.perf_counter()
    for done in (run := Run(job)):
        if (now := time.perf_counter()) - paused > SLICE_SECONDS:
            if report and now - reported > REPORT_SECONDS:
                report(done)
                reported = now
            # One turn of the loop reads a waiting question, and the next answers it.
            await asyncio.sleep(0)
            await asyncio.sleep(0)
            paused = time.perf_counter()
    return run.result
