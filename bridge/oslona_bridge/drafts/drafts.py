"""All of a bridge's drafts: which one a scene has, listing them, and discarding one."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from weakref import WeakValueDictionary

from oslona_bridge.basics.errors import NotFoundError, Phrase, UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Model
from oslona_bridge.drafts.draft import Draft, DraftState, Viewer
from oslona_bridge.drafts.folder import DamagedDraftError, DraftFolder
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.stored import SceneOrigin, StoredDraft, Work, as_json, identity_of
from oslona_bridge.drafts.work import laid_over, size_of, with_arrivals
from oslona_bridge.foundry.outlines import Frame


class ListedDraft(Model):
    key: str
    name: str = ""
    origin: SceneOrigin | None = None
    saved_at: int = 0
    changes: int = 0
    problem: Phrase | None = None
    """Why it cannot be opened. Nothing but its key is known then."""


@dataclass
class _Resumed:
    state: DraftState
    remarks: list[Phrase] = field(default_factory=list)
    is_stored: bool = False
    needs_saving: bool = False
    bar: Phrase | None = None
    """Why the draft's file must be left alone, if it must."""


class Drafts:
    def __init__(self, data_dir: Path) -> None:
        self.folder = DraftFolder(data_dir)
        self._open: WeakValueDictionary[str, Draft] = WeakValueDictionary()
        self._identities: dict[str, tuple[int, str]] = {}
        """When each draft was saved and which scene it is of, by its key, as far as the files have been read."""

    async def open(
        self,
        origin: SceneOrigin,
        scene: PreparedScene,
        by: Viewer | None,
        key: str | None = None,
        *,
        is_copy: bool = False,
    ) -> tuple[Draft, list[Phrase]]:
        """Returns the draft of a scene that has just been read, and what the GM should be told of it.

        `key` names the draft if the GM has chosen one. The scene may then be only the draft's own copy of it.
        """
        fresh = DraftState(await asyncio.to_thread(identity_of, origin, scene.source), origin, scene)
        key = key or await asyncio.to_thread(self._key_of, fresh)
        draft = self._open.setdefault(key, Draft(key, self.folder, fresh))
        return draft, await self._take_up(draft, fresh, by, is_copy=is_copy)

    async def join(self, origin: SceneOrigin, scene: PreparedScene, key: str | None, *, is_copy: bool) -> Draft:
        """As `open`, but a draft that is open already stays on the scene that it has, unless the map has moved."""
        key = key or await asyncio.to_thread(
            lambda: self._key_of(DraftState(identity_of(origin, scene.source), origin, scene))
        )
        if draft := self._open.get(key):
            # It may still be reading its file.
            async with draft.turn:
                if is_copy or draft.state.scene.board.holder_itself.frame == scene.board.holder_itself.frame:
                    return draft
        return (await self.open(origin, scene, None, key, is_copy=is_copy))[0]

    async def as_saved(self, key: str) -> DraftState:
        """Returns a draft's work on the scene that it was last opened with, and changes nothing."""
        if draft := self._open.get(key):
            async with draft.turn:
                if not draft.problem:
                    return draft.state

        def read() -> DraftState:
            stored = self.stored(key)
            if (source := self.folder.opened_source(key)) is None:
                raise UserError("draft_lacks_scene")
            fresh = DraftState(stored.identity, stored.origin, PreparedScene.load(source, []))
            return _with_work(fresh, stored.work, stored.frame, is_copy=True).state

        return await asyncio.to_thread(read)

    def open_already(self, origin: SceneOrigin) -> Draft | None:
        """Returns the draft of a world's scene if any tab has it open."""
        identity = identity_of(origin, {})
        return next((it for it in list(self._open.values()) if it.state.identity == identity), None)

    async def read_again(self) -> None:
        """Gives each open scene the work that its file holds now, since a backup has been restored over the files."""
        self._identities.clear()
        for draft in list(self._open.values()):
            await self._take_up(draft, await asyncio.to_thread(_without_work, draft.state), None, is_copy=True)

    def tell_viewers(self) -> None:
        for draft in list(self._open.values()):
            draft.tell_viewers()

    async def discard(self, key: str) -> None:
        """Deletes a draft. A tab that has its scene open is left with the scene as it was opened."""
        if (draft := self._open.get(key)) is None:
            await asyncio.to_thread(self.folder.delete, key)
            return
        async with draft.turn:
            await asyncio.to_thread(self.folder.delete, key)
            state = draft.state
            if draft.is_barred:
                # What was discarded is the file that could not be read. The work that waited for it is saved now.
                draft.is_barred, draft.problem = False, None
                if state.work.undo or any(state.work.trials):
                    await draft.save()
            else:
                fresh = await asyncio.to_thread(_without_work, state)
                # The picture that a dropped file carried is kept nowhere else.
                pictures = [
                    it
                    for key, own in state.scene.things["pictures"].items()
                    for it in fresh.scene.change_of("pictures", key, own)
                ]
                draft.state, draft.is_stored, draft.problem = fresh.after(pictures)[0], False, None
            draft.tell_viewers()

    def listed(self) -> list[ListedDraft]:
        """Returns the drafts, the latest first. It reads the disk."""
        found = []
        for key in self.folder.keys():  # noqa: SIM118 - it is no dictionary
            try:
                if it := self.folder.read(key):
                    found.append(
                        ListedDraft(
                            key=key, name=it.name, origin=it.origin, saved_at=it.saved_at, changes=size_of(it.work)
                        )
                    )
            except UserError as error:
                found.append(ListedDraft(key=key, problem=phrase_of(error)))
        return sorted(found, key=lambda it: -it.saved_at)

    def stored(self, key: str) -> StoredDraft:
        """Returns a draft as its file has it. It reads the disk."""
        if (stored := self.folder.read(key)) is None:
            raise NotFoundError("draft_gone")
        return stored

    def _key_of(self, fresh: DraftState) -> str:
        """A draft that began in format 1 has another key than its identity. Of a scene's two, the later counts."""
        keys = self.folder.keys()
        if fresh.identity in keys:
            return fresh.identity
        for key in set(keys).difference(self._identities):
            with suppress(UserError):
                if stored := self.folder.read(key):
                    self._identities[key] = stored.saved_at, stored.identity
        # That format did not note the picture that a file carried.
        wanted = {fresh.identity, identity_of(fresh.origin.model_copy(update={"picture": None}), fresh.scene.source)}
        known = self._identities.copy()
        old = [key for key in keys if key in known and known[key][1] in wanted and known[key][1] != key]
        return max(old, key=known.__getitem__, default=fresh.identity)

    async def _take_up(self, draft: Draft, fresh: DraftState, by: Viewer | None, *, is_copy: bool) -> list[Phrase]:
        """The file is the truth about a draft, unless the draft holds work that could not be written to it."""
        async with draft.turn:
            unsaved = draft.state if draft.problem and not draft.is_barred else None
            resumed = await asyncio.to_thread(self._resume, draft.key, fresh, unsaved, is_copy=is_copy)
            draft.state, draft.is_stored = resumed.state, resumed.is_stored
            draft.problem, draft.is_barred = resumed.bar, resumed.bar is not None
            if resumed.needs_saving:
                await draft.save()
                self._identities.pop(draft.key, None)
            draft.tell_viewers(but=by)
        return resumed.remarks

    def _resume(self, key: str, fresh: DraftState, unsaved: DraftState | None, *, is_copy: bool) -> _Resumed:
        if unsaved:
            frame = unsaved.scene.board.holder_itself.frame
            return replace(_with_work(fresh, unsaved.work, frame, is_copy=is_copy), needs_saving=True)
        try:
            try:
                stored = self.folder.read(key)
            except DamagedDraftError:
                return _Resumed(fresh, [phrase("draft_set_aside", path=self.folder.set_aside(key))])
        except UserError as error:
            return _Resumed(fresh, bar=phrase_of(error))
        if stored is None:
            return _Resumed(fresh)
        if is_copy:
            return replace(_with_work(fresh, stored.work, stored.frame, is_copy=True), is_stored=True)
        is_behind = stored.origin != fresh.origin or self.folder.file(stored.opened) != as_json(fresh.scene.source)
        return replace(
            _with_work(fresh, stored.work, stored.frame, is_copy=False), is_stored=True, needs_saving=is_behind
        )


def _with_work(fresh: DraftState, work: Work, frame: Frame | None, *, is_copy: bool) -> _Resumed:
    """A world's scene itself says which parts it has received. A file or a pack is not where they were sent to."""
    scene, work, left_out = laid_over(fresh.scene, work, frame)
    if fresh.origin.world is not None and not is_copy:
        received = fresh.scene.board.dimensions.document.flags.oslona.received
        work = with_arrivals(work, {key for key, has_it in received.items() if has_it})
    remarks = [phrase("draft_partly_carried", count=left_out)] if left_out else []
    return _Resumed(replace(fresh, scene=scene, work=work, left_out=left_out), remarks)


def _without_work(state: DraftState) -> DraftState:
    return DraftState(state.identity, state.origin, PreparedScene.load(state.scene.source, []))
