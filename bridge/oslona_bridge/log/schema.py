"""The log's tables, and the steps from each version of them to the next."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from typing import NamedTuple

FILE_NAME = "log.sqlite3"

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


class Column(NamedTuple):
    name: str
    type: str
    is_rowid: bool


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Takes a log up to a version, inside the caller's transaction."""
    for script in MIGRATIONS[version_of(db) : version]:
        for statement in _statements(script):
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {version}")


@cache
def tables_at(version: int) -> dict[str, list[Column]]:
    """Returns the columns of each table that a log of this version has. A table comes after those it refers to."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        migrate(db, version)
        return _tables(db)


def has_its_tables(db: sqlite3.Connection) -> bool:
    """Returns whether a log has the tables that its version promises. A GM may have added others."""
    version, found = version_of(db), _tables(db)
    return tables_at(version).items() <= found.items() if version > 0 else version == 0 and not found


def _tables(db: sqlite3.Connection) -> dict[str, list[Column]]:
    tables: dict[str, list[Column]] = {}
    for table, name, kind, is_key in db.execute(
        "SELECT it.name, field.name, field.type, field.pk FROM sqlite_master AS it, pragma_table_info(it.name) AS field"
        " WHERE it.type = 'table' AND it.name NOT GLOB 'sqlite_*' ORDER BY it.rowid, field.cid"
    ):
        tables.setdefault(table, []).append(Column(name, kind, bool(is_key) and kind == "INTEGER"))
    return tables


def _statements(script: str) -> Iterator[str]:
    """Python's `executescript` would commit the transaction that is open, so a script is run a statement at a time."""
    statement = ""
    for part in script.split(";"):
        statement += f"{part};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
