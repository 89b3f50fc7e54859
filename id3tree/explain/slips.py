"""The usual slips in working out a gain, and what each would have given."""

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from id3tree.impurity import ENTROPY, entropy, gain_ratio, impurity, remainder
from id3tree.utils.arrays import FloatGrid
from id3tree.utils.language import tr


class Sums(NamedTuple):
    """The parts of one column's gain at one node, and the same at the root."""

    measure: int
    table: FloatGrid
    # The share of the rows that have a value, where the others are shared out.
    known: float
    # What the gain is divided by, for a gain ratio.
    divisor: float
    root_impurity: float
    root_score: float

    def score(self, places: int | None = None) -> float:
        """With `places`, each step is rounded before the next, as it is by hand."""

        def rounded(value: float) -> float:
            return value if places is None else round(value, places)

        sizes = self.table.sum(axis=1)
        values = [rounded(impurity(self.measure, counts)) for counts in self.table]
        left = rounded(sizes @ values / sizes.sum())
        gain = rounded(rounded(impurity(self.measure, self.table.sum(axis=0))) - left)
        return rounded(self.known * gain / (rounded(self.divisor) or math.inf))

    def slips(self) -> dict[str, float]:
        """The likelier come first."""
        table, score, scale = self.table, self.score(), self.known / self.divisor
        before, left = impurity(self.measure, table.sum(axis=0)), remainder(self.measure, table)
        unweighted = float(np.mean([impurity(self.measure, counts) for counts in table]))
        found = {
            "remainder": left,
            "unweighted": (before - unweighted) * scale,
            "root_entropy": (self.root_impurity - left) * scale,
            "root_gains": self.root_score,
        }
        if self.measure == ENTROPY and self.divisor == 1:
            found["gain_ratio"] = gain_ratio(score, entropy(table.sum(axis=1)))
            return in_other_bases(score) | found
        return found


def in_other_bases(bits: float) -> dict[str, float]:
    return {"natural_log": bits * math.log(2), "log_10": bits * math.log10(2)}


def places_of(figure: Decimal, others: Iterable[Decimal]) -> int:
    """The places that a figure was rounded to. One such as 0.1 may have lost its last zeros."""

    def written(each: Decimal) -> int:
        return min(-int(each.as_tuple().exponent), 9)

    own = written(figure)
    return own if own >= 2 else max(*map(written, others), 1 if own == 1 else 2)


def is_near(figure: Decimal, exact: float, places: int) -> bool:
    """Books round before they subtract, or cut digits off, which can move the last one by 1."""
    return abs(float(figure) - exact) <= (1 if places > 1 else 0.5) * 10.0**-places + 1e-12


def described(slip: str) -> str:
    return {
        "natural_log": tr("natural logarithms were used, in place of base 2"),
        "log_10": tr("logarithms to base 10 were used, in place of base 2"),
        "unweighted": tr(
            "the branches were given an unweighted average, in place of one weighted by their rows"
        ),
        "remainder": tr("the remainder, the entropy left after the split, was given as the gain"),
        "root_entropy": tr("the root's entropy was used further down, in place of this node's own"),
        "root_gains": tr(
            "the gains at the root were used again, in place of those on this node's rows"
        ),
        "gain_ratio": tr("the gain ratio was used in place of the gain"),
        "lowest_gain": tr("the lowest gain was taken, in place of the highest"),
        "stopped_early": tr("stopping early, while the rows still have more than one class"),
    }[slip]
