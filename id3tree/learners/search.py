"""A two-way tree that is grown too large on purpose, and the best subtree of each size in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from id3tree.data.folds import Weighted
from id3tree.data.rows import rows_of
from id3tree.engine.records import (
    BLANK_SPLIT,
    LEAF_LIMIT,
    SIZED,
    TIE,
    TOO_DEEP,
    Splits,
    joined_ranges,
)
from id3tree.engine.route import Paths, branch_fractions, count_visits
from id3tree.engine.state import Nodes, Splitter
from id3tree.engine.subtrees import best_subtrees
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.grow import GrowingTree, grow
from id3tree.learners.pessimism import pessimistic_losses
from id3tree.tree.decision import DecisionRule
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import FloatGrid, Floats, LongGrid, Longs, Record

# A leaf's errors are estimated as C4.5 does by default.
CONFIDENCE = 0.25


class Goal(NamedTuple):
    """What a tree is sized for ("accuracy", "cost" or "log_loss"), and how its leaves answer."""

    objective: str
    decision: DecisionRule


class Curve(NamedTuple):
    """`losses[n - 1]` is the training loss of the best subtree with n leaves.

    `held_out[n - 1]` is that same subtree's loss on the held-out rows.
    """

    losses: Floats
    held_out: Floats
    n_rows: float
    n_held_out: float

    def best_sizes(self, alphas: Floats) -> Longs:
        """For each alpha, the number of leaves at which loss + alpha × leaves is least."""
        # No alpha gives more leaves than the size whose loss is least.
        losses = self.losses[: self.losses.argmin() + 1]
        totals = losses + np.outer(alphas, np.arange(len(losses)))
        least = totals.min(axis=1, keepdims=True)
        return 1 + np.argmax(totals <= least + TIE * self.n_rows, axis=1)


class SearchTree:
    """With `breadth`, the top nodes have alternatives that try the next best columns.

    It may be several trees, one for each fold, whose roots are the first nodes.
    """

    def __init__(
        self,
        builder: TreeBuilder,
        most_leaves: int,
        training: list[Weighted],
        splitter: Splitter,
        held_out: Sequence[Weighted] = (),
    ) -> None:
        n_given = 0 if builder.start is None else int(builder.start.is_leaf.sum())
        self.builder, self.most_leaves = builder, max(most_leaves, n_given)
        depth = min(splitter.constraints.max_depth, most_leaves - 1)
        splitter = splitter._replace(constraints=splitter.constraints._replace(max_depth=depth))
        self.nodes = grow(
            GrowingTree.side_by_side(builder, training, splitter)
            if len(training) > 1
            else GrowingTree.of(builder, training[0], splitter)
        )
        self.alternatives = np.ascontiguousarray(self.nodes.spans["alternative"])
        self._held_out = self._visits(held_out) if held_out else None
        roots, weights = slice(len(training)), builder.decision.class_weight / builder.table.unit
        self.n_rows = self.nodes.counts[roots] @ weights
        self.n_held_out = np.zeros(1) if self._held_out is None else self._held_out[roots] @ weights

    def subtrees(self, goal: Goal) -> "Subtrees":
        """Losses are in errors or their cost, or in bits."""
        (objective, decision), counts, held_out = goal, self.nodes.counts, self._held_out
        probabilities = decision.probabilities(counts, self._parents(), self.nodes.spans["depth"])
        lost = np.zeros(len(counts))
        if objective != "log_loss":
            answers = decision.answers(probabilities)
            lost = lost if held_out is None else decision.losses(held_out, answers) / decision.unit
            return Subtrees(
                self, goal, pessimistic_losses(self.builder, counts, answers, CONFIDENCE), lost
            )
        bits = decision.weighted(-np.log2(probabilities)) / decision.unit
        lost = lost if held_out is None else np.einsum("ij,ij->i", held_out, bits)
        return Subtrees(self, goal, np.einsum("ij,ij->i", counts, bits), lost)

    def _parents(self) -> Longs:
        splits, parents = self.nodes.splits, np.full(len(self.alternatives), -1)
        children = joined_ranges(splits["first_child"], splits["n_children"])
        parents[children] = np.repeat(np.arange(len(splits)), splits["n_children"])
        for node in np.flatnonzero(self.alternatives):
            parents[self.alternatives[node]] = parents[node]
        return parents

    def _visits(self, held_out: Sequence[Weighted]) -> FloatGrid:
        self.builder.set_thresholds(self.nodes, roughly=True)
        splits, table = self.nodes.splits, self.builder.table
        counts = np.zeros(self.nodes.counts.shape)
        fractions = branch_fractions(splits, self.nodes.counts @ np.ones(self.builder.n_classes))
        tested = np.unique(splits["feature"][splits["n_children"] > 0]).tolist()
        for root, (rows, weights) in enumerate(held_out):
            paths = Paths(splits, self.nodes.routes, fractions, self.alternatives, root)
            cells = rows_of(table, tested, rows)
            self.builder.engine.run(count_visits, paths, cells, table.labels[rows], weights, counts)
        return counts


def _two_way(splits: Splits) -> tuple[LongGrid, Longs]:
    """Each node's pair of children, and an order in which children come before their parents.

    A given split may have more branches. It becomes a chain of joints, which follow the nodes.
    """
    first, n_children = splits["first_child"].astype(np.int64), splits["n_children"]
    pairs = np.column_stack([first, first + 1]) * (n_children > 0)[:, None]
    joints, owners = [], []
    for node in np.flatnonzero(n_children > 2):
        later = first[node] + n_children[node] - 1
        for child in range(later - 1, first[node], -1):
            joints.append((child, later))
            owners.append(node + 0.5)
            later = len(splits) + len(joints) - 1
        pairs[node, 1] = later
    bottom_up = np.argsort(-np.append(np.arange(len(splits)), owners), kind="stable")
    return np.vstack([pairs, np.array(joints, np.int64).reshape(-1, 2)]), bottom_up


class Subtrees:
    """The best subtree of each size, under one objective."""

    def __init__(
        self, source: SearchTree, goal: Goal, leaf_losses: Floats, leaf_held_out: Floats
    ) -> None:
        self._source, (self.objective, self.decision) = source, goal
        self.root_counts = source.nodes.counts[:1]
        nodes, (self._pairs, bottom_up) = source.nodes, _two_way(source.nodes.splits)
        joints = np.zeros(len(bottom_up) - len(leaf_losses), np.int32)
        # Neither a joint nor a given split may become a leaf.
        must_split = nodes.spans["is_given"] & (nodes.splits["n_children"] > 0)
        self._best = source.builder.engine.run(
            best_subtrees,
            self._pairs,
            bottom_up,
            np.append(source.alternatives, joints),
            np.append(np.where(must_split, np.inf, leaf_losses), joints + np.inf),
            np.append(leaf_held_out, joints),
            source.most_leaves,
            TIE * source.n_rows[0],
        )
        self.curves = [self._curve(root) for root in range(len(source.n_rows))]

    def _curve(self, root: int) -> Curve:
        best, source = self._best, self._source
        own = slice(*best.starts[root : root + 2])
        # These are copies, since a view would keep every node's subtrees alive.
        losses, held_out = best.losses[own].copy(), best.held_out[own].copy()
        return Curve(losses, held_out, source.n_rows[root], source.n_held_out[root])

    def tree(self, n_leaves: int) -> Tree:
        """The best subtree of this size, with notes on what it was preferred to."""
        old, chosen = self._source.nodes, self._chosen(n_leaves)
        order = [0]
        for node in order:
            first, n_children = old.splits[chosen[node][0]][["first_child", "n_children"]].tolist()
            order += range(first, first + n_children * (chosen[node][1] > 1))
        tests = [chosen[node][0] for node in order]
        splits, notes, spans = (each.take(tests) for each in (old.splits, old.notes, old.spans))
        for place, node in enumerate(order):
            test, size = chosen[node]
            if size == 1:
                splits[place] = BLANK_SPLIT
                self._note_removal(node, notes[place])
            elif test != node:
                notes[place]["loss_before"] = self._greedy_loss(node, size)
                notes[place]["loss_after"] = self._losses(node)[size - 1]
        splits["first_child"] = 1 + np.cumsum(splits["n_children"]) - splits["n_children"]
        new = Nodes(splits, old.routes, notes, spans, old.counts[order])
        return replace(self._source.builder.finish(new), decision=self.decision)

    def _chosen(self, n_leaves: int) -> dict[int, tuple[int, int]]:
        """For each node of that subtree: the node or alternative that it copies, and its leaves."""
        best, chosen, stack = self._best, {}, [(0, n_leaves)]
        while stack:
            node, size = stack.pop()
            entry = best.starts[node] + size - 1
            test, left = int(best.tests[entry]), int(best.left_leaves[entry])
            chosen[node] = test, size
            if size > 1:
                stack += zip(self._pairs[test].tolist(), (left, size - left), strict=True)
        return chosen

    def _losses(self, node: int) -> Floats:
        return self._best.losses[self._best.starts[node] : self._best.starts[node + 1]]

    def _greedy_loss(self, node: int, size: int) -> float:
        """The least loss with at most `size` leaves, under the column that scored highest."""
        child = self._source.nodes.splits[node]["first_child"]
        left, right = (
            self._losses(child)[: size - 1],
            np.minimum.accumulate(self._losses(child + 1)),
        )
        return float(
            np.min(left + right[np.minimum(size - 2 - np.arange(len(left)), len(right) - 1)])
        )

    def _note_removal(self, node: int, note: Record) -> None:
        """Note the subtree that came nearest to being kept here."""
        curve, splits = self._losses(node), self._source.nodes.splits
        if len(curve) > 1:
            extra = 1 + np.argmax((curve[0] - curve[1:]) / np.arange(1, len(curve)))
            note["outcome"], note["removed_leaves"] = SIZED, extra + 1
            note["removed"] = splits[self._best.tests[self._best.starts[node] + extra]]["feature"]
            note["loss_before"], note["loss_after"] = curve[extra], curve[0]
        elif note["outcome"] == TOO_DEEP:
            max_depth = self._source.builder.splitter.constraints.max_depth
            if self._source.nodes.spans[node]["depth"] < max_depth:
                note["outcome"] = LEAF_LIMIT
