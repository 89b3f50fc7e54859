"""The command, run in this process."""

import csv
import io
import os
import re
import sqlite3
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tables import OUTSIDE, needs_outside_data, random_table

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.cli import spreadsheet
from id3tree.learners import ID3

TENNIS = pd.concat(datasets.load_play_tennis(), axis=1)
TITANIC = pd.concat(datasets.load_titanic(), axis=1)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8", newline="")


def test_help_and_version(run):
    assert re.findall(r"^  (\w+)  ", run("").out, re.M) == [
        "gain",
        "fit",
        "explain",
        "check",
        "exercise",
        "predict",
        "edit",
        "evaluate",
        "export",
    ]
    assert "--max-leaves" in run("fit --help").out
    assert run("--version").out == f"id3tree {id3tree.__version__}\n"


def test_gain_ranks_the_titanic(run):
    result = run("gain titanic")
    found = re.findall(r"(\w+) +(0\.\d+)  (█+)", result.out)
    assert [(name, gain, len(bar)) for name, gain, bar in found] == [
        ("Sex", "0.1424", 24),
        ("Class", "0.0593", 10),
        ("Age", "0.0064", 1),
    ]
    assert "The target is the last column, 'Survived'" in result.err


def test_gain_as_json_is_the_gain_table(run):
    X, y, _ = random_table(1)
    X["when"] = pd.date_range("2024-01-01", periods=len(X))
    X.assign(label=y).to_csv("t.csv", index=False)
    ranking, expected = run("gain t.csv --json").json["ranking"], id3tree.gain_table(X, y)
    assert [row["feature"] for row in ranking] == expected.index.tolist()
    assert [row["gain"] for row in ranking] == pytest.approx(expected["gain"].tolist())
    assert re.search(r"when .* ≤ 2024-\d\d-\d\d\b", run("gain t.csv").out)


def test_gain_shows_its_steps_and_a_chart(run):
    assert "Ranking" in run("gain play-tennis --steps --plot gains.png").out
    assert Path("gains.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("algorithm", "learner"),
    [("id3", ID3Classifier), ("c45", C45Classifier), ("compact", CompactTreeClassifier)],
)
def test_fit_prints_and_saves_the_tree_of_the_library(run, algorithm, learner):
    text = learner(max_depth=2).fit(*datasets.load_titanic()).to_text()
    result = run(f"fit titanic --algorithm {algorithm} --max-depth 2 --save m.json")
    assert result.out.startswith(text)
    assert re.search(r"accuracy: 7\d\.\d% \(10 folds\)\. Always guessing No: 67\.7%", result.out)
    assert id3tree.load("m.json").to_text() == text


def test_fit_writes_a_picture_and_a_report(run):
    run("fit tennis.csv --draw t.svg --report t.html")
    assert "outlook" in Path("t.svg").read_text("utf-8")
    assert "outlook" in Path("t.html").read_text("utf-8")


def test_counts_give_the_tree_and_the_accuracy_of_the_rows(run):
    counts = TITANIC.value_counts().rename("Freq").reset_index()
    counts.to_csv("last.csv", index=False)
    counts.rename(columns={"Freq": "n"}).iloc[:, [4, 0, 1, 2, 3]].to_csv("first.csv", index=False)
    expected, found = run("fit titanic --json").json, run("fit last.csv --json")
    assert (expected["leaves"], expected["nodes"][0]["feature"]) == (14, "Sex")
    assert found.json == expected == run("fit first.csv --count n --json").json
    assert "Took 'Freq' as the count" in found.err
    assert run("fit last.csv --no-count --target Sex --json").json["rows"] == len(counts)


