"""The encounter that `oslona demo` opens on. `python -m tools.generate.demo_picture` paints its picture."""

from pathlib import Path

from oslona_bridge.basics.fields import Json
from oslona_bridge.files.scenes import read_scenes
from oslona_bridge.foundry.board import Backdrop, PlacedPicture
from oslona_bridge.pictures.store import PictureStore

SCENE_FILE = Path(__file__).with_name("scene.json")
PICTURE_FILE = Path(__file__).with_name("picture.webp")
_PICTURE_HASH = "0" * 16
"""The demo's store is a scratch one, so any name will do."""


def demo_scene(pictures: PictureStore) -> Json:
    """Returns the encounter's export, and puts its picture into the store."""
    (source,) = read_scenes(SCENE_FILE, [])
    pictures.add_file(_PICTURE_HASH, PICTURE_FILE.read_bytes())
    placed = PlacedPicture(hash=_PICTURE_HASH, bounds=(0, 0, source["width"], source["height"]))
    return source | {"backdrops": [Backdrop(picture=placed).model_dump()]}
