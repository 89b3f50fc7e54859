"""SQL and Python give `predict`'s answer on every row."""

import ast
import datetime as dt
import sqlite3
import sys
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import pytest
from sql_engines import (
    HOSTILE,
    as_function,
    assert_agree,
    each_learner,
    in_duckdb,
    in_python,
    in_sqlite,
    only,
    three_learners,
)
from tables import OUTSIDE, needs_outside_data, nodes_of, random_table

import id3tree
from id3tree import C45Classifier, ID3Classifier, datasets


def awkward_rows(model, X, seed=0):
    """The training rows, and shuffles of them with gaps, new values and values on thresholds."""
    rng = np.random.default_rng(seed)
    new = pd.DataFrame({name: rng.permutation(column) for name, column in X.items()})
    for name, column in new.items():
        cuts = [n.threshold for n in nodes_of(model) if n.feature == name and n.threshold]
        if column.dtype.kind == "f" and cuts:
            odd = rng.choice([*cuts, *np.nextafter(cuts, np.inf), np.inf, -np.inf], len(new))
            new[name] = column.mask(rng.random(len(new)) < 0.4, odd)
        elif isinstance(column.dropna().iloc[0], str):
            new[name] = column.mask(rng.random(len(new)) < 0.1, "never seen")
    return pd.concat([X, new, new.mask(rng.random(new.shape) < 0.3)], ignore_index=True)


@each_learner
@pytest.mark.parametrize("seed", range(6))
def test_random_trees(model, seed):
    X, y, weights = random_table(seed, 90)
    model.fit(X, y, weights if seed % 2 else None)
    assert_agree(model, awkward_rows(model, X, seed))


@only("postgres", "mariadb")
@each_learner
@pytest.mark.parametrize("seed", range(6))
def test_random_trees_in_servers(server, model, seed):
    X, y, weights = random_table(seed, 90)
    model.fit(X, y, weights if seed % 2 else None)
    rows = awkward_rows(model, X, seed)
    if server.dialect == "mariadb":
        rows = rows.replace({np.inf: 1e308, -np.inf: -1e308})
    assert_agree(model, rows, [server])


@needs_outside_data
@pytest.mark.parametrize("name", ["vote", "hepatitis", "primary-tumor"])
def test_c45_on_real_tables_with_gaps(name):
    table = id3tree.read_table(OUTSIDE / "uci" / f"{name}.arff")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    holes = np.random.default_rng(0).random(X.shape) < 0.2
    assert_agree(C45Classifier().fit(X, y), X.mask(holes))


@pytest.mark.parametrize("n_classes", [2, 3, 105])
def test_a_divided_row_that_ties_takes_the_first_class(n_classes):
    X = pd.DataFrame({"x": np.repeat([f"v{i}" for i in range(n_classes)], 7)})
    model = C45Classifier().fit(X, np.repeat(np.arange(n_classes), 7))
    rows = pd.DataFrame({"x": [None, "new", "v1"]})
    assert model.predict(rows).tolist() == [0, 0, 1]
    assert_agree(model, rows)


@three_learners
def test_hostile_names_values_and_labels_stay_text(learner):
    rng = np.random.default_rng(0)
    for names in (HOSTILE[:4], HOSTILE[4:7], HOSTILE[7:]):
        X = pd.DataFrame({name: rng.choice([*HOSTILE, "", "nul\0"], 300) for name in names})
        y = X.iloc[:, 0].where(X.iloc[:, 1] < "c", X.iloc[:, 2]).str[:3]
        model = learner(max_depth=3).fit(X, y)
        assert_agree(model, X)
    assert_agree(model, X.mask(rng.random(X.shape) < 0.2))


