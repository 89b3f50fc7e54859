"""Charts of the gains and of one split. The report draws its own from the same `profile`."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from id3tree.arrays import Array, FloatGrid, Floats
from id3tree.data.frame import place_of
from id3tree.data.table import make_table
from id3tree.files import FilePath, write_whole
from id3tree.learning.candidates import Candidates
from id3tree.learning.job import Job
from id3tree.measures import gain_table
from id3tree.schema import Feature
from id3tree.settings import Settings, check_whole
from id3tree.views.palette import INK, LINE, MUTED, SAFE, class_colors, ink_on
from id3tree.views.picture.captions import shortened
from id3tree.views.picture.cards import largest
from id3tree.views.words import bits, count, counted, literal, quantity

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = (".svg", ".png", ".pdf")
MOST_BARS, MOST_VALUES, MOST_BINS, MOST_IN_LEGEND = 30, 12, 30, 30
DAY = 86_400e6
# matplotlib's own font has no Chinese, Japanese or Korean. These do, on one system or another.
_WIDE_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "Droid Sans Fallback", "WenQuanYi Zen Hei"),
    *("Hiragino Sans", "Arial Unicode MS", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
)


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
    table, cases = found.job.table, found.cases
    about, values = table.schema.features[feature], table.values(feature, cases.rows)
    missing = np.isnan(values)

    def tally(groups: Array, n_groups: int, rows: Array) -> FloatGrid:
        counts = np.zeros((n_groups, found.job.n_classes))
        np.add.at(counts, (groups, cases.labels[rows]), cases.weights[rows])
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
    names += [f"({len(codes) - len(kept):,} more)", "(missing)"]
    rows = np.vstack([counts[kept], np.delete(counts, kept, axis=0).sum(axis=0), gaps])
    present = np.flatnonzero(rows.any(axis=1))
    return Mosaic([names[row] for row in present], rows[present])


def _bin_edges(about: Feature, values: Floats, cut: float) -> Floats:
    """Round steps outward from the cut: no bar straddles it, and no edge is some row's value."""
    # Clipping keeps the span finite. The outer bins take whatever lies beyond.
    low, high = np.clip([values.min(), values.max()] if len(values) else [0, 0], -1e300, 1e300)
    unit = DAY if about.kind == "date" else 1.0
    least = (high / MOST_BINS - low / MOST_BINS) / unit or max(abs(low) / unit / 100, 1.0)
    if (values % unit == 0).all():
        least = max(least, 1.0)
    steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
    step = steps[np.searchsorted(steps[:-1], least)] * unit
    origin = cut if np.isfinite(cut) else 0.0
    first, last = np.ceil(np.array([low, high]) / step - origin / step)
    return origin + step * (first - 1 + np.arange(last - first + 2))


def plot_gains(
    X: Any, y: Any = None, *, ax: "Axes | None" = None, top: int | None = MOST_BARS, **options: Any
) -> "Axes":
    """The `top` columns' gains as ranked bars.

    Give X, y and any options of `gain_table`, or else only a table that it returned.
    """
    check_whole("top", top, least=1)
    if y is not None:
        X = gain_table(X, y, **options)
    elif options or not (isinstance(X, pd.DataFrame) and {"gain", "note"} <= {*X.columns}):
        raise ValueError("Give X and y, or else only the result of gain_table.")
    shown = X.iloc[:top]
    ax = ax or _new_axes(_gains_height(len(shown)))
    aside = shown["note"].str.startswith("identifier").tolist()
    bars = ax.barh(
        range(len(shown)), shown["gain"], 0.7, color=[LINE if a else SAFE[1] for a in aside]
    )
    figures = [bits(g) + " (identifier)" * a for g, a in zip(shown["gain"], aside, strict=True)]
    ax.bar_label(bars, figures, padding=4)
    ax.set_yticks(
        range(len(shown)), [shortened(literal(n), 36) for n in shown.index], **_literally()
    )
    ax.set_ylim(len(shown) - 0.4, -0.6)
    ax.set_xlim(0, shown["gain"].max() * (1.4 if any(aside) else 1.15) or 1)
    of_many = f"; the first {len(shown):,} of {len(X):,} columns" if len(shown) < len(X) else ""
    ax.set_xlabel(f"Information gain (bits){of_many}")
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(axis="y", length=0)
    return ax


def save_gains(ranking: pd.DataFrame, path: FilePath) -> None:
    """Write the chart of a `gain_table` to a file, without pyplot and so without a window."""
    from matplotlib.figure import Figure

    suffix, out = Path(path).suffix.lower(), io.BytesIO()
    if suffix not in FORMATS:
        raise ValueError(
            f"A chart's name must end in one of {', '.join(FORMATS)}; got {str(path)!r}."
        )
    figure = Figure((7, _gains_height(min(len(ranking), MOST_BARS))), layout="constrained")
    plot_gains(ranking, ax=figure.subplots())
    figure.savefig(out, format=suffix[1:], dpi=200)
    write_whole(path, out.getvalue())


