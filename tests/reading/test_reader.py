"""Files as people save them give the clean file's table, or a message that names the cause."""

import datetime as dt
import io
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from id3tree.cli.roles import ends_with_counts
from id3tree.data.schema import Feature, Schema
from id3tree.reading import Options, read, read_table
from id3tree.utils import limits

SHARED = Path(__file__).parents[3] / "shared" / "data"

CLEAN = """\
city,income,visits,joined,member
Málaga,1234.5,3,2024-01-15,true
León,-0.25,1200,2024-02-03,false
Málaga,,15,2023-12-25,true
"""
EXPECTED = {
    "city": ["Málaga", "León", "Málaga"],
    "income": [1234.5, -0.25, None],
    "visits": [3, 1200, 15],
    "joined": [dt.datetime(2024, 1, 15), dt.datetime(2024, 2, 3), dt.datetime(2023, 12, 25)],
    "member": [True, False, True],
}
SPANISH = """\
city;income;visits;joined;member
Málaga;1.234,50;3;15/01/2024;TRUE
León;-0,25;1.200;03/02/2024;FALSE
Málaga;;15;25/12/2023;TRUE
"""


def reading(content, schema=None, **options):
    data = content.encode() if isinstance(content, str) else content
    return read(io.BytesIO(data), Options(like=schema, **options))


def contents(table):
    return {name: [None if pd.isna(x) else x for x in table[name].tolist()] for name in table}


def column(cells, schema=None, **options):
    """The values of a column x made of these cells, and the notes."""
    result = reading("x,y\n" + "".join(f'"{cell}",a\n' for cell in cells), schema, **options)
    return contents(result.table)["x"], " ".join(result.notes)


def workbook(**sheets):
    book = pytest.importorskip("openpyxl").Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def model(*features):
    return Schema(features, np.array(["no", "yes"]), named=True)


def test_a_clean_file_is_typed_in_silence(tmp_path, capsys):
    (path := tmp_path / "clean.csv").write_bytes(CLEAN.encode())
    table = read_table(path)
    assert contents(table) == EXPECTED
    assert [dtype.kind for dtype in table.dtypes] == list("OfiMO")
    assert table.index.equals(pd.RangeIndex(3))
    assert capsys.readouterr().err == ""


def test_decisions_go_to_stderr_unless_quiet(capsys):
    read_table(io.BytesIO(SPANISH.encode()), quiet=True)
    assert capsys.readouterr().err == ""
    read_table(io.BytesIO(SPANISH.encode()))
    said = capsys.readouterr()
    assert said.out == ""
    assert all(words in said.err for words in ["';'", "decimal commas", "day first"])


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert contents(read_table("-")) == EXPECTED


SAME = {
    "spanish excel": SPANISH.replace("\n", "\r\n").encode("cp1252"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "bars": CLEAN.replace(",", "|"),
    "sep line": "sep=;\n" + SPANISH,
    "title": "Customers, 2024\n\n" + CLEAN,
    "padded title": "Customers,,,,\nExported,2024-05-01,,,\n,,,,\n" + CLEAN,
    "group names": "Who,,What,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n") + ",,,,\n",
    "odd empty rows": CLEAN.replace("\n", "\n  \n") + ",,\n",
    "spaces": CLEAN.replace(",", ", "),
    "spaces before quotes": CLEAN.replace(",1234.5", ', "1,234.5"'),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separator on one row": CLEAN.replace("false", "false,"),
    "totals": CLEAN + "Total,1234.25,1218,,\n",
    "decomposed accent": CLEAN.replace("á", "a\u0301", 1),
    "no last line end": CLEAN.strip(),
}


@pytest.mark.parametrize("name", SAME)
def test_other_ways_to_save_give_the_same_table(name):
    assert contents(reading(SAME[name]).table) == EXPECTED


