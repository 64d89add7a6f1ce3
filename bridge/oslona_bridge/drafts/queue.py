"""The data folder's `queue.json`: the scenes of an adventure, and how far the search of each has come.

What a search finds is in the scene's draft, so losing this file loses only the list. GMs have such files, so a change
to these models needs a new `format` and a reader for the old.
"""

import asyncio
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from oslona_bridge.basics.errors import Phrase, UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Count, Model, Text
from oslona_bridge.drafts.stored import DraftKey, SceneOrigin
from oslona_bridge.foundry.board import Backdrop, Board, PlacedPicture, StoreyName
from oslona_bridge.foundry.outlines import Frame, reframed
from oslona_bridge.storage.whole_files import read_state, write_state

FILE_NAME = "queue.json"


class QueuedStorey(StoreyName):
    picture: PlacedPicture | None = None
    """A browser hands it over beforehand. Any other is made from the scene's files when its turn comes."""
    frame: Frame | None = None
    """Where the scene's picture lay then. The GM may change its size or its padding afterwards."""
    is_searched: bool = False
    tries: Count = 0
    """How many searches of it were cut off by the end of the bridge's process."""
    problem: Phrase | None = None
    """Why it was passed over, if it was."""
    left_out: Phrase | None = None
    """Why a part of its picture is missing, if one is. The rest is searched."""

    @property
    def is_waiting(self) -> bool:
        return not (self.is_searched or self.problem)

    def picture_on(self, board: Board) -> PlacedPicture | None:
        """Returns its picture, placed as the scene now is."""
        if self.picture is None:
            return None
        left, top, right, bottom = self.picture.bounds
        first, second = reframed([(left, top), (right, bottom)], self.frame, board.holder_itself.frame)
        return self.picture.model_copy(update={"bounds": (*first, *second)})


class Standing(Model):
    """What the list says of a draft. It is kept so that showing the list need not open every scene."""

    stamp: str
    """That of the draft's file, when this was worked out."""
    has_proposals: bool
    questions: Count
    asking: tuple[StoreyName, ...]
    """The storeys that have questions."""
    has_named: bool
    """Whether the GM has answered that anything is cover."""
    has_unsealed: bool
    parts: dict[str, bool]
    """Whether each part has arrived in Foundry, by its id."""

    @property
    def has_unsent(self) -> bool:
        return self.has_unsealed or not all(self.parts.values())


class QueuedScene(Model):
    draft: DraftKey
    name: Text
    origin: SceneOrigin
    path: str = ""
    """The file or folder that a command was given, if the scene came that way."""
    tile_files: dict[str, str] = Field(default_factory=dict)
    """Those of a scene that a browser handed over, whose export names no files."""
    squares: float = Field(0, ge=0, allow_inf_nan=False)
    """The area of each storey, in squares of 5 ft."""
    storeys: tuple[QueuedStorey, ...] = ()
    problem: Phrase | None = None
    """Why the scene cannot be read or have a draft, if it cannot."""
    standing: Standing | None = None

    @property
    def is_waiting(self) -> bool:
        return any(it.is_waiting for it in self.storeys)

    @property
    def needs_pictures(self) -> bool:
        """Whether it is still to be worked on, with pictures that the page could not make again."""
        is_in_foundry_data = self.origin.source == "package" and not self.path
        return not is_in_foundry_data and (self.is_waiting or self.standing is None or self.standing.questions > 0)


class StoredQueue(Model):
    format: Literal[1]
    is_stopped: bool = False
    may_download: bool = False
    """The GM has agreed to the model's download, which has not been finished yet."""
    seconds: float = Field(0, ge=0, allow_inf_nan=False)
    squares: float = Field(0, ge=0, allow_inf_nan=False)
    """Searches have taken that many seconds for this many squares, without their pauses."""
    scenes: tuple[QueuedScene, ...] = ()


class SceneQueue:
    """Only the event loop changes it. `stored` is replaced and never changed in place, so any thread may read that."""

    def __init__(self, data_dir: Path) -> None:
        """It reads the disk."""
        self._path, self._saving = data_dir / FILE_NAME, asyncio.Lock()
        self.stored = StoredQueue(format=1)
        self.problem: Phrase | None = None
        """Why the file could not be read, or is behind."""
        try:
            self.stored = read_state(self._path, StoredQueue) or self.stored
        except UserError as error:
            self.problem = phrase("queue_unreadable", path=self._path, cause=error.values["cause"])
        self._saved = self.stored

    def scene(self, draft: str) -> QueuedScene | None:
        return next((it for it in self.stored.scenes if it.draft == draft), None)

    def pictures_of(self, draft: str, board: Board) -> list[Backdrop]:
        scene = self.scene(draft)
        placed = ((it, it.picture_on(board)) for it in (scene.storeys if scene else ()))
        return [Backdrop(level=it.level, elevation=it.elevation, picture=own) for it, own in placed if own]

    def needed_pictures(self) -> set[str]:
        """Returns the hashes of the pictures that the store must keep."""
        scenes = (it for it in self.stored.scenes if it.needs_pictures)
        return {storey.picture.hash for it in scenes for storey in it.storeys if storey.picture}

    def change(self, **fields: Any) -> None:
        self.stored = self.stored.model_copy(update=fields)

    def put(self, scene: QueuedScene) -> None:
        """A scene that is listed already keeps its place."""
        self.change(scenes=tuple(({it.draft: it for it in self.stored.scenes} | {scene.draft: scene}).values()))

    def remove(self, drafts: set[str]) -> None:
        self.change(scenes=tuple(it for it in self.stored.scenes if it.draft not in drafts))

    def change_scene(self, draft: str, **fields: Any) -> None:
        """A scene that has been taken off the list meanwhile stays off it."""
        if scene := self.scene(draft):
            self.put(scene.model_copy(update=fields))

    def change_storey(self, draft: str, storey: StoreyName, **fields: Any) -> None:
        if scene := self.scene(draft):
            storeys = (it.model_copy(update=fields) if it.is_same_storey(storey) else it for it in scene.storeys)
            self.change_scene(draft, storeys=tuple(storeys))

    async def save(self) -> None:
        """A write is never broken off, or it could land on top of a later one."""
        await asyncio.shield(self._save())

    async def _save(self) -> None:
        async with self._saving:
            if (stored := self.stored) == self._saved:
                return
            try:
                await asyncio.to_thread(write_state, self._path, stored)
            except UserError as error:
                self.problem = phrase_of(error)
            else:
                self._saved, self.problem = stored, None
