"""One tab of the review page, from its key to the closing of its socket."""

import asyncio
import logging
from collections.abc import Callable

from oslona_bridge.api.adventure.adventure import Adventure
from oslona_bridge.api.adventure.calls import PageAdventureCalls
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
from oslona_bridge.text.catalogue import say

logger = logging.getLogger(__name__)

FOLLOW_SECONDS = 0.5
"""A page learns this soon of what a command has restored or deleted."""

_CALL_GROUPS: dict[type, Callable[[Hub, SceneTab], list[object]]] = {
    DecisionCalls: lambda hub, _: [hub],
    SetupCalls: lambda hub, _: [hub],
    BackupCalls: lambda hub, _: [hub],
    EditCalls: lambda _, tab: [tab],
    TrialCalls: lambda hub, tab: [hub, tab],
    FindingCalls: lambda hub, tab: [hub.searches, tab],
}
"""Each class that declares calls of the page, with the arguments that make one for a connection."""


class PageKey(Model):
    key: Text


class PageWelcome(Model):
    demo: bool
    has_own_key: bool
    """A page that was opened by a link from Foundry has not, and may neither delete nor set up."""
    needs_setup: bool
    """Whether the page should open on its Set-up tab."""
    log_problem: Phrase | None


class PageSession:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self._hub, self._peer = hub, peer

    async def run(self, adventure: Adventure) -> None:
        tab = SceneTab(self._hub, self._peer)
        groups = (group(*needs(self._hub, tab)) for group, needs in _CALL_GROUPS.items())
        await self._peer.serve(self, tab, PageAdventureCalls(self._hub, adventure), *groups)

    @call("hello", by=Caller.STRANGER)
    async def hello(self, hello: PageKey) -> PageWelcome:
        hub = self._hub
        has_own_key, allowance = hub.pairing.is_review_key(hello.key), hub.allowances.for_link_key(hello.key)
        if not (has_own_key or allowance or hub.pairing.is_link_key(hello.key)):
            await self._peer.punish_guess()
            raise RpcError(Code.WRONG_CODE, "wrong_review_key")
        hub.admit_page(self._peer, Caller.OWN_PAGE if has_own_key else Caller.LINKED_PAGE, allowance)
        return PageWelcome(
            demo=hub.demo is not None,
            has_own_key=has_own_key,
            needs_setup=has_own_key and hub.is_first_run,
            log_problem=hub.log.problem,
        )


async def follow_commands(hub: Hub) -> None:
    """Looks for what a command has restored or deleted, whenever anyone is connected, until it is cancelled."""
    while True:
        await asyncio.sleep(FOLLOW_SECONDS)
        try:
            if hub.visitors:
                await hub.follow_replacement()
        except Exception:
            logger.exception(say("terminal.fault"))


PAGE_CALLS = declared_in(Peer, PageSession, SceneTab, PageAdventureCalls, *_CALL_GROUPS)
