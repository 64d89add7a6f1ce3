"""The scenes in whatever the GM opened: listing them, choosing one, and reading it with its actors.

That may be a file, a pack, a folder of sources, a world, a module or a zip of one.
"""

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from oslona_bridge.basics.errors import Phrase, UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Json
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.files.disk_and_zip import (
    ZIP_SIGNATURE,
    FileOrFolder,
    OnDisk,
    content_of,
    read_errors_in_words,
    zip_root,
)
from oslona_bridge.files.leveldb import is_leveldb
from oslona_bridge.files.packs import (
    SCENE_TYPES,
    LevelPack,
    LoosePack,
    Pack,
    Package,
    PackLocation,
    SceneInPack,
    data_folder,
    package_in,
)
from oslona_bridge.files.parsing import (
    MAP_SUFFIXES,
    MOST_FILE_BYTES,
    YAML_SUFFIXES,
    Budget,
    OverBudgetError,
    documents_in,
    refusal_of,
)
from oslona_bridge.files.storey_pictures import PictureFiles
from oslona_bridge.foundry.actors import actor_of_export
from oslona_bridge.foundry.board import DOCUMENT_LISTS
from oslona_bridge.foundry.documents import check_count
from oslona_bridge.foundry.lenient import dig, listed, same_name
from oslona_bridge.foundry.neighbours.fields import HEIGHT_TOOLS, TERRAIN_TYPES_SETTING, TerrainTypes, skipped_data
from oslona_bridge.storage.whole_files import note_source, replaced_file_in

_SOURCE_SUFFIXES = (".json", ".db", *YAML_SUFFIXES)
_UNREAD_FOLDERS = (".", "node_modules", "__MACOSX")
"""A folder of sources is searched without the files and folders whose names begin with one of these."""
MOST_FILES = 20_000
MOST_DEPTH = 8
MOST_SOURCE_BYTES = 4 * MAX_BYTES
MOST_MASK_RUNS = 100_000
"""The masks of one scene's floor tiles may have this many runs together. Each thousand can take a second to join."""
MOST_COPIES_COMPARED = 5
PACKAGE_DEPTH = 4
"""A pack's world or module is looked for this many folders above it."""


@dataclass(frozen=True)
class ListedScene:
    pack_label: str
    packed: SceneInPack

    def is_copy_of(self, other: "ListedScene") -> bool:
        """Returns whether the two have one id and one name."""
        own, others = self.packed.fields, other.packed.fields
        return bool(own.get("_id")) and own["_id"] == others.get("_id") and own.get("name") == others.get("name")


