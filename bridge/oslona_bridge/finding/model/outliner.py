"""The models and the heads together: from crops to what is seen in them."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.finding.candidates import Candidate, Likeness, overlap
from oslona_bridge.finding.crops import CROP_PIXELS, CropPixels, Zoom
from oslona_bridge.finding.model import judging, prompting, twins
from oslona_bridge.finding.model.blobs import click_rows_of, rows_of
from oslona_bridge.finding.model.cache import EmbeddingCache
from oslona_bridge.finding.model.dino import Dino
from oslona_bridge.finding.model.heads import SHIPPED, Heads
from oslona_bridge.finding.model.sam import Sam
from oslona_bridge.finding.model.views import EmbeddedCrop, SeenCrop
from oslona_bridge.finding.proposals import middle_of
from oslona_bridge.finding.sightings import Sighting
from oslona_rules.geometry.plane import Bounds, Point

SAME_OUTLINE = 0.85
"""Two outlines of a click that overlap by this much are offered as one."""
MOST_OUTLINES = 6
WORTH_OF_FITS = (0, 0.2, 0.6, 1)
"""A blob of a click is worth this much in each range of fit, from the worst to the best."""
MOST_THREADS = 4


def thread_count() -> int:
    """A core is left for Foundry and for rulings."""
    return min(MOST_THREADS, max(1, (os.cpu_count() or 1) - 1))


class Outliner:
    def __init__(self, sam_weights: Path, dino_weights: Path, embeddings: Path) -> None:
        self.sam = Sam(sam_weights, thread_count())
        cv2.setNumThreads(1)
        self._cache = EmbeddingCache(self.sam, Dino(dino_weights, thread_count()), embeddings)
        self._heads = Heads.load(SHIPPED)
        self.view_of = lru_cache(len(Zoom))(self._view_of)
        """The crops of the last click stay in memory for the next."""

    def search(self, shown: CropPixels) -> list[Sighting]:
        view = self.view_of(shown)
        return judging.sightings_in(view, prompting.searched(self.sam, view), self._heads)

    def seen_at(self, shown: Sequence[CropPixels], point: Point) -> list[Sighting]:
        """Returns the different things at a point, the one that was most likely meant first."""
        found = [(view, own) for view in map(self.view_of, shown) if (own := prompting.clicked(self.sam, view, point))]
        if not found:
            return []
        rows = np.concatenate([rows_of(view, own, 1) for view, own in found])
        fits = self._heads.meant.chances(click_rows_of([it for _, own in found for it in own], rows, point))
        meant = np.minimum(1, fits @ WORTH_OF_FITS).tolist()
        judged = [it for view, own in found for it in judging.judged_blobs(view, own, self._heads)]
        offered: list[Sighting] = []
        for chance, sighting in sorted(zip(meant, judged, strict=True), key=lambda it: -it[0]):
            if all(overlap(sighting.shape, other.shape) < SAME_OUTLINE for other in offered):
                offered.append(replace(sighting, confidence=chance))
        return offered[:MOST_OUTLINES]

    def seen_in(self, shown: Sequence[CropPixels], box: Bounds) -> Sighting | None:
        crops = {it.crop.zoom: it for it in shown}
        near = crops[Zoom.NEAR].crop
        fits = near.left <= box.left and near.top <= box.top and max(near.to_crop(box.right, box.bottom)) <= CROP_PIXELS
        view = self.view_of(crops[Zoom.NEAR if fits else Zoom.FAR])
        blob = prompting.boxed(self.sam, view, box)
        if blob is None:
            return None
        return replace(judging.judged_blobs(view, [blob], self._heads)[0], confidence=blob.measures.quality)

    def likeness_of(self, shown: Sequence[CropPixels], example: Proposal) -> Likeness:
        clicked = [it.shape for it in self.seen_at(shown, middle_of(example.outline))]
        return twins.likeness_of([self.view_of(it) for it in shown], example, clicked)

    def twins(self, shown: CropPixels, likeness: Likeness) -> list[Candidate]:
        return list(twins.twins_in(self.sam, self.view_of(shown), likeness))

    def _view_of(self, shown: CropPixels) -> SeenCrop:
        return SeenCrop.judged(EmbeddedCrop.of(shown, self._cache), self._heads.look, self._heads.cell)
