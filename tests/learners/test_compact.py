from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, cross_validate
from tables import OUTSIDE, needs_outside_data, nodes_of, random_table

import id3tree
from id3tree import CompactTreeClassifier, ID3Classifier, datasets, information_gain
from id3tree.data.folds import DistinctRows
from id3tree.data.table import make_table
from id3tree.engine.runner import Engine


def test_finds_a_simple_rule_under_noise():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(100, size=(3000, 6)), columns=list("abcdef"))
    y = ((X["a"] > 30) & (X["b"] > 40)) ^ (rng.random(3000) < 0.15)
    model = CompactTreeClassifier().fit(X, y)
    assert {node.feature: node.threshold for node in nodes_of(model) if node.children} == {
        "a": 30,
        "b": 40,
    }
    assert model.get_n_leaves() == 3


@pytest.mark.parametrize("share", [0.5, 0.03])
def test_finds_nothing_in_noise(share):
    rng = np.random.default_rng(1)
    model = CompactTreeClassifier().fit(rng.normal(size=(2000, 10)), rng.random(2000) < share)
    assert (model.get_n_leaves(), model.objective_) == (1, "accuracy")


def test_is_sensible_on_fourteen_rows(either_way):
    X, y = datasets.load_play_tennis()
    model = CompactTreeClassifier().fit(X, y)
    assert 2 <= model.get_n_leaves() <= 5
    assert model.score(X, y) > 0.8
    assert model.predict_proba(X).max() < 0.95


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("seed", range(5))
def test_no_other_grouping_gains_more(n_classes, seed):
    rng = np.random.default_rng(seed)
    codes = rng.integers(7, size=900)
    shares = rng.dirichlet(np.full(n_classes, 0.6), size=7)
    y = [rng.choice(n_classes, p=shares[code]) for code in codes]
    model = CompactTreeClassifier(max_depth=1, objective="log_loss", categorical_features="all")
    groups = [group for size in (1, 2, 3) for group in combinations(range(7), size)]
    best = max(information_gain(y, given=np.isin(codes, group)) for group in groups)
    assert model.fit(codes[:, None], y).root_.gain == pytest.approx(best)


def test_groups_many_values_for_many_classes():
    codes = np.arange(4000) % 40
    model = CompactTreeClassifier(categorical_features="all").fit(codes[:, None], codes % 5)
    assert (model.get_n_leaves(), model.score(codes[:, None], codes % 5)) == (5, 1)


def test_ordered_categories_stay_in_order():
    sizes = pd.Categorical(["S", "M", "L", "XL"] * 30, ["S", "M", "L", "XL"], ordered=True)
    X, y = pd.DataFrame({"size": sizes}), sizes == "M"
    conditions = {node.condition for node in nodes_of(CompactTreeClassifier().fit(X, y))}
    assert conditions == {"all rows", "size = S or M", "size = L or XL", "size = S", "size = M"}


def test_a_new_value_takes_the_heavier_branch():
    model = CompactTreeClassifier().fit(pd.DataFrame({"c": list("abbcc") * 9}), list("xyyyy") * 9)
    assert model.predict(pd.DataFrame({"c": ["new", None, "a"]})).tolist() == ["y", "y", "x"]


def test_picks_the_roundest_threshold():
    model = CompactTreeClassifier().fit([[47.31], [53.8]] * 20, [0, 1] * 20)
    assert model.root_.threshold == 50


def test_many_noisy_classes_are_not_memorised():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(8000, 6))
    y = pd.qcut(X[:, 0] + rng.normal(0, 0.3, 8000), 200, labels=False)
    assert 10 < CompactTreeClassifier().fit(X, y).get_n_leaves() < 300


def test_a_rare_class_is_sized_by_log_loss():
    rng = np.random.default_rng(2)
    X = pd.DataFrame({"port": rng.choice(list("abcde"), 8000), "bytes": rng.random(8000)})
    y = rng.random(8000) < np.where(X["port"] == "a", 0.07, 0.008)
    model = CompactTreeClassifier().fit(X, y)
    assert (model.root_.feature, model.objective_) == ("port", "log_loss")
    assert model.positive_ is True
    assert "they differ in their rate of True" in model.to_text()
    assert CompactTreeClassifier(objective="accuracy").fit(X, y).get_n_leaves() == 1
    weighted = CompactTreeClassifier(class_weight="balanced").fit(X, y)
    assert weighted.predict(X)[X["port"] == "a"].mean() > 0.9


