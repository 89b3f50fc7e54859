"""The chart of entropy, Gini and error against one class's share."""

from typing import TYPE_CHECKING

import numpy as np

from id3tree.impurity import ENTROPY, ERROR, GINI, impurity
from id3tree.plots.canvas import chart, new_axes
from id3tree.plots.palette import SAFE
from id3tree.utils.language import tr

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_impurity(*, ax: "Axes | None" = None, lang: str = "en") -> "Axes":
    """The three measures of impurity for two classes, against the share p of one of them."""
    shares = np.linspace(0, 1, 201)
    with chart(ax or new_axes(4.4), lang) as ax:
        curves = (
            (ENTROPY, tr("Entropy (bits)"), SAFE[1], "-"),
            (GINI, tr("Gini impurity"), SAFE[0], "--"),
            (ERROR, tr("Misclassification error"), SAFE[2], "-."),
        )
        for measure, name, color, dashes in curves:
            values = [impurity(measure, np.array([p, 1 - p])) for p in shares]
            ax.plot(shares, values, dashes, color=color, linewidth=2, label=name)
        ax.set(xlim=(0, 1), ylim=(0, 1.05), ylabel=tr("Impurity"))
        ax.set_xlabel(tr("p, the share of the rows in one of two classes"))
        ax.spines[["top", "right"]].set_visible(False)
        ax.legend(loc="lower center", frameon=False)
    return ax
