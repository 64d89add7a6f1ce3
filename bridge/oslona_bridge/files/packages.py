"""Worlds and modules: their manifests, and where they keep their packs."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.basics.limits import MAX_BYTES
from oslona_bridge.files.budget import Budget
from oslona_bridge.files.documents import documents_in
from oslona_bridge.files.leveldb import is_leveldb
from oslona_bridge.files.places import OnDisk, Place, below, content_of
from oslona_bridge.foundry.lenient import dig, listed

PackageKind = Literal["worlds", "modules"]
"""The name of the folder under Foundry's `Data` that holds packages of this kind."""
_MANIFESTS: dict[PackageKind, str] = {"worlds": "world.json", "modules": "module.json"}
SCENE_TYPES = ("Scene", "Adventure")


@dataclass(frozen=True)
class PackPlace:
    label: str
    """It is empty for a world's own scenes and actors."""
    place: Place


@dataclass(frozen=True)
class Package:
    kind: PackageKind
    folder: Place
    manifest: Json

    @property
    def id(self) -> str:
        """The name by which scenes refer to the package's folder. Before Foundry 10 it was called `name`."""
        return str(self.manifest.get("id") or self.manifest.get("name") or self.folder.name)

    @property
    def title(self) -> str:
        return str(self.manifest.get("title") or self.id)

    def packs(self, *types: str) -> list[PackPlace]:
        """Returns the packs of these types of document that are really there, a world's own first."""
        own = {"Scene": "data/scenes", "Actor": "data/actors"} if self.kind == "worlds" else {}
        paths = [("", own[kind]) for kind in types if kind in own]
        for pack in listed(self.manifest.get("packs")):
            if (dig(pack, "type") or dig(pack, "entity")) in types:
                name = dig(pack, "name")
                paths.append((str(dig(pack, "label") or name), str(dig(pack, "path") or f"packs/{name}")))
        return [PackPlace(label, place) for label, path in paths if (place := self._pack_at(path))]

    def _pack_at(self, path: str) -> Place | None:
        """Foundry 11 turns `maps.db` into the folder `maps`. It leaves the stale file, and manifests still name it."""
        folder, file = (below(self.folder, path.removesuffix(".db") + ending) for ending in ("", ".db"))
        if folder and is_leveldb(folder):
            return folder
        return file if file and file.is_file() and file.size() else None


def package_in(folder: Place) -> Package | None:
    """Returns the world or the module that a folder is, or None. A damaged manifest still leaves a world its scenes."""
    for kind, name in _MANIFESTS.items():
        if (file := folder.child(name)).is_file():
            manifest = None
            with suppress(UserError):
                manifest = next(iter(documents_in(content_of(file, MAX_BYTES), name, [], Budget())), None)
            return Package(kind, folder, manifest if isinstance(manifest, dict) else {})
    return None


def data_folder(path: Path) -> Place:
    """Returns Foundry's `Data` as a place from which no link leads out. Its neighbour `Config` holds secrets."""
    return OnDisk(path, fence=path.resolve())


def packages_with_scenes(data: Place, only: str | None = None) -> list[Package]:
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
