"""Writing a file whole or not at all, so that a full disk or a kill never costs the file that was there before."""

import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PARTIAL_SUFFIX = ".partial"
_WAITS_FOR_WINDOWS = (0.01, 0.05, 0.2, 0.5, 1.0)


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yields a free name beside the path. The file written there takes the path's place, unless the block raises.

    The block must close that file, because Windows renames no file that is open.
    """
    partial = path.with_name(f"{secrets.token_hex(4)}{PARTIAL_SUFFIX}")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        patiently(lambda: partial.replace(path))
    finally:
        with suppress(OSError):
            partial.unlink()


def patiently(change: Callable[[], object]) -> None:
    """Renames or deletes a file. On Windows that fails for a moment while a virus scanner or an indexer has it open."""
    for seconds in _WAITS_FOR_WINDOWS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            change()
            return
        time.sleep(seconds)
    change()


def dated_name(folder: Path, stem: str, suffix: str) -> Path:
    """Returns a path that no file has yet, with the local date and time between the stem and the suffix."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    path, number = folder / f"{stem}-{stamp}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{stamp}-{number}{suffix}"
    return path
