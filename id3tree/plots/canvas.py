"""What every chart needs of matplotlib: axes, a file, and text that stays text."""

import io
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from id3tree.utils.files import FilePath, write_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = (".svg", ".png", ".pdf")
# In inches.
WIDTH = 7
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


def literally() -> dict[str, Any]:
    """The properties under which the user's text is neither read as math nor shown as boxes."""
    from matplotlib import rcParams

    families = [*rcParams["font.family"], *_installed_wide_fonts()]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


@cache
def _installed_wide_fonts() -> list[str]:
    from matplotlib.font_manager import get_font_names

    return sorted({*_WIDE_FONTS} & {*get_font_names()})
