"""The picture: what it says, how much it shows, and the files that it makes."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import combinations, pairwise

import graphviz
import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from seen import Seen
from tables import ROOT, random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.plots.palette import SAFE, class_colors
from id3tree.plots.picture import Drawing, draw
from id3tree.plots.picture.markup import BODY
from id3tree.plots.picture.render import png_dpi, render
from id3tree.plots.picture.tidy import centres

HOSTILE = ["a\"b'c", "<b>&amp;</b>", "back\\", "\\N\\l{x|y}", "$x_1$ 5%", "東京", "</script>", "]"]


@pytest.fixture(scope="module")
def titanic():
    return ID3Classifier().fit(*datasets.load_titanic())


@pytest.fixture(scope="module")
def bushy():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(4, size=(500, 5)).astype(str)).add_prefix("c")
    return ID3Classifier().fit(X, rng.integers(2, size=500)), X


def test_the_titanic_picture_tells_its_story(titanic):
    seen = Seen(titanic.draw())
    assert seen.nodes == {str(node) for node in range(23)}
    root = "Sex? gain 0.142 runner-up: Class 0.059 ■ No: 1,490 ■ Yes: 711 #0 2,201 rows"
    assert seen.words("0") == root
    assert seen.words("11") == "Yes ■ No: 4 ■ Yes: 140 #11 97%"
    assert (seen.words("0->1"), seen.words("0->2")) == ("Female", "Male")
    women, men = (float(seen.line(name)["stroke-width"]) for name in ("0->1", "0->2"))
    assert men / women == pytest.approx(1731 / 470, rel=0.02)
    assert "Survived: ■ No ■ Yes" in seen.words()
    assert seen.pixels_on_a_slide(BODY) >= 19


@pytest.mark.parametrize(
    ("suffix", "start"),
    [("svg", b"<?xml"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF"), ("dot", b"digraph")],
)
def test_each_format_is_written_quietly_without_dot(
    titanic, tmp_path, monkeypatch, capfd, suffix, start
):
    monkeypatch.setenv("PATH", "")
    titanic.draw(tmp_path / f"tree.{suffix}")
    assert (tmp_path / f"tree.{suffix}").read_bytes().startswith(start)
    assert capfd.readouterr() == ("", "")


def test_a_notebook_and_the_graph_need_no_dot(titanic, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "<svg" in titanic.draw()._repr_svg_()
    graph = titanic.to_graphviz()
    assert isinstance(graph, graphviz.Digraph)
    assert graph.source == titanic.draw().dot
    graph.node("note", "Added later")
    assert "Added later" in graph._repr_mimebundle_()["image/svg+xml"]
    assert graph.pipe("png").startswith(b"\x89PNG")
    assert graph.render(tmp_path / "a", format="svg", cleanup=True) == str(tmp_path / "a.svg")
    graph.render(outfile=tmp_path / "b.pdf", cleanup=True)
    assert {file.name for file in tmp_path.iterdir()} == {"a.svg", "b.pdf"}


def test_drawing_imports_no_slow_library():
    script = """
