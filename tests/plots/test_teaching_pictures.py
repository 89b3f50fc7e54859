"""Slides, the picture of a pruned tree, and the charts of regions and of impurity."""

import re

import matplotlib
import numpy as np
import pandas as pd
import pypdfium2
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from seen import Seen
from sklearn.datasets import load_iris
from tables import random_table

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.plots.palette import SAFE, leaf_fill, tint

matplotlib.use("Agg")


@pytest.fixture(scope="module")
def tennis():
    X, y = datasets.load_play_tennis()
    X.insert(0, "Day", [f"D{day}" for day in range(1, 15)])
    with pytest.warns(UserWarning, match="Day"):
        return ID3Classifier().fit(X, y).steps(X, y)


def test_each_split_is_asked_before_it_is_told(tennis):
    assert len(tennis) == 6
    asked, told = Seen(tennis[4]), Seen(tennis[5])
    assert (asked.words("3"), told.words("3")) == ("? 3:2", "humidity? 3:2")
    assert "Rows: D1, D2, D8, D9, D11." in asked.words("panel")
    assert "humidity high 3:0; normal 0:2 ?" in asked.words("panel")
    assert "humidity high 3:0; normal 0:2 0.971" in told.words("panel")
    assert told.nodes - asked.nodes == {"6", "7"}
    assert "humidity?" not in tennis[4].svg
    assert "Asks" not in tennis[0].svg


def test_nothing_moves_from_slide_to_slide(tennis):
    slides = [Seen(each) for each in tennis]
    assert len({tuple(each.size) for each in slides}) == 1
    assert slides[0].size[0] / slides[0].size[1] == pytest.approx(16 / 9, abs=0.01)
    for name in slides[-1].parts.keys() - {"page", "heading", "panel"}:
        shown = [each.parts[name] for each in slides if name in each.parts]
        outlines = [part.find(".//*[@stroke]").attrib for part in shown]
        points = [re.findall(r"[\d.]+", each.get("d") or each["points"]) for each in outlines]
        assert np.ptp(np.array(points, float), axis=0).max() < 0.1


def test_slides_are_saved_as_one_pdf_or_many_pictures(tennis, tmp_path):
    tennis.save(tmp_path / "slides.pdf")
    pages = pypdfium2.PdfDocument(tmp_path / "slides.pdf")
    assert ["0.247" in page.get_textpage().get_text_range() for page in pages][:2] == [False, True]
    assert len(pages) == 6
    tennis[:2].save(tmp_path / "s.svg")
    assert sorted(each.name for each in tmp_path.glob("*.svg")) == ["s-01.svg", "s-02.svg"]
    with pytest.raises(ValueError, match="must end in"):
        tennis.save(tmp_path / "slides.pptx")


@pytest.mark.parametrize(
    "model",
    [
        ID3Classifier(),
        C45Classifier(),
        CompactTreeClassifier(start="c0"),
        ID3Classifier(max_depth=0),
    ],
    ids=repr,
)
def test_any_tree_has_slides_and_its_text_stays_text(model):
    X, y, w = random_table(3, n_rows=150)
    X, y = X.replace({"a": "<b>&\\"}), y.replace({"k0": "</svg>"})
    slides = model.fit(X, y, w).steps(X, y, sample_weight=w)
    assert "0" in Seen(slides[0]).nodes & Seen(slides[-1]).nodes
    assert slides[-1:]._repr_html_().count("</svg>") == 1


def test_a_pruned_tree_is_drawn_over_the_one_that_it_came_from():
    X, y = datasets.load_titanic()
    full = ID3Classifier().fit(X, y)
    pruned = full.prune(X, y, method="chi2")
    seen = Seen(pruned.draw(over=full))
    assert "cut: Age?" in seen.words("3")
    assert len(seen.nodes) == len(Seen(full.draw()).nodes)
    assert "from 14 leaves down to 10" in seen.words()
    for wrong in (
        pruned,
        ID3Classifier(start="Age").fit(X, y),
        ID3Classifier().fit(X[1:], y[1:]),
        3,
    ):
        with pytest.raises(ValueError, match="pruned from"):
            full.draw(over=wrong)


@pytest.mark.parametrize("seed", range(6))
def test_c45_is_drawn_over_its_unpruned_tree_even_where_it_raised_a_branch(seed):
    X, y, _ = random_table(seed, n_rows=200)
    pruned, full = C45Classifier().fit(X, y), C45Classifier(pruning=False).fit(X, y)
    assert "cut:" in pruned.draw(over=full, max_depth="all").dot


def test_each_row_lies_in_its_own_leafs_region():
    X, y = load_iris(return_X_y=True, as_frame=True)
    X = X.iloc[:, 2:]
    model = ID3Classifier(max_depth=3).fit(X, y)
    ax = id3tree.plot_regions(model, X, y, ax=Figure().subplots())
    mesh = ax.collections[0]
    xs, ys = mesh.get_coordinates()[0, :, 0], mesh.get_coordinates()[:, 0, 1]
    colors = mesh.get_array()[
        np.searchsorted(ys, X.iloc[:, 1]) - 1, np.searchsorted(xs, X.iloc[:, 0]) - 1
    ]
    expected = [
        to_rgb(tint(leaf_fill(model._tree, node, SAFE[:3]), 0.7)) for node in model.apply(X)
    ]
    np.testing.assert_allclose(colors, expected)
    assert {text.get_text() for text in ax.texts} == {f"#{node}" for node in model.apply(X)}
    assert ax.get_title("left") == ""


def test_regions_take_categories_and_dates_and_say_what_is_held():
    X, y = datasets.load_titanic()
    X["sailed"] = pd.date_range("1912-01-01", periods=5).repeat(450)[:2201]
    model = ID3Classifier(start="Sex", max_depth=2).fit(X.iloc[:, :3], y)
    ax = id3tree.plot_regions(model, X, y, ["Class", "Age"], ax=Figure().subplots())
    assert ax.get_title("left") == "With Sex = Male"
    assert [label.get_text() for label in ax.get_yticklabels()] == ["Adult", "Child"]
    model.fit(X, y)
    id3tree.plot_regions(
        model, X, y, ["sailed", "Sex"], ax=Figure().subplots()
    ).figure.draw_without_rendering()
    with pytest.raises(ValueError, match="two different columns"):
        id3tree.plot_regions(model, X, y, ["Sex"])


def test_the_impurity_curves():
    lines = id3tree.plot_impurity(ax=Figure().subplots()).lines
    at_a_quarter = [np.interp(0.25, *line.get_data()) for line in lines]
    assert at_a_quarter == pytest.approx([0.8113, 0.375, 0.25], abs=1e-4)


def test_the_sizes_chart_can_show_the_error_on_test_rows():
    X, y, _ = random_table(1, n_rows=200)
    model = ID3Classifier().fit(X[:120], y[:120])
    table = model.size_table(X[:120], y[:120], test=(X[120:], y[120:]), folds=3)
    assert table.loc[table["chosen"], "test_error"].item() == pytest.approx(
        1 - model.score(X[120:], y[120:])
    )
    ax = id3tree.plot_sizes(table, ax=Figure().subplots())
    assert "Test rows" in [line.get_label() for line in ax.lines]
