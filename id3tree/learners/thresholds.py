"""Where a threshold goes, between the two values that a cut separates.

Every function returns a finite number from `low` up to, but not including, `high`.
"""

import math
from functools import lru_cache

import numpy as np

from id3tree.utils.arrays import Array

# A day, an hour, a minute, a second and a millisecond, in microseconds.
DATE_STEPS = (86_400e6, 3_600e6, 60e6, 1e6, 1e3)


@lru_cache(1 << 10)
def midpoint(low: float, high: float, digits: int = 15) -> float:
    """Halfway, without the rounding error that lies beyond the values' own `digits`.

    >>> midpoint(18.2, 18.4), 18.2 / 2 + 18.4 / 2
    (18.3, 18.299999999999997)
    """
    middle = low / 2 + high / 2
    if not math.isfinite(middle):
        return _beside_infinity(low, high)
    places = digits - 1 - math.floor(math.log10(max(-low, high)))
    if abs(middle) < 1e308 and low < (tidy := round(middle, places)) < high:
        return tidy + 0.0
    return middle if low <= middle < high else low


def roundest(low: float, high: float, digits: int = 15) -> float:
    """The number with the fewest digits and, of those, the nearest to halfway.

    >>> roundest(1.9, 3.0), roundest(0.127, 0.139), roundest(4.0, 5.0)
    (2.0, 0.13, 4.0)
    """
    middle = midpoint(low, high, digits)
    if max(-low, high) > 1e300:
        return middle
    coarsest = -1 - math.floor(math.log10(max(-low, high)))
    for places in range(coarsest, coarsest + digits + 1):
        # If halfway rounds up to `high`, the candidate one step below may still be `low`.
        for candidate in (round(middle, places), round(low, places)):
            if low <= candidate < high:
                return candidate + 0.0
    return middle


def halfway(low: Array, high: Array) -> Array:
    """For many cuts at once, and untidied. Where `high` is missing, it is infinity."""
    with np.errstate(invalid="ignore"):
        middle = low / 2 + high / 2
    return np.where(np.isnan(high), np.inf, np.where(middle < high, middle, low))


def round_date(low: float, high: float) -> float:
    """The last whole day before halfway or, failing that, the last whole hour, and so on."""
    middle = (low + high) // 2
    return next(
        (middle - middle % step for step in DATE_STEPS if middle - middle % step >= low), low
    )


def lowered(thresholds: Array, column: Array) -> Array:
    """C4.5's choice: the largest value in the whole column that is not above the threshold."""
    values = np.sort(column)
    found = values[np.searchsorted(values, thresholds, side="right") - 1]
    return np.where(np.isfinite(found), found + 0.0, thresholds)


def _beside_infinity(low: float, high: float) -> float:
    if math.isfinite(low):
        return low
    if high > 0:
        return 0.0
    return next(
        below for below in (high - 1, 2 * high, math.nextafter(high, low)) if low < below < high
    )