def test_columns_may_have_the_names_of_the_generated_code():
    names = [
        "row",
        "class",
        "scores",
        "len",
        "_cell",
        "a b",
        "a-b",
        "column_0",
        "part_1",
        "true",
        7,
    ]
    X = pd.DataFrame(np.eye(len(names)).repeat(3, axis=0), columns=names)
    model = ID3Classifier(missing="fractional").fit(X, np.arange(len(X)) // 3 % 11)
    assert_agree(model, pd.concat([X, X.mask(X == 1)], ignore_index=True))


def test_known_against_missing():
    X = pd.DataFrame({"x": [1.0, 2, 3, 4, np.nan, np.nan, np.nan]})
    model = ID3Classifier().fit(X, list("aaaabbb"))
    assert "inf" not in model.to_sql()
    assert_agree(model, pd.DataFrame({"x": [0, np.inf, -np.inf, np.nan]}))


@three_learners
@pytest.mark.parametrize(
    "values",
    [[0, 1e-9], [16_777_216, 16_777_217], [-1.7e308, 1.7e308], [-np.inf, np.inf], [0.3, 0.1 + 0.2]],
)
def test_close_and_extreme_numbers(learner, values):
    X = pd.DataFrame({"x": values * 10})
    model = learner().fit(X, [False, True] * 10)
    assert model.get_n_leaves() == 2
    assert_agree(model, X)


@three_learners
@pytest.mark.parametrize("zone", [None, "Asia/Kolkata"])
@pytest.mark.parametrize("step", ["1us", "1D"])
def test_dates(learner, zone, step):
    dates = pd.Series(pd.date_range("2024-02-28 23:59:59.999980", periods=40, freq=step, tz=zone))
    X = pd.DataFrame({"when": dates})
    model = learner().fit(X, np.arange(40) // 10 % 3)
    cut = pd.Timestamp(model.root_.threshold)
    around = [cut + pd.Timedelta(n, "us") for n in (-1, 0, 1)]
    rows = pd.to_datetime([*dates, *around, None], utc=bool(zone))
    assert_agree(model, pd.DataFrame({"when": rows.tz_convert(zone) if zone else rows}))


def test_dates_as_text_in_any_iso_spelling():
    X = pd.DataFrame({"day": [dt.date(2024, 1, 1), dt.date(2024, 1, 3)]})
    model = ID3Classifier().fit(X, ["early", "late"])
    texts = ["2024-01-02", "2024-01-02T00:00:00", "2024-01-02 00:00:00.000001", "2024-01-02T09:30"]
    rows = pd.DataFrame({"day": texts})
    assert model.predict(rows).tolist() == ["early", "early", "late", "late"]
    assert_agree(model, rows, [in_sqlite, in_python])


@three_learners
@pytest.mark.parametrize(
    "values",
    [
        [True, False],
        [1, 2, 30],
        [0.5, 2.0, np.inf],
        [dt.date(2024, 1, 1), dt.date(2024, 5, 1)],
        list(pd.to_datetime(["2024-01-01 09:00:00.5", "2024-01-01 09:00:00.0"])),
    ],
    ids=lambda values: type(values[0]).__name__,
)
def test_categories_that_are_not_text(learner, values):
    X = pd.DataFrame({"x": values * 10})
    model = learner(categorical_features="all").fit(X, list(range(len(values))) * 10)
    assert model.get_n_leaves() == len(values)
    assert_agree(model, X)


def test_bands_from_pd_cut_are_matched_by_their_text():
    X = pd.DataFrame({"age": pd.cut(np.arange(1, 61), [0, 18, 40, 60])})
    model = ID3Classifier().fit(X, X["age"].cat.codes)
    assert_agree(model, X, [in_python])
    assert in_duckdb(model, X.astype(str)) == model.predict(X).tolist()


def test_python_keeps_the_types_of_names_values_and_labels():
    X = pd.DataFrame({("a", 1): [1, "one", Decimal("1.5")] * 2})
    model = ID3Classifier().fit(X, [dt.date(2024, 1, day) for day in (1, 2, 3)] * 2)
    assert_agree(model, X, [in_python])


def test_python_knows_every_missing_value_and_names_a_wrong_column():
    X = pd.DataFrame({"n": [1, 2, None, 1, 2, None], "c": list("aaabbb")})
    predict = as_function(ID3Classifier().fit(X, list("xyzwww")))
    assert {predict({"n": gap, "c": "a"}) for gap in (None, np.nan, pd.NA, pd.NaT)} == {"z"}
    with pytest.raises(ValueError, match="'n' held numbers"):
        predict({"n": "1", "c": "a"})
    with pytest.raises(ValueError, match="'c' held text"):
        predict({"n": 1, "c": 1})
    with pytest.raises(KeyError, match="'c'"):
        predict({"n": 1})


def test_python_imports_only_the_standard_library():
    X = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=8)})
    source = C45Classifier().fit(X, [Decimal(0)] * 4 + [Decimal(1)] * 4).to_python()
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import)]
    assert imports and {node.names[0].name for node in imports} <= sys.stdlib_module_names


@three_learners
def test_a_bare_leaf(learner):
    X = pd.DataFrame({"x": [1.0, None]})
    assert_agree(learner().fit(X, ["only"] * 2), X)


@pytest.mark.parametrize(("missing", "depth"), [("branch", 5000), ("fractional", 1100)])
@pytest.mark.slow
def test_a_long_chain_exports_flat(missing, depth):
    X = pd.DataFrame({"x": np.arange(depth + 1.0)})
    model = ID3Classifier(missing=missing).fit(X, np.arange(depth + 1) % 2)
    assert model.get_depth() == len(model.rules()) - 1 == depth
    rows = pd.DataFrame({"x": [0, 1, 700, depth - 1, depth, None]})
    assert_agree(model, rows)
    assert len(model.to_sql()) < 1000 * depth


def test_sqlite_reports_an_absent_column():
    X, y = datasets.load_titanic()
    with pytest.raises(sqlite3.OperationalError, match="no such column: Sex"):
        in_sqlite(ID3Classifier().fit(X, y), X.drop(columns="Sex"))


@three_learners
def test_counts_from_group_by_give_the_tree_of_the_rows(learner):
    X, y, _ = random_table(3, 3000, n_classes=3)
    with duckdb.connect() as db:
        db.register("raw", X.assign(label=y))
        db.execute("CREATE VIEW v AS SELECT round(n0) n0, round(n1) n1, c0, c1, label FROM raw")
        rows = db.execute("SELECT * FROM v").df()
        counts = db.execute("SELECT *, count(*) AS n FROM v GROUP BY ALL").df()
        columns = ["n0", "n1", "c0", "c1"]
        by_rows = learner(max_depth=4).fit(rows[columns], rows["label"])
        by_counts = learner(max_depth=4).fit(counts[columns], counts["label"], counts["n"])
        scored = db.execute(f"SELECT {by_counts.to_sql('duckdb')} AS answer FROM v").df()
    assert len(counts) < len(rows) / 2
    assert by_counts.to_text() == by_rows.to_text()
    assert scored["answer"].tolist() == by_rows.predict(rows).tolist()
