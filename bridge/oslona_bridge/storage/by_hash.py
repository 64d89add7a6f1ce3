"""A folder of files that never change, each named by a hash: pictures, embeddings, and what drafts were made on."""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Container
from contextlib import suppress
from pathlib import Path

from oslona_bridge.storage.whole_files import write_whole

TICK_NS = 1000
"""The file systems that users have tell times apart that differ by this much."""


def hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class HashStore:
    """Every method uses the disk, so call it on a thread.

    Past `most_bytes`, the files that were used longest ago are deleted. The latest `least_files` stay whatever their
    size. So do those that `needed` names, and they do not count.
    """

    def __init__(
        self, folder: Path, most_bytes: int, least_files: int = 1, needed: Callable[[], Container[str]] = frozenset
    ) -> None:
        self.folder = folder
        self._most_bytes, self._least_files, self._needed = most_bytes, least_files, needed
        # Windows cannot replace a file while another thread reads it.
        self._lock = threading.RLock()
        self._last_use_ns = 0

    def has(self, key: str) -> bool:
        """Returns whether the file is kept. Asking counts as using it."""
        with suppress(OSError):
            self._note_use(key)
        return os.path.isfile(self.folder / key)  # noqa: PTH113 - Path.is_file raises if access is denied

    def read(self, key: str) -> bytes | None:
        """Returns the file, or None if it is gone."""
        with suppress(OSError), self._lock:
            return (self.folder / key).read_bytes() if self.has(key) else None
        return None

    def write(self, key: str, data: bytes) -> None:
        """Keeps a file, or raises an OSError."""
        with self._lock:
            write_whole(self.folder / key, data)
            self.has(key)
            self.tidy()

    def delete(self, key: str) -> None:
        with suppress(OSError), self._lock:
            (self.folder / key).unlink()

    def _note_use(self, key: str) -> None:
        """A file's time is later than that of any other, even if the computer's clock has been set back."""
        latest = self._last_use_ns or max((it.stat().st_mtime_ns for it in self.folder.iterdir()), default=0)
        self._last_use_ns = used = max(time.time_ns(), latest + TICK_NS)
        os.utime(self.folder / key, ns=(used, used))

    def tidy(self) -> None:
        """Deletes the files that there is no room for."""
        with suppress(OSError), self._lock:
            needed = self._needed()
            spare = {path.name: path.stat() for path in self.folder.iterdir() if path.name not in needed}
            kept_bytes = 0
            for place, key in enumerate(sorted(spare, key=lambda key: -spare[key].st_mtime_ns)):
                kept_bytes += spare[key].st_size
                if kept_bytes > self._most_bytes and place >= self._least_files:
                    self.delete(key)
