"""What a leaf should be expected to lose on new rows, which is more than on its training rows."""

from statistics import NormalDist

import numpy as np

from id3tree.engine.pessimistic import estimate_leaves
from id3tree.learners.builder import TreeBuilder
from id3tree.utils.arrays import Array, FloatGrid, Floats


def pessimistic_losses(
    builder: TreeBuilder, counts: FloatGrid, answers: Array, confidence: float
) -> Floats:
    """C4.5's estimate of the errors of each line of counts and its answer, or of their cost."""
    decision, z = builder.decision, NormalDist().inv_cdf(1 - confidence)
    sizes, errors = (
        counts @ decision.class_weight / decision.unit,
        decision.errors(counts, answers) / decision.unit,
    )
    estimates = builder.engine.run(estimate_leaves, sizes, errors, float(confidence), z)
    if decision.costs is None:
        return estimates
    # The further errors cost what the leaf's own do. One typical row speaks for a leaf with none.
    totals = builder.table.totals
    likely = counts + totals / totals.sum() * decision.unit
    likely[np.arange(len(counts)), answers] = 0
    each = (decision.shares(likely) * decision.costs.T[answers]).sum(axis=1)
    return decision.losses(counts, answers) / decision.unit + (estimates - errors) * each
