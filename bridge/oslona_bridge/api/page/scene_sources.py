"""Finding the scene that the review page asks for: in a running game, the log, a file, a world, a module or a draft."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from oslona_bridge.basics.errors import NotFoundError, Phrase, UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Json, Model, Text
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.stored import DraftKey, FileHash, SceneOrigin, SourceKind, as_json
from oslona_bridge.engine.protocol.questions import Question
from oslona_bridge.files.disk_and_zip import FileOrFolder, read_errors_in_words
from oslona_bridge.files.packs import PackageKind, data_folder, packages_with_scenes
from oslona_bridge.files.scenes import SceneList, scenes_of_file, scenes_of_package
from oslona_bridge.files.storey_pictures import PictureFiles
from oslona_bridge.foundry.board import StoreyName, export_of
from oslona_bridge.log import reading
from oslona_bridge.server.hub import Hub
from oslona_bridge.storage.by_hash import hash_of
from oslona_rules.errors import RulesError
from oslona_rules.scene.question import Settings

MOST_TRIED = 5
"""If no scene was asked for, this many are tried, so that one bad scene does not bar the way to the others."""


class SceneToOpen(Model):
    source: SourceKind | Literal["draft"]
    id: Text = ""
    """The id of a decision or a live scene, or the key of an offered scene. With no key, the likeliest one opens."""
    game: Text = ""
    package: Text = ""
    """The kind of a world or module and its folder, such as `worlds/strahd`."""
    title: Text = ""
    """The name of a file."""
    file: FileHash | None = None
    picture: FileHash | None = None
    """A file that has been sent before, and the picture that it carried."""
    draft: DraftKey | None = None
    storey: StoreyName | None = None
    """By default the scene opens on the storey of its decision's target, or on the one that was last worked on."""

    @staticmethod
    def of(origin: SceneOrigin) -> "SceneToOpen":
        return SceneToOpen(**origin.model_dump())


class OfferedPackage(Model):
    """A world or a module in Foundry's data folder."""

    kind: PackageKind
    folder: str
    title: str


class Packages(Model):
    packages: list[OfferedPackage]
    problem: Phrase | None = None
    """Why the data folder cannot be read, if it cannot."""


class OfferedScene(Model):
    """A scene of a file, a world or a module."""

    key: str
    """What `scene.open` takes as its `id`."""
    name: str
    pack: str
    """The label of the compendium that it is in, if it is in one."""


@dataclass(frozen=True)
class FoundScene:
    """A scene as its source has it, before any draft is laid over it."""

    origin: SceneOrigin
    scene: PreparedScene
    warnings: list[Phrase] = field(default_factory=list)
    """They name the documents that could not be read."""
    pictures: PictureFiles = field(default_factory=PictureFiles)
    listing: SceneList | None = None
    settings: Settings = field(default_factory=Settings)
    question: Question | None = None
    """Who attacked whom, if the scene is that of a decision."""
    remarks: tuple[Phrase, ...] = ()
    carried_picture: str = ""
    """The picture that the scene's file holds, in base64."""
    draft: str | None = None
    """The key of the draft that the GM chose, if they chose one."""
    is_copy: bool = False
    """The scene itself could not be had, and this is the copy of it that its draft keeps."""


class _ReadFile(NamedTuple):
    listing: SceneList
    warnings: list[Phrase]


