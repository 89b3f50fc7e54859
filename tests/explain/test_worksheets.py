import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from tables import nodes_of, random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.text.document import Formula

MODELS = [
    ID3Classifier(max_depth=3),
    ID3Classifier(criterion="gini", max_leaf_nodes=6, min_samples_leaf=9),
    ID3Classifier(
        criterion="gain_ratio", missing="fractional", min_gain=0.1, class_weight={"k0": 2}
    ),
    C45Classifier(),
    C45Classifier(class_weight="balanced"),
    CompactTreeClassifier(),
    ID3Classifier(criterion="error", splits="binary", max_depth=3),
    CompactTreeClassifier(max_leaf_nodes=3, missing="fractional", objective="log_loss"),
]
AWKWARD = [
    "a\"b'c",
    "<i>&amp;",
    "back\\",
    "{x}|%_$#^~",
    "two\nlines",
    "日本語 é",
    "</script>",
    "[1] *a* `b`",
    "\x1b[31m",
]


def flat(sheet):
    return " ".join(str(sheet).split())


def evaluate(step):
    code = (
        step.replace(",", "")
        .replace("−", "-")
        .replace("×", "*")
        .replace("²", "**2")
        .replace("√", "sqrt")
    )
    code = re.sub(r" log₂ ([\d.e-]+/[\d.e-]+)", r" * log2(\1)", code).replace("log₂", "log2")
    return eval(code, {"log2": np.log2, "sqrt": np.sqrt})


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("seed", range(2))
def test_the_arithmetic_is_right_and_is_the_learners(model, seed):
    X, y, w = random_table(seed, n_rows=150)
    model.fit(X, y, w)
    key = model.explain(X, y, "all", sample_weight=w, digits=6)
    assert_adds_up(key)
    text = str(key)
    for node in nodes_of(model):
        assert not node.children or f"Node {node.id}:" in text
    for node in filter(lambda node: node.children, nodes_of(model)[:6]):
        assert_adds_up(sheet := model.explain(X, y, node.id, sample_weight=w, digits=6))
        if getattr(model, "criterion", "") not in ("gini", "error"):
            assert re.search(f"[=≈] {node.gain:.6f}", flat(sheet))


def assert_adds_up(sheet):
    formulas = [block for block in sheet.blocks if isinstance(block, Formula)]
    assert len(formulas) > 3
    for *_, working, result in (each.steps for each in formulas if "…" not in each.steps[-2]):
        # Counts are shown to two places, which matters where they are fractions of a row.
        slack = 0.03 if re.search(r"\.\d\d?\b", working) else 1e-4
        assert evaluate(working) == pytest.approx(evaluate(result), abs=slack)


@pytest.mark.parametrize(
    ("learner", "options", "kept", "cut"),
    [
        (ID3Classifier, {"method": "chi2"}, "is significant, and stays", "so the test is cut"),
        (ID3Classifier, {"method": "cost_complexity"}, "subtree stays", "so the subtree is cut"),
        (C45Classifier, None, "so the subtree stays", "estimate(a leaf) ="),
    ],
)
def test_pruning_shows_its_arithmetic_where_it_kept_and_where_it_cut(learner, options, kept, cut):
    X, y, _ = random_table(3, n_rows=200, n_classes=2, gaps=0)
    model = learner().fit(X, y)
    model = model.prune(X, y, **options) if options else model
    assert_adds_up(model.explain(X, y, "all", digits=6))
    assert kept in flat(model.explain(X, y, 0))
    sheets = [flat(model.explain(X, y, node.id)) for node in nodes_of(model) if not node.children]
    assert any(cut in sheet and "was removed here" in sheet for sheet in sheets)


