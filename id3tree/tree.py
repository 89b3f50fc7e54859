"""The one tree type, which every learner makes and every view reads."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from id3tree.arrays import Array, FloatGrid, Floats, Mask
from id3tree.records import BLANK_SPLIT, COLLAPSED, OTHER, TIE, Notes, Routes, Splits, spans_of
from id3tree.schema import Feature, Schema
from id3tree.settings import Settings


class Sizing(NamedTuple):
    """How the compact learner chose its size."""

    objective: str
    # The loss, in rows or in bits, that a leaf must save to be kept.
    price: float
    # Whether a rare class made it turn from accuracy to log loss.
    rare_class: bool
    # The cross-validated loss for each row: at that price, of a bare leaf, and at the best price.
    held_out: float
    held_out_bare: float
    held_out_least: float


@dataclass(frozen=True, eq=False)
class Tree:
    """A tree as arrays indexed by node id. Ids run level by level from the root, 0."""

    schema: Schema
    settings: Settings
    splits: Splits
    routes: Routes
    notes: Notes
    counts: FloatGrid
    class_weight: Floats
    # The weight that counts as one row in size rules: 1, unless the weights average less.
    unit: float
    # A checksum of the training rows, by which a worksheet knows them again.
    fingerprint: int
    sizing: Sizing | None = None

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

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [node]
        while path[-1]:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def walk(self, max_depth: int | None = None) -> Iterator[int]:
        """The nodes in reading order: each one, then its subtrees."""
        stack = [0]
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
    def masses(self) -> FloatGrid:
        """The counts as the learner weighs them."""
        return self.counts * self.class_weight

    @cached_property
    def errors(self) -> Floats:
        """The training rows that each node would get wrong as a leaf."""
        return (self.masses.sum(axis=1) - self.masses.max(axis=1)) / self.unit

    @cached_property
    def shares(self) -> FloatGrid:
        """Each node's answer, as a probability for each class."""
        source = np.where(self.notes["outcome"] == OTHER, self.parents, np.arange(len(self)))
        rows = self.sizes[source] / self.unit if self.settings.learner == "compact" else None
        return class_shares(self.masses[source], rows)

    @cached_property
    def answers(self) -> Array:
        """Each node's class, as a place in `schema.classes`."""
        return winners(self.shares)

    @cached_property
    def fractions(self) -> Floats:
        """The part of a shared row that each node takes from its parent."""
        return np.append(1.0, self.sizes[1:] / self.sizes[self.parents[1:]])

    @cached_property
    def importances(self) -> Floats:
        """Each column's part of all the information that the tree gains."""
        tests = ~self.is_leaf
        bits = (self.notes["gain"] * self.masses.sum(axis=1))[tests]
        totals = np.bincount(self.splits["feature"][tests], bits, len(self.schema.features))
        return totals / (totals.sum() or 1.0)

    def sum_below(self, values: Array) -> Floats:
        """Add up a value over each node's subtree, the node included."""
        sums, parents = values.astype(float).tolist(), self.parents
        for node in range(len(self) - 1, 0, -1):
            sums[parents[node]] += sums[node]
        return np.array(sums)

    def cut(self, nodes: Mask, outcome: int, before: Floats, after: Floats) -> "Tree":
        """A copy in which `nodes` are leaves, noting the losses that decided it."""
        nodes = nodes & ~self.is_leaf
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
        """A copy without the subtrees that get no more training rows right than a leaf would."""
        below = self.sum_below(self.errors * self.is_leaf)
        return self.cut(below >= self.errors - slack, COLLAPSED, below, self.errors)

    def renumbered(self) -> "Tree":
        """A copy with only the nodes that the root reaches, numbered level by level."""
        order, children = [0], self._children
        for node in order:
            order += children[node]
        ids = np.array(order)
        splits = self.splits.take(ids)
        routes = self.routes.take(spans_of(splits["first_route"], splits["n_routes"]))
        link(splits)
        notes, counts = self.notes.take(ids), self.counts[ids]
        return replace(self, splits=splits, routes=routes, notes=notes, counts=counts)


def link(splits: Splits) -> None:
    """Point each node at its children and routes, given that both lie in order of node."""
    splits["first_child"] = 1 + np.cumsum(splits["n_children"]) - splits["n_children"]
    splits["first_route"] = np.cumsum(splits["n_routes"]) - splits["n_routes"]


def class_shares(masses: FloatGrid, rows: Floats | None = None) -> FloatGrid:
    """Turn counts into probabilities.

    Given the `rows` behind each, add one imaginary row spread evenly over the classes, so that
    few rows never make a certainty. That leaves the order of the classes as it was.

    >>> class_shares(np.array([[3.0, 0.0]]), np.array([3.0])).tolist()
    [[0.875, 0.125]]
    """
    even = 1 / masses.shape[1]
    totals = masses.sum(axis=1, keepdims=True)
    shares = np.divide(masses, totals, out=np.full(masses.shape, even), where=totals > 0)
    if rows is None:
        return shares
    return (shares * rows[:, None] + even) / (rows[:, None] + 1)


def entropy_of(counts: Floats) -> float:
    """H = −Σ p·log₂ p, over the classes that occur."""
    shares = counts[counts > 0] / (counts.sum() or 1.0)
    return float(-shares @ np.log2(shares)) + 0.0


def handicaps(n_classes: int) -> Floats:
    """What to take from each class's share so that a tie goes to the first class."""
    return TIE * np.arange(n_classes)


def winners(shares: FloatGrid) -> Array:
    return np.argmax(shares - handicaps(shares.shape[1]), axis=1)
