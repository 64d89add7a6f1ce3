"""Writing a backup, and finding those that a data folder keeps. Only the GM ever deletes one.

A backup is a zip of the log, the drafts of prepared scenes and the maps' pictures. The pairing file is left out,
because a backup may be passed on, and restoring one must not undo a revoked allowance. The model and its embeddings can
be fetched and worked out again.
"""

import shutil
import sqlite3
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

import orjson
from pydantic import ValidationError

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import NotFoundError, UserError, phrase, system_cause
from oslona_bridge.basics.fields import Count, Model, Text
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.files.disk_and_zip import FileOrFolder, content_of, opened_zip, read_errors_in_words
from oslona_bridge.log.schema import CODES_OF_FULL_DISK, FILE_NAME, code_of, count_decisions
from oslona_bridge.storage.whole_files import PARTIAL_SUFFIX, dated_name, partial_name, retry_while_busy, written_whole

FORMAT = 1
MANIFEST_NAME = "backup.json"
MOST_MANIFEST_BYTES = 2**20
MOST_BACKUP_BYTES = 8 * 2**30
"""A backup may unpack to this much. It is copied a piece at a time, and never held in memory."""
BACKUPS, DRAFTS, PICTURES = "backups", "drafts", "pictures"
"""These are folders in the data folder. The last two have the same names in a backup."""
ABANDONED_SECONDS = 24 * 3600
"""An unfinished file that is this old was left by a kill, or by a page that was closed while it sent a backup."""

Occasion = Literal["request", "restore", "migration", "prune", "discard"]
"""A backup is made at the GM's request, or by itself before the log or a draft loses anything."""

_WORK_IN_LOG = """
    SELECT 'decision', id FROM decisions UNION ALL SELECT 'event', id FROM events
    UNION ALL SELECT 'scene', id FROM decisions JOIN details USING (number) WHERE layout IS NOT NULL"""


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


class Backup(Model):
    name: str
    size: int
    """In bytes."""
    manifest: Manifest | None
    """It is None if the file is damaged, or is no backup that this version knows."""


class WrittenBackup(NamedTuple):
    path: Path
    earlier: Path | None
    """The new name of the backup that was at the path, if that holds something that this one lacks."""


def back_up(
    db: sqlite3.Connection, folder: Path, target: Path | None = None, occasion: Occasion = "request"
) -> WrittenBackup:
    """Backs up a sound log as it is at one moment, while others go on using it, with the files of its data folder.

    The target is a file, or a folder to put one in. By default it is the data folder's own backups.
    """
    earlier = None
    try:
        _delete_abandoned(folder)
        if target is None:
            (target := folder / BACKUPS).mkdir(exist_ok=True)
        if target.is_dir():
            stem = "oslona-backup" if occasion == "request" else f"oslona-before-{occasion}"
            target = dated_name(target, stem, ".zip")
        with written_whole(target) as partial:
            _write_zip(db, folder, partial, occasion)
            if target.exists() and _holds_more(target, partial):
                earlier = dated_name(target.parent, f"{target.stem}-until", target.suffix)
                retry_while_busy(lambda: target.rename(earlier))
    except (OSError, sqlite3.Error) as error:
        if isinstance(error, sqlite3.Error) and code_of(error) not in CODES_OF_FULL_DISK:
            raise
        cause = system_cause(error) if isinstance(error, OSError) else phrase("disk_full")
        is_asked_for = occasion == "request"
        raise UserError("backup_unwritable" if is_asked_for else "no_backup_first", path=target, cause=cause) from None
    return WrittenBackup(target, earlier)


def _write_zip(db: sqlite3.Connection, folder: Path, path: Path, occasion: Occasion) -> None:
    """No occasion takes a picture away, so only a backup that the GM asks for holds them."""
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as archive, _scratch_beside(path) as snapshot:
        db.execute("VACUUM INTO ?", (str(snapshot),))
        archive.write(snapshot, FILE_NAME, zipfile.ZIP_DEFLATED, compresslevel=1)
        with closing(sqlite3.connect(snapshot)) as copy:
            manifest = Manifest(
                format=FORMAT,
                oslona=VERSION,
                time=int(time.time() * 1000),
                occasion=occasion,
                decisions=count_decisions(copy),
                drafts=sum(file.suffix == ".json" for file in _added(archive, folder, DRAFTS)),
                pictures=len(list(_added(archive, folder, PICTURES))) if occasion == "request" else 0,
            )
        archive.writestr(MANIFEST_NAME, manifest.model_dump_json())


def _added(archive: zipfile.ZipFile, folder: Path, name: str) -> Iterator[Path]:
    """Adds the files of a folder, and yields each. The running bridge may delete one meanwhile."""
    for file in sorted((folder / name).rglob("*")):
        if file.is_file() and not file.name.endswith(PARTIAL_SUFFIX.lstrip(".")):
            with suppress(FileNotFoundError):
                archive.write(file, file.relative_to(folder).as_posix())
                yield file


def _holds_more(earlier: Path, later: Path) -> bool:
    """Returns whether one backup holds any work that another lacks. If that cannot be told, it is taken to."""
    try:
        with read_errors_in_words():
            return not _work_in(earlier) <= _work_in(later)
    except (UserError, sqlite3.Error):
        return True


def _work_in(backup: Path) -> set[tuple[str, str]]:
    """Returns the kind and name of each decision, kept scene, override, review and readable draft in a backup."""
    with opened_zip(backup, MOST_BACKUP_BYTES) as root, _scratch_beside(backup) as log:
        unpack_file(root.child(FILE_NAME), log)
        with closing(sqlite3.connect(log)) as db:
            work = set(db.execute(_WORK_IN_LOG))
        for draft in root.child(DRAFTS).children():
            with suppress(orjson.JSONDecodeError, FileNotFoundError):
                orjson.loads(content_of(draft, MAX_BYTES))
                work.add(("draft", draft.name))
    return work


def unpack_file(file: FileOrFolder, target: Path) -> None:
    with file.open() as stream, target.open("wb") as copy:
        shutil.copyfileobj(stream, copy)


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """Yields a name for a passing file on the backup's own disk, since the system's may be the one that is full."""
    scratch = partial_name(path.absolute().parent)
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def kept_backups(folder: Path) -> list[Backup]:
    """Returns the data folder's backups, the newest first."""
    found = []
    for path in _files(folder):
        with suppress(FileNotFoundError):
            found.append(described(path))
    return sorted(found, key=lambda it: it.manifest.time if it.manifest else 0, reverse=True)


def described(path: Path) -> Backup:
    manifest = None
    with suppress(UserError, ValidationError), read_errors_in_words(), opened_zip(path) as root:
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
                shutil.rmtree(path) if path.is_dir() else path.unlink()
