"""Reads an outline: one line for each branch, indented under the branch that leads to it.

Names and values may hold any characters, so they are found by looking up the table's own.
"""

import math
import re
from collections.abc import Callable
from functools import cache
from typing import Any

import pandas as pd

from id3tree.data.frame import place_of
from id3tree.data.schema import Feature, Schema
from id3tree.text.spellings import Spellings
from id3tree.tree.outline import Step
from id3tree.utils.language import current, tr

ROOT = "all rows"
_MARGIN = re.compile(r"[\s|│├└─╌•]*((?<![─╌] )[-*]+ )?")
_WEKA_FRAME = re.compile(r"J48 (un)?pruned tree$|Id3$|-{3,}$|Number of Leaves|Size of the tree")
# What `to_text` prints after a branch. Only a node with a test has more after its id.
_PRINTED = re.compile(r"  \(.*\)  \[\d+\](  .+)?$")
_ANSWER = re.compile(r"\s*(?: \(\+ [^()]*\))?\s*(?:(:(?!\d\d)|[→⇒]|-+>|=>).*)?$")
THE_REST = re.compile(r"other|[\d,]+ more|one of [\d,]+ rare values?", re.IGNORECASE)


class _Keywords:
    """An outline's own words. It may have them in English, or in the language that is spoken."""

    def __init__(self) -> None:
        def either(english: str, own: str) -> str:
            return f"(?:{english}|{re.escape(own.strip())})"

        or_, self.missing = either("or", tr("or")), {"missing", tr("missing")}
        is_missing = either("is missing", tr("{name} is missing", name=""))
        is_known = either("is not missing|is known", tr("{name} is not missing", name=""))
        self.root = re.compile(rf"{either(ROOT, tr('all rows'))}(?=$|:| →|  \()")
        self.operator = re.compile(
            rf"\s*(<=|>=|==|!=|[≤≥≠<>=])\s*|\s+({is_known})|\s+({is_missing})|\s*\??$"
        )
        self.separator = re.compile(rf"\s*,\s*(?:{or_}\s+)?|\s+{or_}\s+")
        self.value_end = re.compile(f"{self.separator.pattern}|{_ANSWER.pattern}")
        self.bound_end = re.compile(
            rf"( {or_} {either('missing', tr('missing'))})?(?={_ANSWER.pattern})"
        )
        self.the_rest = re.compile(either(THE_REST.pattern, tr("other")), re.IGNORECASE)


# From a column and the number after a < sign, to the threshold that takes the same rows with ≤.
JustBelow = Callable[[int, float], float]


def read_outline(text: str, schema: Schema, just_below: JustBelow | None = None) -> Step:
    """The root of the outline. A tree tests only ≤, so < and ≥ need `just_below`."""
    lines = list(enumerate(text.expandtabs(4).split("\n"), 1))
    lines = [(n, line.rstrip()) for n, line in lines if not _WEKA_FRAME.match(line.strip())]
    while lines and not lines[0][1]:
        del lines[0]
    root, first = Step(), lines[0][1].strip() if lines else ""
    keywords = _Keywords()
    is_printout = bool(keywords.root.match(first))
    if is_printout or first.startswith(":"):
        _read_answer(first, keywords.root.sub("", first, count=1), root)
        # A printed tree's footnotes follow an empty line.
        lines = lines[1 : next((i for i, (_, line) in enumerate(lines) if not line), None)]

    reader, path = _Reader(schema, keywords, is_printout, just_below), [(-1, root)]
    for number, line in filter(lambda each: each[1], lines):
        indent = indent_of(line)
        closed = None
        while path[-1][0] >= indent:
            closed, _ = path.pop()
        step = Step(line=number)
        if closed not in (None, indent):
            raise step.fault("its indent matches no line above it.")
        if reader.read(line[indent:], step, path[-1][1]):
            path.append((indent, step))
    return root


def indent_of(line: str) -> int:
    return len(line) - len(_MARGIN.sub("", line, count=1))


def as_threshold(given: Any, feature: Feature) -> float:
    """A number, or a date in microseconds."""
    if current().decimal != "." and re.fullmatch(r"[1-9]\d?\d?\.\d{3}", str(given).strip()):
        raise ValueError(
            f"The point in {given} could mark thousands. Leave it out, or use a comma."
        )
    try:
        if feature.kind == "date":
            threshold = float(pd.Timestamp(given).as_unit("us").to_datetime64().astype("int64"))
        else:
            threshold = float(str(given).replace("−", "-").replace(current().decimal, "."))
        if math.isfinite(threshold) and not pd.isna(given) and abs(threshold) != 2**63:
            return threshold
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{feature.name!r} holds {feature.kind}s, and {given!r} is not one.")


