"""A shelf is whatever the GM opened: a file, a pack, a folder of sources, a world, a module or a zip of one."""

import mmap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from oslona_bridge.basics.errors import Phrase, UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Json
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.files import yaml_text
from oslona_bridge.files.budget import Budget, OverBudgetError
from oslona_bridge.files.documents import documents_in, refusal_of
from oslona_bridge.files.leveldb import is_leveldb
from oslona_bridge.files.packages import SCENE_TYPES, Package, PackPlace, data_folder, package_in
from oslona_bridge.files.packs import LevelPack, LoosePack, Pack, PackedScene
from oslona_bridge.files.picture_files import PictureFiles
from oslona_bridge.files.places import ZIP_SIGNATURE, OnDisk, Place, content_of, explained, zip_root
from oslona_bridge.foundry.deltas import actor_of_export
from oslona_bridge.foundry.lenient import dig, listed
from oslona_bridge.foundry.validation import check_count

_SOURCE_SUFFIXES = (".json", ".db", *yaml_text.SUFFIXES)
_MAP_SUFFIXES = (".dd2vtt", ".df2vtt", ".uvtt")
_UNREAD_FOLDERS = (".", "node_modules", "__MACOSX")
"""A folder of sources is searched without the files and folders whose names begin with one of these."""
MOST_PLACES = 20_000
MOST_DEPTH = 8
MOST_SOURCE_BYTES = 4 * MAX_BYTES
MOST_MASK_RUNS = 100_000
"""The masks of one scene's floor tiles may have this many runs together. Each thousand can take a second to join."""
PACKAGE_DEPTH = 4
"""A pack's world or module is looked for this many folders above it."""


@dataclass(frozen=True)
class ShelvedScene:
    pack_label: str
    packed: PackedScene


@dataclass(frozen=True)
class Shelf:
    scenes: list[ShelvedScene]
    actor_packs: list[Callable[[], Pack]]
    """Each opens a pack that may hold the actors of tokens. A world's actors are many, so listing opens none."""
    pictures: PictureFiles = field(default_factory=PictureFiles)

    def read(self, scene: ShelvedScene, warnings: list[Phrase]) -> Json:
        """Returns a scene as an export, with the facts of its actor added to each token whose actor is on the shelf."""

        @cache
        def actor_named(key: str) -> Json | None:
            return scene.packed.own_actors.get(key) or self._actor(key, warnings)

        def with_actor(token: Any) -> Any:
            base = dig(token, "actorId") and not token.get("actor") and actor_named(str(token["actorId"]))
            return {**token, "actor": actor_of_export(token, base)} if base else token

        with explained():
            source = scene.packed.read(warnings)
        masks = (dig(tile, "mask", "rows") for tile in listed(source.get("tiles")))
        if sum(len(listed(row)) for rows in masks for row in listed(rows)) > MOST_MASK_RUNS:
            raise UserError("json_too_many_parts")
        tokens = listed(source.get("tokens"))
        check_count("tokens", len(tokens))
        return {**source, "tokens": [with_actor(token) for token in tokens]} if tokens else source

    def _actor(self, key: str, warnings: list[Phrase]) -> Json | None:
        """A pack of actors that cannot be read costs only what it would have told of the tokens."""
        for pack in self.actor_packs:
            try:
                with explained():
                    if actor := pack().actor(key):
                        return actor
            except UserError as error:
                if (warning := phrase("actors_unreadable", cause=phrase_of(error))) not in warnings:
                    warnings.append(warning)
        return None


def shelf_at(path: Path, warnings: list[Phrase]) -> Shelf:
    """Returns what a file or a folder holds. One with no scene is refused for what it is."""
    with explained():
        if path.is_dir():
            return _in_its_surroundings(_shelf_of_folder(OnDisk(path.resolve()), warnings), path.resolve())
        with path.open("rb") as file:
            if not path.is_file() or not path.stat().st_size:
                return shelf_of_file(file.read(MAX_BYTES + 1), path.name, warnings)
            if file.read(len(ZIP_SIGNATURE)) == ZIP_SIGNATURE:
                return _shelf_of_folder(zip_root(path, path.name), warnings)
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                return _in_its_surroundings(shelf_of_file(data, path.name, warnings), path.resolve())


def shelf_of_file(data: bytes | mmap.mmap, name: str, warnings: list[Phrase]) -> Shelf:
    """Returns what the bytes of a file hold. A file with no scene is refused for what it is."""
    if data[: len(ZIP_SIGNATURE)] == ZIP_SIGNATURE:
        with explained():
            return _shelf_of_folder(zip_root(bytes(data), name), warnings)
    documents = documents_in(data, name, warnings, Budget())
    pack = LoosePack(documents, PurePath(name).stem)
    if not (scenes := pack.scenes(warnings)):
        raise refusal_of(documents)
    return Shelf([ShelvedScene("", scene) for scene in scenes], [lambda: pack])


