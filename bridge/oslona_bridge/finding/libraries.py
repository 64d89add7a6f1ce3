"""The libraries that run the model. They are the package's `find` extra, and are installed when first needed."""

import asyncio
import importlib
import re
import sys
from importlib.metadata import requires, version
from importlib.util import find_spec
from subprocess import DEVNULL, PIPE, STDOUT

from oslona_bridge.basics.errors import UserError

DOWNLOAD_BYTES = 100_000_000
"""Their wheels come to about this much. It varies with the system."""

_MODULES = ("cv2", "onnx", "onnxruntime", "safetensors")
_IN_EXTRA = re.compile(r"""(.+?)\s*;\s*extra == ['"]find['"]""")


def are_present() -> bool:
    importlib.invalidate_caches()
    return all(find_spec(name) for name in _MODULES)


def requirements() -> list[str]:
    return [found[1] for line in requires("oslona") or () if (found := _IN_EXTRA.fullmatch(line))]


def _pip_command() -> list[str]:
    if sys.prefix == sys.base_prefix or not find_spec("pip"):
        raise UserError("libraries_not_installable", requirements=" ".join(f'"{it}"' for it in requirements()))
    options = "--quiet", "--no-input", "--disable-pip-version-check", "--only-binary=:all:"
    # The running bridge has numpy open, and Windows would not let pip replace it.
    return [sys.executable, "-m", "pip", "install", *options, *requirements(), f"numpy=={version('numpy')}"]


async def install() -> None:
    """Installs them with pip, but only into a private environment, such as the one that run.py makes."""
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
