"""One world's live state: its scenes, and the boards that recent rulings were made on."""

import secrets
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Model
from oslona_bridge.basics.limits import MAX_SCENES_PER_TABLE
from oslona_bridge.engine.answers import Asked
from oslona_bridge.engine.asking import as_dropped
from oslona_bridge.engine.protocol.finding import PlacePicture
from oslona_bridge.engine.protocol.questions import Rule, SceneCall
from oslona_bridge.foundry.board import Board
from oslona_rules.scene.question import Settings

TICKETS = 32


class StaleSceneError(UserError):
    """The table lacks a scene or its latest changes, so the module must send it whole."""


class Game(Model):
    """The name under which a table's decisions are logged."""

    id: str
    title: str

    @property
    def world(self) -> str:
        return self.id.rpartition("/")[0]


@dataclass(slots=True)
class LiveScene:
    board: Board
    seq: int
    """The number of the last change that the board holds."""
    ticket: str | None = None
    """The name of this board, which is given out at the first ruling on it."""


@dataclass
class Table:
    game: Game
    scenes: OrderedDict[str, LiveScene] = field(default_factory=OrderedDict)
    """The scene that was used longest ago comes first."""
    settings: Settings = field(default_factory=Settings)
    """The settings of the latest question."""
    received: frozenset[str] | None = None
    """The ids of the parts of drafts that the world's scenes have been sent, once the module has said."""
    _tickets: OrderedDict[str, Board] = field(default_factory=OrderedDict)

    def scene(self, key: str, seq: int | None = None) -> LiveScene:
        """Returns a scene. If `seq` is given, that must be the number of the scene's last change."""
        live = self.scenes.get(key)
        if live is None or (seq is not None and seq != live.seq):
            raise StaleSceneError("scene_stale", scene=key)
        self.scenes.move_to_end(key)
        return live

    def put(self, key: str, board: Board, seq: int) -> None:
        """Takes a scene as it now is. It keeps the pictures that were placed on the board that this one replaces."""
        if (before := self.scenes.get(key)) and before.board.backdrops is not board.backdrops:
            board = replace(board, backdrops=before.board.backdrops)
        self.scenes[key] = LiveScene(board, seq)
        self.scenes.move_to_end(key)
        if len(self.scenes) > MAX_SCENES_PER_TABLE:
            self.scenes.popitem(last=False)

    def place_picture(self, call: PlacePicture) -> None:
        """Gives a storey its picture. The scene's `seq` stays as it is, because no ruling changes."""
        live = self.scene(call.scene)
        if live.board.picture_of(call) != call.picture:
            self.scenes[call.scene] = LiveScene(live.board.with_picture(call, call.picture), live.seq)

    def board_for(self, scene: str, call: SceneCall) -> Board:
        """Returns the board that a call is about, with the tokens that it drags moved and the unseen ones hidden."""
        return _without(as_dropped(self.scene(scene, call.seq).board, call.dragged), call.unseen)

    def asked(self, call: Rule) -> Asked:
        """Returns a call with all that its answer depends on, so that later changes to the table cannot reach it."""
        question = call.question
        live = self.scene(question.scene, call.seq)
        self.settings = call.settings
        if call.dragged or call.unseen:
            # A board that never was gets no ticket, so no decision can be logged with it.
            board, ticket = self.board_for(question.scene, call), ""
        else:
            board, ticket = live.board, self._ticket(live)
        return Asked(board, call, ticket)

    def boards_for(self, ticket: str | None, scene: str) -> list[Board]:
        """Returns the boards that a decision may have been ruled on: its ticket's, and then the scene as it now is."""
        live = self.scenes.get(scene)
        return [board for board in (self._tickets.get(ticket or ""), live and live.board) if board]

    def _ticket(self, live: LiveScene) -> str:
        if live.ticket is None or live.ticket not in self._tickets:
            live.ticket = secrets.token_hex(6)
            self._tickets[live.ticket] = live.board
            if len(self._tickets) > TICKETS:
                self._tickets.popitem(last=False)
        return live.ticket


def _without(board: Board, unseen: Iterable[str]) -> Board:
    """Returns the board with these tokens hidden. One that has just been deleted is passed over."""
    tokens = {key: board.tokens[key].source_with(hidden=True) for key in unseen if key in board.tokens}
    return board.changed({"tokens": tokens}, []) if tokens else board
