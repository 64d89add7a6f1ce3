"""A picture in the making. Every length is in squares."""

import colorsys
import random
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from shapely import Polygon, get_coordinates

from oslona_bridge.finding.model.graph import Floats
from oslona_rules.geometry.shapes import Shape, rings_of
from tools.training.painting.style import Style
from tools.training.painting.textures import spread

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
    """Its pixels are black until they are painted. The place (0, 0) is `origin` squares from its top and its left."""

    def __init__(self, side: int, chance: random.Random, style: Style | None = None, origin: float = 0) -> None:
        self.side, self.chance, self.origin = side, chance, origin
        self.style = style or Style.plain(chance)
        self._scale, self._lines_only = self.style.pixels_per_square, self.style.medium == "lines"
        self.pixels = np.zeros((side * self._scale, side * self._scale, 3), np.float32)
        self._grain = 1 + self.style.grain * (self.noise(2) + self.noise(7) + self.noise(30))

    def fill(
        self,
        shape: Shape,
        colour: Colour,
        height: float = 0,
        bulge: float = 0,
        texture: Floats | None = None,
        degrees: float = 0,
        inked: bool = True,
    ) -> None:
        """Paints a shape and its outline. A height from 0 to 2 lengthens its shadow, and a bulge darkens its rim."""
        if shape.is_empty:
            return
        left, top, right, bottom = self._in_pixels(shape.envelope.buffer(_MARGIN).bounds).clip(0).tolist()
        part, style = np.s_[top:bottom, left:right], self.style
        pixels, light = self.pixels[part], self._grain[part]
        if not pixels.size:
            return
        rings = [self._in_pixels(ring) - np.array([left, top], np.int32) for ring in rings_of(shape)]
        mask = np.zeros(pixels.shape[:2], np.uint8)
        cv2.fillPoly(mask, rings, 1)
        if height and style.shadow:
            offset = [round(it * height * self._scale) for it in style.sun]
            cast = cv2.fillPoly(np.zeros(mask.shape, np.float32), rings, 1, offset=offset)
            pixels *= 1 - style.shadow * cv2.GaussianBlur(cast, (0, 0), 2 + 4 * height)[..., None]
        if bulge and style.medium not in ("flat", "lines"):
            depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
            light = light * (1 - bulge * (1 - depth / max(1, depth.max())) ** 2)
        if texture is not None:
            light = light * spread(texture, style, degrees, (left, top), mask.shape)
        paint = cv2.merge([(light * np.float64(it)).astype(np.float32) for it in self._paint(colour)])
        cv2.copyTo(paint, mask, pixels)
        if style.ink_pixels and inked:
            cv2.polylines(pixels, rings, True, self._ink(colour, style.ink_light), style.ink_pixels)

    def dab(self, corners: ArrayLike, colour: Colour, inked: bool = False) -> None:
        """Paints a small plain polygon, such as a leaf, far more quickly than `fill` would."""
        ring = [self._in_pixels(corners)]
        cv2.fillPoly(self.pixels, ring, self._paint(colour))
        if inked or self._lines_only:
            cv2.polylines(self.pixels, ring, True, self._ink(colour, 0.35))

    def stroke(self, lines: Iterable[Shape], colour: Colour) -> None:
        points = [self._in_pixels(get_coordinates(it)) for it in lines if not it.is_empty]
        cv2.polylines(self.pixels, points, False, self._ink(colour, 1), max(1, self.style.ink_pixels - 1))

    def wash(self, colour: Colour, strength: float, size: float) -> None:
        """Lays soft patches of about this size over the whole picture."""
        self.blend(strength * np.clip(self.noise(size * self._scale) + 0.3 * self.noise(12), 0, 1), colour)

    def blend(self, share: Floats, colour: Colour, texture: Floats | None = None) -> None:
        """Mixes its own share of a colour into each pixel."""
        light = self._grain if texture is None else self._grain * spread(texture, self.style, 0, (0, 0), share.shape)
        self.pixels += cv2.merge([share] * 3) * (cv2.merge([light * it for it in self._paint(colour)]) - self.pixels)

    def silhouette(self) -> Shape:
        """Returns the outline of the largest patch of paint."""
        painted = np.sign(self.pixels[..., 1]).astype(np.uint8)
        patches, _ = cv2.findContours(painted, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        ring = max(patches, key=cv2.contourArea)[:, 0] / self._scale - self.origin
        return Polygon(ring).simplify(0.02).buffer(0.1, 2).buffer(-0.1, 2).simplify(0.02)

    def image(self) -> Image.Image:
        return Image.fromarray((self.pixels.clip(0, 1) * 255).astype(np.uint8))

    def noise(self, size_in_pixels: float) -> Floats:
        side, count = len(self.pixels), round(len(self.pixels) / size_in_pixels) + 2
        coarse = np.random.default_rng(self.chance.getrandbits(32)).standard_normal((count, count), np.float32)
        return np.asarray(cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC), np.float32)

    def _in_pixels(self, places: ArrayLike) -> NDArray[np.int32]:
        return np.asarray(np.rint((np.asarray(places) + self.origin) * self._scale), np.int32)

    def _paint(self, colour: Colour) -> tuple[float, float, float]:
        """Line art leaves all but the darkest colours white."""
        return (1, 1, 1) if self._lines_only and colour.value > 0.1 else colour.rgb

    def _ink(self, colour: Colour, light: float) -> tuple[float, float, float]:
        return (0.1, 0.1, 0.1) if self._lines_only else colour.times(light).rgb
