"""The header of the log's file, and the write-ahead log beside it, read without SQLite.

SQLite puts each commit into `log.sqlite3-wal`, and moves it into the log when the last connection closes. A kill leaves
that file behind. SQLite then applies it to whatever file has the log's name, and so ruins a backup that was copied
there meanwhile. The two are matched here by the count of changes on the log's first page, which every commit raises.

The formats are those of https://www.sqlite.org/fileformat2.html. Numbers are big-endian.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PAGE_BYTES = 4096
SQLITE_SIGNATURE = b"SQLite format 3\0"
HEADER_BYTES = 100
_WAL_HEADER_BYTES = 32
_SALT = slice(16, 24)
"""The frames that count repeat these bytes of the write-ahead log's header. Any after them are left from earlier."""
_FRAME_HEADER = struct.Struct(">II8s8x")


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
        # Version 0.1.0 and other programs write to the first page only when the log's size changes.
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
