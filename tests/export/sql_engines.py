"""Runs a model's exports: SQL in real databases, and Python."""

import datetime as dt
import os
import sqlite3
from contextlib import closing

import duckdb
import pandas as pd
import psycopg
import pymysql
import pytest

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier

LEARNERS = {
    "id3": ID3Classifier(),
    "id3-pooled": ID3Classifier(min_samples_leaf=6, class_weight="balanced"),
    "id3-fractional": ID3Classifier(missing="fractional", max_depth=5),
    "c45": C45Classifier(),
    "c45-unpruned": C45Classifier(pruning=False),
    "compact": CompactTreeClassifier(),
    "compact-fractional": CompactTreeClassifier(missing="fractional"),
}
each_learner = pytest.mark.parametrize("model", LEARNERS.values(), ids=LEARNERS)
three_learners = pytest.mark.parametrize(
    "learner", [ID3Classifier, C45Classifier, CompactTreeClassifier]
)

HOSTILE = [
    "it's",
    'say "hi"',
    "'); DROP TABLE t; --",
    "back\\",
    "two\nlines",
    "a`b]",
    "{0} %s ${x} ?",
    "日本語",
    '"""\nraise SystemExit',
    "/* </script>",
]


def in_sqlite(model, X, declared=""):
    def stored(cell):
        return None if pd.isna(cell) else str(cell) if isinstance(cell, dt.date) else cell

    names = ", ".join('"{}" {}'.format(str(name).replace('"', '""'), declared) for name in X)
    with closing(sqlite3.connect(":memory:")) as db:
        # The limits of older versions.
        db.setlimit(sqlite3.SQLITE_LIMIT_EXPR_DEPTH, 1000)
        db.setlimit(sqlite3.SQLITE_LIMIT_FUNCTION_ARG, 100)
        db.execute(f"CREATE TABLE t ({names})")
        rows = [list(map(stored, row)) for row in X.astype(object).to_numpy()]
        db.executemany(f"INSERT INTO t VALUES ({', '.join('?' * X.shape[1])})", rows)
        return [answer for (answer,) in db.execute(f"SELECT {model.to_sql()} FROM t")]


def in_duckdb(model, X):
    duckdb.register("t", X)
    query = f"SELECT {model.to_sql('duckdb')} FROM t"
    return [answer for (answer,) in duckdb.execute(query).fetchall()]


def as_function(model):
    namespace = {}
    exec(model.to_python(), namespace)
    return namespace["predict"]


def in_python(model, X):
    return list(map(as_function(model), X.to_dict("records")))


def assert_agree(model, X, engines=(in_sqlite, in_duckdb, in_python)):
    expected = model.predict(X).tolist()
    for engine in engines:
        assert engine(model, X) == expected, engine


class Server:
    """A connection, with one temporary table. Calling it scores a DataFrame."""

    def __init__(self, dialect):
        self.dialect = dialect
        if dialect == "duckdb":
            self.connection = self.cursor = duckdb.connect()
        else:
            self.connection = _postgres() if dialect == "postgres" else _mariadb()
            self.cursor = self.connection.cursor()

    def __repr__(self):
        return self.dialect

    def __call__(self, model, X):
        self.load(X)
        return self.score(model)

    def load(self, X, declared=None):
        mark = "`" if self.dialect == "mariadb" else '"'
        columns = ", ".join(
            f"{mark}{str(name).replace(mark, 2 * mark)}{mark} {declared or self._type(X[name])}"
            for name in X
        )
        self.cursor.execute("DROP TABLE IF EXISTS t")
        self.cursor.execute(f"CREATE TEMPORARY TABLE t (place INTEGER, {columns})")
        slots = ", ".join(["?" if self.dialect == "duckdb" else "%s"] * (1 + X.shape[1]))
        cells = X.astype(object).where(X.notna(), None).to_numpy()
        rows = [[place, *row] for place, row in enumerate(cells)]
        self.cursor.executemany(f"INSERT INTO t VALUES ({slots})", rows)

    def select(self, what):
        self.cursor.execute(f"SELECT {what} FROM t ORDER BY place")
        return list(self.cursor.fetchall())

    def score(self, model):
        return [answer for (answer,) in self.select(model.to_sql(self.dialect))]

    def _type(self, column):
        if column.dtype.kind == "M" and self.dialect == "mariadb":
            return "DATETIME(6)"
        if column.dtype.kind == "M":
            return "TIMESTAMPTZ" if column.dt.tz else "TIMESTAMP"
        return {
            "floating": "DOUBLE PRECISION",
            "integer": "BIGINT",
            "boolean": "BOOLEAN",
            "date": "DATE",
        }.get(pd.api.types.infer_dtype(column.astype(object).dropna()), "TEXT")


def only(*dialects):
    return pytest.mark.parametrize("server", dialects, indirect=True)


def _socket(variable, server):
    if variable not in os.environ:
        pytest.skip(f"no {server} server; run the tests through .ci/databases.sh")
    return os.environ[variable]


def _postgres():
    host = _socket("ID3TREE_POSTGRES_SOCKETS", "PostgreSQL")
    # Not UTC, so that a time which loses its zone goes wrong.
    options = "-c timezone=Asia/Tokyo"
    return psycopg.connect(
        host=host, port=5432, user="id3tree", dbname="postgres", options=options, autocommit=True
    )


def _mariadb():
    socket = _socket("ID3TREE_MARIADB_SOCKET", "MariaDB")
    connection = pymysql.connect(unix_socket=socket, user="root", autocommit=True)
    connection.cursor().execute("CREATE DATABASE IF NOT EXISTS id3tree CHARACTER SET utf8mb4")
    connection.select_db("id3tree")
    return connection
