"""The picture's rates and shading, its simple style, and where it speaks of net gain."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from seen import Seen

from id3tree import CompactTreeClassifier, ID3Classifier, datasets
from id3tree.plots.palette import INK, SAFE, ink_on
from id3tree.plots.picture import Drawing, draw


def segments(*yeses, **options):
    """A tree whose leaves, from node 1 on, have so many Yes rows in 1,000."""
    X = pd.DataFrame({"plan": np.repeat([f"p{i:02}" for i in range(len(yeses))], 2)})
    y = pd.Series(["No", "Yes"] * len(yeses), name="left")
    weights = [rows for yes in yeses for rows in (1000 - yes, yes)]
    return ID3Classifier(**options).fit(X, y, sample_weight=weights)


def depth_of_shade(seen, node):
    fill = next(part.get("fill") for part in seen.parts[node].iter() if part.get("fill"))
    return 765 - sum(bytes.fromhex(fill[1:]))


@pytest.mark.parametrize("style", ["full", "simple", "plain"])
@pytest.mark.parametrize("orientation", ["top-down", "left-right"])
def test_each_node_leads_with_the_rate(style, orientation):
    seen = Seen(segments(10, 480, 710, positive="Yes").draw(style=style, orientation=orientation))
    leads = [seen.words(node).split()[:2] for node in "0123"]
    assert leads == [[rate, "Yes"] for rate in ("40%", "1.0%", "48%", "71%")]


@pytest.mark.parametrize("style", ["full", "simple"])
def test_a_rare_class_uses_the_whole_scale_which_the_legend_gives(style):
    picture = segments(2, 20, 60, positive="Yes").draw(style=style)
    seen = Seen(picture)
    low, middle, high = (depth_of_shade(seen, node) for node in "123")
    assert low + 100 < middle < high - 100
    assert high == 765 - sum(bytes.fromhex(SAFE[1][1:]))
    assert "Share of rows where left is Yes 0% 6.0%" in seen.words()


@pytest.mark.parametrize("style", ["full", "simple"])
def test_leaves_with_one_answer_differ_without_a_class_of_interest(style):
    seen = Seen(segments(10, 480).draw(style=style))
    assert depth_of_shade(seen, "1") > depth_of_shade(seen, "2") + 100
    assert "colour is deeper" in seen.words()


def test_answers_that_costs_give_to_a_minority_are_shaded_apart():
    seen = Seen(segments(10, 180, 480, costs={"Yes": 5}).draw())
    assert depth_of_shade(seen, "3") > depth_of_shade(seen, "2") + 60


def test_the_simple_style_has_the_question_the_rows_and_the_rate():
    seen = Seen(segments(10, 710, positive="Yes").draw(style="simple"))
    assert seen.words("0") == "36% Yes 2,000 rows plan?"
    assert seen.words("2") == "71% Yes 1,000 rows"
    assert "gain" not in seen.words().lower()
    assert Seen(segments(10, 710).draw(style="simple")).words("1") == "No 99% 1,000 rows"


@pytest.mark.parametrize("style", ["full", "simple", "plain"])
def test_under_costs_a_leaf_shows_its_answer(style):
    seen = Seen(segments(10, 300, positive="Yes", costs={"Yes": 5}).draw(style=style))
    assert seen.words("1").startswith("1.0% Yes answer: No")
    assert seen.words("2").startswith("30% Yes answer: Yes")


@pytest.mark.parametrize("style", ["full", "simple"])
def test_branches_that_are_left_out_keep_their_rate(style):
    seen = Seen(segments(*[100] * 29, 900, positive="Yes").draw(style=style))
    assert seen.words("rest of 0").startswith("14% Yes … 22 leaves")


def test_the_ink_is_the_one_that_can_be_read():
    assert [ink_on(color) for color in SAFE[:2]] == [INK, "#ffffff"]


@pytest.mark.parametrize(
    ("rank", "rival", "words"),
    [
        (0, (0.2, 0.19), "gain 0.300 runner-up: Class 0.200 ■"),
        (0, (0.4, 0.19), "gain 0.300, net gain 0.250 runner-up: Class 0.400, 0.190 ■"),
        (0, (0.3, 0.19), "gain 0.300, net gain 0.250 runner-up: Class 0.300, 0.190 ■"),
        (0, (0.3, 0.25), "gain 0.300 tied: Class 0.300 ■"),
        (1, (0.4, 0.39), "gain 0.300 passed over: Class 0.400 ■"),
        (1, (0.28, 0.27), "gain 0.300 passed over: Class ■"),
    ],
)
def test_net_gain_is_named_only_where_it_changed_the_choice(rank, rival, words):
    tree = CompactTreeClassifier().fit(*datasets.load_titanic())._tree
    notes = tree.notes.copy()
    notes[["rank", "gain", "score", "rival_gain", "rival_score"]][0] = (rank, 0.3, 0.25, *rival)
    seen = Seen(draw(Drawing(replace(tree, notes=notes), max_depth=1)))
    assert words in seen.words("0")
    assert ("Net gain is" in seen.words()) == ("net gain" in words)
