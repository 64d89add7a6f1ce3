"""The review page's calls that set a fight up: tokens, doors, the tags of walls, and obstacles."""

import asyncio
from collections.abc import Mapping
from functools import partial
from itertools import count
from typing import Literal

from pydantic import Field

from oslona_bridge.api.page.open_scene import Changed
from oslona_bridge.api.page.scene_tab import SceneTab
from oslona_bridge.basics.errors import NotFoundError, UserError
from oslona_bridge.basics.fields import DegreeName, Id, Json, Model, Number, Pixel, Text
from oslona_bridge.basics.limits import MAX_DOCUMENTS
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.proposals import checked
from oslona_bridge.engine.asking import token_on
from oslona_bridge.engine.obstacles import Obstacles
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import Change, Changeable, new_id
from oslona_bridge.foundry.documents import TokenDocument
from oslona_bridge.foundry.flags import PresetName
from oslona_bridge.foundry.obstacles import OPEN
from oslona_bridge.foundry.placing import Size, added, free_space, has_room, moved, place, raised, resized
from oslona_bridge.foundry.tagging import tagged_wall
from oslona_bridge.pictures.drawing import DrawnToken, drawn_token
from oslona_bridge.server.calls import Caller, call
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


class OutlineChange(Change):
    collection: Literal["obstacles", "proposals"]


class EditorChanges(Model):
    """One step of the editor's."""

    changes: tuple[OutlineChange, ...] = Field(max_length=2 * MAX_DOCUMENTS["obstacles"])


class EditCalls:
    def __init__(self, tab: SceneTab) -> None:
        self._tab = tab

    @call("scene.add", by=Caller.PAGE)
    async def add(self, asked: NewToken) -> Changed:
        board, scene = self._board, self._tab.scene
        at = await asyncio.to_thread(free_space, board, scene.storeys, scene.storey, asked.near)
        names = (say("scene.friend" if asked.side > 0 else "scene.foe", asked.language, number=it) for it in count(1))
        taken = {token.name for token in board.tokens.values()}
        name = next(it for it in names if it not in taken)
        return await self._set("tokens", {new_id(): added(board, name, asked.side, scene.storey, at)})

    @call("scene.token", by=Caller.PAGE)
    async def edit(self, asked: EditToken) -> Changed:
        board, token = self._board, self._token(asked.id)
        plain = {"name": asked.name, "disposition": asked.side}
        fields: Json = {key: value for key, value in plain.items() if value is not None}
        if asked.size:
            fields |= resized(board, token, asked.size, partial(has_room, board, self._tab.scene.storeys))
        if asked.elevation is not None:
            fields |= raised(board, token, asked.elevation, asked.level)
        return await self._set("tokens", {token.id: fields})

    @call("scene.carry", by=Caller.PAGE)
    def carry(self, asked: Placement) -> DrawnToken:
        return drawn_token(self._tab.scene.hold(place(self._board, self._token(asked.id), asked.x, asked.y)), asked.id)

    @call("scene.place", by=Caller.PAGE)
    async def place(self, asked: Placements) -> Changed:
        return await self._set(
            "tokens", {it.id: moved(self._board, self._token(it.id), it.x, it.y) for it in asked.places}
        )

    @call("scene.door", by=Caller.PAGE)
    async def door(self, asked: OnMap) -> Changed:
        wall = self._board.walls.get(asked.id)
        if wall is None or not wall.door:
            raise NotFoundError("no_door", id=asked.id)
        # A door that is shut again is as the map had it, which may be locked.
        at_first = self._tab.scene.prepared.opened["walls"].get(asked.id, {}).get("ds")
        shut = 0 if at_first == OPEN else at_first
        return await self._set("walls", {asked.id: {"ds": shut if wall.ds == OPEN else OPEN}})

    @call("scene.tag", by=Caller.PAGE)
    async def tag(self, asked: TagWalls) -> Changed:
        storey, flags = self._tab.scene.storey, asked.tag.model_dump(exclude_unset=True)

        def plan(scene: PreparedScene) -> list[Change]:
            if any(key not in scene.board.scene.walls or key not in scene.board.walls for key in asked.ids):
                raise UserError("wall_gone")
            return [change for key in asked.ids for change in tagged_wall(scene.board, key, storey, flags)]

        return await self._tab.scene.change(plan)

    @call("scene.remove", by=Caller.PAGE)
    async def remove(self, token: OnMap) -> Changed:
        return await self._set("tokens", {self._token(token.id).id: None})

    @call("scene.joined_walls", by=Caller.PAGE)
    async def joined_walls(self, wall: OnMap) -> list[str]:
        """Returns the ids of a wall and of the like walls that are joined to it."""
        board = self._board
        return await asyncio.to_thread(lambda: sorted(Obstacles(board).joined_to(wall.id)))

    @call("scene.change", by=Caller.PAGE)
    async def change(self, step: EditorChanges) -> Changed:
        changes = [it.for_foundry() if it.collection == "obstacles" else it for it in step.changes]
        return await self._tab.scene.change(lambda scene: checked(changes, scene.things["proposals"]))

    @property
    def _board(self) -> Board:
        return self._tab.scene.prepared.board

    def _token(self, key: str) -> TokenDocument:
        return self._board.tokens[token_on(self._board, key).id]

    async def _set(self, collection: Changeable, fields: Mapping[str, Json | None]) -> Changed:
        """Gives each of these things its fields, in one step."""
        return await self._tab.scene.change(
            lambda scene: [change for key, own in fields.items() for change in scene.change_of(collection, key, own)]
        )
