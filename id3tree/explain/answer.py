"""Reads a student's answer: an outline, and lines such as `gain(outlook) = 0.246` within it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

import numpy as np

from id3tree.data.frame import listed, place_of
from id3tree.data.table import Table
from id3tree.learners.thresholds import midpoint
from id3tree.text.read_outline import indent_of, read_outline
from id3tree.text.spellings import Spellings
from id3tree.tree.outline import Step, located
from id3tree.utils.language import tr

_FIGURE = r"[-−]?\d*[.,]?\d+(?:e-?\d+)?"
# A measure, what it is of, any working, the figure, and perhaps a remark such as "(best)".
_WORKING = re.compile(
    rf"(?P<measure>[^\W\d][\w ]*?)\s*(?:\((?P<of>(?:[^()]|\([^()]*\))*)\))?\s*[=≈:](?:.*[=≈])?\s*"
    rf"(?P<figure>{_FIGURE})(?: bits?)?[.;,]?(?:\s+[^\w\s+×/−-][^\d=]*)?"
)
_NEXT_WORKING = re.compile(r"(?<=\d)(?: bits?)?[;,]?\s+(?=[^\W\d][\w ]*\([^()]*\)\s*[=≈])")
# Mitchell's S, or Han's D, with perhaps the value that picks its rows: S_sunny, Ssunny.
_SUBSET = re.compile(r"[SD](?:_?\{?(?P<value>.+?)\}?)?")
_NUMBERING = re.compile(r"^(\s*)\d\d?[.)] ")
_NOT_THE_ANSWER = re.compile(r"```|# |(name|student|nombre)\s*:", re.IGNORECASE)


class Claim(NamedTuple):
    """A figure as the student wrote it. With no `feature`, it is the node's entropy."""

    feature: int | None
    figure: Decimal
    is_ratio: bool = False


