"""A crop as the models see it, cell by cell."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from oslona_bridge.finding.crops import CROP_PIXELS, Crop, CropPixels
from oslona_bridge.finding.model.cache import EmbeddingCache
from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.heads import Linear, Perceptron
from oslona_bridge.finding.model.sam import CELLS, DOT_PIXELS, Embedding
from oslona_rules.geometry.plane import Bounds

STYLE_SHARE = 0.6
"""This much of a crop's mean look is taken for the artist's manner, which says nothing of what a thing is."""


@dataclass(frozen=True, eq=False)
class EmbeddedCrop:
    crop: Crop
    pixels: NDArray[np.uint8]
    embedding: Embedding

    @staticmethod
    def of(shown: CropPixels, cache: EmbeddingCache) -> "EmbeddedCrop":
        pixels = np.frombuffer(shown.pixels, np.uint8).reshape(CROP_PIXELS, CROP_PIXELS, 3)
        return EmbeddedCrop(shown.crop, pixels, cache.embedding_of(pixels))

    @cached_property
    def centres(self) -> Floats:
        """The canvas pixel in the middle of each cell, by row and column."""
        steps = (np.arange(CELLS, dtype=np.float32) + 0.5) * self.crop.side / CELLS
        return np.stack(np.meshgrid(self.crop.left + steps, self.crop.top + steps), axis=-1)

    def within(self, bounds: Bounds) -> NDArray[np.bool_]:
        return np.asarray(((self.centres >= bounds[:2]) & (self.centres < bounds[2:])).all(axis=-1))

    def cell_features(self) -> Floats:
        """Returns all that both models make of each cell."""
        # OpenCV takes only so many channels at once.
        parts = np.split(self.embedding.patches, 3, axis=-1)
        patches = [cv2.resize(np.ascontiguousarray(it), (CELLS, CELLS)) for it in parts]
        return np.concatenate([self.embedding.cells, self.embedding.traits, *patches], axis=-1, dtype=np.float32)

    def style_of(self, cells: Floats) -> Floats:
        """Returns the part of a value of each cell that is the artist's manner."""
        painted = self.within(self.crop.whole)
        return np.asarray(STYLE_SHARE * (cells[painted] if painted.any() else cells[0]).mean(axis=0), np.float32)


@dataclass(frozen=True, eq=False)
class SeenCrop(EmbeddedCrop):
    """A crop with all that is known of it."""

    looks: Floats
    style: Floats
    kinds: Floats
    """For each cell, the chance of each of KINDS."""

    @staticmethod
    def judged(embedded: EmbeddedCrop, look: Linear, cell: Perceptron) -> "SeenCrop":
        looks = look.scores(embedded.cell_features())
        style = embedded.style_of(looks)
        return SeenCrop(embedded.crop, embedded.pixels, embedded.embedding, looks, style, cell.chances(looks - style))

    @cached_property
    def colours(self) -> Floats:
        """For each dot: lightness, redness and yellowness as in CIELAB, and how sharply lightness changes there."""
        lab = cv2.cvtColor(self.pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
        slope = cv2.magnitude(cv2.Sobel(lab[..., 0], -1, 1, 0), cv2.Sobel(lab[..., 0], -1, 0, 1))
        side = CROP_PIXELS // DOT_PIXELS
        return np.asarray(cv2.resize(np.dstack([lab, slope]), (side, side), interpolation=cv2.INTER_AREA), np.float32)
