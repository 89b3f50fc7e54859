"""What the caller can tell the reader, instead of letting it decide."""

from collections.abc import Sequence
from dataclasses import dataclass

from id3tree.data.schema import Schema
from id3tree.utils.checks import check_choice, check_whole
from id3tree.utils.messages import Message

# `None` and `null` are absent on purpose: they are real answers in many tables.
GAP_MARKERS = (
    *("?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "<NA>"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
)
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Options:
    """The options of `read_table`. None leaves a decision to the reader."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    sheet: str | int | None = None
    na: Sequence[str] | None = None
    keep_case: bool = False
    categorical: Sequence[str] = ()
    numeric: Sequence[str] = ()
    day_first: bool | None = None
    # The schema of the model that the file is for.
    like: Schema | None = None

    def __post_init__(self) -> None:
        for name in ("na", "categorical", "numeric"):
            if isinstance(getattr(self, name), str):
                object.__setattr__(self, name, (getattr(self, name),))
        if self.separator is not None:
            separator = SEPARATOR_NAMES.get(self.separator, self.separator)
            if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
                template = "{option.separator} takes one character or 'tab', not {given!r}."
                raise ValueError(Message(template, given=separator))
            object.__setattr__(self, "separator", separator)
        if self.decimal is not None:
            check_choice("decimal", self.decimal, ".", ",")
        check_whole("header", self.header, least=0)

    @property
    def gap_markers(self) -> list[str]:
        return ["", *(str(each).strip() for each in (GAP_MARKERS if self.na is None else self.na))]
