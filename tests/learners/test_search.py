"""The best subtree of each size, against a list of every subtree."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from tables import random_table

from id3tree.data.folds import Weighted
from id3tree.data.table import make_table
from id3tree.engine.pessimistic import estimated_errors
from id3tree.learners import Compact
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.search import Goal, SearchTree


def leaf_loss(counts, objective):
    if objective == "accuracy":
        return estimated_errors(counts.sum(), counts.sum() - counts.max(), 0.25, 0.6744897501960817)
    return -counts @ np.log2((counts + 1 / len(counts)) / (counts.sum() + 1))


def every_subtree(search, node, objective):
    """The leaves and the loss of each, under the node's own test or any alternative."""
    found = [(1, leaf_loss(search.nodes.counts[node], objective))]
    while search.nodes.splits["n_children"][node]:
        first = search.nodes.splits["first_child"][node]
        sides = (every_subtree(search, child, objective) for child in (first, first + 1))
        found += [(a + b, left + right) for (a, left), (b, right) in product(*sides)]
        if not (node := search.alternatives[node]):
            break
    return found


@pytest.mark.parametrize("objective", ["accuracy", "log_loss"])
@pytest.mark.parametrize(("breadth", "most_leaves"), [((), 99), ((3, 2), 99), ((2, 2, 2), 6)])
@pytest.mark.parametrize("seed", range(4))
def test_no_subtree_beats_the_one_found(seed, breadth, most_leaves, objective):
    table = make_table(*random_table(seed, n_rows=300))
    rows = Weighted(np.arange(len(table)), table.weights)
    builder = TreeBuilder(Compact(max_depth=4), table)
    splitter = builder.splitter._replace(breadth=np.array(breadth, np.int32))
    search = SearchTree(builder, most_leaves, [rows], splitter)
    least = {}
    for n_leaves, loss in every_subtree(search, 0, objective):
        least[n_leaves] = min(loss, least.get(n_leaves, np.inf))
    expected = [least[n] for n in sorted(least)][:most_leaves]

    subtrees = search.subtrees(Goal(objective, replace(search.builder.decision, shrinkage=0)))
    assert len(expected) > 4
    assert subtrees.curves[0].losses == pytest.approx(expected)
    for n_leaves, loss in enumerate(expected, 1):
        tree = subtrees.tree(n_leaves)
        losses = [leaf_loss(counts, objective) for counts in tree.counts[tree.is_leaf]]
        assert (len(losses), sum(losses)) == (n_leaves, pytest.approx(loss))
