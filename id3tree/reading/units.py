"""Units, currencies and percentages: a column has one, and new data must have the same."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from id3tree.data.notation import Notation
from id3tree.reading.cells import matches
from id3tree.reading.column import TextColumn
from id3tree.reading.numbers import CURRENCY, SPACE, are_codes, are_numbers
from id3tree.utils.arrays import Array

# 12 A, 12mm and 12K have units, but 12A is a seat.
_UNIT = rf"\d(?P<unit>(?:{SPACE}+[\pL°]|[\p{{Ll}}°])[\pL°/²³.]{{0,9}}|[KM])$"
# These multiply, so a bare number beside them is on another scale.
_MULTIPLIERS = "k|K|M|mn|bn|mio|Mio|thousand|million|billion"
_ZERO = r"[-+]?0+(?:[.,]0*)?"


def without_unit(column: TextColumn) -> TextColumn:
    """The column as bare numbers, if they all have the same unit or none. Otherwise, as it is."""
    endings = pc.unique(pc.extract_regex(column.values, _UNIT).flatten()[0].drop_null())
    units = pc.unique(pc.utf8_trim_whitespace(endings)).to_pylist() if len(endings) < 5 else []
    if len(units) != 1:
        return column
    ending = rf"{SPACE}*\Q{units[0]}\E\s*"
    bare = replace(column, cells=pc.replace_substring_regex(column.cells, rf"(\d){ending}$", r"\1"))
    if not are_numbers(bare).all() or are_codes(bare.values).any():
        return column
    if units[0] in _MULTIPLIERS.split("|"):
        _require_everywhere(column, f".*{ending}", units[0])
    if (note := f"read without the unit {units[0]!r}.") not in column.notes:
        column.notes.append(note)
    bare.note(unit=units[0], is_plain=False)
    return bare


def has_mixed_scales(column: TextColumn, is_number: Array) -> bool:
    """Whether all are numbers, and some are written like 31k."""
    is_scaled = matches(column.values, rf"{CURRENCY}?[\d.,]+{SPACE}*(?:{_MULTIPLIERS})")
    is_large = matches(column.values, r"\D*\d[\d.,]{3,}\D*")
    return bool((is_scaled | is_number).all() and is_scaled.any() and (is_number & is_large).any())


def note_sign(column: TextColumn) -> None:
    """Note a currency or % as the unit. Refuse two currencies, or 15% beside a bare 20."""
    signs = pc.extract_regex(column.values, f"(?P<sign>%|{CURRENCY})").flatten()[0]
    if not (found := pc.unique(signs.drop_null()).to_pylist()):
        return
    if "%" in found:
        _require_everywhere(column, ".*%.*", "%")
    elif len(found) > 1:
        raise column.error(
            np.asarray(pc.equal(signs, found[1]).fill_null(False)),
            "is not in {sign} like the amounts above it. Convert it, or name the column in "
            "{option.categorical}.",
            sign=found[0],
        )
    else:
        column.notes.append(f"read without the currency sign {found[0]!r}.")
    column.note(unit=found[0] + column.notation.unit)


def _require_everywhere(column: TextColumn, pattern: str, sign: str) -> None:
    if (is_bare := ~matches(column.values, f"{pattern}|{_ZERO}")).any():
        raise column.error(
            is_bare, "has no {sign} sign, unlike others. Write them all alike.", sign=sign
        )


def check_as_trained(column: TextColumn, trained: Notation, numbers: Array) -> None:
    """Refuse numbers that may be on another scale than those that the model learned."""
    if column.notation.unit != trained.unit and np.nan_to_num(numbers).any():
        problem = (
            "is not in {unit!r}, as the training data was."
            if trained.unit
            else "has a unit, and the training data had none."
        )
        remedy = (
            " Write it the same way, or name the column in {option.numeric} to take its numbers "
            "as they are."
        )
        raise column.error(~matches(column.values, _ZERO), problem + remedy, unit=trained.unit)
    if trained.guessed_point and (is_large := abs(numbers) >= 1000).any():
        raise column.error(
            np.arange(len(column.values)) == column.codes[is_large.argmax()],
            "is far above the training data, whose numbers like 1.250 were read with a decimal "
            "point. If those were thousands, fit again with {option.decimal} set to ','. If not, "
            "name the column in {option.numeric}.",
        )
