"""The model and the heads together: from crops to candidates."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from shapely import Point as Dot
from shapely import box as rectangle
from shapely import union_all

from oslona_bridge.finding.candidates import Candidate, Likeness, candidate_of, few_cornered, overlap, tree_of
from oslona_bridge.finding.crops import CROP_PIXELS, Crop, Shown, Zoom
from oslona_bridge.finding.model import prompting, twins
from oslona_bridge.finding.model.blobs import Blob, View
from oslona_bridge.finding.model.canopies import crowns_of
from oslona_bridge.finding.model.embedding_cache import EmbeddingCache
from oslona_bridge.finding.model.features import condensed, features_of
from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.heads import KINDS, SHIPPED, Heads, chances_of
from oslona_bridge.finding.model.sam import Sam
from oslona_bridge.finding.proposals import Proposal, middle_of
from oslona_rules.geometry.plane import Bounds, Point
from oslona_rules.geometry.shapes import Shape

LEAST_CONFIDENCE = 0.3
COVER_IN_A_CLICK = 0.5
"""A click is more likely meant for what looks like cover. That score counts this much beside the click's own."""
SAME_OUTLINE = 0.85
"""Two outlines of a click that overlap by this much are offered as one."""
SMALLEST_CANOPY_SQUARES = 1.5
LEAST_IN_CROWNS = 0.6
THICKEST_MADE_THING = 2.4
"""It is in squares. A wider outline that is neither rock nor plant is a rug, a roof or a floor."""
MOST_THREADS = 4


def thread_count() -> int:
    """A core is left for Foundry and for rulings."""
    return min(MOST_THREADS, max(1, (os.cpu_count() or 1) - 1))


class Outliner:
    def __init__(self, weights: Path, embeddings: Path) -> None:
        self.sam = Sam(weights, thread_count())
        cv2.setNumThreads(1)
        self._cache = EmbeddingCache(self.sam, embeddings)
        self._heads = Heads.load(SHIPPED)
        self.view_of = lru_cache(len(Zoom))(self._view_of)
        """The crops of the last click stay in memory for the next."""

    def search(self, shown: Shown) -> list[Candidate]:
        view = self.view_of(shown)
        heat = self._heads.near_heat if view.crop.zoom is Zoom.NEAR else self._heads.far_heat
        blobs = prompting.searched(self.sam, view, heat)
        if not blobs:
            return []
        features = self._features(blobs)
        judged = zip(blobs, self._kinds(features), chances_of(self._heads.cover.scores(features)).tolist(), strict=True)
        return [
            candidate
            for blob, kind, chance in judged
            if chance >= LEAST_CONFIDENCE
            for candidate in _obstacles_in(blob.shape, kind, chance, view.crop)
        ]

    def outlines_at(self, shown: list[Shown], point: Point) -> list[Candidate]:
        square = shown[0].crop.square
        offered: list[Candidate] = []
        for blob, chance in self._ranked_at(shown, point):
            candidate = self._candidate(blob, chance, square)
            if all(overlap(candidate.shape, other.shape) < SAME_OUTLINE for other in offered):
                offered.append(candidate)
        return offered or [candidate_of(Dot(point).buffer(square / 4).envelope, KINDS[0], 0)]

    def outline_in(self, shown: list[Shown], box: Bounds) -> Candidate:
        crops = {it.crop.zoom: it for it in shown}
        near = crops[Zoom.NEAR].crop
        fits = near.left <= box.left and near.top <= box.top and max(near.to_crop(box.right, box.bottom)) <= CROP_PIXELS
        blob = prompting.boxed(self.sam, self.view_of(crops[Zoom.NEAR if fits else Zoom.FAR]), box)
        if blob:
            return self._candidate(blob, blob.measures.quality, near.square)
        return candidate_of(rectangle(*box).buffer(0.5, join_style="mitre"), KINDS[0], 0)

    def likeness_of(self, shown: list[Shown], example: Proposal) -> Likeness:
        views = [self.view_of(it) for it in shown]
        ranked = [blob for blob, _ in self._ranked_at(shown, middle_of(example.outline))]
        return twins.likeness_of(views, example, ranked)

    def twins(self, shown: Shown, likeness: Likeness) -> list[Candidate]:
        return list(twins.twins_in(self.sam, self.view_of(shown), likeness))

    def _view_of(self, shown: Shown) -> View:
        pixels = np.frombuffer(shown.pixels, np.uint8).reshape(CROP_PIXELS, CROP_PIXELS, 3)
        return View(shown.crop, pixels, self._cache.embedding_of(pixels))

    def _ranked_at(self, shown: list[Shown], point: Point) -> list[tuple[Blob, float]]:
        """Returns the blobs at a point, each with the chance that it is the one that was meant, best first."""
        blobs = prompting.clicked(self.sam, [self.view_of(it) for it in shown], point)
        if not blobs:
            return []
        features = self._features(blobs)
        scores = self._heads.meant.scores(features)[:, 0] + COVER_IN_A_CLICK * self._heads.cover.scores(features)
        chances = chances_of(scores).tolist()
        return sorted(zip(blobs, chances, strict=True), key=lambda it: -it[1])

    def _candidate(self, blob: Blob, confidence: float, square: float) -> Candidate:
        """Returns the one obstacle that a user pointed at."""
        (kind,), shape = self._kinds(self._features([blob])), few_cornered(blob.shape, square)
        if kind == "tree" and shape.area >= SMALLEST_CANOPY_SQUARES * square**2:
            return tree_of(shape, confidence, square)
        return candidate_of(shape, "bush" if kind == "tree" else kind, confidence)

    def _features(self, blobs: Sequence[Blob]) -> Floats:
        return condensed(features_of(blobs), self._heads.gist)

    def _kinds(self, features: Floats) -> list[str]:
        return [KINDS[number] for number in self._heads.kind.scores(features).argmax(axis=1)]


def _obstacles_in(painted: Shape, kind: str, confidence: float, crop: Crop) -> list[Candidate]:
    """Returns what a search proposes for an outline: a trunk for each crown of foliage, or the thing itself.

    It proposes nothing where the outline cannot be of its kind, as with a square tree or a table the size of a room.
    """
    square = crop.square
    if kind == "tree" and painted.area >= SMALLEST_CANOPY_SQUARES * square**2:
        crowns = list(crowns_of(painted, square, crop.whole))
        is_foliage = union_all(crowns).intersection(painted).area > LEAST_IN_CROWNS * painted.area
        return [tree_of(it, confidence, square) for it in crowns] if is_foliage else []
    shape, preset = few_cornered(painted, square), "bush" if kind == "tree" else kind
    fits = preset in ("boulder", "bush") or 4 * shape.area / shape.length < THICKEST_MADE_THING * square
    return [candidate_of(shape, preset, confidence)] if fits else []