def test_a_large_tree_gives_way_to_the_compact_one_unless_id3_is_asked_for(run):
    X, y, _ = random_table(0, 400)
    X.assign(label=y).to_csv("t.csv", index=False)
    id3, compact = ID3Classifier().fit(X, y), CompactTreeClassifier().fit(X, y)
    said = f"as ID3's has {id3.get_n_leaves()} leaves; --algorithm id3 gives that one.\n"
    out = run("fit t.csv --folds 3 --save m.json").out
    assert out.startswith(compact.to_text()) and out.endswith(said)
    assert id3tree.load("m.json").to_text() == compact.to_text()
    explained = run("explain t.csv")
    assert explained.out == f"{compact.explain(X, y)}\n" and explained.err.endswith(said)
    for options, algorithm in [
        ("", "compact"),
        ("--criterion gain", "id3"),
        ("--max-depth 2", "id3"),
    ]:
        assert run(f"fit t.csv --folds 0 --json {options}").json["algorithm"] == algorithm
    top, whole = (run(f"fit t.csv --algorithm id3 --folds 0 {more}").out for more in ("", "--full"))
    assert top.count("\n") < 50 < whole.count("\n")
    assert "not shown" not in whole and "Cross-validated" not in whole


def test_a_root_with_very_many_branches_is_cut_too(run):
    write("t.csv", "town,y\n" + "".join(f"t{i % 200},{i % 2}\n" for i in range(600)))
    assert "165 more branches" in run("fit t.csv --folds 0 --algorithm id3").out


def test_columns_get_their_roles(run):
    table = TENNIS.assign(Day=[f"D{i}" for i in range(14)], code=[1, 2] * 7, slip=[*range(13), "x"])
    table.loc[3, "play"] = None
    table.to_csv("t.csv", index=False)
    roles = "t.csv --target play --ignore slip --ignore windy --categorical code --json"
    result = run(f"gain {roles}")
    ranking = {row["feature"]: row for row in result.json["ranking"]}
    assert set(ranking) == {"outlook", "temperature", "humidity", "code", "Day"}
    assert ranking["code"]["threshold"] is None
    assert "Left out 1 row with no value for 'play'" in result.err
    assert "Set aside 'Day'" in result.err and result.json["rows"] == 13
    assert run(f"fit {roles} --keep-identifiers").json["nodes"][0]["feature"] == "Day"


def test_whole_labels_stay_whole_beside_a_missing_one(run):
    write("t.csv", "x,y\n1,0\n2,1\n3,\n")
    assert repr(run("fit t.csv --json").json["classes"]) == "[0, 1]"


def test_one_row(run):
    write("t.csv", "x,y\na,b\n")
    assert "1 leaf" in run("fit t.csv").out


def test_standard_input_and_the_options_of_the_reader(run, monkeypatch):
    text = "title\nsize|año\n1,5|sí\n2,5|no\n-|no\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("cp1252"))))
    out = run("fit - --separator | --decimal , --encoding cp1252 --header 2 --na -").out
    assert "size ≤ 2 → sí" in out


def test_a_file_wins_over_a_built_in_table(run):
    TENNIS.to_csv("titanic", index=False)
    assert run("gain titanic --json").json["target"] == "play"


def test_explain_gives_the_worksheet_of_the_library(run):
    X, y = datasets.load_play_tennis()
    sheet = ID3Classifier().fit(X, y).explain(X, y, 3, digits=3)
    line = "explain play-tennis --node 3 --digits 3"
    assert run(line).out == f"{sheet}\n"
    assert run(f"{line} --format markdown").out.strip() == sheet.to_markdown().strip()
    run(f"{line} -o sheet.tex")
    assert Path("sheet.tex").read_text("utf-8").strip() == sheet.to_latex().strip()
    assert "Node 3" in run("explain play-tennis --node all").out


@pytest.mark.parametrize("algorithm", ["id3", "c45", "compact"])
def test_predict_adds_the_answers_of_the_library(run, algorithm):
    X, y, _ = random_table(2, 100, gaps=0.3)
    X.assign(label=y).to_csv("t.csv", index=False)
    run(f"fit t.csv --algorithm {algorithm} --folds 0 --save m.json")
    assert run("predict m.json t.csv --why -o out.csv").out == ""
    model, table = id3tree.load("m.json"), pd.read_csv("out.csv")
    assert table.columns[:6].tolist() == [*X, "label", "prediction"]
    assert table["prediction"].tolist() == model.predict(X).tolist()
    assert np.allclose(table[[f"probability_{c}" for c in model.classes_]], model.predict_proba(X))
    rules = model.rules()["rule"].reindex(model.apply(X)).to_numpy()
    assert ((table["rule"] == rules) | pd.isna(rules)).all() and table["rule"].notna().all()


