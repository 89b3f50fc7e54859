import math

import pandas as pd
import pytest
from tables import OUTSIDE, needs_outside_data, random_table

import id3tree
from id3tree import ID3Classifier, check, datasets

X, y = datasets.load_play_tennis()
RIGHT = """
outlook = sunny
    humidity = high: no
    humidity = normal: yes
outlook = overcast: Yes
outlook = rainy
    windy = true: no
    windy = false: yes
"""
BOOK = {"outlook": 0.246, "humidity": 0.151, "windy": 0.048, "temperature": 0.029}


def test_the_books_answer_is_right():
    below = {"humidity": 0.970, "temperature": 0.570, "windy": 0.019}
    found = check(X, y, tree=RIGHT, gains=BOOK | {"outlook = sunny": below})
    assert (found.correct, found.remarks, str(found)) == (True, [], "Correct.")


@pytest.mark.parametrize("gain", [0.2467, 0.247, 0.25, 0.2, "0,247", "0.24675"])
def test_a_gain_is_right_within_its_own_rounding(gain):
    assert check(X, y, gains={"outlook": gain})


@pytest.mark.parametrize("gain", [0.2461, 0.249, 0.26, 0.3, "0.200", 0, 1, -0.247])
def test_and_wrong_outside_it(gain):
    assert not check(X, y, gains={"outlook": gain})


@pytest.mark.parametrize(
    ("gains", "slip"),
    [
        ({name: round(gain * math.log(2), 3) for name, gain in BOOK.items()}, "natural_log"),
        ({"outlook": 0.074}, "log_10"),
        ({"outlook": 0.293, "humidity": 0.152}, "unweighted"),
        ({"outlook": 0.694, "humidity": 0.788}, "remainder"),
        ({"outlook": 0.156}, "gain_ratio"),
        ({"outlook = sunny": {"humidity": 0.940, "temperature": 0.540}}, "root_entropy"),
        ({"outlook = sunny": {"humidity": 0.151}}, "root_gains"),
        ({"outlook": 0.5}, None),
    ],
)
def test_names_the_slip_in_the_gains(gains, slip):
    for tree in (None, RIGHT):
        found = check(X, y, tree=tree, gains=gains)
        assert (found.correct, found.slip) == (False, slip)
        assert found.node == ("outlook = sunny" if "outlook = sunny" in gains else "the root")


@pytest.mark.parametrize(
    ("old", "new", "node", "slip", "words"),
    [
        (RIGHT, "temperature = hot: no", "the root", "lowest_gain", "but outlook has 0.247"),
        (RIGHT, ": yes", "the root", "stopped_early", "should be split on outlook"),
        (
            "rainy\n    windy = true: no\n    windy = false: yes",
            "rainy: yes",
            "outlook = rainy",
            "stopped_early",
            "on windy",
        ),
        ("high: no", "high: yes", "outlook = sunny, humidity = high", None, "answer no, not yes"),
        ("overcast: Yes", "overcast\n  windy = true: yes", "outlook = overcast", None, "one class"),
        ("overcast: Yes", "overcast", "outlook = overcast", None, "neither an answer"),
        ("outlook = overcast: Yes\n", "", "the root", None, "no branch for outlook = overcast"),
        (
            "overcast: Yes\noutlook = rainy",
            "overcast or rainy",
            "the root",
            None,
            "branches should be",
        ),
        (RIGHT, "outlook", "the root", None, "has no branches"),
    ],
)
def test_names_the_first_wrong_node(old, new, node, slip, words):
    found = check(X, y, tree=RIGHT.replace(old, new))
    assert (found.correct, found.node, found.slip) == (False, node, slip)
    assert words in found.remarks[0]


def test_gains_may_be_written_within_the_tree():
    text = RIGHT.replace(
        "    humidity = high", "    Gain(S, Humidity) = 0.971 - 0 = 0.971\n    humidity = high"
    )
    text = f"# Ann's homework\nH = 0.940\ngain(outlook) = 0.247 bits\n{text}"
    assert check(X, y, tree=text)
    assert check(X, y, tree=text.replace("0 = 0.971", "0 = 0.940")).slip == "root_entropy"
    assert check(X, y, tree=text.replace("H = 0.940", "H = 0.652")).slip == "natural_log"


@pytest.mark.parametrize(
    ("working", "is_right"),
    [
        ("gain(outlook) = 0.247, gain(windy) = 0.048", True),
        ("gain(outlook) = 0.9; gain(windy) = 0.247", False),
        ("Entropy(S_sunny) = 0.971\nGain(Ssunny, humidity) = .970\nH(overcast) = 0", True),
        ("Gain(S_sunny, humidity) = 0.151", False),
        ("H(sunny) = 0.940", False),
        ("Info(D) = 0.940 bits\ngain(outlook) = 0.247 (best)\nGainRatio(outlook) = 0.156", True),
        ("gain ratio(outlook) = 0.247", False),
    ],
)
def test_working_as_students_write_it(working, is_right):
    found = check(X, y, tree=RIGHT + working)
    assert (found.correct, "not marked" in str(found)) == (is_right, False)


