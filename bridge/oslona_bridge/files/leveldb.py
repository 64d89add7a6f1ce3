"""Reading a LevelDB folder by prefix, without its lock and without writing to it, while Foundry may be writing.

LevelDB's own library writes to every database that it opens. The read-only ones are made for forensics: they read
every record, deleted ones too, and pass over damage in silence.

It has three kinds of file: journals, the manifest, and sorted tables. Bytes that break their format raise DamageError.
Numbers are little-endian, and a "varint" has seven bits in each byte.
"""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, NamedTuple

import cramjam
import google_crc32c

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.files.disk_and_zip import FileOrFolder, content_of
from oslona_bridge.files.parsing import Budget

JOURNAL_BLOCK = 32_768
TABLE_MAGIC = struct.pack("<Q", 0xDB4775248B80FB57)
_FOOTER_BYTES = 48
_LONGEST_KEY = 4096
_MOST_ENTRIES_IN_BLOCK = 200_000
"""A block of values ends after 4 kB, and an index has one entry for each such block."""
_FRAGMENT_HEADER = struct.Struct("<IHB")
_WHOLE, _FIRST, _MIDDLE, _LAST = 1, 2, 3, 4
_SNAPPY = 1


class DamageError(Exception):
    pass


class Write(NamedTuple):
    """What was done to a key. Of a key's writes, the one with the highest sequence number holds."""

    key: bytes
    sequence: int
    value: bytes | None
    """It is None if the key was deleted."""


class KeyRange(NamedTuple):
    first: bytes
    last: bytes


@dataclass
class DatabaseManifest:
    """Which of a folder's files make up the database. Any other is left over, and may hold deleted documents."""

    first_journal: int = 0
    tables: dict[int, KeyRange] = field(default_factory=dict)
    """The keys that each table spans, by the number in the name of its file."""


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def has_more(self) -> bool:
        return self._at < len(self._data)

    def take(self, count: int) -> bytes:
        start, self._at = self._at, self._at + count
        if self._at > len(self._data):
            raise DamageError
        return self._data[start : self._at]

    def varint(self) -> int:
        value = 0
        for count, byte in enumerate(self._data[self._at : self._at + 10]):
            value |= (byte & 0x7F) << 7 * count
            if byte < 0x80:
                self._at += count + 1
                return value
        raise DamageError

    def counted(self) -> bytes:
        """Returns bytes that follow their own length."""
        return self.take(self.varint())


def checksum(data: bytes) -> int:
    """Returns a CRC-32C as LevelDB stores it: rotated, and with a constant added."""
    crc: int = google_crc32c.value(data)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def journal_writes(data: bytes) -> Iterator[Write]:
    """Yields the writes in a `.log` file. Each record is a batch of them, which are numbered on from its first."""
    for record in _records(data):
        cursor = _Cursor(record)
        first, count = struct.unpack("<QI", cursor.take(12))
        for sequence in range(first, first + count):
            is_put = cursor.varint()
            yield Write(cursor.counted(), sequence, cursor.counted() if is_put else None)


def manifest_in(data: bytes) -> DatabaseManifest:
    """Returns the state that a manifest's edits lead to. An edit is a run of fields, each after its tag."""
    manifest = DatabaseManifest()
    for record in _records(data):
        cursor = _Cursor(record)
        while cursor.has_more():
            match cursor.varint():
                case 1:  # The comparator's name.
                    cursor.counted()
                case 2:
                    manifest.first_journal = cursor.varint()
                case 3 | 4 | 9:  # Counters that only a writer needs.
                    cursor.varint()
                case 5:  # Where a level's next compaction begins.
                    _level, _key = cursor.varint(), cursor.counted()
                case 6:
                    _level, number = cursor.varint(), cursor.varint()
                    manifest.tables.pop(number, None)
                case 7:
                    _level, number, _size = cursor.varint(), cursor.varint(), cursor.varint()
                    manifest.tables[number] = KeyRange(cursor.counted()[:-8], cursor.counted()[:-8])
                case _:
                    raise DamageError
    return manifest


