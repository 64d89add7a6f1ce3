"""How often cover mattered, and what the GM keeps correcting."""

import sqlite3
import zlib
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

import orjson

from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.documents import WallDocument
from oslona_bridge.log.corrections import Correction, corrections
from oslona_bridge.log.joined_walls import JoinedWalls
from oslona_bridge.log.reading import Filter

MOST_LESSONS = 10
UNSEEN = "unseen"
"""The kind of an obstacle that the GM saw and the rules did not."""


@dataclass
class _Lesson:
    """The corrections that have one cause."""

    subjects: set[Hashable]
    """The obstacle's pieces, or the target's place if no obstacle was seen. Each comes with its game and scene."""
    corrections: list[Correction]


def summary(db: sqlite3.Connection, chosen: Filter) -> Json:
    corrected = corrections(db, chosen)
    refusals_rolled = orjson.dumps([it.number for it in corrected if it.has_second_decision]).decode()
    sides = db.execute(
        f"""SELECT iif(target_is_player, 'players', 'monsters') AS side, count(*) AS rolls,
            count(nullif(degree, 'none')) AS covered, sum(changed_outcome) AS changed,
            sum(status = 'unchecked') AS unchecked
        FROM decisions WHERE {chosen.where()} AND number NOT IN (SELECT value FROM json_each(:refusals_rolled))
        GROUP BY target_is_player ORDER BY target_is_player DESC""",
        {**dict(chosen), "refusals_rolled": refusals_rolled},
    )
    by_side = Counter("players" if it.record.decision.target.player else "monsters" for it in corrected)
    lessons = sorted(map(_described, _lessons(db, corrected)), key=lambda it: (-it["times"], -it["example"]))
    return {
        "sides": [{**row, "overridden": by_side[row["side"]]} for row in sides],
        "overruled": lessons[:MOST_LESSONS],
    }


def _lessons(db: sqlite3.Connection, corrected: list[Correction]) -> list[_Lesson]:
    @lru_cache(4)
    def walls_of(layout_hash: str | None) -> JoinedWalls:
        row = db.execute("SELECT json FROM layouts WHERE hash = ?", (layout_hash,)).fetchone()
        walls = orjson.loads(zlib.decompress(row["json"]))["walls"] if row else []
        return JoinedWalls([WallDocument.model_validate(wall) for wall in walls])

    lessons: list[_Lesson] = []
    for correction in corrected:
        decision, account = correction.record.decision, correction.record.account
        # Without its scene, a decision does not tell which obstacle it was.
        if account is None or correction.record.case is None or correction.ruled == correction.chosen:
            continue
        if account.deciders:
            pieces: list[Hashable] = list(walls_of(correction.layout_hash).pieces_of(account.deciders[0].id))
        elif correction.ruled == "none":
            pieces = [account.target_at]
        else:
            continue
        subjects: set[Hashable] = {(correction.game, decision.scene.id, piece) for piece in pieces}
        # A wall may have gained or lost pieces between two corrections, so one piece in common is enough.
        if lesson := next((it for it in lessons if not it.subjects.isdisjoint(subjects)), None):
            lesson.subjects |= subjects
            lesson.corrections.append(correction)
        else:
            lessons.append(_Lesson(subjects, [correction]))
    return lessons


def _described(lesson: _Lesson) -> Json:
    """The tag that would settle a lesson is the degree that was chosen most often, and of equals the latest."""
    newest_first = lesson.corrections[::-1]
    ((tag, _),) = Counter(it.chosen for it in newest_first).most_common(1)
    example = next(it for it in newest_first if it.chosen == tag)
    decision, account = example.record.decision, example.record.account
    obstacle = account.deciders[0] if account and account.deciders else None
    return {
        "scene": decision.scene.name,
        "kind": obstacle.kind if obstacle else UNSEEN,
        "name": obstacle.name if obstacle else decision.target.name,
        "times": len(lesson.corrections),
        "tag": tag,
        "ruled": example.ruled,
        "example": example.number,
    }
