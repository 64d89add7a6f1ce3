"""From the decoder's masks to blobs: connected outlines on the canvas, with the numbers that the heads judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log, pi, sqrt
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from oslona_bridge.finding.crops import CROP_PIXELS
from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.sam import CELL_PIXELS, DOT_PIXELS, DOTS_PER_CELL, Masks, Window
from oslona_bridge.finding.model.views import SeenCrop
from oslona_bridge.finding.sightings import numbers_of
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape, pieces_of, polygon

Dots = NDArray[np.uint8]
"""It is 1 at the dots of a window that belong to something, and 0 at the others."""

FEWEST_DOTS = 6
USUAL_SMALL_AREA = 0.4
"""Chairs, barrels and small tables cover about this many squares on a map that is drawn to scale."""
_RING = np.ones((7, 7), np.uint8)
_EDGE = np.ones((3, 3), np.uint8)


class Measures(NamedTuple):
    """What can be said of a blob without knowing any object. Lengths are in squares."""

    quality: float
    stability: float
    """The share of the blob that stays when the mask is cut a little higher."""
    wholeness: float
    """The share of the mask that is in this one piece."""
    cut: float
    """The share of the blob's border that is the edge of its window."""
    off_picture: float
    """The share of its border that is the edge of the picture."""
    hollowness: float
    """The share of the blob that was a hole in the mask."""
    boxed: float
    part: float
    group: float
    log_dots: float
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
    apartness: float
    """How unlike its look is to that of its surroundings."""
    mixedness: float
    """How much the kinds of its cells differ."""


class Scaled(NamedTuple):
    """A blob's size as it would be if its map were drawn to scale."""

    log_true_area: float
    log_true_width: float
    log_scale: float


@dataclass(frozen=True, eq=False)
class Blob:
    window: Window
    dots: Dots
    border: Floats
    """Its outline in canvas pixels."""
    measures: Measures
    look: Floats
    """The mean look of the cells within it."""
    kinds_within: Floats
    kinds_around: Floats
    """These two hold the mean chance of each of KINDS."""

    @cached_property
    def shape(self) -> Shape:
        """Its border as a polygon, which is never empty."""
        pieces = pieces_of(polygon(tuple(self.border.tolist())))
        return max(pieces, key=lambda it: it.area) if pieces else shapely.MultiPoint(self.border).envelope.buffer(0.5)


def rows_of(view: SeenCrop, blobs: Sequence[Blob], scale: float) -> Floats:
    """Returns the numbers that the heads judge, with a row for each blob. `scale` is from `scale_of`.

    A row holds the blob's Measures, what is Scaled, the kinds within and around it, and last its look.
    """

    def row(blob: Blob) -> Floats:
        own = blob.measures
        sizes = Scaled(own.log_area - 2 * log(scale), own.log_width - log(scale), log(scale))
        parts = own, sizes, blob.kinds_within, blob.kinds_around, blob.look - view.style
        return np.concatenate(parts, dtype=np.float32)

    return np.stack([row(blob) for blob in blobs])


