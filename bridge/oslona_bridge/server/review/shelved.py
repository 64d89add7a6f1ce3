"""The scenes of a file, a world or a module, as the review page chooses among them. Use a thread: it reads the disk."""

from typing import NamedTuple

from oslona_bridge.basics.errors import NotFoundError, Phrase, UserError
from oslona_bridge.files.shelves import Shelf, ShelvedScene
from oslona_bridge.server.drafts.prepared import PreparedScene
from oslona_bridge.server.review.replies import OfferedScene
from oslona_rules.errors import RulesError

MOST_TRIED = 5
"""If no scene was asked for, this many are tried, so that one bad scene does not bar the way to the others."""


class Shelved(NamedTuple):
    key: str
    scene: PreparedScene
    warnings: list[Phrase]


def scene_on_shelf(shelf: Shelf, wanted: str) -> Shelved:
    """Returns the scene with this key. With none, it is the active scene, or else the first that can be read."""
    scenes = _by_key(shelf)
    active_first = sorted(scenes, key=lambda key: scenes[key].packed.fields.get("active") is not True)
    errors: list[UserError | RulesError] = []
    for key in [key for key in scenes if key == wanted] if wanted else active_first[:MOST_TRIED]:
        warnings: list[Phrase] = []
        try:
            return Shelved(key, PreparedScene.load(shelf.read(scenes[key], warnings), warnings), warnings)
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
