"""The review page's calls that open a scene, move through its storeys and its undo, and try things on it."""

import asyncio
from collections.abc import Awaitable
from functools import partial
from typing import TypeVar

from oslona_bridge.basics.errors import NotFoundError
from oslona_bridge.basics.fields import Model
from oslona_bridge.engine.rulings.accounts import Account, account_of
from oslona_bridge.engine.rulings.asking import Case, rule_on
from oslona_bridge.engine.table import Game
from oslona_bridge.engine.tactics.maps import cover_map
from oslona_bridge.engine.tactics.plans import plan, side_moves
from oslona_bridge.engine.tactics.saves import AreaCall, AreaSaves, area_saves
from oslona_bridge.foundry.backdrops import StoreyName
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.storeys import storey_of_token
from oslona_bridge.pictures.drawing import drawing_of
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.calls import Open, Try
from oslona_bridge.server.review.check_calls import CheckCalls
from oslona_bridge.server.review.cover_calls import CoverCalls
from oslona_bridge.server.review.edit_calls import EditCalls
from oslona_bridge.server.review.library import Library
from oslona_bridge.server.review.openings import Openings
from oslona_bridge.server.review.replies import Changed, LiveScene, Opened
from oslona_bridge.server.review.scene_copy import SceneCopy
from oslona_bridge.server.review.sending_calls import SendingCalls
from oslona_bridge.server.review.shelved import offered_scenes
from oslona_bridge.server.review.trials import trial_decision
from oslona_bridge.server.rpc import Handlers, Peer
from oslona_bridge.server.workers.turns import finished
from oslona_rules.sight.measure import Detail
from oslona_rules.tactics.computation import Computation

T = TypeVar("T")

GAME = Game(id="workbench", title="Oslona")
TOOL = "tool"
"""The page shows one map, plan or area at a time, so their jobs share a name and each cancels the last."""


class Workbench:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self.hub, self.peer = hub, peer
        self._copy: SceneCopy | None = None
        self._library = Library(hub.find_foundry_data)
        self._openings = Openings(hub, self._library)

    def handlers(self) -> Handlers:
        return {
            "scenes": self.scenes,
            "packages": lambda _: self.peer.job(asyncio.to_thread(self._library.packages)),
            "drafts": lambda _: asyncio.to_thread(self.hub.drafts.listed),
            "drafts.discard": lambda call: self.hub.drafts.discard(call.key),
            "bench.open": self.open,
            "bench.storey": self.turn,
            "bench.undo": lambda _: self.copy.retrace(forwards=False),
            "bench.redo": lambda _: self.copy.retrace(forwards=True),
            "bench.rule": self.rule,
            "bench.map": lambda call: self._use_tool(cover_map(self.board, call)),
            "bench.plan": lambda call: self._use_tool(plan(self.board, call)),
            "bench.plan_side": lambda call: self._use_tool(side_moves(self.board, call)),
            "bench.area": self.try_area,
            "bench.cancel": lambda _: self.peer.cancel(TOOL),
            **EditCalls(lambda: self.copy).handlers(),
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
        """Opens a scene with its draft. If that is refused, the scene that was open stays as it was."""
        found = await self._openings.find(call)
        draft, remarks = await self.hub.drafts.open(found.origin, found.scene, by=self._copy)
        outdated = partial(self.peer.notify, "bench.outdated", {})
        copy = SceneCopy(draft, found.warnings, found.pictures, self.hub.pictures, outdated)
        board = copy.board
        if call.storey:
            copy.turn_to(call.storey)
        elif found.question and (target := board.scene.tokens.get(found.question.target)):
            copy.turn_to(storey_of_token(board, copy.storeys, target))
        opened = Opened(
            drawing=await asyncio.to_thread(drawing_of, board),
            state=await copy.state(),
            origin=found.origin,
            units=board.dimensions.document.grid.units or "",
            settings=found.settings,
            skipped=len(found.warnings),
            remarks=[*found.remarks, *remarks],
            shelf=offered_scenes(found.shelf) if found.shelf else None,
            question=found.question,
            carries_picture="image" in found.scene.source,
        )
        if self._copy:
            self._copy.close()
        self._copy = copy
        return opened

    async def turn(self, storey: StoreyName) -> Changed:
        self.copy.turn_to(storey)
        return await self.copy.state()

    async def rule(self, call: Try) -> Account:
        board = self.board
        account = await asyncio.to_thread(_account, board, call)
        if call.log:
            await self.hub.log_decision(GAME, trial_decision(board, call, account, rolled=call.log == "roll"), [board])
        return account

    def try_area(self, call: AreaCall) -> Awaitable[AreaSaves]:
        return self._use_tool(area_saves(self.board, self.copy.storeys, self.copy.storey, call))

    def _use_tool(self, job: Computation[T]) -> Awaitable[T]:
        return self.peer.job(finished(job, lambda done: self.peer.notify("progress", {"done": done})), TOOL)


def _account(board: Board, case: Case) -> Account:
    return account_of(board.dimensions, *rule_on(board, case, Detail.SILHOUETTE))
