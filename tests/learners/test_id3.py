"""ID3 against the naive learner and against scikit-learn."""

import naive
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier
from tables import nodes_of, random_table

from id3tree import ID3Classifier, gain_table


def assert_same_tree(model, expected):
    pairs = [(model.root_, expected)]
    for node, naive_node in pairs:
        counts = {label: count for label, count in node.counts.items() if count}
        assert counts == pytest.approx(dict(naive.counts(naive_node["examples"])))
        children = [child for child in node.children if any(child.counts.values())]
        assert len(children) == len(naive_node["children"])
        if children:
            assert node.feature == naive_node["split"]["name"]
            assert node.threshold == pytest.approx(naive_node["split"]["threshold"])
            assert node.gain == pytest.approx(naive_node["split"]["gain"], abs=1e-9)
            pairs.extend(zip(children, naive_node["children"], strict=True))


def random_options(seed):
    rng = np.random.default_rng(seed)
    choices = {
        "criterion": ["gain", "gain", "gain_ratio", "gini", "error"],
        "missing": ["branch", "fractional"],
        "max_depth": [None, None, 3],
        "max_leaf_nodes": [None, None, 5, 11],
        "min_samples_leaf": [None, None, 3, 8],
        "min_gain": [0, 0, 0.1],
        "class_weight": [None, None, {"k0": 3, "k1": 0.5}],
    }
    return {name: values[rng.integers(len(values))] for name, values in choices.items()}


def check(seed, weighted=True, **shape):
    X, y, weights = random_table(seed, **shape)
    weights = weights if weighted else np.ones(len(y))
    options = random_options(seed)
    model = ID3Classifier(**options).fit(X, y, weights)
    assert_same_tree(model, naive.learn(X, y, weights, **options))


@pytest.mark.parametrize("seed", range(120))
def test_equals_the_naive_learner(seed):
    check(seed, weighted=seed % 2)


@pytest.mark.parametrize("seed", range(200, 220))
def test_equals_the_naive_learner_uncompiled(seed, uncompiled):
    check(seed, weighted=seed % 2)


@pytest.mark.parametrize("seed", range(300, 316))
def test_skipping_blocks_of_cuts_loses_nothing(seed):
    check(seed, weighted=seed % 2, n_rows=400, n_numbers=1, n_categories=1)


@pytest.mark.parametrize(("n_classes", "weighted"), [(2, False), (2, True), (7, False), (7, True)])
def test_makes_the_splits_of_scikit_learn(n_classes, weighted):
    X, y = make_classification(20_000, 8, n_informative=6, n_classes=n_classes, random_state=1)
    X = X.astype(np.float32)
    weights = np.random.default_rng(0).uniform(0.5, 3, len(y)) if weighted else None
    ours = ID3Classifier(max_leaf_nodes=60).fit(X, y, weights)
    theirs = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=60).fit(X, y, weights)
    assert pd.factorize(ours.apply(X))[0].tolist() == pd.factorize(theirs.apply(X))[0].tolist()
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-9)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)
    assert ours.get_depth() == theirs.get_depth()


@pytest.mark.parametrize("criterion", ["gain", "gini", "error"])
@pytest.mark.parametrize("seed", range(15))
def test_a_binary_split_is_the_best_of_all_groupings(criterion, seed):
    X, y, weights = random_table(seed, n_numbers=1, n_categories=3)
    options = {"criterion": criterion, "splits": "binary"}
    scores = gain_table(X, y, sample_weight=weights, **options)["score"]
    for name in X:
        expected = naive.learn(X[[name]], y, weights, max_depth=1, **options)["split"]
        assert scores[name] == pytest.approx(expected["merit"], abs=1e-9)
    model = ID3Classifier(**options).fit(X, y, weights)
    assert {len(node.children) for node in nodes_of(model)} == {0, 2}
    assert model.score(X, y) == ID3Classifier().fit(X, y, weights).score(X, y)


def test_thresholds_that_all_leave_the_error_halve_the_rows():
    X = np.arange(1024.0)[:, None]
    y = np.arange(1024) % 8 == 3
    model = ID3Classifier(criterion="error").fit(X, y)
    assert (model.root_.threshold, model.score(X, y)) == (511.5, 1)
    assert model.get_depth() <= 11
    sheet = " ".join(str(model.explain(X, y)).split())
    assert "nearest the middle" in sheet and "≤ 511.5 0.0000 best" in sheet
