"""Writing a backup, and finding those that a data folder keeps. Only the GM ever deletes one.

A backup is a zip of the log, the drafts of prepared scenes and the maps' pictures. The pairing file is left out,
because a backup may be passed on, and restoring one must not undo a revoked allowance. The model and its embeddings can
be fetched and worked out again.
"""

import sqlite3
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from shutil import rmtree
from typing import Literal

from pydantic import ValidationError

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import NotFoundError, UserError, phrase, system_cause
from oslona_bridge.basics.fields import Count, Model, Text
from oslona_bridge.files.places import content_of, explained, opened_zip
from oslona_bridge.log.schema import FILE_NAME, code_of
from oslona_bridge.storage.whole_files import PARTIAL_SUFFIX, dated_name, retry_while_busy, written_whole

FORMAT = 1
MANIFEST_NAME = "backup.json"
MOST_MANIFEST_BYTES = 2**20
BACKUPS, DRAFTS, PICTURES = "backups", "drafts", "pictures"
"""These are folders in the data folder. The last two have the same names in a backup."""

Occasion = Literal["request", "restore", "migration"]
"""A backup is made at the GM's request, or by itself before a restore or a migration."""
STEMS = {"request": "oslona-backup", "restore": "oslona-before-restore", "migration": "oslona-before-migration"}


class Manifest(Model):
    format: Count
    oslona: Text
    """The version that made the backup."""
    time: Count
    """Milliseconds since 1970, UTC."""
    occasion: Occasion
    decisions: Count
    drafts: Count
    pictures: Count


def new_backup_path(folder: Path, occasion: Occasion) -> Path:
    """Returns a free name among the backups that a data folder keeps."""
    (folder / BACKUPS).mkdir(parents=True, exist_ok=True)
    return dated_name(folder / BACKUPS, STEMS[occasion], ".zip")


def write_backup(db: sqlite3.Connection, folder: Path, target: Path, occasion: Occasion) -> Manifest:
    """Writes the log as it is at one moment, while others go on using it, with the files of its data folder.

    Neither a restore nor a migration takes a picture away, so the backups before those hold none.
    """
    with written_whole(target) as partial, zipfile.ZipFile(partial, "w", strict_timestamps=False) as archive:
        snapshot = partial.with_suffix(f".log{PARTIAL_SUFFIX}")
        try:
            db.execute("VACUUM INTO ?", (str(snapshot.absolute()),))
            decisions = _count_decisions(snapshot)
            archive.write(snapshot, FILE_NAME, zipfile.ZIP_DEFLATED, compresslevel=1)
        finally:
            snapshot.unlink(missing_ok=True)
        manifest = Manifest(
            format=FORMAT,
            oslona=VERSION,
            time=int(time.time() * 1000),
            occasion=occasion,
            decisions=decisions,
            drafts=sum(file.suffix == ".json" for file in _added(archive, folder, DRAFTS)),
            pictures=len(list(_added(archive, folder, PICTURES))) if occasion == "request" else 0,
        )
        archive.writestr(MANIFEST_NAME, manifest.model_dump_json())
    return manifest


def _count_decisions(snapshot: Path) -> int:
    with closing(sqlite3.connect(snapshot.absolute())) as db:
        return int(db.execute("SELECT count(*) FROM decisions").fetchone()[0])


def _added(archive: zipfile.ZipFile, folder: Path, name: str) -> Iterator[Path]:
    """Adds the files of a folder, and yields each. The running bridge may delete one meanwhile."""
    for file in sorted((folder / name).rglob("*")):
        if file.is_file() and not file.name.endswith(PARTIAL_SUFFIX.lstrip(".")):
            with suppress(FileNotFoundError):
                archive.write(file, file.relative_to(folder).as_posix())
                yield file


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
