"""Putting a backup in the place of the log, while a bridge may be using it."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.log.archives import PICTURES
from oslona_bridge.log.backups import back_up
from oslona_bridge.log.database import DamagedLogError, connect, transaction, with_sound_log
from oslona_bridge.log.rescue import rescue
from oslona_bridge.log.schema import FILE_NAME, MIGRATIONS, tables_at
from oslona_bridge.log.unpacking import Unpacked
from oslona_bridge.storage.whole_files import retry_while_busy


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
                retry_while_busy(partial((backup.folder / path).replace, folder / path))
    except OSError as error:
        raise UserError("restored_in_part", path=folder / path, cause=system_cause(error), kept=replaced) from None
    return Restored(backup.decisions, replaced, damaged)


def _replace_rows(db: sqlite3.Connection, backup: Unpacked, folder: Path) -> Path:
    """Returns the backup of what was replaced.

    The rows are replaced and not the file, which Windows would refuse while a bridge has it open. The lock is held
    from before that backup until the commit, so every roll is either in that backup or in the restored log.
    """
    tables = tables_at(len(MIGRATIONS))
    db.execute("ATTACH ? AS backup", (str((backup.folder / FILE_NAME).absolute()),))
    with transaction(db):
        with closing(connect(folder / FILE_NAME)) as unchanged:
            replaced = back_up(unchanged, folder, occasion="restore")
        db.execute("PRAGMA defer_foreign_keys = ON")
        for table in reversed(tables):
            db.execute(f"DELETE FROM main.{table}")
        for table in tables:
            db.execute(f"INSERT INTO main.{table} SELECT * FROM backup.{table}")
    return replaced