import sys
from id3tree.datasets import load_titanic
from id3tree.data.table import make_table
from id3tree.learners import ID3
from id3tree.plots.picture import Drawing, draw
X, y = load_titanic()
draw(Drawing(ID3().fit(make_table(X, y)), colors=["red", "teal"], highlight=X.iloc[0])).svg
assert not {"matplotlib", "sklearn", "numba"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text(text):
    X, y = pd.DataFrame({text: [text, "~"]}), pd.Series([text, "~"], name=text)
    model = ID3Classifier().fit(X, y)
    seen, leaf = Seen(model.draw(title=text)), model.apply(X)[0]
    assert seen.words("0").startswith(f"{text}? gain")
    assert seen.words(f"0->{leaf}") == text
    assert seen.words(str(leaf)).startswith(f"{text} ■")
    assert seen.tooltip(f"0->{leaf}") in (f"{text} = {text}", f'{text} = "{text}"')
    assert seen.words().startswith(f"{text} {text}: ■")


def test_a_very_long_value_is_whole_in_its_tooltip():
    value = "long \\" * 500 + "x" * 40_000
    seen = Seen(ID3Classifier().fit(pd.DataFrame({"c": [value, "~"]}), [0, 1]).draw())
    assert seen.tooltip("0->1") == f"c = {value}"


def test_line_breaks_and_empty_text_are_visible():
    seen = Seen(ID3Classifier().fit([["a\nb"], [""], ["z\x00"]], [1, 2, 3]).draw())
    assert {seen.words(f"0->{child}") for child in (1, 2, 3)} == {"a\\nb", '""', "z\\x00"}


def test_a_branch_with_many_long_values_is_shortened_and_whole_in_its_tooltip():
    values = [f"Department of exceedingly long names, number {i:02}" for i in range(80)]
    X = pd.DataFrame({"department": values * 6})
    seen = Seen(CompactTreeClassifier().fit(X, np.arange(480) % 2).draw())
    assert len(seen.words("0->1")) < 90
    assert seen.words("0->1").endswith("more")
    assert all(value in seen.tooltip("0->1") + seen.tooltip("0->2") for value in values)


def test_branches_say_where_missing_and_other_values_go():
    X, y = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, np.nan, np.nan]}), list("aaabbbbb")
    assert Seen(ID3Classifier().fit(X, y).draw()).words("0->2") == "> 3.5 or missing"
    shared = ID3Classifier(missing="fractional").fit(X, y)
    assert Seen(shared.draw()).words("0->2") == "> 3.5 + 50% of missing"

    X = pd.DataFrame({"a": list("ppppqqqq"), "b": list("uuvvuvww")})
    seen = Seen(ID3Classifier().fit(X, [0, 0, 1, 1, 2, 2, 2, 2]).draw())
    (other,) = [
        name for name in seen.parts if "->" in name and "stroke-dasharray" in seen.line(name)
    ]
    assert seen.words(other) == "w"


def test_the_figures_say_what_the_learner_went_by(titanic):
    by_ratio = Seen(ID3Classifier(criterion="gain_ratio").fit(*datasets.load_titanic()).draw())
    assert "Age? gain 0.0081, gain ratio 0.035 runner-up: Class 0.012, 0.007" in by_ratio.words("2")
    assert "ranked by gain ratio" in by_ratio.words()

    twins = ID3Classifier().fit(pd.DataFrame({"a": [0, 1], "b": [0, 1]}), [0, 1])
    assert "tied: b 1.000" in Seen(twins.draw()).words("0")

    notes = titanic._tree.notes.copy()
    notes["rank"][0] = 1
    searched = Seen(draw(Drawing(replace(titanic._tree, notes=notes))))
    assert "passed over: Class" in searched.words("0")
    assert "ranks first" in searched.words()


def test_a_large_tree_shows_a_legible_top_and_marks_the_rest(bushy):
    model, _ = bushy
    seen = Seen(model.draw())
    assert seen.pixels_on_a_slide(BODY) >= 14
    cut = [
        seen.words(name).split("… ")[1].split()[0] for name in seen.nodes if "…" in seen.words(name)
    ]
    assert f"hold {sum(map(int, cut))} of the {model.get_n_leaves()} leaves" in seen.words()
    assert len(Seen(model.draw(max_depth="all")).nodes) == len(model._tree)
    assert Seen(model.draw(max_depth=1)).nodes == set("01234")
    assert Seen(model.draw(max_depth=0)).nodes == {"0"}


@pytest.mark.parametrize("max_depth", [None, 1])
def test_a_node_with_a_thousand_branches_keeps_the_largest_and_the_marked(max_depth):
    X = pd.DataFrame({"zip": [f"z{i}" for i in range(1000)]})
    model = ID3Classifier().fit(X, np.arange(1000) % 2, sample_weight=np.arange(1000) + 2)
    seen = Seen(model.draw(max_depth=max_depth, highlight={"zip": "z7"}))
    assert len(seen.nodes) <= 25
    assert {"z7", "z999"} <= {seen.words(name) for name in seen.parts}
    assert seen.words("0->rest of 0") == f"{1002 - len(seen.nodes)} more branches"


def test_a_highlight_marks_the_whole_path(titanic, bushy):
    seen = Seen(titanic.draw(highlight={"Sex": "Male", "Class": "2nd", "Age": "Child"}))
    assert seen.marked() == {"0->2", "2->8", "8->20"}
    assert "classed as Yes, with probability 100%" in seen.words()

    model, X = bushy
    row = int(np.argmax(model.apply(X)))
    path = model._tree.path(model.apply(X)[row])
    assert Seen(model.draw(highlight=X.iloc[row])).marked() == {
        f"{a}->{b}" for a, b in pairwise(path)
    }


