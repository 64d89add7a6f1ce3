"""The calls of one GM's tab."""

import asyncio
import logging
from collections.abc import Awaitable
from typing import Any

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import Phrase, UserError, at_most
from oslona_bridge.basics.fields import NAMES, Json
from oslona_bridge.engine.protocol.decisions import Decision, Override, Stored
from oslona_bridge.engine.protocol.methods import CALLS, Code
from oslona_bridge.engine.protocol.questions import Rule
from oslona_bridge.engine.protocol.session import (
    PROTOCOL,
    Accepted,
    ChangeScene,
    Hello,
    PresetInfo,
    PutScene,
    SceneId,
    SelfTestReport,
    Welcome,
)
from oslona_bridge.engine.protocol.tactics import MapCall, Overlay, OverlayCall, PlanCall
from oslona_bridge.engine.rulings.answers import answer
from oslona_bridge.engine.table import Game, StaleSceneError, Table
from oslona_bridge.engine.tactics.maps import cover_map
from oslona_bridge.engine.tactics.overlay import overlay
from oslona_bridge.engine.tactics.plans import plan
from oslona_bridge.foundry.board import Board, Edit
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.server.failures import RpcError
from oslona_bridge.server.hub import Hub, Room, Visitor
from oslona_bridge.server.module.finding import FindingCalls
from oslona_bridge.server.module.pairing import PairingCalls
from oslona_bridge.server.module.sending import SendingCalls
from oslona_bridge.server.pairing.allowances import review_key_of
from oslona_bridge.server.pairing.keys import review_path
from oslona_bridge.server.rpc import Handlers, JobName, Method, Peer
from oslona_bridge.server.workers.turns import finished
from oslona_bridge.text.catalogue import in_words, say
from oslona_rules.errors import CrowdedShotError
from oslona_rules.scene.features import KNOWN
from oslona_rules.scene.obstacles import PRESETS

MOST_WARNINGS = 50
SMALL_CHANGE = 100
"""A change to more documents than this, or to a tile with a mask, is worked out on another thread."""

logger = logging.getLogger(__name__)


