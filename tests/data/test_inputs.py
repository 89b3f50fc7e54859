"""Awkward tables, and what must come of them."""

import datetime as dt
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from tables import nodes_of, random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.utils import limits

LEARNERS = [ID3Classifier, C45Classifier, CompactTreeClassifier]
every_learner = pytest.mark.parametrize("learner", LEARNERS)


def column(values):
    return pd.DataFrame({"x": values})


@pytest.mark.parametrize(
    "y",
    [
        [0, 1],
        [3, 1],
        [True, False],
        ["b", "a"],
        [2.0, 1.0],
        np.array([1, 0], np.uint8),
        pd.Categorical([5, 4]),
    ],
)
def test_labels_come_back_as_they_went_in(y):
    predicted = ID3Classifier().fit([[0], [1]], y).predict([[0], [1]])
    assert predicted.tolist() == list(y)
    assert predicted.dtype == np.asarray(y).dtype


@every_learner
@pytest.mark.parametrize(("X", "y"), [([["a", 1]], ["k"]), ([["a", 1], ["b", 2]], ["k", "k"])])
def test_one_row_or_one_class_is_one_leaf(learner, X, y, either_way):
    model = learner().fit(X, y)
    assert (model.get_n_leaves(), model.get_depth(), model.root_.gain) == (1, 0, 0)
    assert model.predict_proba(X)[0].tolist() == [1]
    assert "→ k" in model.to_text()


@every_learner
def test_equal_rows_with_different_labels(learner):
    model = learner().fit([["a"], ["a"]], ["y", "x"])
    assert model.predict_proba([["a"]]).tolist() == [[0.5, 0.5]]
    assert model.predict([["a"]]).tolist() == ["x"]


def test_xor_beside_a_constant():
    X = pd.DataFrame({"same": [1] * 4, "a": [0, 0, 1, 1], "b": list("pqpq")})
    model = ID3Classifier().fit(X, [0, 1, 1, 0])
    assert model.score(X, [0, 1, 1, 0]) == 1
    assert {node.feature for node in nodes_of(model)} == {"a", "b", None}
    assert ID3Classifier(max_depth=1).fit(X, [0, 1, 1, 0]).get_n_leaves() == 1


@every_learner
@pytest.mark.parametrize(
    ("low", "high"),
    [
        (0, 1e-9),
        (16_777_216, 16_777_217),
        (-1.7e308, 1.7e308),
        (1.6e308, 1.7e308),
        (-np.inf, np.inf),
        (-np.inf, -1e300),
        (3, np.inf),
        (1.0, np.nextafter(1, 2)),
        (0, 5e-324),
    ],
)
def test_neighbours_are_separated_by_a_finite_threshold(learner, low, high, either_way):
    X, y = column([low, high] * 10), [0, 1] * 10
    model = learner().fit(X, y)
    assert np.isfinite(model.root_.threshold)
    assert model.predict(X).tolist() == y
    assert model.predict(column([model.root_.threshold])).tolist() == [0]


def test_values_that_differ_only_in_their_last_bits_are_ordered(either_way):
    steps = np.random.default_rng(0).permutation(300)
    X = column(1 + steps * 2.0**-52)
    model = ID3Classifier().fit(X, steps > 170)
    assert (model.get_n_leaves(), model.score(X, steps > 170)) == (2, 1)


def test_the_two_zeros_are_one_value():
    assert ID3Classifier().fit(column([0.0, -0.0]), [0, 1]).get_n_leaves() == 1


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_midpoint_is_stored_as_it_is_printed(dtype):
    model = ID3Classifier().fit(column(np.array([18.2, 18.4], dtype)), [0, 1])
    assert model.root_.threshold == 18.3
    assert "x ≤ 18.3 " in model.to_text()


