"""The review page's own copy of a scene, to try things on. Nothing done here reaches Foundry."""

import asyncio
from collections.abc import Awaitable
from pathlib import PurePath
from typing import Literal, TypeVar

from pydantic import Base64Bytes

from oslona_bridge.basics.errors import NotFoundError, UserError
from oslona_bridge.basics.fields import Id, Json, Model, Number, Text
from oslona_bridge.basics.phrases import Phrase
from oslona_bridge.engine.protocol.questions import SceneCall
from oslona_bridge.engine.protocol.tactics import MapCall, PlanCall
from oslona_bridge.engine.rulings.accounts import account_of
from oslona_bridge.engine.rulings.asking import Case, rule_on
from oslona_bridge.engine.table import Game
from oslona_bridge.engine.tactics.audits import Audit, audit_of, findings_of
from oslona_bridge.engine.tactics.maps import cover_map
from oslona_bridge.engine.tactics.plans import plan
from oslona_bridge.files.scenes import scenes_in
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.placing import new_token, place
from oslona_bridge.foundry.snapshots import edit_of
from oslona_bridge.foundry.walls import OPEN
from oslona_bridge.log import reading
from oslona_bridge.pictures.drawing import DrawnToken, DrawnWall, drawing_of, drawn_token, drawn_wall, elsewhere
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.trials import trial_decision
from oslona_bridge.server.rpc import Method, Peer
from oslona_bridge.server.slices import in_slices
from oslona_rules.scene.question import Settings
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.job import Job

T = TypeVar("T")

GAME = Game(id="workbench", title="Oslona")


class Open(Model):
    source: Literal["demo", "live", "decision", "file"]
    id: Text = ""
    """The id of a decision or a live scene, or the number of a scene in the last file."""
    game: Text = ""
    name: Text = ""
    data: Base64Bytes | None = None


class Placement(Model):
    id: Id
    x: Number
    y: Number
    elevation: Number | None = None
    name: Text = ""
    side: Literal[-1, 0, 1] = 0
    """This and `name` matter only for a new token."""


class Door(Model):
    id: Id


class Try(Case):
    log: Literal["ruling", "roll"] | None = None


class Workbench:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self.hub, self.peer = hub, peer
        self._board: Board | None = None
        self._pack: list[Json] = []
        self._warnings: list[Phrase] = []

    def methods(self) -> dict[str, Method]:
        return {
            "scenes": Method(Model, self.scenes),
            "bench.open": Method(Open, self.open),
            "bench.place": Method(Placement, self.place),
            "bench.door": Method(Door, self.door),
            "bench.rule": Method(Try, self.rule),
            "bench.map": Method(MapCall, lambda call: self._long(cover_map(self.board, call))),
            "bench.plan": Method(PlanCall, lambda call: self._long(plan(self.board, call))),
            "bench.audit": Method(SceneCall, lambda call: self.peer.job(self._audit(self.board, call.settings))),
        }

    @property
    def board(self) -> Board:
        if self._board is None:
            raise NotFoundError("no_scene_open")
        return self._board

    def scenes(self, _: Model) -> list[Json]:
        return [
            {"game": game, "title": room.table.game.title, "id": key, "name": live.board.name}
            for game, room in self.hub.rooms.items()
            for key, live in room.table.scenes.items()
        ]

    async def open(self, call: Open) -> Json:
        warnings: list[Phrase] = []
        settings, board = Settings(), self.hub.demo
        if call.source == "live":
            room = self.hub.rooms.get(call.game)
            live = room.table.scenes.get(call.id) if room else None
            board, settings = live.board if live else None, room.table.settings if room else settings
        elif call.source == "decision":
            entry = await self.hub.log.read(lambda db: reading.entry(db, call.id))
            board = await asyncio.to_thread(entry.board)
            settings = entry.record.decision.settings
        elif call.source == "file":
            if call.data is not None:
                self._pack = await asyncio.to_thread(scenes_in, call.data, PurePath(call.name).stem, warnings)
            source = {str(number): scene for number, scene in enumerate(self._pack)}.get(call.id or "0")
            board = await asyncio.to_thread(Board.load, source, warnings) if source else None
        if board is None:
            raise NotFoundError("scene_gone")
        self._board, self._warnings = board, warnings
        return {
            "drawing": await asyncio.to_thread(drawing_of, board),
            "settings": settings,
            "skipped": len(warnings),
            "pack": [str(scene.get("name") or "") for scene in self._pack],
        }

    def place(self, call: Placement) -> DrawnToken:
        board = self.board
        token = board.tokens.get(call.id) or new_token(call.id, call.name, call.side)
        warnings: list[Phrase] = []
        changed = board.changed([place(board, token, call.x, call.y, call.elevation)], warnings)
        if warnings:
            raise UserError("token_not_placed", cause=warnings[0])
        self._board = changed
        return drawn_token(changed, call.id)

    def door(self, call: Door) -> DrawnWall:
        wall = self.board.walls.get(call.id)
        if wall is None or not wall.door or call.id not in self.board.scene.walls:
            raise NotFoundError("no_door", id=call.id)
        self._board = self.board.changed([edit_of("walls", wall, ds=0 if wall.ds == OPEN else OPEN)], [])
        return drawn_wall(self._board, call.id)

    async def rule(self, call: Try) -> Json:
        board = self.board
        question, ruling = rule_on(board, call, Detail.SILHOUETTE)
        account = account_of(board.dimensions, question, ruling)
        if call.log:
            decision = trial_decision(board, call, account, rolled=call.log == "roll")
            await self.hub.log_decision(GAME, decision, [board])
        ends = [token for token in (question.actor, question.target) if token]
        return {"account": account, "elsewhere": elsewhere(board, ends)}

    def _long(self, job: Job[T]) -> Awaitable[T]:
        return self.peer.job(in_slices(job, self._report))

    async def _audit(self, board: Board, settings: Settings) -> Audit:
        findings = await asyncio.to_thread(findings_of, board, self._warnings)
        return await in_slices(audit_of(board, findings, settings), self._report)

    def _report(self, done: float) -> None:
        self.peer.notify("progress", {"done": done})
