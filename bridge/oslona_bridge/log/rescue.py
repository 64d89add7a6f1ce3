"""Making a sound log out of all that can still be read in a damaged one."""

import shutil
import sqlite3
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from oslona_bridge.basics.fields import DEGREES
from oslona_bridge.engine.protocol.decisions import Decision, Named, Party, Roll
from oslona_bridge.log import database, schema, writing
from oslona_bridge.log.database import COMPANIONS, DamagedLogError, Work, connect
from oslona_bridge.log.file_format import PAGE_BYTES, FoundRow, Pages, Value, has_foreign_wal, wal_of
from oslona_bridge.log.reading import record_in
from oslona_bridge.log.schema import FILE_NAME, MIGRATIONS, Column, DecisionRow, Record
from oslona_bridge.storage.whole_files import dated_name, retry_while_busy, written_whole
from oslona_rules.ruling.engine import RULES_VERSION

UNKNOWN_GAME = "?"
_KEPT_STEM, _KEPT_SUFFIX = "log-damaged", ".sqlite3"
_TYPES: dict[str, tuple[type, ...]] = {"INTEGER": (int,), "REAL": (int, float), "TEXT": (str,), "BLOB": (bytes,)}


class Rescued(NamedTuple):
    kept_as: Path
    """The damaged file, as it was."""
    decisions: int


def rescue(folder: Path) -> Rescued:
    """Keeps the damaged log under a name of its own, and puts what can be read of it in its place.

    The folder has one of the two for its log at every moment, so a kill in the middle loses nothing.
    """
    log, kept = folder / FILE_NAME, dated_name(folder, _KEPT_STEM, _KEPT_SUFFIX)
    with database.gate_of(folder).alone():
        try:
            with written_whole(log) as new:
                copy_log(log, kept)
                with closing(connect(new)) as db:
                    decisions = _rebuild(Pages(kept), db)
                for companion in filter(Path.exists, (Path(f"{log}{suffix}") for suffix in COMPANIONS)):
                    retry_while_busy(companion.unlink)
        except (OSError, sqlite3.Error) as error:
            # The copy goes, or each new try would leave one more. It stays if it alone has the write-ahead log.
            if wal_of(log).exists() or not wal_of(kept).exists():
                for copy in (kept, wal_of(kept)):
                    with suppress(OSError):
                        copy.unlink()
            raise database.log_error(error, folder) from None
    return Rescued(kept, decisions)


def last_damaged(folder: Path) -> Path | None:
    """Returns the file that the latest rescue kept, unless the GM has deleted it."""
    return max(folder.glob(f"{_KEPT_STEM}-*{_KEPT_SUFFIX}"), key=lambda path: path.stem, default=None)


def read_log(folder: Path, work: Work[None]) -> None:
    """Does work that only reads, even on a log that is damaged. Such a log is left as it is.

    After work on what could be read of a damaged log, it raises DamagedLogError, as that may not have been all.
    """
    try:
        database.with_sound_log(folder, work, only_reads=True)
    except DamagedLogError:
        with closing(connect(None)) as db:
            _rebuild(database.pages_of(folder), db)
            work(db)
        raise


def copy_log(log: Path, copy: Path) -> None:
    """Copies a log that this process has no connection to, with the commits that a kill has left beside it."""
    with written_whole(copy) as partial:
        shutil.copyfile(log, partial)
    if not has_foreign_wal(log):
        with suppress(FileNotFoundError), written_whole(wal_of(copy)) as partial:
            shutil.copyfile(wal_of(log), partial)


def _rebuild(pages: Pages, db: sqlite3.Connection) -> int:
    """Fills an empty database from the pages of a damaged log, and returns the number of its decisions."""
    stated = pages.header.version if pages.header else 0
    version = stated if 0 < stated <= len(MIGRATIONS) else len(MIGRATIONS)
    db.executescript(f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = MEMORY; BEGIN")
    schema.migrate(db, version)
    games = _store(db, pages.rows(), schema.tables_at(version))
    schema.migrate(db, len(MIGRATIONS))
    _drop_damaged_values(db)
    _match_records_to_rows(db, games)
    # A game whose title is lost is called by its id.
    db.execute("INSERT OR IGNORE INTO games (id, title) SELECT DISTINCT game, game FROM decisions")
    writing.match_filters_to_decisions(db)
    db.execute("COMMIT")
    return schema.count_decisions(db)


def _store(db: sqlite3.Connection, rows: Iterable[FoundRow], tables: dict[str, list[Column]]) -> dict[int, str]:
    """Puts each row into the table that it fits, and returns the game of each decision as an index has it."""
    games = {}
    for row in rows:
        if row.rowid is None:
            match row.values:
                case [str(game), int(_time), int(number), int(_rowid)]:
                    games[number] = game
            continue
        for table, columns in tables.items():
            if len(columns) == len(row.values) and all(map(_fits, row.values, columns)):
                values = [row.rowid if it.is_rowid else value for it, value in zip(columns, row.values, strict=True)]
                # A row with a value missing is ignored like one that is there already.
                db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(values))})", values)
    return games


