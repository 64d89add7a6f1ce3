"""Finding the scene that the review page asks for: in a running game, the log, a file, a world, a module or a draft."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace

from oslona_bridge.basics.errors import NotFoundError, Phrase, UserError, phrase
from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.protocol.questions import Question
from oslona_bridge.files.picture_files import PictureFiles
from oslona_bridge.files.shelves import Shelf, shelf_of_file
from oslona_bridge.foundry.snapshots import export_of
from oslona_bridge.log import reading
from oslona_bridge.server.drafts.drafts import key_of
from oslona_bridge.server.drafts.prepared import PreparedScene
from oslona_bridge.server.drafts.stored import Origin
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.calls import Open
from oslona_bridge.server.review.library import Library
from oslona_bridge.server.review.shelved import scene_on_shelf
from oslona_bridge.storage.by_hash import hash_of
from oslona_rules.errors import RulesError
from oslona_rules.scene.question import Settings


@dataclass(frozen=True)
class FoundScene:
    """A scene as its source has it, before any draft is laid over it."""

    origin: Origin
    scene: PreparedScene
    warnings: list[Phrase] = field(default_factory=list)
    """They name the documents that could not be read."""
    pictures: PictureFiles = field(default_factory=PictureFiles)
    shelf: Shelf | None = None
    settings: Settings = field(default_factory=Settings)
    question: Question | None = None
    """Who attacked whom, if the scene is that of a decision."""
    remarks: tuple[Phrase, ...] = ()


class Openings:
    def __init__(self, hub: Hub, library: Library) -> None:
        self._hub, self._library = hub, library
        self._dropped: tuple[str, Shelf, list[Phrase]] | None = None
        """The hash of the last file that gave a scene, with what was read of it."""

    async def find(self, call: Open) -> FoundScene:
        match call.source:
            case "draft":
                return await self._of_draft(call.draft)
            case "file":
                return await asyncio.to_thread(self._in_file, call)
            case "package":
                return await asyncio.to_thread(self._in_package, call)
            case "decision":
                entry = await self._hub.log.read(lambda db: reading.entry(db, call.id))
                return await asyncio.to_thread(_as_ruled, call.id, entry)
            case "live":
                return await self._live(call)
            case "demo":
                if self._hub.demo is None:
                    raise NotFoundError("scene_gone")
                return await asyncio.to_thread(_loaded, Origin(source="demo"), self._hub.demo)

    async def _live(self, call: Open) -> FoundScene:
        room = self._hub.rooms.get(call.game)
        if room is None or (live := room.table.scenes.get(call.id)) is None:
            raise NotFoundError("scene_gone")
        origin = Origin(source="live", game=call.game, id=call.id, scene=call.id, title=room.table.game.title)
        board = live.board
        return replace(await asyncio.to_thread(lambda: _loaded(origin, export_of(board))), settings=room.table.settings)

    async def _of_draft(self, key: str | None) -> FoundScene:
        """A draft opens on its scene as that is today. If that cannot be had, it opens on its own copy of it."""
        if key is None:
            raise NotFoundError("draft_gone")
        drafts = self._hub.drafts
        stored = await asyncio.to_thread(drafts.stored, key)
        origin = stored.origin
        with suppress(UserError, RulesError):
            found = await self.find(Open(**origin.model_dump(), name=origin.title))
            if key_of(found.origin, found.scene) == key:
                return found
        if (source := await asyncio.to_thread(drafts.opened_source, stored)) is None:
            raise UserError("draft_lacks_scene")
        found = await asyncio.to_thread(_loaded, origin, source)
        # A game that is not running is the usual thing between sessions.
        remarks = (phrase("draft_on_own_copy"),) if origin.source == "package" else ()
        return replace(found, pictures=await asyncio.to_thread(self._library.pictures), remarks=remarks)

    def _in_package(self, call: Open) -> FoundScene:
        """A world is listed anew each time, since Foundry may have changed it."""
        warnings: list[Phrase] = []
        shelf = self._library.shelf(call.package, warnings)
        title = shelf.pictures.package.title if shelf.pictures.package else ""
        return _on_shelf(Origin(source="package", package=call.package, title=title), shelf, call.id, warnings)

    def _in_file(self, call: Open) -> FoundScene:
        """A file is sent once, and kept. After that the page names it by its hash."""
        folder = self._hub.drafts.folder
        file = call.file if call.data is None else hash_of(call.data)
        if self._dropped and self._dropped[0] == file and call.data is None:
            _, shelf, warnings = self._dropped
        else:
            data = folder.file(file) if file and call.data is None else call.data
            if data is None or file is None:
                raise NotFoundError("scene_gone")
            warnings = []
            shelf = shelf_of_file(data, call.name, warnings)
            shelf = replace(shelf, pictures=replace(shelf.pictures, data=self._library.pictures().data))
        found = _on_shelf(Origin(source="file", file=file, title=call.name), shelf, call.id, warnings)
        self._dropped = file or "", shelf, warnings
        if call.data is not None:
            # If the disk takes nothing, the scene still opens, and its first change says why it is not saved.
            with suppress(UserError):
                folder.keep_file(call.data)
        return found


def _loaded(origin: Origin, source: Json) -> FoundScene:
    warnings: list[Phrase] = []
    return FoundScene(origin, PreparedScene.load(source, warnings), warnings)


def _on_shelf(origin: Origin, shelf: Shelf, wanted: str, warnings: list[Phrase]) -> FoundScene:
    key, scene, own_warnings = scene_on_shelf(shelf, wanted)
    origin = origin.model_copy(update={"id": key, "scene": scene.board.dimensions.document.id})
    return FoundScene(origin, scene, [*warnings, *own_warnings], shelf.pictures, shelf)


def _as_ruled(key: str, entry: reading.Entry) -> FoundScene:
    """Returns a decision's scene. A target that was running away is put back where it was ruled on."""
    source, board, case, account = entry.scene(), entry.board(), entry.record.case, entry.record.account
    if source is None or board is None or case is None:
        raise NotFoundError("scene_gone")
    if case.question.retreat and account and account.target_at:
        body = board.scene.tokens[case.question.target]
        (x, y), (now_x, now_y) = account.target_at, board.dimensions.to_pixels(body.x, body.y)
        target = next(it for it in source["tokens"] if it["_id"] == body.id)
        target |= {"x": target["x"] + x - now_x, "y": target["y"] + y - now_y}
    decision, row = entry.record.decision, entry.row
    origin = Origin(source="decision", id=key, game=row["game"], scene=case.question.scene, title=row["title"])
    return replace(_loaded(origin, source), settings=decision.settings, question=decision.question)
