import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score
from tables import OUTSIDE, needs_outside_data, nodes_of, random_table

import id3tree
from id3tree import (
    ID3Classifier,
    conditional_entropy,
    datasets,
    entropy,
    gain_ratio,
    gain_table,
    information_gain,
)


@pytest.fixture(params=["rows", "counts"])
def titanic(request):
    X, y = datasets.load_titanic()
    if request.param == "rows":
        return X, y, np.ones(len(y))
    counts = X.assign(Survived=y).value_counts().reset_index()
    return counts[X.columns], counts["Survived"], counts["count"].to_numpy()


def test_titanic_figures_to_the_last_published_digit(titanic, either_way):
    X, y, w = titanic
    women = (X["Sex"] == "Female").to_numpy()
    assert round(entropy(y, sample_weight=w), 7) == 0.9076514
    assert round(entropy(y[women], sample_weight=w[women]), 7) == 0.8387034
    assert round(entropy(y[~women], sample_weight=w[~women]), 6) == 0.745319
    assert round(conditional_entropy(y, given=X["Sex"], sample_weight=w), 7) == 0.7652602
    table = gain_table(X, y, sample_weight=w)
    assert table.index.tolist() == ["Sex", "Class", "Age"]
    for name, gain, places in [
        ("Sex", 0.1423912, 7),
        ("Class", 0.05928794, 8),
        ("Age", 0.006410718, 9),
    ]:
        assert round(information_gain(y, given=X[name], sample_weight=w), places) == gain
        assert round(table.loc[name, "gain"], places) == gain


def test_titanic_tree(titanic, either_way):
    model = ID3Classifier().fit(*titanic)
    assert (model.root_.feature, model.root_.counts) == ("Sex", {"No": 1490, "Yes": 711})
    assert model.get_n_leaves() == 14
    assert model.score(*titanic) == pytest.approx(1740 / 2201)


def test_play_tennis():
    X, y = datasets.load_play_tennis()
    table = gain_table(X, y)
    published = {"outlook": 0.246, "humidity": 0.151, "windy": 0.048, "temperature": 0.029}
    assert table["gain"].to_dict() == pytest.approx(published, abs=0.001)
    assert table.loc["outlook", "split_info"] == pytest.approx(1.578, abs=0.001)
    assert gain_ratio(y, given=X["outlook"]) == pytest.approx(0.156, abs=0.001)
    tests = {node.condition: node.feature for node in ID3Classifier().fit(X, y).root_.children}
    assert tests == {
        "outlook = overcast": None,
        "outlook = rainy": "windy",
        "outlook = sunny": "humidity",
    }


def test_quinlans_day_with_an_unknown_outlook():
    X, y = datasets.load_play_tennis()
    X.loc[11, "outlook"] = None
    outlook = gain_table(X, y, missing="fractional").loc["outlook"]
    assert (outlook["gain"], outlook["split_info"]) == pytest.approx((0.199, 1.809), abs=0.001)


def test_contact_lenses():
    model = ID3Classifier().fit(*datasets.load_contact_lenses())
    assert model.get_n_leaves() == 9
    tests = [node.feature for node in nodes_of(model) if node.children]
    assert tests[:4] == ["tear-prod-rate", "astigmatism", "age", "spectacle-prescrip"]


@needs_outside_data
def test_restaurant():
    table = id3tree.read_table(OUTSIDE / "textbook" / "restaurant.csv", quiet=True)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    assert gain_table(X, y)["gain"][["Patrons", "Type"]].round(3).tolist() == [0.541, 0]
    tests = [node for node in nodes_of(ID3Classifier().fit(X, y)) if node.children]
    assert [node.feature for node in tests] == ["Patrons", "Hungry", "Type", "FriSat"]
    assert (tests[2].children[-1].condition, tests[2].children[-1].prediction) == (
        "Type = French",
        "No",
    )


@needs_outside_data
@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("weather.nominal", datasets.load_play_tennis),
        ("contact-lenses", datasets.load_contact_lenses),
    ],
)
def test_built_in_tables_are_the_published_ones(name, load):
    published = id3tree.read_table(OUTSIDE / "textbook" / f"{name}.arff", quiet=True)
    ours = pd.concat(load(), axis=1)
    assert ours.to_csv().lower() == published.to_csv().lower()


