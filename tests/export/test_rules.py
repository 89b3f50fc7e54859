"""`rules()`: merged conditions that are exact, with their rows and confidence."""

import numpy as np
import pandas as pd
import pytest
from tables import random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.tree.conditions import paths


def test_the_tennis_rules_are_the_textbook_ones():
    rules = ID3Classifier().fit(*datasets.load_play_tennis()).rules()
    assert rules[["rule", "prediction", "rows"]].to_numpy().tolist() == [
        ["outlook = overcast", "yes", 4],
        ["outlook = rainy and windy = False", "yes", 3],
        ["outlook = rainy and windy = True", "no", 2],
        ["outlook = sunny and humidity = high", "no", 3],
        ["outlook = sunny and humidity = normal", "yes", 2],
    ]
    assert (rules["confidence"] == 1).all()


def test_rows_and_confidence_add_up_to_the_titanic_figures():
    X, y = datasets.load_titanic()
    model = ID3Classifier().fit(X, y)
    rules = model.rules()
    assert rules["rows"].sum() == 2201
    assert rules["rows"] @ rules["confidence"] == pytest.approx(1740)
    assert (rules.loc[model.apply(X), "prediction"] == model.predict(X)).all()


def test_tests_of_one_column_are_merged_and_mention_missing_only_if_training_met_it():
    X = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, 7, 8, 9, None]})
    rules = ID3Classifier().fit(X[:9], list("aabbbbccc")).rules()
    assert rules["rule"].tolist() == ["x ≤ 2.5", "2.5 < x ≤ 6.5", "x > 6.5"]
    rules = ID3Classifier().fit(X, list("aabbbbcccb")).rules()
    assert rules["rule"].tolist() == ["x ≤ 2.5", "2.5 < x ≤ 6.5 or missing", "x > 6.5"]


def test_an_other_branch_has_a_rule_that_rests_on_its_parent():
    X = pd.DataFrame({"a": list("pppqqqqq"), "b": list("xxyxxyzz")})
    rules = ID3Classifier().fit(X, [0, 0, 1, 2, 2, 2, 2, 2]).rules().set_index("rule")
    other = rules.loc["a = p and b = z"]
    assert other[["prediction", "rows", "confidence"]].tolist() == [0, 0, pytest.approx(2 / 3)]


def test_a_bare_leaf_is_one_rule():
    rules = ID3Classifier().fit([[1], [2]], [True, True]).rules()
    assert rules[["rule", "prediction", "rows"]].to_numpy().tolist() == [["all rows", True, 2]]


def passes(condition, cell):
    if pd.isna(cell):
        return condition.missing
    if condition.feature.is_category:
        return (condition.feature.codes.get(cell) in condition.codes) != condition.rest
    return condition.low < cell <= condition.high


@pytest.mark.parametrize("learner", [ID3Classifier, C45Classifier, CompactTreeClassifier])
@pytest.mark.parametrize("seed", range(5))
def test_a_row_that_ends_in_a_leaf_passes_that_rule_alone(learner, seed):
    X, y, _ = random_table(seed, 120)
    model, rng = learner().fit(X, y), np.random.default_rng(seed)
    rules, tree = model.rules(), model._tree
    leaves = {node: path for node, path in paths(tree) if node in rules.index}
    new = X.apply(rng.permutation).mask(rng.random(X.shape) < 0.1)
    ends, shares = model.apply(new), model.predict_proba(new)
    for row, end, share in zip(new.to_dict("records"), ends, shares, strict=True):
        passed = [
            n for n, path in leaves.items() if all(passes(c, row[c.feature.name]) for c in path)
        ]
        assert passed == [end] * (end in leaves)
        assert not passed or rules.loc[end, "probability"] == pytest.approx(share.max())


def test_a_truth_value_is_named_and_not_denied():
    X = pd.DataFrame({"auto": [True] * 30 + [False] * 20})
    rules = CompactTreeClassifier().fit(X, X["auto"]).rules()["rule"]
    assert rules.tolist() == ["auto = False", "auto = True"]


def test_a_rule_names_the_values_that_training_saw():
    X = pd.DataFrame({"auto": pd.array([True] * 30 + [None] * 20, "boolean")})
    rules = CompactTreeClassifier().fit(X, X["auto"].isna()).rules()["rule"]
    assert rules.tolist() == ["auto = True", "auto is missing"]