def test_says_what_it_did_not_mark():
    assert "by line: 1 and 2." in str(check(X, y, tree=f"H(S|outlook) = 0.694\nH(hot) = 1{RIGHT}"))
    assert str(check(X, y, tree="H = 0.94")) == "Correct. The answer has no tree."


@pytest.mark.parametrize(
    "leaf", [": yes.", " => **Yes**", " --> play = yes", ": Y", ": yes [2+, 0-]"]
)
def test_a_tree_as_students_write_it(leaf):
    text = RIGHT.replace(": yes", leaf).replace("\noutlook", "\n1. outlook")
    assert check(X, y, tree=f"Name: Ana Ruiz\n```\n{text}```")


@needs_outside_data
@pytest.mark.parametrize("tied", ["Hungry", "Price", "Reservation", "Type", "WaitEstimate"])
def test_each_of_the_restaurants_five_tied_columns_is_right(tied):
    table = id3tree.read_table(OUTSIDE / "textbook" / "restaurant.csv")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    answer = ID3Classifier().fit(X, y).split(X, y, 1, tied).to_text()
    assert check(X, y, tree=answer)
    assert (
        check(X, y, tree=ID3Classifier().fit(X, y).split(X, y, 1, "Bar").to_text()).node
        == "Patrons = Full"
    )


OPTIONS = [
    {},
    {"criterion": "gain_ratio"},
    {"criterion": "gini", "splits": "binary"},
    {"criterion": "error"},
    {"max_depth": 2, "missing": "fractional"},
    {"max_leaf_nodes": 7},
    {"min_gain": 0.2, "class_weight": {"k0": 2}},
    {"start": "c0", "max_depth": 3},
    {"min_samples_leaf": 4},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("seed", range(6))
def test_any_tree_that_id3_grows_is_right_whatever_the_order_of_the_columns(options, seed):
    X, y, w = random_table(seed, n_rows=30)
    model = ID3Classifier(**options).fit(X.iloc[:, ::-1], y, w)
    found = check(X, y, tree=model.to_text(), sample_weight=w, **options)
    assert found.remarks == []
    if model.root_.children:
        assert (
            check(X, y, tree=model.cut(0).to_text(), sample_weight=w, **options).slip
            == "stopped_early"
        )


def test_any_threshold_between_the_same_rows_and_either_tied_class_is_right():
    X, y = pd.DataFrame({"x": [1, 2, 6, 6]}), ["a", "a", "b", "c"]
    for cut, label in [(2, "b"), (4, "c"), (5.9, "b")]:
        assert check(X, y, tree=f"x <= {cut}: a\nx > {cut}: {label}")
    assert check(X, y, tree="x < 6: a\nx >= 6: b")
    assert not check(X, y, tree="x < 2: a\nx >= 2: b")
    assert "x ≤ 4 and x > 4" in str(check(X, y, tree="x <= 1: a\nx > 1: b"))


def test_stopping_where_nothing_gains_is_early_only_if_more_splits_would():
    xor = pd.DataFrame({"a": list("ffgg"), "b": list("pqpq")})
    assert check(xor, list("nyyn"), tree=": n").slip == "stopped_early"
    assert check(xor[["a"]], list("nyyn"), tree=": y")


def test_an_answer_in_spanish():
    X, y = pd.DataFrame({"x": [1.5, 2.0, 3.5, None]}), list("aabb")
    model = ID3Classifier().fit(X, y)
    assert "x > 2,75 o ausente" in model.to_text(lang="es")
    assert str(check(X, y, tree=model.to_text(lang="es"), lang="es")) == "Correcto."
    y = ["no", "no", "sí", "sí"]
    assert check(X, y, tree="x <= 2,5: No\nx > 2,5 o ausente: si", lang="es")
    with pytest.raises(ValueError, match="thousands"):
        check(X, y, tree="x <= 1.500: no", lang="es")
    assert "logaritmos naturales" in str(check(X, y, tree="ganancia(x) = 0,693", lang="es"))


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ({}, "neither a tree nor"),
        ({"tree": RIGHT.replace("humidity = high", "humidty = high")}, "Line 3.*Did you mean"),
        ({"gains": {"outlok": 0.2}}, "Did you mean 'outlook'"),
        ({"gains": {"outlook": "high"}}, "not a number"),
        ({"tree": RIGHT.replace("high: no", "high: nope")}, "Line 3.*none of the classes"),
        ({"gains": [0.2]}, "must be a dict"),
    ],
)
def test_an_answer_that_cannot_be_read_is_an_error(answer, fault):
    with pytest.raises(ValueError, match=fault):
        check(X, y, **answer)
