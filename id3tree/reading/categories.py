"""Text as categories, with the spellings of one value brought together."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from id3tree.data.frame import listed
from id3tree.data.schema import Feature
from id3tree.data.spelling import SHORTEST_WORD, spelling_key
from id3tree.reading.cells import Strings, as_text, matches, tidy
from id3tree.reading.column import TextColumn
from id3tree.reading.numbers import parse_numbers
from id3tree.reading.options import GAP_MARKERS
from id3tree.utils.arrays import Array
from id3tree.utils.messages import Message

# With more values than this, sorting them into a Categorical costs more than it saves.
MOST_CATEGORIES = 50_000


def as_typed(column: TextColumn) -> Any:
    """Categories exactly as the file spells them."""
    _note_spellings(column, column.values)
    return _categorical(column, column.values)


def merged(column: TextColumn) -> Any:
    """Categories in which each value has its commonest spelling."""
    values = column.values
    if not column.options.keep_case:
        values = _commonest(column, _keys(values))
        if respelt := np.flatnonzero(np.asarray(pc.not_equal(values, column.values))).tolist():
            pairs = [(column.values[i].as_py(), values[i].as_py()) for i in respelt[:99]]
            column.notes.append(
                _respelling(pairs, "read {shown}; {option.keep_case} keeps them apart.")
            )
        _note_codes_kept_apart(column, values)
    if words := sorted({gap for gap in column.gaps_found if gap.isalpha()}):
        column.notes.append(
            Message("read {words} as missing; {option.na} changes this.", words=listed(words))
        )
    if kept := values.filter(pc.is_in(values, pa.array(GAP_MARKERS, values.type))).to_pylist():
        column.notes.append(
            Message(
                "kept {words} as values, since {option.na} replaces the usual markers of "
                "missing values. It can list these too.",
                words=listed(dict.fromkeys(kept)),
            )
        )
    if (is_ditto := matches(values, '["〃”]')).any() and matches(values, r"\w\w.*").any():
        problem = (
            "looks like a ditto mark. Write the value out, or name the column in "
            "{option.categorical}."
        )
        raise column.error(is_ditto, problem)
    _note_spellings(column, values)
    categories = _categorical(column, values)
    if isinstance(categories, pd.Categorical) and len(categories.categories) <= 2:
        words = [value.lower() for value in categories.categories]
        if words in (["false"], ["true"], ["false", "true"], ["true", "false"]):
            column.note(is_plain=False, spellings=())
            flags = categories.rename_categories([word == "true" for word in words])
            return flags.reorder_categories(sorted(flags.categories))
    return categories


def as_in_model(column: TextColumn, feature: Feature) -> pd.Categorical:
    """The model's own value for each cell that spells one, and the other cells as they are."""
    texts, untrimmed = column.values.to_pylist(), column.untrimmed.to_pylist()
    spellings = [tidy(as_text(value)) for value in feature.values]
    exact = dict(zip(spellings, feature.values, strict=True))
    # Text follows the model's own rule. Version 1 models have none, and so follow the reader's.
    model_keys = _keys(pa.array(spellings, pa.string())).to_pylist()
    loose = {
        key: value
        for key, value in zip(model_keys, feature.values, strict=True)
        if not (isinstance(value, str) and (feature.notation or column.options.keep_case))
    }
    kinds = {type(value) for value in feature.values}
    if kinds == {bool}:
        loose = {"false": False, "true": True, "0": False, "1": True}
    numbers = parse_numbers(column) if kinds & {int, float} else np.full(len(texts), np.nan)

    results, respelt = [], []
    keys = _keys(column.values).to_pylist()
    for raw, text, key, number in zip(untrimmed, texts, keys, numbers.tolist(), strict=True):
        known = (code for each in (raw, text) if (code := feature.code_of(each)) is not None)
        if (code := next(known, None)) is not None:
            value = feature.values[code]
        elif text in exact or np.isnan(number):
            value = exact.get(text, loose.get(key, text))
        elif number in feature.codes:
            value = feature.values[feature.codes[number]]
        else:
            value = int(number) if int in kinds and number.is_integer() else number
        if isinstance(value, str) and tidy(value) != text:
            respelt.append((text, value))
        results.append(value)
    if respelt:
        column.notes.append(_respelling(respelt, "read {shown}."))
    codes, values = pd.factorize(pd.Series(results, dtype=object))
    return pd.Categorical.from_codes(column.spread(codes, -1), pd.Index(values.tolist()))


def _note_spellings(column: TextColumn, values: Strings) -> None:
    """Keep the merged spellings that `spelling_key` alone would not bring together."""
    keep_case, differs = column.options.keep_case, pc.not_equal(column.untrimmed, values)
    pairs = zip(
        *(each.filter(differs).to_pylist() for each in (column.untrimmed, values)), strict=True
    )
    key, found = partial(spelling_key, keep_case=keep_case), list(pairs)
    uses = Counter(map(key, pc.unique(values).to_pylist() if found else ()))
    odd = [
        (text, value) for text, value in found if key(text) != key(value) or uses[key(value)] > 1
    ]
    column.note(keep_case=keep_case, spellings=tuple(odd))


def _keys(values: Strings) -> Strings:
    """Equal for two spellings of a word: in another case or width, or with a full stop."""
    plain = values
    if not np.asarray(pc.string_is_ascii(values)).all():
        plain = pc.utf8_normalize(values, "NFKD")
    folded = pc.utf8_rtrim(pc.utf8_lower(plain), ".")
    # Measured on the value, since the key has its accents as separate characters.
    length = pc.utf8_length(pc.utf8_rtrim(values, "."))
    is_word = pc.or_(pc.greater_equal(length, SHORTEST_WORD), pc.equal(folded, "no"))
    return pc.if_else(is_word, folded, values)


def _commonest(column: TextColumn, keys: Strings) -> Strings:
    groups = pc.dictionary_encode(keys)
    if len(groups.dictionary) == len(keys):
        return column.values
    group_of: Array = np.asarray(groups.indices)
    by_count = np.argsort(-column.counts, kind="stable")
    _, firsts = np.unique(group_of[by_count], return_index=True)
    return column.values.take(by_count[firsts][group_of])


def _respelling(pairs: list[tuple[str, str]], template: str) -> str:
    pairs = list(dict.fromkeys(pairs))
    shown = ", ".join(f"{old!r} as {new!r}" for old, new in pairs[:3])
    shown += " and so on" if len(pairs) > 3 else ""
    return Message(template, shown=shown)


def _note_codes_kept_apart(column: TextColumn, values: Strings) -> None:
    alike: dict[str, list[str]] = {}
    is_short = pc.less(pc.utf8_length(values), SHORTEST_WORD)
    for code in pc.unique(values.filter(is_short)).to_pylist():
        alike.setdefault(code.lower(), []).append(code)
    if apart := [code for codes in alike.values() if len(codes) > 1 for code in codes]:
        column.notes.append(f"kept {listed(apart)} apart, as case can matter in short codes.")


def _categorical(column: TextColumn, values: Strings) -> Any:
    if len(values) > MOST_CATEGORIES:
        return pd.arrays.ArrowStringArray(
            values.take(pa.array(column.codes, mask=column.codes < 0))
        )
    categories = pc.unique(values).sort()
    codes = column.spread(np.asarray(pc.index_in(values, categories)), -1)
    return pd.Categorical.from_codes(codes, categories.to_pylist())