def _records(data: bytes) -> Iterator[bytes]:
    """Yields the records of a journal or a manifest. A record is cut into fragments so that none crosses a block.

    A last record that is unfinished is left out, since Foundry may be writing it at this moment.
    """
    at = 0
    fragments: list[bytes] = []
    while at + _FRAGMENT_HEADER.size <= len(data):
        room = JOURNAL_BLOCK - at % JOURNAL_BLOCK
        if room < _FRAGMENT_HEADER.size:
            at += room
            continue
        stated, length, kind = _FRAGMENT_HEADER.unpack_from(data, at)
        start = at + _FRAGMENT_HEADER.size
        at = start + length
        # The checksum covers the kind, which is the header's last byte.
        if checksum(data[start - 1 : at]) != stated:
            # An unfinished fragment runs past the end, or into the zeros of a file that was made long in advance.
            if (stated and at == len(data)) or data[at:].strip(b"\0") or _FRAGMENT_HEADER.size + length > room:
                raise DamageError
            return
        if kind in (_WHOLE, _FIRST):
            fragments = []
        fragments.append(data[start:at])
        if kind in (_WHOLE, _LAST):
            yield b"".join(fragments)


def table_writes(file: IO[bytes], size: int, prefix: bytes) -> Iterator[Write]:
    """Yields a table's writes to the keys that begin with a prefix, and reads only the blocks that may hold them.

    The footer says where the index is. The index has, for each block, a key that is not before any in that block.
    Every stored key ends in eight bytes: one that is 0 for a deletion, and seven of sequence number.
    """
    file.seek(max(0, size - _FOOTER_BYTES))
    footer = file.read(_FOOTER_BYTES)
    if not footer.endswith(TABLE_MAGIC):
        raise DamageError
    handles = _Cursor(footer)
    _filters_offset, _filters_length = handles.varint(), handles.varint()
    last_offset, is_first = -1, True
    for bound, handle in _entries(_block(file, size, handles)):
        if bound[:-8] < prefix:
            continue
        # An index that named one block again and again would make a small file unpack without end.
        if (offset := _Cursor(handle).varint()) <= last_offset:
            raise DamageError
        last_offset = offset
        for stored_key, value in _entries(_block(file, size, _Cursor(handle))):
            key, ending = stored_key[:-8], int.from_bytes(stored_key[-8:], "little")
            if key.startswith(prefix):
                yield Write(key, ending >> 8, value if ending & 0xFF else None)
            elif key > prefix:
                return
            elif not is_first:
                raise DamageError
        is_first = False


def _block(file: IO[bytes], size: int, handle: _Cursor) -> bytes:
    """Returns the block whose offset and length come next. One byte of compression and four of checksum follow it."""
    offset, length = handle.varint(), handle.varint()
    if offset + length + 5 > size or length > MAX_BYTES:
        raise DamageError
    file.seek(offset)
    stored = file.read(length + 5)
    if checksum(stored[:-4]) != int.from_bytes(stored[-4:], "little"):
        raise DamageError
    if stored[-5] != _SNAPPY:
        return stored[:-5]
    # Snappy's bytes begin with the length that they unpack to.
    if _Cursor(stored).varint() > MAX_BYTES:
        raise DamageError
    try:
        return bytes(cramjam.snappy.decompress_raw(stored[:-5]))
    except cramjam.DecompressionError:
        raise DamageError from None


def _entries(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yields a block's keys and values. A key is stored as what it does not share with the key before it."""
    restart_points = int.from_bytes(block[-4:], "little")
    cursor, key = _Cursor(block[: -4 * (restart_points + 1)]), b""
    for _ in range(_MOST_ENTRIES_IN_BLOCK):
        if not cursor.has_more():
            return
        shared, unshared, value_length = cursor.varint(), cursor.varint(), cursor.varint()
        key = key[:shared] + cursor.take(unshared)
        if len(key) > _LONGEST_KEY:
            raise DamageError
        yield key, cursor.take(value_length)
    raise DamageError


ATTEMPTS = 3
"""Foundry replaces files as it tidies a database, so a read that meets a missing or unfinished file begins again."""
MOST_VALUE_BYTES = 4 * MAX_BYTES
"""One read may unpack this much."""
MOST_MANIFEST_BYTES = 8 * 2**20
_CONTAINERS_IN_WRITE = 2
"""A write that is held in memory costs as much as this many empty lists."""


def is_leveldb(folder: FileOrFolder) -> bool:
    return folder.child("CURRENT").is_file()


@dataclass(frozen=True)
class _State:
    manifest: DatabaseManifest
    recent_writes: list[Write]
    """Those in the journals, which no table holds yet."""


class LevelDb:
    """The database as it was when it was first read. Make a new one to see later changes."""

    def __init__(self, folder: FileOrFolder, budget: Budget) -> None:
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

    def _manifest(self) -> DatabaseManifest:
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
