"""What the heads learn from: the cells and the blobs of a labelled map, each with the right answer."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.ops import polylabel

from oslona_bridge.finding.candidates import overlap
from oslona_bridge.finding.crops import CROP_PIXELS, Zoom, crops_of
from oslona_bridge.finding.model import prompting
from oslona_bridge.finding.model.blobs import Blob, View
from oslona_bridge.finding.model.embedding_cache import EmbeddingCache
from oslona_bridge.finding.model.features import features_of
from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.heads import KINDS, Head
from oslona_bridge.finding.model.sam import Sam
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape, pieces_of, rings_of
from training.labelled_maps import LabelledMap

CELLS_OF_EACH_ANSWER = 600
RIGHT_OVERLAP = 0.55
WRONG_OVERLAP = 0.4
CLICKED_OVERLAP = 0.65


@dataclass(frozen=True, slots=True)
class Examples:
    """Each array has a row for each example."""

    features: Floats
    answers: Floats
    weights: Floats

    @staticmethod
    def joined(parts: Sequence["Examples"]) -> "Examples":
        return Examples(*(np.concatenate([getattr(it, name) for it in parts]) for name in Examples.__slots__))


def views_of(labelled: LabelledMap, cache: EmbeddingCache) -> list[View]:
    views = []
    for zoom in Zoom:
        for crop in crops_of(labelled.picture.bounds, labelled.square, zoom):
            pixels = np.frombuffer(crop.pixels_of(labelled.picture), np.uint8).reshape(CROP_PIXELS, CROP_PIXELS, 3)
            views.append(View(crop, pixels, cache.embedding_of(pixels)))
    return views


def cell_examples(labelled: LabelledMap, views: Sequence[View]) -> Examples:
    """Returns some cells on cover and some off it. A barrel's few cells count nearly as much as a canopy's many."""
    cells = np.concatenate([view.embedding.cells[prompting.in_core(view.crop) > 0] for view in views])
    centres = np.concatenate([prompting.cell_centres(view.crop)[prompting.in_core(view.crop) > 0] for view in views])
    worth = np.zeros(len(cells))
    for thing in labelled.things:
        squares = max(0.3, thing.shape.area / labelled.square**2)
        worth = np.maximum(worth, shapely.contains_xy(thing.shape, centres) / squares**0.7)
    chance = np.random.default_rng(0)
    rows = np.concatenate(
        [chance.choice(len(cells), CELLS_OF_EACH_ANSWER, p=it / it.sum()) for it in (worth, worth == 0) if it.any()]
    )
    return Examples(cells[rows], (worth[rows] > 0).astype(np.float32), np.ones(len(rows), np.float32))


def swept_blobs(sam: Sam, views: Sequence[View], heat: dict[Zoom, Head]) -> list[Blob]:
    return [
        blob
        for view in views
        for blob in prompting.sweep(sam, view, heat[view.crop.zoom].chances(view.embedding.cells))
    ]


def cover_examples(labelled: LabelledMap, blobs: Sequence[Blob]) -> Examples:
    """A blob is right if it is one whole object. Near misses count for little, and so does each of many repeats."""
    best = _overlaps(labelled, blobs).max(axis=1, initial=0)
    clear = np.where((best >= RIGHT_OVERLAP) | (best < WRONG_OVERLAP), 1, 0.2)
    weights = clear / _repeats(blobs) ** 0.7
    return Examples(features_of(blobs), (best >= RIGHT_OVERLAP).astype(np.float32), weights.astype(np.float32))


def kind_examples(labelled: LabelledMap, blobs: Sequence[Blob]) -> Examples:
    """Returns the blobs that are objects, each with its kind's number. Every object counts the same."""
    overlaps = _overlaps(labelled, blobs)
    rows, owners = np.nonzero(overlaps >= RIGHT_OVERLAP)
    kinds = np.array([KINDS.index(it.kind) for it in labelled.things], np.float32)
    return Examples(features_of(blobs)[rows], kinds[owners], (1 / np.bincount(owners)[owners]).astype(np.float32))


def click_examples(sam: Sam, labelled: LabelledMap, views: Sequence[View]) -> list[Examples]:
    """Returns the blobs of a click in the middle of each object, and of one a little off it."""
    clicks, chance = [], random.Random(0)
    for thing in labelled.things:
        for point in _clicks_on(thing.shape, chance):
            if blobs := prompting.clicked(sam, [it for it in views if it.crop.core.holds(*point)], point):
                answers = np.array([overlap(it.shape, thing.shape) >= CLICKED_OVERLAP for it in blobs], np.float32)
                clicks.append(Examples(features_of(blobs), answers, np.ones_like(answers)))
    return clicks


def _clicks_on(shape: Shape, chance: random.Random) -> list[Point]:
    middle = polylabel(shapely.Polygon(next(rings_of(max(pieces_of(shape), key=lambda it: it.area)))), 1)
    rim = shape.boundary.interpolate(chance.random(), normalized=True)
    aside = shapely.LineString([middle, rim]).interpolate(chance.uniform(0.2, 0.6), normalized=True)
    return [(it.x, it.y) for it in (middle, aside) if shape.contains(it)]


def _overlaps(labelled: LabelledMap, blobs: Sequence[Blob]) -> Floats:
    """Returns a row for each blob, and a column for each object."""
    overlaps = np.zeros((len(blobs), len(labelled.things)), np.float32)
    index = shapely.STRtree([it.shape for it in labelled.things])
    for row, blob in enumerate(blobs):
        for column in index.query(blob.shape):
            overlaps[row, column] = overlap(blob.shape, labelled.things[column].shape)
    return overlaps


def _repeats(blobs: Sequence[Blob]) -> Floats:
    """Returns for each blob how many have nearly its bounds, itself included."""
    bounds = shapely.bounds([it.shape for it in blobs])
    corners, ends = bounds[:, :2], bounds[:, 2:]
    shared = (np.minimum(ends[:, None], ends) - np.maximum(corners[:, None], corners)).clip(0).prod(axis=-1)
    areas = (ends - corners).prod(axis=-1)
    return np.asarray((shared / (areas[:, None] + areas - shared) > 0.8).sum(axis=1), np.float32)
