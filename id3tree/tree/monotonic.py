"""Makes a two-class tree's probabilities monotonic in some columns, by isotonic regression.

Each split on such a column already goes the right way. But a leaf deep on its low side may still
outdo a leaf on its high side, and a row could move from one to the other. Such leaves are pooled.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from id3tree.tree.conditions import Condition, branch_conditions, paths
from id3tree.utils.arrays import FloatGrid

if TYPE_CHECKING:
    from id3tree.tree.structure import Tree


def made_monotonic(tree: "Tree", probabilities: FloatGrid) -> FloatGrid:
    """The generalised pool-adjacent-violators algorithm (Burdakov and others, 2006)."""
    signs, regions = dict(tree.decision.directions), dict(paths(tree))
    values, weights = probabilities[:, 1].tolist(), tree.weighted_counts.sum(axis=1).tolist()
    pool_of: dict[int, int] = {}
    # For each pool, the leaves that must not have a higher probability.
    below: dict[int, set[int]] = {}

    def find(leaf: int) -> int:
        while pool_of[leaf] != leaf:
            leaf = pool_of[leaf]
        return leaf

    for leaf, low_sides in _leaves_from_low_to_high(tree, signs):
        pool_of[leaf] = leaf
        below[leaf] = {
            other for side in low_sides for other in _neighbours(tree, side, leaf, regions)
        }
        while lower := {find(other) for other in below[leaf]} - {leaf}:
            highest = max(sorted(lower), key=values.__getitem__)
            if values[highest] <= values[leaf]:
                break
            weight = weights[leaf] + weights[highest]
            values[leaf] += (values[highest] - values[leaf]) * (
                weights[highest] / weight if weight else 1
            )
            weights[leaf], pool_of[highest] = weight, leaf
            below[leaf] |= below.pop(highest)
    result = probabilities.copy()
    for leaf in pool_of:
        result[leaf] = 1 - values[find(leaf)], values[find(leaf)]
    return result


def _leaves_from_low_to_high(
    tree: "Tree", signs: dict[int, int]
) -> Iterator[tuple[int, list[int]]]:
    """Each leaf, with the low child of each constrained split that it lies on the high side of."""
    stack: list[tuple[int, list[int]]] = [(0, [])]
    while stack:
        node, low_sides = stack.pop()
        if tree.is_leaf[node]:
            yield node, low_sides
            continue
        sign = signs.get(int(tree.splits["feature"][node]), 0)
        low, high = tree.children(node)[:: sign or 1]
        stack += [(high, [*low_sides, low] if sign else low_sides), (low, low_sides)]


def _neighbours(
    tree: "Tree", top: int, leaf: int, regions: dict[int, list[Condition]]
) -> Iterator[int]:
    """The leaves under `top` that a row could leave for `leaf`, by a change in one column alone."""
    column = tree.feature(tree.parents[top]).name
    own = {condition.feature.name: condition for condition in regions[leaf]}
    stack = [] if own[column].only_missing else [top]
    while stack:
        node = stack.pop()
        if tree.is_leaf[node]:
            if not any(c.only_missing for c in regions[node] if c.feature.name == column):
                yield node
            continue
        name = tree.feature(node).name
        # A shared row reaches branches whatever its other cells are.
        limit = None if name == column or tree.shares_rows else own.get(name)
        for child, condition in zip(
            tree.children(node), branch_conditions(tree, node), strict=True
        ):
            both = condition if limit is None else condition & limit
            if both.missing or not both.only_missing:
                stack.append(child)
