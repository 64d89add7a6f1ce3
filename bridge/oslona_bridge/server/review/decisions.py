"""One decision of the log as the review page shows it, and the GM's marks on it."""

import sqlite3
import time
import uuid

from oslona_bridge.basics.fields import DEGREES
from oslona_bridge.engine.protocol.decisions import Roll
from oslona_bridge.log import reading, writing
from oslona_bridge.log.reading import Entry, changed_ruling
from oslona_bridge.log.schema import Review
from oslona_bridge.pictures.drawing import drawing_of, elsewhere, picture_under
from oslona_bridge.server.review.calls import Mark
from oslona_bridge.server.review.replies import DecisionInFull, Row


def decision_in_full(db: sqlite3.Connection, key: str) -> DecisionInFull:
    entry = reading.entry(db, key)
    record, board = entry.record, entry.board()
    found = DecisionInFull(
        row=Row(**entry.row),
        account=record.account,
        overrides=entry.events.overrides,
        rules_version=record.rules_version,
        replayed=changed_ruling(entry),
        roll=_roll_as_it_counts(entry),
        question=record.decision.question,
    )
    if board is None or record.case is None:
        return found
    asked = record.case.question
    ends = [key for key in (asked.measure_from or asked.attacker, asked.target) if key]
    faint = elsewhere(board, [board.scene.tokens[key] for key in ends])
    picture = picture_under(board, board.scene.tokens[asked.target])
    return found.model_copy(update={"drawing": drawing_of(board), "picture": picture, "ends": ends, "elsewhere": faint})


def _roll_as_it_counts(entry: Entry) -> Roll | None:
    roll, overrides = entry.record.decision.roll, entry.events.overrides
    if roll is None or not overrides:
        return roll
    last = overrides[-1]
    return roll.model_copy(update={"bonus": DEGREES[last.degree].bonus if last.bonus is None else last.bonus})


def add_mark(db: sqlite3.Connection, call: Mark) -> str:
    """Stores a review with what the call gives, and the rest as it was. So one tab never erases another's note."""
    entry = reading.entry(db, call.id)
    reviews = entry.events.reviews
    fields = (reviews[-1].model_dump() if reviews else {}) | call.model_dump(exclude_unset=True)
    moment = int(time.time() * 1000)
    return writing.add_event(
        db, Review(**fields | {"id": uuid.uuid4().hex, "decision": entry.row["id"], "time": moment})
    )
