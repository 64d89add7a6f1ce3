"""Adding to the log, and pruning it. A function that takes a connection runs inside its caller's transaction."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.accounts import Account, account_of, same_ruling
from oslona_bridge.engine.answers import outcome_of
from oslona_bridge.engine.asking import Case, rule_on
from oslona_bridge.engine.protocol.decisions import Decision
from oslona_bridge.engine.protocol.questions import Outcome
from oslona_bridge.engine.scoring import score, status_of
from oslona_bridge.engine.table import Game
from oslona_bridge.foundry.board import Board, layout_of, state_of
from oslona_bridge.log.database import back_up_first, transaction, with_sound_log
from oslona_bridge.log.reading import Filter, count, events_of, record_in
from oslona_bridge.log.schema import EVENTS, Event, Record
from oslona_bridge.storage.data_folder import note_replacement
from oslona_rules.errors import RulesError
from oslona_rules.ruling.engine import RULES_VERSION
from oslona_rules.sight.measure import Detail


class PackedScene(NamedTuple):
    """A board in the two parts that the log stores."""

    layout_hash: str
    layout: bytes
    """It is not compressed yet, because the log nearly always holds it already."""
    compressed_state: bytes


class PackedDecision(NamedTuple):
    """A decision that is ready to store, so that a transaction has nothing left to work out."""

    record: Record
    compressed_record: bytes
    scene: PackedScene | None


def packed_decision(decision: Decision, boards: Iterable[Board]) -> PackedDecision:
    """Rules on a decision again to find its scene among `boards`, which come with the likeliest first."""
    record, board = _record_of(decision, boards)
    compressed = zlib.compress(record.model_dump_json(by_alias=True).encode())
    return PackedDecision(record, compressed, _packed_scene(board) if board else None)


def _packed_scene(board: Board) -> PackedScene:
    layout = layout_of(board)
    return PackedScene(hashlib.sha256(layout).hexdigest(), layout, zlib.compress(state_of(board)))


def _record_of(decision: Decision, boards: Iterable[Board]) -> tuple[Record, Board | None]:
    """Returns the record, and the first board that gives the outcome again. After a restart there may be none."""
    outcome, bare = decision.outcome, decision.model_copy(update={"outcome": None, "ticket": None})
    if outcome and outcome.steps and decision.question:
        case = Case(
            question=decision.question,
            settings=decision.settings,
            action=decision.action,
            item=decision.item.id or None,
            override=next((step.degree for step in outcome.steps if step.kind == "override"), None),
        )
        for board in boards:
            try:
                question, ruling = rule_on(board, case, Detail.SILHOUETTE)
            except (UserError, RulesError):
                continue
            account = account_of(board.dimensions, question, ruling)
            # The module hands back what a player was shown, and the review page the whole account.
            given = account if isinstance(outcome, Account) else Outcome(**outcome_of(board, question, ruling))
            if same_ruling(given, outcome) and given.vantage == outcome.vantage and given.lines == outcome.lines:
                return Record(decision=bare, rules_version=RULES_VERSION, case=case, account=account), board
    as_given = Account(**outcome.model_dump(exclude_unset=True)) if outcome else None
    return Record(decision=bare, rules_version=RULES_VERSION, account=as_given), None


def add_decision(db: sqlite3.Connection, game: Game, packed: PackedDecision) -> str:
    """Stores a decision unless the log has it already, and returns its id."""
    record, scene, decision = packed.record, packed.scene, packed.record.decision
    if db.execute("SELECT 1 FROM decisions WHERE id = ?", (decision.id,)).fetchone():
        return decision.id
    number = add_row(db, game.id, record)
    db.execute(
        "INSERT INTO details (number, record, layout, state) VALUES (?, ?, ?, ?)",
        (number, packed.compressed_record, scene and _add_layout(db, scene), scene and scene.compressed_state),
    )
    db.execute(
        "INSERT INTO games VALUES (?, ?) ON CONFLICT DO UPDATE SET title = excluded.title", (game.id, game.title)
    )
    names = ("scene", decision.scene.name), ("creature", decision.attacker.name), ("creature", decision.target.name)
    db.executemany(
        "INSERT OR IGNORE INTO names VALUES (?, ?, ?)", [(kind, name, game.id) for kind, name in names if name]
    )
    return decision.id


def add_row(db: sqlite3.Connection, game: str, record: Record, number: int | None = None) -> int | None:
    """Stores the columns that follow from a record and its events. Returns their number, by default the next one."""
    row = _row(game, record) | {"number": number}
    added = db.execute(
        f"INSERT INTO decisions ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values())
    )
    _settle(db, record)
    return added.lastrowid


def add_event(db: sqlite3.Connection, event: Event) -> str:
    """Stores an override, a reason or a review, and returns the id of its decision, which may not have arrived yet."""
    kind = next(name for name, model in EVENTS.items() if isinstance(event, model))
    db.execute(
        "INSERT OR IGNORE INTO events (id, decision, time, kind, json) VALUES (?, ?, ?, ?, ?)",
        (event.id, event.decision, event.time, kind, event.model_dump_json()),
    )
    row = db.execute(
        "SELECT record FROM decisions JOIN details USING (number) WHERE id = ?", (event.decision,)
    ).fetchone()
    if row:
        _settle(db, record_in(row))
    return event.decision


class Pruned(NamedTuple):
    decisions: int
    backup: Path | None
    """The backup that was made first. There is none if nothing was chosen."""


def check_prunable(chosen: Filter) -> None:
    """Refuses a filter with nothing set, which would choose the whole log."""
    if not chosen.conditions():
        raise UserError("prune_what")


def prune(folder: Path, chosen: Filter) -> Pruned:
    """Backs the log up, and then deletes the chosen decisions, leaving no trace of them in it."""
    check_prunable(chosen)

    def delete(db: sqlite3.Connection) -> Pruned:
        backup = None
        with transaction(db):
            if decisions := count(db, chosen):
                backup = back_up_first(folder, "prune")
                _delete(db, chosen)
            match_filters_to_decisions(db)
        # What is deleted has been overwritten with zeros. This gives the room back and empties the write-ahead log,
        # and a full disk or another reader may prevent it.
        with suppress(sqlite3.OperationalError):
            db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        return Pruned(decisions, backup)

    pruned = with_sound_log(folder, delete)
    note_replacement(folder)
    return pruned


def _delete(db: sqlite3.Connection, chosen: Filter) -> None:
    where, values = chosen.where(), dict(chosen)
    db.execute(f"DELETE FROM events WHERE decision IN (SELECT id FROM decisions WHERE {where})", values)
    db.execute(f"DELETE FROM decisions WHERE {where}", values)
    db.execute("DELETE FROM layouts WHERE NOT EXISTS (SELECT 1 FROM details WHERE layout = hash)")
    # An override whose decision never came belongs to no game, so it can be chosen only by its age.
    if chosen == Filter(older_than=chosen.older_than):
        db.execute("DELETE FROM events WHERE time < :older_than AND decision NOT IN (SELECT id FROM decisions)", values)


def match_filters_to_decisions(db: sqlite3.Connection) -> None:
    """Leaves the filters with just the games, scenes and creatures that some decision names."""
    db.execute("DELETE FROM games WHERE id NOT IN (SELECT game FROM decisions)")
    db.execute("DELETE FROM names")
    for kind, column in (("scene", "scene"), ("creature", "attacker"), ("creature", "target")):
        db.execute(f"INSERT OR IGNORE INTO names SELECT ?, {column}, game FROM decisions WHERE {column} != ''", (kind,))


def _add_layout(db: sqlite3.Connection, scene: PackedScene) -> str:
    if not db.execute("SELECT 1 FROM layouts WHERE hash = ?", (scene.layout_hash,)).fetchone():
        db.execute("INSERT INTO layouts VALUES (?, ?)", (scene.layout_hash, zlib.compress(scene.layout)))
    return scene.layout_hash


def _row(game: str, record: Record) -> Json:
    decision, account = record.decision, record.account
    row = {
        "id": decision.id,
        "time": decision.time,
        "game": game,
        "scene": decision.scene.name,
        "combat": decision.combat,
        "round": decision.round,
        "status": decision.status,
        "action": decision.action,
        "user": decision.user.name,
        "attacker": decision.attacker.name,
        "target": decision.target.name,
        "target_is_player": decision.target.player,
        "item": decision.item.name,
        "close_call": bool(account and account.close_call),
    }
    if account:
        row |= {"ruled": record.ruled, "hidden": account.hidden}
        if account.deciders:
            first = account.deciders[0]
            row |= {"obstacle": first.id, "obstacle_kind": first.kind, "obstacle_name": first.name}
    return row


def _settle(db: sqlite3.Connection, record: Record) -> None:
    """Works out the columns that follow from a decision's events. The last override and the last review hold."""
    decision = record.decision
    overrides, reviews, reason = events_of(db, decision.id)
    override, review = overrides[-1] if overrides else None, reviews[-1] if reviews else None
    # A record that a rescue made again has no account, and then only its row knows of a kept degree.
    degree = override.degree if override else record.degree
    status = status_of(decision, override)
    roll = None if status == "refused" else decision.roll
    db.execute(
        "UPDATE decisions SET success = ?, changed_outcome = ?, degree = coalesce(?, degree),"
        " overridden = coalesce(?, overridden), reason = ?, verdict = ?, note = ?, status = ?, total = ?, against = ?"
        " WHERE id = ?",
        (
            *score(decision, override),
            degree,
            degree and (bool(override) or record.is_kept),
            reason or (override and ""),
            review and review.verdict,
            review and review.note,
            status,
            roll and roll.total,
            roll and roll.against,
            decision.id,
        ),
    )
