"""The log's file: its schema, its versions, and what can go wrong with it."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from oslona_bridge.basics.causes import system_cause
from oslona_bridge.basics.errors import UserError
from oslona_bridge.log.searching import has_words

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

FILE_NAME = "log.sqlite3"
_PARTS = ("", "-wal", "-shm")
"""The endings of the log's own file, and of the two that SQLite keeps beside it while it is open."""
BUSY_SECONDS = 2.0

MIGRATIONS = [
    """
    CREATE TABLE games (id TEXT PRIMARY KEY, title TEXT NOT NULL);
    CREATE TABLE names (kind TEXT NOT NULL, name TEXT NOT NULL, game TEXT NOT NULL, PRIMARY KEY (kind, name, game));
    CREATE TABLE layouts (hash TEXT PRIMARY KEY, json BLOB NOT NULL);
    CREATE TABLE decisions (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        time INTEGER NOT NULL,
        game TEXT NOT NULL,
        scene TEXT NOT NULL,
        combat TEXT,
        round INTEGER,
        status TEXT NOT NULL,
        action TEXT NOT NULL,
        user TEXT NOT NULL,
        attacker TEXT NOT NULL,
        target TEXT NOT NULL,
        target_is_player INTEGER NOT NULL,
        item TEXT NOT NULL,
        ruled TEXT,
        hidden REAL,
        close_call INTEGER NOT NULL,
        obstacle TEXT,
        obstacle_kind TEXT,
        obstacle_name TEXT,
        total REAL,
        against REAL,
        degree TEXT,
        overridden INTEGER NOT NULL DEFAULT 0,
        reason TEXT,
        success INTEGER,
        changed_outcome INTEGER NOT NULL DEFAULT 0,
        verdict TEXT,
        note TEXT
    );
    CREATE INDEX decisions_by_time ON decisions (time, number);
    CREATE INDEX decisions_by_game ON decisions (game, time, number);
    CREATE TABLE details (
        number INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
        record BLOB NOT NULL,
        layout TEXT REFERENCES layouts,
        state BLOB
    );
    CREATE INDEX details_by_layout ON details (layout);
    CREATE TABLE events (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        decision TEXT NOT NULL,
        time INTEGER NOT NULL,
        kind TEXT NOT NULL,
        json TEXT NOT NULL
    );
    CREATE INDEX events_by_decision ON events (decision);
    """,
]
"""The script at index N takes a log from version N to N + 1. A released script never changes."""


class LogError(UserError):
    pass


class DamagedLogError(LogError):
    pass


def with_log(folder: Path, work: Work[T]) -> T:
    """Does the work on a connection of its own, in the calling thread. Transactions are the work's own business."""
    with closing(_connect(folder)) as db:
        try:
            return work(db)
        except sqlite3.Error as error:
            raise explained(error, folder) from None


def _connect(folder: Path) -> sqlite3.Connection:
    """Creates the log or brings it up to date."""
    path = folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if path.exists() and _version(path) > len(MIGRATIONS):
            raise LogError("log_newer", path=path)
        db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            _prepare(db)
        except BaseException:
            db.close()
            raise
    except (sqlite3.Error, OSError) as error:
        raise explained(error, folder) from None
    return db


def _version(path: Path) -> int:
    """Returns the format's version. It only reads, so not even a checkpoint touches a log that is refused."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=BUSY_SECONDS)) as db:
        return int(db.execute("PRAGMA user_version").fetchone()[0])


def _prepare(db: sqlite3.Connection) -> None:
    db.row_factory = sqlite3.Row
    db.create_function("has_words", -1, has_words, deterministic=True)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
    version = db.execute("PRAGMA user_version").fetchone()[0]
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")


def explained(error: sqlite3.Error | OSError, folder: Path) -> LogError:
    """Returns the error that tells a GM what is wrong with the log and what to do."""
    path, code = folder / FILE_NAME, getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return DamagedLogError("log_damaged", path=path)
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return LogError("log_locked", path=path)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return LogError("log_disk_full", path=path)
    return LogError("log_unusable", path=path, cause=system_cause(error))


def identity(folder: Path) -> tuple[int, int] | None:
    """Returns a value that changes when the log's file is replaced by another, or None if there is no such file."""
    try:
        status = (folder / FILE_NAME).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def is_part_of_log(path: Path, folder: Path) -> bool:
    return path.resolve() in {(folder / f"{FILE_NAME}{suffix}").resolve() for suffix in _PARTS}


def set_aside(folder: Path) -> Path:
    """Gives a damaged log a name of its own, so that a new one can begin, and returns that name."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    kept, number = folder / f"log-damaged-{stamp}.sqlite3", 1
    while kept.exists():
        number += 1
        kept = folder / f"log-damaged-{stamp}-{number}.sqlite3"
    for suffix in _PARTS:
        if (part := folder / f"{FILE_NAME}{suffix}").exists():
            part.rename(f"{kept}{suffix}")
    return kept
