"""The review page's calls that set a fight up: tokens, doors, and the tags of walls."""

import asyncio
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Literal

from pydantic import Field

from oslona_bridge.basics.errors import NotFoundError, UserError
from oslona_bridge.basics.fields import DegreeName, Id, Model, Number, Pixel, Text
from oslona_bridge.basics.limits import MAX_DOCUMENTS
from oslona_bridge.engine.obstacles import Obstacles
from oslona_bridge.engine.rulings.asking import token_on
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import Change, Patch
from oslona_bridge.foundry.documents import TokenDocument
from oslona_bridge.foundry.flags import PresetName
from oslona_bridge.foundry.free_spaces import free_space, has_room
from oslona_bridge.foundry.placing import Size, added, moved, place, raised, resized
from oslona_bridge.foundry.tagging import tagged_wall
from oslona_bridge.foundry.walls import OPEN
from oslona_bridge.pictures.drawing import DrawnToken, drawn_token
from oslona_bridge.server.review.replies import Changed
from oslona_bridge.server.review.scene_copy import SceneCopy
from oslona_bridge.server.review.signatures import Signature
from oslona_bridge.server.rpc import Handlers
from oslona_bridge.text.catalogue import say

Side = Literal[-1, 0, 1]


class OnMap(Model):
    id: Id


class Placement(OnMap):
    x: Number
    y: Number
    """A pixel of the token's first space."""


class Placements(Model):
    places: tuple[Placement, ...] = Field(max_length=MAX_DOCUMENTS["tokens"])


class NewToken(Model):
    side: Literal[-1, 1]
    language: Literal["en", "pl"]
    """It is named as a hero or a monster in this language, with the first number that is free."""
    near: Pixel
    """It stands in the nearest free space of the storey that is shown."""


class EditToken(OnMap):
    """What it leaves out stays as it was."""

    name: Text | None = None
    side: Side | None = None
    size: Size | None = None
    elevation: Number | None = None
    level: Id | None = None
    """The Level that it is raised to. By default that is the one that holds the elevation."""


class WallTag(Model):
    """Keys of `flags.oslona`. Null unsets a key, and one that is left out stays as it was."""

    preset: PresetName | None = None
    cover: DegreeName | None = None
    bottom: Number | None = None
    top: Number | None = None


class TagWalls(Model):
    ids: tuple[Id, ...] = Field(max_length=MAX_DOCUMENTS["walls"])
    tag: WallTag


CALLS = {
    "bench.add": Signature(NewToken, Changed),
    "bench.token": Signature(EditToken, Changed),
    "bench.remove": Signature(OnMap, Changed),
    "bench.carry": Signature(Placement, DrawnToken),
    "bench.place": Signature(Placements, Changed),
    "bench.door": Signature(OnMap, Changed),
    "bench.run": Signature(OnMap, list[str]),
    "bench.tag": Signature(TagWalls, Changed),
}


class EditCalls:
    def __init__(self, copy: Callable[[], SceneCopy]) -> None:
        self.copy = copy

    def handlers(self) -> Handlers:
        return {
            "bench.add": self.add,
            "bench.token": self.edit,
            "bench.remove": lambda call: self._change(Patch("tokens", self._token(call.id).id, None)),
            "bench.carry": self.carry,
            "bench.place": self.place,
            "bench.door": self.door,
            "bench.run": lambda call: asyncio.to_thread(_run_of, self._board, call.id),
            "bench.tag": self.tag,
        }

    async def add(self, call: NewToken) -> Changed:
        board, copy = self._board, self.copy()
        at = await asyncio.to_thread(free_space, board, copy.storeys, copy.storey, call.near)
        names = (say("bench.friend" if call.side > 0 else "bench.foe", call.language, number=it) for it in count(1))
        taken = {token.name for token in board.tokens.values()}
        name = next(it for it in names if it not in taken)
        return await self._change(added(board, name, call.side, copy.storey, at))

    async def edit(self, call: EditToken) -> Changed:
        board, token = self._board, self._token(call.id)
        plain = {"name": call.name, "disposition": call.side}
        patches = [Patch("tokens", call.id, {key: value for key, value in plain.items() if value is not None})]
        if call.size:
            patches.append(resized(board, token, call.size, partial(has_room, board, self.copy().storeys)))
        if call.elevation is not None:
            patches.append(raised(board, token, call.elevation, call.level))
        return await self._change(*patches)

    def carry(self, call: Placement) -> DrawnToken:
        return drawn_token(self.copy().hold(place(self._board, self._token(call.id), call.x, call.y)), call.id)

    async def place(self, call: Placements) -> Changed:
        return await self._change(*(moved(self._board, self._token(it.id), it.x, it.y) for it in call.places))

    async def door(self, call: OnMap) -> Changed:
        wall = self._board.walls.get(call.id)
        if wall is None or not wall.door:
            raise NotFoundError("no_door", id=call.id)
        # A door that is shut again is as the map had it, which may be locked.
        at_first = self.copy().scene.opened_documents["walls"].get(call.id, {}).get("ds")
        shut = 0 if at_first == OPEN else at_first
        return await self._change(Patch("walls", call.id, {"ds": shut if wall.ds == OPEN else OPEN}))

    async def tag(self, call: TagWalls) -> Changed:
        board, storey, flags = self._board, self.copy().storey, call.tag.model_dump(exclude_unset=True)
        if any(key not in board.scene.walls for key in call.ids):
            raise UserError("wall_gone")
        return await self._change(*(tagged_wall(board, key, storey, flags) for key in call.ids))

    @property
    def _board(self) -> Board:
        return self.copy().scene.board

    def _token(self, key: str) -> TokenDocument:
        return self._board.tokens[token_on(self._board, key).id]

    async def _change(self, *patches: Patch) -> Changed:
        return await self.copy().change(Change(patches))


def _run_of(board: Board, key: str) -> list[str]:
    """Returns the ids of a wall and of the like walls that are joined to it."""
    return sorted(Obstacles(board).joined_to(key))
