"""Long names in the picture and the charts, and the picture's small print."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from seen import Seen
from tables import OUTSIDE, needs_outside_data

from id3tree import CompactTreeClassifier, ID3Classifier, plot_gains, plot_split, read_table
from id3tree.plots.picture.captions import branch_answer
from id3tree.plots.picture.names import short_class
from id3tree.plots.picture.wrapping import wrapped
from id3tree.text.branches import Labels

ALIKE = [
    f"complaints that the customer made by telephone in {month} of the year before the last one"
    for month in ("March", "April")
]


@pytest.mark.parametrize("style", ["full", "simple", "plain"])
def test_classes_and_columns_that_begin_alike_are_told_apart(style):
    X = pd.DataFrame({ALIKE[0]: [*"aabb"], ALIKE[1]: [*"abab"]})
    seen = Seen(ID3Classifier().fit(X, [ALIKE[0]] * 3 + [ALIKE[1]]).draw(style=style))
    # Nodes 3 and 4 open with their answers, and 0 and 2 name a column just before the "?".
    answers = [re.findall("March|April", seen.words(node))[0] for node in "34"]
    asked = [re.findall("March|April", seen.words(node).split("?")[0])[-1] for node in "02"]
    assert answers == asked == ["March", "April"]


def test_charts_tell_them_apart_too():
    X = pd.DataFrame({ALIKE[0]: ALIKE, ALIKE[1]: ALIKE})
    gains = plot_gains(X, ALIKE, ax=Figure().subplots())
    split = plot_split(X, ALIKE, 0, ax=Figure().subplots())
    for labels in gains.get_yticklabels(), split.get_yticklabels(), split.get_legend().get_texts():
        assert len({label.get_text() for label in labels}) == 2


@needs_outside_data
def test_the_soybean_diseases_are_told_apart():
    table = read_table(OUTSIDE / "uci" / "soybean.arff")
    tree = ID3Classifier(max_depth=1).fit(table.iloc[:, :-1], table.iloc[:, -1])._tree
    assert len({short_class(tree, place, 8) for place in range(19)}) == 19


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        ("Kraftfahrzeughaftpflichtversicherung?", ["Kraftfahrzeughaftpflichtversicherung?"]),
        ("number_of_late_payment?", ["number_of_late_payment?"]),
        ("NumberOfTimesNinetyDaysLateBefore?", ["NumberOfTimesNinety", "DaysLateBefore?"]),
        ("the number of payments ?", ["the number", "of payments ?"]),
        ("absent or else above-sec-nde", ["absent or else", "above-sec-nde"]),
        ("東" * 22 + "?", ["東" * 21, "東?"]),
    ],
)
def test_no_word_is_broken_and_no_question_mark_is_alone(words, lines):
    assert wrapped(words, 22) == lines


def test_a_name_that_is_a_question_gets_no_second_mark():
    model = ID3Classifier().fit(pd.DataFrame({"Smoker?": [0, 1]}), [0, 1])
    assert Seen(model.draw()).words("0").startswith("Smoker? gain")


@pytest.mark.parametrize("most", [30, 56])
def test_a_shortened_branch_keeps_its_count_of_other_values(most):
    values = [f"{i} {ALIKE[0]}" for i in range(8)]
    X = pd.DataFrame({"reason": [*values, None, None] * 20})
    labels = Labels(CompactTreeClassifier().fit(X, np.arange(200) % 10 < 4)._tree)
    answers = [branch_answer(labels[node], most) for node in (1, 2)]
    assert sorted(re.sub(".*?( or 3 more)", r"\1", answer) for answer in answers) == [
        " or 3 more",
        " or 3 more or missing",
    ]
    assert max(map(len, answers)) <= 1.5 * most


def test_the_small_print_names_no_option():
    model = ID3Classifier().fit(np.arange(12)[:, None], np.arange(12) % 2)
    top = Seen(model.draw(max_depth=1)).words()
    assert "Grey boxes hold 11 of the 12 leaves." in top
    assert not re.search("max_depth|--full|deeper|Net gain", top)
    # It is deep, but has few enough leaves to be drawn whole.
    assert "Grey boxes" not in Seen(model.draw()).words()
