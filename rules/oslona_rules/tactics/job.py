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
