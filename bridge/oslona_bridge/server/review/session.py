"""The review page's calls about the log."""

import io
import sqlite3
import time
import uuid
from collections.abc import Awaitable
from typing import Any

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.fields import Count, Id, Json, Model, Text
from oslona_bridge.engine.protocol.methods import Code
from oslona_bridge.log import reading, writing
from oslona_bridge.log.database import Work
from oslona_bridge.log.exports import Format, scene_file, write_rows
from oslona_bridge.log.reading import Filter
from oslona_bridge.log.records import Review, Verdict
from oslona_bridge.log.summary import summary
from oslona_bridge.pictures.drawing import drawing_of, elsewhere
from oslona_bridge.server.failures import RpcError
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.workbench import Workbench
from oslona_bridge.server.rpc import Method, Peer
from oslona_bridge.text.errors import in_words


class Hello(Model):
    key: Text


class Listing(Model):
    filter: Filter = Filter()
    before: tuple[Count, Count] | None = None


class Export(Listing):
    format: Format


class One(Model):
    id: Id


class Mark(One):
    verdict: Verdict | None = None
    note: Text = ""


class ReviewSession:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self.hub, self.peer = hub, peer

    async def run(self) -> None:
        read = self._read
        methods = {
            "hello": Method(Hello, self.hello),
            "decisions": Method(Listing, lambda call: read(lambda db: reading.page(db, call.filter, call.before))),
            "choices": Method(Model, lambda _: read(reading.choices)),
            "summary": Method(Listing, lambda call: read(lambda db: summary(db, call.filter))),
            "decision": Method(One, lambda call: read(lambda db: _decision(db, call.id))),
            "export": Method(Export, lambda call: read(lambda db: _export(db, call))),
            "export.scene": Method(One, lambda call: read(lambda db: scene_file(reading.entry(db, call.id)))),
            "mark": Method(Mark, self.mark),
            "prune": Method(One, lambda call: self.hub.log.write(lambda db: writing.prune(db, Filter(game=call.id)))),
        }
        try:
            await self.peer.serve(methods | Workbench(self.hub, self.peer).methods())
        finally:
            self.hub.watchers.discard(self._logged)

    async def hello(self, call: Hello) -> Json:
        if not self.hub.pairing.is_review_key(call.key):
            await self.peer.punish_guess()
            raise RpcError(Code.WRONG_CODE, "wrong_review_key")
        self.peer.paired = True
        self.hub.watchers.add(self._logged)
        problem = self.hub.log.problem
        return {
            "version": VERSION,
            "demo": self.hub.demo is not None,
            "log_problem": problem and in_words(problem),
            "coded_log_problem": problem,
        }

    def mark(self, call: Mark) -> Awaitable[str]:
        now = int(time.time() * 1000)
        review = Review(id=uuid.uuid4().hex, decision=call.id, time=now, verdict=call.verdict, note=call.note)
        return self.hub.log_event(review)

    def _read(self, work: Work[Any]) -> Awaitable[Any]:
        return self.peer.job(self.hub.log.read(work))

    def _logged(self, decision: str) -> None:
        self.peer.notify("logged", {"id": decision})


def _decision(db: sqlite3.Connection, key: str) -> Json:
    entry = reading.entry(db, key)
    found: Json = {"row": entry.row, "account": entry.record.account, "overrides": entry.events.overrides}
    board, case = entry.board(), entry.record.case
    if board and case:
        asked = case.question
        ends = [key for key in (asked.measure_from or asked.attacker, asked.target) if key]
        faint = elsewhere(board, [board.scene.tokens[key] for key in ends])
        found |= {"drawing": drawing_of(board), "ends": ends, "elsewhere": faint, "settings": case.settings}
    return found


def _export(db: sqlite3.Connection, call: Export) -> str:
    out = io.StringIO(newline="")
    write_rows(reading.rows(db, call.filter), call.format, out)
    return out.getvalue()
