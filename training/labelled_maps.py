"""Maps with labelled objects, and variants of them that stand in for other artists' work."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image, ImageEnhance
from shapely import affinity, union_all

from oslona_bridge.basics.fields import Model, Pixel
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.files.scene_pictures import read_embedded_picture, scene_picture
from oslona_bridge.files.scenes import read_scenes
from oslona_bridge.finding.proposals import Storey
from oslona_bridge.foundry.board import Board
from oslona_rules.geometry.plane import Bounds
from oslona_rules.geometry.shapes import Shape, polygon

FREE_LICENCES = ("CC0-1.0", "Unlicense", "MIT", "CC-BY-3.0", "CC-BY-4.0")
"""The heads are published under the MIT licence, so only maps under one of these may shape them."""
SMALLEST_CANOPY_SQUARES = 1


class _LabelledObject(Model):
    kind: str
    outline: tuple[Pixel, ...]


class Labels(Model):
    """A NAME.labels.json file. Its points are in squares from the picture's top left."""

    source: str
    """It begins with the maker's name and a slash."""
    credit: str
    licence: str
    objects: tuple[_LabelledObject, ...]
    ignore: tuple[tuple[Pixel, ...], ...] = ()
    """Outlines of what is doubtful as cover, such as seats and walls."""

    @property
    def maker(self) -> str:
        return self.source.partition("/")[0]


@dataclass(frozen=True, slots=True)
class Thing:
    kind: str
    """One of the heads' KINDS."""
    shape: Shape


@dataclass(frozen=True, slots=True)
class LabelledMap:
    """Its shapes are in canvas pixels."""

    picture: MapPicture
    square: float
    things: tuple[Thing, ...]
    doubtful: Shape


def read_labels(map_file: Path) -> Labels:
    return Labels.model_validate_json(map_file.with_suffix(".labels.json").read_bytes())


def read_map(map_file: Path) -> LabelledMap:
    (source,), image, labels = read_scenes(map_file, []), read_embedded_picture(map_file), read_labels(map_file)
    if image is None:
        raise SystemExit(f"{map_file} holds no picture.")
    board = Board.load(source, [])
    square = Storey(board).square

    def on_canvas(outline: tuple[Pixel, ...]) -> Shape:
        return polygon(tuple((x * square, y * square) for x, y in outline))

    things = []
    for labelled in labels.objects:
        kind, shape = labelled.kind, on_canvas(labelled.outline)
        if kind.endswith("trunk"):
            # A trunk that is painted without its canopy looks like a pillar.
            kind = "tree" if shape.area >= SMALLEST_CANOPY_SQUARES * square**2 else "pillar"
        things.append(Thing(kind, shape))
    doubtful = union_all([on_canvas(outline) for outline in labels.ignore])
    return LabelledMap(scene_picture(image, source, board.dimensions), square, tuple(things), doubtful)


def variant_of(original: LabelledMap, seed: str) -> LabelledMap:
    """Returns the map mirrored along its diagonal or its middle, at another scale, and in another light."""
    chance = random.Random(seed)
    _, _, width, height = original.picture.bounds
    mirrors: list[tuple[Image.Transpose, list[float]]] = [
        (Image.Transpose.TRANSPOSE, [0, 1, 1, 0, 0, 0]),
        (Image.Transpose.FLIP_LEFT_RIGHT, [-1, 0, 0, 1, width, 0]),
        (Image.Transpose.FLIP_TOP_BOTTOM, [1, 0, 0, -1, 0, height]),
    ]
    way, matrix = chance.choice(mirrors)
    image = original.picture.image.convert("RGB").transpose(way)
    for enhancer in (ImageEnhance.Color, ImageEnhance.Contrast, ImageEnhance.Brightness):
        image = enhancer(image).enhance(chance.uniform(0.65, 1.3))
    bounds = Bounds(0, 0, height, width) if way is Image.Transpose.TRANSPOSE else original.picture.bounds
    return LabelledMap(
        MapPicture(image, bounds),
        original.square * chance.uniform(1.2, 1.7),
        tuple(replace(it, shape=affinity.affine_transform(it.shape, matrix)) for it in original.things),
        affinity.affine_transform(original.doubtful, matrix),
    )
