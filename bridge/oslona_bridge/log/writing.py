"""Adding to the log, and pruning it. Each function runs inside its caller's transaction."""

import hashlib
import sqlite3
import zlib
from collections.abc import Sequence

from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.protocol.decisions import Decision, Override
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.snapshots import layout_of, state_of
from oslona_bridge.log.reading import Filter, events_of, record_in
from oslona_bridge.log.records import Game, Record, Review, record_of, score


def add_decision(db: sqlite3.Connection, game: Game, decision: Decision, boards: Sequence[Board]) -> str:
    """`boards` are the scenes that it may have been ruled on, the likeliest first."""
    if db.execute("SELECT 1 FROM decisions WHERE id = ?", (decision.id,)).fetchone():
        return decision.id
    record, board = record_of(decision, boards)
    row = _row(game, record)
    number = db.execute(
        f"INSERT INTO decisions ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values())
    ).lastrowid
    db.execute(
        "INSERT INTO details VALUES (?, ?, ?, ?)",
        (
            number,
            zlib.compress(record.model_dump_json(by_alias=True).encode()),
            board and _add_layout(db, board),
            board and zlib.compress(state_of(board)),
        ),
    )
    db.execute(
        "INSERT INTO games VALUES (?, ?) ON CONFLICT DO UPDATE SET title = excluded.title", (game.id, game.title)
    )
    names = ("scene", decision.scene.name), ("creature", decision.attacker.name), ("creature", decision.target.name)
    db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", [(*name, game.id) for name in names if name[1]])
    _settle(db, record)
    return decision.id


def add_event(db: sqlite3.Connection, event: Override | Review) -> str:
    kind = "override" if isinstance(event, Override) else "review"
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


def prune(db: sqlite3.Connection, chosen: Filter) -> int:
    """Delete the chosen decisions with all that only they need, and say how many there were."""
    where, values = chosen.where(), dict(chosen)
    db.execute(f"DELETE FROM events WHERE decision IN (SELECT id FROM decisions WHERE {where})", values)
    count = db.execute(f"DELETE FROM decisions WHERE {where}", values).rowcount
    db.execute("DELETE FROM layouts WHERE NOT EXISTS (SELECT 1 FROM details WHERE layout = hash)")
    db.execute("DELETE FROM games WHERE NOT EXISTS (SELECT 1 FROM decisions WHERE game = games.id)")
    db.execute("DELETE FROM names WHERE game NOT IN (SELECT id FROM games)")
    return count


def _add_layout(db: sqlite3.Connection, board: Board) -> str:
    layout = layout_of(board)
    key = hashlib.sha256(layout).hexdigest()
    if not db.execute("SELECT 1 FROM layouts WHERE hash = ?", (key,)).fetchone():
        db.execute("INSERT INTO layouts VALUES (?, ?)", (key, zlib.compress(layout)))
    return key


def _row(game: Game, record: Record) -> Json:
    decision, account = record.decision, record.account
    row = {
        "id": decision.id,
        "time": decision.time,
        "game": game.id,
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
    if decision.roll:
        row |= {"total": decision.roll.total, "against": decision.roll.against}
    if account:
        row |= {"ruled": account.degree, "hidden": account.hidden}
        if account.deciders:
            first = account.deciders[0]
            row |= {"obstacle": first.id, "obstacle_kind": first.kind, "obstacle_name": first.name}
    return row


def _settle(db: sqlite3.Connection, record: Record) -> None:
    """Work out the columns that follow from a decision's events."""
    decision, account = record.decision, record.account
    overrides, reviews = events_of(db, decision.id)
    override, review = overrides[-1] if overrides else None, reviews[-1] if reviews else None
    kept = account is not None and any(step.kind == "override" for step in account.steps)
    db.execute(
        "UPDATE decisions SET success = ?, changed_outcome = ?, degree = ?, overridden = ?, reason = ?, verdict = ?,"
        " note = ? WHERE id = ?",
        (
            *score(decision, override.degree if override else None, bool(override and override.allowed)),
            override.degree if override else account and account.degree,
            bool(override) or kept,
            override and override.reason,
            review and review.verdict,
            review and review.note,
            decision.id,
        ),
    )
