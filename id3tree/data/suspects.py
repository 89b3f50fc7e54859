"""Spots the columns that would win the root and predict nothing: row labels and identifiers."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from id3tree.data.frame import listed
from id3tree.data.schema import Feature
from id3tree.utils.arrays import Array, Floats
from id3tree.utils.messages import Message

# The fewest rows on which to go by a column's name, by its being first, and by its text alone.
FEWEST_BY_NAME, FEWEST_BY_PLACE, FEWEST_BY_TEXT = 4, 6, 10
NEARLY_ALL = 0.9
MANY_VALUES = 20
# A run of whole numbers may have gaps from the first of these lengths, and may start anywhere from
# the second. A shorter one could be ages or years.
LONG_RUN, VERY_LONG_RUN = 30, 150
STARTS = (0, 1, 101, 1001, 10001)

# A week's number or an atomic number measures something. The number of one of these does not.
_NUMBERED = (
    "row|record|case|serial|reference|ref|account|order|invoice|ticket|transaction|policy|claim"
    "|passenger|customer|client|user|member|patient|employee|student|person|subject|sample"
    "|example|instance|observation|obs|s|sl|sr|roll"
)
# Id, PassengerId, user_id, Order #, Unnamed: 0, index and the like, but not paid or humid.
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uid|uuid|rowid|idx)($|[\W_]))|[a-z0-9]I[dD]$|^I[dD][A-Z][a-z]"
    r"|(?i:^(unnamed: ?\d+|index|level_0|#|n[or]\.?|n[º°]|№|[rt]id|编号|序号|編號|番号|번호)$)"
    r"|(?i:^(row|record|case|serial|example|instance)[\W_]?(names?)?$)"
    rf"|(?i:^({_NUMBERED})[\W_]{{0,2}}(id|no\.?|nr\.?|num|number|#)$)"
)
# A leading zero marks a code, such as 01234.
_NUMBER = re.compile(r"\s*[-+]?(?!0\d)(\d[\d,]*\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")


@lru_cache(1 << 12)
def has_id_name(name: Hashable) -> bool:
    return isinstance(name, str) and _ID_NAME.search(name.strip()) is not None


def find_identifiers(
    features: Sequence[Feature], columns: Sequence[Array], weights: Floats, named: bool
) -> set[int]:
    """The places of the columns that name rows. The order of the rows makes no difference."""
    # Whole weights are counts, which repeat their rows. Other weights repeat nothing.
    is_counts = weights.strides != (0,) and weights.max() > 1 and (weights % 1 == 0).all()
    copies = weights if is_counts else np.broadcast_to(1.0, len(weights))
    found = {i for i, each in enumerate(features) if _is_identifier(each, columns[i], copies)}
    usable = [i for i in range(len(features)) if i not in found]
    # A table's own row labels come first, or after those that a program added.
    while (
        named and len(usable) > 1 and _labels_rows(features[usable[0]], columns[usable[0]], copies)
    ):
        found.add(usable.pop(0))
    return found


def _is_identifier(feature: Feature, column: Array, copies: Floats) -> bool:
    by_name, n_values = has_id_name(feature.name), len(feature.values)
    if feature.kind == "number" and by_name:
        known = column == column
        if known.mean() < NEARLY_ALL or (column[known] % 1 != 0).any():
            return False
        n_values = len(np.unique(column[known]))
    elif feature.is_category and (
        by_name or (n_values >= FEWEST_BY_TEXT - 1 and _has_text(feature))
    ):
        known = column < n_values
    else:
        return False
    n_rows = copies[known].sum()
    if n_values > MANY_VALUES:
        return bool(n_rows < 2 * n_values)
    if by_name:
        return bool(n_values >= FEWEST_BY_NAME and n_rows <= n_values + 1)
    alone = np.count_nonzero(np.bincount(column[known], copies[known]) == 1)
    return bool(copies.sum() >= FEWEST_BY_TEXT and alone >= NEARLY_ALL * n_rows)


def _labels_rows(feature: Feature, column: Array, copies: Floats) -> bool:
    """Whether it is text that is different in each row, or numbers that count the rows."""
    n_rows = len(column)
    if n_rows < FEWEST_BY_PLACE or feature.has_missing or feature.kind == "date":
        return False
    if feature.is_category:
        return len(feature.values) == copies.sum() and _has_text(feature) and not feature.ordered
    head = column[:100]
    if (head % 1 != 0).any() or len({*head.tolist()}) < NEARLY_ALL * len(head):
        return False
    numbers = np.unique(column)
    if (numbers % 1 != 0).any() or copies.sum() > len(numbers) + n_rows // LONG_RUN:
        return False
    low, span = float(numbers[0]), float(numbers[-1]) - float(numbers[0]) + 1
    if n_rows >= LONG_RUN:
        # Rows may have been left out, or held back for testing.
        is_near_start = any(0 <= low - start < 10 for start in STARTS)
        return span <= 2 * n_rows and (is_near_start or n_rows >= VERY_LONG_RUN)
    return low in STARTS and span <= n_rows + n_rows // FEWEST_BY_TEXT


def _has_text(feature: Feature) -> bool:
    return any(isinstance(value, str) for value in feature.values)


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