def _read_answer(line: str, tail: str, step: Step) -> None:
    answer, printed = _ANSWER.match(tail), _PRINTED.search(line)
    if not (answer or printed):
        raise ValueError(f"{tail.strip()!r} is not understood. An answer follows a colon.")
    step.answer = tail[answer.end(1) :].strip() if answer and answer[1] else ""
    # A bare colon only introduces the lines below.
    step.is_leaf = not printed[1] if printed else bool(step.answer)


class _Reader:
    def __init__(
        self, schema: Schema, keywords: _Keywords, is_printout: bool, just_below: JustBelow | None
    ) -> None:
        self.just_below = just_below
        self.schema, self.keywords, self.is_printout = schema, keywords, is_printout
        self.names = Spellings(schema.names)
        self.values = cache(lambda place: Spellings(schema.features[place].values))

    def read(self, line: str, step: Step, parent: Step) -> bool:
        """Add the line to its parent. Returns whether it is a branch, and not just a column."""
        try:
            return self._read(line, step, parent)
        except ValueError as error:
            raise step.fault(str(error)) from None

    def _read(self, line: str, step: Step, parent: Step) -> bool:
        text = _PRINTED.sub("", line)
        place, end = self.names.longest(text, self.keywords.operator)
        if place is None:
            place = place_of(text[:end].strip("\"'"), self.schema.names)
        feature, operator = self.schema.features[place], self.keywords.operator.match(text, end)
        sign = operator and (operator[1] or operator[2] or operator[3])
        if parent.is_leaf:
            raise ValueError("it lies under a branch that has an answer.")
        if parent.feature is not None and not (sign and parent.branches):
            raise ValueError("a column's name alone must be the only line under its branch.")
        if parent.feature not in (None, place):
            other = self.schema.names[parent.feature or 0]
            raise ValueError(f"it tests {feature.name!r}, and the line beside it tests {other!r}.")
        parent.feature, parent.test_line = place, parent.test_line or step.line
        if not (operator and sign):
            return False

        tail = text[operator.end() :]
        if operator[3]:
            step.takes_missing = True
        elif operator[2]:
            step.takes_the_rest = True
        elif feature.is_category:
            tail = self._values(place, sign, tail, step)
        else:
            tail = self._bound(feature, sign, tail, step, parent)
        _read_answer(line, tail, step)
        parent.branches.append(step)
        return True

    def _values(self, place: int, sign: str, text: str, step: Step) -> str:
        """Returns what follows them."""
        feature = self.schema.features[place]
        if sign not in ("=", "==", "!=", "≠"):
            raise ValueError(f"{feature.name!r} holds categories. Write = and one or more values.")
        if not text:
            raise ValueError("it has no value.")
        while True:
            code, end = self.values(place).longest(text, self.keywords.value_end)
            word = text[:end]
            if (rest := self.keywords.the_rest.match(text)) and rest.end() > end and code is None:
                word, end = rest[0], rest.end()
            # A printout quotes a value that looks like one of its own words. Others need not.
            is_own_word = code is None or self.is_printout
            if is_own_word and word in self.keywords.missing:
                step.takes_missing = True
            elif sign in ("!=", "≠") or (is_own_word and self.keywords.the_rest.fullmatch(word)):
                step.takes_the_rest = True
            elif code is None:
                step.absent.append(word.strip("\"'"))
            else:
                step.codes.append(code)
            if not (separator := self.keywords.separator.match(text, end)):
                return text[end:]
            text = text[separator.end() :]

    def _bound(self, feature: Feature, sign: str, text: str, step: Step, parent: Step) -> str:
        """Returns what follows it."""
        found = self.keywords.bound_end.search(text)
        assert found is not None
        step.takes_missing, threshold = bool(found[1]), as_threshold(text[: found.start()], feature)
        if feature.binary and sign in ("=", "==") and threshold in (0, 1):
            step.side, threshold = int(threshold), 0.5
        elif sign in ("≤", "<=", ">"):
            step.side = int(sign == ">")
        elif sign in ("<", "≥", ">=") and self.just_below:
            step.side, threshold = int(sign != "<"), self.just_below(parent.feature or 0, threshold)
        else:
            raise ValueError(f"{feature.name!r} holds {feature.kind}s, which take <= and >.")
        if parent.threshold not in (None, threshold):
            raise ValueError("it has another threshold than the line beside it. Nest a second cut.")
        parent.threshold = threshold
        return text[found.end() :]
