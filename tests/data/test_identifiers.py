"""Row labels are set aside by what they hold, and measurements are not."""

import numpy as np
import pandas as pd
import pytest
from tables import OUTSIDE, needs_outside_data

from id3tree import ID3Classifier, entropy, read_table
from id3tree.data.table import make_table
from id3tree.utils import limits


def set_aside(values, name="列", first=True, weights=None):
    other = pd.Series(np.arange(len(values)) % 3, name="other")
    columns = [pd.Series(values, name=name), other]
    X = pd.concat(columns if first else columns[::-1], axis=1)
    return make_table(X, other % 2, weights).schema.ignored == [name]


@pytest.mark.parametrize(
    "values",
    [
        range(1, 7),
        range(12),
        [1, 2, 3, 4, 6, 7, 8, 9, 10, 11],
        np.random.default_rng(0).permutation(100)[:70],
        range(892, 1310),
        [f"D{i}" for i in range(8)],
    ],
)
def test_a_first_column_that_labels_the_rows(values):
    assert set_aside(values)
    assert not set_aside(values, first=False)
    assert not set_aside(values, weights=np.full(len(values), 3))


@pytest.mark.parametrize(
    "values",
    [
        [64, 65, 68, 69, 70, 71, 72, 75, 80, 81],
        range(20, 60),
        range(2001, 2015),
        [1, 2, 4, 8, 16, 32, 64],
        [0, 1, 1, 2, 3, 4, 5, 5],
        np.arange(20) / 2,
        ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Mon"],
        [f"town {i % 30}" for i in range(90)],
    ],
)
def test_a_measurement_is_kept(values):
    assert not set_aside(values)


def test_near_identifiers_anywhere():
    assert set_aside([f"T{i % 681}" for i in range(891)], first=False)
    assert set_aside([f"C{i % 147}" if i < 204 else None for i in range(891)], first=False)
    assert set_aside([7, 7, 30, 12, 55, 81, 93, 20], "Id", first=False)
    assert set_aside([1, 2, 3, 6, 7, 10, 14, 15, 16, 17], "编号")


def test_the_only_usable_column_is_kept():
    X = pd.DataFrame({"Id": range(8), "Day": list("abcdefgh")})
    assert make_table(X, [0, 1] * 4).schema.ignored == ["Id"]
    assert make_table(pd.DataFrame({"x": range(8)}), [0, 1] * 4).schema.ignored == []


@needs_outside_data
def test_no_reference_table_loses_a_real_column():
    lost = {}
    for path in [*OUTSIDE.glob("uci/*"), *OUTSIDE.glob("more/*")]:
        X = read_table(path, quiet=True)
        y = X.pop("target" if "target" in X else X.columns[-1])
        lost |= dict.fromkeys(make_table(X, y).schema.ignored, path.stem)
    assert lost == {"Instance_name": "splice"}


def test_zeros_and_ones_are_shown_as_such():
    model = ID3Classifier().fit(pd.DataFrame({"paid": [0, 1, 1, 0]}), list("abba"))
    assert model.rules()["rule"].tolist() == ["paid = 0", "paid = 1"]
    assert "0.5" not in model.to_text() and "neither 0 nor 1" in str(model.explain_row({"paid": 2}))


@pytest.mark.parametrize("counts", [[9, 5], (2, 3), [4, 0], [5, 4, 5], [0.5, 0.5], [50, 50, 50]])
def test_counts_given_as_labels_get_both_spellings(counts):
    with pytest.raises(ValueError, match=r"entropy\(counts=.*numpy\.array"):
        entropy(counts)


def test_labels_that_are_numbers_are_still_labels():
    assert entropy([0, 1]) == entropy([1, 2, 2, 1]) == entropy(np.array([9, 5])) == 1


def test_values_times_classes_past_the_limit_is_refused_before_any_counting(monkeypatch):
    monkeypatch.setattr(limits, "MAX_COUNTS", 99)
    X = pd.DataFrame({"code": pd.Categorical(np.arange(100) % 10)})
    with pytest.raises(ValueError, match="values × classes"):
        ID3Classifier().fit(X, np.arange(100) // 10)
