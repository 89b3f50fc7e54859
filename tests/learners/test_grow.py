"""The growing loop, whichever learner drives it."""

import numpy as np
import pytest
from tables import random_table

from id3tree.data.table import make_table
from id3tree.learners import C45, ID3, Compact
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.grow import GrowingTree, grow
from id3tree.text.printout import to_text


def grown(learner, table, start=None, max_leaves=None):
    builder = TreeBuilder(learner, table)
    if start is None:
        return builder.finish(grow(GrowingTree(builder, builder.presort()), max_leaves))
    return builder.finish(grow(GrowingTree.starting_from(builder, start), max_leaves))


@pytest.mark.parametrize("learner", [ID3, C45, Compact])
@pytest.mark.parametrize("seed", range(6))
def test_growing_on_from_the_top_of_a_tree_gives_that_tree(learner, seed, either_way):
    table = make_table(*random_table(seed, n_rows=120))
    top = grown(learner(max_depth=seed % 3), table)
    whole = grown(learner(), table)
    assert len(top) < len(whole)
    assert to_text(grown(learner(), table, start=top)) == to_text(whole)


@pytest.mark.parametrize("seed", range(6))
def test_a_start_that_the_learner_would_not_choose_stays_and_counts_towards_a_budget(seed):
    X, y, weights = random_table(seed, n_rows=200, n_numbers=3, n_categories=0, n_classes=3)
    table = make_table(X, y, weights)
    start = grown(ID3(max_depth=2), make_table(X, np.roll(y, 7)))
    tree = grown(ID3(), table, start, max_leaves=9)
    tests = np.flatnonzero(~start.is_leaf)
    assert tree.splits["threshold"][tests].tolist() == start.splits["threshold"][tests].tolist()
    assert tree.counts[0].tolist() == table.totals.tolist()
    assert tree.n_leaves == 9


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("learner", "breadth"),
    [
        (ID3(max_depth=5), []),
        (ID3(max_depth=5, missing="fractional"), []),
        (Compact(max_depth=5), [4, 3]),
    ],
)
def test_giving_up_on_losing_columns_changes_nothing(learner, breadth, seed):
    builder = TreeBuilder(learner, make_table(*random_table(seed, n_rows=3_000, n_numbers=9)))
    splitter = builder.splitter._replace(breadth=np.array(breadth, np.int32))
    quick, thorough = (
        grow(GrowingTree(builder, builder.presort(), splitter._replace(score_all=score_all)))
        for score_all in (False, True)
    )
    assert quick.notes.tolist() == thorough.notes.tolist()
    assert quick.spans.tolist() == thorough.spans.tolist()
