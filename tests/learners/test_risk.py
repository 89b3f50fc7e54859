"""A class of interest, costs, constraints, and columns of very many values."""

import sqlite3

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from tables import OUTSIDE, needs_outside_data, nodes_of, random_table

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets

every_learner = pytest.mark.parametrize(
    "learner", [ID3Classifier, C45Classifier, CompactTreeClassifier]
)


@pytest.mark.parametrize(
    "options", [{"class_weight": "balanced"}, {"positive": True}, {"costs": {True: 15}}]
)
@pytest.mark.parametrize("n_rows", [3_000, 20_000])
def test_a_noise_column_of_many_codes_is_not_memorised(options, n_rows):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "code": pd.Categorical(rng.integers(2000, size=2 * n_rows)),
            "x": rng.normal(size=2 * n_rows),
        }
    )
    y = rng.random(2 * n_rows) < 1 / (1 + np.exp(3.5 - 1.3 * X["x"]))
    model = CompactTreeClassifier(**options).fit(X[:n_rows], y[:n_rows])
    assert {node.feature for node in nodes_of(model)} == {"x", None}
    assert roc_auc_score(y[n_rows:], model.predict_proba(X[n_rows:])[:, 1]) > 0.65


def test_a_new_value_goes_with_the_thin_ones_and_not_the_heavier():
    codes = [f"big{i % 12}" for i in range(1200)] + [f"rare{i}" for i in range(100)]
    X, y = pd.DataFrame({"shop": codes}), ["ok"] * 1200 + ["fraud"] * 90 + ["ok"] * 10
    model = CompactTreeClassifier().fit(X, y)
    rows = [{"shop": "new"}, {"shop": "rare99"}, {"shop": "big3"}]
    assert model.predict(rows).tolist() == ["fraud", "fraud", "ok"]
    assert model.predict_proba(rows)[0, 0] == pytest.approx(0.9, abs=0.01)
    assert "rarest values" in model.to_text() and "go together" in str(model.explain(X, y))


@every_learner
@pytest.mark.parametrize("seed", range(6))
def test_every_door_answers_with_the_least_expected_cost(learner, seed, tmp_path):
    X, y, w = random_table(seed, n_rows=300, n_classes=3, gaps=0.3)
    costs = np.random.default_rng(seed).integers(1, 9, (3, 3)) * (1 - np.eye(3)) + 0.01 * np.arange(
        3
    )
    classes = sorted(set(y))
    table = pd.DataFrame(costs, classes, classes).iloc[::-1]
    learner(costs=table).fit(X, y, w).save(tmp_path / "m.json")
    model = id3tree.load(tmp_path / "m.json")
    expected = model.classes_[(model.predict_proba(X) @ costs).argmin(axis=1)].tolist()
    assert model.predict(X).tolist() == expected
    exec(model.to_python(), module := {})
    assert [module["predict"](row) for row in X.to_dict("records")] == expected
    X.to_sql("t", db := sqlite3.connect(":memory:"))
    assert [answer for (answer,) in db.execute(f"SELECT {model.to_sql()} FROM t")] == expected
    db.close()
    assert str(model.explain(X, y, "all", sample_weight=w))


@pytest.mark.parametrize("learner", [C45Classifier, CompactTreeClassifier])
def test_costs_change_the_pruning_and_leave_the_probabilities_true(learner):
    X = pd.DataFrame({"home": ["rent"] * 500 + ["own"] * 500})
    y = ["bad"] * 130 + ["good"] * 370 + ["bad"] * 20 + ["good"] * 480
    assert (learner().fit(X, y).predict(X) == "good").all()
    for scale in (1, 1e-4, 1e4):
        model = learner(costs={"bad": 5 * scale, "good": scale}).fit(X, y)
        assert model.predict(X[499:501]).tolist() == ["bad", "good"]
        assert model.predict_proba(X[:1])[0, 0] == pytest.approx(0.26, abs=1e-3)
    assert model.prune(X, y).get_n_leaves() == 2
    assert "answers bad if its probability is over 17%" in model.to_text()


