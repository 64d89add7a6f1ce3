"""From examples to a head."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from oslona_bridge.finding.model.graph import Floats
from oslona_bridge.finding.model.heads import Perceptron

NETWORKS = 3
HIDDEN = 128


@dataclass(frozen=True, slots=True)
class Examples:
    """Each array has a row for each example."""

    features: NDArray[np.floating[Any]]
    answers: NDArray[np.generic]
    weights: Floats

    @staticmethod
    def joined(parts: Sequence["Examples"]) -> "Examples":
        return Examples(*(np.concatenate([getattr(it, name) for it in parts]) for name in Examples.__slots__))

    def thinned(self, kept_at_weight: float) -> "Examples":
        """Drops most of the lighter examples and makes the rest heavier, which fits as well in far less time."""
        odds = np.minimum(1, self.weights / kept_at_weight)
        kept = np.random.default_rng(0).random(len(odds)) < odds
        return Examples(self.features[kept], self.answers[kept], self.weights[kept] / odds[kept])


def principal_components(rows: Floats, count: int) -> Floats:
    """Returns the projection of rows on the directions in which they vary most. It evens those out by half."""
    spread = rows.std(axis=0) + 1e-6
    standard = (rows - rows.mean(axis=0)) / spread
    variances, directions = np.linalg.eigh(standard.T @ standard / len(rows))
    return np.asarray((directions / np.abs(variances) ** 0.25)[:, ::-1][:, :count] / spread[:, None] / 1.5, np.float32)


def fitted_perceptron(examples: Examples, answers: int, scales: Floats, restraint: float, rounds: int) -> Perceptron:
    """Returns the mean of a few networks, each of which is stopped before it learns its examples by heart.

    Each feature is multiplied by its scale first, and one of a larger scale may weigh more.
    """
    mean = examples.features.mean(axis=0, dtype=np.float32)
    features, networks = np.asarray((examples.features - mean) * scales, np.float32), []
    for seed in range(NETWORKS):
        network = MLPClassifier((HIDDEN,), alpha=restraint, batch_size=256, random_state=seed)
        for _ in range(rounds):
            network.partial_fit(features, examples.answers, examples.weights, classes=np.arange(answers))
        networks.append(network)
    first = np.hstack([it.coefs_[0] for it in networks]) * scales[:, None]
    arrays = [
        first,
        np.concatenate([it.intercepts_[0] for it in networks]) - mean @ first,
        np.vstack([it.coefs_[1] for it in networks]) / NETWORKS,
        np.mean([it.intercepts_[1] for it in networks], axis=0),
    ]
    if answers == 2:
        # For two answers scikit-learn scores only the second.
        arrays[2:] = (np.concatenate([np.zeros_like(it), it], axis=-1) for it in arrays[2:])
    return Perceptron(*(np.asarray(it, np.float32) for it in arrays))
