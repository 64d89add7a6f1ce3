"""Writing a file whole or not at all, so that a full disk or a kill never costs the file that was there before.

Every file that Oslona makes goes through `written_whole`. Only SQLite writes by itself. The file that a user
names with `-o` is also guarded here, so that it never takes the place of one of the command's sources.
"""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from oslona_bridge.basics.errors import UserError, first_problem, phrase, system_cause
from oslona_bridge.basics.fields import Model

M = TypeVar("M", bound=Model)

PARTIAL_SUFFIX = ".partial"
_WAITS_FOR_WINDOWS = (0.01, 0.05, 0.2, 0.5, 1.0)


@contextmanager
def written_whole(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yields an empty file beside the path. What is written there takes the path's place, unless the block raises.

    The block must close that file, because Windows renames no file that is open. Only its owner can read a private
    file. Any other keeps the permissions of the one that it replaces.
    """
    partial = partial_name(path.parent)
    try:
        partial.touch(0o600 if private else 0o666, exist_ok=False)
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        if not private and sys.platform != "win32":
            with suppress(OSError):
                shutil.copymode(path, partial)
        if (output := _output.get()) and output.is_source:
            raise _OutputIsSourceError
        retry_while_busy(lambda: partial.replace(path))
    finally:
        with suppress(OSError):
            partial.unlink()


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Writes a file of Oslona's own, and makes its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path, private=private) as partial:
        partial.write_bytes(data)


@contextmanager
def written_output(path: Path) -> Iterator[Path]:
    """As `written_whole`, for a file that the user named. A link is followed, and a failure is put into words."""
    try:
        if path.exists() and (not path.is_file() or _is_standard_output(path)):
            # A device or a pipe cannot be replaced, and has nothing to lose.
            yield path
        elif path.exists() and not os.access(path, os.W_OK):
            raise UserError("file_unwritable", path=path, cause=phrase("access_denied"))
        else:
            with written_whole(_real(path)) as partial:
                yield partial
    except OSError as error:
        raise UserError("file_unwritable", path=path, cause=system_cause(error)) from None


def _is_standard_output(path: Path) -> bool:
    """Returns whether this is a name such as /dev/stdout, which a shell may have sent to a plain file."""
    return path.absolute().parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def retry_while_busy(change: Callable[[], object]) -> None:
    """Renames or deletes a file. On Windows that fails for a moment while a virus scanner or an indexer has it open."""
    for seconds in _WAITS_FOR_WINDOWS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            change()
            return
        time.sleep(seconds)
    change()


@dataclass
class _Output:
    path: Path
    """It is absolute, and has no links in it."""
    watches_reads: bool
    is_source: bool = False


class _OutputIsSourceError(Exception):
    """It is no UserError, because readers turn those into warnings and go on."""


_output: ContextVar[_Output | None] = ContextVar("output", default=None)
"""The output of the command that is running. The bridge has none, and replaces its own files freely."""


@contextmanager
def guarded_output(path: Path, *, watch_reads: bool = True) -> Iterator[None]:
    """Ends the block with a UserError as soon as the path turns out to be one of its sources.

    Python reports every file that it opens, so no reader has to. Only a source that SQLite or another process reads, or
    that is left unread, needs `note_source`.
    """
    _listen_for_reads()
    token = _output.set(_Output(_real(path), watch_reads and os.path.isfile(path)))  # noqa: PTH113 - it never raises
    try:
        yield
    except _OutputIsSourceError:
        raise UserError("output_is_source", path=path) from None
    finally:
        _output.reset(token)


def note_source(path: Path) -> None:
    """Ends the command if this is its output, by whatever name. The file need not exist yet."""
    if (output := _output.get()) and _is_same(path, output.path):
        output.is_source = True
        raise _OutputIsSourceError


def replaced_file_in(folder: Path) -> Path | None:
    """Returns the file that the command's output would replace, if there is one and it lies somewhere in the folder."""
    output = _output.get()
    if output and any(_is_same(folder, above) for above in output.path.parents) and output.path.is_file():
        return output.path
    return None


@cache
def _listen_for_reads() -> None:
    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and (output := _output.get()) and output.watches_reads:
            name, _, flags = details
            if not isinstance(name, int) and not flags & os.O_WRONLY:
                note_source(Path(os.fsdecode(name)))

    sys.addaudithook(hear)


def _is_same(path: Path, real: Path) -> bool:
    with suppress(OSError, ValueError):
        # Some network drives give every file the number 0.
        return _real(path) == real or (path.samefile(real) and real.stat().st_ino != 0)
    return False


def _real(path: Path) -> Path:
    """Before Python 3.13, `Path.resolve` raises a RuntimeError for a link that leads to itself."""
    return Path(os.path.realpath(path))


def partial_name(folder: Path) -> Path:
    """Returns a new name for something unfinished. Backups leave out whatever has such a name."""
    return folder / f"{secrets.token_hex(4)}{PARTIAL_SUFFIX}"


def dated_name(folder: Path, stem: str, suffix: str) -> Path:
    """Returns a path that no file has yet, with the local date and time between the stem and the suffix."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    path, number = folder / f"{stem}-{stamp}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{stamp}-{number}{suffix}"
    return path


def read_state(path: Path, model: type[M]) -> M | None:
    """Returns a small JSON file in which the bridge remembers something between runs, or None if there is none.

    A file that is damaged, or of a newer format, raises a UserError. It is renamed first, so that it is not written
    over.
    """
    try:
        return model.model_validate_json(path.read_text("utf-8-sig", errors="replace"))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        cause = system_cause(error)
    except ValidationError as error:
        cause = first_problem(error)
    with suppress(OSError):
        path.replace(path.with_name(f"{path.name}.unreadable"))
    raise UserError("state_unreadable", path=path, cause=cause)


def write_state(path: Path, state: Model) -> None:
    try:
        write_whole(path, state.model_dump_json(indent=2).encode(), private=True)
    except OSError as error:
        raise UserError("state_unsaved", path=path, cause=system_cause(error)) from None
