"""Putting a backup in the place of the log, while a bridge may be using it.

A backup may come from anyone, so all of it is unpacked and checked before anything is replaced.
"""

import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import UserError, phrase_of, system_cause
from oslona_bridge.files.disk_and_zip import (
    ZIP_SIGNATURE,
    FileOrFolder,
    OnDisk,
    content_of,
    opened_zip,
    read_errors_in_words,
)
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.log import backups, schema
from oslona_bridge.log.backups import BACKUPS, DRAFTS, PICTURES, unpack_file
from oslona_bridge.log.database import DamagedLogError, back_up_first, connect, transaction, with_sound_log
from oslona_bridge.log.file_format import SQLITE_SIGNATURE, has_foreign_wal, wal_of
from oslona_bridge.log.rescue import copy_log, rescue
from oslona_bridge.log.schema import FILE_NAME, MIGRATIONS
from oslona_bridge.storage.data_folder import note_replacement
from oslona_bridge.storage.whole_files import partial_name, retry_while_busy, written_whole

_PLAIN_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)\b)\w+([.-]\w+)*", re.ASCII | re.IGNORECASE)
"""Oslona gives its files no other names. Any other might lead out of the folder, or be a device on Windows."""
_MOST_DEPTH = 3


class Unpacked(NamedTuple):
    """A sound log of today's version, with its drafts and pictures, laid out as a data folder is."""

    folder: Path
    decisions: int
    files: list[Path]
    """The drafts and the pictures, as paths from the folder."""


@contextmanager
def unpacked(source: Path, data_folder: Path, name: str) -> Iterator[Unpacked]:
    """Takes a backup, a copy of the log's file, or a copy of a whole data folder. `name` is what errors call it.

    It is unpacked inside the data folder, so that its files can be moved into place, and is deleted afterwards.
    """
    scratch = partial_name(data_folder / BACKUPS)
    try:
        try:
            with read_errors_in_words():
                signature = b"" if source.is_dir() else _signature_of(source)
            files = _unpack(source, signature, scratch)
            decisions = _checked(scratch / FILE_NAME)
        except UserError as error:
            raise UserError("not_restored", name=name, cause=phrase_of(error)) from None
        yield Unpacked(scratch, decisions, files)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _signature_of(file: Path) -> bytes:
    with OnDisk(file).open() as stream:
        signature = stream.read(len(SQLITE_SIGNATURE))
    if not signature.startswith((SQLITE_SIGNATURE, ZIP_SIGNATURE)):
        raise UserError("not_a_backup")
    return signature


def _unpack(source: Path, signature: bytes, scratch: Path) -> list[Path]:
    try:
        scratch.mkdir(parents=True)
    except OSError as error:
        raise UserError("backup_not_unpacked", cause=system_cause(error)) from None
    with read_errors_in_words():
        if signature.startswith(ZIP_SIGNATURE):
            with opened_zip(source, backups.MOST_BACKUP_BYTES) as root:
                return _unpack_zip(root, scratch)
        log = source if signature else source / FILE_NAME
        if not log.is_file():
            raise UserError("not_a_backup")
        copy_log(log, scratch / FILE_NAME)
        return [] if signature else _copy_folders(OnDisk(source, fence=source.resolve()), scratch)


def _unpack_zip(root: FileOrFolder, scratch: Path) -> list[Path]:
    # A GM who zips a data folder by hand gets that folder inside the zip.
    top = next((it for it in (root, *root.children()) if it.child(FILE_NAME).is_file()), None)
    if top is None:
        raise UserError("not_a_backup")
    if (manifest := top.child(backups.MANIFEST_NAME)).is_file():
        stated = dig(jsontext.parse(content_of(manifest, backups.MOST_MANIFEST_BYTES)), "format")
        if isinstance(stated, int) and stated > backups.FORMAT:
            raise UserError("backup_newer")
    log = scratch / FILE_NAME
    unpack_file(top.child(FILE_NAME), log)
    if (wal := top.child(wal_of(log).name)).is_file():
        unpack_file(wal, wal_of(log))
        if has_foreign_wal(log):
            wal_of(log).unlink()
    return _copy_folders(top, scratch)


