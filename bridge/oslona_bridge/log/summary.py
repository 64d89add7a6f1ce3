"""Counting how often cover mattered and what the GM keeps correcting, and whether the map has learnt it since."""

import sqlite3
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Literal

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import DegreeName, Model
from oslona_bridge.engine.accounts import Decider, decider_of
from oslona_bridge.engine.lessons import Attempt, crossed
from oslona_bridge.engine.obstacles import Obstacles
from oslona_bridge.foundry.board import Board
from oslona_bridge.log.reading import Filter, entry, events_of, record_in
from oslona_bridge.log.schema import Record
from oslona_rules.errors import RulesError


@dataclass
class Correction:
    number: int
    """That of the decision on which it was made."""
    game: str
    record: Record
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
        pair = row["game"], decision.scene.id, decision.attacker.id, decision.target.id
        situation = (*pair, account and account.vantage, account and account.target_at)
        # A roll that the first release logged does not say which refusal it follows.
        earlier = by_decision.get(decision.allowed_by) or latest.get(situation)
        if earlier and earlier.awaits_roll and decision.status != "refused":
            earlier.awaits_roll, earlier.chosen = False, row["degree"]
            earlier.has_second_decision = True
        elif earlier and record.is_kept and earlier.chosen == row["degree"]:
            continue
        elif record.ruled != row["degree"] or (overrides and (overrides[-1].allowed or overrides[-1].left_out)):
            awaits_roll = decision.status == "refused" and decision.roll is None
            correction = Correction(row["number"], row["game"], record, row["degree"], awaits_roll)
            found.append(correction)
            latest[situation] = by_decision[decision.id] = correction
    return found


MOST_LESSONS = 10
UNSEEN = "unseen"
"""The kind of an obstacle that the GM saw and the rules did not."""

LiveBoards = Mapping[tuple[str, str], Board]
"""The scenes that are in play, by the ids of their game and of themselves."""


class SideCount(Model):
    side: Literal["players", "monsters"]
    decisions: int
    """This and the next four count the rows that the list shows."""
    covered: int
    changed: int
    overridden: int
    unchecked: int
    rolls: int
    """A refusal and the roll that the GM then allowed are one."""
    corrections: int


class Overruled(Model):
    scene: str
    kind: str
    """It is "unseen" where the GM gave cover and the rules saw nothing. `name` is then the target's."""
    name: str
    times: int
    tag: DegreeName
    ruled: DegreeName
    example: int
    learnt: bool
    """The example's shot comes to the GM's degree on the scene as it is now, or else as it was last logged."""


class Summary(Model):
    sides: list[SideCount]
    overruled: list[Overruled]


@dataclass
class _Lesson:
    """The corrections that have one cause."""

    subjects: set[Hashable]
    """The obstacle's pieces, or the target's place if no obstacle was seen. Each comes with its game and scene."""
    corrections: list[tuple[Correction, Decider | None]]
    """Each with the part of the obstacle that it met. The oldest comes first."""


def summary(db: sqlite3.Connection, chosen: Filter, live: LiveBoards) -> Summary:
    corrected = corrections(db, chosen)
    sides = db.execute(
        f"""SELECT iif(target_is_player, 'players', 'monsters') AS side, count(*) AS decisions,
            count(nullif(degree, 'none')) AS covered, sum(changed_outcome) AS changed,
            sum(overridden) AS overridden, sum(status = 'unchecked') AS unchecked
        FROM decisions WHERE {chosen.where()}
        GROUP BY target_is_player ORDER BY target_is_player DESC""",
        dict(chosen),
    ).fetchall()
    lessons = sorted(_lessons(db, corrected), key=lambda it: (-len(it.corrections), -_example_of(it)[0].number))
    return Summary(
        sides=[_side_count(row, corrected) for row in sides],
        overruled=[_described(db, lesson, live) for lesson in lessons[:MOST_LESSONS]],
    )


def _side_count(row: sqlite3.Row, corrected: list[Correction]) -> SideCount:
    own = [it for it in corrected if it.record.decision.target.player == (row["side"] == "players")]
    return SideCount(**row, rolls=row["decisions"] - sum(it.has_second_decision for it in own), corrections=len(own))