def test_a_shared_row_marks_each_path_with_its_part():
    model = C45Classifier().fit(*datasets.load_play_tennis())
    seen = Seen(model.draw(highlight={"outlook": None, "humidity": "high", "windy": True}))
    assert len(seen.marked()) == 5
    assert seen.words("0->1") == "overcast 29% of the row"


def test_options_change_the_look(titanic):
    assert "#008080" in titanic.draw(colors={"Yes": "teal"}).svg
    assert "#ff0000" in titanic.draw(colors=[(1.0, 0, 0), "#00f"]).svg
    plain = titanic.draw(style="plain")
    assert Seen(plain).words("0") == "Sex? No: 1,490 Yes: 711"
    assert not any(color in plain.svg for color in SAFE)


def test_many_classes_have_different_colours_and_are_all_in_the_legend():
    letters = list("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    colors = [np.array([*bytes.fromhex(color[1:])]) for color in class_colors(letters)]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colors, 2)) > 25
    words = Seen(ID3Classifier().fit(np.arange(26)[:, None], letters).draw()).words()
    assert all(f"■ {letter} " in words for letter in letters)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_depth": -1}, "max_depth`? must be"),
        ({"max_depth": "deep"}, "whole number or 'all'"),
        ({"orientation": "LR"}, "'left-right'"),
        ({"style": "fancy"}, "'plain'"),
        ({"colors": ["red"]}, "1 colour, for 2 classes"),
        ({"colors": "red"}, "must be a list"),
        ({"colors": {"Maybe": "red"}}, "'Maybe'"),
        ({"colors": ["red", 'red"/><x']}, "is not a colour"),
        ({"highlight": {"Sex": "Male"}}, "needs the column"),
        ({"path": "tree.gif"}, r"\.svg, \.png"),
    ],
)
def test_bad_options_are_named(titanic, options, message):
    with pytest.raises(ValueError, match=message):
        titanic.draw(**options)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have fonts")
def test_a_machine_with_no_fonts_gets_matplotlibs(tmp_path, monkeypatch):
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    command = [sys.executable, "-m", "id3tree", "fit", "play-tennis", "--draw", tmp_path / "t.pdf"]
    subprocess.run(command, check=True, capture_output=True)
    fonts = PdfReader(tmp_path / "t.pdf").pages[0]["/Resources"]["/Font"].values()
    assert {"DejaVuSans" in font["/BaseFont"] for font in fonts} == {True}


def test_failures_of_graphviz_are_explained(titanic, monkeypatch):
    with pytest.raises(ValueError, match="Graphviz"):
        render("digraph { a [label=<<B>open>] }", "svg", "dot")
    with pytest.raises(ValueError, match="too large for a legible PNG"):
        png_dpi('<svg width="200000pt" height="900pt"')
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(ImportError, match=r"apt.* libexpat1"):
        titanic.draw()._repr_svg_()
    assert titanic.draw().dot.startswith("digraph")


@pytest.mark.parametrize("learner", [ID3Classifier, C45Classifier, CompactTreeClassifier])
@pytest.mark.parametrize("orientation", ["top-down", "left-right"])
@pytest.mark.parametrize("seed", range(2))
def test_no_two_boxes_overlap(learner, orientation, seed):
    X, y, weights = random_table(seed)
    picture = (
        learner().fit(X, y, sample_weight=weights).draw(orientation=orientation, max_depth="all")
    )
    nodes = json.loads(render(picture._placed, "json0", "nop2"))["objects"]
    middles = np.array([node["pos"].split(",") for node in nodes], float)
    halves = np.array([(node["width"], node["height"]) for node in nodes], float) * 36
    for a, b in combinations(range(len(nodes)), 2):
        assert (np.abs(middles[a] - middles[b]) > halves[a] + halves[b]).any()


def test_a_single_leaf_is_drawn():
    seen = Seen(ID3Classifier().fit([[1], [2]], ["a", "a"]).draw())
    assert seen.words("0") == "a ■ a: 2 #0 100%"


def test_the_layout_takes_a_very_deep_tree():
    parents = [-1, *(2 * (node // 2) for node in range(40_000))]
    assert centres(parents, [10] * len(parents))[-2:] == [99_990, 100_000]
