"""What a model knows about its columns and classes."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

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
    # Identifiers are set aside, and a model does not keep their values.
    ignored: bool = False
    # Dates that came with a time zone are held in UTC.
    utc: bool = False

    @property
    def is_category(self) -> bool:
        return self.kind == "category"

    @cached_property
    def codes(self) -> dict[Any, int]:
        return {value: code for code, value in enumerate(self.values)}


@dataclass(frozen=True, eq=False)
class Schema:
    """The columns and classes of a training table."""

    features: tuple[Feature, ...]
    classes: Array
    # Columns that came with names are matched by name, the others by position.
    named: bool
    target: str | None = None
    # How the training file was read, where that was unusual. Files to predict on follow it.
    gap_markers: tuple[str, ...] | None = None
    decimal_comma: bool = False

    @property
    def names(self) -> list[Hashable]:
        return [feature.name for feature in self.features]

    @property
    def ignored(self) -> list[Hashable]:
        return [feature.name for feature in self.features if feature.ignored]

    def for_model(self) -> "Schema":
        """The same, less the values of identifiers, which would give the training rows away."""
        features = (replace(each, values=()) if each.ignored else each for each in self.features)
        return replace(self, features=tuple(features))

    @cached_property
    def labels(self) -> list[Any]:
        """The classes as plain Python values."""
        return self.classes.tolist()
