"""The overlapping squares in which the model sees a map, so that its memory is the same for a map of any size."""

from dataclasses import dataclass
from enum import Enum
from itertools import pairwise, product
from math import ceil, log
from typing import NamedTuple

from PIL import Image

from oslona_bridge.files.map_picture import MapPicture
from oslona_rules.geometry.plane import Bounds, Point

CROP_PIXELS = 1024
LEAST_OVERLAP = 0.2
"""Neighbouring crops share at least this part of their side, so an object on a seam is whole in one of them."""
BLANK = (0, 0, 0)
DIMMEST_MEAN = 85
"""A crop whose mean grey is below this, out of 255, is brightened, so that a cave looks like any other map."""
DARKEST_PAINT = 8
"""A grey below this is the void around a map, which says nothing of its light."""


class Zoom(Enum):
    FAR = "far"
    """A roof or a tree's crown is small enough to be seen whole."""
    NEAR = "near"
    """Furniture is large enough to be seen."""


class _Sides(NamedTuple):
    shortest: float
    longest: float


SIDES = {Zoom.FAR: _Sides(20, 40), Zoom.NEAR: _Sides(10, 17)}
"""The side of a crop lies between these, in squares of 5 ft. It is as short as it can be without more crops."""


@dataclass(frozen=True, slots=True)
class Crop:
    """Its places and lengths are in canvas pixels."""

    zoom: Zoom
    left: float
    top: float
    side: float
    square: float
    """The length of 5 ft."""
    core: Bounds
    """The part of the map that this crop answers for. The cores of one zoom cover the map and do not overlap."""
    whole: Bounds
    """The bounds of the whole picture."""

    @property
    def pixels_per_square(self) -> float:
        return CROP_PIXELS * self.square / self.side

    def to_crop(self, x: float, y: float) -> Point:
        return (x - self.left) * CROP_PIXELS / self.side, (y - self.top) * CROP_PIXELS / self.side

    def pixels_of(self, picture: MapPicture) -> bytes:
        """Returns the crop's rows in RGB. It is blank where the picture ends or is transparent."""
        image, (left, top, right, bottom) = picture.image, picture.bounds
        width, height = min(self.side, right - self.left), min(self.side, bottom - self.top)
        across, down = image.width / (right - left), image.height / (bottom - top)
        x, y = max(0, self.left - left) * across, max(0, self.top - top) * down
        source = x, y, min(image.width, x + width * across), min(image.height, y + height * down)
        size = max(1, round(width * CROP_PIXELS / self.side)), max(1, round(height * CROP_PIXELS / self.side))
        part = image.resize(size, Image.Resampling.BICUBIC, source)
        whole = Image.new("RGB", (CROP_PIXELS, CROP_PIXELS), BLANK)
        whole.paste(part, mask=part if part.mode == "RGBA" else None)
        return _brightened(whole).tobytes()


class CropPixels(NamedTuple):
    """A crop as it is sent to the model's process."""

    crop: Crop
    pixels: bytes


def crops_of(bounds: Bounds, square: float, zoom: Zoom) -> list[Crop]:
    """Returns the crops that cover a map, row by row. `square` is 5 ft in canvas pixels."""
    lengths, (shortest, longest) = (bounds.right - bounds.left, bounds.bottom - bounds.top), SIDES[zoom]
    side = max(shortest * square, *(it / (1 + _steps(it, longest * square) * (1 - LEAST_OVERLAP)) for it in lengths))
    rows, columns = _strips(bounds.top, bounds.bottom, side), _strips(bounds.left, bounds.right, side)
    return [
        Crop(
            zoom,
            column.start,
            row.start,
            side,
            square,
            Bounds(column.core_start, row.core_start, column.core_end, row.core_end),
            bounds,
        )
        for row, column in product(rows, columns)
    ]


def _brightened(image: Image.Image) -> Image.Image:
    """Raises the middle tones of a dark image, and leaves black and white as they are."""
    counts = image.convert("L").histogram()[DARKEST_PAINT:]
    mean = sum(grey * count for grey, count in enumerate(counts, DARKEST_PAINT)) / max(1, sum(counts))
    if not 0 < mean < DIMMEST_MEAN:
        return image
    power = max(0.5, log(DIMMEST_MEAN / 255) / log(mean / 255))
    return image.point([round(255 * (level / 255) ** power) for level in range(256)] * 3)


class _Strip(NamedTuple):
    start: float
    core_start: float
    core_end: float


def _steps(length: float, side: float) -> int:
    """Returns how many crops it takes beyond the first to cover a length."""
    return max(0, ceil((length - side) / (side * (1 - LEAST_OVERLAP)) - 1e-6))


def _strips(start: float, end: float, side: float) -> list[_Strip]:
    """Spreads the fewest crops evenly along one axis. Two cores meet in the middle of their crops' overlap."""
    spare, steps = end - start - side, _steps(end - start, side)
    starts = [start + spare * step / max(1, steps) for step in range(steps + 1)]
    seams = [start, *((first + side + second) / 2 for first, second in pairwise(starts)), end]
    return [_Strip(at, *core) for at, core in zip(starts, pairwise(seams), strict=True)]
