"""Small decision trees that you can read, with the working shown.

>>> from id3tree import ID3Classifier, datasets
>>> X, y = datasets.load_titanic()
>>> ID3Classifier().fit(X, y).root_.feature
'Sex'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from id3tree import datasets
    from id3tree.data.class_counts import from_class_counts
    from id3tree.estimators import C45Classifier, CompactTreeClassifier, ID3Classifier, load
    from id3tree.estimators.selector import GainSelector
    from id3tree.explain.exercises import exercise, exercises
    from id3tree.explain.marking import check
    from id3tree.explain.measures import (
        conditional_entropy,
        entropy,
        gain_ratio,
        gain_table,
        information_gain,
    )
    from id3tree.plots.charts import plot_gains, plot_split
    from id3tree.plots.impurity_curves import plot_impurity
    from id3tree.plots.regions import plot_regions
    from id3tree.plots.sizes import plot_sizes
    from id3tree.reading import read_table

__version__ = "1.0.0"

__all__ = [
    "C45Classifier",
    "CompactTreeClassifier",
    "GainSelector",
    "ID3Classifier",
    "check",
    "conditional_entropy",
    "datasets",
    "entropy",
    "exercise",
    "exercises",
    "from_class_counts",
    "gain_ratio",
    "gain_table",
    "information_gain",
    "load",
    "plot_gains",
    "plot_impurity",
    "plot_regions",
    "plot_sizes",
    "plot_split",
    "read_table",
]

# Names are imported on first use: scikit-learn alone takes longer to import than the command line
# takes to fit and draw the Titanic.
_HOMES = {
    "estimators": ("C45Classifier", "CompactTreeClassifier", "ID3Classifier", "load"),
    "explain.measures": (
        "conditional_entropy",
        "entropy",
        "gain_ratio",
        "gain_table",
        "information_gain",
    ),
    "reading": ("read_table",),
    "estimators.selector": ("GainSelector",),
    "plots.charts": ("plot_gains", "plot_split"),
    "plots.sizes": ("plot_sizes",),
    "data.class_counts": ("from_class_counts",),
    "explain.exercises": ("exercise", "exercises"),
    "explain.marking": ("check",),
    "plots.impurity_curves": ("plot_impurity",),
    "plots.regions": ("plot_regions",),
}


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return import_module("id3tree.datasets")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"id3tree.{home}"), name)
    raise AttributeError(f"module 'id3tree' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
