"""Reading a LevelDB folder by prefix, without its lock and without writing to it, while Foundry may be writing.

LevelDB's own library writes to every database that it opens. The read-only ones are made for forensics: they read
every record, deleted ones too, and pass over damage in silence.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.files.budget import Budget
from oslona_bridge.files.leveldb_formats import DamageError, Manifest, Write, journal_writes, manifest_in, table_writes
from oslona_bridge.files.places import Place, content_of

ATTEMPTS = 3
"""Foundry replaces files as it tidies a database, so a read that meets a missing or unfinished file begins again."""
MOST_VALUE_BYTES = 4 * MAX_BYTES
"""One read may unpack this much."""
MOST_MANIFEST_BYTES = 8 * 2**20
_CONTAINERS_IN_WRITE = 2
"""A write that is held in memory costs as much as this many empty lists."""


def is_leveldb(folder: Place) -> bool:
    return folder.child("CURRENT").is_file()


@dataclass(frozen=True)
class _State:
    manifest: Manifest
    recent_writes: list[Write]
    """Those in the journals, which no table holds yet."""


class LevelDb:
    """The database as it was when it was first read. Make a new one to see later changes."""

    def __init__(self, folder: Place, budget: Budget) -> None:
        """The budget pays for the journals, which are kept in memory."""
        self._folder, self._budget = folder, budget
        self._state: _State | None = None

    def values(self, prefix: str, budget: Budget) -> dict[str, bytes]:
        """Returns the value of every key that begins with the prefix, by key."""
        for _ in range(ATTEMPTS):
            try:
                self._state = self._state or self._read_state()
                return self._latest(self._state, prefix.encode(errors="replace"), budget)
            except (FileNotFoundError, DamageError):
                self._state = None
        raise UserError("pack_damaged", name=self._folder.name)

    def _read_state(self) -> _State:
        manifest = self._manifest()
        journals = [
            file
            for file in self._folder.children()
            if (found := re.fullmatch(r"([0-9]+)\.log", file.name)) and int(found[1]) >= manifest.first_journal
        ]
        if sum(file.size() for file in journals) > MOST_VALUE_BYTES:
            raise UserError("file_too_large", megabytes=MOST_VALUE_BYTES // 2**20)
        writes = []
        for write in (write for file in journals for write in journal_writes(content_of(file, MOST_VALUE_BYTES))):
            self._budget.spend(containers=_CONTAINERS_IN_WRITE)
            writes.append(write)
        # If a journal has become a table meanwhile, its writes were read from neither.
        if self._manifest() != manifest:
            raise DamageError
        return _State(manifest, writes)

    def _manifest(self) -> Manifest:
        # Git on Windows may have given this file's one line a CRLF.
        name = content_of(self._folder.child("CURRENT"), MAX_BYTES).strip()
        if not re.fullmatch(rb"MANIFEST-[0-9]{1,20}", name):
            raise DamageError
        return manifest_in(content_of(self._folder.child(name.decode()), MOST_MANIFEST_BYTES))

    def _latest(self, state: _State, prefix: bytes, budget: Budget) -> dict[str, bytes]:
        latest: dict[bytes, Write] = {}
        unpacked = 0
        for write in self._writes(state, prefix):
            budget.spend(containers=_CONTAINERS_IN_WRITE)
            unpacked += len(write.key) + len(write.value or b"")
            if unpacked > MOST_VALUE_BYTES:
                raise UserError("file_too_large", megabytes=MOST_VALUE_BYTES // 2**20)
            if write.key not in latest or latest[write.key].sequence < write.sequence:
                latest[write.key] = write
        return {key.decode(errors="replace"): it.value for key, it in sorted(latest.items()) if it.value is not None}

    def _writes(self, state: _State, prefix: bytes) -> Iterator[Write]:
        yield from (write for write in state.recent_writes if write.key.startswith(prefix))
        for number, keys in state.manifest.tables.items():
            if keys.first[: len(prefix)] <= prefix <= keys.last:
                table = self._folder.child(f"{number:06}.ldb")
                with table.open() as file:
                    yield from table_writes(file, table.size(), prefix)
