"""Printing: any language on any console, names as plain text, and progress for long work."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import orjson
from tqdm import tqdm

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.text.catalogue import in_words, say
from oslona_bridge.text.printable import printable, printable_json
from oslona_rules.tactics.computation import Computation, Run

T = TypeVar("T")

QUIET_SECONDS = 0.5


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
