"""Decides which column is the target, and which holds counts, where the user has not said."""

import re
from collections.abc import Hashable

import pandas as pd

from id3tree.cli import console
from id3tree.cli.options import ColumnOptions
from id3tree.data.frame import place_of
from id3tree.data.suspects import has_id_name

_COUNT_NAME = re.compile(
    "freq(uency)?|counts?|frecuencia|recuento|fr[eé]qu[eê]n(ce|cia|za|tie)|effectifs?|häufigkeit"
    "|anzahl|aantal|частота|频数|人数|度数",
    re.IGNORECASE,
)
# With a capital, Class is as often a school's or a ticket's.
_FIRST_IS_TARGET = re.compile("class|(?i:target|label)")
_OUTCOME = re.compile(
    "class|target|label|outcome|result|response|decision|y|surviv.*|passed", re.IGNORECASE
)
# So many different whole numbers, in under twice as many rows, are not classes.
MANY_NUMBERS = 7


def ends_with_counts(table: pd.DataFrame) -> bool:
    """Whether the last column is named like Freq or Count, and holds how often each row occurs."""
    name, last = str(table.columns[-1]), table.iloc[:, -1].dropna()
    if table.shape[1] < 2 or last.empty or last.dtype.kind not in "iuf":
        return False
    # dplyr's name could stand for anything, but its count() never repeats a row.
    is_named = _COUNT_NAME.fullmatch(name) or (
        name in ("n", "N") and table.shape[1] > 2 and not table.iloc[:, :-1].duplicated().any()
    )
    return bool(is_named and ((last >= 0) & (last % 1 == 0)).all())


def find_target(
    table: pd.DataFrame, columns: ColumnOptions, others: list[Hashable], declared: Hashable | None
) -> Hashable:
    """`others` are the columns that hold counts or are left out."""
    names = table.columns.tolist()
    if columns.target in others:
        raise ValueError(
            f"{columns.target!r} cannot be the target and also in --count or --ignore."
        )
    if columns.target is not None:
        return names[place_of(columns.target, names)]
    left = [name for name in names if name not in others]
    # A remark beside the table makes a column with no name and few values.
    while (
        left
        and re.match(r"Unnamed: |column\d", str(left[-1]))
        and table[left[-1]].isna().mean() > 0.5
    ):
        left.pop()
    if not left:
        raise ValueError("There is no column left to be the target.")
    first = next((name for name in left if not has_id_name(name)), left[0])
    if declared in left:
        console.note(f"The target is {declared!r}, as the file declares; --target chooses another.")
        return declared
    if _FIRST_IS_TARGET.fullmatch(str(first)) and not _OUTCOME.fullmatch(str(left[-1])):
        console.note(f"The target is {first!r}, by its name; --target chooses another.")
        return first
    _refuse_numbers(table[left[-1]].dropna())
    which = "the last column" if left[-1] == names[-1] else "the last column that is left"
    console.note(f"The target is {which}, {left[-1]!r}; --target chooses another.")
    return left[-1]


def _refuse_numbers(last: pd.Series) -> None:
    is_whole = last.dtype.kind in "iuf" and (last % 1 == 0).all()
    if is_whole and last.nunique() >= max(MANY_NUMBERS, len(last) / 2):
        raise ValueError(
            f"The last column, {last.name!r}, holds whole numbers that mostly differ, and so are "
            "unlikely to be classes. If they count the rows, name it in --count. Otherwise choose "
            "a --target."
        )
