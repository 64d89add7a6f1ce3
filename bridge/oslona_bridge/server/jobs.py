"""Long work, done away from the event loop so that it is always free to answer a question."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from oslona_rules.tactics.computation import Computation, Run

T = TypeVar("T")
Report = Callable[[float], None]
"""It takes the share of a job that is done, from 0 to 1."""

TURN_SECONDS = 0.02
"""A computation gives its thread up after this long, so that they take turns and a cancelled one soon stops."""
REPORT_SECONDS = 0.2

# Every busy thread is one more that the event loop must wait behind for the interpreter, so there are only two.
_threads = ThreadPoolExecutor(2, "job")


@dataclass(frozen=True)
class Job(Generic[T]):
    """What a call returns to have its work done beside the connection's later calls.

    The connection starts it. If the call names an `asker`, the job's progress is sent to them, `cancel` stops it, and
    so does their next call of the same method. Closing the connection stops every job.
    """

    start: Callable[[Report], Awaitable[T]]


def on_thread(work: Callable[[], T]) -> Job[T]:
    """Returns a job that waits for the disk, or for a library."""
    return Job(lambda _: asyncio.to_thread(work))


def in_turns(computation: Computation[T]) -> Job[T]:
    """Returns a job that works out a map, a plan or the like, a little at a time."""
    return Job(partial(_take_turns, computation))


async def _take_turns(computation: Computation[T], report: Report) -> T:
    run = Run(computation)
    steps, reported = iter(run), time.monotonic()
    while True:
        turn = _threads.submit(_take_turn, steps)
        try:
            done = await asyncio.wrap_future(turn)
        except asyncio.CancelledError:
            # A turn cannot be broken off, so the job lets go of its scene and its results once that has ended.
            turn.add_done_callback(lambda _: computation.close())
            raise
        if done is None:
            return run.result
        if time.monotonic() - reported > REPORT_SECONDS:
            report(done)
            reported = time.monotonic()


def _take_turn(steps: Iterator[float]) -> float | None:
    """Returns the share that is done, or None once the computation has ended."""
    end = time.perf_counter() + TURN_SECONDS
    return next((done for done in steps if time.perf_counter() > end), None)