def _lessons(db: sqlite3.Connection, corrected: list[Correction]) -> list[_Lesson]:
    lessons: list[_Lesson] = []
    # Neighbouring corrections share a layout, and finding which of its walls are joined is most of the work.
    layout, obstacles = b"", None
    for correction in corrected:
        decision, account = correction.record.decision, correction.record.account
        logged = entry(db, decision.id)
        # Without its scene, a decision does not tell which obstacle it was.
        if account is None or logged.layout is None or correction.record.ruled == correction.chosen:
            continue
        if logged.layout != layout and (board := logged.board()):
            layout, obstacles = logged.layout, Obstacles(board)
        decider = account.deciders[0] if account.deciders else _overlooked(_shot_of(db, correction))
        if decider and obstacles:
            pieces = _pieces_of(obstacles, decider)
        elif correction.record.ruled == "none":
            pieces = [account.target_at]
        else:
            continue
        subjects: set[Hashable] = {(correction.game, decision.scene.id, piece) for piece in pieces}
        # A wall may have gained or lost pieces between two corrections, so one piece in common is enough.
        if lesson := next((it for it in lessons if not it.subjects.isdisjoint(subjects)), None):
            lesson.subjects |= subjects
            lesson.corrections.append((correction, decider))
        else:
            lessons.append(_Lesson(subjects, [(correction, decider)]))
    return lessons


def _shot_of(db: sqlite3.Connection, correction: Correction) -> Attempt | None:
    board, case = entry(db, correction.record.decision.id).board(), correction.record.case
    return Attempt.of(board, case, correction.chosen) if board and case else None


def _overlooked(shot: Attempt | None) -> Decider | None:
    """Returns what the card would offer to tag although it gave nothing, such as a railing."""
    if shot is None:
        return None
    try:
        between = crossed(shot) if shot.ruling.degree < shot.wanted else []
    except (UserError, RulesError):
        return None
    return decider_of(shot.board.dimensions, between[0]) if between else None


def _pieces_of(obstacles: Obstacles, decider: Decider) -> list[Hashable]:
    """An outline goes by its shape, because it moves to another region when it is retagged."""
    whole = obstacles.whole(decider)
    return [obstacles.board.regions[decider.id].shapes[index] for index in whole.shapes] or list(whole.ids)


def _example_of(lesson: _Lesson) -> tuple[Correction, Decider | None]:
    """The tag that would settle a lesson is the degree that was chosen most often, and of equals the latest."""
    newest_first = lesson.corrections[::-1]
    ((tag, _),) = Counter(correction.chosen for correction, _ in newest_first).most_common(1)
    return next(it for it in newest_first if it[0].chosen == tag)


def _described(db: sqlite3.Connection, lesson: _Lesson, live: LiveBoards) -> Overruled:
    example, decider = _example_of(lesson)
    decision = example.record.decision
    return Overruled(
        scene=decision.scene.name,
        kind=decider.kind if decider else UNSEEN,
        name=decider.name if decider else decision.target.name,
        times=len(lesson.corrections),
        tag=example.chosen,
        ruled=example.record.ruled or "none",
        example=example.number,
        learnt=_is_learnt(db, example, live),
    )


def _is_learnt(db: sqlite3.Connection, example: Correction, live: LiveBoards) -> bool:
    scene, shot = example.record.decision.scene, _shot_of(db, example)
    now = live.get((example.game, scene.id))
    if now is None:
        (latest,) = db.execute(
            "SELECT id FROM decisions JOIN details USING (number)"
            " WHERE game = ? AND scene = ? AND layout IS NOT NULL ORDER BY number DESC LIMIT 1",
            (example.game, scene.name),
        ).fetchone()
        last_logged = entry(db, latest)
        now = last_logged.board() if last_logged.record.decision.scene.id == scene.id else None
    try:
        return bool(shot and now and shot.on(now).is_right)
    except (UserError, RulesError):
        return False
