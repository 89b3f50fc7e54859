"""ARFF as its specification has it."""

import datetime as dt
import random

import pytest
from test_reader import contents, reading

WORDS = [
    "a",
    "is integer",
    "date",
    "?",
    "x,y",
    "50%",
    "{b}",
    "it's",
    'a "b"',
    "back\\",
    "é\t日",
    "two\nlines",
    "@data",
]


def arff(*lines):
    return reading("\n".join(["@relation r", *lines]), encoding="utf-8")


def quoted(text, rng):
    if text.isalpha() and rng.random() < 0.7:
        return text
    mark = rng.choice("'\"")
    escaped = text.replace("\\", "\\\\").replace(mark, "\\" + mark).replace("\n", "\\n")
    return mark + escaped + mark


def random_file(rng):
    """Some lines, and the table that they hold."""

    def line(*parts):
        return rng.choice(["", " "]) + "".join(parts) + rng.choice(["", "\r", " % it's, {odd"])

    def joined(tokens):
        return rng.choice([",", ", ", "\t", " , ", " "]).join(tokens)

    table, lines, n_rows = {}, [], rng.randint(1, 6)
    written, defaults = [], []
    for name in rng.sample(WORDS, rng.randint(1, 5)):
        kind = rng.choice(
            ["numeric", "REAL [0, 9]", "integer", "string", "{", "date 'dd.MM.yyyy HH'"]
        )
        if kind in ("{", "string"):
            values = rng.sample(WORDS, 3)
            spelt = {value: quoted(value, rng) for value in values}
        elif kind.startswith("date"):
            spelt = {dt.datetime(2024, 2, day, 9): f'"0{day}.02.2024 09"' for day in (1, 3)}
        else:
            spelt = {0: "0", -2.5: "-2.5", 1e-7: "1E-7"}
        defaults.append(next(iter(spelt)) if kind[0] not in "sd" else object())
        kind = "{" + joined(spelt.values()) + "}" if kind == "{" else kind
        lines += [
            line(rng.choice(["@attribute ", "@ATTRIBUTE\t"]), quoted(name, rng), " ", kind),
            "%",
        ]
        table[name] = rng.choices([*spelt, None], k=n_rows)
        written.append([spelt.get(value, "?") for value in table[name]])
    lines.append(line("@Data"))
    for row, cells in zip(
        zip(*written, strict=True), zip(*table.values(), strict=True), strict=True
    ):
        pairs = [f"{i} {token}" for i, token in enumerate(row) if cells[i] != defaults[i]]
        lines.append(line("{" + joined(pairs) + "}" if rng.random() < 0.3 else joined(row)))
    return lines, table


@pytest.mark.parametrize("seed", range(60))
def test_what_is_written_is_read(seed):
    lines, table = random_file(random.Random(seed))
    assert contents(arff(*lines).table) == table


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_file_is_read_or_refused_in_one_line(seed):
    rng = random.Random(seed)
    text, refusals = "\n".join(random_file(rng)[0]), []
    for _ in range(20):
        place = rng.randrange(len(text))
        try:
            arff(text[:place] + rng.choice("{}'\",%?\n\\@ 7") + text[place + rng.randrange(3) :])
        except ValueError as error:
            refusals.append(str(error))
    assert refusals and all("ARFF" in each or "no rows" in each for each in refusals)


def test_weights_are_counts():
    result = arff("@attribute Freq real", "@data", "2,{3}", "{0 9}, {0.5}", "4")
    assert contents(result.table) == {"Freq": [2, 9, 4], "Freq_2": [3, 0.5, 1]}
    assert result.table.attrs["count"] == "Freq_2"


def test_the_declared_date_format_is_followed():
    found = arff(
        '@attribute a date "MM.dd.yyyy"',
        "@attribute b date",
        "@data",
        "01.02.2024,2024-03-04T05:06:07",
    )
    assert contents(found.table) == {
        "a": [dt.datetime(2024, 1, 2)],
        "b": [dt.datetime(2024, 3, 4, 5, 6, 7)],
    }


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["@attribute a real", "@data", "1,2"], "line 4 has 2 value"),
        (["@attribute a real", "@data", "one"], "line 4 has 'one'"),
        (["@attribute a real", "@data", "{3 1}"], "line 4 has the index '3'"),
        (["@attribute a relational", "@data"], "line 2 has the type 'relational'"),
        (["@attribute a {x", "@data"], "line 2 has a { that is not closed"),
        (["@attribute 'a real"], "line 2 has a quote"),
        (["@attribute a real"], "no @data"),
    ],
)
def test_a_fault_is_named_with_its_line(lines, message):
    with pytest.raises(ValueError, match=message):
        arff(*lines)
