"""One world's live state: who holds the lease, its scenes, and the scenes that recent rulings were made on."""

import secrets
from collections import OrderedDict
from dataclasses import dataclass, field

from oslona_bridge.basics.fields import DegreeName
from oslona_bridge.basics.limits import MAX_SCENES_PER_TABLE
from oslona_bridge.engine.protocol.decisions import Keep
from oslona_bridge.engine.protocol.methods import Code
from oslona_bridge.engine.protocol.questions import WorldSettings
from oslona_bridge.engine.protocol.session import Lease
from oslona_bridge.engine.rulings.asking import token_on
from oslona_bridge.foundry.board import Board
from oslona_bridge.log.records import Game
from oslona_bridge.server.failures import RpcError
from oslona_bridge.server.rpc import Peer

TICKETS = 32
KEPT_OVERRIDES = 1_000

Place = tuple[float, float, float] | None


@dataclass(slots=True)
class LiveScene:
    board: Board
    seq: int
    ticket: str | None = None
    """Given out at the first ruling on this board."""


@dataclass
class Table:
    game: Game
    peers: list[Peer] = field(default_factory=list)
    """The first holds the lease."""
    scenes: OrderedDict[str, LiveScene] = field(default_factory=OrderedDict)
    settings: WorldSettings = field(default_factory=WorldSettings)
    """As last used."""
    _tickets: OrderedDict[str, Board] = field(default_factory=OrderedDict)
    _kept: dict[tuple[str, str | None, str], tuple[DegreeName, Place, Place]] = field(default_factory=dict)

    def has_lease(self, peer: Peer) -> bool:
        return self.peers[0] is peer

    def leave(self, peer: Peer) -> None:
        held = self.has_lease(peer)
        self.peers.remove(peer)
        if held:
            self.scenes.clear()
            if self.peers:
                self.peers[0].notify("lease", Lease(held=True))

    def scene(self, key: str, seq: int | None = None) -> LiveScene:
        live = self.scenes.get(key)
        if live is None or (seq is not None and seq != live.seq):
            raise RpcError(Code.RESEND, "scene_stale", scene=key)
        self.scenes.move_to_end(key)
        return live

    def put(self, key: str, board: Board, seq: int) -> None:
        self.scenes[key] = LiveScene(board, seq)
        self.scenes.move_to_end(key)
        if len(self.scenes) > MAX_SCENES_PER_TABLE:
            self.scenes.popitem(last=False)
        for pair, (_, *places) in list(self._kept.items()):
            if pair[0] == key and places != [_place(board, token) for token in pair[1:]]:
                del self._kept[pair]

    def ticket(self, live: LiveScene) -> str:
        if live.ticket is None or live.ticket not in self._tickets:
            live.ticket = secrets.token_hex(6)
            self._tickets[live.ticket] = live.board
            if len(self._tickets) > TICKETS:
                self._tickets.popitem(last=False)
        return live.ticket

    def boards_for(self, ticket: str | None, scene: str) -> list[Board]:
        """Those that a decision may have been ruled on: its ticket's, or failing that the scene as it now is."""
        live = self.scenes.get(scene)
        return [board for board in (self._tickets.get(ticket or ""), live and live.board) if board]

    def keep(self, keep: Keep) -> None:
        pair = keep.scene, keep.attacker, keep.target
        self._kept.pop(pair, None)
        if keep.degree:
            board = self.scene(keep.scene).board
            attacker, target = (_place(board, token_on(board, key).id) for key in pair[1:])
            self._kept[pair] = keep.degree, attacker, target
            if len(self._kept) > KEPT_OVERRIDES:
                del self._kept[next(iter(self._kept))]

    def kept(self, scene: str, attacker: str | None, target: str) -> DegreeName | None:
        found = self._kept.get((scene, attacker, target))
        return found[0] if found else None


def _place(board: Board, key: str | None) -> Place:
    token = board.tokens.get(key or "")
    return (token.x, token.y, token.elevation) if token else None