def scale_of(blobs: Sequence[Blob]) -> float:
    """Returns how much larger than life a crop's furnishings are drawn. With few to go by, that is near 1."""
    furnishings = numbers_of(("clutter", "furniture"))
    areas = [
        it.measures.log_area
        for it in blobs
        if it.kinds_within[furnishings].sum() > 0.6 and it.measures.quality > 0.8 and it.measures.solidity > 0.9
    ]
    trust = len(areas) / (len(areas) + 20)
    return float(np.exp(trust * (np.median(areas) - log(USUAL_SMALL_AREA)) / 2)) if areas else 1.0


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
    in_crop = border + np.array([window.column, window.row], np.float32) * CELL_PIXELS
    on_canvas = in_crop * (view.crop.side / CROP_PIXELS) + np.array([view.crop.left, view.crop.top], np.float32)
    margin = 2 * DOT_PIXELS * view.crop.side / CROP_PIXELS
    at_rim = (
        (on_canvas < np.add(view.crop.whole[:2], margin)) | (on_canvas > np.subtract(view.crop.whole[2:], margin))
    ).any(axis=1)
    steps = np.linalg.norm(outline - np.roll(outline, 1, axis=0), axis=1)
    looks, kinds = window.of(view.looks), window.of(view.kinds)
    inside, around = _Cells.under(within), _Cells.under(ring)
    look, kinds_within = inside.mean(looks), inside.mean(kinds)
    measures = Measures(
        quality=float(masks.quality[number]),
        stability=float((logits[within] > 1).sum() / max(1, (logits[within | ring] > -1).sum())),
        wholeness=float((logits[within] > 0).sum() / (logits > 0).sum()),
        cut=min(1, at_edge * DOT_PIXELS / per_square / perimeter),
        off_picture=float(steps[at_rim & np.roll(at_rim, 1)].sum() / perimeter),
        hollowness=float((logits[within] <= 0).mean()),
        boxed=number == 0,
        part=number == 1,
        group=number == 3,
        log_dots=log(within.sum()),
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
        apartness=log(float(np.linalg.norm(look - around.mean(looks))) + 0.1),
        mixedness=float(inside.mean(np.abs(kinds - kinds_within)).sum()),
    )
    return Blob(window, dots, on_canvas, measures, look, kinds_within, around.mean(kinds))


class _Cells(NamedTuple):
    """Some of a window's cells, each with a share. The shares add up to 1."""

    used: NDArray[np.bool_]
    shares: Floats

    @staticmethod
    def under(dots: NDArray[np.bool_]) -> "_Cells":
        """Each cell counts by how many of these dots it holds."""
        side = len(dots) // DOTS_PER_CELL
        counts = cv2.resize(dots.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA)
        return _Cells(counts > 0, np.asarray(counts[counts > 0] / counts.sum(), np.float32))

    def mean(self, values: Floats) -> Floats:
        return np.asarray(self.shares @ values[self.used], np.float32)


def _border(logits: Floats, dots: Dots) -> Floats:
    """Returns a blob's outline in the window's pixels. The logits tell where between two dots it runs."""
    x, y, width, height = cv2.boundingRect(dots)
    part = slice(max(0, y - 1), y + height + 1), slice(max(0, x - 1), x + width + 1)
    signed = np.where(dots[part], np.abs(logits[part]), -np.abs(logits[part]))
    fine = cv2.resize(signed, None, fx=DOT_PIXELS, fy=DOT_PIXELS, interpolation=cv2.INTER_LINEAR)
    contours, _ = cv2.findContours((fine >= 0).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    corner = np.array([part[1].start, part[0].start]) * DOT_PIXELS + 0.5
    border = max(contours, key=cv2.contourArea)
    smoothed = cv2.approxPolyDP(border, 0.8, closed=True)
    return np.asarray((smoothed if len(smoothed) > 3 else border)[:, 0] + corner, np.float32)


def click_rows_of(blobs: Sequence[Blob], rows: Floats, point: Point) -> Floats:
    """Returns the rows of one click's blobs, each begun with how it fits the click and the other blobs.

    People click near the middle of what they mean, and a mask that several windows agree on is a real thing.
    """
    shapes = np.array([it.shape for it in blobs])
    areas, click = shapely.area(shapes), shapely.Point(point)
    shared = shapely.area(shapely.intersection(shapes[:, None], shapes))
    overlaps = shared / (areas[:, None] + areas - shared)
    radii = shapely.length(shapely.maximum_inscribed_circle(shapes, np.sqrt(areas) / 30))
    depths = shapely.distance(shapely.boundary(shapes), click) * shapely.contains(shapes, click)
    qualities = np.array([it.measures.quality for it in blobs])
    fit = (
        depths / np.maximum(radii, 1e-6),
        shapely.distance(shapely.centroid(shapes), click) / np.sqrt(areas),
        (overlaps > 0.8).mean(axis=1),
        overlaps @ qualities / qualities.sum(),
        np.log(areas / areas.min()),
        np.log(areas / areas.max()),
        qualities - qualities.max(),
    )
    return np.hstack([np.column_stack(fit), rows], dtype=np.float32)
