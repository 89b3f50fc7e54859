"""The compact learner: grow two-way splits, and keep the subtree whose leaves are worth their price."""

from dataclasses import replace

import numpy as np

from id3tree.arrays import FloatGrid, Floats
from id3tree.kernels.route import Paths, Rows, count_visits
from id3tree.kernels.subtrees import best_subtrees
from id3tree.learning.finish import finish, set_thresholds
from id3tree.learning.folds import DistinctRows, Weighted
from id3tree.learning.grow import grow
from id3tree.learning.job import Job
from id3tree.records import BLANK_SPLIT, SIZED
from id3tree.tree import Sizing, Tree, class_shares, winners

MOST_LEAVES = 2_000


class Forest:
    """A grown tree with its twins, and the best subtree of each size within it."""

    def __init__(self, job: Job, learn: Weighted, breadth) -> None:
        self.job = job
        rules = job.rules._replace(breadth=np.array(breadth, np.int32))
        self.draft = set_thresholds(job, grow(job, job.cases(*learn), rules))
        self.twins = np.ascontiguousarray(self.draft.spans["twin"])
        masses = self.draft.counts * job.rules.class_weight
        self.shares = class_shares(masses, self.draft.counts.sum(axis=1) / job.table.unit)

    def visits(self, rows: Rows, test: Weighted) -> FloatGrid:
        splits, counts = self.draft.splits, np.zeros_like(self.draft.counts)
        sizes = self.draft.counts.sum(axis=1)
        fractions = np.ones(len(sizes))
        tests = np.flatnonzero(splits["n_children"])
        for side in (0, 1):
            children = splits["first_child"][tests] + side
            fractions[children] = sizes[children] / sizes[tests]
        paths = Paths(splits, self.draft.routes, fractions, self.twins)
        self.job.engine.run(
            count_visits, paths, rows, test.rows, self.job.table.labels, test.weights, counts
        )
        return counts

    def losses(self, counts: FloatGrid) -> tuple[Floats, Floats]:
        masses = counts * (self.job.rules.class_weight / self.job.table.unit)
        errors = masses.sum(axis=1) - masses[np.arange(len(masses)), winners(self.shares)]
        return errors, -(masses * np.log2(self.shares)).sum(axis=1)


def learn_compact(job: Job) -> Tree:
    forest = Forest(job, DistinctRows(job.table, job.engine).all, ())
    errors, _ = forest.losses(forest.draft.counts)
    draft = forest.draft
    best = job.engine.run(
        best_subtrees,
        draft.splits,
        forest.twins,
        errors,
        np.zeros((len(errors), 0)),
        job.settings.max_leaf_nodes or MOST_LEAVES,
        1e-9,
    )
    curve = best.losses[: best.starts[1]]
    stack = [(0, 1 + int(np.argmin(curve + 1.01 * np.arange(len(curve)))))]
    while stack:
        node, n = stack.pop()
        if n == 1:
            if draft.splits[node]["n_children"]:
                draft.notes[node]["outcome"], draft.notes[node]["removed"] = (
                    SIZED,
                    draft.splits[node]["feature"],
                )
            draft.splits[node] = BLANK_SPLIT
        else:
            left, child = (
                best.left_leaves[best.starts[node] + n - 1],
                draft.splits[node]["first_child"],
            )
            stack += [(child, left), (child + 1, n - left)]
    return replace(finish(job, draft), sizing=Sizing("accuracy", 1.01, False))
