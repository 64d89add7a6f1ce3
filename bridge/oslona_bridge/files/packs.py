"""Packs of documents, whichever way they are stored. A pack lists its scenes, and looks up actors for their tokens."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from oslona_bridge.basics import jsontext
from oslona_bridge.basics.errors import Phrase, UserError, phrase
from oslona_bridge.basics.fields import Json
from oslona_bridge.files.budget import Budget
from oslona_bridge.files.documents import is_actor, is_scene
from oslona_bridge.files.leveldb import LevelDb
from oslona_bridge.files.places import Place
from oslona_bridge.files.uvtt import is_uvtt, scene_of_uvtt
from oslona_bridge.foundry.lenient import dig, listed

MOST_REPEATS = 3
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
class PackedScene:
    """A scene that is listed, and may not have been read yet."""

    fields: Json
    """The scene's own fields, such as its id and its name."""
    read: Callable[[list[Phrase]], Json]
    """Returns the scene as an export, and adds to a list of warnings."""
    own_actors: dict[str, Json]
    """The actors of the adventure that the scene is part of, by id."""

    @property
    def name(self) -> str:
        return str(self.fields.get("name") or "")


class Pack(Protocol):
    def scenes(self, warnings: list[Phrase]) -> list[PackedScene]: ...

    def actor(self, key: str) -> Json | None: ...


class LoosePack:
    """The documents of one file, which have their children inside them."""

    def __init__(self, documents: list[Any], name: str) -> None:
        self._documents, self._name = documents, name
        self._actors = _by_id([document for document in documents if is_actor(document)])

    def scenes(self, warnings: list[Phrase]) -> list[PackedScene]:
        return [scene for document in self._documents for scene in self._scenes_of(document)]

    def actor(self, key: str) -> Json | None:
        return self._actors.get(key)

    def _scenes_of(self, document: Any) -> list[PackedScene]:
        if isinstance(document, dict) and is_uvtt(document):
            return [_whole(scene_of_uvtt(document, self._name), {})]
        if is_scene(document):
            return [_whole(document, _by_id(listed(document.get("actors"))))]
        return _scenes_of_adventure(document)


class LevelPack:
    """A pack of Foundry 11 or later.

    A scene is stored under `!scenes!SCENE` with the ids of its walls, and each wall under `!scenes.walls!SCENE.WALL`,
    and so on down. Listing the scenes therefore reads none of their walls.
    """

    def __init__(self, folder: Place, budget: Budget) -> None:
        """The budget pays for what the shelf keeps. Each scene or actor that is read later has one of its own."""
        self._name, self._database, self._budget = folder.name, LevelDb(folder, budget), budget

    def scenes(self, warnings: list[Phrase]) -> list[PackedScene]:
        scenes = [
            PackedScene(fields, partial(self._with_children, "scenes", key, fields), {})
            for key, fields in self._documents("scenes", "", warnings, self._budget)
        ]
        # An adventure is stored whole.
        for _, adventure in self._documents("adventures", "", warnings, self._budget):
            scenes += _scenes_of_adventure(adventure)
        return scenes

    def actor(self, key: str) -> Json | None:
        fields = dict(self._documents("actors", key, [], Budget())).get(key)
        return fields and self._with_children("actors", key, fields, [])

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
                    # One large child that was named over and over would be enormous once the scene is written out.
                    if max(Counter(it for it in named if isinstance(it, str)).values(), default=0) > MOST_REPEATS:
                        raise UserError("pack_damaged", name=self._name)
                    found = [children.get(f"{key}.{it}") if isinstance(it, str) else it for it in named]
                    parent[field] = [child for child in found if child is not None]
                    if missing := found.count(None):
                        warnings.append(phrase("pack_lacks_documents", count=missing, field=field))

    def _documents(
        self, collection: str, key_prefix: str, warnings: list[Phrase], budget: Budget
    ) -> Iterator[tuple[str, Json]]:
        """Yields the documents of a collection whose keys begin with a prefix, each after its key."""
        for stored_key, value in self._database.values(f"!{collection}!{key_prefix}", budget).items():
            budget.spend_on_json(value)
            document = None
            with suppress(UserError):
                document = jsontext.parse(value)
            if isinstance(document, dict):
                yield stored_key.removeprefix(f"!{collection}!"), document
            else:
                warnings.append(phrase("pack_record_damaged", key=stored_key[:100]))


def _scenes_of_adventure(adventure: Any) -> list[PackedScene]:
    actors = _by_id(listed(dig(adventure, "actors")))
    return [_whole(scene, actors) for scene in listed(dig(adventure, "scenes")) if isinstance(scene, dict)]


def _whole(scene: Json, actors: dict[str, Json]) -> PackedScene:
    return PackedScene(scene, lambda _: scene, actors)


def _by_id(actors: list[Any]) -> dict[str, Json]:
    return {str(actor["_id"]): actor for actor in actors if dig(actor, "_id")}
