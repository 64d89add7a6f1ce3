"""The bytes of LevelDB's three kinds of file: journals, the manifest, and sorted tables.

Bytes that break a format raise DamageError. Numbers are little-endian, and a "varint" has seven bits in each byte.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, NamedTuple

import cramjam
import google_crc32c

from oslona_bridge.basics.limits import MAX_BYTES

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
class Manifest:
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


def manifest_in(data: bytes) -> Manifest:
    """Returns the state that a manifest's edits lead to. An edit is a run of fields, each after its tag."""
    manifest = Manifest()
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
