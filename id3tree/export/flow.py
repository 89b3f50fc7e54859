"""A tree as a program sees it: the part that the SQL and the Python exports share."""

import datetime as dt
from collections.abc import Hashable, Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from id3tree.data.columns import plain
from id3tree.engine.records import SHARED, STOP
from id3tree.tree.conditions import Condition, branch_conditions
from id3tree.tree.structure import NewValues, Tree


class Arm(NamedTuple):
    """One way out of a test."""

    condition: Condition
    # The child that the row goes to, the test's own node if the row stops there, or SHARED.
    node: int
    # Whether another test follows.
    goes_on: bool = False
    # The part of a shared row that comes this way.
    fraction: float = 0.0
    # For the arm of the rows that are shared, the test's own node.
    at: int = -1

    @property
    def end(self) -> tuple[int, bool]:
        """The node where a row on this arm stops or is shared, and whether it is shared."""
        return (self.at, True) if self.node == SHARED else (self.node, False)


class Flow:
    """Lays a tree out in runs of tests, so that code for it is shallow however deep the tree is.

    At each test the arm with the largest subtree comes last and carries the run on. Any other arm
    has at most half of the nodes, so runs nest, and writers recurse, at most log₂(nodes) deep.
    """

    def __init__(self, tree: Tree) -> None:
        sizes = tree.sum_below(np.ones(len(tree)))

        def rank(arm: Arm) -> tuple[float, bool, bool]:
            # Among leaves, the arm that is the longest to spell out makes the best "else".
            return sizes[arm.node] if arm.goes_on else 0, arm.condition.rest, arm.condition.missing

        tests = np.flatnonzero(~tree.is_leaf).tolist()
        self._arms = {node: sorted(_arms(tree, node), key=rank) for node in tests}

    def run(self, node: int) -> Iterator[list[Arm]]:
        """The arms of each test in the run that starts here. Every row fits just one of them."""
        yield (arms := self._arms[node])
        while arms[-1].goes_on:
            yield (arms := self._arms[arms[-1].node])

    def nesting(self, node: int = 0) -> int:
        """How many runs lie one inside another, from the one that starts here."""
        inner = (arm.node for arms in self.run(node) for arm in arms[:-1] if arm.goes_on)
        return 1 + max(map(self.nesting, inner), default=0)

    @cached_property
    def tells_gaps_from_new_values(self) -> set[Hashable]:
        """The names of the categories in which a missing value and a new one can part ways."""
        conditions = (arm.condition for arms in self._arms.values() for arm in arms)
        return {c.feature.name for c in conditions if c.feature.is_category and c.missing != c.rest}


def shared_rows(arms: list[Arm]) -> Condition:
    """The rows that a test divides among its branches, in a tree that does so."""
    return next(arm.condition for arm in arms if arm.node == SHARED)


def _arms(tree: Tree, node: int) -> list[Arm]:
    """A node's branches, and the cases that have none."""
    split, feature = tree.splits[node], tree.feature(node)
    nothing = Condition(feature, low=np.inf)
    gap = Condition(feature, low=np.inf, missing=True)
    branches = branch_conditions(tree, node)
    stopped = gap if split["missing"] == STOP else nothing
    shared = gap if split["missing"] == SHARED else nothing
    if feature.is_category and split["other"] == STOP:
        routed = frozenset(tree.routes_of(node)["value"].tolist())
        stopped = Condition(feature, stopped.missing, codes=routed, rest=True)
    if feature.is_category and tree.new_values == NewValues.MISSING:
        # A value that training never saw is as good as missing.
        seen = Condition(feature, codes=frozenset(range(len(feature.values))))
        branches = [branch & seen if branch.rest else branch for branch in branches]
        stopped &= seen
        shared = Condition(feature, missing=True, codes=seen.codes, rest=True)
    arms = [
        Arm(branch, child, not tree.is_leaf[child], float(tree.fractions[child]))
        for branch, child in zip(branches, tree.children(node), strict=True)
    ]
    arms += [Arm(stopped, node), Arm(shared, SHARED, at=node)]
    return [arm for arm in arms if arm.condition.missing or not arm.condition.only_missing]


def portable(value: Any) -> Any:
    """A name or a value in a type that both languages have, or else as its text.

    >>> import pandas as pd
    >>> portable(np.int64(3)), portable(pd.Interval(0, 18))
    (3, '(0, 18]')
    """
    value = plain(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, dt.datetime):
        return dt.datetime.fromisoformat(value.isoformat())
    if isinstance(value, bool | dt.date | Decimal):
        return value
    return next((kind(value) for kind in (int, float) if isinstance(value, kind)), str(value))
