"""From examples to a head."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from oslona_bridge.finding.model.heads import Forest, Linear
from oslona_bridge.finding.model.network import Floats
from tools.training.examples import Examples

PLAIN_FREEDOM = 10
"""A plain measure may weigh this many times as much as one channel of an embedding, of which there are so many."""


def fitted_linear(examples: Examples, freedom: float, embedded: int) -> Linear:
    """Returns a logistic regression. With less `freedom` its weights are smaller, and it learns less by heart.

    The last `embedded` features come from embeddings. With more than two answers, each gets a column.
    """
    mean, spread = examples.features.mean(axis=0), examples.features.std(axis=0) + 1e-6
    spread[:-embedded] /= PLAIN_FREEDOM
    model = LogisticRegression(C=freedom, tol=1e-3, max_iter=300)
    model.fit((examples.features - mean) / spread, examples.answers, examples.weights)
    weights = (model.coef_ / spread).T
    return Linear(weights.astype(np.float32), (model.intercept_ - mean @ weights).astype(np.float32))


def principal_components(rows: Floats, count: int) -> Linear:
    """Returns the projection of standardised rows on the directions in which they vary most."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    standard = (rows - mean) / spread
    _, directions = np.linalg.eigh(standard.T @ standard / len(rows))
    weights = (directions[:, ::-1][:, :count] / spread[:, None]).astype(np.float32)
    return Linear(weights, -mean @ weights)


def fitted_forest(examples: Examples) -> Forest:
    """Returns boosted trees as plain arrays, so that a GM's computer needs no scikit-learn."""
    model = HistGradientBoostingClassifier(
        max_iter=130, max_leaf_nodes=15, max_features=0.3, max_bins=48, early_stopping=False, random_state=0
    ).fit(examples.features, examples.answers, sample_weight=examples.weights)
    # scikit-learn offers no public view of these trees, so the copy is checked against the model below.
    trees = [predictor.nodes for (predictor,) in model._predictors]
    sizes = [len(it) for it in trees]
    nodes, roots = np.concatenate(trees), np.cumsum([0, *sizes[:-1]], dtype=np.int32)
    lower, higher = (
        np.where(nodes["is_leaf"], np.arange(len(nodes)), nodes[side] + np.repeat(roots, sizes)).astype(np.int32)
        for side in ("left", "right")
    )
    values = (nodes["value"] + model._baseline_prediction.item() / len(trees)).astype(np.float32)
    thresholds = nodes["num_threshold"].astype(np.float32)
    forest = Forest(roots, nodes["feature_idx"].astype(np.int32), thresholds, lower, higher, values)
    sample = examples.features[::50]
    if np.abs(forest.scores(sample) - model.decision_function(sample)).mean() > 0.01:
        raise SystemExit("This version of scikit-learn keeps its trees in another form.")
    return forest
