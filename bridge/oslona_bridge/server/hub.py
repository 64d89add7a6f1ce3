"""What all connections to one bridge share, and the news that goes from one to the others."""

import asyncio
import secrets
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import inf
from pathlib import Path
from typing import Literal, NamedTuple

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.drafts.drafts import Drafts
from oslona_bridge.drafts.queue import SceneQueue
from oslona_bridge.engine.protocol.changes import Preparation, SendingAnswer, SendingNotice, Sent
from oslona_bridge.engine.protocol.decisions import Decision
from oslona_bridge.engine.protocol.session import Lease, Notice
from oslona_bridge.engine.table import Game, Table
from oslona_bridge.foundry.board import Board
from oslona_bridge.install.autostart import Autostart
from oslona_bridge.log import writing
from oslona_bridge.log.database import Work
from oslona_bridge.log.keeper import Keeper
from oslona_bridge.log.writing import packed_decision
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.server.calls import Caller
from oslona_bridge.server.connection import Peer
from oslona_bridge.server.first_run import STEPS, SetupProgress, SetupStep
from oslona_bridge.server.messages import Messages
from oslona_bridge.server.pairing import Allowance, Allowances, Pairing, WaitingBrowsers
from oslona_bridge.server.searches import Searches
from oslona_bridge.storage.data_folder import replacement_stamp

IDLE_ROOMS = 8
MOST_UNPAIRED = 64


class SetupChanged(Notice):
    name = "setup"


class DecisionLogged(Notice):
    """A decision has been stored or changed."""

    name = "logged"

    id: str


class StoredWorkReplaced(Notice):
    """Decisions or drafts have been restored or deleted, so any list of them may be out of date."""

    name = "replaced"


class Visitor(NamedTuple):
    """How a paired connection got in."""

    allowance: Allowance | None
    """It is None for a tab with the typed code and its links, and for a page with the page's own key."""
    is_module: bool = False
    """It is the module in Foundry, and not a page or another program."""


@dataclass
class Room:
    """A table, and the tabs that are connected to it."""

    table: Table
    peers: list[Peer] = field(default_factory=list)
    """The tabs in the order of their arrival. The first holds the lease."""

    def leave(self, peer: Peer) -> None:
        """If the tab held the lease, its scenes are forgotten and the next tab is told to send its own."""
        self.peers.remove(peer)
        if peer.caller is Caller.SERVING_TAB:
            self.table.scenes.clear()
            if self.peers:
                self.peers[0].caller = Caller.SERVING_TAB
                self.peers[0].notify(Lease(held=True))


class _OpenSending(NamedTuple):
    tabs: set[Peer]
    """Those that were asked, and are still there."""
    answer: asyncio.Future[Sent]


