"""Long work that its caller can pause, watch or give up."""

from collections.abc import Generator, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

Job = Generator[float, None, T]
"""Yields the share of the work that is done, often, and returns the result."""


class Run(Generic[T]):
    """Iterate over it to do a job and see its progress. Afterwards it holds the result."""

    result: T

    def __init__(self, job: Job[T]) -> None:
        self._job = job

    def __iter__(self) -> Iterator[float]:
        self.result = yield from self._job


def as_part(job: Job[T], done_before: float) -> Job[T]:
    """Do a job as one step of a larger one, which shows the same progress all through that step."""
    run = Run(job)
    for _ in run:
        yield done_before
    return run.result
