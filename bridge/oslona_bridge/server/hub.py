"""What all connections to one bridge share."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from oslona_bridge.foundry.board import Board
from oslona_bridge.log.keeper import Keeper, Work
from oslona_bridge.log.records import Game
from oslona_bridge.server.pairing import Pairing
from oslona_bridge.server.rpc import Peer
from oslona_bridge.server.table import Table

IDLE_TABLES = 8
MOST_UNPAIRED = 64


@dataclass
class Hub:
    pairing: Pairing
    log: Keeper
    demo: Board | None = None
    """The encounter that the review page opens on."""
    tables: dict[str, Table] = field(default_factory=dict)
    watchers: set[Callable[[str], None]] = field(default_factory=set)
    """Told the id of each decision that is stored or changed."""
    _arrivals: deque[Peer] = field(default_factory=deque)

    def arrive(self, peer: Peer) -> None:
        """Connections that never pair cannot crowd out one that will: the oldest is dropped."""
        self._arrivals = deque(
            other for other in self._arrivals if not other.paired and other.socket.close_code is None
        )
        if len(self._arrivals) >= MOST_UNPAIRED:
            self._arrivals.popleft().drop_if_unpaired()
        self._arrivals.append(peer)

    def join(self, game: Game, peer: Peer) -> Table:
        table = self.tables.pop(game.id, None) or Table(game)
        for key in [key for key, other in self.tables.items() if not other.peers][:-IDLE_TABLES]:
            del self.tables[key]
        table.game = game
        table.peers.append(peer)
        self.tables[game.id] = table
        return table

    def record(self, work: Work[str]) -> asyncio.Future[str]:
        """`work` writes to the log and returns the id of the decision that it concerns."""
        stored = self.log.write(work)
        stored.add_done_callback(self._announce)
        return stored

    def _announce(self, stored: asyncio.Future[str]) -> None:
        if not stored.cancelled() and not stored.exception():
            for watcher in self.watchers:
                watcher(stored.result())
