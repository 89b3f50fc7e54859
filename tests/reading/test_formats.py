"""Each form of one small table gives that table."""

import bz2
import datetime as dt
import gzip
import io
import json
import lzma
import zipfile
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from test_reader import contents, reading, workbook

from id3tree import read_table
from id3tree.reading import sources
from id3tree.utils import limits

TABLE = {
    "sky": ["clear", "cloudy", "clear", "wet"],
    "km": [2.5, 10, None, 7],
    "choice": ["ride", "bus", "ride", "bus"],
}
FRAME = pd.DataFrame(TABLE)
CSV = FRAME.to_csv(index=False).encode()
BARS = (
    "sky | km | choice\n--- | ---: | :-:\nclear | 2.5 | ride\ncloudy | 10 | **bus**\nclear | | "
    "ride\nwet | 7 | bus\n"
)
OUTER_BARS = "".join(f"| {line} |\n" for line in BARS.splitlines())
SPACES = "sky km choice\nclear 2.5 ride\ncloudy 10 bus\nclear NA ride\nwet 7 bus\n"
ALIGNED = (
    "sky       km  choice\nclear    2.5  ride\ncloudy    10  bus\nclear         ride\nwet        "
    "7  bus\n"
)


def zipped(**files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


FORMS = {
    "markdown": OUTER_BARS,
    "markdown without outer bars": BARS,
    "markdown in a fence, among prose": f"# Trips\n\nSee, here.\n```\n{OUTER_BARS}```\nThe end.\n",
    "markdown before another table": f"{OUTER_BARS}\n| a |\n|---|\n| 1 |\n",
    "as a database prints": "+--+--+--+\n"
    + OUTER_BARS.replace("| --- | ---: | :-: |", "+--+--+--+")
    + "+--+--+--+\n",
    "csv in a fence": f"```csv\n{CSV.decode()}```\n",
    "spaces": SPACES,
    "spaces under a title": "My trips in May 2024\n\n" + SPACES,
    "spaces with quotes": SPACES.replace("clear", '"clear"'),
    "aligned, with an empty cell": ALIGNED,
    "aligned and underlined": ALIGNED.replace("choice\n", "choice\n------  ----  ------\n"),
    "orange": "sky\tkm\tchoice\nclear cloudy wet\tcontinuous\td\n\t\tclass\n"
    + CSV.decode().replace(",", "\t").partition("\n")[2],
    "json": FRAME.to_json(orient="records", indent=1),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "wrapped json": json.dumps({"n": 4, "data": json.loads(FRAME.to_json(orient="records"))}),
    "gzip": gzip.compress(CSV),
    "bzip2": bz2.compress(CSV),
    "xz": lzma.compress(CSV),
    "zip": zipped(**{"t.csv": CSV, "__MACOSX/._t.csv": "x", "README.txt": "About"}),
    "zipped parquet": zipped(t=FRAME.to_parquet()),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_table(name):
    assert contents(reading(FORMS[name]).table) == TABLE


@pytest.mark.parametrize(
    "text",
    [
        "     sky   km choice\n1  clear  2.5   ride\n2 cloudy 10.0    bus\n3  clear   NA   "
        "ride\n4    wet  7.0    bus\n",
        '"sky" "km" "choice"\n"1" "clear" 2.5 "ride"\n"2" "cloudy" 10 "bus"\n'
        '"3" "clear" NA "ride"\n"4" "wet" 7 "bus"\n',
        FRAME.to_string(),
    ],
)
def test_a_data_frame_as_r_or_pandas_prints_it(text):
    table = reading(text).table
    assert contents(table.drop(columns="Unnamed: 0")) == TABLE


@pytest.mark.parametrize(
    "text",
    [
        "Home town  Risk\nNew York   very high\nLima       low\n",
        "Home town Risk\nNew York  very high\nLima      low\n",
        "  Home town      Risk\n1  New York very high\n2      Lima       low\n",
    ],
)
def test_aligned_cells_may_hold_spaces(text):
    found = contents(reading(text).table)
    assert (found["Home town"], found["Risk"]) == (["New York", "Lima"], ["very high", "low"])


def test_spaces_without_a_header_and_with_commas_in_numbers():
    assert reading("A11 6 A34 1169 1\nA12 48 A32 5951 2\nA14 12 A34 2096 1\n").table.shape == (3, 5)
    table = reading("name  pay\nAnn   1,200.5\nBob   3,400.5\n").table
    assert contents(table) == {"name": ["Ann", "Bob"], "pay": [1200.5, 3400.5]}


def test_orange_declares_types_and_roles():
    text = (
        "id\tlegs\tkind\tkg\nstring\tdiscrete\td\tc\nmeta\t\tclass\t\n1\t4\tcat\t3\n2\t2\then\t1\n"
    )
    table = reading(text).table
    assert contents(table)["legs"] == ["4", "2"]
    assert (table.attrs["target"], table.attrs["ignore"]) == ("kind", ["id"])
    assert len(reading("a\tb\nc\td\nc\tc\nd\tc\n").table) == 3


def test_c45_files(tmp_path):
    (data := tmp_path / "golf.data").write_text(
        "| May, 1993\nsunny, 85, 1, No.\nrain, ?, 2, Play.|7\n"
    )
    assert contents(read_table(data))["column4"] == ["No", "Play"]
    names = "Play, No. | classes\n\nsky: sunny,\n  rain.\nheat: continuous.\nwind: 1, 2.\n"
    data.with_suffix(".names").write_text(names)
    expected = {
        "sky": ["sunny", "rain"],
        "heat": [85, None],
        "wind": ["1", "2"],
        "class": ["No", "Play"],
    }
    assert contents(read_table(data)) == expected
    data.with_suffix(".names").write_text("1. Title: Golf\n2. Source: a, b\nRows: 2\nClass: x\n")
    assert "column1" in read_table(data)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.7\n", "a PDF document"),
        (b"<html><table><tr><td>1", "an HTML page"),
        (b"SQLite format 3\0", "SQLite"),
        (b"ARROW1\0\0", "Feather"),
        (gzip.compress(b"RDX3\nX\n"), "R data"),
        (zipped(**{"word/document.xml": ""}), "Word document"),
        (zipped(a="x", b="y"), "holds 2 files"),
        (gzip.compress(CSV)[:-9], "can't be opened"),
        ('[{"a": {"b": 1}}]', "Record 1 .* under 'a'"),
        ("[[1, 2], [3, 4]]", "not records"),
        ('{"a": 1}\n{"a": ', "JSON can't be read.*line 2"),
        ("a b c\n" + "1 2 3\n" * 9 + "1 2\n", "Line 11 has 2 cell"),
        ("pay,y\n31k,a\n32000,b\n45k,a\n50000,b\n", "line 3: '32000' has no k"),
        ("pay,y\n950 €,a\n1.250 €,b\n12.500 €,a\n", "line 3: '1.250 €'.*`decimal`"),
        ("pay,y\n950,a\n1.250,b\n12.500,a\n", "line 3: '1.250'.*`decimal`"),
        ('a,b,c\nx,wet,1\ny,",2\nz,",3\n', "Line 3 .*ditto"),
        ('a,b\nwet,1\n"""",2\n', "line 3: '\"' looks like a ditto"),
        ("t,y\n2024-01-01 10:00Z,a\n2024-01-01 11:00,b\n", "line 3.* no time zone"),
    ],
)
def test_what_cannot_be_read_is_named(content, message):
    with pytest.raises(ValueError, match=message):
        reading(content)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(t=data)])
