"""All of a bridge's drafts: which one a scene has, listing them, and discarding one."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

import orjson

from oslona_bridge.basics.errors import NotFoundError, Phrase, UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Json, Model
from oslona_bridge.drafts.carrying import SceneVersions
from oslona_bridge.drafts.draft import Draft, DraftState, Viewer
from oslona_bridge.drafts.folder import DamagedDraftError, DraftFolder, as_json
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.stored import Revision, SceneOrigin, StoredDraft
from oslona_bridge.storage.by_hash import hash_of


class ListedDraft(Model):
    key: str
    name: str = ""
    origin: SceneOrigin | None = None
    saved_at: int = 0
    changes: int = 0
    problem: Phrase | None = None
    """Why it cannot be opened. Nothing but its key is known then."""


class _Earlier(NamedTuple):
    """The work that a scene has had."""

    source: Json | None
    """The export that it was done on, or None if that has been lost."""
    work: Revision
    rest: StoredDraft | DraftState
    """What holds its undo, redo and pictures."""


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

    async def open(self, origin: SceneOrigin, scene: PreparedScene, by: Viewer | None) -> tuple[Draft, list[Phrase]]:
        """Returns the draft of a scene that has just been read, and what the GM should be told of it."""
        key, fresh = key_of(origin, scene), DraftState(origin, scene)
        draft = self._open.setdefault(key, Draft(key, self.folder, fresh))
        return draft, await self._take_up(draft, fresh, by)

    async def read_again(self) -> None:
        """Gives each open scene the work that its file holds now, since a backup has been restored over the files."""
        for draft in list(self._open.values()):
            scene = await asyncio.to_thread(PreparedScene.load, draft.state.scene.source, [])
            await self._take_up(draft, DraftState(draft.state.origin, scene), None)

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
                if state.undo or state.pictures:
                    await draft.save()
            else:
                scene = await asyncio.to_thread(PreparedScene.load, state.scene.source, [])
                draft.state, draft.is_stored, draft.problem = replace(state, scene=scene, undo=(), redo=()), False, None
            draft.tell_viewers()

    def listed(self) -> list[ListedDraft]:
        """Returns the drafts, the latest first. It reads the disk."""
        found = []
        for key in self.folder.keys():  # noqa: SIM118 - it is no dictionary
            try:
                if it := self.folder.read(key):
                    found.append(
                        ListedDraft(key=key, name=it.name, origin=it.origin, saved_at=it.saved_at, changes=it.work.size)
                    )
            except UserError as error:
                found.append(ListedDraft(key=key, problem=phrase_of(error)))
        return sorted(found, key=lambda it: -it.saved_at)

    def stored(self, key: str) -> StoredDraft:
        """Returns a draft as its file has it. It reads the disk."""
        if (stored := self.folder.read(key)) is None:
            raise NotFoundError("draft_gone")
        return stored

    def opened_source(self, stored: StoredDraft) -> Json | None:
        """Returns the export that a draft was made on, or None if that has been lost. It reads the disk."""
        with suppress(orjson.JSONDecodeError):
            if isinstance(source := orjson.loads(self.folder.file(stored.opened) or b""), dict):
                return source
        return None

    async def _take_up(self, draft: Draft, fresh: DraftState, by: Viewer | None) -> list[Phrase]:
        """The file is the truth about a draft, unless the draft holds work that could not be written to it."""
        async with draft.turn:
            unsaved = draft.state if draft.problem and not draft.is_barred else None
            resumed = await asyncio.to_thread(self._resume, draft.key, fresh, unsaved)
            draft.state, draft.is_stored = resumed.state, resumed.is_stored
            draft.problem, draft.is_barred = resumed.bar, resumed.bar is not None
            if resumed.needs_saving:
                await draft.save()
            draft.tell_viewers(but=by)
        return resumed.remarks

    def _resume(self, key: str, fresh: DraftState, unsaved: DraftState | None) -> _Resumed:
        if unsaved:
            earlier = _Earlier(unsaved.scene.source, unsaved.scene.work(), unsaved)
            return replace(_carried_over(earlier, fresh), needs_saving=True)
        try:
            try:
                stored = self.folder.read(key)
            except DamagedDraftError:
                return _Resumed(fresh, [phrase("draft_set_aside", path=self.folder.set_aside(key))])
        except UserError as error:
            return _Resumed(fresh, bar=phrase_of(error))
        if stored is None:
            return _Resumed(fresh)
        return replace(_carried_over(_Earlier(self.opened_source(stored), stored.work, stored), fresh), is_stored=True)


def key_of(origin: SceneOrigin, scene: PreparedScene) -> str:
    """A map of another size or grid gets another draft, since the old one's places would be wrong on it."""
    it = scene.board.dimensions.document
    where = origin.source, origin.game, origin.package, origin.id
    # A file that is exported again has the same name, and other content.
    names = (origin.title, it.name) if origin.source == "file" else ()
    return hash_of(orjson.dumps([*where, *names, it.width, it.height, it.padding, it.grid.type, it.grid.size]))[:32]


def _carried_over(earlier: _Earlier, fresh: DraftState) -> _Resumed:
    # The old export has been through JSON, which has no infinity, so today's is compared in the same form.
    today = orjson.loads(as_json(fresh.scene.source))
    versions, rest = SceneVersions(earlier.source or today, today), earlier.rest
    work, lost = versions.carry(earlier.work)
    state = replace(fresh, scene=fresh.scene.revised(work), pictures=rest.pictures)
    if versions.agree_on(step.revision for step in (*rest.undo, *rest.redo)):
        state = replace(state, undo=rest.undo, redo=rest.redo)
    remarks = []
    if lost:
        remarks.append(phrase("draft_partly_carried", count=lost))
    elif versions.differ and earlier.work.size:
        remarks.append(phrase("draft_carried"))
    # Work that has no place in today's scene, or that the scene has taken in, stays in the file until the GM goes on
    # working. So it is still there if the change in Foundry is taken back.
    is_whole = state.scene.work().size == earlier.work.size
    is_behind = versions.differ or earlier.source is None or rest.origin != fresh.origin
    return _Resumed(state, remarks, needs_saving=is_behind and is_whole)
