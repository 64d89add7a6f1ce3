"""The model and the heads together: from crops to candidates."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from shapely import Point as Dot
from shapely import box as rectangle
from shapely import union_all

from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.finding.candidates import Candidate, Likeness, candidate_of, few_cornered, overlap, tree_of
from oslona_bridge.finding.crops import CROP_PIXELS, Crop, CropPixels, Zoom
from oslona_bridge.finding.model import prompting, twins
from oslona_bridge.finding.model.blobs import Blob, SeenCrop
from oslona_bridge.finding.model.heads import KINDS, SHIPPED, Heads, chances_of, condensed, features_of
from oslona_bridge.finding.model.network import Floats
from oslona_bridge.finding.model.sam import EmbeddingCache, Sam
from oslona_bridge.finding.proposals import middle_of
from oslona_rules.geometry.plane import Bounds, Point
from oslona_rules.geometry.shapes import Shape, rings_of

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

GRID_CELLS = 96
"""Crowns are looked for on a grid with this many cells along the longer side of the foliage."""
LEAST_RADIUS_SQUARES = 0.6
LEAST_OF_WIDEST = 0.55
"""A lobe that is narrower than this part of the widest one is only a branch."""
LEAST_SPACING = 1.1
"""The next trunk stands at least this many radii from a crown's middle."""
LEAST_NEW_SHARE = 0.45
ENOUGH_FILLED = 0.68
"""Once crowns fill this part of the outline, the rest is taken for their own unevenness."""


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

    def search(self, shown: CropPixels) -> list[Candidate]:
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

    def outlines_at(self, shown: list[CropPixels], point: Point) -> list[Candidate]:
        square = shown[0].crop.square
        offered: list[Candidate] = []
        for blob, chance in self._ranked_at(shown, point):
            candidate = self._candidate(blob, chance, square)
            if all(overlap(candidate.shape, other.shape) < SAME_OUTLINE for other in offered):
                offered.append(candidate)
        return offered or [candidate_of(Dot(point).buffer(square / 4).envelope, KINDS[0], 0)]

    def outline_in(self, shown: list[CropPixels], box: Bounds) -> Candidate:
        crops = {it.crop.zoom: it for it in shown}
        near = crops[Zoom.NEAR].crop
        fits = near.left <= box.left and near.top <= box.top and max(near.to_crop(box.right, box.bottom)) <= CROP_PIXELS
        blob = prompting.boxed(self.sam, self.view_of(crops[Zoom.NEAR if fits else Zoom.FAR]), box)
        if blob:
            return self._candidate(blob, blob.measures.quality, near.square)
        return candidate_of(rectangle(*box).buffer(0.5, join_style="mitre"), KINDS[0], 0)

    def likeness_of(self, shown: list[CropPixels], example: Proposal) -> Likeness:
        views = [self.view_of(it) for it in shown]
        ranked = [blob for blob, _ in self._ranked_at(shown, middle_of(example.outline))]
        return twins.likeness_of(views, example, ranked)

    def twins(self, shown: CropPixels, likeness: Likeness) -> list[Candidate]:
        return list(twins.twins_in(self.sam, self.view_of(shown), likeness))

    def _view_of(self, shown: CropPixels) -> SeenCrop:
        pixels = np.frombuffer(shown.pixels, np.uint8).reshape(CROP_PIXELS, CROP_PIXELS, 3)
        return SeenCrop(shown.crop, pixels, self._cache.embedding_of(pixels))

    def _ranked_at(self, shown: list[CropPixels], point: Point) -> list[tuple[Blob, float]]:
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


def crowns_of(foliage: Shape, square: float, picture: Bounds) -> Iterator[Shape]:
    """Yields the circles that fill an outline, widest first. A crown that the picture's edge cuts reaches beyond it.

    Crowns that have grown together still show as the lobes of the outline.
    """
    left, top, right, bottom = foliage.bounds
    step = max(right - left, bottom - top) / GRID_CELLS
    corner = np.array([left, top]) - 2 * step
    filled = np.zeros((GRID_CELLS + 5, GRID_CELLS + 5), np.uint8)
    cv2.fillPoly(filled, [np.rint((np.array(next(rings_of(foliage))) - corner) / step).astype(np.int32)], 1)
    places = np.stack(np.meshgrid(*[np.arange(len(filled))] * 2), axis=-1) * step + corner
    margin = 0.15 * square
    beyond = ((places < np.add(picture[:2], margin)) | (places > np.subtract(picture[2:], margin))).any(axis=-1)
    radii = cv2.distanceTransform(filled | beyond, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) * step * filled
    # The widest circle would otherwise always touch the picture's edge, where nothing confines it.
    to_edge = np.minimum(places - picture[:2], picture[2:] - places).min(axis=-1)
    worth = np.where(beyond, 0, np.minimum(radii, 0.8 * radii + 0.25 * to_edge))
    least, taken = max(LEAST_RADIUS_SQUARES * square, LEAST_OF_WIDEST * worth.max()), np.zeros(filled.shape, bool)
    while worth.max() >= least and (taken & (filled > 0)).sum() < ENOUGH_FILLED * filled.sum():
        cell = np.unravel_index(worth.argmax(), worth.shape)
        distances = np.linalg.norm(places - places[cell], axis=-1)
        crown = distances < radii[cell]
        if (crown & ~taken).sum() >= LEAST_NEW_SHARE * crown.sum():
            yield Dot(places[cell]).buffer(float(radii[cell]) * 1.1, 4)
            taken |= crown
            worth[distances < LEAST_SPACING * radii[cell]] = 0
        else:
            worth[distances < 0.2 * radii[cell]] = 0