def test_the_key_has_the_data_the_tree_and_only_the_measures_used():
    X, y = datasets.load_play_tennis()
    X.index = y.index = [f"D{day}" for day in range(1, 15)]
    key = flat(ID3Classifier().fit(X, y).explain(X, y, "all", digits=3))
    assert "D14 rainy mild high True no" in key
    assert "├─ outlook = overcast → yes" in key
    assert "Rows: D1, D2, D8, D9, D11." in key
    assert "All of one class: humidity = high → no; humidity = normal → yes." in key
    assert "ratio" not in key
    by_gini = flat(ID3Classifier(criterion="gini").fit(X, y).explain(X, y))
    assert "Column Gini gain ──" in by_gini


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_tennis_key_is_one_page_in_one_pass(tmp_path, lang):
    X, y = datasets.load_play_tennis()
    key = ID3Classifier().fit(X, y).explain(X, y, "all", lang=lang)
    (tmp_path / "key.tex").write_text(key.to_latex(), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "key.tex"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    log = (tmp_path / "key.log").read_text(errors="replace")
    assert "(1 page" in log
    assert not re.search("Rerun|Overfull|Missing character", log)


def test_gain_and_gain_ratio_part_ways_among_the_men(either_way):
    X, y = datasets.load_titanic()
    by_gain = flat(ID3Classifier().fit(X, y).explain(X, y, node=2))
    assert "Node 2: Sex = Male" in by_gain
    assert (
        "Class is chosen. Its gain, 0.0119, is the highest: 0.0038 more than Age, with 0.0081"
        in by_gain
    )
    by_ratio = flat(ID3Classifier(criterion="gain_ratio").fit(X, y).explain(X, y, node=2))
    assert "Age is chosen" in by_ratio
    assert "By gain alone Class would win (0.0119 against 0.0081)" in by_ratio


def test_ties_and_thresholds_are_named(either_way):
    X, y = pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, 2, 3, 4]}), [0, 1, 1, 0]
    text = flat(ID3Classifier().fit(X, y).explain(X, y))
    assert "≤ 1.5 0.3113 best ≤ 2.5 0.0000 ≤ 3.5 0.3113" in text
    assert "2 tie for the best, and the lowest is taken" in text
    assert "a and b tie" in text


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (ID3Classifier(), "All of one class"),
        (ID3Classifier(max_depth=1), "at max_depth"),
        (ID3Classifier(max_leaf_nodes=2), "max_leaf_nodes is 2"),
        (ID3Classifier(min_gain=0.9), "no column gains min_gain"),
        (C45Classifier(min_cases=7), "too few rows"),
        (C45Classifier(), "average gain"),
        (C45Classifier(confidence=1e-6), "C4.5 expects"),
        (CompactTreeClassifier(), "alpha"),
    ],
)
def test_says_why_growth_stopped(model, reason):
    X, y = datasets.load_contact_lenses()
    assert reason in flat(model.fit(X, y).explain(X, y, "all"))


def test_says_what_held_out_rows_removed():
    X, y = datasets.load_titanic()
    pruned = ID3Classifier().fit(X, y).prune(X, y)
    assert "On the held-out rows it made 4 errors, and this leaf makes 4" in flat(
        pruned.explain(X, y, "all")
    )


def test_many_columns_are_summarised():
    X = np.random.default_rng(0).normal(size=(80, 300))
    text = str(ID3Classifier().fit(X, X[:, 200] > 0).explain(X, X[:, 200] > 0))
    assert text.count("Split on") == 10
    assert "Split on x200" in text
    assert "other 270 columns" in text


def test_only_the_training_data_is_accepted():
    X, y, w = random_table(1)
    model = ID3Classifier(max_depth=1).fit(X, y, w)
    copies = np.repeat(X.index, w.astype(int))[::-1]
    assert str(model.explain(X.loc[copies], y[copies])) == str(model.explain(X, y, sample_weight=w))
    for name in X:
        with pytest.raises(ValueError, match="not the data"):
            model.explain(X.assign(**{name: X[name].to_numpy()[::-1]}), y, sample_weight=w)
    with pytest.raises(ValueError, match="sample_weight"):
        model.explain(X, y)
    with pytest.raises(ValueError, match="no node 99"):
        model.explain(X, y, 99, sample_weight=w)


