"""Packs of documents, whichever way they are stored, and the worlds and modules that keep them.

A pack lists its scenes, and looks up actors for their tokens and a world's settings.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, Protocol

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import Phrase, UserError, phrase
from oslona_bridge.basics.fields import Json
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.files.disk_and_zip import FileOrFolder, OnDisk, below, content_of
from oslona_bridge.files.leveldb import LevelDb, is_leveldb
from oslona_bridge.files.parsing import Budget, carried_picture, documents_in, is_actor, is_scene
from oslona_bridge.files.uvtt import is_uvtt, scene_of_uvtt
from oslona_bridge.foundry.lenient import dig, listed

_EMBEDDED = {
    "scenes": ("walls", "tokens", "tiles", "regions", "levels", "lights", "sounds", "notes", "drawings", "templates"),
    "tokens": ("delta",),
    "regions": ("behaviors",),
    "actors": ("items", "effects"),
    "delta": ("items", "effects"),
    "items": ("effects",),
}
"""The fields in which each kind of document names its children. Those of a scene are all kept, for saving it again."""


@dataclass(frozen=True)
class SceneInPack:
    """A scene that is listed, and may not have been read yet."""

    fields: Json
    """The scene's own fields, such as its id and its name."""
    read: Callable[[list[Phrase]], Json]
    """Returns the scene as an export, and adds to a list of warnings."""
    own_actors: dict[str, Json]
    """The actors of the adventure that the scene is part of, by id."""
    picture: str = ""
    """The picture that it carries, in base64. The export has an empty `image` in its place."""

    @property
    def name(self) -> str:
        return str(self.fields.get("name") or "")


class Pack(Protocol):
    def scenes(self, warnings: list[Phrase]) -> list[SceneInPack]: ...

    def actor(self, key: str) -> Json | None: ...

    def setting(self, key: str) -> Any:
        """Returns what a world's pack of settings has stored under this key, or None."""


class LoosePack:
    """The documents of one file, which have their children inside them."""

    def __init__(self, documents: list[Any], name: str) -> None:
        self._documents, self._name = [it for it in documents if isinstance(it, dict)], name
        self._actors = _by_id([document for document in self._documents if is_actor(document)])

    def scenes(self, warnings: list[Phrase]) -> list[SceneInPack]:
        return [scene for document in self._documents for scene in self._scenes_of(document)]

    def actor(self, key: str) -> Json | None:
        return self._actors.get(key)

    def setting(self, key: str) -> Any:
        return _value_among(self._documents, key)

    def _scenes_of(self, document: Json) -> list[SceneInPack]:
        if is_uvtt(document):
            return [_whole(scene_of_uvtt(document, self._name), {})]
        if is_scene(document):
            return [_whole(document, _by_id(listed(document.get("actors"))))]
        return _scenes_of_adventure(document)


class LevelPack:
    """A pack of Foundry 11 or later.

    A scene is stored under `!scenes!SCENE` with the ids of its walls, and each wall under `!scenes.walls!SCENE.WALL`,
    and so on down. Listing the scenes therefore reads none of their walls.
    """

    def __init__(self, folder: FileOrFolder, budget: Budget) -> None:
        """The budget pays for what is listed. Each scene or actor that is read later has one of its own."""
        self._database, self._budget = LevelDb(folder, budget), budget

    def scenes(self, warnings: list[Phrase]) -> list[SceneInPack]:
        scenes = [
            SceneInPack(fields, partial(self._with_children, "scenes", key, fields), {})
            for key, fields in self._documents("scenes", "", warnings, self._budget)
        ]
        # An adventure is stored whole.
        for _, adventure in self._documents("adventures", "", warnings, self._budget):
            scenes += _scenes_of_adventure(adventure)
        return scenes

    def actor(self, key: str) -> Json | None:
        fields = dict(self._documents("actors", key, [], Budget())).get(key)
        return fields and self._with_children("actors", key, fields, [])

    def setting(self, key: str) -> Any:
        return _value_among((it for _, it in self._documents("settings", "", [], Budget())), key)

    def _with_children(self, collection: str, key: str, fields: Json, warnings: list[Phrase]) -> Json:
        document = dict(fields)
        self._embed(collection, {key: document}, f"{key}.", warnings, Budget())
        return document

    def _embed(
        self, collection: str, parents: dict[str, Json], key_prefix: str, warnings: list[Phrase], budget: Budget
    ) -> None:
        """Replaces the ids in these documents with the children themselves. Each kind of child is read once for all."""
        for field in _EMBEDDED.get(collection.rpartition(".")[2], ()):
            naming = {key: parent for key, parent in parents.items() if parent.get(field)}
            if not naming:
                continue
            children = dict(self._documents(f"{collection}.{field}", key_prefix, warnings, budget))
            self._embed(f"{collection}.{field}", children, key_prefix, warnings, budget)
            for key, parent in naming.items():
                named = parent[field]
                if isinstance(named, str):
                    parent[field] = children.get(f"{key}.{named}")
                elif isinstance(named, list):
                    # Real packs name a child many times over. Foundry keeps children by id, so it has each once.
                    ids = dict.fromkeys(it for it in named if isinstance(it, str))
                    found = [children.get(f"{key}.{it}") for it in ids] + [
                        it for it in named if not isinstance(it, str)
                    ]
                    parent[field] = [child for child in found if child is not None]
                    if missing := found.count(None):
                        warnings.append(phrase("pack_lacks_documents", count=missing, field=field))

    def _documents(
        self, collection: str, key_prefix: str, warnings: list[Phrase], budget: Budget
    ) -> Iterator[tuple[str, Json]]:
        """Yields the documents of a collection whose keys begin with a prefix, each after its key."""
        for stored_key, value in self._database.values(f"!{collection}!{key_prefix}", budget).items():
            budget.spend_on_json(text := value.decode(errors="replace"))
            document = None
            with suppress(UserError):
                document = jsontext.parse(text)
            if isinstance(document, dict):
                yield stored_key.removeprefix(f"!{collection}!"), document
            else:
                warnings.append(phrase("pack_record_damaged", key=stored_key[:100]))


