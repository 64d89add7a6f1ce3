"""Maps with labelled objects."""

from dataclasses import dataclass
from pathlib import Path

from shapely import union_all

from oslona_bridge.basics.fields import Model, Pixel
from oslona_bridge.files.map_picture import MapPicture, decode_base64_picture, scene_picture
from oslona_bridge.files.scenes import read_scene
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_bridge.foundry.board import Board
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
    (source, _, carried), labels = read_scene(map_file, None, []), read_labels(map_file)
    if not carried:
        raise SystemExit(f"{map_file} holds no picture.")
    image = decode_base64_picture(carried)
    board = Board.load(source, [])
    square = SearchedStorey(board).square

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
