"""Charts of the gains and of one split, drawn with matplotlib."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from id3tree.data.frame import place_of
from id3tree.data.schema import Feature
from id3tree.explain.measures import gain_table
from id3tree.learners import ID3
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.candidates import Candidates
from id3tree.plots.canvas import FORMATS, literally, new_axes, save_chart
from id3tree.plots.palette import INK, LINE, MUTED, SAFE, class_colors, ink_on
from id3tree.plots.profiles import DAY, FAR, Histogram, Mosaic, profile
from id3tree.text.names import shortened_apart
from id3tree.text.words import bits, count, counted, largest, literal, quantity, shortened
from id3tree.utils.checks import check_whole
from id3tree.utils.files import FilePath

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["FORMATS", "plot_gains", "plot_split", "save_gains"]

MOST_BARS, MOST_IN_LEGEND = 30, 30


def plot_gains(
    X: Any, y: Any = None, *, ax: "Axes | None" = None, top: int | None = MOST_BARS, **options: Any
) -> "Axes":
    """The `top` columns' gains as ranked bars.

    Give X, y and any options of `gain_table`, or else only a table that it returned.
    """
    check_whole("top", top, least=1)
    if y is not None:
        X = gain_table(X, y, **options)
    elif options or not (isinstance(X, pd.DataFrame) and "gain" in X.columns):
        raise ValueError("Give X and y, or else only the result of gain_table.")
    shown = X.iloc[:top]
    ax = ax or new_axes(_gains_height(len(shown)))
    aside = shown.index.isin(X.attrs.get("set_aside", []))
    # An identifier's bar is cut to the longest real one, which it would dwarf.
    longest = shown["gain"].mask(aside, 0).max() or shown["gain"].max()
    colors = [LINE if is_aside else SAFE[1] for is_aside in aside]
    bars = ax.barh(range(len(shown)), shown["gain"].clip(upper=longest), 0.7, color=colors)
    figures = [
        bits(g) + " (identifier)" * int(a) for g, a in zip(shown["gain"], aside, strict=True)
    ]
    ax.bar_label(bars, figures, padding=4)
    names = shortened_apart([literal(name) for name in shown.index], 36)
    ax.set_yticks(range(len(shown)), names, **literally())
    ax.set_ylim(len(shown) - 0.4, -0.6)
    ax.set_xlim(0, longest * (1.4 if any(aside) else 1.15) or 1)
    of_many = f"; the first {len(shown):,} of {len(X):,} columns" if len(shown) < len(X) else ""
    ax.set_xlabel(f"Information gain (bits){of_many}")
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(axis="y", length=0)
    return ax


def save_gains(ranking: pd.DataFrame, path: FilePath) -> None:
    """Write the chart of a `gain_table` to a file."""
    height = _gains_height(min(len(ranking), MOST_BARS))
    save_chart(lambda ax: plot_gains(ranking, ax=ax), height, path)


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
    learner = ID3(missing=missing, categorical_features=categorical_features, identifiers="keep")
    table = learner.make_table(X, y, sample_weight)
    schema = table.schema
    is_position = isinstance(feature, Integral) and feature not in schema.names
    if is_position and not 0 <= feature < len(schema.names):
        raise ValueError(f"There is no column {feature}; X has {len(schema.names):,}.")
    place = feature if is_position else place_of(feature, schema.names)
    alone = tuple(replace(each, ignored=i != place) for i, each in enumerate(schema.features))
    found = Candidates(TreeBuilder(learner, replace(table, schema=replace(schema, features=alone))))
    chart = profile(found, place, found.thresholds[place], most_cuts=400)
    palette, about = class_colors(schema.labels, colors), schema.features[place]
    if isinstance(chart, Histogram) and (abs(chart.thresholds) > FAR).any():
        raise ValueError(f"Column {about.name!r} has numbers past {FAR:g}, too large to chart.")

    ax = ax or new_axes(4.2)
    if isinstance(chart, Mosaic):
        _draw_mosaic(ax, chart, palette)
    else:
        _draw_histogram(ax, chart, palette, about)
    title = f"{shortened(literal(about.name), 40)}: gain {bits(found.splits['gain'][place])} bits"
    if np.isposinf(found.thresholds[place]):
        title += ", from known against missing"
    ax.set_title(title, loc="left", **literally())
    classes = largest(table.totals, MOST_IN_LEGEND)
    names = shortened_apart([literal(schema.labels[c]) for c in classes], 24)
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
    ax.set_yticks(middles, shortened_apart(chart.names, 30), **literally())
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
    ax.set_xlabel(shortened(literal(about.name), 40) + absent, **literally())
    ax.set_ylabel("Rows", y=0.29)
    # The bars keep to the lower part, and the gain to the upper, so that neither hides the other.
    ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= tops.max()])
    ax.set_ylim(0, tops.max() / 0.58)
    ax.spines[["top", "right"]].set_visible(False)
    if about.kind == "date":
        from matplotlib.dates import ConciseDateFormatter

        ax.xaxis_date()
        ax.set_xlim(*chart.edges[[0, -1]] / unit)
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))
    if len(chart.gains):
        best = np.flatnonzero(chart.thresholds == chart.cut).tolist()
        upper = ax.inset_axes((0, 0.64, 1, 0.36), sharex=ax)
        upper.plot(chart.thresholds / unit, chart.gains, color=INK, marker=".", markevery=best)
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
    legend.get_title().set(**literally())
    for label, name in zip(legend.get_texts(), names, strict=True):
        label.set(text=name, **literally())


def _gains_height(n_bars: int) -> float:
    return 1.0 + 0.34 * n_bars