@pytest.mark.parametrize(
    ("text", "options", "names", "n_rows"),
    [
        (",a,b\n0,x,1\n1,y,2\n", {}, ["Unnamed: 0", "a", "b"], 2),
        ("a,,c\n1,x,2\n3,y,4\n", {}, ["a", "Unnamed: 1", "c"], 2),
        ("a,,c\np,x,u\np,y,v\n", {}, ["a", "Unnamed: 1", "c"], 2),
        ("5.1,3.5,setosa\n4.9,3.0,setosa\n", {}, ["column1", "column2", "column3"], 2),
        ("low,big\nlow,small\nhigh,big\n", {}, ["column1", "column2"], 3),
        ("land,2019,2021\nPeru,1,2\nChad,3,4\n", {}, ["land", "2019", "2021"], 2),
        ("0,1,2\n0.5,1,3\n0.7,0,4\n", {}, ["0", "1", "2"], 2),
        ("a,b\nc,d\n", {"header": 0}, ["column1", "column2"], 2),
        ("a,b\n\nc,d\ne,f\n", {"header": 3}, ["c", "d"], 1),
        ('"a\nb",c\n1,2\n', {}, ["a\nb", "c"], 1),
        ("a  b\n1  2\n", {"separator": "space"}, ["a", "b"], 1),
        ("label\nyes\nno\n", {}, ["label"], 2),
    ],
)
def test_the_header(text, options, names, n_rows):
    table = reading(text, **options).table
    assert (list(table), len(table)) == (names, n_rows)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "n/a", "?", "NA", "", "#DIV/0!"], [1, None, None, None, None, None]),
        (["$1,234.50", "-$3", "($4.25)", "$-1", "$0"], [1234.5, -3, -4.25, -1, 0]),
        (["1 234,5 €", "−2 €", "3-"], [1234.5, -2, -3]),
        (["12.3%", "50 %"], [0.123, 0.5]),
        (["1,234,567", "12,34,567", "1'000"], [1234567, 1234567, 1000]),
        (["1e3", "-2.5E-1", "+4", ".5", "-inf"], [1000, -0.25, 4, 0.5, -np.inf]),
        (["1,5e-3", "-Inf"], [0.0015, -np.inf]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["01234", "98765"], ["01234", "98765"]),
        (["0x1F", "0x20"], ["0x1F", "0x20"]),
        (["123456789012345678901", "2"], ["123456789012345678901", "2"]),
        (["2", "3", "4", "5more"] * 3, ["2", "3", "4", "5more"] * 3),
        (["None", "Some", "?"], ["None", "Some", None]),
        (["$", "$$", "0-10", "1.2.10"], ["$", "$$", "0-10", "1.2.10"]),
        (["two\nlines", 'a ""b""'], ["two\nlines", 'a "b"']),
        (["", ""], [None, None]),
        (["red|green|blue", "red|blue|grey"] * 9, ["red|green|blue", "red|blue|grey"] * 9),
    ],
)
def test_cells(cells, expected):
    assert column(cells)[0] == expected


@pytest.mark.parametrize(
    "cells",
    [
        ("31/01/2024", "03/02/2024"),
        ("1/31/24", "2/3/24"),
        ("31.01.2024", "3.2.2024"),
        ("2024/01/31", "2024/2/3"),
        ("31 Jan 2024", "February 3, 2024"),
        ("31-Jan-24", "03-Feb-24"),
        ("1/31/2024 12:00 AM", "2/3/2024 0:00"),
    ],
)
def test_dates(cells):
    assert column([*cells, ""])[0] == [dt.datetime(2024, 1, 31), dt.datetime(2024, 2, 3), None]


def test_time_zones_become_utc():
    noon = dt.datetime(2024, 1, 31, 12, tzinfo=dt.UTC)
    assert column(["2024-01-31T12:00:00Z", "2024-01-31 14:00+02:00"])[0] == [noon, noon]


def test_options_settle_what_is_ambiguous():
    assert column(["1,234"], decimal=",")[0] == [1.234]
    assert column(["1,234"], decimal=".")[0] == [1234]
    assert column(["1.234"], decimal=",")[0] == [1234]
    assert column(["01/02/2024"], day_first=True)[0] == [dt.datetime(2024, 2, 1)]
    assert column(["01/02/2024"], day_first=False)[0] == [dt.datetime(2024, 1, 2)]
    assert column(["NA", "-", ""], na=["-"])[0] == ["NA", None, None]
    assert column(["1", "-999"], na=["-999"])[0] == [1, None]
    assert column(["1.0", "1", "Yes", "YES"], categorical=["x"])[0] == ["1.0", "1", "Yes", "YES"]
    assert list(reading("ж,b\n1,2\n".encode("koi8-r"), encoding="koi8-r").table) == ["ж", "b"]


