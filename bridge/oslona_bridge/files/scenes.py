"""The scenes that a file or a folder holds, and the choice of one."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from oslona_bridge.basics.errors import Phrase, UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.files.picture_files import PictureFiles
from oslona_bridge.files.places import OnDisk
from oslona_bridge.files.shelves import Shelf, shelf_at
from oslona_bridge.storage.whole_files import note_source, replaced_file_in


def read_scenes(path: Path, warnings: list[Phrase]) -> list[Json]:
    """Returns every scene at a path, as a Foundry export. A path that holds none is refused for what it is."""
    shelf = shelf_at(path, warnings)
    return [shelf.read(scene, warnings) for scene in shelf.scenes]


def read_scene(path: Path, wanted: str | None, warnings: list[Phrase]) -> tuple[Json, PictureFiles]:
    """Returns the scene that `choose` picks, without reading the others, and the files that its pictures are among."""
    shelf = shelf_at(path, warnings)
    _note_named_files(shelf)
    chosen = choose([scene.packed.fields for scene in shelf.scenes], wanted)
    return shelf.read(next(it for it in shelf.scenes if it.packed.fields is chosen), warnings), shelf.pictures


def _note_named_files(shelf: Shelf) -> None:
    """Keeps a command's output off every file that any of the scenes names, though the command reads few of them."""
    files = shelf.pictures
    folders = files.data, files.package and files.package.folder
    if not any(isinstance(folder, OnDisk) and replaced_file_in(folder.path) for folder in folders):
        return
    values: list[Any] = [files.package and files.package.manifest]
    for scene in shelf.scenes:
        with suppress(UserError):
            values.append(shelf.read(scene, []))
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


def choose(scenes: list[Json], wanted: str | None) -> Json:
    """Returns the one scene that has this id or this name. With nothing wanted, there must be only one scene."""
    matches = scenes
    if wanted is not None:
        matches = [scene for scene in scenes if wanted in (scene.get("_id"), scene.get("name"))] or [
            scene for scene in scenes if str(scene.get("name")).casefold() == wanted.casefold()
        ]
    if len(matches) == 1:
        return matches[0]
    if wanted is not None and matches:
        ids = ", ".join(str(scene.get("_id")) for scene in matches)
        raise UserError("scenes_share_name", count=len(matches), name=repr(wanted), ids=ids)
    names = ", ".join(repr(str(scene.get("name"))[:80]) for scene in scenes[:40])
    if wanted is None:
        raise UserError("several_scenes", count=len(scenes), names=names)
    raise UserError("no_scene_named", name=repr(wanted), names=names)
