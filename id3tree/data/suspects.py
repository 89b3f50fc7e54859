"""Spots the columns that would win the root and predict nothing."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np

from id3tree.data.frame import listed
from id3tree.utils.arrays import Array, Floats
from id3tree.utils.messages import Message

FEWEST_ROWS = 10
NEARLY_ALL = 0.9
MANY_VALUES = 20

# A week's number or an atomic number measures something. The number of one of these does not.
_NUMBERED = (
    "row|record|case|serial|reference|ref|account|order|invoice|ticket|transaction|policy|claim"
    "|passenger|customer|client|user|member|patient|employee|student|person|subject|sample"
)
# Id, PassengerId, user_id, Order #, Unnamed: 0, index and the like, but not paid or humid.
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uid|uuid|rowid|idx)($|[\W_]))|[a-z0-9]I[dD]$|^I[dD][A-Z][a-z]"
    r"|(?i:^(unnamed: ?\d+|index|level_0|#|no\.?)$)"
    r"|(?i:^(row|record|case|serial)[\W_]?(names?)?$)"
    rf"|(?i:^({_NUMBERED})[\W_]?(id|no\.?|nr\.?|num|number|#)$)"
)
# A leading zero marks a code, such as 01234.
_NUMBER = re.compile(r"\s*[-+]?(?!0\d)(\d[\d,]*\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")


def has_id_name(name: Hashable) -> bool:
    return isinstance(name, str) and _ID_NAME.search(name.strip()) is not None


def are_serial_numbers(numbers: Array, weights: Floats) -> bool:
    """Whether these are whole numbers, all different. A whole weight above 1 repeats its row."""
    repeats = weights.max() > 1 and (weights % 1 == 0).all()
    if len(numbers) < FEWEST_ROWS or repeats:
        return False
    known = np.sort(numbers[numbers == numbers])
    whole = len(known) >= NEARLY_ALL * len(numbers) and (known == np.floor(known)).all()
    return bool(whole and (known[1:] != known[:-1]).all())


def are_names(codes: Array, values: list[Any], weights: Floats) -> bool:
    """Whether this is text in which nearly every row has a value of its own."""
    if len(codes) < FEWEST_ROWS or len(values) < NEARLY_ALL * FEWEST_ROWS:
        return False
    known = codes < len(values)
    if len(values) < NEARLY_ALL * np.count_nonzero(known):
        return False
    rows = np.bincount(codes[known], np.maximum(weights[known], 1))
    is_text = any(isinstance(value, str) for value in values)
    return is_text and bool(np.count_nonzero(rows == 1) >= NEARLY_ALL * rows.sum())


def refuse_numbers_as_text(name: Hashable, values: list[Any]) -> None:
    """One stray word makes a column of numbers text, and then each number is a branch."""
    if len(values) <= MANY_VALUES:
        return
    strays = []
    for value in values:
        if not _NUMBER.fullmatch(str(value)):
            strays.append(value)
            if len(strays) > (1 - NEARLY_ALL) * len(values):
                return
    cause = (
        "Column {name!r} holds numbers, apart from {strays}."
        if strays
        else "Column {name!r} holds numbers stored as text."
    )
    remedy = " Convert it, or name it in {option.categorical_features} if its values are codes."
    hint = "pd.to_numeric(column, errors='coerce') converts it."
    raise ValueError(Message(cause + remedy, hint, name=name, strays=listed(strays)))