def test_spellings_of_a_word_are_merged_but_short_codes_are_not():
    values, notes = column(["YES", "yes", "Yes ", "yes", "no", "No", "no"])
    assert values == ["yes"] * 4 + ["no"] * 3
    assert "'YES' as 'yes'" in notes
    values, notes = column(["AA", "Aa", "aa"])
    assert values == ["AA", "Aa", "aa"]
    assert "apart" in notes
    assert column(["yes", "YES", "yes "], keep_case=True) == (["yes", "YES", "yes"], "")


def test_a_nul_does_not_stop_the_search_for_the_separator():
    assert reading("a;b\nx\0;1\n", encoding="utf-8").table["b"].tolist() == [1]


def test_long_columns():
    rows = "".join(f"id{i},{i},{'ab'[i % 2]}\n" for i in range(60_000))
    table = reading("id,n,k\n" + rows + ",7.5,\n").table
    assert contents(table.tail(2)) == {"id": ["id59999", None], "n": [59999, 7.5], "k": ["b", None]}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ("a,b\n1,2\n\n3,4,5\n6,7\n", {}, "Line 4 has 3 cell"),
        ("a,b\n1,2\n3\n6,7\n", {}, "Line 3 has 1 cell"),
        ("x\n1,5\n2,5\n", {}, "Line 2 has 2 cell.*`separator`"),
        ("a,b\n" + "1,x\n" * 300 + '2,"y\n3,z\n', {}, "Line 302 has a quote"),
        ('T\n\na,b\n1,"x\ny"\n\n2,x\nten,x\n3,x\n', {}, "'a', line 8: 'ten' is not a number"),
        ("a,b\n2024-01-01,x\n2024-02-30,x\n", {}, "line 3: '2024-02-30' is not a date"),
        ("a,b\n13/01/2024,x\n01/14/2024,x\n", {}, "line 3: '01/14/2024' is not a date"),
        ("a,b\n01/02/2024,x\n", {}, "line 2: '01/02/2024'.*`day_first`"),
        ("a;b\n5;x\n1.234;y\n", {}, "line 3: '1.234'.*`decimal`"),
        ('a,b\n"1,234",x\n', {}, "line 2: '1,234'.*`decimal`"),
        ("a,b\n$5,x\n€6,x\n", {}, "line 3: '€6' is not in \\$"),
        ("colour,b\n1,2\n", {"categorical": ["color"]}, "Did you mean 'colour'"),
        ("a,b\n1,2\n", {"header": 9}, "line 9"),
        ("a,b\n1,2\n", {"encoding": "martian"}, "`encoding`"),
        (b"a,b\n\xe9,2\n", {"encoding": "utf-8"}, "Line 2.*`encoding`"),
        ("a,b\n1,2\n", {"separator": ";;"}, "`separator`"),
        (b"PK\x03\x04 cut short", {}, "Excel workbook"),
        (b"PAR1\x15\0 cut short", {}, "Parquet"),
        ("@relation r\n@attribute a {x}\n@data\ny\n", {}, "line 4 has 'y'"),
        ("@relation r\n@attribute a {x}\n@data\n'5%'\n", {}, "line 4"),
    ],
)
def test_errors_name_the_cause(text, options, message):
    with pytest.raises(ValueError, match=message) as caught:
        reading(text, **options)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_FILE_BYTES"])
def test_limits(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(ValueError, match="the limit is 2"):
        reading(CLEAN)


def test_cells_are_as_the_file_had_them():
    result = reading("Title\na,b\n1.50,YES \n\nNA,yes\n")
    assert contents(result.cells) == {"a": ["1.50", "NA"], "b": ["YES ", "yes"]}


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [("Freq", "0 3", True), ("COUNTS", "1 3", True), ("Count", "1 -3", False),
     ("Count", "1 2.5", False), ("Count", "1 ?", True), ("Discount", "1 3", False)],
)  # fmt: skip
def test_counts(name, cells, expected):
    text = f"a,{name}\n" + "".join(f"x,{cell}\n" for cell in cells.split())
    assert ends_with_counts(reading(text).table) is expected


