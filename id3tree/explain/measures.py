"""Entropy and gain, in bits."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from id3tree import impurity
from id3tree.data.columns import as_codes, as_numbers, kind_of
from id3tree.data.frame import Column
from id3tree.data.schema import Feature
from id3tree.data.table import Table
from id3tree.data.targets import as_column, as_labels, as_weights, index_of
from id3tree.learners import ID3
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.candidates import Candidates
from id3tree.text.branches import shown_conditions
from id3tree.text.words import as_date
from id3tree.utils.arrays import Array, Floats, Record
from id3tree.utils.language import tr

# More different numbers than this look like measurements, and not like the codes of groups.
MOST_CODES = 10


def entropy(y: Any = None, *, counts: Any = None, sample_weight: Any = None) -> float:
    """Shannon's entropy of some labels, or of their counts.

    >>> round(entropy(counts=[9, 5]), 3)
    0.94
    >>> entropy(["heads", "tails"])
    1.0
    """
    if (y is None) == (counts is None):
        raise ValueError("Give either the labels, entropy(y), or entropy(counts=[...]).")
    if counts is None:
        if sample_weight is None and _looks_like_counts(y):
            raise ValueError(
                f"{y!r} looks like counts or shares, and not like labels. For counts, write "
                f"entropy(counts={y!r}). For labels, write entropy(numpy.array({y!r}))."
            )
        column = as_column(y, "y")
        if len(column) == 0:
            raise ValueError("y has no rows.")
        weights = as_weights(sample_weight, len(column), index_of(y))
        labels, _ = as_labels(column[weights > 0], limit=np.inf)
        return float(impurity.entropy(np.bincount(labels, weights[weights > 0])))
    if sample_weight is not None:
        raise ValueError("sample_weight goes with labels, and not with counts.")
    counts = as_column(counts.values() if isinstance(counts, Mapping) else counts, "counts")
    return float(impurity.entropy(_checked(np.asarray(counts, dtype=np.float64))))


def _looks_like_counts(y: Any) -> bool:
    """Textbooks write entropy([9, 5]). Labels that are numbers start at 0 or 1, and repeat."""
    if not (isinstance(y, list | tuple) and 1 < len(y) <= MOST_CODES):
        return False
    if not all(
        isinstance(each, int | float | np.number) and not isinstance(each, bool) and each >= 0
        for each in y
    ):
        return False
    return max(y) >= len(y) or min(y) > 1 or any(each % 1 for each in y)


def conditional_entropy(
    y: Any = None, *, given: Any = None, counts: Any = None, sample_weight: Any = None
) -> float:
    """The entropy that is left in y once `given` is known. Each of its values is a group.

    In place of those two, `counts` may give the rows, with a line for each group.

    >>> round(conditional_entropy([0, 0, 0, 1], given=["a", "a", "b", "b"]), 3)
    0.5
    """
    before, split = _split(y, given, counts, sample_weight)
    return max(before - float(split["gain"]), 0.0)


def information_gain(
    y: Any = None, *, given: Any = None, counts: Any = None, sample_weight: Any = None
) -> float:
    """How much knowing `given` lowers the entropy of y. `counts` is the same, branch by class.

    >>> from id3tree.datasets import load_titanic
    >>> X, y = load_titanic()
    >>> round(information_gain(y, given=X["Sex"]), 7)
    0.1423912
    >>> round(information_gain(counts=[[1364, 367], [126, 344]]), 7)
    0.1423912
    """
    return float(_split(y, given, counts, sample_weight)[1]["gain"])


def gain_ratio(
    y: Any = None, *, given: Any = None, counts: Any = None, sample_weight: Any = None
) -> float:
    """The gain divided by the entropy of `given` itself, which is high if it has many values."""
    return float(_split(y, given, counts, sample_weight)[1]["gain_ratio"])


def gain_table(
    X: Any,
    y: Any,
    *,
    sample_weight: Any = None,
    criterion: str = "gain",
    splits: str = "multiway",
    missing: str = "branch",
    identifiers: str = "auto",
    categorical_features: Any = None,
) -> pd.DataFrame:
    """Every column's best split, best first, as `ID3Classifier` sees it at the root.

    Another `criterion`, or `splits="binary"`, adds `score`, which the columns are then ranked by.
    Binary splits also add `groups`, the values on each side.

    >>> from id3tree.datasets import load_titanic
    >>> gain_table(*load_titanic())["gain"].round(4).to_dict()
    {'Sex': 0.1424, 'Class': 0.0593, 'Age': 0.0064}
    """
    learner = ID3(
        criterion=criterion,
        splits=splits,
        missing=missing,
        categorical_features=categorical_features,
        identifiers=identifiers,
    )
    return rank_columns(learner.make_table(X, y, sample_weight), learner)


def rank_columns(table: Table, learner: ID3) -> pd.DataFrame:
    """`gain_table` for a table that is already typed."""
    features = table.schema.features
    everything = replace(table.schema, features=tuple(replace(f, ignored=False) for f in features))
    found = Candidates(TreeBuilder(learner, replace(table, schema=everything)))
    splits, thresholds = found.splits, found.thresholds
    gains, criterion = splits["gain"], learner.split_criterion()
    columns = {
        **({"score": splits["score"]} if learner.is_binary or not criterion.by_gain else {}),
        "gain": gains,
        "gain_ratio": splits["gain_ratio"],
        "conditional_entropy": np.maximum(float(impurity.entropy(table.totals)) - gains, 0),
        "split_info": splits["split_info"],
        "threshold": [_threshold(*pair) for pair in zip(features, thresholds, strict=True)],
        **({"groups": [_groups(found, f) for f in range(len(gains))]} if learner.is_binary else {}),
        "note": [_note(*each) for each in zip(features, splits, thresholds, strict=True)],
    }
    frame = pd.DataFrame(columns, pd.Index(table.schema.names, name="feature", tupleize_cols=False))
    frame.attrs.update(set_aside=table.schema.ignored, criterion=learner.criterion)
    ranked = [*found.ranking(), *np.flatnonzero(splits["n_branches"] == 0)]
    return frame.iloc[sorted(ranked, key=lambda feature: features[feature].ignored)]


def _groups(found: Candidates, place: int) -> list[list[Any]] | None:
    """As `model.split` takes them, with None for the missing value."""
    feature = found.builder.table.schema.features[place]
    if not (feature.is_category and found.splits["n_branches"][place]):
        return None
    sides = shown_conditions(found.stump(place), 0)
    return [[feature.values[code] for code in s.passing] + [None] * s.missing for s in sides]


def _threshold(feature: Feature, threshold: float) -> Any:
    if not np.isfinite(threshold):
        return np.nan
    return as_date(threshold, feature.utc) if feature.kind == "date" else threshold


def _note(feature: Feature, split: Record, threshold: float) -> str:
    if feature.ignored:
        return tr("identifier: set aside")
    if split["n_branches"] == 0:
        return tr("cannot split: fewer than two values")
    if split["n_shared"]:
        return tr("missing values are shared out")
    if not feature.has_missing:
        return ""
    if feature.is_category:
        return tr("missing is a value of its own")
    if np.isinf(threshold):
        return tr("splits missing from known")
    return tr("missing goes with {side}", side="≤>"[split["missing"]])


def _split(y: Any, given: Any, counts: Any, sample_weight: Any) -> tuple[float, Record]:
    """The entropy of y, and the figures of the split that gives each value of `given` a branch."""
    if counts is not None and y is given is sample_weight is None:
        y, given, sample_weight = _as_rows(counts)
    elif counts is not None or given is None:
        raise ValueError(
            "Give either y and given=, or only counts=[[...], [...]], branch by class."
        )
    y_column = as_column(y, "y")
    column = as_column(given, "given", len(y_column), index_of(y))
    weights = as_weights(
        sample_weight, len(y_column), index_of(y if index_of(y) is not None else given)
    )
    kept = weights > 0
    _refuse_measurements(column[kept])
    codes, values = as_codes(column[kept], "given")
    groups = pd.Categorical.from_codes(codes, range(len(values)))
    learner = ID3(identifiers="keep")
    table = learner.make_table(pd.DataFrame({"given": groups}), y_column[kept], weights[kept])
    return float(impurity.entropy(table.totals)), Candidates(TreeBuilder(learner, table)).splits[0]


def _as_rows(counts: Any) -> tuple[Array, Any, Floats]:
    """A weighted row for each cell of a table of branch by class."""
    try:
        table = np.asarray(counts, dtype=np.float64)
    except (TypeError, ValueError):
        table = np.empty(0)
    if table.ndim != 2:
        raise ValueError("counts must have a list for each branch, with a count for each class.")
    branches, labels = np.indices(table.shape).reshape(2, -1)
    return labels, pd.Categorical(branches), _checked(table.ravel())


def _checked(counts: Floats) -> Floats:
    if not (np.isfinite(counts).all() and (counts >= 0).all() and counts.any()):
        raise ValueError("counts must be finite, not negative, and not all zero.")
    return counts


def _refuse_measurements(column: Column) -> None:
    if kind_of(column, "given") != "number":
        return
    values = pd.unique(as_numbers(column))
    values = values[values == values]
    if len(values) > MOST_CODES or (values != np.floor(values)).any():
        raise ValueError(
            "`given` looks like measurements, and a group for each different number would "
            "overstate the gain. Use gain_table, which finds the best threshold, or give it a "
            "categorical dtype."
        )
