"""Finding the objects that look like an example, however they are turned."""

from collections.abc import Iterator, Sequence
from math import log

import numpy as np
import shapely

from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.finding.candidates import TRUNK_RADII, Candidate, Likeness, candidate_of, few_cornered, tree_of
from oslona_bridge.finding.model import prompting
from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.sam import CELLS, Sam
from oslona_bridge.finding.model.views import SeenCrop
from oslona_rules.geometry.shapes import Shape, box_sides, polygon

LEAST_ALIKE = 0.6
"""A twin's look has at least this cosine with the example's, after what it loses for another size."""
LOSS_FOR_SIZE = 0.3
"""A blob loses this much for each factor of e by which its length or its width differs from the example's."""
LEAST_ALIKE_CELL = 0.4


def likeness_of(views: Sequence[SeenCrop], example: Proposal, clicked: Sequence[Shape]) -> Likeness:
    """`clicked` holds the shapes at the example's middle, best first. A trunk is known by the canopy among them."""
    painted = polygon(example.outline)
    if example.preset in TRUNK_RADII and clicked:
        painted = clicked[0]
    return Likeness(example, painted, {view.crop.zoom: _look_of(view, painted).tolist() for view in views})


def twins_in(sam: Sam, view: SeenCrop, likeness: Likeness) -> Iterator[Candidate]:
    look, square = np.array(likeness.looks[view.crop.zoom], np.float32), view.crop.square
    by_cell = _cosines(view.looks - view.style, look - view.style)
    heat = np.where(by_cell >= LEAST_ALIKE_CELL, by_cell, 0)
    for blob in prompting.sweep(sam, view, heat, prompting.MOST_EFFORT[view.crop.zoom]):
        sides = zip(box_sides(blob.shape), box_sides(likeness.painted), strict=True)
        unlike_in_size = sum(abs(log(own / wanted)) for own, wanted in sides)
        alike = float(_cosines(blob.look - view.style, look - view.style)) - LOSS_FOR_SIZE * unlike_in_size
        if alike >= LEAST_ALIKE and not _is_example(blob.shape, likeness.painted):
            shape, preset = few_cornered(blob.shape, square), likeness.example.preset
            is_tree = preset in TRUNK_RADII
            yield tree_of(shape, alike, square, preset) if is_tree else candidate_of(shape, preset, alike)


def _is_example(shape: Shape, example: Shape) -> bool:
    """Returns whether a shape is the example itself, a part of it, or a group that holds it."""
    return bool(shape.intersection(example).area > min(shape.area, example.area) / 2)


def _look_of(view: SeenCrop, shape: Shape) -> Floats:
    """Returns the mean look of the cells, each weighed by how much of it lies within a shape."""
    centres, half = view.centres.reshape(-1, 2), view.crop.side / CELLS / 2
    cells = shapely.box(*(centres - half).T, *(centres + half).T)
    shares = shapely.area(shapely.intersection(cells, shape)).astype(np.float32)
    return np.asarray(shares @ view.looks.reshape(len(shares), -1) / max(shares.sum(), 1e-6), np.float32)


def _cosines(vectors: Floats, look: Floats) -> Floats:
    return np.asarray(vectors @ look / (np.linalg.norm(vectors, axis=-1) * np.linalg.norm(look) + 1e-6), np.float32)
