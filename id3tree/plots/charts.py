"""Charts of the gains and of one split, drawn with matplotlib."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from id3tree.data.frame import place_of
from id3tree.data.schema import Feature
from id3tree.explain.measures import gain_table
from id3tree.learners import ID3
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.candidates import Candidates
from id3tree.learners.id3 import CRITERIA
from id3tree.plots.canvas import (
    FORMATS,
    add_legend,
    chart,
    literally,
    new_axes,
    save_chart,
    show_dates,
)
from id3tree.plots.palette import INK, LINE, MUTED, SAFE, class_colors, ink_on
from id3tree.plots.profiles import DAY, FAR, Histogram, Mosaic, profile
from id3tree.text.names import shortened_apart
from id3tree.text.words import (
    bits,
    capitalised,
    count,
    literal,
    quantity,
    rows_text,
    score_name,
    shortened,
)
from id3tree.utils.checks import check_whole
from id3tree.utils.files import FilePath
from id3tree.utils.language import tr

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["FORMATS", "plot_gains", "plot_split", "save_gains"]

MOST_BARS = 30


def plot_gains(
    X: Any,
    y: Any = None,
    *,
    ax: "Axes | None" = None,
    top: int | None = MOST_BARS,
    lang: str = "en",
    **options: Any,
) -> "Axes":
    """The `top` columns' gains as ranked bars.

    Give X, y and any options of `gain_table`, or else only a table that it returned.
    """
    check_whole("top", top, least=1)
    if y is not None:
        X = gain_table(X, y, **options)
    elif options or not (isinstance(X, pd.DataFrame) and "gain" in X.columns):
        raise ValueError("Give X and y, or else only the result of gain_table.")
    with chart(ax or new_axes(_gains_height(len(X.iloc[:top]))), lang) as ax:
        _draw_bars(ax, X, top)
    return ax


def _draw_bars(ax: "Axes", ranking: pd.DataFrame, top: int | None) -> None:
    shown, criterion = ranking.iloc[:top], CRITERIA[ranking.attrs.get("criterion", "gain")]
    scores, aside = (
        shown.get("score", shown["gain"]),
        shown.index.isin(ranking.attrs.get("set_aside", [])),
    )
    # An identifier's bar is cut to the longest real one, which it would dwarf.
    longest = scores.mask(aside, 0).max() or scores.max()
    colors = [LINE if is_aside else SAFE[1] for is_aside in aside]
    bars = ax.barh(range(len(shown)), scores.clip(upper=longest), 0.7, color=colors)
    figures = [
        bits(s) + f" ({tr('identifier')})" * int(a) for s, a in zip(scores, aside, strict=True)
    ]
    ax.bar_label(bars, figures, padding=4)
    names = shortened_apart([literal(name) for name in shown.index], 36)
    ax.set_yticks(range(len(shown)), names, **literally())
    ax.set_ylim(len(shown) - 0.4, -0.6)
    ax.set_xlim(0, longest * (1.4 if any(aside) else 1.15) or 1)
    label = (
        tr("Information gain (bits)") if criterion.by_gain else capitalised(score_name(criterion))
    )
    if len(shown) < len(ranking):
        label += "; " + tr(
            "the first {some:,} of {all:,} columns", some=len(shown), all=len(ranking)
        )
    ax.set_xlabel(label)
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(axis="y", length=0)


def save_gains(ranking: pd.DataFrame, path: FilePath, lang: str = "en") -> None:
    """Write the chart of a `gain_table` to a file."""
    height = _gains_height(min(len(ranking), MOST_BARS))
    save_chart(lambda ax: plot_gains(ranking, ax=ax, lang=lang), height, path)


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
    lang: str = "en",
) -> "Axes":
    """How one column, given by name or position, divides the classes.

    A category makes a mosaic. A number makes histograms, under the gain of each threshold.
    """
    learner = ID3(missing=missing, categorical_features=categorical_features, identifiers="keep")
    table = learner.make_table(X, y, sample_weight)
    schema = table.schema
    place = place_of(feature, schema.names, or_position=True)
    alone = tuple(replace(each, ignored=i != place) for i, each in enumerate(schema.features))
    found = Candidates(TreeBuilder(learner, replace(table, schema=replace(schema, features=alone))))
    palette, about, cut = (
        class_colors(schema.labels, colors),
        schema.features[place],
        found.thresholds[place],
    )
    if about.kind == "number" and (abs(found.curve(place)[0]) > FAR).any():
        raise ValueError(f"Column {about.name!r} has numbers past {FAR:g}, too large to chart.")

    with chart(ax or new_axes(4.2), lang) as ax:
        shape = profile(found, place, cut, most_cuts=400)
        if isinstance(shape, Mosaic):
            _draw_mosaic(ax, shape, palette)
        else:
            _draw_histogram(ax, shape, palette, about)
        own = {
            "name": shortened(literal(about.name), 40),
            "gain": bits(found.splits["gain"][place]),
        }
        title = (
            tr("{name}: gain {gain} bits, from known against missing", **own)
            if np.isposinf(cut)
            else tr("{name}: gain {gain} bits", **own)
        )
        ax.set_title(title, loc="left", **literally())
        add_legend(ax, schema, table.totals, palette)
    return ax


def _draw_mosaic(ax: "Axes", shape: Mosaic, palette: list[str]) -> None:
    middles, heights = shape.bands()
    shares = shape.counts / shape.counts.sum(axis=1, keepdims=True)
    lefts = np.cumsum(shares, axis=1) - shares
    for row, place in np.argwhere(shares):
        share, left, color = shares[row, place], lefts[row, place], palette[place]
        ax.barh(middles[row], share, heights[row], left, color=color)
        figure = count(shape.counts[row, place])
        if heights[row] > 0.045 and share > 0.022 * len(figure):
            at = left + share / 2, middles[row]
            ax.text(*at, figure, ha="center", va="center_baseline", color=ink_on(color))
    ax.set_yticks(middles, shortened_apart(shape.names, 30), **literally())
    ax.set(
        xlim=(0, 1),
        ylim=(1, 0),
        xlabel=tr("Share of the value's rows; thicker bands hold more rows"),
    )
    ax.xaxis.set_major_formatter("{x:.0%}")
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.tick_params(axis="y", length=0)


def _draw_histogram(ax: "Axes", shape: Histogram, palette: list[str], about: Feature) -> None:
    # matplotlib counts dates in days from 1970.
    unit = DAY if about.kind == "date" else 1.0
    tops = np.cumsum(shape.counts, axis=1)
    for place in np.flatnonzero(shape.counts.any(axis=0)):
        base = tops[:, place] - shape.counts[:, place]
        ax.stairs(
            tops[:, place], shape.edges / unit, baseline=base, fill=True, color=palette[place]
        )
    absent = f" ({tr('missing in {rows}', rows=rows_text(shape.missing))})" if shape.missing else ""
    ax.set_xlabel(shortened(literal(about.name), 40) + absent, **literally())
    ax.set_ylabel(tr("Rows"), y=0.29)
    # The bars keep to the lower part, and the gain to the upper, so that neither hides the other.
    ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= tops.max()])
    ax.set_ylim(0, tops.max() / 0.58)
    ax.spines[["top", "right"]].set_visible(False)
    if about.kind == "date":
        ax.set_xlim(*shape.edges[[0, -1]] / unit)
        show_dates(ax.xaxis)
    if len(shape.gains):
        best = np.flatnonzero(shape.thresholds == shape.cut).tolist()
        upper = ax.inset_axes((0, 0.64, 1, 0.36), sharex=ax)
        upper.plot(shape.thresholds / unit, shape.gains, color=INK, marker=".", markevery=best)
        upper.set(
            ylim=(0, shape.gains.max() * 1.4 or 1), ylabel=tr("Gain (bits)"), facecolor="none"
        )
        upper.tick_params(axis="x", length=0, labelbottom=False)
        upper.spines[["top", "right"]].set_visible(False)
        upper.spines["bottom"].set_color(LINE)
    if np.isfinite(shape.cut):
        ax.axvline(shape.cut / unit, color=MUTED, linestyle="--", linewidth=1)
        is_left = shape.cut < shape.edges.mean()
        label, side = (
            f" {tr('cut at {threshold}', threshold=quantity(about, shape.cut))} ",
            "left" if is_left else "right",
        )
        ax.text(shape.cut / unit, 1, label, ha=side, va="top", transform=ax.get_xaxis_transform())


def _gains_height(n_bars: int) -> float:
    return 1.0 + 0.34 * n_bars
