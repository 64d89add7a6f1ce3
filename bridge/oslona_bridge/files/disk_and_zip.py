"""Files and folders that are read in the same way on the disk and inside a zip. Nothing here writes."""

import errno
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import SEEK_END, BytesIO
from math import inf
from pathlib import Path
from typing import IO, Protocol

from oslona_bridge.basics.errors import UserError, system_cause

ZIP_SIGNATURE = b"PK\x03\x04"
MOST_ZIP_ENTRIES = 100_000
MOST_ZIP_INDEX_BYTES = 20 * 2**20
MOST_ZIP_GROWTH = 100
"""A zip may unpack to this many times its own size. Scenes grow about twentyfold, and pictures not at all."""
SMALL_ZIP_BYTES = 32 * 2**20
"""A zip that unpacks to less than this is read however much it grows."""
_ZIP_END_BYTES = 2**16 + 128
"""The records that end a zip lie in this many of its last bytes, since a comment may follow them."""


class FileOrFolder(Protocol):
    """It is on the disk or inside a zip, and need not exist."""

    @property
    def name(self) -> str: ...

    def is_file(self) -> bool: ...

    def is_dir(self) -> bool: ...

    def child(self, name: str) -> "FileOrFolder": ...

    def children(self) -> "list[FileOrFolder]": ...

    def size(self) -> int: ...

    def open(self) -> IO[bytes]: ...


@dataclass(frozen=True)
class OnDisk:
    path: Path
    fence: Path | None = None
    """A resolved folder. If it is given, whatever a link leads to outside it is taken not to exist."""

    @property
    def name(self) -> str:
        return self.path.name

    def is_file(self) -> bool:
        return self.path.is_file() and self._is_inside_fence()

    def is_dir(self) -> bool:
        return self.path.is_dir() and self._is_inside_fence()

    def child(self, name: str) -> FileOrFolder:
        return OnDisk(self.path / name, self.fence)

    def children(self) -> list[FileOrFolder]:
        return [OnDisk(path, self.fence) for path in sorted(self.path.iterdir())] if self.is_dir() else []

    def size(self) -> int:
        return self.path.stat().st_size

    def open(self) -> IO[bytes]:
        # Opening a named pipe would wait for ever.
        if not self.is_file():
            raise FileNotFoundError(errno.ENOENT, self.name)
        return self.path.open("rb")

    def _is_inside_fence(self) -> bool:
        return self.fence is None or self.path.resolve().is_relative_to(self.fence)


@dataclass
class InZip:
    archive: zipfile.ZipFile
    name: str
    entry: zipfile.ZipInfo | None = None
    inside: dict[str, "InZip"] = field(default_factory=dict)

    def is_file(self) -> bool:
        return self.entry is not None

    def is_dir(self) -> bool:
        return bool(self.inside)

    def child(self, name: str) -> FileOrFolder:
        return self.inside.get(name) or InZip(self.archive, name)

    def children(self) -> list[FileOrFolder]:
        return [self.inside[name] for name in sorted(self.inside)]

    def size(self) -> int:
        return self.entry.file_size if self.entry else 0

    def open(self) -> IO[bytes]:
        if self.entry is None:
            raise FileNotFoundError(errno.ENOENT, self.name)
        return self.archive.open(self.entry)


def zip_root(source: Path | bytes, name: str) -> FileOrFolder:
    """Returns the top folder of a zip, which is never unpacked. One that would be enormous is refused by its index."""
    return _top_folder(_archive(source), name, len(source) if isinstance(source, bytes) else source.stat().st_size)


@contextmanager
def opened_zip(path: Path, most_bytes: float = inf) -> Iterator[FileOrFolder]:
    """As `zip_root`, but it closes the file afterwards, so that Windows lets it be deleted."""
    with _archive(path) as archive:
        yield _top_folder(archive, path.name, path.stat().st_size, most_bytes)


def _archive(source: Path | bytes) -> zipfile.ZipFile:
    """Python reads a zip's whole index as it opens it, into ten times the memory, so its size is looked at first."""
    with BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        file.seek(max(0, file.seek(0, SEEK_END) - _ZIP_END_BYTES))
        end = file.read()
    # The last record states the size, unless the zip has the 64-bit record that comes just before its locator.
    last = end.rfind(b"PK\x05\x06", 0, len(end) - 18)
    is_wide = last >= 76 and end[last - 20 : last - 16] == b"PK\x06\x07"
    stated = end[last - 36 : last - 28] if is_wide else end[last + 12 : last + 16]
    if last >= 0 and int.from_bytes(stated, "little") > MOST_ZIP_INDEX_BYTES:
        raise UserError("zip_too_large")
    return zipfile.ZipFile(BytesIO(source) if isinstance(source, bytes) else source)


def _top_folder(archive: zipfile.ZipFile, name: str, packed_bytes: int, most_bytes: float = inf) -> FileOrFolder:
    entries = [entry for entry in archive.infolist() if entry.filename and not entry.is_dir()]
    most_bytes = min(most_bytes, max(SMALL_ZIP_BYTES, MOST_ZIP_GROWTH * packed_bytes))
    if len(entries) > MOST_ZIP_ENTRIES or sum(entry.file_size for entry in entries) > most_bytes:
        raise UserError("zip_too_large")
    # Python holds an entry to the size that the index states only for these two methods. Bit 0 means a password.
    if any(it.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or it.flag_bits & 1 for it in entries):
        raise UserError("zip_unsupported")
    if any(not 0 <= it.header_offset < packed_bytes for it in entries):
        raise UserError("zip_damaged")
    root, places = InZip(archive, name), 0
    for entry in entries:
        place = root
        # Windows PowerShell writes backslashes.
        for part in entry.filename.replace("\\", "/").split("/"):
            if part not in ("", "."):
                places += part not in place.inside
                place = place.inside.setdefault(part, InZip(archive, part))
        place.entry = entry
        if places > 2 * MOST_ZIP_ENTRIES:
            raise UserError("zip_too_large")
    return root


def below(folder: FileOrFolder, path: str) -> FileOrFolder | None:
    """Returns the place that a path from a GM's file names, or None unless the path plainly leads down from the folder.

    That rules out `..`, a URL, a drive, a network share and a Windows stream. One leading slash is let pass, since
    Foundry takes it to mean the same folder.
    """
    parts = [part for part in path.replace("\\", "/").removeprefix("/").removesuffix("/").split("/") if part != "."]
    # Windows drops the dots and spaces that end a name, so ".. " would climb too.
    if not parts or any(not part.rstrip(". ") or ":" in part or not part.isprintable() for part in parts):
        return None
    for part in parts:
        folder = folder.child(part)
    return folder


def content_of(file: FileOrFolder, most_bytes: int) -> bytes:
    """Returns a whole file. One that is too large is refused before any of it is read."""
    with file.open() as stream:
        size = file.size()
        if size > most_bytes:
            raise UserError("file_too_large", megabytes=most_bytes // 2**20)
        return stream.read(size)


@contextmanager
def read_errors_in_words() -> Iterator[None]:
    """Turns whatever goes wrong in reading a place into an error for the user."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError):
        raise UserError("zip_damaged") from None
    except OSError as error:
        raise UserError("file_unopenable", cause=system_cause(error)) from None