@pytest.fixture
def awkward_sheet():
    X = pd.DataFrame({"a_b $c$ \\": AWKWARD * 2, "n": np.arange(18.0) * 1e-9})
    y = AWKWARD[:3] * 6
    return ID3Classifier().fit(X, y).explain(X, y, "all")


def test_text_stays_text(awkward_sheet):
    rendered = MarkdownIt().enable("table").render(awkward_sheet.to_markdown())
    for page in (rendered, awkward_sheet._repr_html_()):
        for shown in [
            "&lt;i&gt;&amp;amp;",
            "{x}|%_$#^~",
            "[1] *a* `b`",
            "&lt;/script&gt;",
            "back\\",
        ]:
            assert f">{shown}</td>" in page
    assert "\x1b" not in str(awkward_sheet)


@pytest.mark.parametrize("program", ["pdflatex", "xelatex"])
def test_latex_compiles(awkward_sheet, program, tmp_path):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    X, y, _ = random_table(2)
    others = [
        model.fit(X, y).explain(X, y, "all").to_latex(standalone=False) for model in MODELS[1:4]
    ]
    source = awkward_sheet.to_latex().replace(
        r"\end{document}", "\n".join([*others, r"\end{document}"])
    )
    (tmp_path / "sheet.tex").write_text(source, encoding="utf-8")
    command = [program, "-halt-on-error", "-interaction=nonstopmode", "sheet.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stdout[-1500:]


def test_a_row_in_any_form():
    X, y = datasets.load_titanic()
    model = ID3Classifier().fit(X, y)
    forms = [X.iloc[0].to_dict(), X.iloc[0], X.iloc[:1], X.iloc[0].tolist()]
    (text,) = {flat(model.explain_row(row)) for row in forms}
    assert "Sex = Male 1,731 0.7880 0.2120" in text
    assert "The answer is Yes, with probability 1.0000. It rests on 5 training rows" in text
    with pytest.raises(ValueError, match="one row"):
        model.explain_row(X)


@pytest.mark.parametrize(
    ("model", "fate"), [(ID3Classifier(), "own answer"), (C45Classifier(), "shared")]
)
def test_a_gap_is_called_empty(model, fate):
    model.fit(*datasets.load_play_tennis())
    text = flat(model.explain_row({"outlook": np.nan, "humidity": "high", "windy": False}))
    assert "the cell for outlook is empty" in text
    assert fate in text
    assert "nan" not in text.lower()


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_rows_explanation_agrees_with_predict(model):
    X, y, _ = random_table(4, n_rows=200, gaps=0.3)
    model.fit(X[:170], y[:170])
    rows = X[170:].replace({"c0": {"a": "new"}})
    for (_, row), label, shares in zip(
        rows.iterrows(), model.predict(rows), model.predict_proba(rows), strict=True
    ):
        assert f"is {label}, with probability {shares.max():.4f}" in flat(model.explain_row(row))


def test_a_row_is_told_of_ties_and_class_weights():
    X, y = datasets.load_play_tennis()
    row = {"outlook": None, "humidity": "high", "windy": None}
    assert "no and yes tie" in str(C45Classifier().fit(X, y).explain_row(row))
    weighted = ID3Classifier(class_weight={"no": 10}, max_depth=1).fit(X, y)
    assert "its class's weight" in str(weighted.explain_row(X[:1]))


def test_the_compact_sheet_gives_the_figures_behind_its_size():
    X, y = datasets.load_titanic()
    sheet = " ".join(str(CompactTreeClassifier().fit(X, y).explain(X, y)).split())
    assert "it gave 20.9% errors; a bare leaf gave 32.3% errors" in sheet
    X, y = datasets.load_play_tennis()
    assert "saves −" not in str(CompactTreeClassifier().fit(X, y).explain(X, y, "all"))
