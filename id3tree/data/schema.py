"""What a model knows about its columns and classes."""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from id3tree.data.notation import FileLayout, Notation
from id3tree.data.spelling import spelling_key
from id3tree.utils.arrays import Array

Kind = Literal["number", "date", "category"]


@dataclass(frozen=True)
class Feature:
    """One column. A category is coded by its place in `values`, a date in microseconds."""

    name: Hashable
    kind: Kind
    values: tuple[Any, ...] = ()
    ordered: bool = False
    has_missing: bool = False
    # Identifiers are set aside.
    ignored: bool = False
    # Dates that came with a time zone are held in UTC.
    utc: bool = False
    # Whether it is numbers that are all 0 or 1.
    binary: bool = False
    missing_share: float = 0.0
    # How training wrote it. A version 1 model does not know, and matches text exactly.
    notation: Notation | None = None

    @property
    def is_category(self) -> bool:
        return self.kind == "category"

    @cached_property
    def codes(self) -> dict[Any, int]:
        return {value: code for code, value in enumerate(self.values)}

    @cached_property
    def exact_codes(self) -> dict[Any, int]:
        """Those of the values, and of the further spellings that training merged into them."""
        merged = self.notation.spellings if self.notation else ()
        return {
            text: self.codes[value] for text, value in merged if value in self.codes
        } | self.codes

    @cached_property
    def loose_codes(self) -> dict[str, int]:
        """By `spelling_key`, for the text that training did not tell from other spellings."""
        if self.notation is None:
            return {}
        texts = [value for value in self.values if isinstance(value, str)]
        keys = [spelling_key(text, self.notation.keep_case) for text in texts]
        uses = Counter(keys)
        return {
            key: self.codes[text] for key, text in zip(keys, texts, strict=True) if uses[key] == 1
        }

    def code_of(self, value: Any) -> int | None:
        """The code of the value that this is or spells, or None if it is new."""
        code = self.exact_codes.get(value)
        if code is None and isinstance(value, str) and self.notation:
            return self.loose_codes.get(spelling_key(value, self.notation.keep_case))
        return code

    def without_values(self) -> "Feature":
        notation = self.notation
        if notation and notation.spellings:
            notation = replace(notation, spellings=())
        return replace(self, values=(), notation=notation)


@dataclass(frozen=True, eq=False)
class Schema:
    """The columns and classes of a training table."""

    features: tuple[Feature, ...]
    classes: Array
    # Columns that came with names are matched by name, the others by position.
    named: bool
    target: str | None = None
    layout: FileLayout = field(default_factory=FileLayout)

    @property
    def names(self) -> list[Hashable]:
        return [feature.name for feature in self.features]

    @property
    def ignored(self) -> list[Hashable]:
        return [feature.name for feature in self.features if feature.ignored]

    def keeping_values_of(self, places: Collection[int]) -> "Schema":
        """The same, less the other columns' values, which could give the training rows away."""
        kept = set(places)
        features = (
            f if i in kept or not f.values else f.without_values()
            for i, f in enumerate(self.features)
        )
        return replace(self, features=tuple(features))

    @cached_property
    def labels(self) -> list[Any]:
        """The classes as plain Python values."""
        return self.classes.tolist()
