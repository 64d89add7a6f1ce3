"""Looking decisions up in the log, and ruling on one again."""

import sqlite3
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import orjson

from oslona_bridge.basics.errors import NotFoundError
from oslona_bridge.basics.fields import Count, DegreeName, Json, Model, Text
from oslona_bridge.engine.accounts import Account, account_for, same_ruling
from oslona_bridge.engine.protocol.decisions import Override, Reason
from oslona_bridge.foundry.board import Board, source_from, with_state
from oslona_bridge.log.schema import EVENTS, Record, Review, Verdict
from oslona_bridge.text.catalogue import LANGUAGES, words_of
from oslona_rules.errors import RulesError
from oslona_rules.ruling.engine import RULES_VERSION

PAGE = 100
_ROWS = "SELECT decisions.*, title FROM decisions JOIN games ON games.id = game"
_FLAGS = ("target_is_player", "close_call", "overridden", "success", "changed_outcome")
_CONDITIONS = {
    "id": "decisions.id = :id",
    "game": "game = :game",
    "scene": "scene = :scene",
    "creature": ":creature IN (attacker, target)",
    "older_than": "time < :older_than",
    "degree": "degree = :degree",
    "close_call": "close_call",
    "overridden": "overridden",
    "unchecked": "status = 'unchecked'",
    "changed_outcome": "changed_outcome",
    "round": "round = :round",
    "verdict": "verdict = :verdict",
    "noted": "note != ''",
    "search": "has_words(:search, number, obstacle_kind, obstacle_name, attacker, target, item, scene, user, reason,"
    " note, (SELECT title FROM games WHERE games.id = game))",
}


class Filter(Model):
    id: Text | None = None
    game: Text | None = None
    scene: Text | None = None
    creature: Text | None = None
    older_than: Count | None = None
    degree: DegreeName | None = None
    close_call: bool = False
    overridden: bool = False
    unchecked: bool = False
    changed_outcome: bool = False
    round: Count | None = None
    verdict: Verdict | None = None
    noted: bool = False
    search: Text | None = None

    def conditions(self) -> list[str]:
        """Returns SQL for each field that is set. An empty name or a time of 0 is set, and matches nothing."""
        chosen = self.model_dump(exclude_defaults=True)
        return [condition for key, condition in _CONDITIONS.items() if key in chosen]

    def where(self) -> str:
        """Returns SQL that is made of fixed text alone. Its named parameters are this filter's fields."""
        return " AND ".join(self.conditions()) or "1"


class Events(NamedTuple):
    """What has been said of a decision since it was made, with the last word last."""

    overrides: list[Override]
    reviews: list[Review]
    reason: str
    """The GM's reason as it stands."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A decision with all that belongs to it."""

    row: Json
    record: Record
    events: Events
    layout: bytes | None
    state: bytes | None
    """This and the layout are compressed, and are None if the scene was not kept."""

    def scene(self) -> Json | None:
        """Returns the scene as it was, in the form of a Foundry export, or None if it was not kept."""
        return (
            source_from(zlib.decompress(self.layout), zlib.decompress(self.state))
            if self.layout and self.state
            else None
        )

    def board(self) -> Board | None:
        if not self.layout or not self.state:
            return None
        return with_state(_bare_board(self.layout), zlib.decompress(self.state))


@lru_cache(4)
def _bare_board(layout: bytes) -> Board:
    """Neighbouring decisions share a layout, and indexing its walls is most of the work."""
    return Board.load(orjson.loads(zlib.decompress(layout)), [])


def page(db: sqlite3.Connection, chosen: Filter, before: tuple[Count, Count] | None = None) -> list[Json]:
    """Returns a page of rows, the newest first. `before` is the time and number of the last row of the page before."""
    time, number = before or (2**62, 0)
    rows = db.execute(
        f"{_ROWS} WHERE {chosen.where()} AND (time, number) < (:time, :number)"
        f" ORDER BY time DESC, number DESC LIMIT {PAGE}",
        {**dict(chosen), "time": time, "number": number},
    )
    return [_plain(row) for row in rows]


