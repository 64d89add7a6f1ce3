"""Where the decoder is asked, and the blobs that it answers with."""

from collections.abc import Iterator
from math import ceil

import cv2
import numpy as np
from numpy.typing import NDArray

from oslona_bridge.finding.crops import Zoom
from oslona_bridge.finding.model.blobs import Blob, blobs_of
from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.sam import CELL_PIXELS, CELLS, DOTS_PER_CELL, Sam, Window
from oslona_bridge.finding.model.sam_graphs import MASKS
from oslona_bridge.finding.model.views import SeenCrop
from oslona_bridge.finding.sightings import COVER, numbers_of
from oslona_rules.geometry.plane import Bounds, Point, midpoint

NARROW, WIDE = 16, 32
"""The decoder sees only so many cells each way. The narrow window is ten times as quick as the whole crop."""
WINDOWS = {Zoom.NEAR: (NARROW, WIDE), Zoom.FAR: (NARROW, WIDE, CELLS)}
"""The decoder is asked again in the next of these about what reaches beyond its window, such as a bar or a roof."""
MOST_EFFORT = {Zoom.NEAR: 230, Zoom.FAR: 420}
"""The decoding of a crop ends after about this many prompts in a narrow window, or their worth in wider ones."""
EFFORT_ON_PATCHES = 0.25
"""At most this share of that goes to boxes around patches of one kind."""
LEAST_HEAT = 0.15

_ALIKE = (
    ("building", "tent"),
    ("stone",),
    ("tree", "bush"),
    ("furniture", "tall_furniture", "pillar"),
    ("low_wall", "palisade"),
)
_FEWEST_CELLS_OF_A_PATCH = 10
_BESIDE_A_PROMPT = 0.15
_WITHIN_A_BLOB = 0.55


def searched(sam: Sam, view: SeenCrop) -> list[Blob]:
    """Returns the blobs where cover may be."""
    blobs: list[Blob] = []
    allowed, effort = MOST_EFFORT[view.crop.zoom], 0.0
    for box in _patches(view):
        if effort < EFFORT_ON_PATCHES * allowed:
            blobs += _blobs_in(sam, view, box)
            effort += _effort_of(_window_around(box).side)
    # A chair or a wall may be cover that the cells mistook, and the root takes the sweep on into what is only warm.
    chances = view.kinds[..., numbers_of(COVER)].sum(axis=-1) + 0.3 * view.kinds[
        ..., numbers_of(("clutter", "wall"))
    ].sum(axis=-1)
    return [*blobs, *sweep(sam, view, np.sqrt(chances), allowed - effort)]


def sweep(sam: Sam, view: SeenCrop, heat: Floats, allowed: float) -> Iterator[Blob]:
    """Yields the blobs at the hottest cells. What has been asked about cools, so that the prompts spread out."""
    heat = heat * view.within(view.crop.core)
    widened = {side: np.zeros((CELLS, CELLS), np.uint8) for side in WINDOWS[view.crop.zoom]}
    while allowed > 0:
        row, column = divmod(int(heat.argmax()), CELLS)
        if heat[row, column] < LEAST_HEAT:
            return
        heat[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2] *= _BESIDE_A_PROMPT
        heat[row, column] = 0
        blobs: list[Blob] = []
        for side, asked in widened.items():
            # Wide windows are dear, so one thing gets only a few of them.
            if side > NARROW and (asked[row, column] > 1 or not any(map(_is_cut_object, blobs))):
                break
            wider = _blobs_at(sam, view, ((column + 0.5) * CELL_PIXELS, (row + 0.5) * CELL_PIXELS), side)
            if wider:
                best = max(wider, key=lambda it: it.measures.quality)
                best.window.of(asked)[_cells_of(best)] += 1
            blobs = [it for it in blobs if not it.measures.cut] + wider
            allowed -= _effort_of(side)
        if blobs:
            best = max(blobs, key=lambda it: it.measures.quality)
            best.window.of(heat)[_cells_of(best)] *= _WITHIN_A_BLOB
            yield from blobs