def _copy_folders(top: FileOrFolder, scratch: Path) -> list[Path]:
    files = {path: file for name in (DRAFTS, PICTURES) for path, file in _files_under(top.child(name), Path(name))}
    for path, file in files.items():
        (scratch / path).parent.mkdir(parents=True, exist_ok=True)
        unpack_file(file, scratch / path)
    return list(files)


def _files_under(folder: FileOrFolder, path: Path) -> Iterator[tuple[Path, FileOrFolder]]:
    for child in folder.children():
        if _PLAIN_NAME.fullmatch(child.name):
            if child.is_file():
                yield path / child.name, child
            elif len(path.parts) < _MOST_DEPTH:
                yield from _files_under(child, path / child.name)


def _checked(log: Path) -> int:
    """Brings an unpacked log up to date, and returns the number of its decisions. It refuses all but a sound log."""
    try:
        with closing(connect(log)) as db:
            if schema.version_of(db) > len(MIGRATIONS):
                raise UserError("backup_newer")
            objects = db.execute("SELECT type, name FROM sqlite_master").fetchall()
            if not any(name in schema.tables_at(1) for _, name in objects):
                raise UserError("not_a_backup")
            # A view or a trigger is a program, and Oslona writes none.
            if schema.has_its_tables(db) and all(kind in ("table", "index") for kind, _ in objects):
                db.execute("BEGIN")
                schema.migrate(db, len(MIGRATIONS))
                db.execute("COMMIT")
                if schema.is_sound(db):
                    return schema.count_decisions(db)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if schema.code_of(error) in schema.CODES_OF_FULL_DISK:
            raise UserError("backup_not_unpacked", cause=system_cause(error)) from None
    raise UserError("backup_damaged")


class Restored(NamedTuple):
    decisions: int
    replaced: Path
    """The backup of the log and the drafts as they were just before."""
    damaged: Path | None
    """Where the log is kept, if it was damaged."""


def restore(backup: Unpacked, folder: Path) -> Restored:
    """Replaces the log's decisions and the drafts of the same scenes, and adds the pictures that are missing."""
    replace_rows, damaged = partial(_replace_rows, backup=backup, folder=folder), None
    try:
        replaced = with_sound_log(folder, replace_rows)
    except DamagedLogError:
        damaged = rescue(folder).kept_as
        replaced = with_sound_log(folder, replace_rows)
    try:
        # A draft goes first, since the bridge tidies away the files that no draft names.
        for path in sorted(backup.files, key=lambda it: len(it.parts)):
            if path.parts[0] != PICTURES or not (folder / path).exists():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                with written_whole(folder / path) as new:
                    retry_while_busy(partial((backup.folder / path).replace, new))
    except OSError as error:
        raise UserError("restored_in_part", path=folder / path, cause=system_cause(error), kept=replaced) from None
    finally:
        note_replacement(folder)
    return Restored(backup.decisions, replaced, damaged)


def _replace_rows(db: sqlite3.Connection, backup: Unpacked, folder: Path) -> Path:
    """Returns the backup of what was replaced.

    The rows are replaced and not the file, which Windows would refuse while a bridge has it open.
    """
    tables = schema.tables_at(len(MIGRATIONS))
    db.execute("ATTACH ? AS backup", (str((backup.folder / FILE_NAME).absolute()),))
    with transaction(db):
        replaced = back_up_first(folder, "restore")
        db.execute("PRAGMA defer_foreign_keys = ON")
        for table in reversed(tables):
            db.execute(f"DELETE FROM main.{table}")
        for table in tables:
            db.execute(f"INSERT INTO main.{table} SELECT * FROM backup.{table}")
    return replaced
