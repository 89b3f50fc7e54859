"""Growing a crowded level in parts."""

import tracemalloc

import numpy as np
import pytest
from tables import random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier
from id3tree.learners import backlog


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "model",
    [
        C45Classifier(),
        ID3Classifier(missing="fractional", max_depth=6),
        ID3Classifier(missing="fractional", max_depth=4, start="c0"),
        CompactTreeClassifier(missing="fractional"),
    ],
    ids=repr,
)
def test_the_tree_is_the_same_however_many_nodes_wait(model, seed, monkeypatch):
    X, y, w = random_table(seed, n_rows=400)
    X = X.mask(np.random.default_rng(seed).random(X.shape) < 0.2)
    expected, taken, take = model.fit(X, y, w).to_text(), [], backlog.Backlog.take
    monkeypatch.setattr(backlog, "FEW_CELLS", 0)
    monkeypatch.setattr(backlog, "MOST_GROWTH", 0.3)
    monkeypatch.setattr(backlog.Backlog, "take", lambda *args: taken.append(1) or take(*args))
    assert model.fit(X, y, w).to_text() == expected
    assert taken


def test_shared_rows_do_not_multiply_the_memory(monkeypatch):
    monkeypatch.setattr(backlog, "FEW_CELLS", 0)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 20))
    y = X[:, :5].sum(axis=1) > 0
    X[rng.random(X.shape) < 0.2] = np.nan
    tracemalloc.start()
    C45Classifier().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * X.nbytes
