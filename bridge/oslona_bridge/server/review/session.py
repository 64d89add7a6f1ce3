"""The review page's calls about the log."""

import asyncio
import io
import sqlite3
from collections.abc import Awaitable
from functools import partial
from typing import Any

from oslona_bridge.engine.protocol.methods import Code
from oslona_bridge.log import reading
from oslona_bridge.log.database import Work
from oslona_bridge.log.exports import scene_file, write_rows
from oslona_bridge.log.reading import Filter
from oslona_bridge.log.summary import LiveBoards, summary
from oslona_bridge.pictures.previews import Preview, preview_of
from oslona_bridge.server.failures import RpcError
from oslona_bridge.server.hub import Hub, Visitor
from oslona_bridge.server.review import backup_calls, calls, check_calls, sending_calls, setup_calls
from oslona_bridge.server.review.calls import Export, Hello, Listing
from oslona_bridge.server.review.decisions import add_mark, decision_in_full
from oslona_bridge.server.review.replies import Choices, Row, Welcome
from oslona_bridge.server.review.workbench import Workbench
from oslona_bridge.server.rpc import Handlers, Method, Peer

CALLS = calls.CALLS | setup_calls.CALLS | backup_calls.CALLS | check_calls.CALLS | sending_calls.CALLS
"""Every call of the review page."""


class ReviewSession:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self.hub, self.peer = hub, peer

    async def run(self) -> None:
        read = self._read
        handlers: Handlers = {
            "hello": self.hello,
            "decisions": lambda call: read(lambda db: _rows(db, call)),
            "choices": lambda _: read(lambda db: Choices(**reading.choices(db))),
            "summary": lambda call: read(partial(summary, chosen=call.filter, live=self._live_boards())),
            "decision": lambda call: read(lambda db: decision_in_full(db, call.id)),
            "export": lambda call: read(lambda db: _export(db, call)),
            "export.scene": lambda call: read(lambda db: scene_file(reading.entry(db, call.id))),
            "picture": lambda call: self.peer.job(asyncio.to_thread(self.picture, call.hash)),
            "mark": lambda call: self.hub.log_review(lambda db: add_mark(db, call)),
            "prune": lambda call: self.hub.log.prune(Filter(game=call.id)),
            **setup_calls.SetupCalls(self.hub, self.peer).handlers(),
            **backup_calls.BackupCalls(self.hub, self.peer).handlers(),
            **Workbench(self.hub, self.peer).handlers(),
        }
        try:
            await self.peer.serve({name: Method(call.params, handlers[name]) for name, call in CALLS.items()})
        finally:
            self.hub.watchers.discard(self._logged)

    async def hello(self, call: Hello) -> Welcome:
        allowance = self.hub.allowances.for_review_key(call.key)
        if not (allowance or self.hub.pairing.is_review_key(call.key)):
            await self.peer.punish_guess()
            raise RpcError(Code.WRONG_CODE, "wrong_review_key")
        self.hub.admit(self.peer, Visitor(allowance, is_page=True))
        self.hub.watchers.add(self._logged)
        return Welcome(demo=self.hub.demo is not None, log_problem=self.hub.log.problem)

    def picture(self, key: str) -> Preview | None:
        """Returns a picture to show, or None if it is gone."""
        image = self.hub.pictures.image(key)
        return preview_of(image) if image else None

    def _live_boards(self) -> LiveBoards:
        rooms = self.hub.rooms.items()
        return {(game, key): live.board for game, room in rooms for key, live in room.table.scenes.items()}

    def _read(self, work: Work[Any]) -> Awaitable[Any]:
        return self.peer.job(self.hub.log.read(work))

    def _logged(self, decision: str) -> None:
        self.peer.notify("logged", {"id": decision})


def _rows(db: sqlite3.Connection, call: Listing) -> list[Row]:
    return [Row(**row) for row in reading.page(db, call.filter, call.before)]


def _export(db: sqlite3.Connection, call: Export) -> str:
    out = io.StringIO(newline="")
    write_rows(reading.rows(db, call.filter), call.format, out, call.separator)
    return out.getvalue()