def test_positive_sizes_the_tree_for_its_probabilities():
    X, y = datasets.load_titanic()
    plain, risk = CompactTreeClassifier().fit(X, y), CompactTreeClassifier(positive="Yes").fit(X, y)
    assert (plain.positive_, risk.positive_, risk.objective_) == (None, "Yes", "log_loss")
    scores = [roc_auc_score(y, model.predict_proba(X)[:, 1]) for model in (plain, risk)]
    assert scores[1] > scores[0]
    assert CompactTreeClassifier(positive="Yes", costs={"Yes": 3}).fit(X, y).objective_ == "cost"


@pytest.mark.parametrize("missing", ["branch", "fractional"])
@pytest.mark.parametrize("seed", range(5))
def test_no_leaf_is_under_the_minimum(seed, missing):
    X, y, w = random_table(seed, n_rows=600)
    model = CompactTreeClassifier(min_samples_leaf=70, objective="log_loss", missing=missing)
    sizes = [sum(node.counts.values()) for node in nodes_of(model.fit(X, y, w))]
    assert len(sizes) > 3 and min(sizes) >= 70 - 1e-6


@pytest.mark.filterwarnings("ignore:In all")
@pytest.mark.parametrize("seed", range(24))
def test_the_probability_never_moves_against_the_sign(seed, tmp_path):
    rng = np.random.default_rng(seed)
    X, _, w = random_table(seed, n_rows=700, n_numbers=3, gaps=0.3)
    X["grade"] = pd.Categorical(rng.choice([*"CBA", None], 700), [*"CBA"], ordered=True)
    # The truth bends back and depends on the other columns, so the constraints have work to do.
    n0, n1 = X["n0"].fillna(0), X["n1"].fillna(0)
    signal = np.sin(2 * n0) + n0 * (X["c0"] == "a") - n1 * X["n2"].fillna(1) + (X["grade"] == "B")
    y = np.where(signal + rng.normal(size=700) > 0.5, "yes", "no")
    signs, positive = {"n0": 1, "n1": -1, "grade": 1}, [None, "yes", "no"][seed % 3]
    missing = "fractional" if seed % 4 == 3 else "branch"
    model = CompactTreeClassifier(
        monotonic_cst=signs, positive=positive, missing=missing, max_leaf_nodes=40
    )
    model.fit(X, y, w).save(tmp_path / "m.json")
    rows = X.apply(lambda column: column.sample(frac=1, random_state=seed).array)[:300]
    rows = rows.mask(rng.random(rows.shape) < 0.15)
    assert model.get_n_leaves() > 4
    for each in (id3tree.load(tmp_path / "m.json"), model.prune(X[:200], y[:200])):
        for name, sign in signs.items():
            steps = [*"CBA"] if name == "grade" else np.linspace(-3, 3, 25)
            curve = [
                each.predict_proba(rows.assign(**{name: step}))[:, int(positive != "no")]
                for step in steps
            ]
            assert (sign * np.diff(curve, axis=0) >= -1e-12).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positive": "yes"}, "`positive` names 'yes', but the classes are 'No', 'Yes'"),
        ({"costs": {"Maybe": 2}}, "`costs` names 'Maybe'"),
        ({"costs": {"Yes": -1}}, "not negative"),
        ({"costs": [1, 2]}, "must be a dict"),
        ({"costs": pd.DataFrame({"No": {"No": 0, "Yes": 1}})}, "a row and a column for each"),
        ({"monotonic_cst": {"Sex": 1}}, "needs an order"),
        ({"monotonic_cst": {"sex": 1}}, "Did you mean 'Sex'"),
        ({"monotonic_cst": [0, 0, 2]}, "takes 1, -1 or 0"),
        ({"min_samples_leaf": 0}, "1 or more"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        CompactTreeClassifier(**options).fit(*datasets.load_titanic())


@needs_outside_data
def test_the_root_of_a_risk_tree_is_firm():
    X = id3tree.read_table(OUTSIDE / "more" / "wa_churn.parquet")
    y, rng = X.pop("target"), np.random.default_rng(0)
    model = CompactTreeClassifier(positive="Yes")
    counts = rng.multinomial(len(X), np.full(len(X), 1 / len(X)), 15)
    assert [model.fit(X, y, each).root_.feature for each in counts].count("contract") >= 14