@dataclass(frozen=True)
class SceneList:
    """The scenes of whatever the GM opened, each of which is read only when it is wanted."""

    scenes: list[ListedScene]
    actor_packs: list[Callable[[], Pack]]
    """Each opens a pack that may hold the actors of tokens. A world's actors are many, so listing opens none."""
    pictures: PictureFiles = field(default_factory=PictureFiles)

    def by_key(self) -> dict[str, ListedScene]:
        """A key is the scene's id, which lasts while others come and go. Files leave ids out, and packs repeat them.

        Drafts keep these keys, so the way in which they are made must not change.
        """
        scenes: dict[str, ListedScene] = {}
        for number, scene in enumerate(self.scenes):
            key = str(scene.packed.fields.get("_id") or "")[:200]
            scenes[key if key and key not in scenes else f"{key}#{number}"] = scene
        return scenes

    def read(self, scene: ListedScene, warnings: list[Phrase]) -> Json:
        """Returns a scene as an export, with the facts of its actor added to each token whose actor is found."""
        # A module may hold a scene both by itself and in an adventure, and the actors only in that.
        adventures = [it.packed.own_actors for it in self.scenes if it.packed.own_actors and it.is_copy_of(scene)]
        own_actors = ChainMap(scene.packed.own_actors, *adventures)

        @cache
        def actor_named(key: str) -> Json | None:
            return own_actors.get(key) or self._actor(key, warnings)

        def with_actor(token: Any) -> Any:
            base = dig(token, "actorId") and not token.get("actor") and actor_named(str(token["actorId"]))
            return {**token, "actor": actor_of_export(token, base)} if base else token

        with read_errors_in_words():
            source = scene.packed.read(warnings)
        masks = (dig(tile, "mask", "rows") for tile in listed(source.get("tiles")))
        if sum(len(listed(row)) for rows in masks for row in listed(rows)) > MOST_MASK_RUNS:
            raise UserError("json_too_many_parts")
        is_painted = dig(source, "flags", "terrain-height-tools", "heightData")
        if is_painted and (types := self._terrain_types(warnings)):
            source = {**source, "terrainTypes": types}
        tokens = listed(source.get("tokens"))
        check_count("tokens", len(tokens))
        return {**source, "tokens": [with_actor(token) for token in tokens]} if tokens else source

    def _terrain_types(self, warnings: list[Phrase]) -> list[Json]:
        """Returns the types of Terrain Height Tools in the world that the scenes lie in, if they lie in one."""
        package, stored = self.pictures.package, None
        try:
            with read_errors_in_words():
                for it in package.packs("Setting")[:1] if package else ():
                    stored = _pack_at(it.place, [], Budget()).setting(TERRAIN_TYPES_SETTING)
        except UserError as error:
            warnings.append(skipped_data(HEIGHT_TOOLS, phrase_of(error)))
        types: TerrainTypes = TypeAdapter(TerrainTypes).validate_python(stored, context=warnings)
        return [it.model_dump(by_alias=True) for it in types or () if it]

    def _actor(self, key: str, warnings: list[Phrase]) -> Json | None:
        """A pack of actors that cannot be read costs only what it would have told of the tokens."""
        for pack in self.actor_packs:
            try:
                with read_errors_in_words():
                    if actor := pack().actor(key):
                        return actor
            except UserError as error:
                if (warning := phrase("actors_unreadable", cause=phrase_of(error))) not in warnings:
                    warnings.append(warning)
        return None


def scenes_at(path: Path, warnings: list[Phrase]) -> SceneList:
    """Returns what a file or a folder holds. One with no scene is refused for what it is."""
    with read_errors_in_words():
        if path.is_dir():
            return _in_its_surroundings(_scenes_of_folder(OnDisk(path.resolve()), warnings), path.resolve())
        with path.open("rb") as file:
            if not path.is_file():
                return scenes_of_file(file.read(MOST_FILE_BYTES + 1), path.name, warnings)
            if file.peek().startswith(ZIP_SIGNATURE):
                return _scenes_of_folder(zip_root(path, path.name), warnings)
            data = file.read(min(path.stat().st_size, MOST_FILE_BYTES) + 1)
        return _in_its_surroundings(scenes_of_file(data, path.name, warnings), path.resolve())


def scenes_of_file(data: bytes, name: str, warnings: list[Phrase]) -> SceneList:
    """Returns what the bytes of a file hold. A file with no scene is refused for what it is."""
    if data[: len(ZIP_SIGNATURE)] == ZIP_SIGNATURE:
        with read_errors_in_words():
            return _scenes_of_folder(zip_root(data, name), warnings)
    documents = documents_in(data, name, warnings, Budget())
    pack = LoosePack(documents, PurePath(name).stem)
    if not (scenes := pack.scenes(warnings)):
        raise refusal_of(documents)
    return SceneList([ListedScene("", scene) for scene in scenes], [lambda: pack])


def scenes_of_package(package: Package, pictures: PictureFiles, warnings: list[Phrase]) -> SceneList:
    """Returns the scenes of a world or a module. One with none is refused."""
    scenes, _ = _read_packs(package.packs(*SCENE_TYPES), warnings)
    if not scenes:
        raise UserError("package_has_no_scene", title=package.title)
    return SceneList(scenes, _actor_packs(package), pictures)


