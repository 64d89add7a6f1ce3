"""The blobs that a search and some clicks give on a labelled map, each compared with the labels."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from oslona_bridge.finding.model import prompting
from oslona_bridge.finding.model.blobs import click_rows_of, rows_of, scale_of
from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.sam import Sam
from oslona_bridge.finding.model.views import SeenCrop
from oslona_bridge.finding.sightings import COVER, KINDS
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape
from tools.training.labelled_maps import LabelledMap


@dataclass(frozen=True, slots=True)
class Swept:
    """Each array has a row for each blob of a search."""

    rows: Floats
    overlap: Floats
    """With the thing that it fits best: the area that they share, as a share of the area that they cover together."""
    fitted_kind: NDArray[np.intp]
    """The number of that thing's kind."""
    shares: Floats
    """For each of KINDS, the share of the blob that lies on it. What is doubtful counts for none of them."""
    repeats: Floats
    """How many blobs have nearly its bounds, itself included."""


@dataclass(frozen=True, slots=True)
class Click:
    rows: Floats
    overlaps: Floats
    """Each blob's, with the thing that was meant."""


def swept(sam: Sam, labelled: LabelledMap, views: Sequence[SeenCrop]) -> Swept:
    found = [prompting.searched(sam, it) for it in views]
    shapes = np.array([blob.shape for blobs in found for blob in blobs])
    things, areas = np.array([it.shape for it in labelled.things], object), shapely.area(shapes)
    kinds = np.array([it.number for it in labelled.things], np.intp)
    blob, thing = shapely.STRtree(things).query(shapes)
    shared = np.zeros((len(shapes), len(things)))
    shared[blob, thing] = shapely.area(shapely.intersection(shapes[blob], things[thing]))
    # The first column is for a blob that fits nothing.
    overlaps = np.pad(shared / (areas[:, None] + shapely.area(things) - shared), ((0, 0), (1, 0)))
    shares = shared @ np.eye(len(KINDS))[kinds] / areas[:, None]
    doubtful = shapely.area(shapely.intersection(shapes, labelled.doubtful)) / areas
    shares[:, KINDS.index("floor")] = np.maximum(0, 1 - shares.sum(axis=1) - doubtful)
    rows = [rows_of(view, blobs, scale_of(blobs)) for view, blobs in zip(views, found, strict=True) if blobs]
    return Swept(
        rows=np.concatenate(rows),
        overlap=overlaps.max(axis=1).astype(np.float32),
        fitted_kind=np.pad(kinds, (1, 0))[overlaps.argmax(axis=1)],
        shares=np.minimum(1, shares).astype(np.float32),
        repeats=_repeats(shapely.bounds(shapes)),
    )


def clicks_on(sam: Sam, labelled: LabelledMap, views: Sequence[SeenCrop], most: int) -> list[Click]:
    """At `most` so many of the things are clicked."""
    chance, clicks = random.Random(0), []
    things = [it for it in labelled.things if KINDS[it.number] in COVER]
    for thing in chance.sample(things, min(len(things), most)):
        point = _click_on(thing.shape, chance)
        found = [(it, prompting.clicked(sam, it, point)) for it in views if it.crop.core.holds(*point)]
        if blobs := [blob for _, own in found for blob in own]:
            rows = np.concatenate([rows_of(view, own, 1) for view, own in found if own])
            shared = shapely.area(shapely.intersection([it.shape for it in blobs], thing.shape))
            overlaps = shared / (shapely.area([it.shape for it in blobs]) + thing.shape.area - shared)
            clicks.append(Click(click_rows_of(blobs, rows, point), overlaps.astype(np.float32)))
    return clicks


def _click_on(shape: Shape, chance: random.Random) -> Point:
    """Returns a point in the middle of a shape, or somewhat off it."""
    middle = shapely.Point(shapely.get_coordinates(shapely.maximum_inscribed_circle([shape], 1))[0])
    rim = shape.boundary.interpolate(chance.random(), normalized=True)
    aside = shapely.LineString([middle, rim]).interpolate(0.6 * chance.random() ** 2, normalized=True)
    click = aside if shape.contains(aside) else middle
    return click.x, click.y


def _repeats(bounds: NDArray[np.float64]) -> Floats:
    boxes = np.array([shapely.box(*it) for it in bounds])
    one, other = shapely.STRtree(boxes).query(boxes)
    shared = (np.minimum(bounds[one, 2:], bounds[other, 2:]) - np.maximum(bounds[one, :2], bounds[other, :2])).prod(
        axis=1
    )
    areas = shapely.area(boxes)
    return np.bincount(one, shared / (areas[one] + areas[other] - shared) > 0.8).astype(np.float32)
