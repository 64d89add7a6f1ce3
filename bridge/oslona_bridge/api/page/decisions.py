"""The review page's calls about the log: listing, showing, marking, exporting and deleting decisions."""

import io
import sqlite3
import time
import uuid
from collections.abc import Awaitable
from functools import partial
from typing import TypeVar

import orjson

from oslona_bridge.basics.errors import NotFoundError
from oslona_bridge.basics.fields import DEGREES, Count, DegreeName, Id, Model, Text
from oslona_bridge.engine.accounts import Account
from oslona_bridge.engine.asking import question_of
from oslona_bridge.engine.protocol.decisions import Override, Roll
from oslona_bridge.engine.protocol.questions import Question, SideView
from oslona_bridge.engine.side_views import side_view_of
from oslona_bridge.engine.table import Game
from oslona_bridge.foundry.board import PictureHash, PlacedPicture
from oslona_bridge.log import reading, writing
from oslona_bridge.log.database import Work
from oslona_bridge.log.exports import Format, Separator, scene_file, write_rows
from oslona_bridge.log.reading import Entry, Filter, changed_ruling
from oslona_bridge.log.schema import Review, Verdict
from oslona_bridge.log.summary import Summary, summary
from oslona_bridge.pictures.drawing import (
    Drawing,
    drawing_of,
    elsewhere,
    picture_under,
    preview_of,
)
from oslona_bridge.server.calls import Caller, call
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.jobs import Job, on_thread
from oslona_bridge.server.transfers import Download

T = TypeVar("T")


class Listing(Model):
    filter: Filter = Filter()
    before: tuple[Count, Count] | None = None


class Export(Listing):
    format: Format
    separator: Separator = "comma"


class OneId(Model):
    id: Id


class Mark(OneId):
    """What it leaves out stays as it was."""

    verdict: Verdict | None = None
    note: Text = ""


class PictureName(Model):
    hash: PictureHash


class Row(Model):
    """A decision, as the list shows it."""

    id: str
    number: int
    time: int
    game: str
    title: str
    scene: str
    combat: str | None
    round: int | None
    status: str
    action: str
    attacker: str
    target: str
    item: str
    degree: DegreeName | None
    close_call: bool
    overridden: bool
    reason: str | None
    changed_outcome: bool
    success: bool | None
    total: float | None
    against: float | None
    verdict: Verdict | None
    note: str | None


class Choices(Model):
    games: list[Game]
    scenes: list[str]
    creatures: list[str]


class DecisionInFull(Model):
    row: Row
    account: Account | None
    overrides: list[Override]
    rules_version: int
    """The version of the rules that made the ruling."""
    roll: Roll | None
    """Its bonus is the one that counts after the GM's last change."""
    question: Question | None
    replayed: Account | None = None
    """Today's ruling, if another version of the rules made the stored one and the two differ."""
    drawing: Drawing | None = None
    """This and all that follow are null if the log did not keep the scene."""
    picture: PlacedPicture | None = None
    side_view: SideView | None = None
    ends: list[str] | None = None
    elsewhere: list[str] | None = None


class DecisionCalls:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub

    @call("decisions", by=Caller.PAGE)
    def rows(self, listing: Listing) -> Job[list[Row]]:
        return self._read(lambda db: [Row(**row) for row in reading.page(db, listing.filter, listing.before)])

    @call("choices", by=Caller.PAGE)
    def choices(self, _: Model) -> Job[Choices]:
        return self._read(lambda db: Choices(**reading.choices(db)))

    @call("summary", by=Caller.PAGE)
    def summary(self, listing: Listing) -> Job[Summary]:
        rooms = self._hub.rooms.items()
        live = {(game, key): scene.board for game, room in rooms for key, scene in room.table.scenes.items()}
        return self._read(partial(summary, chosen=listing.filter, live=live))

    @call("decision", by=Caller.PAGE)
    def decision(self, decision: OneId) -> Job[DecisionInFull]:
        return self._read(lambda db: _in_full(db, decision.id))

    @call("picture", by=Caller.PAGE)
    def picture(self, picture: PictureName) -> Job[Download]:
        def preview() -> Download:
            if (image := self._hub.pictures.image(picture.hash)) is None:
                raise NotFoundError("picture_not_kept")
            return Download.of(*preview_of(image))

        return on_thread(preview)

    @call("export", by=Caller.PAGE)
    def export(self, export: Export) -> Job[Download]:
        def written(db: sqlite3.Connection) -> Download:
            out = io.StringIO(newline="")
            write_rows(reading.rows(db, export.filter), export.format, out, export.separator)
            # Excel needs the byte-order mark to read Polish letters.
            return Download.of(out.getvalue().encode("utf-8-sig" if export.format == "csv" else "utf-8"))

        return self._read(written)

    @call("export.scene", by=Caller.PAGE)
    def export_scene(self, decision: OneId) -> Job[Download]:
        return self._read(lambda db: Download.of(orjson.dumps(scene_file(reading.entry(db, decision.id)))))

    @call("mark", by=Caller.PAGE)
    def mark(self, mark: Mark) -> Awaitable[str]:
        return self._hub.log_event(lambda db: _add_mark(db, mark))

    @call("prune", by=Caller.OWN_PAGE)
    async def delete_game(self, game: OneId) -> int:
        deleted = await self._hub.log.prune(Filter(game=game.id))
        await self._hub.follow_replacement()
        return deleted

    def _read(self, work: Work[T]) -> Job[T]:
        return Job(lambda _: self._hub.log.read(work))


def _in_full(db: sqlite3.Connection, key: str) -> DecisionInFull:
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
    side_view = record.account and side_view_of(board, question_of(board, asked), record.account)
    drawn = {"drawing": drawing_of(board), "picture": picture, "side_view": side_view}
    return found.model_copy(update=drawn | {"ends": ends, "elsewhere": faint})


def _roll_as_it_counts(entry: Entry) -> Roll | None:
    roll, overrides = entry.record.decision.roll, entry.events.overrides
    if roll is None or not overrides:
        return roll
    last = overrides[-1]
    return roll.model_copy(update={"bonus": DEGREES[last.degree].bonus if last.bonus is None else last.bonus})


def _add_mark(db: sqlite3.Connection, mark: Mark) -> str:
    """Stores a review with what the call gives, and the rest as it was. So one tab never erases another's note."""
    entry = reading.entry(db, mark.id)
    reviews = entry.events.reviews
    fields = (reviews[-1].model_dump() if reviews else {}) | mark.model_dump(exclude_unset=True)
    moment = int(time.time() * 1000)
    return writing.add_event(
        db, Review(**fields | {"id": uuid.uuid4().hex, "decision": entry.row["id"], "time": moment})
    )
