"""The log's file and the write-ahead log beside it, read without SQLite, for what SQLite cannot do.

SQLite puts each commit into `log.sqlite3-wal`, and moves it into the log when the last connection closes. A kill leaves
that file behind. SQLite then applies it to whatever file has the log's name, and so ruins a backup that was copied
there meanwhile. The two are matched here by the count of changes on the log's first page, which every commit raises.

SQLite reaches a row only through the pages above it in a tree, so one bad page can hide a whole table. Its own shell
can recover such rows, but Python's `sqlite3` cannot. They are found here by reading every page.

The formats are those of https://www.sqlite.org/fileformat2.html. Numbers are big-endian.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from oslona_bridge.basics.limits import MAX_BYTES

PAGE_BYTES = 4096
SQLITE_SIGNATURE = b"SQLite format 3\0"
HEADER_BYTES = 100
_JOURNAL_MODE = slice(18, 20)
_WAL_HEADER_BYTES = 32
_SALT = slice(16, 24)
"""The frames that count repeat these bytes of the write-ahead log's header. Any after them are left from earlier."""
_FRAME_HEADER = struct.Struct(">II8s8x")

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


class Header(NamedTuple):
    changes: int
    pages: int
    first_free_page: int
    free_pages: int
    version: int


class Frame(NamedTuple):
    """A new state of one page."""

    page_number: int
    page: bytes
    pages_after: int
    """The number of pages in the log, in the last frame of a commit. In any other it is 0."""


def wal_of(log: Path) -> Path:
    return log.with_name(f"{log.name}-wal")


def header_in(first_page: bytes) -> Header | None:
    """Returns None unless the bytes begin an SQLite file."""
    if len(first_page) < HEADER_BYTES or not first_page.startswith(SQLITE_SIGNATURE):
        return None
    return Header(*struct.unpack_from(">IIII20xi", first_page, 24))


def header_of(log: Path) -> Header | None:
    """Returns the header as SQLite would see it, which is the write-ahead log's latest if that has one."""
    own = header_in(_start_of(log, HEADER_BYTES))
    ahead = [header_in(frame.page) for frame in committed_frames(log) if frame.page_number == 1]
    return own and [own, *filter(None, ahead)][-1]


def has_foreign_wal(log: Path) -> bool:
    """Returns whether the write-ahead log beside a log was begun on some other file."""

    def starts() -> tuple[bytes, bytes]:
        return _start_of(log, HEADER_BYTES), _start_of(wal_of(log), _WAL_HEADER_BYTES)

    before, counts, sizes = starts(), [], set()
    for frame in committed_frames(log):
        sizes.add(frame.pages_after)
        if frame.page_number == 1 and (header := header_in(frame.page)):
            counts.append(header.changes)
    # If either file has changed meanwhile, another program is using the two together.
    if not sizes or starts() != before:
        return False
    own = header_in(before[0])
    if own is None:
        return not log.exists()
    if not counts:
        # The first release, like other programs, writes to the first page only when the log's size changes.
        return own.pages not in sizes
    # The log is as it was before the first commit, or some of the commits have been moved into it already.
    return not counts[0] - 1 <= own.changes <= counts[-1]


def committed_frames(log: Path) -> Iterator[Frame]:
    """Yields the frames of the write-ahead log in order, without those of a commit that was never finished."""
    with suppress(FileNotFoundError), wal_of(log).open("rb") as file:
        salt = file.read(_WAL_HEADER_BYTES)[_SALT]
        commit: list[Frame] = []
        while len(frame := file.read(_FRAME_HEADER.size + PAGE_BYTES)) == _FRAME_HEADER.size + PAGE_BYTES:
            page_number, pages_after, own_salt = _FRAME_HEADER.unpack_from(frame)
            if own_salt != salt:
                return
            commit.append(Frame(page_number, frame[_FRAME_HEADER.size :], pages_after))
            if pages_after:
                yield from commit
                commit = []


def _start_of(path: Path, count: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(count)
    except FileNotFoundError:
        return b""


class FoundRow(NamedTuple):
    """A page does not say which table or index it belongs to, so that must be told from the values."""

    rowid: int | None
    """It is None for an entry of an index."""
    values: list[Value]


class Pages:
    """A log's pages in memory, as its own write-ahead log has left them. This process must have no connection to it."""

    def __init__(self, log: Path) -> None:
        self._file = log.read_bytes()
        self._newer = {} if has_foreign_wal(log) else {it.page_number: it.page for it in committed_frames(log)}
        self._numbers = {*range(1, -(-len(self._file) // PAGE_BYTES) + 1), *self._newer}
        self._chained: set[int] = set()
        """A page continues only one row. Remembering that keeps a damaged chain from going round for ever."""
        self.header = header_in(self._page(1)) if 1 in self._numbers else None

    def joined(self) -> bytearray:
        """Returns the log as one file that needs no write-ahead log, which is the kind that SQLite opens in memory."""
        whole = bytearray().join(self._page(number + 1) for number in range(len(self._numbers)))
        whole[_JOURNAL_MODE] = b"\1\1"
        return whole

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
        page = self._newer.get(number) or self._file[(number - 1) * PAGE_BYTES : number * PAGE_BYTES]
        return page.ljust(PAGE_BYTES, b"\0")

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
