"""Where the decoder is asked, and the blobs that it answers with."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from oslona_bridge.finding.crops import Crop, Zoom
from oslona_bridge.finding.model.blobs import Blob, SeenCrop, blobs_of
from oslona_bridge.finding.model.heads import Linear
from oslona_bridge.finding.model.network import MASKS, Floats
from oslona_bridge.finding.model.sam import CELL_PIXELS, CELLS, DOTS_PER_CELL, Sam, Window
from oslona_rules.geometry.plane import Bounds, Point, midpoint

WINDOW_CELLS = {Zoom.NEAR: 16, Zoom.FAR: 20}
"""The decoder sees only this many cells each way. That is ten times as quick as the whole crop, and no worse."""
WIDE_WINDOW_CELLS = 32
"""It is asked again with this many about what reaches beyond its window, such as a bar or a fence."""
MOST_EFFORT = {Zoom.NEAR: 230, Zoom.FAR: 280}
"""The decoding of a crop ends after this many prompts in a narrow window, which keeps it shorter than the encoding."""
LEAST_HEAT = 0.1

_EFFORT_OF_A_WIDE_WINDOW = 3
_BESIDE_A_PROMPT = 0.15
_WITHIN_A_BLOB = 0.7


def cell_centres(crop: Crop) -> Floats:
    """Returns the canvas pixel in the middle of each cell, by row and column."""
    steps = (np.arange(CELLS, dtype=np.float32) + 0.5) * crop.side / CELLS
    return np.stack(np.meshgrid(crop.left + steps, crop.top + steps), axis=-1)


def in_core(crop: Crop) -> Floats:
    """Returns 1 for each cell that the crop answers for, and 0 for the others."""
    centres = cell_centres(crop)
    return np.asarray(((centres >= crop.core[:2]) & (centres < crop.core[2:])).all(axis=-1), np.float32)


def searched(sam: Sam, view: SeenCrop, heat: Linear) -> list[Blob]:
    """Returns the blobs where cover may be. The root of the heat takes the sweep on into cells that are only warm."""
    return list(sweep(sam, view, np.sqrt(heat.chances(view.cell_features))))


def sweep(sam: Sam, view: SeenCrop, heat: Floats) -> Iterator[Blob]:
    """Yields the blobs at the hottest cells. What has been asked about cools, so that the prompts spread out."""
    heat, effort = heat * in_core(view.crop), 0
    while effort < MOST_EFFORT[view.crop.zoom]:
        row, column = divmod(int(heat.argmax()), CELLS)
        if heat[row, column] < LEAST_HEAT:
            return
        heat[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2] *= _BESIDE_A_PROMPT
        heat[row, column] = 0
        blobs = _blobs_at(sam, view, ((column + 0.5) * CELL_PIXELS, (row + 0.5) * CELL_PIXELS))
        effort += 1 + _EFFORT_OF_A_WIDE_WINDOW * any(it.window.side == WIDE_WINDOW_CELLS for it in blobs)
        if blobs:
            best, middle = max(blobs, key=lambda it: it.measures.quality), DOTS_PER_CELL // 2
            best.window.of(heat)[best.dots[middle::DOTS_PER_CELL, middle::DOTS_PER_CELL] > 0] *= _WITHIN_A_BLOB
            yield from blobs


def clicked(sam: Sam, views: Sequence[SeenCrop], point: Point) -> list[Blob]:
    """Returns the blobs at a canvas pixel, in each of the views."""
    return [blob for view in views for blob in _blobs_at(sam, view, view.crop.to_crop(*point))]


def boxed(sam: Sam, view: SeenCrop, box: Bounds) -> Blob | None:
    """Returns the blob that fills a box of canvas pixels, if the model sees one."""
    first, last = view.crop.to_crop(box.left, box.top), view.crop.to_crop(box.right, box.bottom)
    in_crop = Bounds(*first, *last)
    spanned = max(in_crop.right - in_crop.left, in_crop.bottom - in_crop.top) / CELL_PIXELS
    window = Window.around(midpoint(first, last), min(CELLS, ceil(spanned) + WINDOW_CELLS[Zoom.NEAR]))
    return next(blobs_of(view, sam.masks(view.embedding, in_crop, window), range(1)), None)


def _blobs_at(sam: Sam, view: SeenCrop, in_crop: Point) -> list[Blob]:
    window = Window.around(in_crop, WINDOW_CELLS[view.crop.zoom])
    blobs = list(blobs_of(view, sam.masks(view.embedding, in_crop, window), range(1, MASKS)))
    if not any(_is_cut_object(it) for it in blobs):
        return blobs
    wide = sam.masks(view.embedding, in_crop, Window.around(in_crop, WIDE_WINDOW_CELLS))
    return [it for it in blobs if not it.measures.cut] + list(blobs_of(view, wide, range(1, MASKS)))


def _is_cut_object(blob: Blob) -> bool:
    """A floor reaches beyond the window too, but it does so along much of its border."""
    return 0 < blob.measures.cut < 0.2 and blob.measures.quality > 0.6 and blob.measures.stability > 0.6
