"""What the heads that judge blobs learn from: the blobs of a survey, each with its right answer and its weight."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from oslona_bridge.finding.model.blobs import Measures, Scaled
from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.heads import FITS
from oslona_bridge.finding.sightings import COVER, KINDS, WALLS, numbers_of
from tools.training.fitting import Examples
from tools.training.surveys import Click, Swept

RIGHT_OVERLAP = 0.55
NEAR_OVERLAP = 0.4
PAINTED_WEIGHT = 0.5
"""An example from a map that Oslona has painted counts this much beside one from a real map."""
SPREAD_OF_SCALES = 0.3

_COLUMNS = (*Measures._fields, *Scaled._fields)
_GROWTH = {
    "log_area": 2,
    "log_width": 1,
    "log_length": 1,
    "log_thickness": 1,
    "log_scale": 0.7,
    "log_true_area": 0.6,
    "log_true_width": 0.3,
}
"""How much each column grows with the logarithm of a map's scale, of which `scale_of` notices only a part."""


def whole_examples(blobs: Swept, weight: float) -> Examples:
    """A blob is right if it is one whole thing. Near misses count for little, and so does each of many repeats."""
    fits_cover = np.isin(blobs.fitted_kind, numbers_of(COVER))
    right = fits_cover & (blobs.overlap >= RIGHT_OVERLAP) & (blobs.shares[:, numbers_of(COVER)].sum(axis=1) >= 0.65)
    # A floor that is taken for a thing hides all that stands on it, so large mistakes count for more.
    squares = np.exp(blobs.rows[:, _COLUMNS.index("log_area")])
    mistake = np.clip(squares / 3, 1, 2) * np.clip(blobs.shares.sum(axis=1), 0.15, 1)
    weights = np.where(right, 1.5, np.where(fits_cover & (blobs.overlap > NEAR_OVERLAP), 0.25, mistake))
    return _examples(blobs, right.astype(np.intp), weights * weight)


def kind_examples(blobs: Swept, weight: float) -> Examples:
    """A whole thing counts most, but less if its map has dozens of the kind. A piece of a wall or a roof counts too."""
    is_thing = blobs.overlap >= 0.5
    kinds = np.where(is_thing, blobs.fitted_kind, blobs.shares.argmax(axis=1))
    counts = np.bincount(kinds[is_thing], 1 / blobs.repeats[is_thing], len(KINDS))
    of_thing = 2 * np.sqrt(25 / np.maximum(25, counts[kinds]))
    of_piece = np.where(np.isin(kinds, numbers_of(("floor", "building", *WALLS))), 0.3, 0.1)
    return _examples(blobs, kinds, np.where(is_thing, of_thing, of_piece * (blobs.shares.max(axis=1) >= 0.6)) * weight)


def click_examples(clicks: Sequence[Click], weight: float) -> list[Examples]:
    return [
        Examples(it.rows, np.digitize(it.overlaps, FITS), np.full(len(it.rows), weight, np.float32)) for it in clicks
    ]


def _examples(blobs: Swept, answers: NDArray[np.intp], weights: NDArray[np.float64]) -> Examples:
    return Examples(_rescaled(blobs.rows), answers, (weights / blobs.repeats**0.7).astype(np.float32)).thinned(0.6)


def _rescaled(rows: Floats) -> Floats:
    """Returns each row as from a map of another scale, since one artist's chair is as large as another's table."""
    chance, rows = np.random.default_rng(0), rows.copy()
    log_scales = chance.normal(0, SPREAD_OF_SCALES, len(rows))
    for column, growth in _GROWTH.items():
        rows[:, _COLUMNS.index(column)] += growth * log_scales
    rows[:, _COLUMNS.index("log_dots")] += chance.normal(0, 2 * SPREAD_OF_SCALES, len(rows))
    return rows
