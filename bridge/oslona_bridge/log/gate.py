"""Keeping the threads of one process from the log's files while one of them handles those files by itself.

Windows renames no file that is open. Elsewhere, closing any handle of a file drops every lock that the process has on
it, SQLite's too. So only SQLite may touch the log while this process has a connection to it.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


class Gate:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._inside = 0

    @contextmanager
    def shared(self, enter: Callable[[bool], T]) -> Iterator[T]:
        """Yields what `enter` returns. Threads call it one at a time, and it is told whether nobody else is inside."""
        with self._changed:
            entered = enter(self._inside == 0)
            self._inside += 1
        try:
            yield entered
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Waits until every other thread has left, and keeps them out."""
        with self._changed:
            self._changed.wait_for(lambda: self._inside == 0)
            yield


_gates: dict[Path, Gate] = {}


def gate_of(folder: Path) -> Gate:
    return _gates.setdefault(folder.resolve(), Gate())
