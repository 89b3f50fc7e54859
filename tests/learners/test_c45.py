import re

import numpy as np
import pytest
from tables import OUTSIDE, needs_outside_data, nodes_of, random_table

import id3tree
from id3tree import C45Classifier, datasets
from id3tree.engine.pessimistic import estimated_errors
from id3tree.engine.records import RAISED

# J48 takes numbers less than 1e-5 apart as equal, which changes its tree for glass.
J48_TREES = sorted(path.stem for path in OUTSIDE.glob("j48/*.txt") if path.stem != "glass")


@pytest.mark.parametrize(
    ("n", "errors", "expected"),
    [
        (0, 0, 0),
        (1, 0, 0.75),
        (6, 0, 1.2378),
        (14, 5, 6.7611),
        (100, 10, 12.7496),
        (3, 0.5, 1.5772),
    ],
)
def test_estimated_errors_are_wekas(n, errors, expected):
    assert estimated_errors(n, errors, 0.25, 0.67449) == pytest.approx(expected, abs=1e-4)


def test_contact_lenses_is_pruned_to_four_leaves(either_way):
    X, y = datasets.load_contact_lenses()
    model = C45Classifier().fit(X, y)
    tests = [node.feature for node in nodes_of(model) if node.children]
    assert tests == ["tear-prod-rate", "astigmatism", "spectacle-prescrip"]
    assert model.score(X, y) == pytest.approx(22 / 24)


def test_a_missing_or_new_value_is_shared_among_the_branches():
    model = C45Classifier().fit(*datasets.load_play_tennis())
    rows = [{"outlook": outlook, "humidity": "high", "windy": False} for outlook in (None, "foggy")]
    np.testing.assert_allclose(model.predict_proba(rows), [[5 / 14, 9 / 14]] * 2)
    assert model.apply(rows).tolist() == [0, 0]


def test_a_threshold_is_a_value_of_the_training_set():
    X, y = [[value] for value in (1, 2, 3, 4, 10, 11, 12, 13)], list("aaaabbbb")
    assert C45Classifier().fit(X, y).root_.threshold == 4


def test_lower_confidence_prunes_more():
    X, y, _ = random_table(3, n_rows=600)
    options = [{"pruning": False}, {}, {"confidence": 0.001}]
    unpruned, usual, harsh = (C45Classifier(**each).fit(X, y).get_n_leaves() for each in options)
    assert unpruned > usual > harsh


def test_raised_subtrees_are_counted_again(either_way):
    n_raised = 0
    for seed in range(12):
        X, y, _ = random_table(seed, n_rows=150, n_categories=4)
        model = C45Classifier().fit(X, y)
        n_raised += (model._tree.notes["outcome"] == RAISED).any()
        expected = model.predict_proba(X).sum(axis=0)
        np.testing.assert_allclose(expected, y.value_counts().sort_index())
        for node in nodes_of(model):
            for label in model.classes_ if node.children else ():
                assert sum(c.counts[label] for c in node.children) == pytest.approx(
                    node.counts[label]
                )
    assert n_raised >= 3


def j48_leaves(text):
    """Each leaf that has rows, as its path of tests and its weight."""
    leaves, path = {}, []
    for line in text.splitlines():
        if found := re.fullmatch(r"((?:\|   )*)(.+?) (=|<=|>) (.+?)(?:: .* \(([\d.]+).*\))?", line):
            margin, name, sign, value, weight = found.groups()
            path[len(margin) // 4 :] = [
                (name, sign, value if sign == "=" else round(float(value), 4))
            ]
            if weight and float(weight):
                leaves[tuple(path)] = float(weight)
    return leaves


def our_leaves(model):
    leaves, paths = {}, [(model.root_, ())]
    for node, path in paths:
        for branch, child in enumerate(node.children):
            if node.threshold is None:
                routes = model._tree.routes_of(node.id)
                values = [
                    model._tree.feature(node.id).values[v]
                    for v, b, _ in routes.tolist()
                    if b == branch
                ]
                test = "=", "".join(values)
            else:
                test = ("<=", ">")[branch], round(node.threshold, 4)
            paths.append((child, (*path, (node.feature, *test))))
        if not node.children and (weight := sum(node.counts.values())) >= 0.005:
            leaves[path] = weight
    return leaves


@needs_outside_data
@pytest.mark.parametrize("name", J48_TREES)
def test_matches_wekas_j48(name):
    table = id3tree.read_table(OUTSIDE / "uci" / f"{name}.arff", quiet=True)
    model = C45Classifier().fit(table.iloc[:, :-1], table.iloc[:, -1])
    expected = j48_leaves((OUTSIDE / "j48" / f"{name}.txt").read_text())
    assert our_leaves(model) == pytest.approx(expected, abs=0.0051)
