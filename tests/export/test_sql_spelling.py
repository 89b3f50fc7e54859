"""The exports match text as `Feature.code_of` does."""

import numpy as np
import pandas as pd
import pytest
from sql_engines import assert_agree, each_learner, in_python, in_sqlite

import id3tree
from id3tree import ID3Classifier

SPELLINGS = [
    *("yes", "Yes", "yes ", "no", "NO", "Aa", "aa", "AA ", "a", "été", "Été", "ete", "é", "É"),
    *("Москва", "straße", "strasse", "ΟΔΟΣ", "σοφός", "İzmir", "izmir", "x*[é]?", "tab\t", "1.0"),
]


def respelt(values):
    ways = [str, str.upper, str.lower, str.title, " {}".format, "{}  ".format, "{}\xa0".format]
    return pd.DataFrame({"x": [*(way(value) for value in values for way in ways), None]})


def fitted(model, seed):
    rng = np.random.default_rng(seed)
    # A database may lower İ to a plain i, which matters only if training never saw that letter.
    values = list(dict.fromkeys([*rng.choice(SPELLINGS, 14, replace=False).tolist(), "İzmir"]))
    X = pd.DataFrame({"x": values * 8})
    return model.fit(X, rng.integers(4, size=len(values)).tolist() * 8)


@each_learner
@pytest.mark.parametrize("seed", range(4))
def test_random_spellings(model, seed):
    assert_agree(fitted(model, seed), respelt(SPELLINGS), [in_sqlite, in_python])


@each_learner
@pytest.mark.parametrize("seed", range(4))
def test_random_spellings_in_servers(server, model, seed):
    assert_agree(fitted(model, seed), respelt(SPELLINGS), [server])


@pytest.mark.parametrize("keep_case", [False, True])
def test_spellings_that_the_reader_merged(server, tmp_path, keep_case):
    values = ["Red", "Red", "RED", "red.", "Blue", "\tBlue", "café", "cafe\u0301", "Green"]
    path = tmp_path / "t.csv"
    path.write_text("x,y\n" + "".join(f"{v},{v.strip()[0].lower()}\n" for v in values), "utf-8")
    table = id3tree.read_table(path, keep_case=keep_case)
    model = ID3Classifier().fit(table[["x"]], table["y"])
    assert model.predict(pd.DataFrame({"x": ["red.", "cafe\u0301"]})).tolist() == ["r", "c"]
    assert_agree(model, respelt(values), [server, in_sqlite, in_python])
