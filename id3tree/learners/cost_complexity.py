"""Cost-complexity pruning of a grown tree (Breiman and others, 1984)."""

import numpy as np

from id3tree.engine.records import SIZED, TIE
from id3tree.tree.structure import Tree


def pruned_at(tree: Tree, alpha: float) -> Tree:
    """The smallest subtree with the least training loss + alpha × leaves. Alpha is for each row."""
    per_leaf, parents = alpha * tree.sizes[0] / tree.decision.unit, tree.parents
    as_leaf = (tree.losses + per_leaf * (tree.sizes > 0)).tolist()
    as_subtree = np.where(tree.is_leaf, np.inf, 0).tolist()
    for node in range(len(tree) - 1, 0, -1):
        as_subtree[parents[node]] += min(as_leaf[node], as_subtree[node])
    is_cut = np.array(as_leaf) <= np.array(as_subtree) + TIE * as_leaf[0]
    return tree.cut(is_cut, SIZED, tree.sum_below(tree.losses * tree.is_leaf), tree.losses)
