"""The chart of a tree's error against its size."""

from typing import TYPE_CHECKING

import pandas as pd

from id3tree.plots.canvas import chart, new_axes, save_chart
from id3tree.plots.palette import INK, MUTED, SAFE
from id3tree.text.words import leaves_text
from id3tree.utils.files import FilePath
from id3tree.utils.language import tr

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In inches.
HEIGHT = 5
# Past this many leaves, an even scale would crowd the small trees, where the error falls fastest.
MOST_ON_EVEN_SCALE = 60
# The parts of the height that the errors have, and the strip above them.
ERRORS_PART, STRIP_PART = 0.68, 0.26
_NEEDED = ("training_error", "cv_error", "cv_error_se", "cv_log_loss", "chosen")
_TRAINING, _VALIDATED, _TESTED = SAFE[:3]


def plot_sizes(table: pd.DataFrame, *, ax: "Axes | None" = None, lang: str = "en") -> "Axes":
    """Training and cross-validated error by number of leaves, with the chosen tree marked.

    Parameters
    ----------
    table : DataFrame
        The result of a model's `size_table`.
    ax : matplotlib Axes, optional
    lang : "en" or "es"

    Returns
    -------
    Axes
        That of the errors. The cross-validated cost, or without costs the log loss, is in a strip
        above it, `ax.child_axes[0]`.
    """
    if not (isinstance(table, pd.DataFrame) and len(table) and {*_NEEDED} <= {*table.columns}):
        raise ValueError(
            f"Give the result of size_table, which has the columns {', '.join(_NEEDED)}."
        )
    with chart(ax or new_axes(HEIGHT), lang) as ax:
        _draw(ax, table.sort_index())
    return ax


def _draw(ax: "Axes", table: pd.DataFrame) -> None:
    _draw_errors(ax, table)
    _scale_leaves(ax, table.index.max())
    strip = _draw_loss(ax, table)
    for leaves, error in table.loc[table["chosen"], "cv_error"].items():
        label = tr("Chosen: {leaves}", leaves=leaves_text(leaves))
        ax.plot(leaves, error, "o", color=INK, markersize=11, fillstyle="none", label=label)
        for panel in (ax, strip):
            panel.axvline(leaves, color=MUTED, linestyle="--", linewidth=1, zorder=1)
    # Under the chart, since the curves can pass through any corner of it.
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=3.5,
        ncols=2,
        frameon=False,
        columnspacing=1,
    )


def save_sizes(table: pd.DataFrame, path: FilePath, lang: str = "en") -> None:
    """Write the chart of a `size_table` to a file."""
    save_chart(lambda ax: plot_sizes(table, ax=ax, lang=lang), HEIGHT, path)


def _draw_errors(ax: "Axes", table: pd.DataFrame) -> None:
    from matplotlib.ticker import PercentFormatter

    leaves, error, spread = table.index, table["cv_error"], table["cv_error_se"]
    ax.plot(leaves, error, ".-", color=_VALIDATED, label=tr("Cross-validated ± 1 standard error"))
    ax.fill_between(
        leaves, (error - spread).clip(lower=0), error + spread, color=_VALIDATED, alpha=0.18, lw=0
    )
    ax.plot(leaves, table["training_error"], ".--", color=_TRAINING, label=tr("Training"))
    if "test_error" in table:
        ax.plot(leaves, table["test_error"], ".-.", color=_TESTED, label=tr("Test rows"))
    low, high = ax.get_ylim()
    ax.set_yticks([tick for tick in ax.get_yticks() if max(low, 0) <= tick <= high])
    ax.set(xlabel=tr("Leaves"), ylim=(low, low + (high - low) / ERRORS_PART))
    ax.set_ylabel(tr("Error"), y=ERRORS_PART / 2)
    ax.spines["left"].set_bounds(low, high)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.spines[["top", "right"]].set_visible(False)


def _scale_leaves(ax: "Axes", most: int) -> None:
    from matplotlib.ticker import LogLocator, MaxNLocator

    if most > MOST_ON_EVEN_SCALE:
        ax.set_xscale("log")
        ax.minorticks_off()
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.xaxis.set_major_formatter("{x:,.0f}")


def _draw_loss(ax: "Axes", table: pd.DataFrame) -> "Axes":
    """A tree that is sized by cost or log loss would look wrongly chosen by its error alone."""
    column, name = (
        ("cv_cost", tr("Cross-validated cost per row"))
        if "cv_cost" in table
        else ("cv_log_loss", tr("Cross-validated log loss"))
    )
    strip = ax.inset_axes((0, 1 - STRIP_PART, 1, STRIP_PART), sharex=ax)
    strip.plot(table.index, table[column], ".-", color=_VALIDATED)
    strip.set_title(name, loc="left", fontsize="medium")
    strip.margins(y=0.15)
    strip.tick_params(axis="x", length=0, labelbottom=False)
    strip.spines[["top", "right"]].set_visible(False)
    return strip
