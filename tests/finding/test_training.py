"""Fitting heads, and reading them back as the product does."""

import re

import numpy as np
import pytest
from shapely import Polygon, box
from threadpoolctl import threadpool_limits

from oslona_bridge.finding.model.heads import Heads, Linear
from tools.training.fitting import Examples, fitted_perceptron, principal_components
from tools.training.labelled_maps import FREE_LICENCES, OWN_LABELS, Labels, Thing


@threadpool_limits.wrap(limits=1)
def test_heads_that_were_fitted_and_saved_judge_new_rows(tmp_path):
    rows = np.random.default_rng(0).normal(5, 3, (6000, 4)).astype(np.float32)
    in_band, highest = abs(rows[:, 0] - 5) < 2, rows[:, 1:].argmax(axis=1)
    seen, weights, scales = rows[:5000], np.ones(5000, np.float32), np.full(4, 0.5, np.float32)
    of_two = fitted_perceptron(Examples(seen, in_band[:5000].astype(int), weights), 2, scales, 0.01, rounds=15)
    of_three = fitted_perceptron(Examples(seen, highest[:5000], weights), 3, scales, 0.01, rounds=5)
    look = Linear(principal_components(seen, 2), np.zeros(2, np.float32))
    Heads(look, of_three, of_three, of_two, of_two).save(tmp_path / "heads.npz")

    heads = Heads.load(tmp_path / "heads.npz")
    assert (heads.whole.chances(rows).argmax(axis=1) == in_band)[5000:].mean() > 0.95
    assert (heads.kind.chances(rows).argmax(axis=1) == highest)[5000:].mean() > 0.95
    assert abs(np.corrcoef(heads.look.scores(seen).T)[0, 1]) < 1e-3


@pytest.mark.parametrize("file", sorted(OWN_LABELS.iterdir()), ids=lambda it: it.name)
def test_the_project_s_labels_name_a_free_picture_and_known_kinds_within_it(file):
    labels = Labels.model_validate_json(file.read_bytes())
    assert labels.licence in FREE_LICENCES
    assert labels.credit
    assert re.fullmatch(r"[\w-]+/[\w-]+ .+ @[0-9a-f]{10}", labels.source)
    things = [Thing(it.kind, Polygon(it.outline)) for it in labels.objects]
    assert all(it.number > 0 and box(0, 0, *labels.part.box[2:]).covers(it.shape.envelope) for it in things)