@dataclass
class Hub:
    data_dir: Path
    """The folder of the log. The demo has one that is deleted when it stops."""
    pairing: Pairing
    allowances: Allowances
    progress: SetupProgress
    messages: Messages
    log: Keeper
    pictures: PictureStore
    searches: Searches
    queue: SceneQueue
    replacement_stamp: bytes
    """The data folder's stamp as it was when the open tabs last followed it."""
    autostart: Autostart | None = None
    request_stop: Callable[[], None] = lambda: None
    """It ends the bridge in good order, and returns at once."""
    demo: Json | None = None
    """The export of the encounter that the review page opens on."""
    socket_address: str = ""
    """What the module connects to. It is known once the bridge listens."""
    self_test: str | None = None
    """The latest report of the module's self-test."""
    is_module_refused: bool = False
    """Whether the last module that came was turned away for its version."""
    last_question: float = -inf
    """When a table last asked for a ruling, a map or a plan, by `time.monotonic`."""
    requests: WaitingBrowsers = field(default_factory=WaitingBrowsers)
    visitors: dict[Peer, Visitor] = field(default_factory=dict)
    """Every paired connection, in the order of arrival."""
    rooms: dict[str, Room] = field(default_factory=dict)
    """The room of each game, by the game's id."""
    _sendings: dict[str, _OpenSending] = field(default_factory=dict)
    _arrivals: deque[Peer] = field(default_factory=deque)
    _following: asyncio.Lock = field(default_factory=asyncio.Lock)

    @cached_property
    def drafts(self) -> Drafts:
        """The scenes that the GM prepares on the review page."""
        return Drafts(self.data_dir)

    @property
    def is_first_run(self) -> bool:
        return self.progress.is_first_run and self.demo is None

    @property
    def module_tabs(self) -> list[Peer]:
        return [peer for peer, visitor in self.visitors.items() if visitor.is_module]

    @property
    def received_parts(self) -> frozenset[str] | None:
        """The ids of the parts of drafts that the running games have been sent, or None if no game is running."""
        known = [it.table.received for it in self.rooms.values() if it.peers and it.table.received is not None]
        return frozenset().union(*known) if known else None

    def reach(self, step: SetupStep) -> None:
        """Notes a step of the set-up as done, and with it those that lead to it."""
        if step not in self.progress.steps:
            self.progress.reach(STEPS[: STEPS.index(step) + 1])
            self.announce_setup()

    def announce(self, notice: Notice, to: Caller = Caller.PAGE) -> None:
        for peer in self.visitors:
            if peer.caller in to:
                peer.notify(notice)

    def announce_setup(self) -> None:
        """Tells the open pages that what their Set-up tab shows has changed."""
        self.announce(SetupChanged(), Caller.OWN_PAGE)

    async def follow_replacement(self) -> None:
        """If stored work has been restored or deleted, by a page or by a command, brings every open page up to date.

        Otherwise the next change to a scene that is open would be saved over its restored draft.
        """
        async with self._following:
            stamp = await asyncio.to_thread(replacement_stamp, self.data_dir)
            if stamp != self.replacement_stamp:
                self.replacement_stamp = stamp
                await self.drafts.read_again()
                self.announce(StoredWorkReplaced())

    def arrive(self, peer: Peer) -> None:
        """Connections that never pair cannot crowd out one that will: the oldest is dropped."""
        self._arrivals = deque(it for it in self._arrivals if not it.is_paired and it.socket.close_code is None)
        if len(self._arrivals) >= MOST_UNPAIRED:
            oldest = next(other for other in self._arrivals if not other.is_expected)
            self._arrivals.remove(oldest)
            oldest.drop()
        self._arrivals.append(peer)

    def admit_page(self, peer: Peer, caller: Caller, allowance: Allowance | None) -> None:
        peer.admit(caller)
        self.visitors[peer] = Visitor(allowance)

    def admit_tab(self, peer: Peer, visitor: Visitor, game: Game) -> Room:
        """Seats a tab at its game's table. Of the rooms that every tab has left, only the latest few are kept."""
        room = self.rooms.pop(game.id, None) or Room(Table(game))
        for key in [key for key, other in self.rooms.items() if not other.peers][:-IDLE_ROOMS]:
            del self.rooms[key]
        self.rooms[game.id], room.table.game = room, game
        peer.admit(Caller.WAITING_TAB if room.peers else Caller.SERVING_TAB)
        room.peers.append(peer)
        self.visitors[peer] = visitor
        self.reach("paired")
        if visitor.allowance is None:
            self.progress.note_typed_code(is_used=True)
        self.announce_setup()
        return room

    def depart(self, peer: Peer) -> None:
        self.visitors.pop(peer, None)
        for tabs, answer in self._sendings.values():
            tabs.discard(peer)
            if not tabs and not answer.done():
                answer.set_exception(UserError("tab_left_unanswered"))
        if peer.caller in Caller.TAB:
            self.announce_setup()

    async def send_to_foundry(self, action: Literal["send", "undo"], prepared: Preparation | list[Preparation]) -> Sent:
        """Asks every GM's tab, since the GM may be looking at any of them, and returns the first answer.

        However it ends, the tabs are told that the request is withdrawn, so that none goes on showing it.
        """
        if not self.module_tabs:
            raise UserError("no_game_to_send_to")
        key = secrets.token_hex(8)
        sending = self._sendings[key] = _OpenSending(set(self.module_tabs), asyncio.get_running_loop().create_future())
        one, several = (None, prepared) if isinstance(prepared, list) else (prepared, None)
        try:
            for tab in sending.tabs:
                tab.notify(SendingNotice(id=key, action=action, preparation=one, preparations=several))
            return await sending.answer
        finally:
            for tab in self._sendings.pop(key).tabs:
                tab.notify(SendingNotice(id=key, action="withdraw"))

    def take_answer(self, answer: SendingAnswer) -> None:
        """An answer that nobody waits for any longer is dropped."""
        if (sending := self._sendings.get(answer.id)) and not sending.answer.done():
            sending.answer.set_result(answer)

    def log_decision(self, game: Game, decision: Decision, boards: Sequence[Board]) -> asyncio.Future[str]:
        """The future holds the decision's id once it is on the disk. `boards` are those it may have been ruled on."""

        def prepare() -> Work[str]:
            return partial(writing.add_decision, game=game, packed=packed_decision(decision, boards))

        return self._announced(self.log.prepare_and_write(prepare))

    def log_event(self, add: Work[str]) -> asyncio.Future[str]:
        """`add` stores an override of a decision, or the GM's opinion of one, and returns that decision's id."""
        return self._announced(self.log.write(add))

    def _announced(self, stored: asyncio.Future[str]) -> asyncio.Future[str]:
        def announce(_: object) -> None:
            if not stored.cancelled() and not stored.exception():
                self.announce(DecisionLogged(id=stored.result()))

        stored.add_done_callback(announce)
        return stored
