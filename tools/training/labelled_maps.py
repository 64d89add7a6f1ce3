"""Maps with labelled objects. The project's own labels are in labels/, and their pictures are not part of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path

from PIL import Image
from pydantic import Base64Bytes
from shapely import union_all

from oslona_bridge.basics.fields import Model, Pixel
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.finding.sightings import KINDS
from oslona_rules.geometry.plane import Bounds
from oslona_rules.geometry.shapes import Shape, polygon

OWN_LABELS = Path(__file__).with_name("labels")
FREE_LICENCES = ("CC0-1.0", "Unlicense", "MIT", "CC-BY-3.0", "CC-BY-4.0")
"""The heads are published under the MIT licence, so only maps under one of these may shape them."""
SMALLEST_CANOPY_SQUARES = 1
LONGEST_CLUTTER_BORDER = 3.5
"""In labels that name no clutter, what is to be ignored is clutter if its border is shorter than this many squares."""


class _LabelledObject(Model):
    kind: str
    """A preset, "tree" for a crown, "clutter" or "wall"."""
    outline: tuple[Pixel, ...]


class _Part(Model):
    """The part of a published picture that was labelled."""

    pixels_per_square: int
    box: tuple[int, int, int, int]
    """Its left, top, width and height, in squares."""


class Labels(Model):
    """A NAME.labels.json file. Its points are in squares from the top left of what was labelled."""

    source: str
    """The picture's place on GitHub, as `OWNER/REPOSITORY PATH @COMMIT`."""
    credit: str
    licence: str
    part: _Part | None = None
    """Without it, the picture is that of the NAME.dd2vtt beside the labels."""
    objects: tuple[_LabelledObject, ...]
    ignore: tuple[tuple[Pixel, ...], ...] = ()
    """Outlines of what may or may not be cover."""

    @property
    def maker(self) -> str:
        return self.source.partition("/")[0]


class _Resolution(Model):
    pixels_per_grid: float


class _UniversalVtt(Model):
    image: Base64Bytes
    resolution: _Resolution


@dataclass(frozen=True, slots=True)
class Thing:
    kind: str
    shape: Shape

    @property
    def number(self) -> int:
        """Its kind's place among the model's KINDS."""
        return KINDS.index("stone" if self.kind in ("boulder", "rock") else self.kind)


@dataclass(frozen=True, slots=True)
class LabelledMap:
    """Its shapes are in the picture's pixels."""

    picture: MapPicture
    square: float
    things: tuple[Thing, ...]
    doubtful: Shape


@dataclass(frozen=True, slots=True)
class Source:
    """A map that has yet to be read or painted."""

    name: str
    maker: str | None
    """Those that Oslona paints have none."""
    make: Callable[[], LabelledMap]


def free_maps_in(folder: Path, clones: Path) -> Iterator[Source]:
    """`clones` holds the repositories that the labels name, as OWNER/REPOSITORY."""
    for file in sorted(folder.glob("*.labels.json")):
        name, labels = file.name.removesuffix(".labels.json"), Labels.model_validate_json(file.read_bytes())
        repository, _, path = labels.source.rpartition(" @")[0].partition(" ")
        picture = clones / repository / path if labels.part else file.with_name(f"{name}.dd2vtt")
        if labels.licence in FREE_LICENCES:
            yield Source(name, labels.maker, partial(read_map, labels, picture))


def read_map(labels: Labels, file: Path) -> LabelledMap:
    if file.suffix == ".dd2vtt":
        carrier = _UniversalVtt.model_validate_json(file.read_bytes())
        content, square = carrier.image, carrier.resolution.pixels_per_grid
    else:
        content = file.read_bytes()
    image = Image.open(BytesIO(content)).convert("RGB")
    if labels.part:
        square, (left, top, width, height) = labels.part.pixels_per_square, labels.part.box
        image = image.crop((left * square, top * square, (left + width) * square, (top + height) * square))

    def in_pixels(outline: tuple[Pixel, ...]) -> Shape:
        return polygon(tuple((x * square, y * square) for x, y in outline))

    things, doubtful = [], []
    for labelled in labels.objects:
        kind, shape = labelled.kind, in_pixels(labelled.outline)
        if kind.endswith("trunk"):
            # A trunk that is painted without its canopy looks like a pillar.
            kind = "tree" if shape.area >= SMALLEST_CANOPY_SQUARES * square**2 else "pillar"
        things.append(Thing(kind, shape))
    for shape in map(in_pixels, labels.ignore):
        if not labels.part and shape.length < LONGEST_CLUTTER_BORDER * square:
            things.append(Thing("clutter", shape))
        else:
            doubtful.append(shape)
    picture = MapPicture(image, Bounds(0, 0, *image.size))
    return LabelledMap(picture, square, tuple(it for it in things if it.shape.area), union_all(doubtful))
