"""What every chart needs of matplotlib: axes, a file, and text that stays text."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from id3tree.data.schema import Schema
from id3tree.text.names import shortened_apart
from id3tree.text.words import largest, literal, shortened
from id3tree.utils.arrays import Floats
from id3tree.utils.files import FilePath, write_whole
from id3tree.utils.language import ENGLISH, current, speaking, tr

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = (".svg", ".png", ".pdf")
# In inches.
WIDTH = 7
MOST_IN_LEGEND = 30
# matplotlib's own font has no Chinese, Japanese or Korean. These do, on one system or another.
_WIDE_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "Droid Sans Fallback", "WenQuanYi Zen Hei"),
    *("Hiragino Sans", "Arial Unicode MS", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
)


def new_axes(height: float) -> "Axes":
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(WIDTH, height), layout="constrained")[1]


def save_chart(plot: Callable[["Axes"], object], height: float, path: FilePath) -> None:
    """Write what `plot` draws to a file, without pyplot and so without a window."""
    from matplotlib.figure import Figure

    suffix, out = Path(path).suffix.lower(), io.BytesIO()
    if suffix not in FORMATS:
        raise ValueError(
            f"A chart's name must end in one of {', '.join(FORMATS)}; got {str(path)!r}."
        )
    figure = Figure((WIDTH, height), layout="constrained")
    plot(figure.subplots())
    figure.savefig(out, format=suffix[1:], dpi=200)
    write_whole(path, out.getvalue())


@contextmanager
def chart(ax: "Axes", lang: str) -> Iterator["Axes"]:
    """Draw in a language. matplotlib writes the ticks only when it paints, so they keep it."""
    with speaking(lang):
        yield ax
        for each in [ax, *ax.child_axes] if current() is not ENGLISH else []:
            _mark_ticks(each.xaxis)
            _mark_ticks(each.yaxis)


def _mark_ticks(axis: Any) -> None:
    from matplotlib import ticker

    english, marked = axis.get_major_formatter(), current().marked

    class Marked(ticker.Formatter):
        def __call__(self, x: float, pos: int | None = None) -> str:
            return marked(english(x, pos))

        def set_locs(self, locs: Any) -> None:
            english.set_locs(locs)

        def get_offset(self) -> str:
            return marked(english.get_offset())

    # Any other formatter writes dates, or the user's own text.
    if isinstance(
        english, ticker.ScalarFormatter | ticker.PercentFormatter | ticker.StrMethodFormatter
    ):
        axis.set_major_formatter(Marked())


def show_dates(axis: Any) -> None:
    """matplotlib names the months only in English, so other languages get them as numbers."""
    from matplotlib import dates

    formatter = dates.ConciseDateFormatter if current() is ENGLISH else dates.AutoDateFormatter
    axis.set_major_locator(locator := dates.AutoDateLocator(minticks=3, maxticks=7))
    axis.set_major_formatter(formatter(locator))


def add_legend(ax: "Axes", schema: Schema, totals: Floats, palette: Sequence[str]) -> None:
    """The colours of the largest classes."""
    from matplotlib.patches import Patch

    classes = largest(totals, MOST_IN_LEGEND)
    names = shortened_apart([literal(schema.labels[place]) for place in classes], 24)
    # The names go in afterwards, as a legend would skip one that starts with an underscore.
    legend = ax.legend(
        handles=[Patch(color=palette[place], label="class") for place in classes],
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        ncols=1 + len(names) // 14,
        alignment="left",
    )
    legend.set_title(shortened(literal(schema.target or tr("Class")), 24))
    legend.get_title().set(**literally())
    for label, name in zip(legend.get_texts(), names, strict=True):
        label.set(text=name, **literally())


def literally() -> dict[str, Any]:
    """The properties under which the user's text is neither read as math nor shown as boxes."""
    from matplotlib import rcParams

    families = [*rcParams["font.family"], *_installed_wide_fonts()]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


@cache
def _installed_wide_fonts() -> list[str]:
    from matplotlib.font_manager import get_font_names

    return sorted({*_WIDE_FONTS} & {*get_font_names()})
