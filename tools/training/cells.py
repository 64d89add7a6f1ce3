"""What the head that judges cells learns from: a sample of each labelled map's cells."""

from collections.abc import Iterable, Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from oslona_bridge.finding.crops import Crop, CropPixels, Zoom, crops_of
from oslona_bridge.finding.model.cache import EmbeddingCache
from oslona_bridge.finding.model.sam import CELLS
from oslona_bridge.finding.model.views import EmbeddedCrop
from oslona_bridge.finding.sightings import COVER, KINDS
from tools.training.fitting import Examples
from tools.training.labelled_maps import LabelledMap

FLOOR_CELLS = 260
"""About this many are taken from a crop."""
CELLS_OF_A_SMALL_THING = 6


def embedded_crops(labelled: LabelledMap, cache: EmbeddingCache, *, is_painted: bool) -> Iterator[EmbeddedCrop]:
    """A map that Oslona has painted is seen as one crop, so that the same time shows the heads more manners."""
    whole, square = labelled.picture.bounds, labelled.square
    crops = [crop for zoom in Zoom for crop in crops_of(whole, square, zoom)]
    if is_painted:
        crops = [Crop(Zoom.NEAR if len(crops) == len(Zoom) else Zoom.FAR, 0, 0, whole.right, square, whole, whole)]
    return (EmbeddedCrop.of(CropPixels(crop, crop.pixels_of(labelled.picture)), cache) for crop in crops)


def cell_examples(labelled: LabelledMap, views: Iterable[EmbeddedCrop]) -> Examples:
    """Returns cells, less their crop's style, each with its kind's number."""
    chance, parts = np.random.default_rng(0), []
    for view in views:
        features = view.cell_features()
        answers, odds = _answers_and_odds(labelled, view)
        taken = chance.random(odds.shape) < odds
        rows = (features[taken] - view.style_of(features)).astype(np.float16)
        parts.append(Examples(rows, answers[taken], np.ones(len(rows), np.float32)))
    return Examples.joined(parts)


def _answers_and_odds(labelled: LabelledMap, view: EmbeddedCrop) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Returns each cell's kind, and the odds of taking it. A barrel's few cells count nearly as a crown's many do."""
    cell, painted = view.crop.side / CELLS, view.within(view.crop.whole)
    answers, odds = np.zeros((CELLS, CELLS), np.intp), np.zeros((CELLS, CELLS))
    x, y = view.centres.transpose(2, 0, 1)
    is_floor = painted & ~shapely.contains_xy(labelled.doubtful, x, y)
    for thing in sorted(labelled.things, key=lambda it: (it.kind != "wall", -it.shape.area)):
        # What is thinner than a cell is widened, or it would fall between their middles.
        widened = thing.shape.buffer(max(0, 0.45 * cell - thing.shape.area / thing.shape.length))
        on_it = shapely.contains_xy(widened, x, y)
        answers[on_it] = thing.number
        odds[on_it] = min(1, CELLS_OF_A_SMALL_THING / max(1, on_it.sum())) ** 0.5 * (
            0.8 if KINDS[thing.number] in COVER else 0.5
        )
        is_floor &= ~on_it & ~shapely.contains_xy(thing.shape.buffer(0.25 * cell), x, y)
    # The floor that is most unlike the rest teaches most: rugs, stairs and ponds.
    cells = view.embedding.cells
    oddness = np.linalg.norm(cells - cells[is_floor].mean(axis=0), axis=-1) ** 3 * is_floor
    return answers, (odds + oddness / oddness.sum() * FLOOR_CELLS * painted.mean()) * painted
