"""Scales a chart to the whole-number coordinates of a small SVG."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from id3tree.data.schema import Feature
from id3tree.plots.profiles import DAY, Histogram, Mosaic
from id3tree.text.names import shortened_apart
from id3tree.text.words import count, quantity
from id3tree.utils.arrays import Array, FloatGrid

# charts.html.j2 puts the axes and the labels around these.
BANDS_WIDTH, BARS_WIDTH, BARS_HEIGHT, CURVE_HEIGHT = 190, 330, 90, 55
GAINS_WIDTH, GAINS_HEIGHT = 400, 240


class Bands(NamedTuple):
    height: int
    # For each value: its middle, its name, its name in short, and its rows.
    labels: list[tuple[int, str, str, str]]
    paths: dict[int, str]


class Bars(NamedTuple):
    chart: Histogram
    paths: dict[int, str]
    curve: str
    cut: int | None
    # The labels of the lowest edge, the cut and the highest edge.
    marks: list[str]


def bands(chart: Mosaic) -> Bands:
    height, sizes = max(110, 22 * len(chart.names)), chart.counts.sum(axis=1)
    middles, thickness = (height * each for each in chart.bands())
    thickness = np.maximum(thickness, 2)[:, None]
    widths = chart.counts / sizes[:, None] * BANDS_WIDTH
    rights, middle = widths.cumsum(axis=1), middles[:, None]
    paths = _paths(
        chart.counts, rights - widths, middle - thickness / 2, rights, middle + thickness / 2
    )
    rows = zip(middles, chart.names, shortened_apart(chart.names, 20), sizes, strict=True)
    return Bands(height, [(round(y), name, short, count(n)) for y, name, short, n in rows], paths)


def bars(chart: Histogram, feature: Feature) -> Bars:
    """Heights run up from 0, so they are negative."""

    def scaled(values: Array | float) -> Array:
        return np.interp(values, chart.edges[[0, -1]], [0, BARS_WIDTH]).round().astype(int)

    heights = chart.counts / chart.counts.sum(axis=1).max() * BARS_HEIGHT
    tops, edges = -heights.cumsum(axis=1), scaled(chart.edges)[:, None]
    paths = _paths(chart.counts, edges[:-1], tops, edges[1:] - 1, tops + heights)
    gains = chart.gains / (chart.gains.max(initial=0) or 1) * CURVE_HEIGHT
    curve = " ".join(f"{x},{-y:.0f}" for x, y in zip(scaled(chart.thresholds), gains, strict=True))
    low, high = (
        _rounded(feature, edge, chart.edges[1] - chart.edges[0]) for edge in chart.edges[[0, -1]]
    )
    if not np.isfinite(chart.cut):
        return Bars(chart, paths, curve, None, [low, "", high])
    return Bars(
        chart, paths, curve, int(scaled(chart.cut)), [low, quantity(feature, chart.cut), high]
    )


def gains_curve(gains: pd.DataFrame) -> str:
    """The points of a line from the origin. Heights run up from 0, so they are negative."""
    scaled = gains[["rows", "captured"]].to_numpy() * (GAINS_WIDTH, -GAINS_HEIGHT)
    points = [[0, 0], *scaled.round().astype(int).tolist()]
    return " ".join(dict.fromkeys(f"{x},{y}" for x, y in points))


def _rounded(feature: Feature, edge: float, step: float) -> str:
    if feature.kind == "date":
        unit = DAY if step >= DAY else 1e6
        return quantity(feature, edge // unit * unit)
    return quantity(feature, float(f"{edge:.10g}"))


def _paths(counts: FloatGrid, *sides: Array) -> dict[int, str]:
    """One path for each class, of the rectangles with these left, top, right and bottom sides."""
    corners = np.stack(np.broadcast_arrays(*sides), axis=-1).round().astype(int)
    return {
        int(place): "".join(
            f"M{left} {top}H{right}V{bottom}H{left}z"
            for left, top, right, bottom in corners[counts[:, place] > 0, place].tolist()
        )
        for place in np.flatnonzero(counts.any(axis=0))
    }
