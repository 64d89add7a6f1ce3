"""The weights of SAM 2.1 tiny: fetching them from their publisher, and knowing that a file holds them."""

import asyncio
import hashlib
import os
import tempfile
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from oslona_bridge.basics.about import PACKAGE
from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.finding.proposals import Progress

REPOSITORY = "facebook/sam2.1-hiera-tiny"
PAGE = f"https://huggingface.co/{REPOSITORY}"
FILE_NAME = "model.safetensors"
FILE_BYTES = 155_908_064
SHA256 = "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"
"""The heads were trained on exactly these weights, so no others will do."""
BUNDLED_FOLDER = PACKAGE / "weights"
"""The download for Windows brings the weights here. No other install has this folder."""

_REVISION = "de431c4043854a71d8101e17995dfe596bf101a5"
_CHUNK_BYTES = 2**20
_SILENT_SECONDS = 60


def is_present(file: Path) -> bool:
    """Returns whether the file is there at its full size. It is quick, and `verify` is thorough."""
    try:
        return file.stat().st_size == FILE_BYTES
    except OSError:
        return False


def verify(file: Path) -> None:
    try:
        with file.open("rb") as opened:
            digest = hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError as error:
        raise UserError("weights_unreadable", path=file, cause=system_cause(error)) from None
    if digest != SHA256:
        raise UserError("weights_damaged", path=file, page=PAGE)


async def download(file: Path, progress: Progress) -> None:
    """Fetches the weights. The file appears only once it is whole and right, so cancelling leaves nothing behind."""
    # Hugging Face's own tools take a mirror's address from this variable too.
    host = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    address = f"{host}/{REPOSITORY}/resolve/{_REVISION}/{FILE_NAME}"
    partial = _PartialFile(file)
    # One thread does all that touches the file, so the clearing up after a cancel waits for a write under way.
    disk, loop = ThreadPoolExecutor(1), asyncio.get_running_loop()
    try:
        await loop.run_in_executor(disk, partial.open)
        await _fetch(address, lambda chunk: loop.run_in_executor(disk, partial.write, chunk), progress)
        await loop.run_in_executor(disk, partial.finish)
    except OSError as error:
        raise UserError("file_unwritable", path=file, cause=system_cause(error)) from None
    finally:
        cleared = loop.run_in_executor(disk, partial.clear_up)
        disk.shutdown(wait=False)
        await asyncio.shield(cleared)


class _PartialFile:
    """A temporary file, which takes the place of the weights if it comes to hold them."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._digest = hashlib.sha256()
        self._opened = ExitStack()

    def open(self) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        folder = tempfile.TemporaryDirectory(dir=self._file.parent, ignore_cleanup_errors=True)
        self._path = Path(self._opened.enter_context(folder), self._file.name)
        self._target = self._opened.enter_context(self._path.open("wb"))

    def write(self, chunk: bytes) -> None:
        self._digest.update(chunk)
        self._target.write(chunk)

    def finish(self) -> None:
        if self._digest.hexdigest() != SHA256:
            raise UserError("download_damaged", page=PAGE)
        self._target.close()
        self._path.replace(self._file)

    def clear_up(self) -> None:
        # On a full disk closing fails as the last write did, and that has been reported.
        with suppress(OSError):
            self._opened.close()


async def _fetch(address: str, write: Callable[[bytes], Awaitable[None]], progress: Progress) -> None:
    """Passes on what the address holds, but no more than the weights' size."""
    done = 0
    try:
        response = await asyncio.to_thread(urlopen, address, timeout=_SILENT_SECONDS)
    except (OSError, HTTPException, ValueError) as error:
        raise _unreachable(error) from None
    try:
        while done < FILE_BYTES:
            try:
                chunk = await asyncio.to_thread(response.read, _CHUNK_BYTES)
            except (OSError, HTTPException) as error:
                raise _unreachable(error) from None
            if not chunk:
                break
            await write(chunk)
            done += len(chunk)
            progress(min(1, done / FILE_BYTES))
    finally:
        # Closing waits for a read that is under way, which after a cancel may be a stalled one.
        asyncio.get_running_loop().run_in_executor(None, response.close)


def _unreachable(error: Exception) -> UserError:
    return UserError("download_failed", page=PAGE, cause=system_cause(error))