def plot_split(
    X: Any,
    y: Any,
    feature: Any,
    *,
    ax: "Axes | None" = None,
    sample_weight: Any = None,
    missing: str = "branch",
    categorical_features: Any = None,
    colors: Any = None,
) -> "Axes":
    """How one column, given by name or position, divides the classes.

    A category makes a mosaic. A number makes histograms, under the gain of each threshold.
    """
    settings = Settings(missing=missing)
    table = make_table(
        X, y, sample_weight, categorical_features=categorical_features, identifiers="keep"
    )
    schema = table.schema
    is_position = isinstance(feature, Integral) and feature not in schema.names
    if is_position and not 0 <= feature < len(schema.names):
        raise ValueError(f"There is no column {feature}; X has {len(schema.names):,}.")
    place = feature if is_position else place_of(feature, schema.names)
    alone = tuple(replace(each, ignored=i != place) for i, each in enumerate(schema.features))
    found = Candidates(Job(replace(table, schema=replace(schema, features=alone)), settings))
    chart = profile(found, place, found.thresholds[place], most_cuts=400)
    palette, about = class_colors(schema.labels, colors), schema.features[place]

    ax = ax or _new_axes(4.2)
    if isinstance(chart, Mosaic):
        _draw_mosaic(ax, chart, palette)
    else:
        _draw_histogram(ax, chart, palette, about)
    title = f"{shortened(literal(about.name), 40)}: gain {bits(found.scores['gain'][place])} bits"
    ax.set_title(title, loc="left", **_literally())
    classes = largest(table.totals, MOST_IN_LEGEND)
    names = [shortened(literal(schema.labels[c]), 24) for c in classes]
    _add_legend(ax, schema.target, names, [palette[c] for c in classes])
    return ax


def _draw_mosaic(ax: "Axes", chart: Mosaic, palette: list[str]) -> None:
    middles, heights = chart.bands()
    shares = chart.counts / chart.counts.sum(axis=1, keepdims=True)
    lefts = np.cumsum(shares, axis=1) - shares
    for row, place in np.argwhere(shares):
        share, left, color = shares[row, place], lefts[row, place], palette[place]
        ax.barh(middles[row], share, heights[row], left, color=color)
        figure = count(chart.counts[row, place])
        if heights[row] > 0.045 and share > 0.022 * len(figure):
            at = left + share / 2, middles[row]
            ax.text(*at, figure, ha="center", va="center_baseline", color=ink_on(color))
    ax.set_yticks(middles, [shortened(name, 30) for name in chart.names], **_literally())
    ax.set(
        xlim=(0, 1), ylim=(1, 0), xlabel="Share of the value's rows; thicker bands hold more rows"
    )
    ax.xaxis.set_major_formatter("{x:.0%}")
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.tick_params(axis="y", length=0)


def _draw_histogram(ax: "Axes", chart: Histogram, palette: list[str], about: Feature) -> None:
    # matplotlib counts dates in days from 1970.
    unit = DAY if about.kind == "date" else 1.0
    tops = np.cumsum(chart.counts, axis=1)
    for place in np.flatnonzero(chart.counts.any(axis=0)):
        base = tops[:, place] - chart.counts[:, place]
        ax.stairs(
            tops[:, place], chart.edges / unit, baseline=base, fill=True, color=palette[place]
        )
    absent = f" (missing in {counted(chart.missing, 'row')})" if chart.missing else ""
    ax.set_xlabel(shortened(literal(about.name), 40) + absent, **_literally())
    ax.set_ylabel("Rows", y=0.29)
    # The bars keep to the lower part, and the gain to the upper, so that neither hides the other.
    ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= tops.max()])
    ax.set_ylim(0, tops.max() / 0.58)
    ax.spines[["top", "right"]].set_visible(False)
    if about.kind == "date":
        from matplotlib.dates import ConciseDateFormatter

        ax.xaxis_date()
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))
    if len(chart.gains):
        best = int(chart.gains.argmax())
        upper = ax.inset_axes((0, 0.64, 1, 0.36), sharex=ax)
        upper.plot(chart.thresholds / unit, chart.gains, color=INK, marker=".", markevery=[best])
        upper.set(ylim=(0, chart.gains.max() * 1.4 or 1), ylabel="Gain (bits)", facecolor="none")
        upper.tick_params(axis="x", length=0, labelbottom=False)
        upper.spines[["top", "right"]].set_visible(False)
        upper.spines["bottom"].set_color(LINE)
    if np.isfinite(chart.cut):
        ax.axvline(chart.cut / unit, color=MUTED, linestyle="--", linewidth=1)
        is_left = chart.cut < chart.edges.mean()
        label, side = f" cut at {quantity(about, chart.cut)} ", "left" if is_left else "right"
        ax.text(chart.cut / unit, 1, label, ha=side, va="top", transform=ax.get_xaxis_transform())


def _add_legend(ax: "Axes", target: str | None, names: list[str], colors: Sequence[str]) -> None:
    from matplotlib.patches import Patch

    # The names go in afterwards, as a legend would skip one that starts with an underscore.
    legend = ax.legend(
        handles=[Patch(color=color, label="class") for color in colors],
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        ncols=1 + len(names) // 14,
        alignment="left",
    )
    legend.set_title(shortened(literal(target or "Class"), 24))
    legend.get_title().set(**_literally())
    for label, name in zip(legend.get_texts(), names, strict=True):
        label.set(text=name, **_literally())


def _gains_height(n_bars: int) -> float:
    return 1.0 + 0.34 * n_bars


def _new_axes(height: float) -> "Axes":
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(7, height), layout="constrained")[1]


def _literally() -> dict[str, Any]:
    """The properties under which the user's text is neither read as math nor shown as boxes."""
    from matplotlib import rcParams

    families = [*rcParams["font.family"], *_installed_wide_fonts()]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


@cache
def _installed_wide_fonts() -> list[str]:
    from matplotlib.font_manager import get_font_names

    return sorted({*_WIDE_FONTS} & {*get_font_names()})