@pytest.mark.parametrize(
    ("known", "cells", "expected"),
    [
        (("1", "2", "5more"), ["2", "7", ""], ["2", "7", None]),
        ((1, 2), ["2", "1.0", "7"], [2, 1, 7]),
        ((0.5, 2.0), ["2", "0,5"], [2.0, 0.5]),
        ((False, True), ["true", "FALSE"], [True, False]),
        (("no", "yes"), ["YES ", "No", "Maybe"], ["yes", "no", "Maybe"]),
        (("AA", "aa"), ["aa", "Aa"], ["aa", "Aa"]),
        (("YES", "yes"), ["YES", "yes"], ["YES", "yes"]),
        (("EU", "NA"), ["NA", "?"], ["NA", None]),
    ],
)
def test_categories_follow_the_model(known, cells, expected):
    values, _ = column(cells, model(Feature("x", "category", known)))
    assert values == expected
    assert list(map(type, values)) == list(map(type, expected))


def test_only_the_columns_of_the_model_are_typed():
    schema = model(Feature("Zip code", "number"), Feature("id", "number", ignored=True))
    result = reading("ZIPCODE,id,when\n007,1,01/02/2024\n8,x,01/03/2024\n", schema)
    assert contents(result.table) == {
        "Zip code": [7, 8],
        "id": ["1", "x"],
        "when": ["01/02/2024", "01/03/2024"],
    }
    assert result.notes == ["Read column 'ZIPCODE' as the model's 'Zip code'."]


@pytest.mark.parametrize("kind", ["number", "date"])
def test_a_word_where_the_model_needs_a_threshold(kind):
    schema = model(Feature("x", kind))
    assert column(["", "?"], schema)[0] == [None, None]
    with pytest.raises(ValueError, match=f"line 3: 'soon' is not a {kind}"):
        column(["", "soon"], schema)


def test_a_workbook_gives_the_same_table():
    rows = [[None, *row] for row in [list(EXPECTED), *zip(*EXPECTED.values(), strict=True)]]
    data = workbook(Empty=[], Data=[["Customers"], [], *rows], Other=[["a", "b"], [1.234, "1,5"]])
    result = reading(data)
    pd.testing.assert_frame_equal(result.table, reading(CLEAN).table)
    assert contents(result.cells)["visits"] == [3, 1200, 15]
    assert "sheet 'Data'" in result.notes[0]
    for sheet in ["Other", 3, "3"]:
        assert contents(reading(data, sheet=sheet).table) == {"a": [1.234], "b": [1.5]}
    with pytest.raises(ValueError, match="no sheet 'Nope'"):
        reading(data, sheet="Nope")


def test_a_page_of_notes_is_passed_over_and_text_cells_keep_their_own_marks():
    data = workbook(Notes=[["Read me"]], Data=[["a", "b", "c"], ["1.200", "1,5", 1.125]])
    assert contents(reading(data).table) == {"a": [1200], "b": [1.5], "c": [1.125]}


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused():
    book = pytest.importorskip("openpyxl").Workbook()
    book.active["A1"] = book.active["XFD4000"] = "x"
    book.save(file := io.BytesIO())
    with pytest.raises(ValueError, match="Too many cells"):
        reading(file.getvalue())


def test_parquet_keeps_its_types():
    frame = pd.DataFrame(
        {
            "zip": ["1", "NA"],
            "n": [1, 2],
            "cost": [Decimal("1.5"), None],
            "day": dt.date(2024, 1, 2),
        }
    )
    data = frame.to_parquet()
    table = reading(data).table
    assert [dtype.kind for dtype in table.dtypes] == list("OifM")
    assert contents(table)["zip"] == ["1", "NA"]
    assert contents(reading(data, categorical=["n"]).table)["n"] == ["1", "2"]
    schema = model(Feature("N", "category", ("1", "2", "more")))
    assert contents(reading(data, schema).table)["N"] == ["1", "2"]


def test_arff():
    table = reading(
        "% About\n@RELATION r\n@attribute\tsize {small,'?',big}\n@attribute 'the n' integer\n"
        "@attribute day date \"yyyy-MM-dd\"\n@data\nbig,2.5,2024-01-31\n'?',?,?\n?,1,?\n"
    ).table
    assert contents(table) == {
        "size": ["big", "?", None],
        "the n": [2.5, None, 1],
        "day": [dt.datetime(2024, 1, 31), None, None],
    }
    assert table["size"].cat.categories.tolist() == ["small", "?", "big"]


@pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")
def test_the_reference_data():
    tables = {path.stem: read_table(path) for path in SHARED.glob("*/*.arff")}
    assert all(table.iloc[:, -1].dtype == "category" for table in tables.values())
    assert tables["mushroom"].shape == (8124, 23)
    assert not tables["anneal"].isna().any(axis=None)
    assert tables["vote"].isna().sum().sum() == 392
    patrons = read_table(SHARED / "textbook" / "restaurant.csv")["Patrons"]
    assert patrons.value_counts().to_dict() == {"Full": 6, "Some": 4, "None": 2}
    assert ends_with_counts(read_table(SHARED / "textbook" / "titanic_counts.csv"))


@pytest.mark.parametrize("spelling", ["{} mm", "{}kg", "{}\xa0°C", "{} km/h"])
def test_numbers_with_one_unit_are_numbers(spelling):
    values, notes = column([*(spelling.format(i + 0.5) for i in range(12)), "7", "NA"])
    assert values == [*(i + 0.5 for i in range(12)), 7, None]
    assert "without the unit" in str(notes)


def test_numbers_with_other_endings_stay_text():
    for cells in (
        [f"{i} {'kg' if i % 2 else 'lb'}" for i in range(1, 13)],
        [f"{i}A" for i in range(1, 13)],
        ["3 months", "6 months", "12 months"],
    ):
        assert column(cells)[0] == cells


def test_a_unit_is_dropped_for_a_model_however_few_the_rows():
    schema = Schema((Feature("x", "number"),), np.array([0, 1]), True, None)
    assert column(["4.5 mm"], schema)[0] == [4.5]


@pytest.mark.parametrize(
    "text",
    [
        "plan,calls\nA,1\nB,2\nA,3\nTotal,6\nSource: CRM,\n",
        "plan,calls\nA,1\nB,2\nA,3\n\n* Estimated\nGenerated on Monday\n",
        "plan,calls\nA,1\nplan,calls\nB,2\nA,3\n",
        "plan, calls\nA, 1\nplan, calls\nB, 2\nA, 3\n",
        "Report date,2024-01-01\n\nplan,calls\nA,1\nB,2\nA,3\n",
    ],
)
def test_rows_that_are_not_data_are_left_out_and_noted(text):
    result = reading(text)
    assert contents(result.table) == {"plan": ["A", "B", "A"], "calls": [1, 2, 3]}
    assert result.notes


def test_a_footnote_inside_the_table_is_a_ragged_row():
    with pytest.raises(ValueError, match="Line 3 has 1 cell"):
        reading("plan,calls\nA,1\nSource: CRM\nB,2\n")


def test_lines_are_still_right_after_a_repeated_header():
    with pytest.raises(ValueError, match="line 6: 'many'"):
        reading("plan,calls\nA,1\nplan,calls\nB,2\nA,3\nB,many\n")


def test_a_merged_cell_holds_for_each_of_its_rows():
    book, file = pytest.importorskip("openpyxl").Workbook(), io.BytesIO()
    for row in [["region", "n"], ["North", 1], [None, 2], ["South", 3], [None, 4]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(file)
    assert contents(reading(file.getvalue()).table)["region"] == ["North", "North", "South", None]


def test_times_are_hours():
    cells = ["12:30 AM", "12:15 pm", "1:30 PM", "26:00:36", *(f"{h}:45" for h in range(8))]
    assert column(cells)[0] == pytest.approx([0.5, 12.25, 13.5, 26.01, *np.arange(8) + 0.75])


@pytest.mark.parametrize("cells", [["25/03/55", "14/07/49"], ["25-Mar-55", "Jul 14, 49"]])
def test_short_years(cells):
    values, notes = column(cells)
    assert values == [dt.datetime(1955, 3, 25), dt.datetime(2049, 7, 14)]
    assert "1950 to 2049" in notes


def test_percentages_do_not_mix_with_bare_numbers():
    assert column(["15%", "0"])[0] == [0.15, 0]
    with pytest.raises(ValueError, match="line 3: '20' has no % sign"):
        column(["15%", "20", "30%"])


def test_says_when_the_usual_markers_become_values():
    assert "kept '?' as values" in column(["yes", "?", "unknown"], na=["unknown"])[1]
