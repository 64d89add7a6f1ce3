"""Copying the module into Foundry or into a zip, and telling whether Foundry's copy is current.

A copy may be told the `address` of the bridge that made it, so that it finds a bridge on any port with no typing.
"""

import json
import re
import tempfile
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.about import module_dir
from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.basics.fields import Model
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.storage.whole_files import retry_while_busy, write_whole

ID = "oslona"
MANIFEST = "module.json"
ADDRESS_FILE = "scripts/shared/bridge-address.mjs"

_copying = threading.Lock()
"""Two pages may install at once, and neither may see the other's half-written copy."""


class InstalledModule(Model):
    version: str | None
    """It is null if the module's manifest cannot be read."""
    is_current: bool
    """Whether installing would change nothing that matters."""


def installed_module(modules: Path, address: str) -> InstalledModule | None:
    """Returns what Foundry has of the module, or None if it has nothing."""
    target, version, is_current = modules / ID, None, False
    with _copying, suppress(OSError, UserError, UnicodeError):
        if not target.is_dir():
            return None
        manifest = jsontext.parse((target / MANIFEST).read_text("utf-8-sig"))
        version, files = dig(manifest, "version"), _files(address)
        # A release's manifest has addresses added to it, and Foundry may write it out afresh.
        ours = jsontext.parse(files.pop(MANIFEST))
        is_current = _is_the_source(target) or (
            all(dig(manifest, key) == value for key, value in ours.items())
            and all((target / name).read_bytes() == content for name, content in files.items())
        )
    return InstalledModule(version=version if isinstance(version, str) else None, is_current=is_current)


def copy_module(modules: Path, address: str | None = None) -> Path:
    """The new copy is written beside an older one, and takes its place only when it is whole."""
    target = modules / ID
    if _is_the_source(target):
        return target
    with _copying, explained_install(modules):
        modules.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".oslona-", dir=modules, ignore_cleanup_errors=True) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            for name, content in _files(address).items():
                write_whole(new / name, content)
            try:
                with suppress(FileNotFoundError):
                    retry_while_busy(lambda: target.rename(old))
                retry_while_busy(lambda: new.rename(target))
            except BaseException:
                with suppress(OSError):
                    old.rename(target)
                raise
    return target


def zip_module(file: Path | BinaryIO, address: str | None = None) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in _files(address).items():
            entry = zipfile.ZipInfo(f"{ID}/{name}")
            entry.external_attr = 0o100644 << 16  # A plain file that a host's web server may read.
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


@contextmanager
def explained_install(path: Path) -> Iterator[None]:
    """Turns a failure of the disk into an error that says what to do."""
    try:
        yield
    except OSError as error:
        raise UserError("install_unwritable", path=path, cause=system_cause(error)) from None


def _is_the_source(target: Path) -> bool:
    """A developer links Foundry's folder to the checkout."""
    return target.resolve() == module_dir().resolve()


def _files(address: str | None) -> dict[str, bytes]:
    """Returns the content of each of the module's files, by its path inside the module."""
    source = module_dir()
    paths = (path for path in sorted(source.rglob("*")) if path.is_file())
    files = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
    if address:
        files[ADDRESS_FILE] = re.sub(rb'"ws://[^"]*"', lambda _: json.dumps(address).encode(), files[ADDRESS_FILE])
    return files