class ModuleSession:
    room: Room
    """It is set by `hello`, and no other call is let through before that."""

    def __init__(self, hub: Hub, peer: Peer) -> None:
        self.hub, self.peer = hub, peer
        self._pairing = PairingCalls(hub, peer)

    @property
    def table(self) -> Table:
        return self.room.table

    async def run(self) -> None:
        handlers: Handlers = {
            "hello": self.hello,
            "pair.ask": self._pairing.ask,
            "self_test.report": self.take_report,
            "scene.put": self.put,
            "scene.change": self.change,
            "scene.drop": self.drop,
            "rule": self.rule,
            "keep": lambda call: self.table.keep(call),
            "log.decision": self.log_decision,
            "log.override": self.log_override,
            "map": self.map,
            "plan": self.plan,
            "cancel": lambda call: self.peer.cancel(JobName(call.method, call.asker)),
            "overlay": self.overlay,
            **FindingCalls(self.hub, self.peer, lambda: self.table).handlers(),
            **SendingCalls(self.hub, self.peer, lambda: self.table).handlers(),
        }
        try:
            await self.peer.serve({name: Method(call.params, handlers[name]) for name, call in CALLS.items()})
        finally:
            self._pairing.withdraw()
            if self.peer.paired:
                self.room.leave(self.peer)
                logger.info(say("terminal.left", game=self.table.game.title))

    async def hello(self, call: Hello) -> Welcome:
        allowance = await self._pairing.check(call)
        if not 1 <= call.protocol <= PROTOCOL:
            raise RpcError(Code.VERSION, "protocol_unknown", module=call.protocol, bridge=PROTOCOL)
        name = call.table
        self.room = self.hub.join(Game(id=f"{name.world}/{name.key}", title=name.title or name.world), self.peer)
        self._pairing.withdraw()
        self.hub.admit(self.peer, Visitor(allowance, is_page=False, can_self_test=call.can_self_test))
        self.peer.on_refusal = self._forget_refused_scene
        logger.info(say("terminal.connected", game=self.table.game.title))
        return Welcome(
            protocol=PROTOCOL,
            version=VERSION,
            lease=self.room.has_lease(self.peer),
            identifiers=list(KNOWN),
            presets=[
                PresetInfo(id=key, degree=NAMES[it.highest_degree], feet=it.height) for key, it in PRESETS.items()
            ],
            review=review_path(review_key_of(call.token) if allowance else self.hub.pairing.review_key),
        )

    def take_report(self, call: SelfTestReport) -> None:
        self.hub.self_test = call.text
        self.hub.announce_setup()

    async def put(self, call: PutScene) -> Accepted | Json:
        self._need_lease()
        key = call.scene.get("_id")
        if not isinstance(key, str) or not key:
            raise UserError("scene_without_id")
        warnings: list[Phrase] = []
        self.table.put(key, await asyncio.to_thread(Board.load, call.scene, warnings), call.seq)
        self.hub.reach("scene")
        return _accepted(warnings)

    async def change(self, call: ChangeScene) -> Accepted | Json:
        self._need_lease()
        live = self.table.scenes.get(call.scene)
        if live and call.seq <= live.seq:
            return _accepted([])
        if live is None or call.seq != live.seq + 1:
            self.peer.notify("scene.resend", SceneId(scene=call.scene))
            raise StaleSceneError("change_missing", scene=call.scene)
        warnings: list[Phrase] = []
        edits = [Edit(change.collection, change.id, change.document) for change in call.changes]
        if len(edits) <= SMALL_CHANGE and not any(dig(edit.document, "mask") for edit in edits):
            board = live.board.changed(edits, warnings)
        else:
            board = await asyncio.to_thread(live.board.changed, edits, warnings)
        self.table.put(call.scene, board, call.seq)
        return _accepted(warnings)

    def drop(self, call: SceneId) -> None:
        self._need_lease()
        self.table.scenes.pop(call.scene, None)

    def rule(self, call: Rule) -> Json | Awaitable[Json]:
        """A slow shot is ruled on another thread. This tab's later calls wait for it, and no other tab's do."""
        asked = self.table.asked(call)
        try:
            return answer(asked, quick_only=True)
        except CrowdedShotError:
            return asyncio.to_thread(answer, asked, quick_only=False)

    def log_decision(self, call: Decision) -> Awaitable[Stored]:
        boards = self.table.boards_for(call.ticket, call.scene.id)
        if call.status != "unchecked":
            self.hub.reach("roll")
        return _acknowledged(call.id, self.hub.log_decision(self.table.game, call, boards))

    def log_override(self, call: Override) -> Awaitable[Stored]:
        return _acknowledged(call.id, self.hub.log_event(call))

    def map(self, call: MapCall) -> Awaitable[Any]:
        job = cover_map(self.table.board_for(call.scene, call), call)
        return self.peer.job(finished(job), call.asker and JobName("map", call.asker))

    def plan(self, call: PlanCall) -> Awaitable[Any]:
        job = plan(self.table.board_for(call.scene, call), call)
        return self.peer.job(finished(job), call.asker and JobName("plan", call.asker))

    def overlay(self, call: OverlayCall) -> Overlay:
        return overlay(self.table.scene(call.scene).board, tagged_only=call.tagged_only)

    def _forget_refused_scene(self, method: str, params: Any) -> None:
        """Foundry's scene has changed even if the bridge could not follow, so its older copy must give no ruling.

        If the call could not even be read, all are forgotten. Each is sent again when it is needed.
        """
        if method.startswith("scene.") and self.room.has_lease(self.peer):
            key = dig(params, "scene", "_id") if method == "scene.put" else dig(params, "scene")
            if isinstance(key, str):
                self.table.scenes.pop(key, None)
            elif params is None:
                self.table.scenes.clear()

    def _need_lease(self) -> None:
        if not self.room.has_lease(self.peer):
            raise RpcError(Code.NO_LEASE, "no_lease")


def _acknowledged(key: str, stored: Awaitable[str]) -> asyncio.Task[Stored]:
    """Returns a task rather than a coroutine, so that later calls do not wait for the disk."""

    async def wait() -> Stored:
        await stored
        return Stored(id=key)

    return asyncio.create_task(wait())


def _accepted(warnings: list[Phrase]) -> Accepted | Json:
    if not warnings:
        # Nearly every move of a token ends here, so no model is built for it.
        return {"warnings": [], "coded_warnings": []}
    for warning in warnings[:3]:
        logger.warning(say("terminal.scene_warning", warning=in_words(warning)))
    sent = at_most(MOST_WARNINGS, warnings)
    return Accepted(warnings=[in_words(warning) for warning in sent], coded_warnings=sent)