def _scenes_of_folder(folder: FileOrFolder, warnings: list[Phrase]) -> SceneList:
    if any(_is_data_folder(it) for it in (folder, folder.child("Data"))):
        raise UserError("folder_is_foundry_data")
    package = package_in(folder) or _only_package_in(folder)
    pictures = PictureFiles(package=package)
    if package and package.packs(*SCENE_TYPES):
        return scenes_of_package(package, pictures, warnings)
    # A module that was taken from its repository has sources, and no packs yet.
    listing = _scenes_of_sources(folder, pictures, warnings)
    if not listing.scenes:
        raise UserError("package_has_no_scene", title=package.title) if package else UserError("folder_has_no_scene")
    return listing


def _only_package_in(folder: FileOrFolder) -> Package | None:
    """A module's zip often has everything inside one folder."""
    inside = [it for it in folder.children() if not it.name.startswith(_UNREAD_FOLDERS)]
    return package_in(inside[0]) if len(inside) == 1 else None


def _scenes_of_sources(folder: FileOrFolder, pictures: PictureFiles, warnings: list[Phrase]) -> SceneList:
    places = list(islice(_walk(folder, MOST_DEPTH), MOST_FILES + 1))
    files = [it for it in places if it.name.lower().endswith(_SOURCE_SUFFIXES) and it.is_file()]
    if len(places) > MOST_FILES or sum(file.size() for file in files) > MOST_SOURCE_BYTES:
        raise UserError("folder_too_large")
    sources = [*filter(is_leveldb, places), *files]
    scenes, packs = _read_packs([PackLocation("", place) for place in sources], warnings)
    if not scenes and (a_map := next((it for it in places if it.name.lower().endswith(MAP_SUFFIXES)), None)):
        raise UserError("folder_holds_maps", name=a_map.name)
    return SceneList(scenes, [_opened(pack) for pack in packs], pictures)


def _walk(place: FileOrFolder, depth: int) -> Iterator[FileOrFolder]:
    yield place
    if depth and not is_leveldb(place):
        for child in place.children():
            if not child.name.startswith(_UNREAD_FOLDERS):
                yield from _walk(child, depth - 1)


def _read_packs(places: list[PackLocation], warnings: list[Phrase]) -> tuple[list[ListedScene], list[Pack]]:
    """A pack that cannot be read costs a warning, unless that leaves no scene at all."""
    scenes: list[ListedScene] = []
    packs, faults, budget = [], [], Budget()
    for it in places:
        try:
            with read_errors_in_words():
                pack = _pack_at(it.place, warnings, budget)
                scenes += (ListedScene(it.label, scene) for scene in pack.scenes(warnings))
            packs.append(pack)
        except OverBudgetError:
            raise
        except UserError as error:
            faults.append((it.place, error))
    for place, fault in faults:
        if not scenes:
            raise fault if place.is_dir() else UserError("in_file", path=place.name, cause=phrase_of(fault))
        warnings.append(phrase("source_skipped", name=place.name, cause=phrase_of(fault)))
    return scenes, packs


def _pack_at(place: FileOrFolder, warnings: list[Phrase], budget: Budget) -> Pack:
    if place.is_dir():
        return LevelPack(place, budget)
    documents = documents_in(content_of(place, MAX_BYTES), place.name, warnings, budget)
    return LoosePack(documents, PurePath(place.name).stem)


def _opened(pack: Pack) -> Callable[[], Pack]:
    return lambda: pack


def _actor_packs(package: Package) -> list[Callable[[], Pack]]:
    budget = Budget()

    def opener(place: FileOrFolder) -> Callable[[], Pack]:
        return cache(lambda: _pack_at(place, [], budget))

    return [opener(it.place) for it in package.packs("Actor")]


