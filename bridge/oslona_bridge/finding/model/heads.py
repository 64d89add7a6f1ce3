"""The small models that Oslona trains itself, on top of the published ones.

`python -m tools.training` writes heads.npz, and docs/finding-model.md credits the maps that it learnt from.
"""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple, get_type_hints

import numpy as np

from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.storage.whole_files import written_whole

SHIPPED = Path(__file__).with_name("heads.npz")
FITS = (0.3, 0.6, 0.8)
"""Each is the area that two outlines share, as a share of the area that they cover together."""


class Linear(NamedTuple):
    """A linear model, with a column for each thing that it scores."""

    weights: Floats
    biases: Floats

    def scores(self, features: Floats) -> Floats:
        return np.asarray(features @ self.weights + self.biases, np.float32)


class Perceptron(NamedTuple):
    """A network of one hidden layer, which chooses among several answers."""

    hidden_weights: Floats
    hidden_biases: Floats
    weights: Floats
    biases: Floats

    def chances(self, features: Floats) -> Floats:
        """Returns a column for each answer. They add up to 1."""
        scores = np.maximum(0, features @ self.hidden_weights + self.hidden_biases) @ self.weights + self.biases
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True), np.float32)


@dataclass(frozen=True, slots=True)
class Heads:
    look: Linear
    """From all that the models make of a cell to its look, which is the principal components of that."""
    cell: Perceptron
    """From a cell's look to the chance of each of KINDS. The decoder is asked where that is not bare floor."""
    kind: Perceptron
    """From a blob to the chance of each of KINDS."""
    whole: Perceptron
    """From a blob to whether it is one whole thing that gives cover: no, or yes."""
    meant: Perceptron
    """From each blob of one click to how well it fits what was meant: in which of the ranges between FITS."""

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
