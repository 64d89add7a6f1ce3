"""The review page's own copy of a scene, to try things on. Nothing done here reaches Foundry."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from oslona_bridge.basics.errors import NotFoundError, UserError
from oslona_bridge.basics.fields import Json, Model
from oslona_bridge.basics.phrases import Phrase
from oslona_bridge.engine.rulings.accounts import account_of
from oslona_bridge.engine.rulings.asking import Case, rule_on
from oslona_bridge.engine.table import Game
from oslona_bridge.engine.tactics.audits import Audit, audit_of, findings_of
from oslona_bridge.engine.tactics.maps import cover_map
from oslona_bridge.engine.tactics.plans import plan
from oslona_bridge.files.picture_files import PictureFiles
from oslona_bridge.files.shelves import Shelf
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.placing import new_token, place
from oslona_bridge.foundry.snapshots import edit_of, export_of
from oslona_bridge.foundry.walls import OPEN
from oslona_bridge.log import reading
from oslona_bridge.pictures.drawing import DrawnToken, DrawnWall, drawing_of, drawn_token, drawn_wall, elsewhere
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.calls import Door, Open, Placement, Try
from oslona_bridge.server.review.check_calls import CheckCalls
from oslona_bridge.server.review.cover_calls import CoverCalls
from oslona_bridge.server.review.library import Library
from oslona_bridge.server.review.replies import LiveScene, Opened, Tried
from oslona_bridge.server.review.scene_copy import SceneCopy
from oslona_bridge.server.review.sending_calls import SendingCalls
from oslona_bridge.server.review.shelved import offered_scenes, open_shelved
from oslona_bridge.server.review.trials import trial_decision
from oslona_bridge.server.rpc import Handlers, Peer
from oslona_bridge.server.workers.turns import finished
from oslona_rules.scene.question import Settings
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.job import Job

T = TypeVar("T")

GAME = Game(id="workbench", title="Oslona")
TOOL = "tool"
"""The page shows one map, plan or scene check at a time, so their jobs share a name and each cancels the last."""


class Workbench:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self.hub, self.peer = hub, peer
        self._copy: SceneCopy | None = None
        self._library = Library(hub.find_foundry_data)
        self._shelf: Shelf | None = None

    def handlers(self) -> Handlers:
        return {
            "scenes": self.scenes,
            "packages": lambda _: self.peer.job(asyncio.to_thread(self._library.packages)),
            "bench.open": self.open,
            "bench.place": self.place,
            "bench.door": self.door,
            "bench.rule": self.rule,
            "bench.map": lambda call: self._use_tool(cover_map(self.board, call)),
            "bench.plan": lambda call: self._use_tool(plan(self.board, call)),
            "bench.audit": lambda call: self._use_tool(_audit(self.board, self.copy.warnings, call.settings)),
            "bench.cancel": lambda _: self.peer.cancel(TOOL),
            **CoverCalls(self.hub, self.peer, lambda: self.copy).handlers(),
            **CheckCalls(self.hub, self.peer, lambda: self.copy).handlers(),
            **SendingCalls(self.hub, self.peer, lambda: self.copy).handlers(),
        }

    @property
    def copy(self) -> SceneCopy:
        if self._copy is None:
            raise NotFoundError("no_scene_open")
        return self._copy

    @property
    def board(self) -> Board:
        return self.copy.board

    def scenes(self, _: Model) -> list[LiveScene]:
        return [
            LiveScene(game=game, title=room.table.game.title, id=key, name=live.board.name)
            for game, room in self.hub.rooms.items()
            for key, live in room.table.scenes.items()
        ]

    async def open(self, call: Open) -> Opened:
        """Opens a scene. If that is refused, the scene and the shelf that were open stay as they were."""
        shelf, key, settings, question = self._shelf, "", Settings(), None
        if call.source in ("file", "package"):
            shelved = await asyncio.to_thread(open_shelved, call, self._library, shelf)
            shelf, key, copy = shelved.shelf, shelved.key, shelved.copy
        elif call.source == "decision":
            entry = await self.hub.log.read(lambda db: reading.entry(db, call.id))
            copy = await asyncio.to_thread(_copy_as_ruled, entry)
            settings, question = entry.record.decision.settings, entry.record.decision.question
        else:
            source, settings = await self._source(call)
            if source is None:
                raise NotFoundError("scene_gone")
            copy = await asyncio.to_thread(SceneCopy, source, [], PictureFiles())
        drawing = await asyncio.to_thread(drawing_of, copy.board)
        self._copy, self._shelf = copy, shelf
        return Opened(
            drawing=drawing,
            settings=settings,
            skipped=len(copy.warnings),
            shelf=offered_scenes(shelf) if shelf else [],
            key=key,
            question=question,
            storeys=copy.storeys,
            first_storey=[it is copy.storey for it in copy.storeys].index(True),
            carries_picture="image" in copy.source,
        )

    async def _source(self, call: Open) -> tuple[Json | None, Settings]:
        """Returns the scene as an export, or None if it is gone, and the settings of its world."""
        if call.source == "live":
            room = self.hub.rooms.get(call.game)
            if room is None or (live := room.table.scenes.get(call.id)) is None:
                return None, Settings()
            return await asyncio.to_thread(export_of, live.board), room.table.settings
        return self.hub.demo, Settings()

    def place(self, call: Placement) -> DrawnToken:
        board = self.board
        token = board.tokens.get(call.id) or new_token(call.id, call.name, call.side)
        warnings: list[Phrase] = []
        changed = board.changed([place(board, token, call.x, call.y, call.elevation)], warnings)
        if warnings:
            raise UserError("token_not_placed", cause=warnings[0])
        self.copy.board = changed
        return drawn_token(changed, call.id)

    def door(self, call: Door) -> DrawnWall:
        wall = self.board.walls.get(call.id)
        if wall is None or not wall.door or call.id not in self.board.scene.walls:
            raise NotFoundError("no_door", id=call.id)
        self.copy.board = self.board.changed([edit_of("walls", wall, ds=0 if wall.ds == OPEN else OPEN)], [])
        return drawn_wall(self.board, call.id)

    async def rule(self, call: Try) -> Tried:
        board = self.board
        tried = await asyncio.to_thread(_tried, board, call)
        if call.log:
            decision = trial_decision(board, call, tried.account, rolled=call.log == "roll")
            await self.hub.log_decision(GAME, decision, [board])
        return tried

    def _use_tool(self, job: Job[T]) -> Awaitable[T]:
        return self.peer.job(finished(job, lambda done: self.peer.notify("progress", {"done": done})), TOOL)


def _copy_as_ruled(entry: reading.Entry) -> SceneCopy:
    """Returns a decision's scene, open on the target's storey. A target that was running away is put back."""
    source, case, account = entry.scene(), entry.record.case, entry.record.account
    if source is None or case is None:
        raise NotFoundError("scene_gone")
    copy = SceneCopy(source, [], PictureFiles())
    board, target = copy.board, copy.board.tokens[case.question.target]
    if case.question.retreat and account and account.target_at:
        body = board.scene.tokens[target.id]
        (x, y), (now_x, now_y) = account.target_at, board.dimensions.to_pixels(body.x, body.y)
        moved_back = edit_of("tokens", target, x=target.x + x - now_x, y=target.y + y - now_y)
        copy.board = board.changed([moved_back], [])
    own_level = [it for it in copy.storeys if it.level and it.level == target.level]
    not_above = [it for it in copy.storeys if it.elevation <= target.elevation]
    copy.storey = (own_level or not_above or copy.storeys[:1])[-1]
    return copy


def _tried(board: Board, case: Case) -> Tried:
    question, ruling = rule_on(board, case, Detail.SILHOUETTE)
    ends = [token for token in (question.actor, question.target) if token]
    return Tried(account=account_of(board.dimensions, question, ruling), elsewhere=elsewhere(board, ends))


def _audit(board: Board, warnings: list[Phrase], settings: Settings) -> Job[Audit]:
    return (yield from audit_of(board, findings_of(board, warnings), settings))
