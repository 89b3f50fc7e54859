"""What the report's file holds. test_report_browser.py uses it as a reader would."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from tables import random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.evaluation.cross_validation import Validation
from id3tree.explain.review import Review
from id3tree.plots.picture.extent import Room
from id3tree.web.report import nodes, report

GIVEN = Validation(5, np.array([[6.0, 1.0], [1.0, 2.0]]))


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def quick_report(model, X, y, weights=None):
    """Without the wait for cross-validation."""
    review = Review.of(model.fit(X, y, sample_weight=weights)._tree, X, y, weights)
    return report(review, validation=Validation(2, np.eye(len(model.classes_)))).html


def test_the_titanic_report(tmp_path):
    X, y = datasets.load_titanic()
    page = ID3Classifier().fit(X, y).report(X, y, tmp_path / "tree.html")
    assert (tmp_path / "tree.html").read_text(encoding="utf-8") == page.html
    text = words(page.html)
    assert "Always guessing the majority 67.7% Training accuracy 79.1%" in text
    assert "Sex = Female and Class = 1st and Age = Adult Yes 144 97%" in text
    assert "Sex 65% Class 25% Age 10%" in text
    assert not re.search(r"https?:|src=|@import", page.html)
    assert html.unescape(re.search('srcdoc="([^"]*)"', page._repr_html_())[1]) == page.html


def test_a_ready_validation_is_used():
    X, y = datasets.load_play_tennis()
    text = words(report(Review.of(ID3Classifier().fit(X, y)._tree, X, y), validation=GIVEN).html)
    assert "Cross-validated accuracy 80.0% Always guessing the majority 70.0%" in text
    assert "no 6 1 86% yes 1 2 67%" in text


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
    assert "2 branches left out" in text


def test_one_row_has_no_validation():
    text = words(ID3Classifier().fit([[1]], ["a"]).report([[1]], ["a"]).html)
    assert "too few rows" in text
    assert "Cross-validated" not in text


def test_other_data_is_refused():
    X, y = datasets.load_play_tennis()
    with pytest.raises(ValueError, match="not the data"):
        ID3Classifier().fit(X, y).report(X[1:], y[1:])
