"""What all connections to one bridge share."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.protocol.decisions import Decision, Override
from oslona_bridge.engine.protocol.session import Lease
from oslona_bridge.engine.table import Game, Table
from oslona_bridge.foundry.board import Board
from oslona_bridge.log import writing
from oslona_bridge.log.database import Work
from oslona_bridge.log.keeper import Keeper
from oslona_bridge.log.writing import packed_decision
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.server.drafts.drafts import Drafts
from oslona_bridge.server.gate import GatedConnection
from oslona_bridge.server.pairing.allowances import Allowance, Allowances
from oslona_bridge.server.pairing.keys import Pairing
from oslona_bridge.server.pairing.requests import Requests
from oslona_bridge.server.rpc import Peer
from oslona_bridge.server.setup.messages import Messages
from oslona_bridge.server.setup.progress import STEPS, Progress, Step
from oslona_bridge.server.workers.courier import Courier
from oslona_bridge.server.workers.searches import Searches

IDLE_ROOMS = 8
MOST_UNPAIRED = 64


class Visitor(NamedTuple):
    """How a paired connection got in."""

    allowance: Allowance | None
    """It is None for a tab with the typed code, and for a page with the page's own key."""
    is_page: bool
    can_self_test: bool = False

    @property
    def has_page_key(self) -> bool:
        return self.is_page and self.allowance is None


@dataclass
class Room:
    """A table, and the tabs that are connected to it."""

    table: Table
    peers: list[Peer] = field(default_factory=list)
    """The tabs in the order of their arrival. The first holds the lease."""

    def has_lease(self, peer: Peer) -> bool:
        return self.peers[0] is peer

    def leave(self, peer: Peer) -> None:
        """If the tab held the lease, its scenes are forgotten and the next tab is told to send its own."""
        held = self.has_lease(peer)
        self.peers.remove(peer)
        if held:
            self.table.scenes.clear()
            if self.peers:
                self.peers[0].notify("lease", Lease(held=True))


@dataclass
class Hub:
    data_dir: Path
    """The folder of the log. The demo has one that is deleted when it stops."""
    pairing: Pairing
    allowances: Allowances
    progress: Progress
    messages: Messages
    log: Keeper
    pictures: PictureStore
    searches: Searches
    demo: Json | None = None
    """The export of the encounter that the review page opens on."""
    socket_address: str = ""
    """What the module connects to. It is known once the bridge listens."""
    self_test: str | None = None
    """The latest report of the module's self-test."""
    requests: Requests = field(default_factory=Requests)
    visitors: dict[Peer, Visitor] = field(default_factory=dict)
    """Every paired connection, in the order of arrival."""
    rooms: dict[str, Room] = field(default_factory=dict)
    """The room of each game, by the game's id."""
    watchers: set[Callable[[str], None]] = field(default_factory=set)
    """Each is called with the id of every decision that is stored or changed."""
    courier: Courier = field(default_factory=Courier)
    """It takes the review page's prepared cover to the GM's tabs."""
    _arrivals: deque[Peer] = field(default_factory=deque)

    @cached_property
    def drafts(self) -> Drafts:
        """The scenes that the GM prepares on the review page."""
        return Drafts(self.data_dir)

    @property
    def is_first_run(self) -> bool:
        return self.progress.is_first_run and self.demo is None

    def find_foundry_data(self) -> Path:
        """Returns Foundry's `Data` folder, or raises a UserError. It reads the disk."""
        return self.progress.find_foundry_data()

    def reach(self, step: Step) -> None:
        """Notes a step of the set-up as done, and with it those that lead to it."""
        if step not in self.progress.steps:
            self.progress.reach(STEPS[: STEPS.index(step) + 1])
            self.announce_setup()

    def announce_setup(self) -> None:
        """Tells the open pages that what their Set-up tab shows has changed."""
        for peer, visitor in self.visitors.items():
            if visitor.has_page_key:
                peer.notify("setup", {})

    def arrive(self, peer: Peer) -> None:
        """Connections that never pair cannot crowd out one that will: the oldest is dropped."""
        self._arrivals = deque(
            other for other in self._arrivals if not other.paired and other.socket.close_code is None
        )
        if len(self._arrivals) >= MOST_UNPAIRED:
            oldest = next(other for other in self._arrivals if not other.is_expected)
            self._arrivals.remove(oldest)
            oldest.drop()
        self._arrivals.append(peer)

    def admit(self, peer: Peer, visitor: Visitor) -> None:
        """Lets a connection that has shown its secret make calls, and send messages of any size."""
        peer.paired = True
        self.visitors[peer] = visitor
        if isinstance(peer.socket, GatedConnection):
            peer.socket.lift_gate()
        if not visitor.is_page:
            self.reach("paired")
            self.announce_setup()

    def depart(self, peer: Peer) -> None:
        if (visitor := self.visitors.pop(peer, None)) and not visitor.is_page:
            self.announce_setup()

    def join(self, game: Game, peer: Peer) -> Room:
        """Seats a tab at its game's table. Of the rooms that every tab has left, only the latest few are kept."""
        room = self.rooms.pop(game.id, None) or Room(Table(game))
        for key in [key for key, other in self.rooms.items() if not other.peers][:-IDLE_ROOMS]:
            del self.rooms[key]
        room.table.game = game
        room.peers.append(peer)
        self.rooms[game.id] = room
        return room

    def log_decision(self, game: Game, decision: Decision, boards: Sequence[Board]) -> asyncio.Future[str]:
        """The future holds the decision's id once it is on the disk. `boards` are those it may have been ruled on."""

        def prepare() -> Work[str]:
            return partial(writing.add_decision, game=game, packed=packed_decision(decision, boards))

        return self._announced(self.log.prepare_and_write(prepare))

    def log_event(self, event: Override) -> asyncio.Future[str]:
        """The future holds the id of the event's decision once the event is on the disk."""
        return self._announced(self.log.write(partial(writing.add_event, event=event)))

    def log_review(self, add: Work[str]) -> asyncio.Future[str]:
        """`add` stores the GM's opinion of a decision, and returns that decision's id."""
        return self._announced(self.log.write(add))

    def _announced(self, stored: asyncio.Future[str]) -> asyncio.Future[str]:
        stored.add_done_callback(self._announce)
        return stored

    def _announce(self, stored: asyncio.Future[str]) -> None:
        if not stored.cancelled() and not stored.exception():
            for watcher in self.watchers:
                watcher(stored.result())
