"""Getting the model onto this computer: the weights of its two networks, and the libraries that run them.

The weights come from their publisher. The libraries are the package's `find` extra, and come from PyPI.
"""

import asyncio
import hashlib
import importlib
import os
import re
import ssl
import sys
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse
from importlib.metadata import requires, version
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from urllib.request import urlopen

import truststore

from oslona_bridge.basics.about import PACKAGE
from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.storage.whole_files import write_whole

PUBLISHER = "facebook"
PUBLISHER_PAGE = f"https://huggingface.co/{PUBLISHER}"


@dataclass(frozen=True, slots=True)
class PublishedWeights:
    """The heads were trained on exactly these weights, so no others will do."""

    name: str
    repository: str
    revision: str
    file: str
    """The name that it is kept under. Its publisher calls each `model.safetensors`."""
    size: int
    sha256: str

    @property
    def page(self) -> str:
        return f"{PUBLISHER_PAGE}/{self.repository}"

    def is_in(self, folder: Path) -> bool:
        """Returns whether the file is there at its full size. It is quick, and `verified_in` is thorough."""
        try:
            return (folder / self.file).stat().st_size == self.size
        except OSError:
            return False

    def verified_in(self, folder: Path) -> Path:
        file = folder / self.file
        try:
            with file.open("rb") as opened:
                digest = hashlib.file_digest(opened, "sha256").hexdigest()
        except OSError as error:
            raise UserError("weights_unreadable", path=file, cause=system_cause(error)) from None
        if digest != self.sha256:
            raise UserError("weights_damaged", path=file, page=self.page)
        return file


SAM = PublishedWeights(
    name="SAM 2.1 tiny",
    repository="sam2.1-hiera-tiny",
    revision="de431c4043854a71d8101e17995dfe596bf101a5",
    file="model.safetensors",
    size=155_908_064,
    sha256="48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
)
DINO = PublishedWeights(
    name="DINOv2 small",
    repository="dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    file="dinov2-small.safetensors",
    size=88_249_960,
    sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)
ALL_WEIGHTS = SAM, DINO
BUNDLED_FOLDER = PACKAGE / "weights"
"""The download for Windows brings the weights here. No other install has this folder."""
LIBRARIES_BYTES = 100_000_000
"""Their wheels come to about this much. It varies with the system."""

_CHUNK_BYTES = 2**20
_SILENT_SECONDS = 60
_MODULES = ("cv2", "onnx", "onnxruntime", "safetensors")
_IN_EXTRA = re.compile(r"""(.+?)\s*;\s*extra == ['"]find['"]""")


def check_own_folder(folder: Path | None) -> None:
    """Refuses a user's own folder of weights that holds none of them. What it lacks besides can be downloaded."""
    if folder and not any(it.is_in(folder) for it in ALL_WEIGHTS):
        raise UserError("weights_not_in_folder", path=folder / SAM.file, page=SAM.page)


async def download_weights(weights: PublishedWeights, folder: Path, progress: Callable[[int], None]) -> None:
    """The file is written only once all of it has come and is right, so a cancel or a kill leaves nothing behind.

    `progress` is told how many bytes have come.
    """
    try:
        await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
        content = await _fetch_weights(weights, progress)
        if (await asyncio.to_thread(hashlib.sha256, content)).hexdigest() != weights.sha256:
            raise UserError("download_damaged", page=weights.page)
        await asyncio.to_thread(write_whole, folder / weights.file, content)
    except OSError as error:
        raise UserError("file_unwritable", path=folder / weights.file, cause=system_cause(error)) from None


async def _fetch_weights(weights: PublishedWeights, progress: Callable[[int], None]) -> bytes:
    """Returns what the publisher sends, but no more than about the weights' size."""
    content = BytesIO()
    try:
        response = await asyncio.to_thread(_request_weights, weights)
        try:
            while content.tell() < weights.size and (chunk := await asyncio.to_thread(response.read, _CHUNK_BYTES)):
                content.write(chunk)
                progress(min(content.tell(), weights.size))
        finally:
            # Closing waits for a read that is under way, which after a cancel may be a stalled one.
            asyncio.get_running_loop().run_in_executor(None, response.close)
    except (OSError, HTTPException, ValueError) as error:
        raise UserError("download_failed", page=weights.page, cause=system_cause(error)) from None
    return content.getvalue()


def _request_weights(weights: PublishedWeights) -> HTTPResponse:
    # Hugging Face's own tools take a mirror's address from this variable too.
    host = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    address = f"{host}/{PUBLISHER}/{weights.repository}/resolve/{weights.revision}/model.safetensors"
    # python.org's build for macOS has no root certificates of its own, so the system checks the server's.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    response: HTTPResponse = urlopen(address, timeout=_SILENT_SECONDS, context=context)
    return response


def has_libraries() -> bool:
    importlib.invalidate_caches()
    return all(find_spec(name) for name in _MODULES)


def _requirements() -> list[str]:
    return [found[1] for line in requires("oslona") or () if (found := _IN_EXTRA.fullmatch(line))]


def _pip_command() -> list[str]:
    if sys.prefix == sys.base_prefix or not find_spec("pip"):
        raise UserError("libraries_not_installable", requirements=" ".join(f'"{it}"' for it in _requirements()))
    options = "--quiet", "--no-input", "--disable-pip-version-check", "--only-binary=:all:"
    # The running bridge has numpy open, and Windows would not let pip replace it.
    return [sys.executable, "-m", "pip", "install", *options, *_requirements(), f"numpy=={version('numpy')}"]


async def install_libraries() -> None:
    """Installs the libraries with pip, but only into a private environment, such as the one that run.py makes."""
    command = await asyncio.to_thread(_pip_command)
    pip = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT)
    try:
        printed, _ = await pip.communicate()
    except asyncio.CancelledError:
        pip.terminate()
        await pip.wait()
        raise
    if pip.returncode:
        last_line = printed.decode(errors="replace").strip().rpartition("\n")[2]
        raise UserError("libraries_failed", text=last_line)