def test_predict_keeps_cells_as_they_were_and_counts_new_values(run):
    write("t.csv", "zip,n,y\nA1,1,a\n007,1,b\n12,1,c\n")
    write("new.csv", "prediction,n,zip\n1.50,oops,007\n,2,12\nNA,3,99\n")
    run("fit t.csv --save m.json")
    result = run("predict m.json new.csv --why")
    assert [row[:4] for row in result.rows] == [
        ["prediction", "n", "zip", "prediction_2"],
        ["1.50", "oops", "007", "b"],
        ["", "2", "12", "c"],
        ["NA", "3", "99", "a"],
    ]
    assert result.rows[-1][-1] == "zip has no branch for this row, so node 0 answers"
    assert "1 row of 3 had a value that the model never saw, in 'zip'" in result.err


def test_predict_says_when_a_row_is_shared(run):
    run("fit tennis.csv --algorithm c45 --save m.json")
    write("new.csv", "outlook,humidity,windy\nsunny,,True\n")
    rule = run("predict m.json new.csv --why").rows[1][-1]
    assert rule.startswith("outlook = sunny; then humidity is missing or new, so the row is shared")


def test_predict_neutralises_formulas_and_nothing_else(run):
    formulas = ["=1+1", "@SUM(A1)", "+cmd|' /C calc'!A0", "-2+3", "\t1", "-x"]
    harmless = ["-", "+", "-2.5", "+1e-3", "-1.234,5", "-12%", "a=b", "x\n=1"]
    write("t.csv", "@x,y\na,=yes\nb,-\n")
    run("fit t.csv --save m.json")
    with open("new.csv", "w", newline="") as file:
        rows = [["@x", "=note"], *(["a", cell] for cell in formulas + harmless), ["b", "."]]
        csv.writer(file).writerows(rows)
    header, *rows, last = run("predict m.json new.csv --why --separator ,").rows
    assert header[:2] == ["'@x", "'=note"]
    assert [row[1] for row in rows] == [f"'{cell}" for cell in formulas] + harmless
    assert (rows[0][2], rows[0][-1], last[2]) == ("'=yes", "'@x = a", "-")


def test_a_carriage_return_cannot_start_a_new_row():
    assert spreadsheet.to_csv(pd.DataFrame({"a": ["x\r=1"]})) == 'a\n"x\r=1"\n'


def test_control_characters_do_not_reach_a_terminal(run, monkeypatch):
    write("t.csv", "a\x1b[2J,y\x1b[2J\np\x1b[2J,u\x1b[2J\nq,v\n")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    options = "--header 1 --separator , --encoding utf-8"
    for command in ("fit t.csv --save m.json", "gain t.csv", "predict m.json t.csv"):
        result = run(f"{command} {options}")
        assert "\x1b" not in result.out + result.err and "\\x1b[2J" in result.out
    assert "Name a file with -o" in run("export m.json --to png", fails=True).err


