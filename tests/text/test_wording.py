"""Branches, rules and worksheets say what a reader would."""

import pandas as pd
import pytest
from tables import OUTSIDE, needs_outside_data

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets, read_table
from id3tree.text.names import shortened_apart


def test_rules_name_the_rows_that_they_describe_and_lead_with_the_riskiest():
    rules = CompactTreeClassifier(positive="Yes").fit(*datasets.load_titanic()).rules()
    assert "Sex = Female and Class = 3rd" in rules["rule"].tolist()
    assert not rules["rule"].str.contains("neither|not|missing").any()
    assert rules["rate"].is_monotonic_decreasing
    assert (
        (rules["low"] <= rules["rate"] + 1e-12) & (rules["rate"] <= rules["high"] + 1e-12)
    ).all()
    assert rules["lift"].tolist() == pytest.approx(rules["rate"] / (711 / 2201))


def test_a_branch_names_the_commonest_values_first_and_only_those_that_reached_it():
    counts = {("n", "a", 0): 20, ("n", "b", 0): 90, ("n", "c", 1): 60, ("n", "d", 0): 40}
    counts |= {("s", "a", 2): 200, ("s", "z", 2): 10, ("s", "c", 2): 200}
    table = pd.DataFrame(list(counts), columns=["side", "town", "y"])
    model = CompactTreeClassifier().fit(table[["side", "town"]], table["y"], list(counts.values()))
    assert "side = n and (town = b, d or a)" in model.rules()["rule"].tolist()


def test_one_absent_value_is_named_and_a_comparison_is_quoted():
    X = pd.DataFrame({"student": [*"yyynnn"], "age": ["<=30", ">40", "mid", "<=30", ">40", ">40"]})
    text = ID3Classifier().fit(X, [*"aaabcc"]).to_text()
    assert 'age = "<=30" → b' in text and "age = mid" in text and "other" not in text


def test_rounding_that_shows_gets_its_sign():
    X, y = datasets.load_play_tennis()
    sheet = ID3Classifier().fit(X, y).explain(X, y, digits=3)
    assert "0.940 − 0.694 ≈ 0.247" in str(sheet) and "0.940 − 0.892 = 0.048" in str(sheet)
    assert r"\approx" in sheet.to_latex()


@pytest.mark.parametrize("most", [8, 14, 30])
def test_shortened_names_stay_apart(most):
    names = [
        f"{a}-leaf-{b}-{c}-disease"
        for a in ("brown", "brow")
        for b in ("spot", "stem")
        for c in ("rot", "rust")
    ]
    assert len(set(shortened_apart([*names, "x" * 99, "x" * 50 + "y" + "x" * 48], most))) == 10


@needs_outside_data
def test_a_rival_that_c45_rules_out_is_not_hidden():
    X = read_table(OUTSIDE / "uci" / "soybean.arff")
    y = X.pop("class")
    sheet = " ".join(str(C45Classifier().fit(X, y).explain(X, y)).split())
    assert "is the highest of those that qualify" in sheet and "has a higher gain ratio" in sheet
