import numpy as np
import pytest
from tables import nodes_of, random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets


@pytest.mark.parametrize("learner", [ID3Classifier, C45Classifier, CompactTreeClassifier])
@pytest.mark.parametrize("seed", range(5))
def test_pruning_never_hurts_on_its_own_rows(learner, seed):
    X, y, w = random_table(seed, n_rows=400, gaps=0 if learner is C45Classifier else 0.15)
    model = learner().fit(X[:250], y[:250])
    before, held_out = model.to_text(), (X[250:], y[250:], w[250:])
    pruned = model.prune(*held_out)
    assert model.to_text() == before
    assert pruned.score(*held_out) >= model.score(*held_out) - 1e-12
    assert pruned.get_n_leaves() <= model.get_n_leaves() - (learner is ID3Classifier)
    assert pruned.prune(*held_out).to_text() == pruned.to_text()


def fewest_errors_then_leaves(node, rows, y, w, ends):
    """By recursion over the public nodes: the best that any pruning of this subtree can do."""
    as_leaf = w[rows[node.id] & (y != node.prediction)].sum(), 1
    if not node.children:
        return as_leaf
    below = [fewest_errors_then_leaves(child, rows, y, w, ends) for child in node.children]
    stopped = w[(ends == node.id) & (y != node.prediction)].sum()
    return min(as_leaf, (stopped + sum(e for e, _ in below), sum(n for _, n in below)))


@pytest.mark.parametrize("seed", range(10))
def test_pruning_finds_the_smallest_tree_with_the_fewest_errors(seed):
    X, y, w = random_table(seed, n_rows=400)
    model = ID3Classifier().fit(X[:250], y[:250])
    X, y, w = X[250:], y[250:].to_numpy(), w[250:]
    ends, rows = model.apply(X), {}
    for node in reversed(nodes_of(model)):
        rows[node.id] = np.any([ends == node.id, *(rows[c.id] for c in node.children)], axis=0)
    pruned = model.prune(X, y, w)
    found = w[pruned.predict(X) != y].sum(), sum(not node.children for node in nodes_of(pruned))
    assert found == fewest_errors_then_leaves(model.root_, rows, y, w, ends)
    assert pruned.get_n_leaves() < model.get_n_leaves() / 2


def test_only_splits_that_change_an_answer_survive_on_the_titanic():
    X, y = datasets.load_titanic()
    pruned = ID3Classifier().fit(X, y).prune(X, y)
    assert (pruned.get_n_leaves(), round(pruned.score(X, y) * 2201)) == (10, 1740)
    assert [node.id for node in nodes_of(pruned)] == list(range(15))


def test_labels_of_another_kind_are_refused():
    X, y = datasets.load_titanic()
    with pytest.raises(ValueError, match="classes"):
        ID3Classifier().fit(X, y).prune(X, y == "Yes")
