"""Cost-complexity pruning against a search of every subtree, and chi-square against SciPy."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from tables import nodes_of, random_table

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.learners.cost_complexity import WeakestLinks
from id3tree.tree.prediction import Prediction


def subtrees(node):
    """The errors and the leaves of every way to prune."""
    counts = node.counts.values()
    found = {(sum(counts) - max(counts), int(any(counts)))}
    if node.children:
        found |= {
            tuple(map(sum, zip(*each, strict=True)))
            for each in product(*map(subtrees, node.children))
        }
    return found


@pytest.mark.parametrize("seed", range(25))
def test_cost_complexity_finds_the_smallest_of_the_best_subtrees(seed):
    X, y, w = random_table(seed, n_rows=40)
    full = ID3Classifier(max_depth=4, splits=["multiway", "binary"][seed % 2]).fit(X, y, w)
    every = subtrees(full.root_)
    for alpha in (0, 0.004, 1 / w.sum(), 0.02, 2 / w.sum(), 0.05, 0.5):
        pruned = full.prune(X, y, w, method="cost_complexity", alpha=alpha)
        errors, leaves = min(every, key=lambda e: (round(e[0] / w.sum() + alpha * e[1], 10), e[1]))
        assert pruned.get_n_leaves() == leaves
        assert 1 - pruned.score(X, y, w) == pytest.approx(errors / w.sum())


@pytest.mark.parametrize("seed", range(8))
def test_held_out_losses_are_those_of_each_pruned_tree(seed):
    X, y, _ = random_table(seed, n_rows=160)
    full = ID3Classifier().fit(X[:100], y[:100])
    links, labels = WeakestLinks(full._tree), np.searchsorted(full.classes_, y[100:])
    counts = Prediction.of(full._tree, X[100:]).visits(labels.astype(np.int32), np.ones(60))
    alphas = links.typical_alphas()
    models = [full.prune(X[:100], y[:100], method="cost_complexity", alpha=a) for a in alphas]
    assert len({each.get_n_leaves() for each in models}) == len(alphas)
    expected = [(each.predict(X[100:]) != y[100:]).sum() for each in models]
    assert links.losses(counts, alphas) == pytest.approx(expected)


def test_cross_validation_finds_a_planted_tree_under_noise():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 4))
    y = ((X[:, 0] > 0) & (X[:, 1] > 0)) ^ (rng.random(600) < 0.1)
    full = ID3Classifier().fit(X, y)
    assert full.get_n_leaves() > 40
    assert full.prune(X, y, method="cost_complexity").get_n_leaves() == 3


def p_value(node):
    table = np.array([list(child.counts.values()) for child in node.children])
    return chi2_contingency(table[table.any(axis=1)][:, table.any(axis=0)], correction=False)[1]


def by_scipy(node, level):
    """The tree that is left, as nested lists."""
    below = [by_scipy(child, level) for child in node.children]
    return below if any(below) or (below and p_value(node) <= level) else []


@pytest.mark.parametrize("level", [None, 0.01, 0.3])
@pytest.mark.parametrize("seed", range(8))
def test_chi_square_cuts_what_scipy_finds_insignificant(seed, level):
    X, y, w = random_table(seed)
    full = ID3Classifier().fit(X, y, w)
    pruned = full.prune(X, y, w, method="chi2", alpha=level)
    assert by_scipy(pruned.root_, 1) == by_scipy(full.root_, level or 0.05)


@pytest.mark.parametrize("method", ["cost_complexity", "chi2"])
@pytest.mark.parametrize("learner", [ID3Classifier, C45Classifier, CompactTreeClassifier])
def test_a_pruned_model_saves_and_keeps_the_users_splits(learner, method, tmp_path):
    X, y, _ = random_table(5, n_rows=100)
    pruned = (
        learner(start="c1")
        .fit(X, y)
        .prune(X, y, method=method, alpha=0.3 if method != "chi2" else 1e-30)
    )
    assert [node.feature for node in nodes_of(pruned) if node.children] == ["c1"]
    pruned.save(tmp_path / "model.json")
    loaded = id3tree.load(tmp_path / "model.json")
    assert str(loaded.explain(X, y, "all")) == str(pruned.explain(X, y, "all"))


def test_cross_validation_prunes_each_fold_too():
    X, y = datasets.load_titanic()
    bare = ID3Classifier().fit(X, y).prune(X, y, method="cost_complexity", alpha=0.5)
    assert bare.cross_validate(X, y).accuracy == pytest.approx(1490 / 2201)


def test_mistakes_are_named():
    X, y = datasets.load_titanic()
    model = ID3Classifier().fit(X, y)
    with pytest.raises(ValueError, match="not the data"):
        model.prune(X[::2], y[::2], method="chi2")
    for options, fault in [
        ({"method": "chi"}, "one of"),
        ({"alpha": 0.1}, "only with"),
        ({"method": "chi2", "alpha": 5}, "0 to 1"),
    ]:
        with pytest.raises(ValueError, match=fault):
            model.prune(X, y, **options)
