"""Saved models: nothing is lost on the way, and a damaged file is refused."""

import copy
import datetime as dt
import enum
import json
import random
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from uuid import UUID

import numpy as np
import pandas as pd
import pytest
from tables import random_table

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.engine.records import NOTE
from id3tree.export import model_file
from id3tree.utils import limits

MODELS = Path(__file__).parent / "models"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def reloaded(model, path):
    model.save(path)
    json.loads(path.read_bytes(), parse_constant=pytest.fail)
    return id3tree.load(path)


def views(model, X, y, weights):
    return [
        model.predict_proba(X).tolist(),
        model.feature_importances_.tolist(),
        model.get_params(),
        model.to_text(),
        model.to_graphviz().source,
        model.to_sql(),
        model.to_python(),
        model.rules().to_dict(),
        str(model.explain(X, y, "all", sample_weight=weights)),
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "model",
    [
        ID3Classifier(max_leaf_nodes=9, min_samples_leaf=3, class_weight={"k0": 2.5}),
        ID3Classifier(missing="fractional", max_depth=2, categorical_features=["c0"]),
        C45Classifier(class_weight="balanced"),
        CompactTreeClassifier(max_depth=3),
    ],
    ids=["id3", "fractional", "c45", "compact"],
)
def test_a_loaded_model_is_the_same_in_every_view(model, seed, path):
    X, y, weights = random_table(seed)
    weights = weights / (1, 1, 100)[seed]
    loaded = reloaded(model.fit(X, y, weights), path)
    assert type(loaded) is type(model)
    assert views(loaded, X, y, weights) == views(model, X, y, weights)
    first = path.read_bytes()
    loaded.save(path)
    assert path.read_bytes() == first


VALUES = [
    ["a", 'é"\\\n'],
    [False, True],
    [-1, 2**70],
    [2.0, np.inf],
    [1, "1"],
    [b"a", b"\xff"],
    [("a", 1), ("b", (2.5, None))],
    [Decimal("1.10"), Decimal(2)],
    [Fraction(1, 3), Fraction(2)],
    [UUID(int=1), UUID(int=2)],
    [dt.date(2024, 1, 1), dt.date(2024, 1, 2)],
    [dt.time(9), dt.time(17, 30)],
    list(pd.date_range("2024-01-01", periods=2, freq="ns")),
    list(pd.period_range("2024-01", periods=2, freq="M")),
    list(pd.to_timedelta([1, 10**15])),
    list(pd.cut([1, 30], [0, 18, np.inf])),
    list(pd.interval_range(pd.Timestamp("2024-01-01"), periods=2, closed="left")),
]


@pytest.mark.parametrize("values", VALUES, ids=lambda values: type(values[0]).__name__)
def test_names_and_values_keep_their_types(values, path):
    X = pd.DataFrame({"x": pd.Series(values * 2, dtype=object)})
    X.columns = pd.Index([values[0]], dtype=object, tupleize_cols=False)
    model = ID3Classifier(categorical_features="all").fit(X, [0, 1, 0, 1])
    loaded = reloaded(model, path)
    assert repr(loaded._tree.schema.features) == repr(model._tree.schema.features)
    assert loaded.predict(X).tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    "y",
    [
        np.array(["no", "yes"], "U9"),
        np.array([1, 200], np.uint8),
        np.array([1, 2], np.float32),
        np.array([False, True]),
        np.array([1, "one"], object),
        pd.cut([1, 30], [0, 18, 65]),
        pd.to_datetime(["2024-01-01", "2024-01-02"]),
    ],
    ids=lambda y: str(y.dtype),
)
def test_classes_keep_their_dtype(y, path):
    model = ID3Classifier().fit([[0], [1]], y)
    assert repr(reloaded(model, path).classes_) == repr(model.classes_)


def test_dates_infinite_thresholds_and_numpy_options(path):
    when = pd.date_range("2024-01-01", periods=6, tz="Europe/Paris")
    X = pd.DataFrame({"when": when, "x": [1, None, 1, 1, None, 1], "code": 0})
    model = ID3Classifier(max_depth=np.int64(5), categorical_features=np.array([2]))
    loaded = reloaded(model.fit(X, list("abacbc")), path)
    assert loaded.to_text() == model.to_text()
    assert "is missing" in loaded.to_text() and "UTC" in loaded.to_text()
    assert (loaded.max_depth, loaded.categorical_features) == (5, [2])


def test_a_chain_of_5000(path):
    X, y = np.arange(5000.0)[:, None], np.arange(5000) % 2
    assert (reloaded(ID3Classifier().fit(X, y), path).predict(X) == y).all()


def test_a_file_holds_no_identifiers(path):
    X, y = datasets.load_play_tennis()
    with pytest.warns(UserWarning, match="Set aside"):
        model = ID3Classifier().fit(X.assign(who=[f"person {i}" for i in range(14)]), y)
    assert reloaded(model, path).ignored_features_ == ["who"]
    assert "person" not in path.read_text()


def test_a_value_with_no_json_is_refused_and_the_old_file_stays(path):
    colour = enum.Enum("Colour", "RED BLUE")
    path.write_text("old")
    with pytest.raises(ValueError, match=r"Cannot save .*Colour"):
        ID3Classifier().fit([[colour.RED], [colour.BLUE]], [0, 1]).save(path)
    assert path.read_text() == "old"


def test_version_1_of_id3():
    model = id3tree.load(MODELS / "id3-v1.json")
    X, y = datasets.load_play_tennis()
    assert model.predict(X).tolist() == y.tolist()
    assert model.predict_proba(X[:1].assign(outlook="foggy"))[0] == pytest.approx([5 / 14, 9 / 14])