class Answer:
    def __init__(self, text: str | None, gains: Mapping[Any, Any] | None, table: Table) -> None:
        if not isinstance(text, str | None):
            raise ValueError(f"`tree` must be an outline, as text; got {type(text).__name__}.")
        if not isinstance(gains, Mapping | None):
            raise ValueError("`gains` must be a dict by column, as in {'outlook': 0.246}.")
        self._table, self._names = table, Spellings(table.schema.names)
        # By the line of the branch that leads to the node, which is 0 for the root.
        self.claims: dict[int, list[Claim]] = {}
        # The lines of other working, which is not marked.
        self.unmarked: list[int] = []

        lines = unicodedata.normalize("NFC", text or "").expandtabs(4).split("\n")
        workings = list(self._take_out_workings(lines))
        self.root = self._outline("\n".join(lines))
        self.has_tree = self.root.is_leaf or self.root.feature is not None
        for number, owner, working in workings:
            try:
                self._add_working(number, owner, working)
            except ValueError as error:
                raise ValueError(located(number, str(error))) from None
        self._add_gains(gains or {}, self.root)
        if not (self.has_tree or self.claims):
            raise ValueError("The answer has neither a tree nor any gains.")

    def class_of(self, step: Step) -> int | None:
        """The class that a leaf names, perhaps by its initial, or among marks and counts."""
        schema = self._table.schema
        label = re.sub(r"\s+[(\[].*", "", step.answer).rpartition("=")[2].strip(" .,;!*_`\"'")
        classes = Spellings(schema.labels)
        for written in (step.answer, step.answer.split("  (")[0], label):
            if (place := classes.find(written)) is not None:
                return place
        return Spellings([str(each)[:1] for each in schema.labels]).find(label)

    def unknown_class(self, step: Step) -> ValueError:
        return step.fault(
            f"{step.answer!r} is none of the classes, {listed(self._table.schema.labels)}."
        )

    def _outline(self, text: str) -> Step:
        def just_below(feature: int, bound: float) -> float:
            values = self._table.values(feature)
            return midpoint(float(np.max(values, where=values < bound, initial=-np.inf)), bound)

        return read_outline(text, self._table.schema, just_below)

    def _take_out_workings(self, lines: list[str]) -> Iterator[tuple[int, int, re.Match[str]]]:
        """Leaves only the outline. Gives each working's line, and that of the branch above it."""
        above: list[tuple[int, int]] = []
        for number, given in enumerate(lines, 1):
            line = lines[number - 1] = (
                given if self._opens_with_a_column(given) else _NUMBERING.sub(r"\1", given)
            )
            indent, text = indent_of(line), line[indent_of(line) :].strip()
            found = [_WORKING.fullmatch(part) for part in _NEXT_WORKING.split(text)]
            if text and (
                self._opens_with_a_column(text) or not (all(found) or _NOT_THE_ANSWER.match(text))
            ):
                above.append((indent, number))
                continue
            lines[number - 1] = ""
            owner = next((n for depth, n in reversed(above) if depth < indent), 0)
            yield from (
                (number, owner, each) for each in found if each and not _NOT_THE_ANSWER.match(text)
            )

    def _opens_with_a_column(self, text: str) -> bool:
        return self._names.longest(text.strip(), re.compile(r"\s*[=<>≤≥≠!]"))[0] is not None

    def _add_working(self, number: int, owner: int, working: re.Match[str]) -> None:
        measure, of = (
            working["measure"].casefold().replace("_", "").replace(" ", ""),
            working["of"] or "S",
        )
        ratios, gains = (
            ("gainratio", "gr", tr("gain ratio")),
            ("gain", "ig", "infogain", "informationgain", "ginigain", tr("gain")),
        )
        is_ratio, is_gain = (
            measure in [each.replace(" ", "") for each in names] for names in (ratios, gains)
        )
        feature, subset = None, of
        if (is_gain or is_ratio) and not re.search("[<>≤≥]", of):
            subset, _, name = (
                ("S", "", of) if self._names.find(of) is not None else of.rpartition(",")
            )
            feature, subset = self._column(name), subset.strip() or "S"
        elif measure not in ("h", "e", "entropy", "info", tr("entropy")):
            if not working["of"] and measure not in ("gini", "error"):
                self._column(working["measure"])  # It is more likely a misspelt branch.
            subset = ""
        if (line := self._line_of(subset, owner)) is None:
            self.unmarked.append(number)
        else:
            self.claims.setdefault(line, []).append(
                Claim(feature, _figure(working["figure"]), is_ratio)
            )

    def _line_of(self, subset: str, owner: int) -> int | None:
        """The branch that a name such as S_sunny stands for, if just one branch has that value."""
        named, features = _SUBSET.fullmatch(subset), self._table.schema.features
        if (named and not named["value"]) or subset == self._table.schema.target:
            return owner
        steps, lines = [self.root], []
        for step in steps:
            steps += step.branches
            values = Spellings(features[step.feature or 0].values if step.branches else ())
            codes = [[values.find(each)] for each in (subset, named["value"] if named else "")]
            lines += [each.line for each in step.branches if each.codes in codes]
        return lines[0] if len(lines) == 1 else None

    def _add_gains(self, gains: Mapping[Any, Any], step: Step) -> None:
        """A dict among the gains is for the node under the branch that is its key."""
        for key, given in gains.items():
            if not isinstance(given, Mapping):
                self.claims.setdefault(step.line, []).append(
                    Claim(self._column(key), _figure(given))
                )
                continue
            named = self._outline(str(key))
            if len(named.branches) != 1:
                raise ValueError(f"In `gains`, {key!r} must be a branch, like 'outlook = sunny'.")
            branch = step.branch_like(named, named.branches[0])
            if branch is None and (self.has_tree or step.feature not in (None, named.feature)):
                raise ValueError(f"`gains` has the branch {key!r}, which the answer's tree lacks.")
            if branch is None:
                # With no tree there are no lines, so each such branch gets a number below zero.
                step.feature, step.threshold, branch = (
                    named.feature,
                    named.threshold,
                    named.branches[0],
                )
                branch.line = min([0, *self.claims]) - 1
                self.claims[branch.line] = []
                step.branches.append(branch)
            self._add_gains(given, branch)

    def _column(self, name: Any) -> int:
        place = self._names.find(str(name).strip())
        return place_of(name, self._table.schema.names) if place is None else place


def _figure(given: Any) -> Decimal:
    """A gain is never in the thousands, so a comma can only be a decimal mark."""
    try:
        figure = Decimal(str(given).replace(",", ".").replace("−", "-").removesuffix(".0"))
    except InvalidOperation:
        figure = Decimal("nan")
    if not figure.is_finite():
        raise ValueError(f"{given!r} is not a number.")
    return figure