def shelf_of_package(package: Package, pictures: PictureFiles, warnings: list[Phrase]) -> Shelf:
    """Returns the scenes of a world or a module. One with none is refused."""
    scenes, _ = _read_packs(package.packs(*SCENE_TYPES), warnings)
    if not scenes:
        raise UserError("package_has_no_scene", title=package.title)
    return Shelf(scenes, _actor_packs(package), pictures)


def _shelf_of_folder(folder: Place, warnings: list[Phrase]) -> Shelf:
    if any(_is_data_folder(it) for it in (folder, folder.child("Data"))):
        raise UserError("folder_is_foundry_data")
    package = package_in(folder) or _only_package_in(folder)
    pictures = PictureFiles(package=package)
    if package and package.packs(*SCENE_TYPES):
        return shelf_of_package(package, pictures, warnings)
    # A module that was taken from its repository has sources, and no packs yet.
    shelf = _shelf_of_sources(folder, pictures, warnings)
    if not shelf.scenes:
        raise UserError("package_has_no_scene", title=package.title) if package else UserError("folder_has_no_scene")
    return shelf


def _only_package_in(folder: Place) -> Package | None:
    """A module's zip often has everything inside one folder."""
    inside = [it for it in folder.children() if not it.name.startswith(_UNREAD_FOLDERS)]
    return package_in(inside[0]) if len(inside) == 1 else None


def _shelf_of_sources(folder: Place, pictures: PictureFiles, warnings: list[Phrase]) -> Shelf:
    places = list(islice(_walk(folder, MOST_DEPTH), MOST_PLACES + 1))
    files = [it for it in places if it.name.lower().endswith(_SOURCE_SUFFIXES) and it.is_file()]
    if len(places) > MOST_PLACES or sum(file.size() for file in files) > MOST_SOURCE_BYTES:
        raise UserError("folder_too_large")
    sources = [*filter(is_leveldb, places), *files]
    scenes, packs = _read_packs([PackPlace("", place) for place in sources], warnings)
    if not scenes and (a_map := next((it for it in places if it.name.lower().endswith(_MAP_SUFFIXES)), None)):
        raise UserError("folder_holds_maps", name=a_map.name)
    return Shelf(scenes, [_opened(pack) for pack in packs], pictures)


def _walk(place: Place, depth: int) -> Iterator[Place]:
    yield place
    if depth and not is_leveldb(place):
        for child in place.children():
            if not child.name.startswith(_UNREAD_FOLDERS):
                yield from _walk(child, depth - 1)


def _read_packs(places: list[PackPlace], warnings: list[Phrase]) -> tuple[list[ShelvedScene], list[Pack]]:
    """A pack that cannot be read costs a warning, unless that leaves no scene at all."""
    scenes: list[ShelvedScene] = []
    packs, faults, budget = [], [], Budget()
    for it in places:
        try:
            with explained():
                pack = _pack_at(it.place, warnings, budget)
                scenes += (ShelvedScene(it.label, scene) for scene in pack.scenes(warnings))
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


def _pack_at(place: Place, warnings: list[Phrase], budget: Budget) -> Pack:
    if place.is_dir():
        return LevelPack(place, budget)
    documents = documents_in(content_of(place, MAX_BYTES), place.name, warnings, budget)
    return LoosePack(documents, PurePath(place.name).stem)


def _opened(pack: Pack) -> Callable[[], Pack]:
    return lambda: pack


def _actor_packs(package: Package) -> list[Callable[[], Pack]]:
    budget = Budget()

    def opener(place: Place) -> Callable[[], Pack]:
        return cache(lambda: _pack_at(place, [], budget))

    return [opener(it.place) for it in package.packs("Actor")]


def _in_its_surroundings(shelf: Shelf, path: Path) -> Shelf:
    """Adds the actors of the world or module that a path lies in, and the pictures of that and of Foundry's `Data`."""
    package, actor_packs = shelf.pictures.package, shelf.actor_packs
    try:
        if package is None:
            above = (package_in(OnDisk(folder)) for folder in path.parents[:PACKAGE_DEPTH])
            package = next(filter(None, above), None)
            actor_packs = actor_packs + (_actor_packs(package) if package else [])
        data = next((folder for folder in path.parents if _is_data_folder(OnDisk(folder))), None)
    except OSError:
        return shelf
    if package and isinstance(package.folder, OnDisk):
        package = replace(package, folder=OnDisk(package.folder.path, fence=package.folder.path.resolve()))
    return Shelf(shelf.scenes, actor_packs, PictureFiles(data_folder(data) if data else None, package))


def _is_data_folder(folder: Place) -> bool:
    return folder.name == "Data" and any(folder.child(kind).is_dir() for kind in ("worlds", "modules"))
