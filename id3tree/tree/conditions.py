"""What takes a row down each branch, as logic. text/branches.py puts it into words."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from id3tree.data.schema import Feature

if TYPE_CHECKING:
    from id3tree.tree.structure import Tree


@dataclass(frozen=True)
class Condition:
    """The cells of one column that pass: some known values, and perhaps the missing one."""

    feature: Feature
    missing: bool = False
    # A number passes if low < number ≤ high. None passes if low is infinity.
    low: float = -math.inf
    high: float = math.inf
    # A category passes if it has one of these codes or, with `rest`, anything but these.
    codes: frozenset[int] = frozenset()
    rest: bool = False
    # The part of a row with a missing value that is sent this way, where such rows are shared.
    share: float = 0.0
    # For labels: the codes in the order in which to name them, and how many more go unnamed.
    order: tuple[int, ...] = ()
    n_unnamed: int = 0

    def __and__(self, other: "Condition") -> "Condition":
        """What passes both of two conditions on the same column."""
        if self.rest and other.rest:
            codes = self.codes | other.codes
        elif self.rest or other.rest:
            codes = other.codes - self.codes if self.rest else self.codes - other.codes
        else:
            codes = self.codes & other.codes
        low, high = max(self.low, other.low), min(self.high, other.high)
        missing, rest = self.missing and other.missing, self.rest and other.rest
        # The later test was made on fewer rows, so its order is the more telling.
        order = tuple(code for code in other.order if code in codes)
        if other.n_unnamed or len(other.order) > len(order):
            codes, order = other.codes, other.order
        return Condition(self.feature, missing, low, high, codes, rest, 0.0, order, other.n_unnamed)

    @property
    def passing(self) -> list[int]:
        """The codes of the values seen in training that pass."""
        if self.rest:
            return [code for code in range(len(self.feature.values)) if code not in self.codes]
        return list(self.order) or sorted(self.codes)

    @property
    def is_interval(self) -> bool:
        return math.isfinite(self.low) and math.isfinite(self.high)

    @property
    def only_missing(self) -> bool:
        return (
            not (self.codes or self.rest or self.n_unnamed)
            if self.feature.is_category
            else self.low >= self.high
        )


def branch_conditions(tree: "Tree", node: int) -> list[Condition]:
    """Exactly what goes down each of a node's branches."""
    split, feature = tree.splits[node], tree.feature(node)
    if feature.is_category:
        codes: list[set[int]] = [set() for _ in tree.children(node)]
        for value, branch, _ in tree.routes_of(node).tolist():
            codes[branch].add(value)
        conditions = [Condition(feature, codes=frozenset(each)) for each in codes]
        if (other := split["other"]) >= 0:
            elsewhere = frozenset().union(*codes) - codes[other]
            conditions[other] = Condition(feature, codes=elsewhere, rest=True)
    else:
        threshold = float(split["threshold"])
        conditions = [Condition(feature, high=threshold), Condition(feature, low=threshold)]
    if (missing := split["missing"]) >= 0:
        conditions[missing] = replace(conditions[missing], missing=True)
    return conditions


def paths(
    tree: "Tree", conditions: Callable[["Tree", int], list[Condition]] = branch_conditions
) -> Iterator[tuple[int, list[Condition]]]:
    """Each node in reading order, with one condition for each column that is tested above it."""
    waiting: dict[int, dict[int, Condition]] = {0: {}}
    for node in tree.walk():
        path = waiting.pop(node)
        yield node, list(path.values())
        if not tree.is_leaf[node]:
            column = int(tree.splits["feature"][node])
            for child, step in zip(tree.children(node), conditions(tree, node), strict=True):
                waiting[child] = path | {column: path[column] & step if column in path else step}
