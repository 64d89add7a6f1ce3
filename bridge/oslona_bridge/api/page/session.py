"""One tab of the review page, from its key to the closing of its socket."""

import asyncio

from oslona_bridge.api.finding import FindingCalls
from oslona_bridge.api.page.backups import BackupCalls
from oslona_bridge.api.page.decisions import DecisionCalls
from oslona_bridge.api.page.scene_edits import EditCalls
from oslona_bridge.api.page.scene_tab import SceneTab
from oslona_bridge.api.page.scene_trials import TrialCalls
from oslona_bridge.api.page.setup import SetupCalls
from oslona_bridge.basics.errors import Phrase
from oslona_bridge.basics.fields import Model, Text
from oslona_bridge.engine.protocol.session import Code
from oslona_bridge.server.calls import Caller, RpcError, call, declared_in
from oslona_bridge.server.connection import Peer
from oslona_bridge.server.hub import Hub

FOLLOW_SECONDS = 0.5
"""A page learns this soon of what a command has restored or deleted."""


class PageKey(Model):
    key: Text


class PageWelcome(Model):
    demo: bool
    has_own_key: bool
    """A page that was opened by a link from Foundry has not, and may neither delete nor set up."""
    log_problem: Phrase | None


class PageSession:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self._hub, self._peer = hub, peer
        self._following: asyncio.Task[None] | None = None

    async def run(self) -> None:
        hub, tab = self._hub, SceneTab(self._hub, self._peer)
        of_scene = tab, EditCalls(tab), TrialCalls(hub, tab), FindingCalls(hub.searches, tab)
        try:
            await self._peer.serve(self, DecisionCalls(hub), SetupCalls(hub), BackupCalls(hub), *of_scene)
        finally:
            if self._following:
                self._following.cancel()

    @call("hello", by=Caller.STRANGER)
    async def hello(self, hello: PageKey) -> PageWelcome:
        hub = self._hub
        has_own_key, allowance = hub.pairing.is_review_key(hello.key), hub.allowances.for_link_key(hello.key)
        if not (has_own_key or allowance or hub.pairing.is_link_key(hello.key)):
            await self._peer.punish_guess()
            raise RpcError(Code.WRONG_CODE, "wrong_review_key")
        hub.admit_page(self._peer, Caller.OWN_PAGE if has_own_key else Caller.LINKED_PAGE, allowance)
        self._following = asyncio.create_task(self._follow_commands())
        return PageWelcome(demo=hub.demo is not None, has_own_key=has_own_key, log_problem=hub.log.problem)

    async def _follow_commands(self) -> None:
        while True:
            await asyncio.sleep(FOLLOW_SECONDS)
            # Other pages count on it too, so it is finished even if this one closes.
            await asyncio.shield(self._hub.follow_replacement())


PAGE_CALLS = declared_in(
    Peer, PageSession, DecisionCalls, SetupCalls, BackupCalls, SceneTab, EditCalls, TrialCalls, FindingCalls
)
