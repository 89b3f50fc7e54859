"""A two-way tree that is grown too large on purpose, and the best subtree of each size in it."""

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
        totals = self.losses + np.outer(alphas, np.arange(len(self.losses)))
        least = totals.min(axis=1, keepdims=True)
        return 1 + np.argmax(totals <= least + TIE * self.n_rows, axis=1)


class SearchTree:
    """With `breadth`, the top nodes have alternatives that try the next best columns."""

    def __init__(
        self,
        builder: TreeBuilder,
        most_leaves: int,
        training: Weighted,
        held_out: Weighted | None = None,
        breadth: tuple[int, ...] = (),
    ) -> None:
        n_given = 0 if builder.start is None else int(builder.start.is_leaf.sum())
        self.builder, self.most_leaves = builder, max(most_leaves, n_given)
        constraints = builder.splitter.constraints
        splitter = builder.splitter._replace(
            constraints=constraints._replace(max_depth=min(constraints.max_depth, most_leaves - 1)),
            breadth=np.array(breadth, np.int32),
        )
        self.nodes = grow(GrowingTree.of(builder, training, splitter))
        self.alternatives = np.ascontiguousarray(self.nodes.spans["alternative"])
        self._held_out = self._visits(held_out)
        roots = np.array([self.nodes.counts[0], self._held_out[0]])
        self.n_rows, self.n_held_out = (
            builder.decision.weighted(roots).sum(axis=1) / builder.table.unit
        )

    def subtrees(self, goal: Goal) -> "Subtrees":
        """Losses are in errors or their cost, or in bits."""
        (objective, decision), counts = goal, self.nodes.counts
        probabilities = decision.probabilities(counts, self._parents(), self.nodes.spans["depth"])
        if objective != "log_loss":
            answers = decision.answers(probabilities)
            lost = decision.losses(self._held_out, answers) / decision.unit
            return Subtrees(
                self, goal, pessimistic_losses(self.builder, counts, answers, CONFIDENCE), lost
            )
        bits = decision.weighted(-np.log2(probabilities)) / decision.unit
        return Subtrees(
            self, goal, (counts * bits).sum(axis=1), (self._held_out * bits).sum(axis=1)
        )

    def curves(self, goals: list[Goal]) -> list[Curve]:
        """All that cross-validation needs of a fold, so that its tree need not be kept."""
        return [self.subtrees(goal).curve for goal in goals]

    def _parents(self) -> Longs:
        splits, parents = self.nodes.splits, np.full(len(self.alternatives), -1)
        children = joined_ranges(splits["first_child"], splits["n_children"])
        parents[children] = np.repeat(np.arange(len(splits)), splits["n_children"])
        for node in np.flatnonzero(self.alternatives):
            parents[self.alternatives[node]] = parents[node]
        return parents

    def _visits(self, held_out: Weighted | None) -> FloatGrid:
        splits, table = self.nodes.splits, self.builder.table
        counts = np.zeros_like(self.nodes.counts)
        if held_out is None:
            return counts
        fractions = branch_fractions(splits, self.nodes.counts.sum(axis=1))
        paths = Paths(splits, self.nodes.routes, fractions, self.alternatives)
        tested = np.unique(splits["feature"][splits["n_children"] > 0]).tolist()
        rows = rows_of(table, tested, held_out.rows)
        self.builder.engine.run(
            count_visits, paths, rows, table.labels[held_out.rows], held_out.weights, counts
        )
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
        joints = (0, len(bottom_up) - len(leaf_losses))
        # Neither a joint nor a given split may become a leaf.
        must_split = nodes.spans["is_given"] & (nodes.splits["n_children"] > 0)
        self._best = source.builder.engine.run(
            best_subtrees,
            self._pairs,
            bottom_up,
            np.pad(source.alternatives, joints),
            np.pad(np.where(must_split, np.inf, leaf_losses), joints, constant_values=np.inf),
            np.pad(leaf_held_out, joints),
            source.most_leaves,
            TIE * source.n_rows,
        )
        # Copies, since a view would keep every node's subtrees alive.
        losses = self._losses(0).copy()
        held_out = self._best.held_out[: len(losses)].copy()
        self.curve = Curve(losses, held_out, source.n_rows, source.n_held_out)

    def tree(self, n_leaves: int) -> Tree:
        """The best subtree of this size, with notes on what it was preferred to."""
        old, best = self._source.nodes, self._best
        new = old._replace(splits=old.splits.copy(), notes=old.notes.copy())
        stack = [(0, n_leaves)]
        while stack:
            node, size = stack.pop()
            if size == 1:
                new.splits[node] = BLANK_SPLIT
                self._note_removal(node, new.notes[node])
                continue
            entry = best.starts[node] + size - 1
            test, left = best.tests[entry], best.left_leaves[entry]
            if test != node:
                new.splits[node], new.notes[node] = old.splits[test], old.notes[test]
                new.notes[node]["loss_before"] = self._greedy_loss(node, size)
                new.notes[node]["loss_after"] = best.losses[entry]
            stack += zip(self._pairs[test], (left, size - left), strict=True)
        return replace(self._source.builder.finish(new), decision=self.decision)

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
