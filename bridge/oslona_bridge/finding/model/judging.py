"""What the heads make of a crop's blobs and cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

import cv2
import numpy as np
import shapely

from oslona_bridge.finding.crops import Crop, Zoom
from oslona_bridge.finding.joining import thickness_of
from oslona_bridge.finding.model.blobs import Blob, Measures, rows_of, scale_of
from oslona_bridge.finding.model.crowns import crowns_of
from oslona_bridge.finding.model.heads import Heads
from oslona_bridge.finding.model.sam import CELLS, DOTS_PER_CELL
from oslona_bridge.finding.model.views import SeenCrop
from oslona_bridge.finding.sightings import LARGE_AREA, LEAST_FOR_LARGE, SMALLEST_CROWN, WALLS, Sighting, numbers_of
from oslona_rules.geometry.shapes import pieces_of, polygon

LEAST_CONFIDENCE = 0.12
SAME_BOUNDS = 0.85
LEAST_WALL_CHANCE = 0.45
SMALLEST_STRETCH = 0.15
"""It is in squares, as is the next."""
WIDEST_BUSH = 2.4
LEAST_IN_CROWNS = 0.6


def sightings_in(view: SeenCrop, blobs: Sequence[Blob], heads: Heads) -> list[Sighting]:
    """Returns what may be cover among the blobs of a search, and the stretches of wall that the cells show."""
    judged = [
        replace(it, confidence=max(it.confidence, LEAST_FOR_LARGE * 1.15)) if _stands_out(blob.measures, it) else it
        for blob, it in zip(blobs, judged_blobs(view, blobs, heads, scale_of(blobs)), strict=True)
    ]
    things = [it for sighting in _distinct(judged) for it in _by_crown(sighting, view.crop)]
    return [*things, *(stretches_in(view) if view.crop.zoom is Zoom.NEAR else [])]


def judged_blobs(view: SeenCrop, blobs: Sequence[Blob], heads: Heads, scale: float = 1) -> list[Sighting]:
    """A blob's kind is half what it is taken for as a whole, and half what its cells are taken for."""
    if not blobs:
        return []
    rows = rows_of(view, blobs, scale)
    judged = zip(blobs, heads.kind.chances(rows), heads.whole.chances(rows)[:, 1].tolist(), strict=True)
    sightings = (
        Sighting(blob.shape, (kinds + blob.kinds_within) / 2, whole, blob.look) for blob, kinds, whole in judged
    )
    return [_grown_up(it, view.crop.square) for it in sightings]


def stretches_in(view: SeenCrop) -> Iterator[Sighting]:
    """The decoder loses a thin wall after a few squares, so walls are traced from the cells themselves."""
    crop, side = view.crop, CELLS * DOTS_PER_CELL
    chances = cv2.resize(view.kinds[..., numbers_of(WALLS)].sum(axis=-1), (side, side), interpolation=cv2.INTER_CUBIC)
    contours, _ = cv2.findContours(
        (chances > LEAST_WALL_CHANCE).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )
    rings = [(it[:, 0] + 0.5) * crop.side / side + (crop.left, crop.top) for it in contours]
    # A ring within another is a hole in it.
    walls = reduce(shapely.symmetric_difference, (polygon(tuple(it.tolist())) for it in rings), polygon(()))
    cell = crop.side / CELLS
    own = shapely.box(*crop.core).buffer(cell, join_style="mitre").intersection(shapely.box(*crop.whole))
    for piece in pieces_of(walls.simplify(cell / 5).buffer(0).intersection(own)):
        cells = shapely.contains_xy(piece, view.centres[..., 0], view.centres[..., 1])
        if piece.area > SMALLEST_STRETCH * crop.square**2 and cells.any():
            kinds, look = view.kinds[cells].mean(axis=0), view.looks[cells].mean(axis=0)
            yield Sighting(piece, kinds, min(1, float(kinds[numbers_of(WALLS)].sum())), look, is_stretch=True)


def _stands_out(measures: Measures, sighting: Sighting) -> bool:
    """A large, crisp and solid outline is worth a question even if the heads have seen nothing like it."""
    is_crisp = min(measures.quality, measures.stability, measures.solidity) > 0.85 and measures.hollowness < 0.1
    is_whole = measures.cut < 0.05 and measures.off_picture < 0.5
    return is_crisp and is_whole and measures.log_area > np.log(LARGE_AREA) and sighting.chance_of(["floor"]) < 0.85


def _distinct(sightings: Sequence[Sighting]) -> list[Sighting]:
    """Returns those that are not too unlikely. Of several with nearly the same bounds it keeps the best."""
    boxes = [
        (left, top, right - left, bottom - top) for left, top, right, bottom in (it.shape.bounds for it in sightings)
    ]
    kept = cv2.dnn.NMSBoxes(boxes, [it.confidence for it in sightings], LEAST_CONFIDENCE, SAME_BOUNDS)
    return [sightings[it] for it in kept]


def _grown_up(sighting: Sighting, square: float) -> Sighting:
    """A bush and a tree look alike from above, so a very wide bush is taken for a tree."""
    is_wide = 2 * thickness_of(sighting.shape) > WIDEST_BUSH * square
    if not (sighting.likeliest() == "bush" and is_wide and sighting.chance_of(["tree"]) > 0.15):
        return sighting
    kinds = sighting.kinds.copy()
    kinds[numbers_of(("bush", "tree"))] = kinds[numbers_of(("tree", "bush"))]
    return replace(sighting, kinds=kinds)


def _by_crown(sighting: Sighting, crop: Crop) -> list[Sighting]:
    """Returns foliage as a sighting for each crown, and anything else as it is."""
    foliage, square = sighting.shape, crop.square
    if sighting.likeliest() != "tree" or foliage.area < SMALLEST_CROWN * square**2:
        return [sighting]
    crowns = [it.intersection(foliage) for it in crowns_of(foliage, square, crop.whole)]
    if len(crowns) < 2 or shapely.union_all(crowns).area < LEAST_IN_CROWNS * foliage.area:
        return [sighting]
    return [replace(sighting, shape=max(pieces_of(it), key=lambda piece: piece.area)) for it in crowns if it.area]
