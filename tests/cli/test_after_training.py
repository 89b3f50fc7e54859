"""New data gets the answers that training's own spelling would get, or is refused."""

import datetime as dt
import io
import json
import os
import pickle
import random
import warnings
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import id3tree
from id3tree import ID3Classifier, datasets, read_table
from id3tree.cli import main

NUMBERS = {
    "plain": "{}".format,
    "percent": "{}%".format,
    "kg": "{} kg".format,
    "g": "{}000 g".format,
    "dollars": "${}".format,
    "yen": lambda n: f"¥{n * 150}",
    "hours": "{}:00".format,
}
THOUSANDS = {
    "plain": "{}000".format,
    "k": "{}k".format,
    "points": "{}.000".format,
    "commas": "{},000.0".format,
    "german": "{}.000,0".format,
    "padded": "{}000.0".format,
}
DATES = {
    "iso": "%Y-%m-%d",
    "zoned": "%Y-%m-%dT00:00+14:00",
    "day first": "%d/%m/%Y",
    "month first": "%m.%d.%Y",
    "short": "%d/%m/%y",
    "named": "%d %b %Y",
}
WORDS = [str, str.upper, str.title, " {} ".format]


def table_file(name, columns, separator=",", header=True):
    text = pd.DataFrame(columns).to_csv(index=False, sep=separator, header=header)
    Path(name).write_text(text, encoding="utf-8")


def answers(capsys, line):
    """The predictions, or the error."""
    capsys.readouterr()
    status, (out, err) = main(line.split()), capsys.readouterr()
    if status:
        return err.splitlines()[-1]
    return pd.read_csv(io.StringIO(out), skip_blank_lines=False)["prediction"].tolist()


def in_python(model, path, **options):
    try:
        return model.predict(read_table(path, quiet=True, **options)).tolist()
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize(
    "seed", [*range(30), *(pytest.param(n, marks=pytest.mark.slow) for n in range(30, 120))]
)
def test_the_same_rows_in_another_form_get_the_same_answers_or_a_refusal(seed, run, capsys):
    rng = random.Random(seed)
    numbers = [rng.randrange(1, 90) for _ in range(40)]
    if seed % 3 == 2:
        start = dt.date(rng.choice([1925, 1990, 2020]), 1, 1)
        values = [start + dt.timedelta(n * rng.choice([1, 150])) for n in numbers]
        forms = [lambda day, style=style: day.strftime(style) for style in DATES.values()]
    else:
        values, forms = numbers, list((THOUSANDS if seed % 3 else NUMBERS).values())
    words = rng.choices(["red", "green", "blue"], k=40)
    y = ["ab"[(v > sorted(values)[20]) != (w == "red")] for v, w in zip(values, words, strict=True)]

    def write(name, rows, form, spell, **more):
        columns = {
            "size": [form(values[i]) for i in rows],
            "colour": [spell(words[i]) for i in rows],
        }
        table_file(name, columns | more, rng.choice(",;\t"))

    write("old.csv", range(40), rng.choice(forms), rng.choice(WORDS), y=y)
    if main(["fit", "old.csv", "--algorithm", "id3", "--folds", "0", "--save", "m.json"]):
        assert "'size'" in capsys.readouterr().err.splitlines()[-1]
        return
    assert answers(capsys, "predict m.json old.csv") == y
    rows, model = rng.sample(range(40), rng.choice([1, 3, 40])), id3tree.load("m.json")
    write("new.csv", rows, rng.choice(forms), rng.choice(WORDS))
    for found in (
        answers(capsys, "predict m.json new.csv"),
        in_python(model, "new.csv", like=model),
    ):
        assert "'size'" in found if isinstance(found, str) else found == [y[i] for i in rows]


@pytest.mark.parametrize(
    ("old", "new"), [("{}%", "{}"), ("{}", "{}%"), ("{} kg", "{}000 g"), ("${}", "¥{}")]
)
def test_another_unit_is_refused_in_python_too(old, new, run):
    table_file(
        "old.csv", {"x": [old.format(n) for n in range(1, 21)], "y": ["a"] * 10 + ["b"] * 10}
    )
    table_file("new.csv", {"x": [new.format(n) for n in range(1, 21)], "z": 1})
    table = read_table("old.csv")
    model = ID3Classifier().fit(table[["x"]], table["y"])
    assert in_python(model, "old.csv") == in_python(model, "old.csv", like=model) == [*table["y"]]
    assert "like=model" in in_python(model, "new.csv")
    assert "Column 'x', line 2" in in_python(model, "new.csv", like=model)
    assert len(in_python(model, "new.csv", like=model, numeric=["x"])) == 20