@pytest.mark.parametrize("seed", range(8))
def test_every_split_changes_an_answer_and_the_budget_holds(seed):
    X, y, w = random_table(seed, n_rows=500)
    model = CompactTreeClassifier(max_leaf_nodes=7, objective="accuracy").fit(X, y, w)
    assert model.get_n_leaves() <= 7
    answers = {}
    for node in reversed(nodes_of(model)):
        answers[node.id] = set().union(*(answers[c.id] for c in node.children)) or {node.prediction}
        assert len(answers[node.id]) > 1 or not node.children


def test_the_search_looks_past_the_top_gain_and_says_why():
    rng = np.random.default_rng(3)
    X = pd.DataFrame(rng.random((800, 2)) < 0.5, columns=["a", "b"])
    y = X["a"] ^ X["b"]
    X["hint"] = y ^ (rng.random(800) < 0.3)
    assert ID3Classifier().fit(X, y).root_.feature == "hint"
    model = CompactTreeClassifier(max_leaf_nodes=4).fit(X, y)
    assert model.score(X, y) == 1
    assert "Gain looks one step ahead" in " ".join(str(model.explain(X, y)).split())


def test_folds_are_stratified_over_the_counts():
    X, y = datasets.load_titanic()
    table = make_table(X, y)
    folds = list(DistinctRows(table, Engine(0)).folds(5))
    held_out = np.array([table.take(*test).totals for _, test in folds])
    assert held_out.sum(axis=0).tolist() == [1490, 711]
    assert np.ptp(held_out, axis=0).max() <= 1
    assert all(learn.weights.sum() + test.weights.sum() == 2201 for learn, test in folds)


@pytest.mark.slow
@needs_outside_data
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_more_accurate_than_c50_with_far_fewer_leaves():
    accuracies, leaves = [], []
    for path in sorted([*OUTSIDE.glob("uci/*"), *OUTSIDE.glob("more/*")]):
        X = id3tree.read_table(path, quiet=True)
        y = X.pop("target" if "target" in X else X.columns[-1]).astype(str)
        folds = StratifiedKFold(10, shuffle=True, random_state=0)
        result = cross_validate(CompactTreeClassifier(), X, y, cv=folds, return_estimator=True)
        accuracies.append(result["test_score"].mean())
        leaves.append(np.mean([model.get_n_leaves() for model in result["estimator"]]))
    assert np.mean(accuracies) >= 0.831
    assert np.exp(np.log(leaves).mean()) <= 14.5


def sizes(cells):
    return pd.DataFrame({"size": pd.Categorical(cells, ["S", "M", "L", "XL"], ordered=True)})


def test_an_ordered_category_with_shared_rows():
    X, y = sizes([*"S" * 30, *"M" * 40, *"L" * 30, None]), [*"a" * 30, *"b" * 40, *"a" * 31]
    model = CompactTreeClassifier(missing="fractional").fit(X, y)
    assert model.predict(sizes([*"SML"])).tolist() == [*"aba"]


def test_a_level_that_no_row_has_stays_with_its_neighbours():
    X, y = sizes([*"S" * 60, *"L" * 10]), [*"a" * 60, *"b" * 10]
    model = CompactTreeClassifier().fit(X, y)
    assert model.predict(sizes(["XL"])).tolist() == ["b"]
    assert "L or XL" in str(model.explain(X, y))


@pytest.mark.parametrize("missing", ["branch", "fractional"])
@pytest.mark.parametrize("seed", range(10))
def test_an_ordered_root_gains_what_its_two_groups_do(seed, missing):
    X, y, _ = random_table(seed, n_rows=200, n_numbers=0, n_categories=1, gaps=0.3)
    X["c0"] = pd.Categorical(X["c0"], list("abcdef"), ordered=True)
    model = CompactTreeClassifier(missing=missing, objective="log_loss", max_leaf_nodes=2)
    root = model.fit(X, y).root_
    # A shared row ends at the root, and counts only in the weight that the gain is spread over.
    ends = model.apply(X)
    known = ends > 0
    expected = information_gain(y[known], given=ends[known]) * known.mean() if root.children else 0
    assert (root.gain or 0) == pytest.approx(expected)
