"""A picture in the making, and the style in which it is painted. Every length is in squares."""

import colorsys
import random
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image
from shapely import get_coordinates

from oslona_bridge.finding.model.network import Floats
from oslona_rules.geometry.shapes import Shape, rings_of

PIXELS_PER_SQUARE = 64
_MARGIN = 0.7
"""A shadow reaches no further than this from what casts it."""


class Colour(NamedTuple):
    """Each part is from 0 to 1."""

    hue: float
    saturation: float
    value: float

    def times(self, light: float) -> "Colour":
        return self._replace(value=min(1, self.value * light))

    @property
    def rgb(self) -> tuple[float, float, float]:
        return colorsys.hsv_to_rgb(self.hue % 1, self.saturation, self.value)


class Easel:
    """Each easel draws lots for a style, which stands in for one artist's habits."""

    def __init__(self, side: int, chance: random.Random) -> None:
        self.side, self.chance = side, chance
        self._pixels = np.zeros((side * PIXELS_PER_SQUARE, side * PIXELS_PER_SQUARE, 3), np.float32)
        self._ink_pixels = chance.choice([0, 1, 1, 2, 2, 3])
        self._shadow = chance.choice([0, 0.25, 0.4, 0.55, 0.7])
        self._sun = [chance.uniform(-0.2, 0.2), chance.uniform(-0.2, 0.2)] if chance.random() < 0.6 else [0, 0]
        self._grain = 1 + chance.choice([0.01, 0.04, 0.07, 0.1]) * (self._noise(2) + self._noise(7) + self._noise(30))

    def fill(self, shape: Shape, colour: Colour, height: float = 0, bulge: float = 0) -> None:
        """Paints a shape and its outline. A height from 0 to 2 lengthens its shadow, and a bulge darkens its rim."""
        left, top, right, bottom = (round(it * PIXELS_PER_SQUARE) for it in shape.envelope.buffer(_MARGIN).bounds)
        left, top = max(0, left), max(0, top)
        part = slice(top, max(0, bottom)), slice(left, max(0, right))
        pixels = self._pixels[part]
        if not pixels.size:
            return
        rings = [np.rint(np.array(ring) * PIXELS_PER_SQUARE - (left, top)).astype(np.int32) for ring in rings_of(shape)]
        mask = np.zeros(pixels.shape[:2], np.uint8)
        cv2.fillPoly(mask, rings, 1)
        if height and self._shadow:
            offset = [round(it * height * PIXELS_PER_SQUARE) for it in self._sun]
            cast = cv2.fillPoly(np.zeros(mask.shape, np.float32), rings, 1, offset=offset)
            pixels *= 1 - self._shadow * cv2.GaussianBlur(cast, (0, 0), 2 + 4 * height)[..., None]
        depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
        light = self._grain[part] * (1 - bulge * (1 - depth / max(1, depth.max())) ** 2)
        pixels[mask > 0] = light[mask > 0, None] * colour.rgb
        if self._ink_pixels:
            cv2.polylines(pixels, rings, True, colour.times(0.2).rgb, self._ink_pixels)

    def dab(self, corners: Floats, colour: Colour, inked: bool = False) -> None:
        """Paints a small plain polygon, such as a leaf, far more quickly than `fill` would."""
        ring = [np.rint(corners * PIXELS_PER_SQUARE).astype(np.int32)]
        cv2.fillPoly(self._pixels, ring, colour.rgb)
        if inked:
            cv2.polylines(self._pixels, ring, True, colour.times(0.35).rgb)

    def stroke(self, lines: Iterable[Shape], colour: Colour) -> None:
        points = [np.rint(get_coordinates(it) * PIXELS_PER_SQUARE).astype(np.int32) for it in lines]
        cv2.polylines(self._pixels, [it for it in points if len(it)], False, colour.rgb, max(1, self._ink_pixels - 1))

    def wash(self, colour: Colour, strength: float, size: float) -> None:
        """Lays soft patches of about this size over the whole picture."""
        share = strength * np.clip(self._noise(size * PIXELS_PER_SQUARE) + 0.3 * self._noise(12), 0, 1)[..., None]
        self._pixels += share * (self._grain[..., None] * np.array(colour.rgb, np.float32) - self._pixels)

    def image(self) -> Image.Image:
        return Image.fromarray((self._pixels.clip(0, 1) * 255).astype(np.uint8))

    def _noise(self, size_in_pixels: float) -> Floats:
        side, count = len(self._pixels), round(len(self._pixels) / size_in_pixels) + 2
        coarse = np.random.default_rng(self.chance.getrandbits(32)).standard_normal((count, count), np.float32)
        return np.asarray(cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC), np.float32)
