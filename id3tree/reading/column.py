"""A column of text on its way to a type, held as its distinct values."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3tree.data.notation import Notation
from id3tree.reading.cells import Strings, tidy
from id3tree.reading.options import Options
from id3tree.utils.arrays import Array
from id3tree.utils.messages import Message


@dataclass(frozen=True)
class Marks:
    """What the rest of the file says about a column like 1.234 or 1,234, which reads two ways."""

    decimal: str | None
    point_is_decimal: bool


@dataclass
class TextColumn:
    """The work is done once for each of `values`, and `codes` spreads it over the rows."""

    name: Hashable
    cells: Strings
    gap_markers: list[str]
    marks: Marks
    options: Options
    locate: Callable[[int], str]
    notes: list[str] = field(default_factory=list)
    # How this column turns out to be written, and how a model's training data was.
    notation: Notation = field(default_factory=Notation)
    trained: Notation | None = None

    def note(self, **found: Any) -> None:
        self.notation = replace(self.notation, **found)

    @cached_property
    def _encoded(self) -> tuple[Strings, Array, list[str], Strings]:
        encoded = pc.dictionary_encode(self.cells.cast(pa.large_string())).combine_chunks()
        values = pc.utf8_trim_whitespace(encoded.dictionary)
        if not np.asarray(pc.string_is_ascii(values)).all():
            values = pa.array([tidy(value) for value in values.to_pylist()], values.type)
        is_gap = np.asarray(pc.is_in(values, pa.array(self.gap_markers, values.type)))
        # The last entry serves the cells that are null already.
        places = np.append(np.where(is_gap, -1, np.cumsum(~is_gap) - 1), -1).astype(np.int32)
        codes = places[np.asarray(encoded.indices.fill_null(-1))]
        gaps = values.filter(is_gap).to_pylist()
        self.note(has_markers=any(gaps))
        return values.filter(~is_gap), codes, gaps, encoded.dictionary.filter(~is_gap)

    @property
    def values(self) -> Strings:
        """The trimmed values in order of appearance. Two may have become equal by trimming."""
        return self._encoded[0]

    @property
    def codes(self) -> Array:
        """Each row's place in `values`, or -1 for a gap."""
        return self._encoded[1]

    @property
    def gaps_found(self) -> list[str]:
        return self._encoded[2]

    @property
    def untrimmed(self) -> Strings:
        """Each of `values` as the file has it."""
        return self._encoded[3]

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def spread(self, results: Array, gap: Any) -> Array:
        """From a result for each value to a result for each row."""
        return np.append(results, np.array(gap, dtype=results.dtype))[self.codes]

    def error(self, guilty: Array, problem: str, **values: Any) -> ValueError:
        """An error that names the first cell among the `guilty` values. `problem` is a template."""
        place = int(np.argmax(guilty))
        where = self.locate(int(np.argmax(self.codes == place)))
        value = self.values[place].as_py()
        shown = value if len(value) <= 40 else value[:40] + "..."
        return ValueError(
            Message(
                "Column {name!r}, {where}: {cell!r} " + problem,
                name=self.name,
                where=where,
                cell=shown,
                **values,
            )
        )
