"""How programs share a data folder: one bridge holds it, and a command that changes it tells that bridge."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Model
from oslona_bridge.storage.whole_files import read_state, write_state, write_whole

_LOCK_FILE, _HOLDER_FILE, _STAMP_FILE = "bridge.lock", "bridge.json", "replaced.stamp"
_WAIT_SECONDS = 1.0
"""A bridge that has just been told to stop, or killed, takes a moment to let go."""


class Holder(Model):
    """The bridge that holds a data folder."""

    version: str
    page: str
    """The address of its page, with the key."""


class FolderHeldError(UserError):
    """Another bridge holds the folder. `holder_of` says which."""


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Holds the folder, until the block or the process ends.

    Where no lock can be had, as on a full or read-only disk, the block runs all the same, so that the game goes on.
    """
    lock = FileLock(folder / _LOCK_FILE, thread_local=False)
    try:
        lock.acquire(timeout=_WAIT_SECONDS)
    except Timeout:
        if holder := holder_of(folder):
            raise FolderHeldError("folder_held", path=folder, address=holder.page) from None
        raise FolderHeldError("folder_held_by_starting", path=folder) from None
    except (OSError, NotImplementedError):
        pass
    forget_holder(folder)
    try:
        yield
    finally:
        forget_holder(folder)
        lock.release()


def note_holder(folder: Path, holder: Holder) -> None:
    """Says where the bridge that holds the folder has begun to listen."""
    with suppress(UserError):
        write_state(folder / _HOLDER_FILE, holder)


def forget_holder(folder: Path) -> None:
    with suppress(OSError):
        (folder / _HOLDER_FILE).unlink()


def holder_of(folder: Path) -> Holder | None:
    """Returns the bridge that holds the folder, or None while it is starting or stopping.

    A bridge that is killed leaves its note behind, so ask only after a FolderHeldError.
    """
    with suppress(UserError):
        return read_state(folder / _HOLDER_FILE, Holder)
    return None


def note_replacement(folder: Path) -> None:
    """Tells a running bridge that decisions or drafts have been restored or deleted, so that its tabs follow."""
    with suppress(OSError):
        write_whole(folder / _STAMP_FILE, secrets.token_hex(8).encode())


def replacement_stamp(folder: Path) -> bytes:
    """Returns a value that is different after each `note_replacement`."""
    with suppress(OSError):
        return (folder / _STAMP_FILE).read_bytes()
    return b""
