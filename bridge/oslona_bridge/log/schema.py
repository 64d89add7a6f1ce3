"""What a log holds: its tables, the values in them, the steps between its versions, and the check that it is sound.

SQLite checks its trees and indexes, but not the values in them. Those that are compressed have a checksum of their own,
and the others are held to what their readers expect.
"""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple

import orjson
from pydantic import AfterValidator, FiniteFloat, ValidationError

from oslona_bridge.basics.fields import Count, DegreeName, Id, Model, Text
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.engine.accounts import Account, with_told_share
from oslona_bridge.engine.asking import Case
from oslona_bridge.engine.protocol.decisions import Decision, Override, Reason, Status
from oslona_bridge.foundry.lenient import dig
from oslona_rules.scene.features import Action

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
    "-- No table changes. An event may now be a reason, which a reader of version 1 would take for damage.\n",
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


def count_decisions(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM decisions").fetchone()[0])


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


Verdict = Literal["right", "wrong"]


class Review(Model):
    """The GM's opinion of a decision, afterwards."""

    id: Id
    decision: Id
    time: Count
    verdict: Verdict | None = None
    note: Text = ""


class Record(Model):
    decision: Decision
    """The decision without its outcome, which `account` holds in full."""
    rules_version: int
    case: Case | None = None
    account: Annotated[Account, AfterValidator(with_told_share)] | None = None

    @property
    def degree(self) -> DegreeName | None:
        """The degree that the roll was made with. One that went unchecked has none, unless the GM had kept one."""
        question = self.decision.question
        return self.account.degree if self.account else question.kept if question else None

    @property
    def is_kept(self) -> bool:
        """Whether the roll was made with a degree that the GM had kept for the pair."""
        if self.account is None:
            return self.degree is not None
        return any(step.kind == "override" for step in self.account.steps)

    @property
    def ruled(self) -> DegreeName | None:
        """What the rules said by themselves, before any kept degree. It is None for a roll that went unchecked."""
        if self.account is None:
            return None
        before_kept = (step.degree for step, later in pairwise(self.account.steps) if later.kind == "override")
        return next(before_kept, self.account.degree)


MOST_UNPACKED_BYTES = 2 * MAX_BYTES
"""No scene that the bridge accepts is stored as more than this."""
Event = Override | Reason | Review
EVENTS: dict[object, type[Event]] = {"override": Override, "reason": Reason, "review": Review}
CODES_OF_FULL_DISK = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_CODES_OF_DAMAGE = (0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_TOOBIG)
"""The first is Python's own error for a text that is not UTF-8."""


class DecisionRow(Model):
    """What the readers of the table `decisions` rely on."""

    id: Id
    time: Count
    game: str
    scene: str
    combat: str | None
    round: Count | None
    status: Status
    action: Action
    user: str
    attacker: str
    target: str
    target_is_player: bool
    item: str
    ruled: DegreeName | None
    hidden: FiniteFloat | None
    close_call: bool
    obstacle: str | None
    obstacle_kind: str | None
    obstacle_name: str | None
    total: FiniteFloat | None
    against: FiniteFloat | None
    degree: DegreeName | None
    overridden: bool
    reason: str | None
    success: bool | None
    changed_outcome: bool
    verdict: Verdict | None
    note: str | None


def is_sound(db: sqlite3.Connection) -> bool:
    """Reads a whole log of today's version. An error that is no sign of damage, such as a lock, is raised."""
    try:
        return has_its_tables(db) and has_sound_trees(db) and _has_sound_values(db)
    except UnicodeDecodeError:
        # SQLite's message quotes the damaged name of a table.
        return False
    except sqlite3.Error as error:
        if code_of(error) in _CODES_OF_DAMAGE:
            return False
        raise


def code_of(error: Exception) -> int:
    """Returns SQLite's primary code for an error, or 0 if it has none."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def damaged_decisions(db: sqlite3.Connection) -> Iterator[int]:
    for row in db.execute("SELECT * FROM decisions"):
        try:
            DecisionRow.model_validate(dict(zip(row.keys(), row, strict=True)))
        except ValidationError:
            yield row["number"]


def damaged_events(db: sqlite3.Connection) -> Iterator[int]:
    for number, decision, kind, text in db.execute("SELECT number, decision, kind, json FROM events"):
        try:
            if EVENTS[kind].model_validate_json(text).decision != decision:
                yield number
        except (KeyError, ValidationError):
            yield number


def damaged_layouts(db: sqlite3.Connection) -> Iterator[str]:
    return (key for key, packed in db.execute("SELECT hash, json FROM layouts") if not _unpacked(packed))


def damaged_states(db: sqlite3.Connection) -> Iterator[int]:
    """Yields the number of each decision whose scene was kept, and can no longer be put together."""
    rows = db.execute(
        "SELECT number, state, layout IN (SELECT hash FROM layouts) FROM details"
        " WHERE state IS NOT NULL OR layout IS NOT NULL"
    )
    return (number for number, state, has_layout in rows if not (has_layout and _unpacked(state)))


def id_in(record: object) -> object:
    """Returns the id of the decision in a compressed record, or None if the record is damaged."""
    try:
        return dig(orjson.loads(_unpacked(record)), "decision", "id")
    except orjson.JSONDecodeError:
        return None


def has_sound_trees(db: sqlite3.Connection) -> bool:
    """Returns SQLite's own verdict, which it can give on a log of any version."""
    verdict = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
    return verdict == "ok" and not db.execute("PRAGMA foreign_key_check").fetchone()


def _has_sound_values(db: sqlite3.Connection) -> bool:
    records = db.execute(
        "SELECT decisions.id, record, title FROM decisions"
        " LEFT JOIN details USING (number) LEFT JOIN games ON games.id = game"
    )
    names = db.execute("SELECT name FROM names UNION ALL SELECT title FROM games")
    checks = damaged_decisions, damaged_events, damaged_layouts, damaged_states
    return (
        all(title is not None and id_in(record) == key for key, record, title in records)
        and all(isinstance(name, str) for (name,) in names)
        and all(next(check(db), None) is None for check in checks)
    )


def _unpacked(packed: object) -> bytes:
    """Returns no bytes for a value that fails its checksum, or that would unpack to something enormous."""
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(packed, MOST_UNPACKED_BYTES) if isinstance(packed, bytes) else b""
    except zlib.error:
        return b""
    return data if unpacker.eof else b""
