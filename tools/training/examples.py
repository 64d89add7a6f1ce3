"""What the heads learn from: the cells and the blobs of a labelled map, each with the right answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from oslona_bridge.finding.crops import Zoom
from oslona_bridge.finding.model import prompting
from oslona_bridge.finding.model.blobs import SeenCrop
from oslona_bridge.finding.model.network import Floats
from tools.training.labelled_maps import LabelledMap
from tools.training.marking import MarkedBlobs

CELLS_OF_EACH_ANSWER = 600
LEAST_FAR_BORDER = 6
"""A thing whose border is shorter than this many squares is left to the near crops."""
RIGHT_OVERLAP = 0.55
WRONG_OVERLAP = 0.4
CLICKED_OVERLAP = 0.65


@dataclass(frozen=True, slots=True)
class Examples:
    """Each array has a row for each example."""

    features: Floats
    answers: NDArray[np.generic]
    weights: Floats

    @staticmethod
    def joined(parts: Sequence["Examples"]) -> "Examples":
        return Examples(*(np.concatenate([getattr(it, name) for it in parts]) for name in Examples.__slots__))


def cell_examples(labelled: LabelledMap, views: Sequence[SeenCrop], zoom: Zoom) -> Examples:
    """Returns some cells on cover and some off it. A barrel's few cells count nearly as much as a canopy's many."""
    views = [it for it in views if it.crop.zoom is zoom]
    cells = np.concatenate([view.cell_features[prompting.in_core(view.crop) > 0] for view in views])
    centres = np.concatenate([prompting.cell_centres(view.crop)[prompting.in_core(view.crop) > 0] for view in views])
    worth = np.zeros(len(cells))
    for thing in labelled.things:
        if zoom is Zoom.NEAR or thing.shape.length >= LEAST_FAR_BORDER * labelled.square:
            squares = max(0.3, thing.shape.area / labelled.square**2)
            worth = np.maximum(worth, shapely.contains_xy(thing.shape, centres) / squares**0.7)
    chance = np.random.default_rng(0)
    rows = np.concatenate(
        [chance.choice(len(cells), CELLS_OF_EACH_ANSWER, p=it / it.sum()) for it in (worth, worth == 0) if it.any()]
    )
    return Examples(cells[rows], worth[rows] > 0, np.ones(len(rows), np.float32))


def cover_examples(blobs: MarkedBlobs, features: Floats) -> Examples:
    """A blob is right if it is one whole object. Near misses count for little, and so does each of many repeats."""
    best = blobs.overlaps.max(axis=1, initial=0)
    right = (best >= RIGHT_OVERLAP) & (blobs.on_cover >= 0.65)
    clear = right | ((best < WRONG_OVERLAP) & (blobs.on_cover < 0.55))
    # A floor that is taken for an object hides all that stands on it, so large mistakes count for more.
    mistake = np.clip(blobs.squares / 3, 1, 2) * np.where(blobs.doubtful > 0.6, 0.6, 1)
    weights = np.where(clear, 1, 0.25) * np.where(right, 1, mistake) / blobs.repeats**0.7
    # Most of the light examples are dropped and the rest made heavier, which fits as well in a third of the time.
    odds = np.minimum(1, weights * np.where(right, 3, 1.5))
    kept = np.random.default_rng(0).random(len(odds)) < odds
    return Examples(features[kept], right[kept], (weights / odds)[kept])


def kind_examples(blobs: MarkedBlobs, features: Floats) -> Examples:
    """Returns the blobs that are objects, each with its kind's number. Every object counts the same."""
    rows, owners = np.nonzero(blobs.overlaps >= RIGHT_OVERLAP)
    return Examples(features[rows], blobs.kinds[owners], (1 / np.bincount(owners)[owners]).astype(np.float32))


def click_examples(blobs: MarkedBlobs, features: Floats) -> Examples:
    """Returns the blobs of each click, with whether each is the thing that was clicked."""
    rows = np.flatnonzero(blobs.clicked >= 0)
    answers = blobs.overlaps[rows, blobs.clicked[rows]] >= CLICKED_OVERLAP
    return Examples(features[rows], answers, np.ones(len(rows), np.float32))
