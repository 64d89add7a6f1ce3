"""Opening a scene of a file, a world or a module on the review page. It reads the disk, so use a thread."""

from dataclasses import dataclass, replace

from oslona_bridge.basics.errors import NotFoundError, UserError
from oslona_bridge.basics.phrases import Phrase
from oslona_bridge.files.shelves import Shelf, ShelvedScene, shelf_of_file
from oslona_bridge.server.review.calls import Open
from oslona_bridge.server.review.library import Library
from oslona_bridge.server.review.replies import OfferedScene
from oslona_bridge.server.review.scene_copy import SceneCopy
from oslona_rules.errors import RulesError

MOST_TRIED = 5
"""If no scene was asked for, this many are tried, so that one bad scene does not bar the way to the others."""


@dataclass(frozen=True)
class Shelved:
    """A scene that has opened, and the shelf that it came from."""

    shelf: Shelf
    key: str
    copy: SceneCopy


def open_shelved(call: Open, library: Library, last_shelf: Shelf | None) -> Shelved:
    """A world is listed anew each time, since Foundry may have changed it. A file is sent only once."""
    warnings: list[Phrase] = []
    shelf = last_shelf
    if call.source == "package":
        shelf = library.shelf(call.package, warnings)
    elif call.data is not None:
        shelf = shelf_of_file(call.data, call.name, warnings)
        shelf = replace(shelf, pictures=replace(shelf.pictures, data=library.pictures().data))
    if shelf is None:
        raise NotFoundError("scene_gone")
    scenes = _by_key(shelf)
    active_first = sorted(scenes, key=lambda key: scenes[key].packed.fields.get("active") is not True)
    errors: list[UserError | RulesError] = []
    for key in [key for key in scenes if key == call.id] if call.id else active_first[:MOST_TRIED]:
        own_warnings = list(warnings)
        try:
            return Shelved(shelf, key, SceneCopy(shelf.read(scenes[key], own_warnings), own_warnings, shelf.pictures))
        except (UserError, RulesError) as error:
            errors.append(error)
    raise errors[0] if errors else NotFoundError("scene_gone")


def offered_scenes(shelf: Shelf) -> list[OfferedScene]:
    return [OfferedScene(key=key, name=it.packed.name[:200], pack=it.pack_label) for key, it in _by_key(shelf).items()]


def _by_key(shelf: Shelf) -> dict[str, ShelvedScene]:
    """A key is the scene's id, which lasts while others come and go. Files leave ids out, and packs repeat them."""
    scenes: dict[str, ShelvedScene] = {}
    for number, scene in enumerate(shelf.scenes):
        key = str(scene.packed.fields.get("_id") or "")[:200]
        scenes[key if key and key not in scenes else f"{key}#{number}"] = scene
    return scenes
