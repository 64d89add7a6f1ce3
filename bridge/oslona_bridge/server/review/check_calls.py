"""The review page's calls about the scene check."""

import asyncio
from collections.abc import Awaitable, Callable

from oslona_bridge.basics.fields import Id, Model
from oslona_bridge.engine.protocol.questions import SceneCall
from oslona_bridge.engine.tactics.audits import SideCover, cover_of_sides
from oslona_bridge.engine.tactics.scene_check import Checked, SceneCheck
from oslona_bridge.foundry.changes import Change
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.replies import Changed
from oslona_bridge.server.review.scene_copy import SceneCopy
from oslona_bridge.server.review.signatures import Signature
from oslona_bridge.server.rpc import Handlers, Peer
from oslona_bridge.server.workers.turns import finished


class Findings(Model):
    keys: tuple[Id, ...]


class Mend(Model):
    kind: Id
    cure: Id
    places: frozenset[Id] = frozenset()
    """The keys of the places to mend. A cure of the whole scene needs none."""


CALLS = {
    "check.scene": Signature(Model, Checked),
    "check.sides": Signature(SceneCall, list[SideCover]),
    "check.mend": Signature(Mend, Changed),
    "check.dismiss": Signature(Findings, Changed),
    "check.restore": Signature(Findings, Changed),
}


class CheckCalls:
    def __init__(self, hub: Hub, peer: Peer, copy: Callable[[], SceneCopy]) -> None:
        self.hub, self.peer, self.copy = hub, peer, copy
        self._latest: SceneCheck | None = None

    def handlers(self) -> Handlers:
        return {
            "check.scene": self.report,
            "check.sides": self.sides,
            "check.mend": self.mend,
            "check.dismiss": lambda call: self.copy().change(Change(dismiss=call.keys)),
            "check.restore": lambda call: self.copy().change(Change(restore=call.keys)),
        }

    async def report(self, _: Model) -> Checked:
        check = await self._check()
        return await asyncio.to_thread(check.report, self.copy().dismissed)

    def sides(self, call: SceneCall) -> Awaitable[list[SideCover]]:
        return self.peer.job(finished(cover_of_sides(self.copy().board, call.settings)), "check.sides")

    async def mend(self, call: Mend) -> Changed:
        check = await self._check()
        return await self.copy().change(await asyncio.to_thread(check.cured, call.kind, call.cure, call.places))

    async def _check(self) -> SceneCheck:
        """Returns the check of the scene as it now is, which is made again only after a change."""
        copy = self.copy()
        if self._latest is None or self._latest.board is not copy.board:
            self._latest = await asyncio.to_thread(SceneCheck, copy.board, copy.warnings)
        return self._latest
