"""Numbers, dates and booleans, in the types that databases hold them in."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sql_engines import as_function, assert_agree, in_sqlite, only, three_learners

from id3tree import C45Classifier, ID3Classifier
from id3tree.export.dialect import exact_double


@three_learners
@pytest.mark.parametrize("declared", ["FLOAT4", "DOUBLE PRECISION", "DECIMAL(3, 1)"])
def test_iris_as_it_is_fetched(server, learner, declared):
    X, y = load_iris(return_X_y=True, as_frame=True)
    server.load(X, declared)
    fetched = pd.DataFrame([row[1:] for row in server.select("*")], columns=X.columns)
    model = learner().fit(fetched, y)
    assert server.score(model) == model.predict(fetched).tolist()


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_every_value_of_a_4_byte_float_on_a_threshold(server, dtype):
    """Drivers fetch such a column as text or as binary, and either may have been trained on."""
    X = pd.DataFrame({"x": np.repeat(np.arange(40, 60) / 10, 8)})
    y = np.arange(160) // 8 % 2
    is_binary = dtype == "float32" or server.dialect == "duckdb"
    model = C45Classifier(pruning=False).fit(X.astype("float32") if is_binary else X, y)
    assert model.get_n_leaves() > 10
    server.load(X, "FLOAT4")
    assert server.score(model) == model.predict(X.astype("float32") if is_binary else X).tolist()


def test_long_whole_numbers_are_compared_as_doubles(server):
    model = C45Classifier().fit(pd.DataFrame({"x": [2**53, 2**53 + 2] * 9}), [0, 1] * 9)
    rows = pd.DataFrame({"x": 2**53 + np.arange(-1, 4)})
    assert model.predict(rows).tolist() == [0, 0, 0, 1, 1]
    assert_agree(model, rows, [server, in_sqlite])


@only("duckdb", "postgres")
@three_learners
def test_nan_is_missing(server, learner):
    X = pd.DataFrame({"x": [1.0, 2.0, None] * 9})
    model = learner().fit(X, [0, 1, 0] * 9)
    server.load(X)
    server.cursor.execute("UPDATE t SET x = 'NaN' WHERE x IS NULL")
    assert server.score(model) == model.predict(X).tolist()


def test_sqlite_is_given_every_threshold_to_the_last_bit():
    rng = np.random.default_rng(0)
    short = [x for x in (rng.integers(10**9, size=40_000) / 1e6).tolist() if exact_double(x)]
    long = rng.normal(size=100) * 10.0 ** rng.integers(-300, 300, size=100)
    for number in [*short, *long, 5e-324]:
        X = pd.DataFrame({"x": [number, np.nextafter(number, np.inf)]})
        model = ID3Classifier().fit(X, [0, 1])
        assert in_sqlite(model, X) == [0, 1]
        assert in_sqlite(model, X[:1].map(repr), "TEXT") == [0]


@pytest.mark.parametrize(
    "values",
    [
        [True, False],
        [1, 2, 30],
        [0.1, 2.0],
        [dt.date(2024, 1, 1), dt.date(2024, 5, 1)],
        list(pd.date_range("2024-02-28 23:59:59.999999", periods=3, freq="1us")),
    ],
    ids=lambda values: type(values[0]).__name__,
)
@pytest.mark.parametrize("categorical", ["all", None])
def test_other_types_in_servers(server, values, categorical):
    X = pd.DataFrame({"x": values})
    options = {"categorical_features": categorical} if categorical else {}
    model = ID3Classifier(**options).fit(X, range(len(values)))
    assert server(model, X) == list(range(len(values)))


@only("duckdb", "postgres")
@pytest.mark.parametrize("zone", [None, "Asia/Kolkata"])
def test_a_zone_on_one_side_only_gets_no_answer(server, zone):
    times = pd.Series(pd.date_range("2024-01-01", periods=4, freq="1h"))
    X = pd.DataFrame({"x": times.dt.tz_localize(zone)})
    model = ID3Classifier().fit(X, [0, 0, 1, 1])
    assert_agree(model, X, [server])
    other = pd.DataFrame({"x": times.dt.tz_localize(None if zone else "UTC")})
    assert server(model, other) == in_sqlite(model, other) == [None] * 4
    with pytest.raises(ValueError) as refusal:
        model.predict(other)
    for cell in (other["x"][0], str(other["x"][0])):
        with pytest.raises(ValueError, match=str(refusal.value)):
            as_function(model)({"x": cell})
