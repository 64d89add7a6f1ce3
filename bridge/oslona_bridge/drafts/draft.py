"""One scene that is being prepared. Every tab that has the scene open shares its draft, and so its undo."""

import asyncio
import time
from dataclasses import dataclass, replace
from typing import Protocol
from weakref import WeakSet

from oslona_bridge.basics.errors import Phrase, UserError, phrase_of
from oslona_bridge.drafts.folder import DraftFolder, as_json
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.stored import HistoryStep, SceneOrigin, StoredDraft
from oslona_bridge.foundry.board import Backdrop, StoreyName
from oslona_bridge.foundry.changes import Change

MOST_STEPS = 100
"""Undo reaches this far back."""


class Viewer(Protocol):
    def follow(self) -> None:
        """Is called on the event loop when another viewer has changed the draft."""


@dataclass(frozen=True)
class DraftState:
    origin: SceneOrigin
    scene: PreparedScene
    undo: tuple[HistoryStep, ...] = ()
    redo: tuple[HistoryStep, ...] = ()
    pictures: tuple[Backdrop, ...] = ()
    """The pictures that the GM gave the scene."""


class Draft:
    """Each change is saved before it is answered. One that cannot be saved still holds, and `problem` says why."""

    def __init__(self, key: str, folder: DraftFolder, state: DraftState) -> None:
        self.key, self.state, self._folder = key, state, folder
        self.is_stored = False
        """A scene that has only been looked at has no file."""
        self.problem: Phrase | None = None
        """Why the draft's file is behind, if it is."""
        self.is_barred = False
        """Its file holds work that this bridge cannot read, and so must not replace."""
        self.viewers: WeakSet[Viewer] = WeakSet()
        self.turn = asyncio.Lock()
        """Whoever replaces `state` holds this."""
        self._kept_source: tuple[object, str] | None = None
        """The export that was last written as the opened scene, and its hash."""

    async def change(self, change: Change, storey: StoreyName, by: Viewer) -> bool:
        """Makes one step. Returns False, and makes none, if the change would leave everything as it is."""
        async with self.turn:
            state = self.state
            if (revision := state.scene.revision_for(change)) is None:
                return False
            scene = await asyncio.to_thread(state.scene.revised, revision, strictly=True)
            step = HistoryStep(revision=state.scene.reverse_of(revision), storey=storey)
            await self._become(replace(state, scene=scene, undo=(*state.undo, step)[-MOST_STEPS:], redo=()), by)
            return True

    async def retrace(self, by: Viewer, *, forwards: bool) -> StoreyName | None:
        """Undoes a step, or redoes one. Returns the storey that it was made on, or None if there was no such step."""
        async with self.turn:
            state = self.state
            ahead, behind = (state.redo, state.undo) if forwards else (state.undo, state.redo)
            if not ahead:
                return None
            step = ahead[-1]
            scene = await asyncio.to_thread(state.scene.revised, step.revision)
            back = HistoryStep(revision=state.scene.reverse_of(step.revision), storey=step.storey)
            ahead, behind = ahead[:-1], (*behind, back)
            redo, undo = (ahead, behind) if forwards else (behind, ahead)
            await self._become(replace(state, scene=scene, undo=undo, redo=redo), by)
            return step.storey

    async def give_picture(self, backdrop: Backdrop, file: bytes | None, by: Viewer) -> None:
        """The draft keeps a copy of the picture's file, since the store of pictures deletes its oldest."""
        async with self.turn:
            others = (it for it in self.state.pictures if not it.is_same_storey(backdrop))
            await self._become(replace(self.state, pictures=(*others, backdrop)), by, file)

    def picture_file(self, key: str) -> bytes | None:
        """Returns the draft's own copy of a picture. It reads the disk."""
        return self._folder.file(key)

    def tell_viewers(self, but: Viewer | None = None) -> None:
        for viewer in self.viewers:
            if viewer is not but:
                viewer.follow()

    async def save(self, picture: bytes | None = None) -> None:
        if self.is_barred:
            return
        try:
            await asyncio.to_thread(self._write, self.state, picture)
        except UserError as error:
            self.problem = phrase_of(error)
        else:
            self.problem, self.is_stored = None, True

    async def _become(self, state: DraftState, by: Viewer, picture: bytes | None = None) -> None:
        self.state = state
        await self.save(picture)
        self.tell_viewers(but=by)

    def _write(self, state: DraftState, picture: bytes | None) -> None:
        scene, folder = state.scene, self._folder
        if picture:
            folder.keep_file(picture)
        source, opened = self._kept_source or (None, "")
        if source is not scene.source or not folder.has_file(opened):
            opened = folder.keep_file(as_json(scene.source))
            self._kept_source = scene.source, opened
        stored = StoredDraft(
            name=scene.board.name,
            origin=state.origin,
            saved_at=int(time.time() * 1000),
            opened=opened,
            work=scene.work(),
            undo=state.undo,
            redo=state.redo,
            pictures=state.pictures,
        )
        folder.write(self.key, stored)
