"""The calls of a GM's tab during a game: its scenes and their pictures, rulings, the log, maps and plans."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from functools import partial

from oslona_bridge.api.adventure.adventure import Adventure
from oslona_bridge.api.adventure.calls import TabAdventureCalls
from oslona_bridge.api.finding import FindingCalls
from oslona_bridge.api.table.joining import JoiningCalls
from oslona_bridge.api.table.logged_shots import lesson_for, secret_tokens_for, side_view_for
from oslona_bridge.api.table.preparing import PreparingCalls
from oslona_bridge.basics.errors import Phrase, UserError, at_most
from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.answers import answer
from oslona_bridge.engine.cover_maps import cover_map, overlay
from oslona_bridge.engine.plans import hiding_map, plan
from oslona_bridge.engine.protocol.changes import Lesson, LessonCall
from oslona_bridge.engine.protocol.decisions import Decision, Override, Reason, Stored
from oslona_bridge.engine.protocol.finding import PicturePart, PictureState, PlacePicture
from oslona_bridge.engine.protocol.questions import Answer, DecisionCall, Rule, SecretTokens, SideView, SideViewCall
from oslona_bridge.engine.protocol.session import Accepted, ChangeScene, PutScene, SceneId, SceneWanted, SelfTestReport
from oslona_bridge.engine.protocol.tactics import (
    CoverMap,
    HidingCall,
    HidingMap,
    MapCall,
    Overlay,
    OverlayCall,
    Plan,
    PlanCall,
)
from oslona_bridge.engine.table import StaleSceneError, Table
from oslona_bridge.foundry.board import Board, Streamed
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.log import writing
from oslona_bridge.server.calls import Caller, call, declared_in
from oslona_bridge.server.connection import Peer
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.jobs import Job, in_turns, on_thread
from oslona_bridge.server.transfers import Upload
from oslona_bridge.text.catalogue import in_words, say
from oslona_rules.errors import CrowdedShotError

MOST_WARNINGS = 50
SMALL_CHANGE = 100
"""A change to more documents than this, or to a tile with a mask, is worked out on another thread."""

logger = logging.getLogger(__name__)


class PlayCalls:
    def __init__(self, hub: Hub, peer: Peer, joining: JoiningCalls) -> None:
        self._hub, self._peer, self._joining = hub, peer, joining
        self._picture = Upload(hub.data_dir)
        peer.on_refusal = self._forget_refused_scene

    @property
    def _table(self) -> Table:
        return self._joining.room.table

    @call("scene.put", by=Caller.SERVING_TAB, result=Accepted)
    async def put_scene(self, put: PutScene) -> Json:
        key = put.scene.get("_id")
        if not isinstance(key, str) or not key:
            raise UserError("scene_without_id")
        warnings: list[Phrase] = []
        self._table.put(key, await asyncio.to_thread(Board.load, put.scene, warnings), put.seq)
        self._hub.reach("scene")
        return _accepted(warnings)

    @call("scene.change", by=Caller.SERVING_TAB, result=Accepted)
    async def change_scene(self, change: ChangeScene) -> Json:
        live = self._table.scenes.get(change.scene)
        if live and change.seq <= live.seq:
            return _accepted([])
        if live is None or change.seq != live.seq + 1:
            self._peer.notify(SceneWanted(scene=change.scene))
            raise StaleSceneError("change_missing", scene=change.scene)
        warnings: list[Phrase] = []
        documents: dict[Streamed, dict[str, Json | None]] = {}
        for update in change.changes:
            documents.setdefault(update.collection, {})[update.id] = update.document
        if len(change.changes) <= SMALL_CHANGE and not any(dig(it.document, "mask") for it in change.changes):
            board = live.board.streamed(documents, warnings)
        else:
            board = await asyncio.to_thread(live.board.streamed, documents, warnings)
        self._table.put(change.scene, board, change.seq)
        return _accepted(warnings)

    @call("scene.drop", by=Caller.SERVING_TAB)
    def drop_scene(self, dropped: SceneId) -> None:
        self._table.scenes.pop(dropped.scene, None)

    @call("rule", by=Caller.TAB, result=Answer)
    def rule(self, question: Rule) -> Json | Awaitable[Json]:
        """A slow shot is ruled on another thread. This tab's later calls wait for it, and no other tab's do."""
        self._hub.last_question = time.monotonic()
        asked = self._table.asked(question)
        try:
            return answer(asked, quick_only=True)
        except CrowdedShotError:
            return asyncio.to_thread(answer, asked, quick_only=False)

    @call("log.decision", by=Caller.TAB)
    def log_decision(self, decision: Decision) -> Awaitable[Stored]:
        boards = self._table.boards_for(decision.ticket, decision.scene.id)
        if decision.status != "unchecked":
            self._hub.reach("roll")
        return _acknowledged(decision.id, self._hub.log_decision(self._table.game, decision, boards))

    @call("log.override", by=Caller.TAB)
    def log_override(self, override: Override) -> Awaitable[Stored]:
        return _acknowledged(override.id, self._hub.log_event(partial(writing.add_event, event=override)))

    @call("log.reason", by=Caller.TAB)
    def log_reason(self, reason: Reason) -> Awaitable[Stored]:
        return _acknowledged(reason.id, self._hub.log_event(partial(writing.add_event, event=reason)))

    @call("map", by=Caller.TAB)
    def map(self, asked: MapCall) -> Job[CoverMap]:
        self._hub.last_question = time.monotonic()
        return in_turns(cover_map(self._table.board_for(asked.scene, asked), asked))

    @call("plan", by=Caller.TAB)
    def plan(self, asked: PlanCall) -> Job[Plan]:
        self._hub.last_question = time.monotonic()
        return in_turns(plan(self._table.board_for(asked.scene, asked), asked))

    @call("hiding", by=Caller.TAB)
    def hiding(self, asked: HidingCall) -> Job[HidingMap]:
        self._hub.last_question = time.monotonic()
        return in_turns(hiding_map(self._table.board_for(asked.scene, asked), asked))

    @call("overlay", by=Caller.TAB)
    def overlay(self, asked: OverlayCall) -> Overlay:
        return overlay(self._table.scene(asked.scene).board, tagged_only=asked.tagged_only)

    @call("picture.place", by=Caller.TAB)
    def place_picture(self, placed: PlacePicture) -> Awaitable[PictureState]:
        self._table.place_picture(placed)

        def state() -> PictureState:
            return PictureState(missing=placed.picture is not None and not self._hub.pictures.has(placed.picture.hash))

        # It is not one of the few jobs that a connection may have, because a scene may have many storeys.
        return asyncio.create_task(asyncio.to_thread(state))

    @call("picture.put", by=Caller.TAB, result=PictureState)
    async def put_picture(self, part: PicturePart) -> PictureState | Job[PictureState]:
        file = await self._picture.add(part.hash, part.size, part.offset, part.data)
        if file is None:
            return PictureState(missing=True)

        def stored() -> PictureState:
            self._hub.pictures.add_file(part.hash, file.read())
            return PictureState(missing=False)

        return on_thread(stored)

    @call("side_view", by=Caller.TAB)
    def side_view(self, asked: SideViewCall) -> Job[SideView | None]:
        game = self._table.game
        return Job(lambda _: side_view_for(self._hub, game, asked))

    @call("secret_tokens", by=Caller.TAB)
    def secret_tokens(self, asked: DecisionCall) -> Awaitable[SecretTokens]:
        # It is not one of the few jobs that a connection may have, because a chat log may have many such cards.
        return asyncio.create_task(secret_tokens_for(self._hub, self._table.game, asked))

    @call("lesson", by=Caller.TAB)
    def lesson(self, asked: LessonCall) -> Job[Lesson]:
        game, board = self._table.game, self._table.scene(asked.scene, asked.seq).board
        return Job(lambda _: lesson_for(self._hub, game, board, asked))

    @call("self_test.report", by=Caller.TAB)
    def take_report(self, report: SelfTestReport) -> None:
        self._hub.self_test = report.text
        self._hub.announce_setup()

    def _forget_refused_scene(self, message: object) -> None:
        """Foundry's scene has changed even if the bridge could not follow, so its older copy must give no ruling.

        If the message could not even be read, all are forgotten. Each is sent again when it is needed.
        """
        if self._peer.caller is not Caller.SERVING_TAB:
            return
        if message is None:
            self._table.scenes.clear()
        elif str(method := dig(message, "method")).startswith("scene."):
            key = dig(message, "params", "scene", "_id") if method == "scene.put" else dig(message, "params", "scene")
            if isinstance(key, str):
                self._table.scenes.pop(key, None)


TABLE_CALLS = declared_in(Peer, JoiningCalls, PlayCalls, PreparingCalls, FindingCalls, TabAdventureCalls)


async def serve_tab(hub: Hub, adventure: Adventure, peer: Peer) -> None:
    joining = JoiningCalls(hub, peer)
    handing = TabAdventureCalls(hub, adventure, joining)
    play, preparing = PlayCalls(hub, peer, joining), PreparingCalls(hub, peer, joining)
    try:
        await peer.serve(joining, play, preparing, FindingCalls(hub.searches, preparing), handing)
    finally:
        copying = preparing.leave_scene()
        handing.leave()
        joining.leave()
        await copying


def _acknowledged(key: str, stored: Awaitable[str]) -> asyncio.Task[Stored]:
    """Returns a task rather than a coroutine, so that later calls do not wait for the disk."""

    async def wait() -> Stored:
        await stored
        return Stored(id=key)

    return asyncio.create_task(wait())


def _accepted(warnings: list[Phrase]) -> Json:
    """Every move of a token ends here, so no model is built for it."""
    for warning in warnings[:3]:
        logger.warning(say("terminal.scene_warning", warning=in_words(warning)))
    return {"coded_warnings": at_most(MOST_WARNINGS, warnings)}
