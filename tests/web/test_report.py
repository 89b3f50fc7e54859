"""What the report's file holds. test_report_browser.py uses it as a reader would."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from tables import random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.explain.review import Review
from id3tree.plots.picture.extent import Room
from id3tree.web.report import nodes, report


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def quick_report(model, X, y, weights=None):
    """Without the wait for cross-validation."""
    return model.fit(X, y, sample_weight=weights).report(X, y, sample_weight=weights, folds=0).html


def test_the_titanic_report(tmp_path):
    X, y = datasets.load_titanic()
    page = ID3Classifier().fit(X, y).report(X, y, tmp_path / "tree.html")
    assert (tmp_path / "tree.html").read_text(encoding="utf-8") == page.html
    text = words(page.html)
    assert "In 10-fold cross-validation Accuracy 79.1% Always guessing No 67.7%" in text
    assert "Sex = Female and Class = 1st and Age = Adult Yes 144 97%" in text
    assert "Sex 65% Class 25% Age 10%" in text
    assert not re.search(r"https?:|src=|@import", page.html)
    assert html.unescape(re.search('srcdoc="([^"]*)"', page._repr_html_())[1]) == page.html


def test_only_the_scores_that_it_is_given_are_shown():
    X, y = datasets.load_play_tennis()
    model = ID3Classifier().fit(X, y)
    review = Review.of(model._tree, X, y)
    bare = words(report(review).html)
    assert "On the training rows Accuracy 100%" in bare
    assert "cross-validation" not in bare.lower()
    tested = words(report(review, test=model.evaluate(X, y.replace("no", "yes"))).html)
    assert "On 14 test rows Accuracy 64.3%" in tested
    assert "no 0 0 yes 5 9 64%" in tested


def test_a_risk_tree_leads_with_the_rate():
    X, y = datasets.load_titanic()
    page = quick_report(ID3Classifier(max_depth=1, positive="Yes"), X, y)
    text = words(page)
    assert "32% Yes answers No ? Sex?" in text
    assert "100% firm" in text
    assert "#1 73% 69% to 77% 2.3× Sex = Female Yes 470 #2 21% 19% to 23% 0.7× Sex = Male" in text
    assert "Node 1: 73% Yes Answer Yes Rate 73% (95% interval 69% to 77%), a lift of 2.3×" in text
    # The women are 470 of the 2,201 rows, and 344 of the 711 who survived.
    assert f'points="0,0 {400 * 470 / 2201:.0f},{-240 * 344 / 711:.0f} 400,-240"' in page


def test_rules_run_from_the_highest_rate_down():
    model = ID3Classifier(positive="No")
    page = quick_report(model, *datasets.load_titanic())
    section = re.search('<section id="rules">.*?</section>', page, re.DOTALL)[0]
    rates = model._tree.rates[[int(node) for node in re.findall(r'data-node="(\d+)"', section)]]
    assert len(rates) == 14
    assert (np.diff(rates) <= 0).all()


@pytest.mark.parametrize("positive", [None, "Yes"])
def test_leaves_with_one_answer_and_far_rates_differ_in_colour(positive):
    X, y = pd.DataFrame({"x": list("aabb")}), ["No", "Yes"] * 2
    page = quick_report(ID3Classifier(positive=positive), X, y, [99, 1, 52, 48])
    low, high = (
        np.array([*bytes.fromhex(re.search(rf'(?s)data-id="{node}".*?--fill:#(\w+)', page)[1])])
        for node in (1, 2)
    )
    assert abs(low - high).max() > 80


@pytest.mark.parametrize(
    ("positive", "classes", "shown"),
    [
        ("a", "ab", "Test rows 4, of which 25% are a"),
        (None, "ab", "Test rows 4, of which 25% are a"),
        (None, "ba", "Test rows 4, of which 25% are b"),
        (None, "abc", "Test rows 4, of which 25% are a"),
    ],
)
def test_a_leaf_has_its_rate_on_the_test_rows(positive, classes, shown):
    X, y = pd.DataFrame({"x": list("pqr"[: len(classes)] * 6)}), list(classes * 6)
    test = pd.DataFrame({"x": [*"pppp", "new"]}), [classes[0], *classes[1] * 4]
    text = words(ID3Classifier(positive=positive).fit(X, y).report(X, y, test=test, folds=0).html)
    assert shown in text
    assert "New values x 0% 0% 20%" in text


def test_names_that_share_a_long_beginning_are_told_apart():
    names = [f"{'a long beginning ' * 3}{middle}{' and a long end' * 2}" for middle in "xyz"]
    X = pd.DataFrame({names[0]: list("ppq") * 4, names[1]: list("pqp") * 4})
    page = quick_report(ID3Classifier(), X, names * 4)
    assert len({*re.findall('class="says">([^<]*)', page)}) == 3
    assert len({*re.findall('class="asks"><b>([^<]*)', page)}) == 2


def test_a_rival_that_is_ruled_out_is_marked():
    X = pd.DataFrame({"wide": list("aaaabbbbccccdddd"), "lopsided": list("xxxyyyyyyyyyyyyy")})
    page = quick_report(C45Classifier(), X, list("ppppqqqqppppqqqq"))
    assert re.search("lopsided<small>out: gain below average", page)


def test_counts_make_the_same_page_as_rows():
    X, y, weights = random_table(1)
    rows = np.repeat(np.arange(len(X)), weights.astype(int))
    counted = quick_report(ID3Classifier(max_depth=2), X, y, weights)
    assert counted == quick_report(ID3Classifier(max_depth=2), X.iloc[rows], y.iloc[rows])


@pytest.mark.parametrize("learner", [ID3Classifier, C45Classifier, CompactTreeClassifier])
def test_every_node_has_a_card_and_a_panel(learner):
    model = learner()
    page = quick_report(model, *random_table(3))
    ids = list(range(len(model._tree)))
    assert sorted(map(int, re.findall(r'data-id="(\d+)"', page))) == ids
    assert sorted(map(int, re.findall(r'id="panel-(\d+)"', page))) == ids


@pytest.mark.filterwarnings("ignore:.*identifier")
def test_no_training_row_is_in_the_page():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"name": [f"Patient{i}" for i in range(40)], "dose": rng.random(40).round(7)})
    page = quick_report(ID3Classifier(), X, rng.integers(2, size=40))
    assert "Patient" not in page
    assert not {*map(str, X["dose"])} & {*re.findall(r"0\.\d+", page)}


def test_two_hundred_leaves_fit_in_three_megabytes():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(450, 6)).round(2)).add_prefix("measurement_")
    model = ID3Classifier(max_leaf_nodes=200)
    page = quick_report(model, X, rng.integers(8, size=450))
    assert model.get_n_leaves() == 200
    assert len(page.encode()) < 3_000_000


def test_a_tree_too_large_for_the_page_says_what_is_left_out(monkeypatch):
    monkeypatch.setattr(nodes, "PAGE", Room(ends=4, depth=9, branches=9))
    text = words(quick_report(ID3Classifier(), *datasets.load_play_tennis()))
    assert "holds 6 of the tree's 8 nodes" in text
    assert "left out: 2 branches" in text


@pytest.mark.parametrize("n_rows", [1, 7])
def test_a_tiny_table_has_no_validation(n_rows):
    X, y = np.arange(n_rows)[:, None], np.arange(n_rows) % 2
    text = words(ID3Classifier().fit(X, y).report(X, y).html)
    assert "was not scored on rows that it had not seen" in text
    assert "0.0%" not in text
    assert "Cross-validated" not in text


def test_other_data_is_refused():
    X, y = datasets.load_play_tennis()
    with pytest.raises(ValueError, match="not the data"):
        ID3Classifier().fit(X, y).report(X[1:], y[1:])


@pytest.mark.parametrize("column", [[1] * 12, range(12)])
def test_costs_lead_and_a_new_class_in_the_test_rows_is_named(column):
    X, y = pd.DataFrame({"x": column}), list("aaaaaabbbccc")
    model = ID3Classifier(positive="c", costs={"c": 5}).fit(X, y)
    text = words(model.report(X, y, test=(X[:3], ["a", "a", "new"]), folds=2).html)
    assert "On 3 test rows Cost per row" in text
    assert "Training had no rows of new." in text
    assert "Cumulative gains" in text
