"""Outlines, and changing one node of a fitted tree."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from tables import OUTSIDE, needs_outside_data, nodes_of, random_table

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets

LEARNERS = [ID3Classifier, C45Classifier, CompactTreeClassifier]
every_learner = pytest.mark.parametrize("learner", LEARNERS)
TENNIS, TITANIC = datasets.load_play_tennis(), datasets.load_titanic()
HOT = """
temperature = hot
    outlook = sunny: no
    outlook = overcast: yes
temperature = mild or cool
"""


def shape(node):
    return node.condition, node.counts, [shape(child) for child in node.children]


def flat(sheet):
    return " ".join(str(sheet).split())


def test_temperature_first_takes_eleven_leaves_and_the_sheet_says_what_it_gave_up():
    model = ID3Classifier(start="temperature").fit(*TENNIS)
    assert (model.root_.feature, model.get_n_leaves(), model.score(*TENNIS)) == (
        "temperature",
        11,
        1,
    )
    sheet = flat(model.explain(*TENNIS))
    assert "The user chose this split on temperature, which gains 0.0292." in sheet
    assert "ranks outlook first, with a gain of 0.2467. So the choice gives up 0.2175" in sheet
    assert "set by hand over outlook 0.247" in model.to_text()
    assert "set by hand" in model.to_graphviz().source
    assert "The user chose this split" in model.report(*TENNIS)._repr_html_()


@every_learner
def test_pruning_leaves_an_outline_alone(learner):
    model = learner(start=HOT).fit(*TENNIS)
    for each in (model, model.prune(TENNIS[0], ["yes"] * 14)):
        hot, rest = each.root_.children
        assert (hot.counts, rest.counts) == ({"no": 2, "yes": 2}, {"no": 3, "yes": 7})
        assert [(c.prediction, c.children) for c in hot.children[:2]] == [("no", ()), ("yes", ())]


def test_the_rows_give_the_answer_and_a_leaf_is_not_grown():
    model = ID3Classifier(start="Sex = Male: Yes\nSex = Female").fit(*TITANIC)
    male, female = model.root_.children
    assert (male.prediction, male.children, female.feature) == ("No", (), "Class")


@pytest.mark.parametrize(
    "text",
    [
        "TEMPERATURE=Hot:\n\toutlook == 'sunny' -> no\n\tOutlook = \"overcast\" → yes\r\n",
        "- temperature = hot\n  - outlook = sunny: no\n  - outlook = overcast: yes\n"
        "- temperature != hot",
        "temperature = hot\n|  outlook = sunny: no (2.0)\n|  outlook = overcast: yes (2.0)\n"
        "temperature = mild, cool",
    ],
)
def test_an_outline_as_people_type_it(text):
    typed, clean = (ID3Classifier(start=each).fit(*TENNIS) for each in (text, HOT))
    assert typed.to_text() == clean.to_text()


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("outlok", "Line 1 .* no column named 'outlok'. Did you mean 'outlook'"),
        ("outlook = rainy\noutlook = suny", "Line 2 .* no value 'suny'. Did you mean 'sunny'"),
        ("outlook = rainy\nwindy = True", "Line 2 .* tests 'windy', and the line beside it"),
        ("outlook = rainy\noutlook = sunny or rainy", "Line 2 .* 'rainy' already has a branch"),
        ("outlook = rainy: no\n  windy", "Line 2 .* under a branch that has an answer"),
        ("outlook = rainy\n    windy = True\n  windy = False", "Line 3 .* indent"),
        ("outlook is missing perhaps", "'perhaps' is not understood"),
        ("outlook > 3", "holds categories"),
        ("day < 3", "take <= and >"),
        ("day <= three", "'three' is not one"),
        ("day <= 3\nday > 4", "Line 2 .* another threshold"),
        ("day <= 99", "Line 1 .* does not divide the rows"),
        ("outlook\nwindy", "Line 2 .* must be the only line"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, fault):
    with pytest.raises(ValueError, match=fault):
        ID3Classifier(start=text).fit(TENNIS[0].assign(day=np.arange(14) // 2), TENNIS[1])


def test_a_deep_split_that_divides_nothing_is_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="Line 2 .* left out"):
        model = ID3Classifier(start="Sex = Male\n  Sex = Male\n    Age").fit(*TITANIC)
    assert model.root_.children[0].feature == "Age"


@every_learner
@pytest.mark.parametrize("seed", range(6))
def test_a_printed_tree_is_an_outline_of_itself(learner, seed):
    X, y, w = random_table(seed, 150)
    model = learner().fit(X, y, w)
    again = learner(start=model.to_text()).fit(X, y, w)
    assert again.predict_proba(X) == pytest.approx(model.predict_proba(X))
    assert again.get_n_leaves() == model.get_n_leaves()


@needs_outside_data
@pytest.mark.parametrize(
    "path", sorted((OUTSIDE / "j48").glob("*.txt")), ids=lambda path: path.stem
)
def test_wekas_printed_trees_get_wekas_counts(path):
    X = id3tree.read_table(OUTSIDE / "uci" / f"{path.stem}.arff", quiet=True)
    y, text = X.pop(X.columns[-1]), path.read_text(encoding="utf-8")
    tree = C45Classifier(start=text, identifiers="keep").fit(X, y)._tree
    printed = [float(n) for n in re.findall(r"\((\d+\.\d+)[/)]", text) if float(n)]
    counted = [tree.sizes[n] for n in tree.walk() if tree.is_leaf[n] and tree.sizes[n] >= 0.005]
    assert counted == pytest.approx(printed, abs=0.011)


@every_learner
@pytest.mark.parametrize("seed", range(8))
def test_a_split_changes_one_node_and_survives_every_copy(learner, seed, tmp_path):
    X, y, w = random_table(seed, 150)
    model, rng = learner(max_depth=3).fit(X, y, w), np.random.default_rng(seed)
    node = rng.choice([each for each in nodes_of(model) if each.children or each.id == 0])
    steered = None
    for column in rng.permutation(X.columns):
        try:
            steered = model.split(X, y, node.id, str(column), sample_weight=w)
            break
        except ValueError as error:
            assert "does not divide" in str(error)
    new = {each.id: each for each in nodes_of(steered)}[node.id]
    assert (new.feature, new.counts) == (column, pytest.approx(node.counts))
    assert model.start is None

    before = model.cut(node.id).to_text()
    assert steered.cut(node.id).to_text() == before
    refitted = clone(steered).fit(X, y, w)._tree
    fixed = [tree.counts[tree.is_fixed] for tree in (refitted, steered._tree)]
    assert fixed[0] == pytest.approx(fixed[1])
    steered.save(tmp_path / "m.json")
    loaded = id3tree.load(tmp_path / "m.json")
    assert (loaded.to_text(), loaded.start) == (steered.to_text(), steered.start)
    assert "The user chose" in flat(loaded.explain(X, y, "all", sample_weight=w))
    assert 0 <= steered.cross_validate(X, y, 3, sample_weight=w).accuracy <= 1
    assert steered.size_table(X, y, sample_weight=w, folds=2)["chosen"].sum() == 1


@every_learner
def test_a_node_that_is_cut_can_be_handed_back(learner):
    model = learner().fit(*TITANIC)
    cut = model.cut(1)
    assert cut.root_.children[0].children == () and cut.start.startswith("Sex = Female: Yes")
    back = cut.grow(*TITANIC, 1)
    assert (back.to_text(), back.start) == (model.to_text(), None)
    bare = model.cut(0)
    assert clone(bare).fit(*TITANIC).get_n_leaves() == 1


@every_learner
def test_thresholds_dates_and_groups(learner):
    days = pd.date_range("2024-01-01", periods=60)
    X = pd.DataFrame({"n": range(60), "day": days, "c": ["a or b", "other", None, "a"] * 15})
    y = np.arange(60) % 3 == 0
    model = learner(identifiers="keep").fit(X, y)
    for how, sizes in [
        ({"feature": "n", "threshold": 11.5}, [12, 48]),
        ({"feature": "day", "threshold": "2024-01-10 12:30"}, [10, 50]),
        ({"feature": "c", "groups": [["a or b"], ["other", "a"]]}, None),
    ]:
        steered = model.split(X, y, 0, grow=False, **how)
        assert not any(child.children for child in steered.root_.children)
        assert sizes in (None, [sum(child.counts.values()) for child in steered.root_.children])
        assert shape(clone(steered).fit(X, y).root_) == shape(steered.root_)


@pytest.mark.parametrize("column", ["a: b", "all rows", 'q"', "- d"])
def test_odd_names_and_values_are_read_back(column):
    odd = ["x: 1", "y, z", "-> q", " pad ", "all rows", "12:30"]
    X = pd.DataFrame({"a: b": odd * 5, "all rows": [1, 2, 3] * 10, 'q"': [True, False] * 15})
    X["- d"], y = list("abc") * 10, np.arange(30) % 4
    model = ID3Classifier().fit(X, y).split(X, y, 0, column, grow=False)
    for outline in (model.start, model.to_text()):
        assert ID3Classifier(start=outline).fit(X, y).to_text() == model.to_text()


def test_the_compact_learner_keeps_to_its_budget_under_a_four_way_split():
    start = "\n".join(f"Class = {each}" for each in ("1st", "2nd", "3rd", "Crew"))
    sizes = [
        CompactTreeClassifier(start=start, max_leaf_nodes=n).fit(*TITANIC).get_n_leaves()
        for n in (2, 5, 6)
    ]
    assert sizes == [4, 5, 6]


@pytest.mark.parametrize("seed", range(4))
def test_a_given_split_cannot_break_a_monotonic_constraint(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((400, 2)), columns=["a", "b"])
    y = np.sin(9 * X["a"]) + X["b"] + rng.normal(0, 0.3, 400) > 0.5
    model = CompactTreeClassifier(monotonic_cst={"a": 1}, positive=True).fit(X, y)
    model = model.split(X, y, 0, "a", threshold=0.35)
    risks = np.array([model.predict_proba(X.assign(a=a))[:, 1] for a in np.linspace(0, 1, 21)])
    assert model.root_.threshold == 0.35 and np.diff(risks, axis=0).min() >= -1e-12


def test_cross_validation_holds_the_users_splits():
    model = ID3Classifier(start="Age = Adult: No\nAge = Child: No").fit(*TITANIC)
    assert model.cross_validate(*TITANIC).accuracy < 0.69


@pytest.mark.parametrize(
    ("how", "fault"),
    [
        ({"node": 99, "feature": "Sex"}, "no node 99"),
        ({"node": 1, "feature": "Sex"}, "does not divide"),
        ({"node": 0, "feature": "Class", "threshold": 2}, "take `groups`"),
        ({"node": 0, "feature": "Class", "groups": [["4th"]]}, "no value '4th'"),
    ],
)
def test_a_split_that_cannot_be_made(how, fault):
    with pytest.raises(ValueError, match=fault):
        ID3Classifier().fit(*TITANIC).split(*TITANIC, **how)
