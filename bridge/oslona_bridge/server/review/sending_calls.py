"""The review page's calls that take a prepared scene to Foundry."""

import asyncio
from collections.abc import Callable
from typing import Literal

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Model
from oslona_bridge.engine.changes import preparation_of
from oslona_bridge.engine.protocol.sending import Preparation, Sent
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.scene_copy import SceneCopy
from oslona_bridge.server.review.signatures import Signature
from oslona_bridge.server.rpc import Handlers, Peer

_JOB = "sending"
"""A page waits for one answer at a time, so a new request withdraws the one before it."""


class Request(Model):
    action: Literal["send", "undo"]


CALLS = {
    "sending.preparation": Signature(Model, Preparation),
    "sending.ask": Signature(Request, Sent),
    "sending.withdraw": Signature(Model, None),
}


class SendingCalls:
    def __init__(self, hub: Hub, peer: Peer, copy: Callable[[], SceneCopy]) -> None:
        self.hub, self.peer, self.copy = hub, peer, copy

    def handlers(self) -> Handlers:
        return {
            "sending.preparation": lambda _: _preparation(self.copy()),
            "sending.ask": lambda call: self.peer.job(self._ask(self.copy(), call), _JOB),
            "sending.withdraw": lambda _: self.peer.cancel(_JOB),
        }

    async def _ask(self, copy: SceneCopy, call: Request) -> Sent:
        """Waits for as long as the GM looks at the preview in Foundry."""
        if not self.hub.courier.has_listeners:
            is_connected = any(room.peers for room in self.hub.rooms.values())
            raise UserError("module_cannot_receive") if is_connected else UserError("no_game_to_send_to")
        answer = await self.hub.courier.ask({"action": call.action, "preparation": await _preparation(copy)})
        if answer is None:
            raise UserError("tab_left_unanswered")
        return Sent(**answer)


async def _preparation(copy: SceneCopy) -> Preparation:
    scene = copy.scene
    return await asyncio.to_thread(lambda: preparation_of(scene.opened(), scene.now()))
