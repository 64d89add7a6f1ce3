"""The calls of a GM's tab that prepare a scene: its storeys, the proposals of its draft, and sendings."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from oslona_bridge.api.finding import S
from oslona_bridge.api.table.joining import JoiningCalls
from oslona_bridge.basics.fields import Json
from oslona_bridge.drafts.draft import Draft
from oslona_bridge.drafts.prepared import PreparedScene, changed_since
from oslona_bridge.drafts.proposals import checked
from oslona_bridge.drafts.stored import SceneOrigin
from oslona_bridge.engine.protocol.changes import ReceivedParts, SendingAnswer
from oslona_bridge.engine.protocol.finding import ChangeProposals, SceneProposals, Search
from oslona_bridge.engine.protocol.session import SceneId
from oslona_bridge.foundry.board import Board, export_of
from oslona_bridge.foundry.storeys import NamedStorey, storeys_of
from oslona_bridge.server.calls import Caller, call
from oslona_bridge.server.connection import Peer
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.jobs import Job, on_thread
from oslona_bridge.server.searches import ObstaclesNow


class _WatchedProposals:
    """Keeps one tab's copy of a draft's proposals true."""

    def __init__(self, peer: Peer, scene: str, draft: Draft) -> None:
        self._peer, self.scene, self.draft = peer, scene, draft
        self._sent: Mapping[str, Json] | None = None
        draft.viewers.add(self)
        self.follow()

    def follow(self) -> None:
        before, self._sent = self._sent, self.draft.state.scene.things["proposals"]
        if (changed := changed_since(before or {}, self._sent)) or before is None:
            self._peer.notify(SceneProposals(scene=self.scene, changed=changed, is_whole=before is None))


class PreparingCalls:
    def __init__(self, hub: Hub, peer: Peer, joining: JoiningCalls) -> None:
        self._hub, self._peer, self._joining = hub, peer, joining
        self._watched: _WatchedProposals | None = None

    @call("storeys", by=Caller.TAB)
    def storeys(self, asked: SceneId) -> Job[list[NamedStorey]]:
        return on_thread(partial(storeys_of, self._board(asked.scene)))

    @call("proposals.watch", by=Caller.TAB)
    def watch_proposals(self, asked: SceneId) -> Job[None]:
        """The notice `proposals` comes before the reply, and at each change until the tab watches another scene."""

        async def watch(_: object) -> None:
            await asyncio.shield(self.leave_scene())
            self._watched = _WatchedProposals(self._peer, asked.scene, await draft_of_scene())

        draft_of_scene = self._draft_of(asked.scene)
        return Job(watch)

    @call("proposals.change", by=Caller.TAB)
    async def change_proposals(self, asked: ChangeProposals) -> None:
        """The tab's own undo takes these back, so they are no step of the page's."""
        changes = [it for it in asked.changes if it.collection == "proposals"]
        draft = await self._draft_of(asked.scene)()
        await draft.change(lambda scene: checked(changes, scene.things["proposals"]))
        # The notice must go before the reply, or it would undo the tab's next change until that one's own notice came.
        await asyncio.sleep(0)

    @call("sending.answer", by=Caller.TAB)
    def answer_sending(self, sent: SendingAnswer) -> None:
        self._hub.take_answer(sent)

    @call("sending.received", by=Caller.TAB)
    def note_received(self, received: ReceivedParts) -> None:
        table = self._joining.room.table
        if table.received != received.ids:
            table.received = received.ids
            self._hub.drafts.tell_viewers()

    def leave_scene(self) -> Awaitable[None]:
        """Brings the watched draft's copy of its scene up to date with the obstacles that the GM has edited in Foundry.

        Once the game has closed, the page may have only that copy, and answers that were given on an older one could
        not be sent. Call this before the table forgets its scenes.
        """
        watched = self._watched
        live = self._joining.room.table.scenes.get(watched.scene) if watched else None

        async def copy() -> None:
            if not (watched and live and watched.draft.is_stored):
                return
            board, state = live.board, watched.draft.state
            obstacles = {key: it.source for key, it in board.obstacles.items()}
            # A world on this computer is read afresh each time.
            if state.origin.source == "live" and obstacles != state.scene.opened["obstacles"]:
                await self._hub.drafts.open(state.origin, await _prepared(board), None, watched.draft.key)

        return copy()

    def to_search(self, search: S) -> tuple[Board, S]:
        return self._joining.room.table.scene(search.scene, search.seq).board, search

    def draft_for(self, search: Search) -> Callable[[], Awaitable[Draft]]:
        return self._draft_of(search.scene)

    def obstacles_in_foundry(self, search: Search) -> ObstaclesNow:
        table = self._joining.room.table
        searched = table.scene(search.scene)
        return lambda: table.scenes.get(search.scene, searched).board.obstacles

    def _board(self, scene: str) -> Board:
        return self._joining.room.table.scene(scene).board

    def _draft_of(self, scene: str) -> Callable[[], Awaitable[Draft]]:
        hub, board, game = self._hub, self._board(scene), self._joining.room.table.game
        origin = SceneOrigin(source="live", game=game.id, id=scene, scene=scene, title=game.title)

        async def opened() -> Draft:
            await hub.follow_replacement()
            if draft := hub.drafts.open_already(origin):
                # It may still be reading its file.
                async with draft.turn:
                    return draft
            return (await hub.drafts.open(origin, await _prepared(board), by=None))[0]

        return opened


async def _prepared(board: Board) -> PreparedScene:
    return await asyncio.to_thread(lambda: PreparedScene.load(export_of(board), []))
