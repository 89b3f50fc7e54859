"""The one tree type, which every learner makes and every view reads."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from id3tree.data.schema import Feature, Schema
from id3tree.engine.records import (
    BLANK_SPLIT,
    COLLAPSED,
    GIVEN,
    GIVEN_LEAF,
    HELD_OUT,
    OTHER,
    SHARED,
    Notes,
    Routes,
    Splits,
    joined_ranges,
)
from id3tree.engine.route import branch_fractions
from id3tree.tree.decision import DecisionRule
from id3tree.tree.monotonic import made_monotonic
from id3tree.tree.origin import Origin
from id3tree.utils.arrays import Array, FloatGrid, Floats, Mask


class NewValues(StrEnum):
    """Where a category's value goes if training never saw it."""

    STOP = "stop"  # It gets the answer of the node that tests it.
    HEAVIER = "heavier"  # It takes the branch with more training rows.
    MISSING = "missing"  # It counts as a missing value.


@dataclass(frozen=True, eq=False)
class Tree:
    """A tree as arrays indexed by node id. Ids run level by level from the root, 0."""

    schema: Schema
    splits: Splits
    routes: Routes
    notes: Notes
    counts: FloatGrid
    decision: DecisionRule
    new_values: NewValues
    origin: Origin

    def __len__(self) -> int:
        return len(self.splits)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # joblib may hand back read-only memory maps, which the compiled kernels do not take.
        for name, value in state.items():
            self.__dict__[name] = np.array(value) if isinstance(value, np.ndarray) else value

    def children(self, node: int) -> range:
        return self._children[node]

    def feature(self, node: int) -> Feature:
        return self.schema.features[self.splits["feature"][node]]

    def routes_of(self, node: int) -> Routes:
        split = self.splits[node]
        return self.routes[split["first_route"] : split["first_route"] + split["n_routes"]]

    def is_other(self, node: int) -> bool:
        """Whether this is the end of an "other" branch, which repeats its parent's answer."""
        return bool(self.notes["outcome"][node] == OTHER)

    def checked_id(self, node: Any) -> int:
        if isinstance(node, bool) or not (
            isinstance(node, Integral) and 0 <= int(node) < len(self)
        ):
            raise ValueError(f"There is no node {node!r}. The ids run from 0 to {len(self) - 1}.")
        return int(node)

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [node]
        while path[-1]:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def walk(self, max_depth: int | None = None, top: int = 0) -> Iterator[int]:
        """The nodes in reading order: each one, then its subtrees."""
        stack = [top]
        while stack:
            node = stack.pop()
            yield node
            if max_depth is None or self.depths[node] < max_depth:
                stack.extend(reversed(self.children(node)))

    @cached_property
    def _children(self) -> list[range]:
        first = self.splits["first_child"]
        return list(map(range, first.tolist(), (first + self.splits["n_children"]).tolist()))

    @cached_property
    def parents(self) -> list[int]:
        return [-1, *np.repeat(np.arange(len(self)), self.splits["n_children"]).tolist()]

    @cached_property
    def depths(self) -> list[int]:
        depths = [0]
        for parent in self.parents[1:]:
            depths.append(depths[parent] + 1)
        return depths

    @cached_property
    def is_leaf(self) -> Mask:
        return self.splits["n_children"] == 0

    @cached_property
    def is_fixed(self) -> Mask:
        """The nodes that the user decided, and those above them. Pruning leaves these alone."""
        is_given = np.isin(self.notes["outcome"], (GIVEN, GIVEN_LEAF))
        return self.sum_below(is_given) > 0 if is_given.any() else is_given

    @cached_property
    def sizes(self) -> Floats:
        """The weight of the training rows at each node."""
        return self.counts.sum(axis=1)

    @cached_property
    def leaves_below(self) -> Array:
        """How many leaves that hold training rows each subtree has."""
        return self.sum_below(self.is_leaf & (self.sizes > 0)).astype(int)

    @property
    def n_leaves(self) -> int:
        return int(np.count_nonzero(self.is_leaf & (self.sizes > 0)))

    @cached_property
    def tested(self) -> list[int]:
        """The columns that some node tests."""
        return np.unique(self.splits["feature"][~self.is_leaf]).tolist()

    @cached_property
    def shares_rows(self) -> bool:
        """Whether a row with a missing value is shared among branches."""
        return bool((self.splits["missing"] == SHARED).any())

    @property
    def was_pruned_afterwards(self) -> bool:
        """Whether it was pruned on other rows, so that its learner alone would not remake it."""
        return bool((self.notes["outcome"] == HELD_OUT).any())

    @property
    def has_class_weights(self) -> bool:
        return self.origin.options["class_weight"] is not None

    @cached_property
    def weighted_counts(self) -> FloatGrid:
        return self.decision.weighted(self.counts)

    @cached_property
    def losses(self) -> Floats:
        """The training rows that each node would get wrong as a leaf, or what they would cost."""
        return self.decision.losses(self.counts, self.answers) / self.decision.unit

    @cached_property
    def probabilities(self) -> FloatGrid:
        parents = np.array(self.parents)
        found = self.decision.probabilities(self.counts, parents, np.array(self.depths))
        found = found[np.where(self.notes["outcome"] == OTHER, parents, np.arange(len(self)))]
        return made_monotonic(self, found) if self.decision.directions else found

    @cached_property
    def answers(self) -> Array:
        """Each node's class, as a place in `schema.classes`."""
        return self.decision.answers(self.probabilities)

    @cached_property
    def has_one_answer(self) -> bool:
        """Whether every leaf gives the same class."""
        return len(np.unique(self.answers[self.is_leaf])) == 1

    @cached_property
    def rates(self) -> Floats:
        """The share of each node's training rows that has the class of interest.

        A node without rows has its parent's. Without such a class, it is the node's own answer's.
        """
        nodes = np.where(self.sizes > 0, np.arange(len(self)), self.parents)
        watched = self.answers if self.decision.positive is None else self.decision.positive
        return self.counts[nodes, watched] / self.sizes[nodes]

    @cached_property
    def fractions(self) -> Floats:
        return branch_fractions(self.splits, self.sizes)

    @cached_property
    def importances(self) -> Floats:
        """Each column's part of all the information that the tree gains."""
        tests = ~self.is_leaf
        bits = (self.notes["gain"] * self.weighted_counts.sum(axis=1))[tests]
        totals = np.bincount(self.splits["feature"][tests], bits, len(self.schema.features))
        return totals / (totals.sum() or 1.0)

    def sum_below(self, values: Array) -> Floats:
        """Add up a value over each node's subtree, the node included."""
        sums, parents = values.astype(float).tolist(), self.parents
        for node in range(len(self) - 1, 0, -1):
            sums[parents[node]] += sums[node]
        return np.array(sums)

    def passed_on(self, values: Array) -> Array:
        """Add up a value, or a line of them, over each node's children."""
        sums = np.zeros_like(values)
        np.add.at(sums, np.array(self.parents[1:], int), values[1:])
        return sums

    def cut(self, nodes: Mask, outcome: int, before: Floats, after: Floats) -> "Tree":
        """A copy in which `nodes` are leaves, noting the losses that decided it."""
        nodes = nodes & ~self.is_leaf & ~self.is_fixed
        if not nodes.any():
            return self
        splits, notes = self.splits.copy(), self.notes.copy()
        notes["outcome"][nodes] = outcome
        notes["removed"][nodes] = splits["feature"][nodes]
        notes["removed_leaves"][nodes] = self.leaves_below[nodes]
        notes["loss_before"][nodes] = before[nodes]
        notes["loss_after"][nodes] = after[nodes]
        splits[nodes] = BLANK_SPLIT
        return replace(self, splits=splits, notes=notes).renumbered()

    def collapsed(self, slack: float) -> "Tree":
        """A copy without the subtrees that lose no less on the training rows than a leaf would."""
        below = self.sum_below(self.losses * self.is_leaf)
        return self.cut(below >= self.losses - slack, COLLAPSED, below, self.losses)

    def without_untested_values(self) -> "Tree":
        """A copy that keeps the values of only the columns that it tests."""
        return replace(self, schema=self.schema.keeping_values_of(self.tested))

    def renumbered(self) -> "Tree":
        """A copy with only the nodes that the root reaches, numbered level by level."""
        order, first, n_children = [0], self.splits["first_child"], self.splits["n_children"]
        for node in order:
            if n := n_children.item(node):
                order += range(first.item(node), first.item(node) + n)
        ids = np.array(order)
        splits = self.splits.take(ids)
        routes = self.routes.take(joined_ranges(splits["first_route"], splits["n_routes"]))
        link(splits)
        notes, counts = self.notes.take(ids), self.counts[ids]
        return replace(self, splits=splits, routes=routes, notes=notes, counts=counts)


def link(splits: Splits) -> None:
    """Point each node at its children and routes, given that both lie in order of node."""
    splits["first_child"] = 1 + np.cumsum(splits["n_children"]) - splits["n_children"]
    splits["first_route"] = np.cumsum(splits["n_routes"]) - splits["n_routes"]