@every_learner
@pytest.mark.parametrize("seed", range(6))
def test_a_weight_is_a_count(learner, seed):
    X, y, weights = random_table(seed, n_rows=120)
    weights[::7] = 0
    copies = np.random.default_rng(seed).permutation(np.repeat(X.index, weights.astype(int)))
    weighted, repeated = learner().fit(X, y, weights), learner().fit(X.loc[copies], y[copies])
    assert [(n.condition, n.prediction) for n in nodes_of(weighted)] == [
        (n.condition, n.prediction) for n in nodes_of(repeated)
    ]
    np.testing.assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X))


@every_learner
@pytest.mark.parametrize("seed", range(4))
def test_small_weights_count_as_scaled_to_average_one(learner, seed):
    X, y, _ = random_table(seed, n_rows=150)
    plain, scaled = learner().fit(X, y), learner().fit(X, y, np.full(len(y), 0.01))
    assert scaled.apply(X).tolist() == plain.apply(X).tolist()
    np.testing.assert_allclose(scaled.predict_proba(X), plain.predict_proba(X))


def test_rows_of_weight_zero_leave_no_trace():
    model = ID3Classifier().fit(column(["a", "b", "c"]), ["x", "y", None], [1, 1, 0])
    assert model.to_text() == ID3Classifier().fit(column(["a", "b"]), ["x", "y"]).to_text()


def test_class_weight_changes_answers_but_not_counts():
    X, y = datasets.load_titanic()
    men = ID3Classifier(max_depth=1, class_weight={"Yes": 5}).fit(X, y).root_.children[1]
    assert (men.counts, men.prediction) == ({"No": 1364, "Yes": 367}, "Yes")
    balanced = ID3Classifier(max_depth=0, class_weight="balanced").fit(X, y)
    np.testing.assert_allclose(balanced.predict_proba(X[:1]), [[0.5, 0.5]])


@pytest.mark.parametrize(
    ("X", "y", "weights", "cause"),
    [
        ([[1], [2]], [0, 1], [1, -1], "negative in row 1"),
        ([[1], [2]], [0, 1], [np.nan, 1], "NaN"),
        ([[1], [2]], [0, 1], [0, 0], "zero"),
        (column([]), [], None, "no rows"),
        ([[1], [2]], ["a", np.nan], None, "y is missing"),
        ([[1], [2]], [0.5, 1], None, "regression"),
        ([[1], [2]], [0], None, "lengths differ"),
        ([[1, 2], [2]], [0, 1], None, "Row 1"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], None, "Duplicate column names: 'a'"),
        (column([1, 2]), pd.Series([0, 1], index=[1, 0]), None, "different order"),
        (column([1, 2]), [0, 1], pd.Series([1, 2], index=[1, 0]), "different order"),
        (column([*range(300), "?"]), [0] * 301, None, r"'x'.*'\?'"),
        (column([str(i / 2) for i in range(50)]), [0] * 50, None, "stored as text"),
        (column(pd.to_timedelta([1, 2], "D")), [0, 1], None, "total_seconds"),
        (column(range(3000)), range(3000), None, "Too many classes"),
    ],
)
def test_bad_data_is_refused_with_the_cause(X, y, weights, cause):
    with pytest.raises(ValueError, match=cause):
        ID3Classifier().fit(X, y, weights)


@pytest.mark.parametrize(
    "model",
    [
        ID3Classifier(criterion="twoing"),
        ID3Classifier(max_depth=-1),
        ID3Classifier(min_samples_leaf=0.1),
        ID3Classifier(max_leaf_nodes=2.5),
        ID3Classifier(class_weight={"maybe": 2}),
        ID3Classifier(categorical_features=[9]),
        ID3Classifier(n_jobs=0),
        C45Classifier(confidence=0.9),
        CompactTreeClassifier(objective="speed"),
    ],
    ids=repr,
)
def test_a_bad_option_is_named(model):
    with pytest.raises(ValueError, match=repr(model).split("(")[1].split("=")[0]):
        model.fit(*datasets.load_play_tennis())


