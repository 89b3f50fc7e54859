"""C4.5's pessimistic estimate of the errors that a leaf would make on new rows."""

import math

import numpy as np

from id3tree.utils.arrays import Floats
from id3tree.utils.jit import helper, kernel


@helper
def estimated_errors(n: float, errors: float, confidence: float, z: float) -> float:
    """The upper end of the confidence interval for a leaf's errors.

    `z` is the normal deviate that has `confidence` above it.

    >>> round(estimated_errors(16, 1, 0.25, 0.67449), 4)
    2.4757
    """
    if n <= 0:
        return 0.0
    whole = max(errors, 1.0)
    a = whole + 0.5
    if a >= n:
        upper = max(n, whole)
    else:
        upper = n * (a + z * z / 2 + z * math.sqrt(a * (1 - a / n) + z * z / 4)) / (n + z * z)
    if errors >= 1:
        return upper
    # The normal approximation is poor below one error, where the exact bound for none is known.
    flawless = n * (1 - confidence ** (1 / n))
    return flawless + errors * (upper - flawless)


@kernel
def estimate_leaves(sizes: Floats, errors: Floats, confidence: float, z: float) -> Floats:
    estimates = np.empty(len(sizes))
    for leaf in range(len(sizes)):
        estimates[leaf] = estimated_errors(sizes[leaf], errors[leaf], confidence, z)
    return estimates