def test_a_packed_file_is_held_to_the_limit(pack, monkeypatch):
    data = pack(b"a,b\n" + b"1,2\n" * 5000)
    monkeypatch.setattr(sources, "TRUSTED_BYTES", 100)
    assert len(reading(data).table) == 5000
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(ValueError, match="bytes in the unpacked file"):
        reading(data)


def test_a_repeated_name():
    result = reading("a,b,a,b\n1,x,1,y\n2,x,2,z\n")
    assert contents(result.table) == {"a": [1, 2], "b": ["x", "x"], "b_2": ["y", "z"]}
    assert len(result.notes) == 2


@pytest.mark.parametrize("row", [0, 3, 150, 198, 240])
def test_a_remark_beside_a_row_is_not_the_header(row):
    rows = [["plan", "left", None], *([f"p{i % 3}", "yes", None] for i in range(250))]
    rows[row + 1][2] = "check this"
    text = "".join(f"{a},{b},{c or ''}\n" for a, b, c in rows)
    for content in (text, workbook(Data=rows)):
        table = reading(content).table
        assert (list(table)[:2], len(table)) == (["plan", "left"], 250)


def test_odd_cells():
    long = "so, " * 50_000 + "long"
    assert contents(reading(f'a,b\n"{long}",1\nx,2\n').table)["a"] == [long, "x"]
    assert contents(reading('who\tn\n"Big" Joe\t1\nAl\t2\n').table)["who"] == ['"Big" Joe', "Al"]
    assert list(reading("PAR1,PAR2\n1,2\n").table) == ["PAR1", "PAR2"]


def test_short_columns_with_a_unit_and_padded_numbers():
    incomes = [125, 100, 70, 120, 95, 60, 220, 85, 75, 90]
    assert contents(reading("x,y\n" + "".join(f"{n}K,a\n" for n in incomes)).table)["x"] == incomes
    assert "`numeric`" in reading("x,y\n0010,a\n0022,b\n").notes[0]
    assert contents(reading("x,y\n0010,a\n0022,b\n", numeric=["x"]).table)["x"] == [10, 22]


def test_the_note_on_a_code_page_quotes_a_word_that_the_rival_would_change():
    text = "Clase;Edad\n" + "Tripulación;Adulto\n" * 3 + "Tripulación;Niño\n"
    note = reading(text.encode("cp1252")).notes[0]
    assert "'Niño'" in note and "'Nińo'" in note


def test_formulas_and_errors_in_a_workbook():
    with pytest.raises(ValueError, match="Cell B3 of sheet 'Data' has a formula"):
        reading(workbook(Data=[["a", "b"], [1, 2], [2, "=A3*2"]], Other=[["=1"]]))
    result = reading(workbook(Data=[["a", "b"], [1, 2], [2, "#DIV/0!"]], Other=[["=1"]]))
    assert contents(result.table)["b"] == [2, None]
    assert "1 cell(s) with an error" in " ".join(result.notes)


def parquet(table, **options):
    pq.write_table(pa.table(table), file := io.BytesIO(), **options)
    return file.getvalue()


def test_awkward_parquet():
    never = [dt.datetime(9999, 12, 31)]
    data = parquet({"end": never}, use_deprecated_int96_timestamps=True, store_schema=False)
    assert contents(reading(data).table)["end"] == never
    assert list(reading(FRAME.set_index("sky", drop=False).to_parquet()).table) == list(TABLE)
    assert contents(reading(pd.DataFrame({7: [Decimal("1.5")]}).to_parquet()).table) == {7: [1.5]}


@pytest.mark.parametrize("delta", [False, True])
def test_a_small_parquet_file_that_unpacks_past_the_limit(delta, monkeypatch):
    options = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"} if delta else {}
    data = parquet({"a": ["x" * 10_000] * 1000}, **options)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 11_000_000)
    assert len(reading(data).table) == 1000
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 9_000_000)
    with pytest.raises(ValueError, match="bytes in the unpacked table"):
        reading(data)