def test_a_column_that_was_rescaled_after_reading_loses_its_unit(run):
    table_file("old.csv", {"x": [f"{n}%" for n in range(1, 21)], "y": ["a"] * 10 + ["b"] * 10})
    table = read_table("old.csv")
    table["x"] *= 100
    model = ID3Classifier().fit(table[["x"]], table["y"])
    assert "has a unit" in in_python(model, "old.csv", like=model)


def test_dates_follow_training(run, capsys):
    table_file("old.csv", {"d": ["01.28.2024", "03.28.2024", "05.28.2024"], "y": [*"aab"]})
    table_file("new.csv", {"d": ["02.06.2024"]})
    run("fit old.csv --save m.json")
    assert answers(capsys, "predict m.json new.csv") == ["a"]
    table_file("old.csv", {"d": ["1931-03-25", "1990-01-01"], "y": [*"ab"]})
    table_file("new.csv", {"d": ["25/03/31", "25/03/95"]})
    run("fit old.csv --save m.json")
    assert answers(capsys, "predict m.json new.csv") == ["a", "b"]


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(("old", "new"), [("UTC", None), (None, "Asia/Tokyo")])
def test_times_with_and_without_a_zone_do_not_mix(old, new, as_text):
    old, new = (pd.DataFrame({"t": pd.date_range("2024", periods=2, tz=z)}) for z in (old, new))
    with pytest.raises(ValueError, match=r"'t' had .* time zone"):
        ID3Classifier().fit(old, [0, 1]).predict(new.astype(str) if as_text else new)


@pytest.mark.parametrize(
    ("trained", "expected"),
    [(["yes", "no", "AA"], [0, 0, 1, 3, 2]), (["yes", "YES", "no"], [1, 3, 2, 3, 3])],
)
def test_one_rule_for_spellings(trained, expected, run, capsys):
    new = ["YES", " yes", "No", "aa", "AA "]
    model = ID3Classifier().fit(pd.DataFrame({"x": [*trained, "zzz"]}), range(4), [1, 1, 1, 2])
    model.save("m.json")
    table_file("new.csv", {"x": new, "z": 0})
    assert model.predict(pd.DataFrame({"x": new})).tolist() == expected
    # A file's cells lose their spaces as they are read.
    assert answers(capsys, "predict m.json new.csv")[2:] == expected[2:]
    assert answers(capsys, "predict m.json new.csv")[0] == expected[0]


def test_a_trimmed_spelling_is_remembered_where_case_is_kept(run):
    Path("t.csv").write_text('x,y\nRed,a\nRED,b\nRED,b\n" Red",a\n')
    run("fit t.csv --categorical x --save m.json")
    assert id3tree.load("m.json").predict([{"x": " Red"}]).tolist() == ["a"]


def test_a_version_1_model_still_matches_text_exactly():
    model = id3tree.load(Path(__file__).parents[1] / "export" / "models" / "id3-v1.json")
    assert model.apply([{"outlook": "SUNNY", "humidity": "high", "windy": True}]).tolist() == [0]


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("y,n,n\nn,y,y\ny,n,y\n", ["pass", "fail", "pass"]),
        ("n,y,y\n", ["fail"]),
        ("?,y,n,n\n,n,y,y\n", ["pass", "fail"]),
        (",y,n,n\n", ["pass"]),
    ],
)
def test_columns_without_a_header_keep_their_places(new, expected, run, capsys):
    rows = [
        f"{'pass' if a == 'y' else 'fail'},{a},{b},{c}\n" for a in "yn" for b in "yn" for c in "yn"
    ]
    Path("old.data").write_text("".join(rows))
    Path("new.data").write_text(new)
    run("fit old.data --target column1 --save m.json")
    assert answers(capsys, "predict m.json new.data") == expected
    model = id3tree.load("m.json")
    assert in_python(model, "new.data", like=model) == expected
    assert isinstance(found := in_python(model, "new.data"), str) or found == expected
    Path("new.data").write_text("y,n\n")
    assert "by position" in answers(capsys, "predict m.json new.data")


@pytest.mark.parametrize(
    ("new", "n_rows"),
    [
        ("who,x\nAl,1\n\nBo,9\n,\nCy,9\nTotal,19\n", 6),
        ("x,z\n1,1\nx,z\n9,1\n9,1\nTotal,3\nSource: CRM\n\n", 6),
        ("x\n1\n\n9\n9\n", 4),
        ("who,x\n\nAl,1\n\nBo,9\n\nCy,9\n", 3),
    ],
)
def test_every_row_of_the_input_is_answered_in_its_place(new, n_rows, run):
    table_file("old.csv", {"x": [1, 2, 9], "y": [*"aab"]})
    Path("new.csv").write_text(new)
    run("fit old.csv --save m.json")
    header, *rows = run("predict m.json new.csv").rows
    x, answer = header.index("x"), header.index("prediction")
    assert len(rows) == n_rows
    assert all(row[answer] == "ab"[row[x] in ("9", "19")] for row in rows)


