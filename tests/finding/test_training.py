"""Fitting heads, and reading them back as the product does."""

import numpy as np
from threadpoolctl import threadpool_limits

from oslona_bridge.finding.model.heads import Heads
from tools.training.examples import Examples
from tools.training.fitting import fitted_forest, fitted_linear, principal_components


# scikit-learn's threads wait for each other at every tree, which takes very long while other tests hold the cores.
@threadpool_limits.wrap(limits=1)
def test_heads_that_were_fitted_and_saved_judge_new_rows(tmp_path):
    rows = np.random.default_rng(0).normal(5, 3, (3000, 4)).astype(np.float32)
    in_band, is_high = abs(rows[:, 0] - 5) < 2, rows[:, 1] > rows[:, 2]
    seen, weights = rows[:2000], np.ones(2000, np.float32)
    linear = fitted_linear(Examples(seen, is_high[:2000], weights), 1, embedded=2)
    forest = fitted_forest(Examples(seen, in_band[:2000], weights))
    Heads(linear, linear, principal_components(seen, 2), forest, linear, linear).save(tmp_path / "heads.npz")

    heads = Heads.load(tmp_path / "heads.npz")
    assert ((heads.cover.scores(rows) > 0) == in_band)[2000:].mean() > 0.95
    assert ((heads.meant.chances(rows) > 0.5) == is_high)[2000:].mean() > 0.95
    assert np.allclose(heads.gist.scores(seen).mean(axis=0), 0, atol=1e-3)
