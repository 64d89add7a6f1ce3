"""The small models that Oslona trains itself.

`python -m training` writes heads.npz, and docs/finding-model.md credits the maps that it learnt from.
"""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from oslona_bridge.finding.model.graph import Floats

SHIPPED = Path(__file__).with_name("heads.npz")
KINDS = ("furniture", "boulder", "bush", "tree", "pillar", "low_wall")
"""Each is a preset, but for a tree, whose preset depends on its size."""


@dataclass(frozen=True, slots=True)
class Head:
    """A linear model. Its last row holds the biases, and it has a column for each thing that it scores."""

    matrix: Floats

    def __call__(self, features: Floats) -> Floats:
        return np.asarray(features @ self.matrix[:-1] + self.matrix[-1], np.float32)

    def chances(self, features: Floats) -> Floats:
        """Returns the first column's scores as chances from 0 to 1."""
        return np.asarray((1 + np.tanh(self(features)[..., 0] / 2)) / 2, np.float32)


@dataclass(frozen=True, slots=True)
class Heads:
    near_heat: Head
    """From a cell of a near crop to whether it lies on cover. The decoder is asked about the hottest cells."""
    far_heat: Head
    cover: Head
    """From a blob to whether it is one whole thing that gives cover."""
    meant: Head
    """From the blobs of one click to which of them was meant."""
    kind: Head
    """From a blob to a score for each of KINDS."""

    @staticmethod
    def load(file: Path = SHIPPED) -> "Heads":
        with np.load(file) as stored:
            return Heads(*(Head(stored[field.name]) for field in fields(Heads)))

    def save(self, file: Path) -> None:
        np.savez(file, allow_pickle=False, **{field.name: getattr(self, field.name).matrix for field in fields(self)})