def _fits(value: Value, column: Column) -> bool:
    return value is None or (not column.is_rowid and isinstance(value, _TYPES[column.type]))


def _drop_damaged_values(db: sqlite3.Connection) -> None:
    for damaged_keys, statement in (
        (schema.damaged_decisions, "DELETE FROM decisions WHERE number = ?"),
        (schema.damaged_events, "DELETE FROM events WHERE number = ?"),
        (schema.damaged_layouts, "DELETE FROM layouts WHERE hash = ?"),
        (schema.damaged_states, "UPDATE details SET layout = NULL, state = NULL WHERE number = ?"),
    ):
        db.executemany(statement, [(key,) for key in damaged_keys(db)])


def _match_records_to_rows(db: sqlite3.Connection, games: dict[int, str]) -> None:
    """A decision is stored as a row and as a record. Whichever of the two is lost is made again from the other."""
    pairs = db.execute("SELECT number, record, id FROM details LEFT JOIN decisions USING (number)")
    for number in [number for number, record, key in pairs if key is None or schema.id_in(record) != key]:
        details = db.execute("SELECT record FROM details WHERE number = ?", (number,)).fetchone()
        try:
            record = record_in(details) if schema.id_in(details["record"]) else None
        except ValidationError:
            record = None
        if record is None:
            db.execute("DELETE FROM details WHERE number = ?", (number,))
            continue
        # A record has a checksum, so it is believed before a row that disagrees with it.
        db.execute("DELETE FROM decisions WHERE number = ? OR id = ?", (number, record.decision.id))
        writing.add_row(db, games.get(number) or _game_near(db, number), record, number)
    db.execute("DELETE FROM details WHERE number NOT IN (SELECT number FROM decisions)")
    for row in db.execute("SELECT * FROM decisions WHERE number NOT IN (SELECT number FROM details)").fetchall():
        text = _record_from(DecisionRow(**row)).model_dump_json(by_alias=True)
        db.execute("INSERT INTO details (number, record) VALUES (?, ?)", (row["number"], zlib.compress(text.encode())))


def _game_near(db: sqlite3.Connection, number: int) -> str:
    """Games are played one at a time, so a decision most likely belongs with its neighbour."""
    (game,) = db.execute(
        "SELECT coalesce((SELECT game FROM decisions WHERE number < :number ORDER BY number DESC LIMIT 1),"
        " (SELECT game FROM decisions ORDER BY number LIMIT 1), (SELECT id FROM games), :unknown)",
        {"number": number, "unknown": UNKNOWN_GAME},
    ).fetchone()
    return str(game)


def _record_from(row: DecisionRow) -> Record:
    """Returns as much of a record as a row tells, which is enough to score the roll again after an override."""
    roll = None
    if row.total is not None:
        bonus = DEGREES[row.degree].bonus if row.degree and (row.overridden or row.status == "applied") else 0
        # An attack that went against its own numbers was a natural 20 or a natural 1.
        needed = (row.against or 0) + bonus
        is_natural = row.action != "save" and row.degree != "total" and row.success == (row.total < needed)
        with suppress(ValidationError):
            roll = Roll(
                total=row.total,
                against=row.against,
                bonus=bonus,
                critical=is_natural and row.success is True,
                fumble=is_natural and row.success is False,
            )
    decision = Decision(
        **row.model_dump(include={"id", "time", "status", "action", "combat", "round"}),
        scene=Named(name=row.scene),
        attacker=Party(name=row.attacker),
        target=Party(name=row.target, player=row.target_is_player),
        item=Named(name=row.item),
        user=Named(name=row.user),
        roll=roll,
    )
    return Record(decision=decision, rules_version=RULES_VERSION)
