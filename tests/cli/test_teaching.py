"""The teacher's commands and options give what the library does."""

import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import id3tree
from id3tree import ID3Classifier, datasets


def test_criteria_and_binary_splits(run):
    X, y = datasets.load_play_tennis()
    model = ID3Classifier(criterion="error", splits="binary").fit(X, y)
    assert model.to_text() in run("fit tennis.csv --criterion error --binary").out
    ranking = " ".join(run("gain tennis.csv --criterion gini --binary").out.split())
    assert "Gini(play) is 0.4592." in ranking
    assert "overcast | rainy or sunny" in ranking
    assert run("gain tennis.csv --criterion gini --binary --json").json["ranking"][0][
        "score"
    ] == pytest.approx(0.102, abs=1e-3)
    assert "--binary goes only" in run("fit tennis.csv --binary --algorithm c45", fails=True).err


def test_counts_by_class(run):
    X, y = datasets.load_titanic()
    pd.crosstab([X[name] for name in X], y).to_csv("counts.csv")
    by_class = "counts.csv --class-counts No --class-counts Yes"
    assert run(f"fit {by_class} --target Survived --save m.json").out == run("fit titanic").out
    assert run(f"evaluate m.json {by_class}").out == run("evaluate m.json titanic").out
    assert "two or more" in run("fit counts.csv --class-counts No", fails=True).err


def test_pruning(run):
    X, y = datasets.load_titanic()
    full = ID3Classifier().fit(X, y)
    for flags, options in [
        ("--prune chi2", {"method": "chi2"}),
        ("--prune cost_complexity --alpha 0.004", {"method": "cost_complexity", "alpha": 0.004}),
        ("--prune reduced_error --prune-on titanic", {}),
    ]:
        pruned = full.prune(X, y, **options)
        assert pruned.to_text() in run(f"fit titanic {flags} --cuts --draw t.dot").out
        assert Path("t.dot").read_text("utf-8") == pruned.draw(over=full).dot
        assert run(f"explain titanic {flags} --node 1").out == f"{pruned.explain(X, y, 1)}\n"
    for flags in ("--alpha 0.1", "--prune reduced_error", "--cuts"):
        assert flags.split()[0] in run(f"fit titanic {flags}", fails=True).err


def test_slides_and_spanish(run):
    assert (
        "5 hojas, profundidad 2." in run("fit tennis.csv --steps s.pdf --lang es --save m.json").out
    )
    assert Path("s.pdf").read_bytes().startswith(b"%PDF")
    assert "0,2467" in run("gain tennis.csv --lang es").out
    assert "SI outlook = overcast ENTONCES" in run("export m.json --to rules --lang es").out
    assert "100\xa0%" in run("evaluate m.json tennis.csv --lang es").out
    assert "--lang must be" in run("fit tennis.csv --lang fr", fails=True).err


def test_a_folder_of_answers_is_marked_into_a_table(run):
    right = ID3Classifier().fit(*datasets.load_play_tennis()).to_text()
    Path("work").mkdir()
    Path("work/ann.txt").write_text(right.replace("\n", "\r\n"), "utf-16")
    Path("work/bob.txt").write_text("gain(outlook) = 0.171")
    Path("work/=cy.txt").write_text("outlok = sunny: no")
    Path("work/.DS_Store").write_bytes(b"\0")
    for _ in range(2):
        table = run("check tennis.csv work -o work/marks.csv").out
        assert "Correct: 1 of 3." in table
    marks = pd.read_csv("work/marks.csv").fillna("")
    assert marks[["correct", "slip"]].values.tolist() == [
        ["", ""],
        [True, ""],
        [False, "natural_log"],
    ]
    assert "Did you mean 'outlook'?" in marks["remarks"][0]
    assert run("check tennis.csv work/ann.txt").out == "Correct.\n"
    assert "Line 1" in run("check tennis.csv work/=cy.txt", fails=True).err


def test_questions_and_keys_are_written_apart(run):
    problems = id3tree.exercises(2, depth=3)
    assert str(problems[1].question) in run("exercise --variants 2 --depth 3").out
    assert str(problems[1].key) in run("exercise --variants 2 --depth 3 --keys").out
    run("exercise --variants 2 --depth 3 --format markdown -o set")
    assert "gain(" not in Path("set/questions.md").read_text("utf-8")
    assert problems[0].key.to_markdown() in Path("set/keys.md").read_text("utf-8")
    assert (
        ID3Classifier().fit(problems[1].X, problems[1].y).to_text()
        in run("fit set/table-2.csv").out
    )
    assert "--columns is 4" in run("exercise --depth 5", fails=True).err


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_each_variant_takes_a_page_of_latex(run):
    run("exercise --variants 3 --format latex --lang es -o set")
    for name in ("questions.tex", "keys.tex"):
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name]
        assert b"(3 pages" in subprocess.run(command, cwd="set", capture_output=True).stdout
