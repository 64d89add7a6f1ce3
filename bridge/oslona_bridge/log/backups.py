"""Making a backup at the GM's request, and the backups that a data folder keeps."""

import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from shutil import rmtree

from pydantic import ValidationError

from oslona_bridge.basics.errors import NotFoundError, UserError, phrase, system_cause
from oslona_bridge.basics.fields import Model
from oslona_bridge.files.places import content_of, explained, opened_zip
from oslona_bridge.log.archives import (
    BACKUPS,
    MANIFEST_NAME,
    MOST_MANIFEST_BYTES,
    Manifest,
    Occasion,
    new_backup_path,
    write_backup,
)
from oslona_bridge.log.soundness import code_of
from oslona_bridge.storage.whole_files import PARTIAL_SUFFIX, retry_while_busy

ABANDONED_SECONDS = 24 * 3600
"""An unfinished file that is this old was left by a kill, or by a page that was closed while it sent a backup."""


class Backup(Model):
    name: str
    size: int
    """In bytes."""
    manifest: Manifest | None
    """It is None if the file is damaged, or is no backup that this version knows."""


def back_up(db: sqlite3.Connection, folder: Path, target: Path | None = None, occasion: Occasion = "request") -> Path:
    """Backs up an open log and its data folder, by default into that folder's own backups. Returns the file."""
    try:
        _delete_abandoned(folder)
        target = target or new_backup_path(folder, occasion)
        write_backup(db, folder, target, occasion)
    except OSError as error:
        raise UserError("backup_unwritable", path=target or folder / BACKUPS, cause=system_cause(error)) from None
    except sqlite3.Error as error:
        if code_of(error) not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        raise UserError("backup_unwritable", path=target, cause=phrase("disk_full")) from None
    return target


def kept_backups(folder: Path) -> list[Backup]:
    """Returns the data folder's backups, the newest first."""
    found = []
    for path in _files(folder):
        with suppress(FileNotFoundError):
            found.append(described(path))
    return sorted(found, key=lambda it: it.manifest.time if it.manifest else 0, reverse=True)


def described(path: Path) -> Backup:
    manifest = None
    with suppress(UserError, ValidationError), explained(), opened_zip(path) as root:
        manifest = Manifest.model_validate_json(content_of(root.child(MANIFEST_NAME), MOST_MANIFEST_BYTES))
    return Backup(name=path.name, size=path.stat().st_size, manifest=manifest)


def kept_backup(folder: Path, name: str) -> Path:
    """Returns one of the data folder's backups. The name is compared with those that are there, and is never a path."""
    for path in _files(folder):
        if path.name == name:
            return path
    raise NotFoundError("backup_gone", name=name)


def delete_backup(folder: Path, name: str) -> None:
    try:
        retry_while_busy(kept_backup(folder, name).unlink)
    except OSError as error:
        raise UserError("backup_not_deleted", name=name, cause=system_cause(error)) from None


def _files(folder: Path) -> list[Path]:
    return [path for path in (folder / BACKUPS).glob("*.zip") if path.is_file() and path.name.isprintable()]


def _delete_abandoned(folder: Path) -> None:
    for path in (folder / BACKUPS).glob(f"*{PARTIAL_SUFFIX}"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                rmtree(path) if path.is_dir() else path.unlink()