def _in_its_surroundings(listing: SceneList, path: Path) -> SceneList:
    """Adds the actors of the world or module that a path lies in, and the pictures of that and of Foundry's `Data`."""
    package, actor_packs = listing.pictures.package, listing.actor_packs
    try:
        if package is None:
            above = (package_in(OnDisk(folder)) for folder in path.parents[:PACKAGE_DEPTH])
            package = next(filter(None, above), None)
            actor_packs = actor_packs + (_actor_packs(package) if package else [])
        data = next((folder for folder in path.parents if _is_data_folder(OnDisk(folder))), None)
    except OSError:
        return listing
    if package and isinstance(package.folder, OnDisk):
        package = replace(package, folder=OnDisk(package.folder.path, fence=package.folder.path.resolve()))
    return SceneList(listing.scenes, actor_packs, PictureFiles(data_folder(data) if data else None, package))


def _is_data_folder(folder: FileOrFolder) -> bool:
    return folder.name == "Data" and any(folder.child(kind).is_dir() for kind in ("worlds", "modules"))


def read_scenes(path: Path, warnings: list[Phrase]) -> list[Json]:
    """Returns every scene at a path, as a Foundry export. A path that holds none is refused for what it is."""
    listing = scenes_at(path, warnings)
    return [listing.read(scene, warnings) for scene in listing.scenes]


class ChosenScene(NamedTuple):
    source: Json
    """The scene as a Foundry export."""
    pictures: PictureFiles
    carried_picture: str
    """The picture that the scene itself carries, in base64. It is empty for most."""


def read_scene(path: Path, wanted: str | None, warnings: list[Phrase]) -> ChosenScene:
    """Returns the scene that has this key or this name. With nothing wanted, the path must hold only one."""
    listing = scenes_at(path, warnings)
    _note_named_files(listing)
    (_, chosen), *copies = _copies_of_wanted(listing.by_key(), wanted).items()
    source = listing.read(chosen, warnings)
    for key, copy in copies[:MOST_COPIES_COMPARED]:
        with suppress(UserError):
            other = listing.read(copy, [])
            if any(listed(other.get(name)) != listed(source.get(name)) for name in DOCUMENT_LISTS):
                warnings.append(phrase("other_copy_differs", id=key))
    return ChosenScene(source, listing.pictures, chosen.packed.picture)


def _note_named_files(listing: SceneList) -> None:
    """Keeps a command's output off every file that any of the scenes names, though the command reads few of them."""
    files = listing.pictures
    folders = files.data, files.package and files.package.folder
    if not any(isinstance(folder, OnDisk) and replaced_file_in(folder.path) for folder in folders):
        return
    values: list[Any] = [files.package and files.package.manifest]
    for scene in listing.scenes:
        with suppress(UserError):
            values.append(listing.read(scene, []))
    texts = set()
    while values:
        if isinstance(value := values.pop(), dict | list):
            values += value.values() if isinstance(value, dict) else value
        elif isinstance(value, str) and "." in value:
            texts.add(value)
    for text in texts:
        with suppress(OSError):
            if isinstance(file := files.file(text), OnDisk):
                note_source(file.path)


def _copies_of_wanted(scenes: dict[str, ListedScene], wanted: str | None) -> dict[str, ListedScene]:
    """Returns each copy of the one scene that is meant, by key."""
    matches = scenes
    if wanted in scenes:
        matches = {wanted: scenes[wanted]}
    elif wanted is not None:
        matches = {key: it for key, it in scenes.items() if same_name(it.packed.name, wanted)} or {
            key: it for key, it in scenes.items() if same_name(it.packed.name, wanted, any_case=True)
        }
    found = list(matches.values())
    if found and all(it.is_copy_of(found[0]) for it in found[1:]):
        return matches
    if wanted is not None and found:
        # A shell takes a word that begins with this sign for a comment.
        ids = ", ".join(f'"{key}"' if key.startswith("#") else key for key in matches)
        raise UserError("scenes_share_name", count=len(found), name=repr(wanted), ids=ids)
    names = ", ".join(islice(dict.fromkeys(repr(it.packed.name[:80]) for it in scenes.values()), 40))
    if wanted is None:
        raise UserError("several_scenes", count=len(scenes), names=names)
    raise UserError("no_scene_named", name=repr(wanted), names=names)