@pytest.mark.parametrize("seed", range(10))
def test_gain_is_mutual_information(seed):
    X, y, _ = random_table(seed, gaps=0)
    gain = information_gain(y, given=X["c0"])
    assert gain == pytest.approx(mutual_info_score(y, X["c0"]) / np.log(2))
    assert gain == pytest.approx(entropy(y) - conditional_entropy(y, given=X["c0"]))


@pytest.mark.parametrize("missing", ["branch", "fractional"])
@pytest.mark.parametrize("seed", range(5))
def test_the_table_leads_with_the_root(seed, missing):
    X, y, w = random_table(seed, n_numbers=3)
    best = gain_table(X, y, sample_weight=w, missing=missing).iloc[0]
    root = ID3Classifier(missing=missing).fit(X, y, w).root_
    assert (best.name, best["gain"]) == (root.feature, root.gain)
    assert root.threshold == (None if np.isnan(best["threshold"]) else best["threshold"])


def test_identifiers_come_last_with_their_gain():
    X, y = datasets.load_play_tennis()
    X.insert(0, "Day", [f"D{day}" for day in range(1, 15)])
    last = gain_table(X, y).iloc[-1]
    assert (last.name, round(last["gain"], 3)) == ("Day", 0.94)
    assert "identifier" in last["note"]
    assert gain_table(X, y, identifiers="keep").index[0] == "Day"


def test_one_class_has_no_entropy_and_no_gain():
    X, _, _ = random_table(0)
    assert gain_table(X, ["a"] * len(X))["gain"].tolist() == [0, 0, 0, 0]
    assert str(entropy(["a", "a"])) == "0.0"


@pytest.mark.parametrize("given", [[0.5, 1.5] * 6, list(range(12))])
def test_measurements_are_not_groups(given):
    y = [0, 1] * 6
    with pytest.raises(ValueError, match="gain_table"):
        information_gain(y, given=given)
    assert information_gain(y, given=pd.Categorical(given)) == pytest.approx(1)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"y": [1], "counts": [1]},
        {"counts": [-1, 2]},
        {"counts": [0]},
        {"y": []},
        {"y": ["a", None]},
    ],
)
def test_entropy_refuses(arguments):
    with pytest.raises(ValueError, match=r"counts|y "):
        entropy(**arguments)


@pytest.mark.parametrize("given", [[None, "x", "y", "z"], [None, 1, 2, 3]])
def test_a_first_cell_that_is_missing_is_a_group_like_any_other(given):
    assert id3tree.information_gain(list("baba"), given=given) == pytest.approx(1)


@needs_outside_data
def test_hans_gini_after_the_best_two_way_split():
    table = id3tree.read_table(OUTSIDE.parent / "inputs" / "han.csv")
    found = id3tree.gain_table(
        table.iloc[:, 1:-1], table.iloc[:, -1], criterion="gini", splits="binary"
    )
    after = {"age": 0.357, "student": 0.367, "credit_rating": 0.429, "income": 0.443}
    assert found.index.tolist() == [*after]
    assert (0.459 - found["score"]).to_dict() == pytest.approx(after, abs=0.001)
    assert found.loc["age", "groups"] == [["middle_aged"], ["senior", "youth"]]


def test_the_measures_take_counts_of_branch_by_class():
    X, y = id3tree.datasets.load_titanic()
    for measure in (id3tree.information_gain, id3tree.conditional_entropy, id3tree.gain_ratio):
        expected = pytest.approx(measure(y, given=X["Sex"]))
        assert measure(counts=[[1364, 367], [126, 344], [0, 0]]) == expected
        assert measure(counts=pd.crosstab(X["Sex"], y)) == expected
        for bad in ([1, 2], [[1, 2], [3]], [[1, -2]], [[0, 0]], [["a", "b"]]):
            with pytest.raises(ValueError, match="counts must"):
                measure(counts=bad)
        with pytest.raises(ValueError, match="either"):
            measure(y, counts=[[1, 2]])


def test_a_table_of_counts_by_class_gives_the_tree_of_its_rows():
    X, y = id3tree.datasets.load_titanic()
    table = pd.crosstab([X[name] for name in X], y).reset_index()
    from_counts = id3tree.ID3Classifier().fit(*id3tree.from_class_counts(table, ["No", "Yes"]))
    assert from_counts.to_text() == id3tree.ID3Classifier().fit(X, y).to_text()
    with pytest.raises(ValueError, match="row 1 of the data has '1st'"):
        id3tree.from_class_counts(table, ["Class", "Yes"])
