"""What each dialect needs of its own, and what it refuses."""

import re

import numpy as np
import pandas as pd
import pytest
import sqlglot
from sql_engines import HOSTILE, assert_agree, only, three_learners

from id3tree import CompactTreeClassifier, ID3Classifier
from id3tree.export.databases import DIALECTS


def one_class_each(values, name="x"):
    X = pd.DataFrame({name: values})
    return ID3Classifier(categorical_features="all").fit(X, np.arange(len(X)) % 2)


def on_times(zone=None):
    X = pd.DataFrame({"x": pd.date_range("2024-01-01", periods=4, freq="3us", tz=zone)})
    return ID3Classifier().fit(X, [0, 0, 1, 1])


def test_names_that_an_engine_cannot_tell_apart_are_refused():
    model = ID3Classifier().fit(pd.DataFrame({"a": [0, 0], "A": [0, 1]}), [0, 1])
    assert '"A"' in model.to_sql("postgres")
    with pytest.raises(ValueError, match="Rename the column 'A': duckdb"):
        model.to_sql("duckdb")


def test_an_unknown_dialect_gets_the_list():
    with pytest.raises(ValueError, match=r"`dialect` must be one of .*'postgres'.*got 'postgre'"):
        ID3Classifier().fit([[0]], [0]).to_sql("postgre")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_parses_and_keeps_the_text(dialect):
    name = "it's \\ a `[name]`"
    X = pd.DataFrame({name: HOSTILE * 8, "n": np.arange(80) // 40})
    X["day"] = pd.to_datetime(np.arange(80) // 20 % 2, unit="D")
    y = (np.arange(80) % 10 + np.arange(80) // 20) % 3
    model = ID3Classifier(missing="fractional").fit(X, y)
    sql = re.sub(r"_utf8mb4 X'6261636b5c'", r"'back\\\\'", model.to_sql(dialect))
    sql = sql.replace("$' || '{", "${")
    parsed = sqlglot.parse_one(f"SELECT {sql}", dialect.replace("mariadb", "mysql"))
    assert {c.name for c in parsed.find_all(sqlglot.exp.Column)} == set(X)
    texts = parsed.find_all(sqlglot.exp.Literal, sqlglot.exp.National)
    assert {text.name for text in texts} >= {each.lower() for each in HOSTILE}


@three_learners
def test_hostile_text_in_servers(server, learner):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({name: rng.choice([*HOSTILE, ""], 200) for name in HOSTILE[:3]})
    model = learner(max_depth=3).fit(X, X.iloc[:, 0].where(X.iloc[:, 1] < "c", X.iloc[:, 2]))
    assert_agree(model, X.mask(rng.random(X.shape) < 0.1), [server])


@only("mariadb")
@pytest.mark.parametrize("mode", ["", "NO_BACKSLASH_ESCAPES", "ANSI"])
def test_mariadb_in_any_mode(server, mode):
    X = pd.DataFrame({"x": [*HOSTILE, "a\\nb", "a\nb", "nul\0", "\\' OR 1 -- "] * 3})
    model = ID3Classifier().fit(X, X["x"])
    server.load(X)
    server.cursor.execute(f"SET sql_mode = '{mode}'")
    assert server.score(model) == X["x"].tolist()


@only("mariadb")
def test_mariadb_with_another_character_set(server):
    X = pd.DataFrame({"x": ["été", "ete", "é", "É"] * 3})
    server.load(X, "TEXT CHARACTER SET latin1")
    server.connection.set_character_set("latin1")
    assert server.score(ID3Classifier().fit(X, X["x"])) == X["x"].tolist()


@pytest.mark.parametrize("dialect", ["mysql", "mariadb"])
def test_mysql_refuses_zones_and_infinity(dialect):
    with pytest.raises(ValueError, match=f"{dialect} has no times that keep their zone"):
        on_times("UTC").to_sql(dialect)
    with pytest.raises(ValueError, match=f"{dialect} has no infinity"):
        one_class_each([1.0, np.inf]).to_sql(dialect)


@pytest.mark.parametrize("dialect", ["spark", "databricks"])
def test_spark_gets_no_variables_and_no_precision(dialect):
    assert "${" not in one_class_each(["${x}", "${y}"]).to_sql(dialect)
    assert "00:00:00.000003+00:00' AS TIMESTAMP)" in on_times("UTC").to_sql(dialect)
    with pytest.raises(ValueError, match=f"Rename the column .*: {dialect}"):
        one_class_each(["a", "b"], "${x}").to_sql(dialect)


def test_oracle():
    flags = ID3Classifier().fit(pd.DataFrame({"x": [True, False]}), [True, False])
    assert not re.search("TRUE|FALSE", flags.to_sql("oracle"))
    assert "> TIMESTAMP '2024-01-01 00:00:00.000003 +00:00'" in on_times("UTC").to_sql("oracle")
    with pytest.raises(ValueError, match="oracle takes empty text for NULL"):
        one_class_each(["", "a"]).to_sql("oracle")


def test_long_lists_are_cut_to_oracles_limit():
    X = pd.DataFrame({"x": [f"v{i:04}" for i in range(2200)] * 12})
    model = CompactTreeClassifier().fit(X, np.arange(len(X)) % 2)
    lists = sqlglot.parse_one(model.to_sql("oracle"), "oracle").find_all(sqlglot.exp.In)
    assert max(len(each.expressions) for each in lists) == 1000
    assert_agree(model, pd.DataFrame({"x": ["v0001", "v2198", "v2199", "new", None]}))


@pytest.mark.parametrize("depth", [10, 11])
def test_sql_server_nests_ten_cases(depth):
    bits = np.arange(2**depth)[:, None] >> np.arange(depth) & 1
    model = ID3Classifier().fit(bits, bits.sum(axis=1) % 2)
    if depth == 10:
        assert max(map(len, re.findall("^( *)END", model.to_sql("tsql"), re.M))) == 2 * 9
    else:
        with pytest.raises(ValueError, match="tsql allows 10 nested CASEs, and this tree needs 11"):
            model.to_sql("tsql")


def test_sql_server_compares_characters_and_trailing_spaces():
    sql = one_class_each(["red", "red ", "été", "c\\\nd"]).to_sql("tsql")
    assert "([x] + '|') COLLATE Latin1_General_100_BIN2 = 'red |'" in sql
    assert "LOWER(LTRIM(RTRIM([x]))) COLLATE Latin1_General_100_BIN2 = 'c\\' + '\nd'" in sql