def test_a_table_past_the_limit_is_refused_at_once():
    with pytest.raises(ValueError, match="Too many rows"):
        ID3Classifier().fit(np.broadcast_to(0.0, (limits.MAX_ROWS + 1, 2)), [0])


@every_learner
def test_all_kinds_of_gap_are_gaps(learner, either_way):
    gaps = pd.Series([None, np.nan, pd.NA, pd.NaT] * 3, dtype=object)
    X = pd.DataFrame({"empty": gaps, "nan": np.nan, "x": [1, 2] * 6})
    assert learner().fit(X, [0, 1] * 6).feature_importances_.tolist() == [0, 0, 1]


def test_missing_against_known_is_a_split():
    X = column(pd.Series([1, 2.5, None, pd.NA, pd.NaT, 3], dtype=object))
    model = ID3Classifier().fit(X, list("kkmmmk"))
    assert [child.condition for child in model.root_.children] == [
        "x is not missing",
        "x is missing",
    ]
    assert model.predict(column([np.inf, np.nan])).tolist() == ["k", "m"]


def test_an_unforeseen_gap_takes_the_heavier_side():
    model = ID3Classifier().fit(column([1, 2, 3]), list("abb"))
    assert model.predict(column([None])).tolist() == ["b"]
    assert "missing number takes the branch with more rows" in model.to_text()


def test_a_value_with_no_branch_gets_the_nodes_answer():
    X = pd.DataFrame({"a": list("pppqqqq"), "b": list("xxyxxyz")})
    model = ID3Classifier().fit(X, [0, 0, 1, 2, 2, 2, 2])
    under_p = model.root_.children[0]
    rows = pd.DataFrame({"a": ["p", "p", "p", "new"], "b": ["z", "new", None, "x"]})
    assert model.apply(rows).tolist() == [under_p.children[-1].id] * 3 + [0]
    np.testing.assert_allclose(model.predict_proba(rows)[0], [2 / 3, 1 / 3, 0])
    assert model.get_n_leaves() == 3


def test_numbers_and_text_in_one_column_are_categories():
    X = column(pd.Series([1, "1", 2.5, "two"], dtype=object))
    assert ID3Classifier().fit(X, list("abcd")).predict(X).tolist() == list("abcd")


@pytest.mark.parametrize("names", [["age (years)", "age-years"], [1, 0], [("a", 1), ("a", 2)]])
def test_names_are_kept_and_matched_in_any_order(names):
    X = pd.DataFrame([[0, 0], [0, 1]], columns=names)
    model = ID3Classifier().fit(X, [0, 1])
    assert model.root_.feature == names[1]
    assert (
        model.predict(X.iloc[:, ::-1]).tolist() == model.predict(X.iloc[:, 1:]).tolist() == [0, 1]
    )


@pytest.mark.parametrize("n_rows", [1, 20])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"n": 1}, "needs the column 'c'"),
        ({"n": "1", "c": "a"}, "'n' held numbers"),
        ({"n": 1, "c": 7}, "'c' held text"),
    ],
)
def test_prediction_names_the_column_at_fault(row, cause, n_rows):
    model = ID3Classifier().fit(pd.DataFrame({"n": [1, 1, 2], "c": list("aba")}), [0, 1, 2])
    with pytest.raises(ValueError, match=cause):
        model.predict(pd.DataFrame([row] * n_rows))


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        pa.Table.from_pandas,
        pd.DataFrame.convert_dtypes,
        lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
        lambda X: X.astype({"c0": "category", "c1": object}),
        lambda X: X.to_numpy(),
        lambda X: X.to_numpy().tolist(),
    ],
)
def test_every_kind_of_table_gives_the_same_tree(convert):
    X, y, _ = random_table(5)
    X["flag"] = X["n0"] > 0.5
    expected = ID3Classifier().fit(X, y).apply(X).tolist()
    model = ID3Classifier().fit(convert(X), pl.Series(y.tolist()))
    assert model.apply(convert(X)).tolist() == model.apply(X).tolist() == expected
    assert [model.apply(convert(X[i : i + 1]))[0] for i in range(10)] == expected[:10]


