"""Long work that its caller can pause, watch or give up."""

from collections.abc import Generator, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

Computation = Generator[float, None, T]
"""Yields the share of the work that is done, often, and returns the result."""


class Run(Generic[T]):
    """Iterate over it to do a computation and see its progress. Afterwards it holds the result."""

    result: T

    def __init__(self, computation: Computation[T]) -> None:
        self._computation = computation

    def __iter__(self) -> Iterator[float]:
        self.result = yield from self._computation


def as_part(computation: Computation[T], done_before: float) -> Computation[T]:
    """Do a computation as one step of a larger one, which shows the same progress all through that step."""
    run = Run(computation)
    for _ in run:
        yield done_before
    return run.result
