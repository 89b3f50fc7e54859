"""Reduced-error pruning (Quinlan, 1987): keep only the subtrees that help on held-out rows."""

from typing import Any

from id3tree.data.frame import Frame, listed
from id3tree.data.targets import as_column, as_weights, known_labels
from id3tree.engine.records import HELD_OUT, TIE
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import Tree


def prune(tree: Tree, X: Any, y: Any, sample_weight: Any = None) -> Tree:
    frame = Frame(X)
    if frame.n_rows == 0:
        raise ValueError("X has no rows to prune with.")
    # A class that the tree never saw is an error everywhere, so it cannot sway a decision.
    labels = known_labels(as_column(y, "y", frame.n_rows, frame.index), tree.schema.labels)
    if (labels < 0).all():
        raise ValueError(f"y holds none of the model's classes, {listed(tree.schema.labels)}.")
    weights = as_weights(sample_weight, frame.n_rows, frame.index)
    counts = Prediction.of(tree, frame).visits(labels, weights)

    as_leaf = tree.decision.losses(counts, tree.answers)
    # Rows that stop at a node, for want of a branch, make the same errors either way.
    as_subtree = tree.decision.losses(counts - tree.passed_on(counts), tree.answers)
    for node in range(len(tree) - 1, 0, -1):
        as_subtree[tree.parents[node]] += min(as_leaf[node], as_subtree[node])
    pruned = tree.cut(
        as_leaf
        <= as_subtree + TIE * tree.decision.least_cost * tree.decision.weighted(counts[0]).sum(),
        HELD_OUT,
        as_subtree,
        as_leaf,
    )
    return pruned.without_untested_values()