def test_keys_come_out_as_they_went_in(run):
    keys = pd.array([9223372036854775801, None, 9223372036854775803], "Int64")
    money = [Decimal("12345678901234567.10"), None, Decimal("2.50")]
    pd.DataFrame({"key": keys, "due": money, "x": 1}, index=[*"pqr"]).to_parquet("new.parquet")
    table_file("old.csv", {"x": [1, 9], "y": [*"ab"]})
    run("fit old.csv --save m.json")
    assert [row[:3] for row in run("predict m.json new.parquet").rows[1:]] == [
        ["p", "9223372036854775801", "12345678901234567.10"],
        ["q", "", ""],
        ["r", "9223372036854775803", "2.50"],
    ]


@pytest.mark.parametrize(
    "values",
    [
        np.array([2**53, 2**53 + 1]),
        pd.array([-(2**62), 1 - 2**62, None], "Int64"),
        np.array([10**20, 10**20 + 1], object),
        pd.date_range("2024", periods=2, freq="ns"),
    ],
)
def test_values_that_floats_would_merge_are_refused(values):
    with pytest.raises(ValueError, match="'x' has values that differ only"):
        ID3Classifier().fit(pd.DataFrame({"x": values}), range(len(values)))
    assert ID3Classifier().fit(pd.DataFrame({"x": [2**60, 2**61]}), [0, 1]).get_n_leaves() == 2


@pytest.mark.parametrize("cell", [None, "Unknown"])
def test_a_column_that_is_lost_from_a_whole_batch_is_named(cell, run):
    X, y = datasets.load_titanic()
    model = ID3Classifier().fit(X, y)
    with pytest.warns(UserWarning, match="In all 20 rows, 'Sex'"):
        model.predict(X[:20].assign(Sex=cell))
    with warnings.catch_warnings(action="error"):
        model.predict(X[:1].assign(Sex=cell))
        model.predict(X[:20].assign(Sex=[cell] * 19 + ["Male"]))
    model.save("m.json")
    X[:20].assign(Sex=cell).to_csv("new.csv", index=False)
    with warnings.catch_warnings(action="always"):
        assert "In all 20 rows, 'Sex'" in run("predict m.json new.csv").err


def test_a_column_that_is_not_tested_gives_no_value_away(run):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "email": [f"u{i % 200}@example.org" for i in range(1000)],
            "age": rng.integers(20, 80, 1000),
        }
    )
    model = ID3Classifier().fit(X, y := X["age"] > 50)
    model.save("m.json")
    page = id3tree.load("m.json").report(X, y).html
    assert "email" in page and "@example" not in page + Path("m.json").read_text()
    assert b"@example" not in pickle.dumps(model)
    assert json.loads(Path("m.json").read_text())["features"][0]["values"] == []
    with pytest.raises(ValueError, match="not the data"):
        model.explain(X.assign(email=X["email"][::-1].to_numpy()), y)


def test_a_report_does_not_spell_out_the_rows_of_a_small_node():
    X = pd.DataFrame({"age": range(1000, 1200, 2), "ward": ["north"] * 98 + ["east", "west"]})
    y = np.array([0] * 97 + [1, 0, 1])
    model = ID3Classifier().fit(X, y)
    small = model.root_.children[1].id
    page = model.report(X, y).html.partition(f'id="panel-{small}"')[2].partition("</script>")[0]
    assert "Ranking" in page and "Split on" not in page and "<svg" not in page
    assert "Split on" in str(model.explain(X, y, small))


def test_a_pruned_trees_report_has_its_own_accuracy():
    X, y = datasets.load_titanic()
    pruned = ID3Classifier().fit(X, y).prune(X, ["No"] * len(X))
    page = pruned.report(X, y).html
    assert pruned.get_n_leaves() == 1 and "67.7%" in page and "79.1%" not in page


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="this system has no terminals to open")
@pytest.mark.parametrize("command", ["predict m.json t.csv", "export m.json --to sql"])
def test_a_terminal_that_is_named_as_the_output_gets_no_escapes(command, run):
    table_file("t.csv", {"x": ["p\x1b[2J", "q"], "y": ["u\x1b[2J", "v"]})
    run("fit t.csv --save m.json --header 1 --encoding utf-8")
    screen, device = os.openpty()
    run(f"{command} -o {os.ttyname(device)}" + " --encoding utf-8" * command.startswith("predict"))
    shown = os.read(screen, 9999)
    os.close(screen), os.close(device)
    assert b"\x1b" not in shown and b"[2J" in shown
