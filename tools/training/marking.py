"""The blobs of a survey, compared with the map's labels."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from oslona_bridge.finding.model.heads import KINDS, features_of
from oslona_bridge.finding.model.network import Floats
from tools.training.labelled_maps import LabelledMap
from tools.training.surveys import Survey


@dataclass(frozen=True, slots=True)
class MarkedBlobs:
    """Each array but `kinds` has a row for each blob."""

    features: Floats
    overlaps: Floats
    """For each thing, the area that it shares with the blob, as a share of the area that they cover together."""
    on_cover: Floats
    """The share of the blob that lies on things."""
    doubtful: Floats
    """The share of the blob that lies on seats, walls and the like."""
    squares: Floats
    repeats: Floats
    """How many blobs have nearly its bounds, itself included."""
    clicked: NDArray[np.intp]
    """The number of the thing whose click gave the blob, or -1 for a blob of the sweep."""
    kinds: NDArray[np.intp]
    """For each thing, its number among KINDS."""


def marked(labelled: LabelledMap, survey: Survey) -> MarkedBlobs:
    blobs = survey.swept + [blob for click in survey.clicks for blob in click.blobs]
    clicked = [labelled.things.index(click.meant) for click in survey.clicks for _ in click.blobs]
    shapes = np.array([it.shape.simplify(0.015 * labelled.square) for it in blobs])
    things, areas = np.array([it.shape for it in labelled.things], object), shapely.area(shapes)
    rows, columns = shapely.STRtree(things).query(shapes)
    shared = np.zeros((len(shapes), len(things)))
    shared[rows, columns] = shapely.area(shapely.intersection(shapes[rows], things[columns]))
    return MarkedBlobs(
        features=features_of(blobs),
        overlaps=np.asarray(shared / (areas[:, None] + shapely.area(things) - shared), np.float32),
        on_cover=shared.sum(axis=1) / areas,
        doubtful=np.asarray(shapely.area(shapely.intersection(shapes, labelled.doubtful)) / areas, np.float32),
        squares=np.asarray(areas / labelled.square**2, np.float32),
        repeats=_repeats(shapely.bounds([it.shape for it in blobs])),
        clicked=np.array([-1] * len(survey.swept) + clicked),
        kinds=np.array([KINDS.index(it.kind) for it in labelled.things], np.intp),
    )


def _repeats(bounds: NDArray[np.float64]) -> Floats:
    corners, ends = bounds[:, :2], bounds[:, 2:]
    shared = (np.minimum(ends[:, None], ends) - np.maximum(corners[:, None], corners)).clip(0).prod(axis=-1)
    areas = (ends - corners).prod(axis=-1)
    return np.asarray((shared / (areas[:, None] + areas - shared) > 0.8).sum(axis=1), np.float32)
