"""A two-way tree that was grown too large on purpose, and the best subtree of each size in it."""

from typing import NamedTuple

import numpy as np

from id3tree.arrays import FloatGrid, Floats, Longs, Record
from id3tree.data.rows import rows_of
from id3tree.kernels.pessimistic import leaf_estimates, pessimism_at
from id3tree.kernels.route import Paths, count_visits
from id3tree.kernels.subtrees import best_subtrees
from id3tree.learning.finish import finish, set_thresholds
from id3tree.learning.folds import Weighted
from id3tree.learning.grow import grow
from id3tree.learning.job import Job
from id3tree.records import BLANK_SPLIT, OVER_BUDGET, SIZED, TIE, TOO_DEEP
from id3tree.tree import Tree, class_shares, winners

# Without a budget, the compact learner considers trees of up to this many leaves.
MOST_LEAVES = 2_000


class Curve(NamedTuple):
    """`losses[n - 1]` is the training loss of the best subtree with n leaves.

    `held_out[n - 1]` is that same subtree's loss on the held-out rows.
    """

    losses: Floats
    held_out: Floats
    n_rows: float
    n_held_out: float

    def best_sizes(self, prices: Floats) -> Longs:
        """For each price of a leaf, the number of leaves at which loss and price are least."""
        totals = self.losses + np.outer(prices, np.arange(len(self.losses)))
        least = totals.min(axis=1, keepdims=True)
        return 1 + np.argmax(totals <= least + TIE * self.n_rows, axis=1)


class Overgrown:
    """With `breadth`, the top nodes have twins that try the next best columns."""

    def __init__(
        self,
        job: Job,
        training: Weighted,
        held_out: Weighted | None = None,
        breadth: tuple[int, ...] = (),
    ) -> None:
        self.job, self.most_leaves = job, int(job.settings.max_leaf_nodes or MOST_LEAVES)
        max_depth = min(job.rules.max_depth, self.most_leaves - 1)
        rules = job.rules._replace(breadth=np.array(breadth, np.int32), max_depth=max_depth)
        self.draft = set_thresholds(job, grow(job, job.cases(*training), rules))
        self.twins = np.ascontiguousarray(self.draft.spans["twin"])

        # From here on, weights are in rows.
        self._scale = job.rules.class_weight / job.table.unit
        self._masses = self.draft.counts * self._scale
        self._sizes = self.draft.counts.sum(axis=1) / job.table.unit
        self._held_out = self._visits(held_out) * self._scale
        self.n_rows, self.n_held_out = self._masses[0].sum(), self._held_out[0].sum()

    def subtrees(self, objective: str) -> "Subtrees":
        masses, held_out = self._masses, self._held_out
        shares = class_shares(masses, self._sizes)
        if objective == "accuracy":
            pessimism = pessimism_at(self.job.settings.confidence, self._scale)
            losses = self.job.engine.run(leaf_estimates, self.draft.counts, pessimism)
            wrong = held_out.sum(axis=1) - held_out[np.arange(len(shares)), winners(shares)]
            return Subtrees(self, losses, wrong)
        losses = -(masses * np.log2(shares)).sum(axis=1)
        return Subtrees(self, losses, -(held_out * np.log2(shares)).sum(axis=1))

    def curves(self, objectives: list[str]) -> list[Curve]:
        """All that cross-validation needs of a fold, so that its tree need not be kept."""
        return [self.subtrees(objective).curve for objective in objectives]

    def _visits(self, held_out: Weighted | None) -> FloatGrid:
        splits, table, counts = self.draft.splits, self.job.table, np.zeros_like(self._masses)
        if held_out is None:
            return counts
        tests = np.flatnonzero(splits["n_children"])
        children = splits["first_child"][tests, None] + np.arange(2)
        fractions = np.ones(len(splits))
        fractions[children] = self._sizes[children] / self._sizes[tests, None]
        paths = Paths(splits, self.draft.routes, fractions, self.twins)
        rows = rows_of(table, np.unique(splits["feature"][tests]).tolist(), held_out.rows)
        self.job.engine.run(
            count_visits, paths, rows, table.labels[held_out.rows], held_out.weights, counts
        )
        return counts


class Subtrees:
    """The best subtree of each size, under one objective."""

    def __init__(self, source: Overgrown, leaf_losses: Floats, leaf_held_out: Floats) -> None:
        self._source = source
        self._best = source.job.engine.run(
            best_subtrees,
            source.draft.splits,
            source.twins,
            leaf_losses,
            leaf_held_out,
            source.most_leaves,
            TIE * source.n_rows,
        )
        # Copies, since a view would keep every node's subtrees alive.
        losses = self._losses(0).copy()
        held_out = self._best.held_out[: len(losses)].copy()
        self.curve = Curve(losses, held_out, source.n_rows, source.n_held_out)

    def tree(self, n_leaves: int) -> Tree:
        """The best subtree of this size, with notes on what it was preferred to."""
        old, best = self._source.draft, self._best
        new = old._replace(splits=old.splits.copy(), notes=old.notes.copy())
        stack = [(0, n_leaves)]
        while stack:
            node, size = stack.pop()
            if size == 1:
                new.splits[node] = BLANK_SPLIT
                self._note_removal(node, new.notes[node])
                continue
            entry = best.starts[node] + size - 1
            twin, left = best.tests[entry], best.left_leaves[entry]
            if twin != node:
                new.splits[node], new.notes[node] = old.splits[twin], old.notes[twin]
                new.notes[node]["loss_before"] = self._greedy_loss(node, size)
                new.notes[node]["loss_after"] = best.losses[entry]
            child = old.splits[twin]["first_child"]
            stack += [(child, left), (child + 1, size - left)]
        return finish(self._source.job, new)

    def _losses(self, node: int) -> Floats:
        return self._best.losses[self._best.starts[node] : self._best.starts[node + 1]]

    def _greedy_loss(self, node: int, size: int) -> float:
        """The least loss with at most `size` leaves, under the column that scored highest."""
        child = self._source.draft.splits[node]["first_child"]
        left, right = (
            self._losses(child)[: size - 1],
            np.minimum.accumulate(self._losses(child + 1)),
        )
        return float(
            np.min(left + right[np.minimum(size - 2 - np.arange(len(left)), len(right) - 1)])
        )

    def _note_removal(self, node: int, note: Record) -> None:
        """Note the subtree that came nearest to paying its way here."""
        curve, splits = self._losses(node), self._source.draft.splits
        if len(curve) > 1:
            extra = 1 + np.argmax((curve[0] - curve[1:]) / np.arange(1, len(curve)))
            note["outcome"], note["removed_leaves"] = SIZED, extra + 1
            note["removed"] = splits[self._best.tests[self._best.starts[node] + extra]]["feature"]
            note["loss_before"], note["loss_after"] = curve[extra], curve[0]
        elif (
            note["outcome"] == TOO_DEEP
            and self._source.draft.spans[node]["depth"] < self._source.job.rules.max_depth
        ):
            note["outcome"] = OVER_BUDGET
