"""The weights of SAM 2.1 tiny: fetching them from their publisher, and knowing that a file holds them."""

import asyncio
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from typing import IO
from urllib.request import urlopen

from oslona_bridge.basics.causes import system_cause
from oslona_bridge.basics.errors import UserError
from oslona_bridge.finding.proposals import Progress

REPOSITORY = "facebook/sam2.1-hiera-tiny"
PAGE = f"https://huggingface.co/{REPOSITORY}"
FILE_NAME = "model.safetensors"
FILE_BYTES = 155_908_064
SHA256 = "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"
"""The heads were trained on exactly these weights, so no others will do."""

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
    try:
        with _written_whole(file) as target:
            if await _fetch(f"{host}/{REPOSITORY}/resolve/{_REVISION}/{FILE_NAME}", target, progress) != SHA256:
                raise UserError("download_damaged", page=PAGE)
    except OSError as error:
        raise UserError("file_unwritable", path=file, cause=system_cause(error)) from None


@contextmanager
def _written_whole(file: Path) -> Iterator[IO[bytes]]:
    """Yields a temporary file, which takes the file's place unless the block raises."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent, ignore_cleanup_errors=True) as folder:
        partial = Path(folder, file.name)
        with partial.open("wb") as target:
            yield target
        partial.replace(file)


async def _fetch(address: str, target: IO[bytes], progress: Progress) -> str:
    """Copies what the address holds, but no more than the weights' size, and returns its SHA-256."""
    digest, done = hashlib.sha256(), 0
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
            digest.update(chunk)
            done += await asyncio.to_thread(target.write, chunk)
            progress(min(1, done / FILE_BYTES))
    finally:
        # Closing waits for a read that is under way, which after a cancel may be a stalled one.
        asyncio.get_running_loop().run_in_executor(None, response.close)
    return digest.hexdigest()


def _unreachable(error: Exception) -> UserError:
    return UserError("download_failed", page=PAGE, cause=system_cause(error))
