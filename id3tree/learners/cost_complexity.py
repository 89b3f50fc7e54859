"""Cost-complexity pruning (Breiman and others, 1984): keep a leaf only if it saves over alpha."""

import heapq

import numpy as np

from id3tree.engine.records import COST_COMPLEXITY, TIE
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import FloatGrid, Floats


class WeakestLinks:
    """The alpha at which each of a tree's tests is cut. Alpha is on the scale of the error rate."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        n_rows, parents = tree.sizes[0] / tree.decision.unit, tree.parents
        saved = (tree.losses - tree.passed_on(tree.losses)).tolist()
        added = (tree.passed_on(np.sign(tree.sizes)) - 1).tolist()
        own = np.zeros(len(tree))
        # For each subtree, a heap of the groups of tests that are cut together, strongest first.
        heaps: dict[int, list[tuple[float, float, float]]] = {}
        for node in np.flatnonzero(~tree.is_leaf & ~tree.is_fixed)[::-1].tolist():
            below = sorted((heaps.pop(child, []) for child in tree.children(node)), key=len)
            heaps[node] = heap = below.pop()
            for group in (group for smaller in below for group in smaller):
                heapq.heappush(heap, group)
            loss, leaves = saved[node], max(added[node], 1)
            # A test that saves more for each leaf than this one does can only be cut with it.
            while heap and -heap[0][0] > loss / leaves:
                _, more_loss, more_leaves = heapq.heappop(heap)
                loss, leaves = loss + more_loss, leaves + more_leaves
            heapq.heappush(heap, (-loss / leaves, loss, leaves))
            own[node] = max(loss / leaves / n_rows, 0)
        own[tree.is_fixed & ~tree.is_leaf] = np.inf
        for node in range(1, len(tree)):
            own[node] = min(own[node], own[parents[node]])
        self.alphas = own

    def pruned(self, alpha: float) -> Tree:
        """The smallest subtree with the least training loss + alpha × leaves."""
        tree = self.tree
        as_subtree = tree.sum_below(tree.losses * tree.is_leaf)
        return tree.cut(self.alphas <= _with_slack(alpha), COST_COMPLEXITY, as_subtree, tree.losses)

    def typical_alphas(self) -> Floats:
        """One for each subtree, largest first: the geometric middle of the range that gives it."""
        lows = np.unique(np.append(self.alphas[np.isfinite(self.alphas)], 0))
        lows = lows[np.append(True, lows[1:] > _with_slack(lows[:-1]))]
        return np.append(np.sqrt(lows[:-1] * lows[1:]), 2 * lows[-1])

    def losses(self, counts: FloatGrid, alphas: Floats) -> Floats:
        """What the subtree for each alpha loses on other rows, given their counts at each node."""
        tree = self.tree
        as_leaf = tree.decision.losses(counts, tree.answers)
        # Rows that stop at a node, for want of a branch, get its answer either way.
        going_on = tree.decision.losses(tree.passed_on(counts), tree.answers)
        saved, order = going_on - tree.passed_on(as_leaf), self.alphas.argsort()
        kept = np.append(saved[order][::-1].cumsum()[::-1], 0)
        return as_leaf[0] - kept[np.searchsorted(self.alphas[order], _with_slack(alphas), "right")]


def _with_slack(alpha: Floats | float) -> Floats | float:
    """A tie goes to the smaller tree, rounding error aside."""
    return alpha * (1 + TIE) + 1e-15
