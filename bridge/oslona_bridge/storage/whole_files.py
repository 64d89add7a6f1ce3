"""Writing a file whole or not at all, so that a full disk or a kill never costs the file that was there before.

Every file that Oslona makes goes through `written_whole`. Only SQLite writes by itself.
"""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from oslona_bridge.basics.errors import UserError, first_problem, system_cause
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
    partial = path.with_name(f"{secrets.token_hex(4)}{PARTIAL_SUFFIX}")
    try:
        partial.touch(0o600 if private else 0o666, exist_ok=False)
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        if not private and sys.platform != "win32":
            with suppress(OSError):
                shutil.copymode(path, partial)
        retry_while_busy(lambda: partial.replace(path))
    finally:
        with suppress(OSError):
            partial.unlink()


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Writes a file of Oslona's own, and makes its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path, private=private) as partial:
        partial.write_bytes(data)


def retry_while_busy(change: Callable[[], object]) -> None:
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
