"""All that the model says about one labelled map. Gathering it is slow, and fitting heads to it is quick."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.ops import polylabel

from oslona_bridge.finding.crops import CROP_PIXELS, Zoom, crops_of
from oslona_bridge.finding.model import prompting
from oslona_bridge.finding.model.blobs import Blob, SeenCrop
from oslona_bridge.finding.model.heads import Linear
from oslona_bridge.finding.model.sam import EmbeddingCache, Sam
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape, pieces_of, rings_of
from tools.training.labelled_maps import LabelledMap, Thing


@dataclass(frozen=True, slots=True)
class Click:
    meant: Thing
    blobs: list[Blob]


@dataclass(frozen=True, slots=True)
class Survey:
    swept: list[Blob]
    """What a search of the map comes upon."""
    clicks: list[Click]


def views_of(labelled: LabelledMap, cache: EmbeddingCache) -> list[SeenCrop]:
    views = []
    for zoom in Zoom:
        for crop in crops_of(labelled.picture.bounds, labelled.square, zoom):
            pixels = np.frombuffer(crop.pixels_of(labelled.picture), np.uint8).reshape(CROP_PIXELS, CROP_PIXELS, 3)
            views.append(SeenCrop(crop, pixels, cache.embedding_of(pixels)))
    return views


def survey_of(
    sam: Sam, labelled: LabelledMap, views: Sequence[SeenCrop], heat: Mapping[Zoom, Linear], aside: bool
) -> Survey:
    """Each thing is clicked in its middle. With `aside` it is also clicked a little off that."""
    swept = [blob for view in views for blob in prompting.searched(sam, view, heat[view.crop.zoom])]
    chance = random.Random(0)
    clicks = [
        Click(thing, prompting.clicked(sam, [it for it in views if it.crop.core.holds(*point)], point))
        for thing in labelled.things
        for point in _clicks_on(thing.shape, chance)[: 1 + aside]
    ]
    return Survey(swept, [it for it in clicks if it.blobs])


def _clicks_on(shape: Shape, chance: random.Random) -> list[Point]:
    middle = polylabel(shapely.Polygon(next(rings_of(max(pieces_of(shape), key=lambda it: it.area)))), 1)
    rim = shape.boundary.interpolate(chance.random(), normalized=True)
    aside = shapely.LineString([middle, rim]).interpolate(chance.uniform(0.2, 0.6), normalized=True)
    return [(it.x, it.y) for it in (middle, aside) if shape.contains(it)]
