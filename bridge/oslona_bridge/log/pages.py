"""The rows in a damaged SQLite file, found by reading every page of it.

SQLite reaches a row only through the pages above it in a tree, so one bad page can hide a whole table. Its own shell
can recover such rows, but Python's `sqlite3` cannot. The format is that of https://www.sqlite.org/fileformat2.html.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.log.write_ahead import HEADER_BYTES, PAGE_BYTES, committed_frames, header_in

Value = None | int | float | str | bytes

_TABLE_LEAF, _INDEX_LEAF, _INDEX_BRANCH = 13, 10, 2
"""The first byte of a page that holds rows, or entries of an index."""
_MOST_IN_PAGE = PAGE_BYTES - 35
_LEAST_IN_PAGE = (PAGE_BYTES - 12) * 32 // 255 - 23
"""A row that is too long for its page leaves at least this much there, and the rest in a chain of other pages."""
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_FLOAT, _FIRST_OF_ANY_LENGTH = 7, 12
"""These four explain the "serial type" that a row states for each of its values."""


class FoundRow(NamedTuple):
    """A page does not say which table or index it belongs to, so that must be told from the values."""

    rowid: int | None
    """It is None for an entry of an index."""
    values: list[Value]


class Pages:
    """The pages of an open file, as its write-ahead log has left them."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self._file = file
        self._newer = {frame.page_number: frame.page for frame in committed_frames(path)}
        self._numbers = {*range(1, -(-path.stat().st_size // PAGE_BYTES) + 1), *self._newer}
        self._chained: set[int] = set()
        """A page continues only one row. Remembering that keeps a damaged chain from going round for ever."""
        self.header = header_in(self._page(1)) if 1 in self._numbers else None

    def rows(self) -> Iterator[FoundRow]:
        """Yields every row that can be made out. One may still hold a wrong value."""
        for number in sorted(self._numbers - self._free_pages()):
            page, start = self._page(number), HEADER_BYTES if number == 1 else 0
            kind, count = struct.unpack_from(">B2xH", page, start)
            if kind not in (_TABLE_LEAF, _INDEX_LEAF, _INDEX_BRANCH):
                continue
            start += 12 if kind == _INDEX_BRANCH else 8
            for cell in set(struct.unpack_from(f">{min(count, (PAGE_BYTES - start) // 2)}H", page, start)):
                with suppress(ValueError, IndexError, struct.error):
                    yield self._row_at(page, cell, kind)

    def _page(self, number: int) -> bytes:
        if number in self._newer:
            return self._newer[number]
        self._file.seek((number - 1) * PAGE_BYTES)
        return self._file.read(PAGE_BYTES).ljust(PAGE_BYTES, b"\0")

    def _free_pages(self) -> set[int]:
        """Returns the pages that may still hold deleted rows. A list of them that does not add up is not believed."""
        if self.header is None:
            return set()
        free: set[int] = set()
        trunk = self.header.first_free_page
        while trunk in self._numbers and trunk not in free:
            following, count, *leaves = struct.unpack(f">{PAGE_BYTES // 4}I", self._page(trunk))
            free |= {trunk, *leaves[:count]}
            trunk = following
        return free if len(free) == self.header.free_pages else set()

    def _row_at(self, page: bytes, at: int, kind: int) -> FoundRow:
        size, at = _varint(page, at + 4 if kind == _INDEX_BRANCH else at)
        if kind != _TABLE_LEAF:
            return FoundRow(None, _values(page[at : at + size]))
        rowid, at = _varint(page, at)
        if rowid >= 2**53 or size > MAX_BYTES:
            raise ValueError
        if size <= _MOST_IN_PAGE:
            return FoundRow(rowid, _values(page[at : at + size]))
        in_page = _LEAST_IN_PAGE + (size - _LEAST_IN_PAGE) % (PAGE_BYTES - 4)
        end = at + (in_page if in_page <= _MOST_IN_PAGE else _LEAST_IN_PAGE)
        row, following = bytearray(page[at:end]), int.from_bytes(page[end : end + 4])
        while len(row) < size and following in self._numbers and following not in self._chained:
            self._chained.add(following)
            page = self._page(following)
            row += page[4:]
            following = int.from_bytes(page[:4])
        return FoundRow(rowid, _values(bytes(row[:size])))


def _values(row: bytes) -> list[Value]:
    """Returns a row's values, which follow a list of their types. One that is cut off or is not UTF-8 is None."""
    types_end, at = _varint(row, 0)
    values: list[Value] = []
    start = types_end
    while at < types_end:
        serial_type, at = _varint(row, at)
        size = _size_of(serial_type)
        values.append(_value(serial_type, row[start : start + size]) if start + size <= len(row) else None)
        start += size
    return values


def _size_of(serial_type: int) -> int:
    if serial_type >= _FIRST_OF_ANY_LENGTH:
        return (serial_type - _FIRST_OF_ANY_LENGTH) // 2
    return 8 if serial_type == _FLOAT else _INTEGER_BYTES.get(serial_type, 0)


def _value(serial_type: int, data: bytes) -> Value:
    if serial_type in _INTEGER_BYTES:
        return int.from_bytes(data, signed=True)
    if serial_type == _FLOAT:
        return float(struct.unpack(">d", data)[0])
    if serial_type < _FIRST_OF_ANY_LENGTH:
        return _CONSTANTS.get(serial_type)
    try:
        return data.decode() if serial_type % 2 else data
    except UnicodeDecodeError:
        return None


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Returns a number that has seven bits in each byte, and the offset after it."""
    value = 0
    for offset in range(at, at + 8):
        value = value << 7 | data[offset] & 0x7F
        if data[offset] < 0x80:
            return value, offset + 1
    raise ValueError
