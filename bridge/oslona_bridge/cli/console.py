"""Printing: any language on any console, names as plain text, and progress for long work."""

import io
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any, TextIO, TypeVar

import orjson
from tqdm import tqdm

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.server.messages import Message
from oslona_bridge.text.catalogue import in_words, say
from oslona_bridge.text.printable import printable, printable_json
from oslona_rules.tactics.computation import Computation, Run

T = TypeVar("T")

QUIET_SECONDS = 0.5
MOST_WAITING_MESSAGES = 1_000
LAST_WORDS_SECONDS = 2


def prepare_console() -> None:
    """A pipe on Windows is given a code page that has no room for most names, so pipes and files get UTF-8."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def show(line: str) -> None:
    """Prints one line, above any progress bar."""
    tqdm.write(printable(line), sys.stdout) if sys.stdout.isatty() else print(printable(line))


def tell(key: str, /, **values: Any) -> None:
    """Prints the catalogue's words for `terminal.<key>`."""
    show(say(f"terminal.{key}", **values))


def show_json(value: object) -> None:
    text = orjson.dumps(value).decode()
    print(printable_json(text) if sys.stdout.isatty() else text)


def warn(problem: Phrase) -> None:
    print(f"oslona: {printable(in_words(problem))}", file=sys.stderr)


def confirm(question: str) -> bool:
    """Returns whether the user agrees. With nobody to ask, the answer is no."""
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    # Standard output may be a pipe, where the question would be unseen and would spoil the JSON.
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    try:
        return input().strip().lower() in ("y", "yes", "t", "tak")
    except EOFError:
        return False


def with_progress(items: Iterable[T], total: int) -> Iterable[T]:
    return tqdm(items, total=total, delay=QUIET_SECONDS, leave=False, disable=None, unit="")


@contextmanager
def progress_bar() -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share of the work that is done. Quick work shows no bar."""
    with tqdm(total=1.0, delay=QUIET_SECONDS, leave=False, disable=None, bar_format="{l_bar}{bar}| {remaining}") as bar:

        def advance(done: float) -> None:
            if done > bar.n + 0.01:
                bar.update(min(done, 0.999) - bar.n)

        yield advance


def finish(job: Computation[T]) -> T:
    with progress_bar() as advance:
        for done in (run := Run(job)):
            advance(done)
    return run.result


class Printer:
    """Prints for a running bridge, whose terminal may be paused, closed or missing.

    It has a thread of its own, so Ctrl-S, or selecting text in a Windows console, holds up nothing else.
    """

    def __init__(self) -> None:
        self._waiting: SimpleQueue[str | Message | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._print_all, name="printer", daemon=True)
        self._thread.start()

    def show(self, line: str) -> None:
        """Queues a line for standard output."""
        self._waiting.put(line)

    def show_message(self, message: Message) -> None:
        """Queues a message for standard error. A terminal that stays paused misses some, which the page keeps."""
        if self._waiting.qsize() < MOST_WAITING_MESSAGES:
            self._waiting.put(message)

    def close(self) -> None:
        """Waits a moment for what is queued to be printed."""
        self._waiting.put(None)
        self._thread.join(LAST_WORDS_SECONDS)

    def _print_all(self) -> None:
        while (item := self._waiting.get()) is not None:
            if isinstance(item, Message):
                _write(sys.stderr, item.written_out())
            else:
                _write(sys.stdout, printable(item))


def _write(stream: TextIO | None, text: str) -> None:
    """Writes past the stream's own buffer. A write that waited in there would hold a lock that Python needs to exit."""
    if stream is None:
        return
    data = f"{text}\n".replace("\n", os.linesep).encode(stream.encoding, "backslashreplace")
    with suppress(OSError, ValueError), open(stream.fileno(), "wb", closefd=False) as file:
        file.write(data)