class SceneSources:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._last_file: dict[str, _ReadFile] = {}
        """The file that was read last, by its hash, so that its other scenes open at once."""

    def packages(self) -> Packages:
        """It reads the disk. A hosted game has no data folder, so that is told as a fact and not raised as an error."""
        try:
            with read_errors_in_words():
                found = packages_with_scenes(self._foundry_data())
        except UserError as error:
            return Packages(packages=[], problem=phrase_of(error))
        return Packages(packages=[OfferedPackage(kind=it.kind, folder=it.folder.name, title=it.title) for it in found])

    async def find(self, wanted: SceneToOpen) -> FoundScene:
        match wanted.source:
            case "draft":
                return await self._of_draft(wanted.draft)
            case "file":
                return await asyncio.to_thread(self._in_kept_file, wanted)
            case "package":
                return await asyncio.to_thread(self._in_package, wanted)
            case "decision":
                entry = await self._hub.log.read(lambda db: reading.entry(db, wanted.id))
                return await asyncio.to_thread(_as_ruled, wanted.id, entry)
            case "live":
                return await self._live(wanted)
            case "demo":
                if self._hub.demo is None:
                    raise NotFoundError("scene_gone")
                return await asyncio.to_thread(_loaded, SceneOrigin(source="demo"), self._hub.demo)

    async def _live(self, wanted: SceneToOpen) -> FoundScene:
        room = self._hub.rooms.get(wanted.game)
        if room is None or (live := room.table.scenes.get(wanted.id)) is None:
            raise NotFoundError("scene_gone")
        origin = SceneOrigin(
            source="live", game=wanted.game, id=wanted.id, scene=wanted.id, title=room.table.game.title
        )
        board = live.board
        return replace(await asyncio.to_thread(lambda: _loaded(origin, export_of(board))), settings=room.table.settings)

    async def _of_draft(self, key: str | None) -> FoundScene:
        """A draft opens on its scene as that is today. If that cannot be had, it opens on its own copy of it."""
        if key is None:
            raise NotFoundError("draft_gone")
        drafts = self._hub.drafts
        stored = await asyncio.to_thread(drafts.stored, key)
        origin = stored.origin
        routes = [SceneToOpen.of(origin)]
        if origin.world is not None:
            games = (game for game, room in self._hub.rooms.items() if game.rpartition("/")[0] == origin.world)
            routes += (SceneToOpen(source="live", game=game, id=origin.id) for game in games)
            routes.append(SceneToOpen(source="package", package=f"worlds/{origin.world}", id=origin.id))
        for route in routes:
            with suppress(UserError, RulesError):
                return replace(await self.find(route), draft=key)
        if (source := await asyncio.to_thread(drafts.folder.opened_source, key)) is None:
            raise UserError("draft_lacks_scene")
        found = await asyncio.to_thread(_loaded, origin, source)
        # A game that is not running is the usual thing between sessions, and `find --all` takes a module from anywhere.
        is_from_elsewhere = (queued := self._hub.queue.scene(key)) and queued.path
        remarks = (phrase("draft_on_own_copy"),) if origin.source == "package" and not is_from_elsewhere else ()
        pictures = await asyncio.to_thread(self._picture_files)
        return replace(found, pictures=pictures, remarks=remarks, draft=key, is_copy=True)

    def in_file(self, data: bytes, name: str) -> FoundScene:
        """Returns the likeliest scene of a file that has just been sent. It reads the disk.

        The file is kept, and after this the page names it by its hash. A lone scene is kept without the picture that it
        carries, because its draft has that, and every backup would hold both.
        """
        read = self._read(data, name)
        found = scene_among(SceneOrigin(source="file", title=name), read.listing, "", read.warnings)
        if found.carried_picture and len(read.listing.scenes) == 1:
            data = as_json(found.scene.source)
        self._last_file = {(file := hash_of(data)): read}
        # If the disk takes nothing, the scene still opens, and its first change says why it is not saved.
        with suppress(UserError):
            self._hub.drafts.folder.keep_file(data)
        return replace(found, origin=found.origin.model_copy(update={"file": file}))

    def _in_kept_file(self, wanted: SceneToOpen) -> FoundScene:
        file = wanted.file or ""
        if file not in self._last_file:
            if (data := self._hub.drafts.folder.file(file)) is None:
                raise NotFoundError("scene_gone")
            self._last_file = {file: self._read(data, wanted.title)}
        listing, warnings = self._last_file[file]
        return scene_among(
            SceneOrigin(source="file", file=file, picture=wanted.picture, title=wanted.title),
            listing,
            wanted.id,
            warnings,
        )

    def _read(self, data: bytes, name: str) -> _ReadFile:
        warnings: list[Phrase] = []
        listing = scenes_of_file(data, name, warnings)
        pictures = replace(listing.pictures, data=self._picture_files().data)
        return _ReadFile(replace(listing, pictures=pictures), warnings)

    def _in_package(self, wanted: SceneToOpen) -> FoundScene:
        """A world is listed anew each time, since Foundry may have changed it."""
        warnings: list[Phrase] = []
        with read_errors_in_words():
            data = self._foundry_data()
            package = next(iter(packages_with_scenes(data, only=wanted.package)), None)
            if package is None:
                raise NotFoundError("package_gone")
            listing = scenes_of_package(package, PictureFiles(data, package), warnings)
        origin = SceneOrigin(source="package", package=wanted.package, title=package.title)
        return scene_among(origin, listing, wanted.id, warnings)

    def _picture_files(self) -> PictureFiles:
        """Returns where to look for the pictures of an export, which names files under `Data` as a world does."""
        try:
            with read_errors_in_words():
                return PictureFiles(self._foundry_data())
        except UserError:
            return PictureFiles()

    def _foundry_data(self) -> FileOrFolder:
        return data_folder(self._hub.progress.find_foundry_data())


def _loaded(origin: SceneOrigin, source: Json) -> FoundScene:
    warnings: list[Phrase] = []
    return FoundScene(origin, PreparedScene.load(source, warnings), warnings)


def scene_among(origin: SceneOrigin, listing: SceneList, wanted: str, warnings: list[Phrase]) -> FoundScene:
    """Returns the scene with this key. With none, it is the active scene, or else the first that can be read."""
    scenes = listing.by_key()
    active_first = sorted(scenes, key=lambda key: scenes[key].packed.fields.get("active") is not True)
    errors: list[UserError | RulesError] = []
    for key in [key for key in scenes if key == wanted] if wanted else active_first[:MOST_TRIED]:
        all_warnings = list(warnings)
        try:
            scene = PreparedScene.load(listing.read(scenes[key], all_warnings), all_warnings)
        except (UserError, RulesError) as error:
            errors.append(error)
        else:
            carried = scenes[key].packed.picture
            picture = hash_of(carried.encode(errors="replace")) if carried else origin.picture
            found = origin.model_copy(
                update={"id": key, "scene": scene.board.dimensions.document.id, "picture": picture}
            )
            return FoundScene(found, scene, all_warnings, listing.pictures, listing, carried_picture=carried)
    raise errors[0] if errors else NotFoundError("scene_gone")


def offered_scenes(listing: SceneList) -> list[OfferedScene]:
    return [
        OfferedScene(key=key, name=it.packed.name[:200], pack=it.pack_label) for key, it in listing.by_key().items()
    ]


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
    origin = SceneOrigin(source="decision", id=key, game=row["game"], scene=case.question.scene, title=row["title"])
    return replace(_loaded(origin, source), settings=decision.settings, question=decision.question)