def test_a_terminal_sees_progress(run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    result = run("fit titanic --json")
    assert "Cross-validating" in result.err and result.json["leaves"] == 14


def test_export(run):
    run("fit titanic --save m.json")
    model = id3tree.load("m.json")
    assert run("export m.json --to python").out == model.to_python()
    assert run("export m.json --to sql --dialect mysql").out == model.to_sql("mysql") + "\n"
    assert run("export m.json --to dot").out.strip() == model.draw().dot.strip()
    assert "Class = Crew THEN No  (862 rows, confidence 78%)" in run("export m.json --to rules").out
    for name, start in {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<", "csv": b"node,"}.items():
        run(f"export m.json -o t.{name} --max-depth 1")
        assert Path(f"t.{name}").read_bytes().startswith(start)
    db = sqlite3.connect(":memory:")
    TITANIC.to_sql("t", db)
    query = f"SELECT SUM(Survived = {run('export m.json --to sql').out}) FROM t"
    assert db.execute(query).fetchone() == (1740,)
    db.close()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit titanik", "no file 'titanik'. The built-in tables are 'titanic'"),
        ("fit .", "'.'"),
        ("fit", "Missing argument"),
        ("fit titanic --algorithm cart", "'cart' is not one of"),
        ("fit titanic --max-leafs 3", "--max-leaves"),
        ("fit titanic --max-leaves 0", "--max-leaves"),
        (
            "fit titanic --algorithm c45 --max-leaves 3",
            "--max-leaves goes only with --algorithm id3 or compact",
        ),
        ("fit titanic --folds 1", "--folds must be 2 or more"),
        ("fit titanic --target survived", "Did you mean 'Survived'?"),
        ("fit tennis.csv --ignore widny", "Did you mean 'windy'?"),
        ("fit titanic --categorical Klass", "Did you mean 'Class'?"),
        ("fit titanic --count Sex", "counts in 'Sex' must be numbers, 0 or more, but row 1"),
        ("fit titanic --target Sex --ignore Sex", "cannot be the target"),
        ("fit titanic --ignore Sex --ignore Age --ignore Class", "no column left"),
        ("fit titanic --draw t.gif", "--draw must end in"),
        ("fit titanic --save nowhere/m.json", "folder does not exist"),
        ("fit titanic --save a.svg --draw a.svg", "Two results"),
        ("fit tennis.csv --save ./tennis.csv", "Will not write over the input"),
        ("fit tennis.csv --decimal x", "--decimal must be"),
        ("fit odd.csv --categorical n", "'y' holds measurements, such as 0.5"),
        ("fit odd.csv --target y", "list it in --na, or name the column in --categorical"),
        ("fit empty.csv", "empty"),
        ("gain titanic --plot g.txt", "--plot must end in"),
        ("explain titanic --node 99", "no node 99"),
        ("explain titanic --node root", "--node takes"),
        ("predict none.json tennis.csv", "none.json"),
        ("predict tennis.csv m.json", "'tennis.csv' is not a saved model"),
        ("predict m.json titanic", "needs the column 'outlook'"),
        ("predict m.json tennis.csv -o m.json", "Will not write over the input"),
        ("predict m.json tennis.csv -o out.xlsx", "written as CSV"),
        ("export m.json", "--to sql|python|rules|svg|png|pdf|dot"),
        ("export m.json --to png -o t.svg", "does not go with"),
        ("export m.json --to sql --dialect access", "--dialect must be one of"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(run, line, message):
    write("odd.csv", "n,y\n" + "".join(f"{i},0.5\n" for i in range(30)) + "many,1\n")
    write("empty.csv", "")
    ID3Classifier().fit(*datasets.load_play_tennis()).save("m.json")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(line, fails=True)
    *notes, error = result.err.splitlines()
    assert error.startswith("id3tree: ") and message in error and result.out == ""
    assert not any(note.startswith("id3tree: ") for note in notes)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_column_that_is_named_like_an_option_is_not_respelt(run):
    write("t.csv", "max_depth,y\n1,a\n2,b\n")
    assert "Did you mean 'max_depth'?" in run("fit t.csv --ignore max_dept", fails=True).err


def test_a_link_to_the_input_is_not_written_over(run):
    os.link("tennis.csv", "same.csv")
    assert "over the input" in run("fit tennis.csv --save same.csv", fails=True).err


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(KeyboardInterrupt, 130, "Interrupted."), (MemoryError, 1, "Out of memory.")],
)
def test_work_that_is_cut_short(run, monkeypatch, error, status, message):
    def learn(*_):
        raise error

    monkeypatch.setattr(ID3, "fit", learn)
    result = run("fit titanic --save m.json", fails=True)
    assert result.status == status and not Path("m.json").exists()
    assert result.err.splitlines()[-1].startswith(f"id3tree: {message}")


@needs_outside_data
@pytest.mark.parametrize(
    ("name", "root"),
    [
        ("restaurant.csv", "Patrons"),
        ("titanic_counts.csv", "Sex"),
        ("weather.numeric.arff", "outlook"),
    ],
)
def test_the_textbook_files(run, name, root):
    Path(name).write_bytes((OUTSIDE / "textbook" / name).read_bytes())
    assert run(f"fit {name} --json").json["nodes"][0]["feature"] == root


def test_predict_reads_missing_values_as_training_did(run):
    Path("ages.csv").write_text("age,y\n20,a\n25,a\n60,b\n70,b\n-999,b\n")
    run("fit ages.csv --na -999 --save ages.json")
    assert [row[2] for row in run("predict ages.json ages.csv").rows[1:]] == list("aabbb")


def test_predict_does_not_guess_a_point_after_training_on_decimal_commas(run):
    Path("old.csv").write_text("price;y\n980,5;cheap\n500;cheap\n1.250;dear\n")
    Path("new.csv").write_text("shop\tprice\nA\t1.250\n")
    run("fit old.csv --save m.json")
    assert "Set --decimal" in run("predict m.json new.csv", fails=True).err
    assert run("predict m.json new.csv --decimal ,").rows[1][2] == "dear"


@pytest.mark.parametrize(
    ("name", "cells", "note"),
    [
        ("Account number", range(60), "Set aside 'Account number'"),
        ("Id", [0, *range(59)], "Set aside 'Id'"),
        ("email", [f"u{i % 45}@example.org" for i in range(60)], "Set aside 'email'"),
        ("customer_id", np.arange(60) // 5, "Check 'customer_id'"),
    ],
)
def test_columns_that_name_rows_are_pointed_out(run, name, cells, note):
    table = pd.DataFrame({name: cells, "x": np.arange(60) % 7, "y": np.arange(60) // 30})
    table.to_csv("people.csv", index=False)
    assert note in run("gain people.csv").err


def test_a_remark_beside_the_table_is_not_the_target(run):
    Path("remark.csv").write_text("plan,left,\nA,yes,check this\nB,no,\nA,yes,\nB,no,\n")
    assert run("gain remark.csv --json").json["target"] == "left"


def test_whole_numbers_beside_a_gap_are_written_whole():
    table = pd.DataFrame({"order": [12345678901, None], "y": ["a", "b"]}, dtype=object)
    assert spreadsheet.to_csv(table) == "order,y\n12345678901,a\n,b\n"


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("class,road,wind", "class"),
        ("Class,Sex,Saved", "Saved"),
        ("class,sex,survived", "survived"),
    ],
)
def test_a_first_column_named_class_is_the_target(run, header, target):
    write("t.csv", f"{header}\na,b,c\nd,e,f\n")
    assert run("gain t.csv --json").json["target"] == target


@pytest.mark.parametrize("name", ["Frecuencia", "n", "Personas"])
def test_counts_under_other_names(run, name):
    TITANIC.value_counts().rename(name).reset_index().to_csv("t.csv", index=False)
    if name == "Personas":
        assert "name it in --count" in run("gain t.csv", fails=True).err
    else:
        assert run("gain t.csv --json").json["rows"] == 2201


def test_a_file_that_declares_roles(run):
    write("t.tab", "y\tx\tnote\tw\nd\tc\ts\tc\nclass\t\tmeta\tweight\na\t1\tp\t2\nb\t2\tq\t1.5\n")
    found = run("gain t.tab --json").json
    assert (found["target"], found["rows"], len(found["ranking"])) == ("y", 3.5, 1)


@pytest.mark.parametrize(
    ("flags", "model"),
    [
        ("--positive k1 --min-leaf 30", CompactTreeClassifier(positive="k1", min_samples_leaf=30)),
        (
            "--cost K1=4 --objective accuracy",
            CompactTreeClassifier(costs={"k1": 4}, objective="accuracy"),
        ),
        ("--cost k1:k0=4 --algorithm c45", C45Classifier(costs={"k1": 4})),
        (
            "--balanced --increasing n0 --decreasing n1",
            CompactTreeClassifier(class_weight="balanced", monotonic_cst={"n0": 1, "n1": -1}),
        ),
    ],
)
def test_risk_costs_and_constraints_are_those_of_the_library(run, flags, model):
    X, y, _ = random_table(4, 3000, n_classes=2)
    X.assign(label=y).to_csv("t.csv", index=False)
    run(f"fit t.csv {flags} --folds 0 --save m.json")
    assert id3tree.load("m.json").to_text() == model.fit(X, y).to_text()


def test_evaluate_and_fit_score_a_test_file_as_the_library_does(run):
    X, y, _ = random_table(5, 900, n_classes=2)
    X[:600].assign(label=y).to_csv("old.csv", index=False)
    X[600:].assign(label=y).to_csv("new.csv", index=False)
    model = CompactTreeClassifier(positive="k1").fit(X[:600], y[:600])
    expected = model.evaluate(X[600:], y[600:])
    out = run("fit old.csv --positive k1 --test new.csv --sizes --folds 3 --save m.json").out
    assert str(expected) in out and "this tree" in out
    assert model.cross_validate(X[:600], y[:600], 3).sentences()[0] in out
    assert run("evaluate m.json new.csv").out == f"{expected}\n"
    found = run("evaluate m.json new.csv --json").json
    assert (found["auc"], found["rows"]) == (expected.auc, 300)
    assert run("fit old.csv --positive k1 --test new.csv --folds 0 --json").json["test"] == found
    X.to_csv("new.csv", index=False)
    assert "no column named 'label'" in run("evaluate m.json new.csv", fails=True).err


def test_evaluate_takes_counts_and_whole_labels(run):
    TITANIC.value_counts().rename("Freq").reset_index().to_csv("t.csv", index=False)
    run("fit titanic --save m.json")
    assert run("evaluate m.json t.csv --json").json["accuracy"] == pytest.approx(1740 / 2201)
    write("t.csv", "x,truth\n1,0\n2,1\n3,\n")
    ID3Classifier().fit(pd.DataFrame({"x": [1, 2]}), [0, 1]).save("m.json")
    assert run("evaluate m.json t.csv --target truth --json").json["accuracy"] == 1


def test_a_tiny_table_and_no_folds_get_no_cross_validation(run):
    TENNIS[:7].to_csv("t.csv", index=False)
    for line in ("fit t.csv", "fit titanic --folds 0"):
        assert "Cross-validated" not in run(f"{line} --report r.html").out
        assert "ross-validated acc" not in Path("r.html").read_text("utf-8")


def test_a_risk_tree_is_exported_by_its_probability(run):
    write("t.csv", "port,y,Freq\na,No,900\na,Yes,100\nb,No,990\nb,Yes,10\n")
    assert "port = a: 10% Yes  (" in run("fit t.csv --algorithm compact --save m.json").out
    assert "Set --output-value to 'probability'" in run("export m.json --to sql", fails=True).err
    sql = id3tree.load("m.json").to_sql(output="probability", label="No")
    assert run("export m.json --to sql --output-value probability --label no").out == sql + "\n"
    assert run("export m.json --to rules").out.startswith(
        "IF port = a THEN 10% Yes  (1,000 rows, 95%"
    )
    assert run("predict m.json t.csv --why").rows[1][-2:] == ["1", "port = a"]


def test_start_takes_a_column_or_a_file(run, tmp_path):
    assert run("fit tennis.csv --start temperature --json").json["leaves"] == 11
    (tmp_path / "top.txt").write_text("windy = true: no\nwindy = false: yes\n", "utf-8-sig")
    assert run("fit tennis.csv --start top.txt --algorithm c45 --json").json["leaves"] == 2
    assert "The user chose" in run("explain tennis.csv --start top.txt").out
    assert "top.txt" in run("fit tennis.csv --start top.txt --save top.txt", fails=True).err


def test_a_failed_validation_does_not_cost_the_tree(run, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    monkeypatch.setattr("id3tree.cli.fit.cross_validate", fail)
    result = run("fit tennis.csv --save m.json", fails=True)
    assert "outlook = sunny" in result.out and (tmp_path / "m.json").exists()