def clicked(sam: Sam, view: SeenCrop, point: Point) -> list[Blob]:
    """Returns the blobs at a canvas pixel, from ever wider windows for as long as something may reach beyond them.

    Within a wide crown or roof, a narrow window shows only leaves and tiles. Its cells then tell that there is more.
    """
    in_crop, blobs = view.crop.to_crop(*point), list[Blob]()
    for side in (NARROW, WIDE, CELLS):
        blobs = [it for it in blobs if not it.measures.cut] + _blobs_at(sam, view, in_crop, side)
        is_filled = Window.around(in_crop, side).of(view.kinds)[..., numbers_of(COVER)].sum(axis=-1).mean() > 0.35
        is_worth_it = side < WINDOWS[view.crop.zoom][-1] and (is_filled or any(it.measures.cut for it in blobs))
        if not (is_worth_it or any(map(_is_cut_object, blobs))):
            break
    return blobs


def boxed(sam: Sam, view: SeenCrop, box: Bounds) -> Blob | None:
    """Returns the blob that fills a box of canvas pixels, if the model sees one."""
    in_crop = Bounds(*view.crop.to_crop(box.left, box.top), *view.crop.to_crop(box.right, box.bottom))
    return next(_blobs_in(sam, view, in_crop), None)


def _patches(view: SeenCrop) -> list[Bounds]:
    """Returns the box around each patch of cells of one kind, in the crop's pixels, the largest first.

    A point makes the decoder outline one slope of a roof, where a box makes it outline the house.
    """
    found: list[tuple[int, Bounds]] = []
    core = view.within(view.crop.core)
    for kinds in _ALIKE:
        marked = (view.kinds[..., numbers_of(kinds)].sum(axis=-1) > 0.4).astype(np.uint8)
        _, numbers, boxes, _ = cv2.connectedComponentsWithStats(marked, connectivity=4)
        for number, (left, top, width, height, cells) in enumerate(boxes.tolist()[1:], 1):
            if cells >= _FEWEST_CELLS_OF_A_PATCH and core[numbers == number].mean() > 0.3:
                found.append((cells, Bounds(*(it * CELL_PIXELS for it in (left, top, left + width, top + height)))))
    return [box for _, box in sorted(found, reverse=True)]


def _blobs_at(sam: Sam, view: SeenCrop, in_crop: Point, side: int) -> list[Blob]:
    return list(blobs_of(view, sam.masks(view.embedding, in_crop, Window.around(in_crop, side)), range(1, MASKS)))


def _blobs_in(sam: Sam, view: SeenCrop, in_crop: Bounds) -> Iterator[Blob]:
    return blobs_of(view, sam.masks(view.embedding, in_crop, _window_around(in_crop)), range(1))


def _window_around(box: Bounds) -> Window:
    spanned = max(box.right - box.left, box.bottom - box.top) / CELL_PIXELS
    return Window.around(midpoint(box[:2], box[2:]), min(CELLS, ceil(spanned) + NARROW // 2))


def _effort_of(side: int) -> float:
    return 0.25 + 0.75 * (side / NARROW) ** 2


def _cells_of(blob: Blob) -> NDArray[np.bool_]:
    """Returns which cells of its window a blob lies on."""
    middle = DOTS_PER_CELL // 2
    return np.asarray(blob.dots[middle::DOTS_PER_CELL, middle::DOTS_PER_CELL] > 0)


def _is_cut_object(blob: Blob) -> bool:
    """A floor reaches beyond the window too, but along much of its border, and its cells are taken for floor."""
    is_cover = blob.kinds_within[numbers_of(COVER)].sum() > 0.5
    return bool(blob.measures.cut and blob.measures.quality > 0.6 and (is_cover or blob.measures.cut < 0.2))