@pytest.mark.parametrize("choice", [["x"], "x", [0], [True], "all"])
def test_categorical_features(choice):
    model = ID3Classifier(categorical_features=choice).fit(column([1, 2, 3]), list("aba"))
    assert [child.condition for child in model.root_.children] == ["x = 1", "x = 2", "x = 3"]


def test_dates_get_thresholds_shown_as_dates():
    days = [dt.date(2024, 1, 1), dt.date(2024, 1, 4), None]
    for X in (column(days), column(pd.to_datetime(days)), pl.DataFrame({"x": days})):
        model = ID3Classifier().fit(X, [0, 1, 1])
        assert model.root_.children[0].condition == "x ≤ 2024-01-02"
        assert model.predict(column(["2024-01-02", "2024-01-03", None])).tolist() == [0, 1, 1]


def test_time_zones_are_compared_as_instants():
    times = pd.to_datetime(["2024-01-01 10:00", "2024-01-01 12:00"], utc=True)
    model = ID3Classifier().fit(column(times), [0, 1])
    assert model.root_.children[0].condition == "x ≤ 2024-01-01 11:00:00 UTC"
    assert model.predict(column(times.tz_convert("Asia/Tokyo"))).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Day", [f"D{i}" for i in range(14)]),
        ("Id", range(14)),
        ("PassengerId", range(14)),
        ("Unnamed: 0", range(14)),
    ],
)
def test_identifiers_are_set_aside(name, values):
    X, y = datasets.load_play_tennis()
    X, y = X.loc[y.sort_values().index].assign(**{name: values}), y.sort_values()
    with pytest.warns(UserWarning, match=name):
        model = ID3Classifier().fit(X, y)
    assert (model.ignored_features_, model.root_.feature) == ([name], "outlook")
    assert b"D13" not in pickle.dumps(model)
    assert ID3Classifier(identifiers="keep").fit(X, y).root_.feature == name


def test_what_only_looks_like_an_identifier_is_kept():
    numbers, y = np.arange(20), np.arange(20) // 10
    assert ID3Classifier().fit(pd.DataFrame({"paid": numbers}), y).ignored_features_ == []
    assert ID3Classifier().fit(numbers[:, None], y).ignored_features_ == []
    towns = column([f"town {i}" for i in numbers])
    assert ID3Classifier().fit(towns, y, np.full(20, 5)).ignored_features_ == []


@every_learner
@pytest.mark.parametrize("shape", ["many values", "many classes", "many columns"])
def test_extreme_shapes(learner, shape):
    rng = np.random.default_rng(0)
    if shape == "many values":
        codes = np.arange(250_000) % 50_000
        X, y = column(pd.Categorical(codes)), codes % 3 == 0
    elif shape == "many classes":
        y = np.arange(2000) % 200
        X = column(y + rng.random(2000) / 2)
    else:
        X = rng.normal(size=(60, 10_000))
        y = X[:, 7777] > 0
    assert learner().fit(X, y).score(X, y) > 0.99


def test_a_chain_of_5000():
    X, y = column(range(5000)), np.arange(5000) % 2
    model = pickle.loads(pickle.dumps(ID3Classifier().fit(X, y)))
    assert (model.get_depth(), model.score(X, y)) == (4999, 1)
    assert len(model.to_text()) < 2_000_000


def test_every_known_value_may_be_too_rare_for_a_branch():
    X = column([*"abcdef", *[None] * 6])
    model = ID3Classifier(min_samples_leaf=3).fit(X, [0] * 6 + [1] * 6)
    assert [child.condition for child in model.root_.children] == ["x is missing", "x = other"]
    assert model.apply(X).tolist() == [2] * 6 + [1] * 6
