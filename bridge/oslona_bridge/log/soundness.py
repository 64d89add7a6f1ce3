"""Telling a sound log from a damaged one.

SQLite checks its trees and indexes, but not the values in them. Those that are compressed have a checksum of their own,
and the others are held to what their readers expect.
"""

import sqlite3
import zlib
from collections.abc import Iterator

import orjson
from pydantic import FiniteFloat, ValidationError

from oslona_bridge.basics.fields import Count, DegreeName, Id, Model
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.engine.protocol.decisions import Override, Status
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.log.records import Review, Verdict
from oslona_bridge.log.schema import has_its_tables
from oslona_rules.scene.features import Action

MOST_UNPACKED_BYTES = 2 * MAX_BYTES
"""No scene that the bridge accepts is stored as more than this."""
_EVENTS: dict[object, type[Override | Review]] = {"override": Override, "review": Review}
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
        return has_its_tables(db) and _has_sound_trees(db) and _has_sound_values(db)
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
            if _EVENTS[kind].model_validate_json(text).decision != decision:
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


def _has_sound_trees(db: sqlite3.Connection) -> bool:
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
