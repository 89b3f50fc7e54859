"""The scores, against scikit-learn's and SciPy's."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from tables import random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.data.folds import DistinctRows
from id3tree.data.table import make_table
from id3tree.engine.runner import Engine

every_learner = pytest.mark.parametrize(
    "learner", [ID3Classifier, C45Classifier, CompactTreeClassifier]
)


@every_learner
@pytest.mark.parametrize("seed", range(6))
def test_the_figures_are_scikit_learns(learner, seed):
    X, y, w = random_table(seed, 700, n_classes=2 + seed % 2, gaps=0.3)
    model = learner(costs={"k0": 3}).fit(X[:400], y[:400])
    X, y, w = X[400:], y[400:], w[400:]
    found, answers, shares = (
        model.evaluate(X, y, sample_weight=w),
        model.predict(X),
        model.predict_proba(X),
    )
    scores = shares[:, 1] if seed % 2 == 0 else shares
    assert found.accuracy == pytest.approx(metrics.accuracy_score(y, answers, sample_weight=w))
    assert found.log_loss == pytest.approx(metrics.log_loss(y, shares, sample_weight=w))
    assert found.auc == pytest.approx(
        metrics.roc_auc_score(y, scores, sample_weight=w, multi_class="ovr"), abs=1e-3
    )
    assert found.cost == pytest.approx(
        np.average((y != answers) * np.where(y == "k0", 3, 1), weights=w)
    )
    assert found.confusion.to_numpy() == pytest.approx(
        metrics.confusion_matrix(y, answers, sample_weight=w)
    )
    *figures, _, rows = metrics.precision_recall_fscore_support(
        y, answers, sample_weight=w, zero_division=0
    )
    assert pytest.approx(np.array([*figures, rows])) == found.by_class.to_numpy().T
    assert found.segments["rows"].sum() == pytest.approx(w.sum())


def test_segments():
    X, y = datasets.load_titanic()
    model = CompactTreeClassifier(positive="Yes").fit(X[::2], y[::2])
    X, y = X[1::2], y[1::2]
    found, by_leaf = model.evaluate(X, y), (y == "Yes").groupby(model.apply(X))
    segments = found.segments
    assert segments["training_rate"].is_monotonic_decreasing
    assert segments.index.tolist() == model.rules().index.tolist()
    for node, row in segments.iterrows():
        hits, rows = by_leaf.sum()[node], by_leaf.size()[node]
        interval = binomtest(hits, rows).proportion_ci(method="wilson")
        expected = [rows, hits / rows, *interval, hits / rows / (y == "Yes").mean()]
        assert row[["rows", "rate", "low", "high", "lift"]].tolist() == pytest.approx(expected)
    assert segments["captured"].iloc[-1] == pytest.approx(1)
    assert found.gains.iloc[[0, -1]].to_numpy() == pytest.approx(np.array([[0, 0], [1, 1]]))
    assert segments["lift"].iloc[1] * 0.9 < found.lift <= segments["lift"].max()
    assert str(found).startswith("Test AUC") and "95% interval" in found._repr_html_()


def test_drift_and_classes_that_are_missed_or_new_are_named():
    X, y = datasets.load_titanic()
    model = ID3Classifier().fit(X, y)
    same = model.evaluate(X, y)
    assert same.drift["psi"].iloc[0] == pytest.approx(0) and same.baseline == 1490 / 2201
    assert same.sentences()[1:] == ["It misses 62% of Yes."]
    X = X.assign(Class=X["Class"].replace({"Crew": "Staff", "3rd": None}))
    found = model.evaluate(X, y.mask(X["Age"] == "Child", "Unknown"))
    assert found.drift.loc[
        "Class", ["missing", "training_missing", "new"]
    ].tolist() == pytest.approx([706 / 2201, 0, 885 / 2201])
    said = " ".join(found.sentences())
    assert all(part in said for part in ("PSI", "Class is missing in 32%", "no rows of Unknown"))
    assert found.by_class.loc["Unknown"].tolist() == [0, 0, 109]


def test_a_cost_sensitive_tree_is_not_set_against_guessing():
    X, y = datasets.load_titanic()
    found = CompactTreeClassifier(costs={"Yes": 4}).fit(X, y).cross_validate(X, y)
    assert found.accuracy < found.baseline and found.cost < found.baseline_cost
    assert str(found).startswith("Cross-validated cost") and "guessing" not in str(found)
    assert found.headline()[0][0] == "Cost per row"


@every_learner
def test_cross_validation_is_refitting_on_the_folds(learner):
    X, y, _ = random_table(3, 200, gaps=0)
    right = 0
    for training, test in DistinctRows(make_table(X, y), Engine(0)).folds(4):
        model = learner(max_depth=3).fit(X.iloc[training.rows], y[training.rows], training.weights)
        right += test.weights @ (model.predict(X.iloc[test.rows]) == y[test.rows])
    found = learner(max_depth=3).fit(X, y).cross_validate(X, y, folds=4)
    assert (found.accuracy, found.n_folds, found.segments) == (pytest.approx(right / 200), 4, None)


@every_learner
def test_counts_give_what_their_rows_would(learner):
    X, y = datasets.load_titanic()
    counts = X.assign(y=y).value_counts().reset_index()
    model, weighted = learner(positive="Yes").fit(X, y), (counts[X.columns], counts["y"])
    for name in ("evaluate", "cross_validate", "size_table", "stability"):
        by_rows, by_counts = (
            getattr(model, name)(X, y),
            getattr(model, name)(*weighted, sample_weight=counts["count"]),
        )
        assert str(by_rows) == str(by_counts)


@every_learner
def test_the_size_table_has_this_tree_among_smaller_and_larger(learner):
    X, y, _ = random_table(6, 500, n_classes=2)
    model = learner(**{} if learner is C45Classifier else {"max_leaf_nodes": 8}).fit(X, y)
    table = model.size_table(X, y, folds=5)
    ((leaves, own),) = table[table["chosen"]].iterrows()
    assert table.index[0] == 1 < leaves == model.get_n_leaves() < table.index[-1]
    assert own["training_error"] == pytest.approx(1 - model.score(X, y))
    assert own["cv_error"] == pytest.approx(1 - model.cross_validate(X, y, 5).accuracy)
    others = table[~table["chosen"]]
    assert others["alpha"].is_monotonic_decreasing
    assert (
        others["training_error"].iloc[-1] < others["cv_error"].iloc[-1] < others["cv_error"].iloc[0]
    )


def test_stability_tells_a_firm_split_from_a_coin_toss():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((3000, 2)) < 0.5, columns=["strong", "a"])
    X = pd.concat([X.assign(b=rng.random(3000) < 0.5)] * 2, ignore_index=True)
    X.loc[3000:, ["a", "b"]] = X.loc[3000:, ["b", "a"]].to_numpy()
    y = np.tile(rng.random(3000) < (0.5 * X["strong"] + 0.2 * X["a"] + 0.2 * X["b"])[:3000], 2)
    found = ID3Classifier(max_depth=2).fit(X, y).stability(X, y)
    assert found.loc[0].tolist() == ["strong", 1, None]
    assert found.loc[1:, "share"].between(0.3, 0.7).all() and set(found.loc[1:, "rival"]) == {"b"}


def test_a_pruned_tree_is_not_given_another_trees_folds():
    X, y = datasets.load_titanic()
    with pytest.raises(ValueError, match="Use evaluate"):
        ID3Classifier().fit(X, y).prune(X, y).cross_validate(X, y)
