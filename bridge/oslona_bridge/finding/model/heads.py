"""The small models that Oslona trains itself to judge blobs, and the rows of numbers that they take.

`python -m tools.training` writes heads.npz, and docs/finding-model.md credits the maps that it learnt from.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from oslona_bridge.finding.model.blobs import Blob
from oslona_bridge.finding.model.network import Floats
from oslona_bridge.storage.whole_files import written_whole

SHIPPED = Path(__file__).with_name("heads.npz")
KINDS = ("furniture", "boulder", "bush", "tree", "pillar", "low_wall")
"""Each is a preset, but for a tree, whose preset depends on its size."""

EMBEDDED = 3 * 256 + 768
"""This many columns at the end of a row come from the model's embeddings. Those before them are plain measures."""


class Linear(NamedTuple):
    """A linear model, with a column for each thing that it scores."""

    weights: Floats
    biases: Floats

    def scores(self, features: Floats) -> Floats:
        return np.asarray(features @ self.weights + self.biases, np.float32)

    def chances(self, features: Floats) -> Floats:
        """Returns the first column's scores as chances from 0 to 1."""
        return chances_of(self.scores(features)[..., 0])


class Forest(NamedTuple):
    """Boosted decision trees, whose leaves add up to a score. Each array but `roots` has an entry for each node."""

    roots: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: Floats
    lower: NDArray[np.int32]
    """The next node for a feature that is at most the threshold. A leaf leads to itself both ways."""
    higher: NDArray[np.int32]
    value: Floats

    def scores(self, features: Floats) -> Floats:
        """Walks every row down every tree at once."""
        nodes = np.tile(self.roots, (len(features), 1))
        while (self.lower[nodes] != nodes).any():
            is_low = np.take_along_axis(features, self.feature[nodes], axis=1) <= self.threshold[nodes]
            nodes = np.where(is_low, self.lower[nodes], self.higher[nodes])
        return np.asarray(self.value[nodes].sum(axis=1), np.float32)


def chances_of(scores: Floats) -> Floats:
    """This is the logistic function, in a form that never overflows."""
    return np.asarray((1 + np.tanh(scores / 2)) / 2, np.float32)


@dataclass(frozen=True, slots=True)
class Heads:
    near_heat: Linear
    """From a cell of a near crop to whether it lies on cover. The decoder is asked about the hottest cells."""
    far_heat: Linear
    gist: Linear
    """From a blob's embeddings to their principal components. The heads below take those and its measures."""
    cover: Forest
    """From a blob to whether it is one whole thing that gives cover."""
    meant: Linear
    """From the blobs of one click to which of them was meant."""
    kind: Linear
    """From a blob to a score for each of KINDS."""

    @staticmethod
    def load(file: Path) -> "Heads":
        with np.load(file) as stored:
            kinds = get_type_hints(Heads).items()
            return Heads(*(kind(*(stored[f"{head}.{part}"] for part in kind._fields)) for head, kind in kinds))

    def save(self, file: Path) -> None:
        heads = {field.name: getattr(self, field.name)._asdict() for field in fields(self)}
        arrays = {f"{head}.{part}": array for head, parts in heads.items() for part, array in parts.items()}
        with written_whole(file) as partial, partial.open("wb") as opened:
            np.savez_compressed(opened, allow_pickle=False, **arrays)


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
