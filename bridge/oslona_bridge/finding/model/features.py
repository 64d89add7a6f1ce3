"""Blobs as the rows of numbers that the heads take. Training and searching both come through here."""

from collections.abc import Sequence

import numpy as np

from oslona_bridge.finding.model.blobs import Blob
from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.heads import Linear

EMBEDDED = 3 * 256 + 768
"""This many columns at the end of a row come from the model's embeddings. Those before them are plain measures."""


def features_of(blobs: Sequence[Blob]) -> Floats:
    """Returns a row for each blob. There must be at least one."""
    return np.stack([_row(blob) for blob in blobs])


def condensed(features: Floats, gist: Linear) -> Floats:
    """Returns the rows with the gist of their embeddings in place of the embeddings."""
    return np.hstack([features[:, :-EMBEDDED], gist.scores(features[:, -EMBEDDED:])])


def _row(blob: Blob) -> Floats:
    measures = blob.measures
    # With the squares of its sizes, a linear head can prefer a size that is neither small nor large.
    sizes = np.array([measures.log_area, measures.log_width, measures.log_length, measures.log_thickness])
    return np.concatenate([measures, sizes**2, blob.inside, blob.around, blob.token, blob.traits], dtype=np.float32)
