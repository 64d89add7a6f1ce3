"""Files on a socket. They travel in parts, so that no single message holds up the questions behind it.

A part is a binary frame: a message's JSON, a zero byte, and the part's bytes. A call that takes a file is made once for
each part, and does its work at the last. A call that returns a `Download` is answered with one such frame for each
part, and then with its reply. Only `picture.put`, which other programs use, carries its parts as base64 instead.
"""

import asyncio
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated

from pydantic import Strict

from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.basics.fields import Count, Model, Text

BYTES_FOLLOW = b"\0"
"""It cannot occur in JSON."""
PART_BYTES = 2**20
MOST_BYTES_IN_MEMORY = 200 * 2**20
"""Every picture and scene file is smaller, so those open even when the disk is full."""


class FilePart(Model):
    """The parts come in order, and offset 0 begins a file."""

    name: Text
    """The file's name in the browser."""
    size: Count
    """The length of the whole file in bytes."""
    offset: Count
    data: Annotated[bytes, Strict()]


class Upload:
    """Gathers the parts of one file after another. A very large one waits in a nameless file in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._name = ""
        self._file: IO[bytes] = BytesIO()

    async def add(self, name: str, size: int, offset: int, data: bytes) -> IO[bytes] | None:
        """Returns the whole file once its last part has come."""
        if offset == 0:
            self._name = name
            self._file = SpooledTemporaryFile(MOST_BYTES_IN_MEMORY, dir=str(self._folder))  # noqa: SIM115
        if name != self._name or offset != self._file.tell() or offset + len(data) > size:
            raise UserError("part_out_of_order")
        try:
            await asyncio.to_thread(self._file.write, data)
        except OSError as error:
            raise UserError("file_not_received", path=self._folder, cause=system_cause(error)) from None
        if self._file.tell() < size:
            return None
        whole, self._file = self._file, BytesIO()
        whole.seek(0)
        return whole


@dataclass(frozen=True)
class Download:
    """A file that a call returns. The connection closes it."""

    file: IO[bytes]
    size: int
    media_type: str

    @classmethod
    def of(cls, data: bytes, media_type: str = "application/octet-stream") -> "Download":
        return cls(BytesIO(data), len(data), media_type)
