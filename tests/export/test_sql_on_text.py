"""On a file that was loaded as text, SQL gives `predict`'s answer or none."""

import contextlib
import csv
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import psycopg
import pytest
from sql_engines import HOSTILE, assert_agree, each_learner, in_sqlite

import id3tree
from id3tree import ID3Classifier

# Ways to write the numbers from 0 to 27.
FORMS = {
    "plain": lambda n: f"{n * 7.5 - 20}",
    "whole": lambda n: f"{n * 9}",
    "percent": lambda n: f"{n * 3}%",
    "money": lambda n: f"${n * 90:,}.50",
    "unit": lambda n: f"{n * 5} kg",
    "comma": lambda n: f"{1 + n // 9}.{n % 9}00" + ",5" * (n % 2),
    "iso": lambda n: f"2024-01-{n + 1:02}",
    "iso time": lambda n: f"2024-01-31T{n % 24:02}:30",
    "zoned": lambda n: f"2024-01-31 12:00:00+{n % 12:02}:00",
    "day first": lambda n: f"{n + 1:02}/{12 - n // 3:02}/2024",
    "year first": lambda n: f"2024-1-{n + 1}",
    "half days": lambda n: f"2024-01-31 {n % 12 + 1:02}:30 {'AP'[n // 14]}M",
    "clock": lambda n: f"{n % 24}:30",
    "words": lambda n: ["Red", "RED", " red", "Blue", "blue.", "Green", "null"][n // 4],
    "flags": lambda n: ["TRUE", "false", "False", "true"][n // 7],
}
ALWAYS_READABLE = ["plain", "whole", "iso", "iso time", "zoned", "words"]
GAPS = {"none": [], "empty": [""], "markers": ["NA", "?", "", " ", "NULL"], "own": ["-9", "x"]}


def from_file(model, path, form, gaps, name="x"):
    """Fit on a file. Returns its cells as text, and as they were read."""
    rng = np.random.default_rng(0)
    numbers = rng.permutation(28 * 4) % 28
    rows = [(FORMS[form](n), f"k{n // 7 % 3}") for n in numbers.tolist()]
    rows += [(gap, "k2") for gap in GAPS[gaps] * 4]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([(name, "y"), *rows])
    table = id3tree.read_table(path, na=GAPS[gaps] if gaps == "own" else None)
    X = table.drop(columns="y")
    model.fit(X, table["y"])
    return pd.DataFrame({X.columns[0]: [cell for cell, _ in rows]}), X


def wrong(answers, model, X):
    pairs = zip(answers, model.predict(X), strict=True)
    return [place for place, (answer, right) in enumerate(pairs) if answer not in (None, right)]


@each_learner
@pytest.mark.parametrize("form", FORMS)
def test_in_sqlite(model, form, tmp_path):
    for gaps in GAPS:
        text, X = from_file(model, tmp_path / "t.csv", form, gaps)
        answers = in_sqlite(model, text, "TEXT")
        assert wrong(answers, model, X) == [], gaps
        assert form not in ALWAYS_READABLE or None not in answers[: 28 * 4]
        assert_agree(model, X, [in_sqlite])


@pytest.mark.parametrize("form", FORMS)
def test_in_servers(server, form, tmp_path):
    if (server.dialect, form) == ("mariadb", "zoned"):
        pytest.skip("this dialect refuses times with zones")
    for gaps in GAPS:
        model = ID3Classifier()
        text, X = from_file(model, tmp_path / "t.csv", form, gaps)
        assert_agree(model, X, [server])
        with contextlib.suppress(psycopg.Error, duckdb.Error):
            assert wrong(server(model, text), model, X) == [], gaps


@pytest.mark.parametrize(
    ("form", "gaps", "need"),
    [
        ("percent", "none", "fractions, 0.15 for 15 percent"),
        ("unit", "markers", "numbers in kg, without the unit, and NULL where a value is missing"),
        ("comma", "none", "numbers, not text"),
        ("clock", "none", "hours as numbers"),
        ("day first", "none", "dates, as in 2024-01-31"),
        ("flags", "none", "booleans"),
    ],
)
def test_the_comment_says_what_a_converted_column_must_hold(form, gaps, need, tmp_path):
    from_file(model := ID3Classifier(), tmp_path / "t.csv", form, gaps)
    assert model.to_sql().startswith(f"/* These columns must hold:\n   x: {need}")


def test_plain_columns_need_no_comment(tmp_path):
    from_file(model := ID3Classifier(), tmp_path / "t.csv", "plain", "empty")
    assert model.to_sql().startswith("CASE")


@pytest.mark.parametrize("name", [*HOSTILE, "*/ x /*", "a\x1b[2J"])
def test_names_are_inert_in_the_comment(name, tmp_path):
    _, X = from_file(model := ID3Classifier(), tmp_path / "t.csv", "percent", "none", name)
    comment = model.to_sql().partition("\n*/\n")[0].removeprefix("/* These columns must hold:\n")
    assert comment.isprintable() and not set(comment) & set("*{'\";")
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        X.to_sql("t", db)
        query = f"SELECT COUNT(*) FROM t WHERE 'k' || {model.to_sql()} LIKE 'kk_'"
        assert db.execute(query).fetchone() == (len(X),)
