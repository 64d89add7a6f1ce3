"""From examples to a head."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from oslona_bridge.finding.model.heads import Head
from training.examples import Examples

PLAIN_FREEDOM = 10
"""A plain measure may weigh this many times as much as one channel of an embedding, of which there are so many."""
NEVER = -100
"""This is the score of an answer that no example has."""


def fitted(examples: Examples, freedom: float, embedded: int, answers: int = 2) -> Head:
    """Returns a logistic regression. With less `freedom` its weights are smaller, and it learns less by heart.

    The last `embedded` features are channels of embeddings. With more than two `answers`, each gets a column.
    """
    mean, spread = examples.features.mean(axis=0), examples.features.std(axis=0) + 1e-6
    spread[:-embedded] /= PLAIN_FREEDOM
    model = LogisticRegression(C=freedom, tol=1e-3, max_iter=300)
    model.fit((examples.features - mean) / spread, examples.answers, examples.weights)
    weights = (model.coef_ / spread).T
    matrix = np.vstack([weights, model.intercept_ - mean @ weights]).astype(np.float32)
    if answers == 2:
        return Head(matrix)
    every = np.zeros((len(matrix), answers), np.float32)
    every[-1] = NEVER
    # A model of two answers has one column, which scores the second against the first.
    every[:, model.classes_.astype(int)] = matrix if len(model.classes_) > 2 else np.hstack([0 * matrix, matrix])
    return Head(every)
