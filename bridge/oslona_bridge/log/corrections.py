"""The times that the GM corrected a ruling. One correction may leave its mark on several decisions."""

import sqlite3
from dataclasses import dataclass

from oslona_bridge.basics.fields import DegreeName
from oslona_bridge.log.reading import Filter, events_of, record_in
from oslona_bridge.log.records import Record


@dataclass
class Correction:
    number: int
    """That of the decision on which it was made."""
    game: str
    record: Record
    ruled: DegreeName | None
    """What the rules said by themselves. It is None for a roll that went unchecked."""
    chosen: DegreeName
    awaits_roll: bool
    """The GM let a refused roll through, and it has not been made yet."""
    has_second_decision: bool = False
    """The roll that it allowed has been logged too, so the refusal is no roll of its own."""


def corrections(db: sqlite3.Connection, chosen: Filter) -> list[Correction]:
    """Returns the oldest first. A change that the GM took back is none.

    "Allow anyway" marks the refusal and then the roll. A kept degree marks every roll until one of the pair moves.
    """
    found: list[Correction] = []
    latest: dict[tuple[object, ...], Correction] = {}
    by_decision: dict[str | None, Correction] = {}
    rows = db.execute(
        "SELECT number, id, game, degree, record FROM decisions JOIN details USING (number)"
        f" WHERE {chosen.where()} AND overridden ORDER BY number",
        dict(chosen),
    )
    for row in rows:
        record, overrides = record_in(row), events_of(db, row["id"]).overrides
        decision, account = record.decision, record.account
        steps = account.steps if account else []
        kept_at = next((index for index, step in enumerate(steps) if step.kind == "override"), None)
        ruled = steps[kept_at - 1].degree if kept_at else account.degree if account else None
        pair = row["game"], decision.scene.id, decision.attacker.id, decision.target.id
        situation = (*pair, account and account.vantage, account and account.target_at)
        # The module of version 0.1.0 does not say which refusal a roll follows.
        earlier = by_decision.get(decision.allowed_by) or latest.get(situation)
        if earlier and earlier.awaits_roll and decision.status != "refused":
            earlier.awaits_roll, earlier.chosen = False, row["degree"]
            earlier.has_second_decision = True
        elif earlier and kept_at and earlier.chosen == row["degree"]:
            continue
        elif ruled != row["degree"] or (overrides and (overrides[-1].allowed or overrides[-1].left_out)):
            awaits_roll = decision.status == "refused" and decision.roll is None
            correction = Correction(row["number"], row["game"], record, ruled, row["degree"], awaits_roll)
            found.append(correction)
            latest[situation] = by_decision[decision.id] = correction
    return found
