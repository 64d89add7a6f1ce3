"""One scene that is being prepared. Every tab that has the scene open shares its draft, and so its undo."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol
from weakref import WeakSet

from oslona_bridge.basics.errors import Phrase, UserError, phrase_of
from oslona_bridge.drafts.folder import DraftFolder, LargeParts
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.stored import SceneOrigin, Step, StoredDraft, Work, as_json
from oslona_bridge.drafts.work import with_changes
from oslona_bridge.foundry.board import StoreyName
from oslona_bridge.foundry.changes import Change, inverse

MOST_STEPS = 100
"""Undo reaches this far back."""

Planner = Callable[[PreparedScene], Sequence[Change]]
"""It returns the changes to make to a scene. It is called on a thread, when no other change is under way."""


class Viewer(Protocol):
    def follow(self) -> None:
        """Is called on the event loop when someone else has changed the draft."""


@dataclass(frozen=True)
class DraftState:
    identity: str
    origin: SceneOrigin
    scene: PreparedScene
    """The scene with all of the work made on it."""
    work: Work = field(default_factory=Work)
    left_out: int = 0
    """How many of the work's changes did not fit the scene when that was opened."""

    def after(self, changes: Sequence[Change], *, strictly: bool = False) -> tuple["DraftState", list[Change]]:
        """Returns the state with the changes made that fit, and those changes."""
        scene, made = self.scene.after(changes, strictly=strictly)
        return replace(self, scene=scene, work=with_changes(self.work, made.done)), made.done

    def with_steps(self, undo: Sequence[Step], redo: Sequence[Step]) -> "DraftState":
        return replace(self, work=self.work.model_copy(update={"undo": tuple(undo[-MOST_STEPS:]), "redo": tuple(redo)}))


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
        self._large = LargeParts()

    async def take_step(self, plan: Planner, storey: StoreyName, by: Viewer, picture: bytes | None = None) -> None:
        """Makes one step of undo, whole or not at all, unless it would leave everything as it is.

        The draft keeps a copy of a picture that the step gives, since the store of pictures deletes its oldest.
        """

        def stepped(state: DraftState) -> DraftState:
            new, done = state.after(plan(state.scene), strictly=True)
            return new.with_steps((*state.work.undo, Step(changes=tuple(done), storey=storey)), ()) if done else state

        await self._become(stepped, by, picture)

    async def change(self, plan: Planner, by: Viewer | None = None, picture: bytes | None = None) -> None:
        """Makes the changes that fit, as no step of undo. That is for what the GM has not done by hand."""

        def changed(state: DraftState) -> DraftState:
            new, done = state.after(plan(state.scene))
            return new if done else state

        await self._become(changed, by, picture)

    async def retrace(self, by: Viewer, *, forwards: bool) -> StoreyName | None:
        """Undoes a step, or redoes one. Returns the storey that it was made on, or None if there was no such step."""

        def retraced(state: DraftState) -> DraftState:
            undo, redo = list(state.work.undo), list(state.work.redo)
            ahead, behind = (redo, undo) if forwards else (undo, redo)
            if not ahead:
                return state
            behind.append(step := ahead.pop())
            return state.after(step.changes if forwards else inverse(step.changes))[0].with_steps(undo, redo)

        work = await self._become(retraced, by)
        return (work.undo if forwards else work.redo)[-1].storey if work else None

    async def rework(self, change: Callable[[Work], Work], by: Viewer | None = None) -> None:
        """Keeps the same work in another way, which leaves the scene as it is."""

        def reworked(state: DraftState) -> DraftState:
            work = change(state.work)
            return (
                state if work == state.work else replace(state, work=work, left_out=len(work.aside) and state.left_out)
            )

        await self._become(reworked, by)

    def picture_file(self, key: str) -> bytes | None:
        """Returns the draft's own copy of a picture. It reads the disk."""
        return self._folder.file(key)

    def tell_viewers(self, but: Viewer | None = None) -> None:
        for viewer in list(self.viewers):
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

    async def _become(
        self, change: Callable[[DraftState], DraftState], by: Viewer | None, picture: bytes | None = None
    ) -> Work | None:
        """Returns the new work, or None if nothing has changed."""
        async with self.turn:
            state = await asyncio.to_thread(change, self.state)
            if state is self.state:
                return None
            self.state = state
            await self.save(picture)
            self.tell_viewers(but=by)
            return state.work

    def _write(self, state: DraftState, picture: bytes | None) -> None:
        scene = state.scene
        stored = StoredDraft(
            identity=state.identity,
            name=scene.board.name,
            origin=state.origin,
            saved_at=int(time.time() * 1000),
            opened=self._large.hash_of(scene.source, lambda: as_json(scene.source)),
            frame=scene.board.holder_itself.frame,
            work=state.work,
        )
        self._folder.write(self.key, stored, self._large, picture)