def rows(db: sqlite3.Connection, chosen: Filter) -> Iterator[Json]:
    """Returns every row that the filter chooses, the oldest first."""
    return map(_plain, db.execute(f"{_ROWS} WHERE {chosen.where()} ORDER BY time, number", dict(chosen)))


def count(db: sqlite3.Connection, chosen: Filter) -> int:
    return int(db.execute(f"SELECT count(*) FROM decisions WHERE {chosen.where()}", dict(chosen)).fetchone()[0])


def entry(db: sqlite3.Connection, key: str) -> Entry:
    """Returns the decision that has this id, or else this number."""
    row = (
        db.execute(f"{_ROWS} WHERE decisions.id = ?", (key,)).fetchone()
        or db.execute(f"{_ROWS} WHERE number = ?", (key,)).fetchone()
    )
    if row is None:
        raise NotFoundError("no_decision", id=key)
    details = db.execute(
        "SELECT record, json, state FROM details LEFT JOIN layouts ON hash = layout WHERE number = ?", (row["number"],)
    ).fetchone()
    return Entry(_plain(row), record_in(details), events_of(db, row["id"]), details["json"], details["state"])


def record_in(row: sqlite3.Row) -> Record:
    return Record.model_validate_json(zlib.decompress(row["record"]))


def events_of(db: sqlite3.Connection, decision: str) -> Events:
    rows = db.execute("SELECT kind, json FROM events WHERE decision = ? ORDER BY number", (decision,))
    events = [EVENTS[kind].model_validate_json(text) for kind, text in rows]
    overrides: list[Override] = []
    reason = ""
    for said in sorted((it for it in events if not isinstance(it, Review)), key=lambda it: it.order):
        if isinstance(said, Reason):
            overrides, reason = [it.model_copy(update={"reason": ""}) for it in overrides], said.reason
        else:
            overrides.append(said)
            reason = said.reason or reason
    return Events(overrides, [it for it in events if isinstance(it, Review)], reason)


def choices(db: sqlite3.Connection) -> Json:
    """Returns the games, scenes and creatures that the filters offer. The page sorts them in its own language."""
    names = "SELECT DISTINCT name FROM names WHERE kind = ?"
    return {
        "games": [dict(row) for row in db.execute("SELECT id, title FROM games ORDER BY title")],
        "scenes": [name for (name,) in db.execute(names, ("scene",))],
        "creatures": [name for (name,) in db.execute(names, ("creature",))],
    }


def _plain(row: sqlite3.Row) -> Json:
    plain = dict(row)
    for key in _FLAGS:
        plain[key] = None if plain[key] is None else bool(plain[key])
    for key in ("total", "against"):
        if plain[key] is not None and plain[key].is_integer():
            plain[key] = int(plain[key])
    return plain


def has_words(wanted: str, number: int, obstacle_kind: str | None, *texts: str | None) -> bool:
    """Returns whether each wanted word is a decision's number, or is in its obstacle's kind or one of its texts.

    Case and accents do not count. SQL calls this.
    """
    searched = _unaccented("\n".join(filter(None, texts))) + _names_of_kind(obstacle_kind)
    return all(word in searched or word.removeprefix("#") == str(number) for word in _unaccented(wanted).split())


@lru_cache
def _names_of_kind(kind: str | None) -> str:
    """Returns a line for each language, since the log does not know in which its reader searches."""
    return _unaccented("".join(f"\n{words_of(language).get(f'kind.{kind}', '')}" for language in LANGUAGES))


def _unaccented(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Unicode does not take ł apart into an l and an accent.
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ł", "l"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def replay(entry: Entry, settings: Mapping[str, str]) -> Account | None:
    """Returns today's ruling, with these settings in place of the decision's own, or None if its scene was not kept."""
    board, case = entry.board(), entry.record.case
    if board is None or case is None:
        return None
    return account_for(board, case.with_settings(settings))


def changed_ruling(entry: Entry) -> Account | None:
    """Returns today's ruling, if another version of the rules made the stored one and the two differ."""
    stored = entry.record.account
    if stored is None or entry.record.rules_version == RULES_VERSION:
        return None
    try:
        today = replay(entry, {})
    except RulesError:
        # A scene that is past one of today's limits must not keep its decision from opening.
        return None
    return today if today and not same_ruling(stored, today) else None
