"""From the decoder's masks to blobs: connected outlines on the canvas, with the numbers that the heads judge."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log, pi, sqrt
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from shapely import MultiPoint

from oslona_bridge.finding.crops import CROP_PIXELS, Crop, Zoom
from oslona_bridge.finding.model.network import Floats
from oslona_bridge.finding.model.sam import CELL_PIXELS, DOT_PIXELS, DOTS_PER_CELL, Embedding, Masks, Window
from oslona_rules.geometry.shapes import Shape, pieces_of, polygon

Dots = NDArray[np.uint8]
"""It is 1 at the dots of a window that belong to something, and 0 at the others."""

FEWEST_DOTS = 6
_RING = np.ones((7, 7), np.uint8)
_EDGE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class SeenCrop:
    """A crop with all that is known of it."""

    crop: Crop
    pixels: NDArray[np.uint8]
    embedding: Embedding

    @cached_property
    def cell_features(self) -> Floats:
        """What the heat is read from, by row and column of cells."""
        return np.concatenate([self.embedding.cells, self.embedding.traits], axis=-1)

    @cached_property
    def colours(self) -> Floats:
        """For each dot: lightness, redness and yellowness as in CIELAB, and how sharply lightness changes there."""
        lab = cv2.cvtColor(self.pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
        slope = cv2.magnitude(cv2.Sobel(lab[..., 0], -1, 1, 0), cv2.Sobel(lab[..., 0], -1, 0, 1))
        side = CROP_PIXELS // DOT_PIXELS
        return np.asarray(cv2.resize(np.dstack([lab, slope]), (side, side), interpolation=cv2.INTER_AREA), np.float32)


class Measures(NamedTuple):
    """What can be said of a blob without knowing any object. Lengths are in squares."""

    quality: float
    stability: float
    """The share of the blob that stays when the mask is cut a little higher."""
    wholeness: float
    """The share of the mask that is in this one piece."""
    cut: float
    """The share of the blob's border that is the edge of its window."""
    far: float
    part: float
    group: float
    log_area: float
    log_width: float
    log_length: float
    log_thickness: float
    boxiness: float
    solidity: float
    roundness: float
    raggedness: float
    redness: float
    yellowness: float
    lighter: float
    other_hue: float
    edge: float
    busier: float


@dataclass(frozen=True, eq=False)
class Blob:
    window: Window
    dots: Dots
    border: Floats
    """Its outline in canvas pixels, with a corner for nearly every dot."""
    measures: Measures
    inside: Floats
    """The mean of the embedding's cells within it."""
    around: Floats
    """The mean of the cells just outside it."""
    traits: Floats
    token: Floats

    @cached_property
    def shape(self) -> Shape:
        """Its border as a polygon, which is never empty."""
        pieces = pieces_of(polygon(tuple(self.border.tolist())))
        return max(pieces, key=lambda it: it.area) if pieces else MultiPoint(self.border).envelope.buffer(0.5)


def blobs_of(view: SeenCrop, masks: Masks, numbers: range) -> Iterator[Blob]:
    """Yields the largest piece of each of these masks, with its holes filled. An empty mask yields nothing."""
    for number in numbers:
        marked = (masks.logits[number] > 0).astype(np.uint8)
        contours, _ = cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        if contours:
            dots = np.zeros_like(marked)
            cv2.drawContours(dots, [max(contours, key=cv2.contourArea)], 0, 1, cv2.FILLED)
            if FEWEST_DOTS <= dots.sum() < 0.9 * dots.size:
                yield _blob(view, masks, number, dots)


def _blob(view: SeenCrop, masks: Masks, number: int, dots: Dots) -> Blob:
    window, logits, per_square = masks.window, masks.logits[number], view.crop.pixels_per_square
    border = _border(logits, dots)
    within = dots > 0
    ring = (cv2.dilate(dots, _RING) > 0) & ~within
    edge = cv2.morphologyEx(dots, cv2.MORPH_GRADIENT, _EDGE) > 0
    top, left = window.row * DOTS_PER_CELL, window.column * DOTS_PER_CELL
    colours = view.colours[top : top + len(dots), left : left + len(dots)]
    own, others = colours[within].mean(axis=0), colours[ring].mean(axis=0)

    outline, hull = border / per_square, cv2.convexHull(border / per_square)
    area, perimeter = max(cv2.contourArea(outline), 1e-3), cv2.arcLength(outline, closed=True)
    width, length = sorted(max(side, 0.03) for side in cv2.minAreaRect(hull)[1])
    at_edge = int(dots[[0, -1]].sum() + dots[:, [0, -1]].sum())
    measures = Measures(
        quality=float(masks.quality[number]),
        stability=float((logits[within] > 1).sum() / max(1, (logits[within | ring] > -1).sum())),
        wholeness=float((logits[within] > 0).sum() / (logits > 0).sum()),
        cut=min(1, at_edge * DOT_PIXELS / per_square / perimeter),
        far=view.crop.zoom is Zoom.FAR,
        part=number == 1,
        group=number == 3,
        log_area=log(area),
        log_width=log(width),
        log_length=log(length),
        log_thickness=log(4 * area / perimeter),
        boxiness=area / (width * length),
        solidity=area / max(cv2.contourArea(hull), area),
        roundness=area / (pi * max(cv2.minEnclosingCircle(hull)[1], 0.02) ** 2),
        raggedness=log(perimeter / cv2.arcLength(hull, closed=True)),
        redness=float(own[1] / (own[0] + 15)),
        yellowness=float(own[2] / (own[0] + 15)),
        lighter=log((own[0] + 5) / (others[0] + 5)),
        other_hue=sqrt(np.hypot(*(own - others)[1:3]) / (own[0] + 15)),
        edge=log((colours[edge, 3].mean() + 2) / (others[3] + 2)),
        busier=log((own[3] + 2) / (others[3] + 2)),
    )
    in_crop = border + np.array([window.column, window.row], np.float32) * CELL_PIXELS
    on_canvas = in_crop * (view.crop.side / CROP_PIXELS) + np.array([view.crop.left, view.crop.top], np.float32)
    cells = window.of(view.embedding.cells)
    traits = pooled(window.of(view.embedding.traits), within)
    return Blob(
        window, dots, on_canvas, measures, pooled(cells, within), pooled(cells, ring), traits, masks.tokens[number]
    )


def pooled(cells: Floats, dots: NDArray[np.bool_]) -> Floats:
    """Returns the mean of a window's cells, each weighed by how many of these dots it holds."""
    counts = cv2.resize(dots.astype(np.float32), cells.shape[:2], interpolation=cv2.INTER_AREA)
    used = counts > 0
    return np.asarray(counts[used] @ cells[used] / counts.sum(), np.float32)


def _border(logits: Floats, dots: Dots) -> Floats:
    """Returns a blob's outline in the window's pixels. The logits tell where between two dots it runs."""
    x, y, width, height = cv2.boundingRect(dots)
    part = slice(max(0, y - 1), y + height + 1), slice(max(0, x - 1), x + width + 1)
    signed = np.where(dots[part], np.abs(logits[part]), -np.abs(logits[part]))
    fine = cv2.resize(signed, None, fx=DOT_PIXELS, fy=DOT_PIXELS, interpolation=cv2.INTER_LINEAR)
    contours, _ = cv2.findContours((fine >= 0).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    corner = np.array([part[1].start, part[0].start]) * DOT_PIXELS + 0.5
    return np.asarray(max(contours, key=cv2.contourArea)[:, 0] + corner, np.float32)