def _value_among(settings: Iterable[Json], key: str) -> Any:
    """Foundry stores a setting's value as JSON text."""
    value = next((it.get("value") for it in settings if it.get("key") == key), None)
    return jsontext.parse(value) if isinstance(value, str) else value


def _scenes_of_adventure(adventure: Any) -> list[SceneInPack]:
    actors = _by_id(listed(dig(adventure, "actors")))
    return [_whole(scene, actors) for scene in listed(dig(adventure, "scenes")) if isinstance(scene, dict)]


def _whole(scene: Json, actors: dict[str, Json]) -> SceneInPack:
    if picture := carried_picture(scene):
        scene = scene | {"image": ""}
    return SceneInPack(scene, lambda _: scene, actors, picture)


def _by_id(actors: list[Any]) -> dict[str, Json]:
    return {str(actor["_id"]): actor for actor in actors if dig(actor, "_id")}


PackageKind = Literal["worlds", "modules"]
"""The name of the folder under Foundry's `Data` that holds packages of this kind."""
_MANIFESTS: dict[PackageKind, str] = {"worlds": "world.json", "modules": "module.json"}
_WORLDS_OWN_PACKS = {"Scene": "data/scenes", "Actor": "data/actors", "Setting": "data/settings"}
SCENE_TYPES = ("Scene", "Adventure")


@dataclass(frozen=True)
class PackLocation:
    label: str
    """It is empty for a world's own scenes and actors."""
    place: FileOrFolder


@dataclass(frozen=True)
class Package:
    kind: PackageKind
    folder: FileOrFolder
    manifest: Json

    @property
    def id(self) -> str:
        """The name by which scenes refer to the package's folder. Before Foundry 10 it was called `name`."""
        return str(self.manifest.get("id") or self.manifest.get("name") or self.folder.name)

    @property
    def title(self) -> str:
        return str(self.manifest.get("title") or self.id)

    def packs(self, *types: str) -> list[PackLocation]:
        """Returns the packs of these types of document that are really there, a world's own first."""
        own = _WORLDS_OWN_PACKS if self.kind == "worlds" else {}
        paths = [("", own[kind]) for kind in types if kind in own]
        for pack in listed(self.manifest.get("packs")):
            if (dig(pack, "type") or dig(pack, "entity")) in types:
                name = dig(pack, "name")
                paths.append((str(dig(pack, "label") or name), str(dig(pack, "path") or f"packs/{name}")))
        return [PackLocation(label, place) for label, path in paths if (place := self._pack_at(path))]

    def _pack_at(self, path: str) -> FileOrFolder | None:
        """Foundry 11 turns `maps.db` into the folder `maps`. It leaves the stale file, and manifests still name it."""
        folder, file = (below(self.folder, path.removesuffix(".db") + ending) for ending in ("", ".db"))
        if folder and is_leveldb(folder):
            return folder
        return file if file and file.is_file() and file.size() else None


def package_in(folder: FileOrFolder) -> Package | None:
    """Returns the world or the module that a folder is, or None. A damaged manifest still leaves a world its scenes."""
    for kind, name in _MANIFESTS.items():
        if (file := folder.child(name)).is_file():
            manifest = None
            with suppress(UserError):
                manifest = next(iter(documents_in(content_of(file, MAX_BYTES), name, [], Budget())), None)
            return Package(kind, folder, manifest if isinstance(manifest, dict) else {})
    return None


def data_folder(path: Path) -> FileOrFolder:
    """Returns Foundry's `Data` as a place from which no link leads out. Its neighbour `Config` holds secrets."""
    return OnDisk(path, fence=path.resolve())


def packages_with_scenes(data: FileOrFolder, only: str | None = None) -> list[Package]:
    """Returns the worlds and modules that have a pack of scenes. One that cannot be read is left out.

    `only` chooses one as `KIND/FOLDER`. It is compared with the folders that are there, and never used as a path.
    """
    found = []
    for kind in _MANIFESTS:
        for folder in data.child(kind).children():
            with suppress(OSError):
                package = package_in(folder) if only in (None, f"{kind}/{folder.name}") else None
                if package and package.kind == kind and package.packs(*SCENE_TYPES):
                    found.append(package)
    return found
