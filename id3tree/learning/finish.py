"""Turns a draft into a tree."""

import math

import numpy as np

from id3tree.arrays import Array, Floats
from id3tree.data.hashes import fingerprint
from id3tree.kernels.state import NUMBER, Draft
from id3tree.learning.job import Job
from id3tree.learning.thresholds import lowered, midpoint, round_date, roundest
from id3tree.tree import Tree


def finish(job: Job, draft: Draft) -> Tree:
    """The tree of the nodes that the root reaches. The draft must have its thresholds."""
    return as_tree(job, draft, fingerprint(job.table, job.engine)).renumbered()


def as_tree(job: Job, draft: Draft, checksum: int = 0) -> Tree:
    return Tree(
        job.schema,
        job.settings,
        draft.splits,
        draft.routes,
        draft.notes,
        draft.counts,
        job.rules.class_weight,
        job.table.unit,
        checksum,
    )


def set_thresholds(job: Job, draft: Draft) -> Draft:
    """Growth knows a cut by the rows on either side of it. Put a number between their values."""
    tested = draft.splits["feature"]
    nodes = np.flatnonzero(
        (draft.splits["n_children"] > 0) & (job.columns.info["kind"][tested] == NUMBER)
    )
    below, above = draft.spans["row_below"][nodes], draft.spans["row_above"][nodes]
    draft.splits["threshold"][nodes] = thresholds_between(job, tested[nodes], below, above)
    return draft


def thresholds_between(job: Job, features: Array, rows_below: Array, rows_above: Array) -> Floats:
    """For each cut, the threshold that this learner uses. Above the last known value, infinity."""
    table, learner = job.table, job.settings.learner
    place = roundest if learner == "compact" else midpoint
    found = []
    for feature, below, above in zip(
        features.tolist(), rows_below.tolist(), rows_above.tolist(), strict=True
    ):
        column = table.columns[feature]
        low, high = float(column.item(below)), float(column.item(above))
        if math.isnan(high):
            found.append(math.inf)
        elif table.schema.features[feature].kind == "date":
            found.append(round_date(low, high))
        else:
            found.append(place(low, high, 7 if column.dtype == np.float32 else 15))
    thresholds = np.array(found)
    if learner == "c45":
        for feature in np.unique(features):
            cuts = features == feature
            thresholds[cuts] = lowered(thresholds[cuts], table.values(feature))
    return thresholds
