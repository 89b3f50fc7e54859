"""Probabilities and node ids from the exports."""

import sqlite3

import duckdb
import numpy as np
import pytest
from tables import random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets


@pytest.mark.parametrize("learner", [ID3Classifier, C45Classifier, CompactTreeClassifier])
@pytest.mark.parametrize("seed", range(5))
def test_sql_and_python_give_the_probabilities_and_the_nodes(learner, seed):
    X, y, w = random_table(seed, 300, gaps=0.3)
    model = learner(positive="k0").fit(X[:200], y[:200], w[:200])
    X = X.mask(np.random.default_rng(seed).random(X.shape) < 0.1)
    shares, nodes = model.predict_proba(X), model.apply(X).tolist()
    X.to_sql("X", sqlite := sqlite3.connect(":memory:"))
    (duck := duckdb.connect()).register("X", X)
    for dialect, db in (("sqlite", sqlite), ("duckdb", duck)):
        outputs = [
            model.to_sql(dialect, "node"),
            model.to_sql(dialect, "probability"),
            model.to_sql(dialect, "probability", label="k1"),
        ]
        found = np.array(db.execute(f"SELECT {', '.join(outputs)} FROM X").fetchall())
        assert found == pytest.approx(np.column_stack([nodes, shares[:, :2]]))
        db.close()
    exec(model.to_python(), module := {})
    rows = X.to_dict("records")
    assert [module["apply"](row) for row in rows] == nodes
    assert np.array(
        [[module["predict_proba"](row)[c] for c in model.classes_] for row in rows]
    ) == pytest.approx(shares)


def test_what_cannot_be_meant_is_refused():
    model = ID3Classifier().fit(*datasets.load_contact_lenses())
    for options, message in [
        ({"output": "probability"}, "Say which class"),
        ({"output": "probability", "label": "glass"}, "`label` must be one of"),
        ({"label": "hard"}, "goes only with"),
        ({"output": "leaf"}, "`output` must be one of"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.to_sql(**options)
