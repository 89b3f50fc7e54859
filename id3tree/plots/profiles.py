"""How the classes lie along one column: what a split's chart shows, whoever draws it."""

from dataclasses import dataclass

import numpy as np

from id3tree.data.schema import Feature
from id3tree.learners.candidates import Candidates
from id3tree.text.words import largest, literal, more_text
from id3tree.utils.arrays import Array, FloatGrid, Floats
from id3tree.utils.language import tr

MOST_VALUES, MOST_BINS = 12, 30
DAY = 86_400e6
# The first and the last day that Python can write. The last is a common stand-in for "never".
CALENDAR = (-719_162 * DAY, 2_932_896 * DAY)
# Past this, the span of an axis may overflow.
FAR = 1e300


@dataclass(frozen=True)
class Mosaic:
    """The class counts for each value of a category."""

    names: list[str]
    counts: FloatGrid

    def bands(self) -> tuple[Floats, Floats]:
        """Each value's middle and thickness, from 0 to 1. A thin band keeps room for its name."""
        shares = self.counts.sum(axis=1) / self.counts.sum()
        room = np.maximum(shares + 0.03, min(0.09, 1 / len(shares)) * 1.3)
        return (np.cumsum(room) - room / 2) / room.sum(), shares / room.sum()


@dataclass(frozen=True)
class Histogram:
    """The class counts along a column of numbers, and the gain of cutting it at each place."""

    edges: Floats
    counts: FloatGrid
    missing: float
    thresholds: Floats
    gains: Floats
    # Not finite if the split is not at a number.
    cut: float


def profile(found: Candidates, feature: int, cut: float, most_cuts: int) -> Mosaic | Histogram:
    """How the classes lie along one column, among the rows that `found` was worked out for."""
    table, samples = found.builder.table, found.samples
    about, values = table.schema.features[feature], table.values(feature, samples.rows)
    missing = np.isnan(values)

    def tally(groups: Array, n_groups: int, rows: Array) -> FloatGrid:
        counts = np.zeros((n_groups, found.builder.n_classes))
        np.add.at(counts, (groups, samples.labels[rows]), samples.weights[rows])
        return counts

    gaps = tally(np.zeros(missing.sum(), int), 1, missing)
    if about.is_category or missing.all():
        codes, groups = np.unique(values[~missing].astype(int), return_inverse=True)
        return _mosaic(about, codes, tally(groups, len(codes), ~missing), gaps)
    edges = _bin_edges(about, values[np.isfinite(values)], cut)
    bins = np.searchsorted(edges[1:-1], values[~missing])
    counts = tally(bins, len(edges) - 1, ~missing)
    return Histogram(edges, counts, gaps.sum(), *found.curve(feature, most_cuts), cut)


def _mosaic(about: Feature, codes: Array, counts: FloatGrid, gaps: FloatGrid) -> Mosaic:
    kept = largest(counts.sum(axis=1), MOST_VALUES)
    names = [*(literal(about.values[code]) for code in codes[kept])]
    names += [f"({more_text(len(codes) - len(kept))})", f"({tr('missing')})"]
    rows = np.vstack([counts[kept], np.delete(counts, kept, axis=0).sum(axis=0), gaps])
    present = np.flatnonzero(rows.any(axis=1))
    return Mosaic([names[row] for row in present], rows[present])


def _bin_edges(about: Feature, values: Floats, cut: float) -> Floats:
    """Round steps outward from the cut: no bar straddles it, and no edge is some row's value."""
    # Clipping keeps the span finite. The outer bins take whatever lies beyond.
    low, high = np.clip([values.min(), values.max()] if len(values) else [0, 0], -FAR, FAR)
    unit = DAY if about.kind == "date" else 1.0
    least = (high / MOST_BINS - low / MOST_BINS) / unit or max(abs(low) / unit / 100, 1.0)
    if (values % unit == 0).all():
        least = max(least, 1.0)
    steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
    step = steps[np.searchsorted(steps[:-1], least)] * unit
    origin = cut if np.isfinite(cut) else 0.0
    first, last = np.ceil(np.array([low, high]) / step - origin / step)
    edges = origin + step * (first - 1 + np.arange(last - first + 2))
    return edges.clip(*CALENDAR) if about.kind == "date" else edges