def test_version_1_of_c45():
    model = id3tree.load(MODELS / "c45-v1.json")
    X = pd.DataFrame({"outlook": ["sunny", "sunny", None], "humidity": [75, 76, 90], "windy": True})
    assert isinstance(model, C45Classifier)
    assert model.predict_proba(X)[:, 1] == pytest.approx([1, 0, 4 / 14])


def test_version_1_of_the_compact_learner():
    model = id3tree.load(MODELS / "compact-v1.json")
    X, y = datasets.load_titanic()
    assert (model.get_n_leaves(), model.objective_) == (3, "accuracy")
    assert (model.predict(X) == y).sum() == 1724


@pytest.mark.parametrize("name", ["id3", "c45", "compact"])
def test_version_1_is_saved_again_as_version_2_with_nothing_lost(name, path):
    old = id3tree.load(MODELS / f"{name}-v1.json")
    new = reloaded(old, path)
    assert json.loads(path.read_bytes())["version"] == 2
    for view in ("get_params", "to_text", "to_sql", "to_python"):
        assert getattr(new, view)() == getattr(old, view)()
    assert new.draw().dot == old.draw().dot


def test_version_2_with_costs_and_the_users_splits():
    model, (X, y) = id3tree.load(MODELS / "compact-v2.json"), datasets.load_titanic()
    assert (model.positive_, model.costs, model.root_.feature) == ("Yes", {"Yes": 3}, "Age")
    assert (model.predict(X) == "Yes").sum() == 709
    assert model.predict_proba(X)[:, 1].mean() == pytest.approx(0.3226716)
    assert "The user chose" in str(model.explain(X, y))


def test_a_new_field_in_memory_changes_no_file(path, monkeypatch):
    first = reloaded(id3tree.load(MODELS / "c45-v1.json"), path) and path.read_bytes()
    wider = np.zeros((), [*((name, NOTE[name]) for name in NOTE.names), ("novel", float)])
    monkeypatch.setattr(model_file, "BLANK_NOTE", wider)
    id3tree.load(path).save(path)
    assert path.read_bytes() == first


def edited(document, where, value):
    *steps, last = where
    part = document = copy.deepcopy(document)
    for step in steps:
        part = part[step]
    part[last] = value
    return json.dumps(document)


@pytest.mark.parametrize(
    ("where", "value", "message"),
    [
        (["version"], 3, "format version 3.*newer id3tree"),
        (["format"], "other", "not a model that id3tree saved"),
        (["splits", "n_children"], [0, 3, 2, 2, 0, 0, 0, 0], "cycle"),
        (["splits", "n_children", 0], 2**31 - 1, "impossible children"),
        (["splits", "n_children", 0], 10**30, "damaged"),
        (["splits", "n_children", 0], 4, "do not make one tree"),
        (["splits", "feature", 0], 4, "unknown column"),
        (["splits", "feature", 0], 0.5, "whole numbers"),
        (["splits", "missing", 0], 3, "'missing' is not a branch"),
        (["splits", "other", 0], -2, "'other' is not a branch"),
        (["splits", "n_routes", 0], 10**9, "routes do not add up"),
        (["splits", "threshold", 3], None, "threshold is absent"),
        (["splits", "other"], [0], "differ in length"),
        (["routes", "branch", 0], 3, "unknown branch"),
        (["routes", "value", 0], 1, "out of order"),
        (["counts", 1, 0], -1, "negative"),
        (["counts", 1, 0], 50, "do not add up"),
        (["class_dtype"], "U400000000", "Too many bytes"),
        (["classes", 0], {"pickle": "cos"}, "unknown type"),
        (["settings", "learner"], "cart", "learner must be"),
        (["notes", "rival", 0], 99, "not a column"),
        (["routes"], {}, "'value' is absent"),
    ],
)
def test_an_edited_file_is_refused_with_its_fault(where, value, message, path):
    path.write_text(edited(json.loads((MODELS / "c45-v1.json").read_text()), where, value))
    with pytest.raises(ValueError, match=message):
        id3tree.load(path)


@pytest.mark.parametrize("content", [b"", b"\x80\x04pickle", b"[" * 100_000, b'{"format": "id3'])
def test_what_is_not_json_is_refused(content, path):
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"model\.json' is not a saved model, or is cut short"):
        id3tree.load(path)


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MODEL_BYTES", 100)
    with pytest.raises(ValueError, match="Too many bytes"):
        id3tree.load(MODELS / "id3-v1.json")


def places(data, where=()):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield (*where, key)
        if isinstance(data[key], dict | list):
            yield from places(data[key], (*where, key))


@pytest.mark.parametrize("name", ["id3", "c45", "compact"])
def test_any_one_edit_is_refused_or_harmless(name, path, uncompiled):
    """Uncompiled, a kernel that is given a bad index raises an error."""
    document = json.loads((MODELS / f"{name}-v1.json").read_text())
    odd = [None, True, -3, -1, 0, 1, 2, 99, 1e308, "x", "inf", [], [[]], {}, {"date": 1}]
    rng, n_refused = random.Random(0), 0
    for where in places(document):
        path.write_text(edited(document, where, rng.choice(odd)))
        try:
            model = id3tree.load(path)
        except ValueError as error:
            n_refused += 1
            assert "model.json" in str(error) and "\n" not in str(error)
            continue
        features = model._tree.schema.features
        rows = np.array([[*f.values, *[None] * 5][:5] for f in features], object).T
        assert model.predict_proba(rows).sum(axis=1) == pytest.approx(1)
        assert model.to_text() and model.to_python()
    assert n_refused > 100
