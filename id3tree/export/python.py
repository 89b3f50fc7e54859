"""A tree as Python source that needs only the standard library."""

import datetime as dt
import keyword
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np

from id3tree.data.schema import Feature
from id3tree.data.spelling import SHORTEST_WORD, spelling_key
from id3tree.engine.records import SHARED, TIE
from id3tree.export.flow import Arm, Flow, portable, shared_rows
from id3tree.text.words import as_date, leaves_text
from id3tree.tree.conditions import Condition
from id3tree.tree.structure import Tree

INDENT = "    "

# The functions that the source may need. Those that it calls are copied to its end.
_HELPERS = {
    "cell": '''
def _cell(row, name):
    """A row's value, or None for every kind of missing value."""
    value = row[name]
    try:
        return value if value == value else None
    except TypeError:  # pandas' NA
        return None
''',
    "number": """
def _number(row, name):
    value = _cell(row, name)
    if isinstance(value, str):
        raise ValueError(f"Column {name!r} held numbers in training, but here it holds {value!r}.")
    return None if value is None else float(value)
""",
    "date": '''
def _date(row, name):
    """A date, or its ISO text. One with a time zone is turned into UTC."""
    value = _cell(row, name)
    if value is None:
        return None
    moment = datetime.datetime.fromisoformat(str(value))
    return moment.replace(tzinfo=None) - (moment.utcoffset() or datetime.timedelta())
''',
    "moment": """
def _moment(row, name, zoned):
    value = _cell(row, name)
    if value is not None and zoned != bool(datetime.datetime.fromisoformat(str(value)).tzinfo):
        had, has = ("a", "none") if zoned else ("no", "one")
        raise ValueError(f"Column {name!r} had {had} time zone in training, but here it has {has}.")
    return _date(row, name)
""",
    "category": """
def _category(row, name, text):
    value = _cell(row, name)
    if value is not None and isinstance(value, str) != text:
        held = "text" if text else "no text"
        raise ValueError(f"Column {name!r} held {held} in training, but here it holds {value!r}.")
    return value
""",
    "spelling": """
def _spelling(row, name):
    value = _cell(row, name)
    return None if value is None else str(value)
""",
    "known": f'''
def _known(value, exact, loose, keep_case=False):
    """The training value that this spells. Spaces around it and the case of a word don't count."""
    if not isinstance(value, str):
        return value
    text = value.strip(" ")
    is_word = len(text) >= {SHORTEST_WORD} or text.lower() == "no"
    key = text.lower() if is_word and not keep_case else text
    return exact.get(value, loose.get(key, value))
''',
}
_TAKEN = re.compile(
    r"row|float|datetime|decimal|scores|best|max|range|len|zip|s|p|(part|column)_\d+"
)


def to_python(tree: Tree) -> str:
    """The source of a module with `predict`, `predict_proba` and `apply`, each of one row."""
    return _Writer(tree).module()


class _Writer:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.flow = tree, Flow(tree)
        self.imports: set[str] = set()
        self.helpers: set[str] = set()
        self.labels = [self._literal(label) for label in tree.schema.labels]
        self.variables: dict[Any, str] = {}
        self.values: dict[Any, list[str]] = {}
        self.constants: list[str] = []
        self._taken: set[str] = set()
        self.reads = [self._read(tree.schema.features[place], place) for place in tree.tested]

    def module(self) -> str:
        tree = self.tree
        leaves = leaves_text(tree.n_leaves)
        title = f'"""{tree.origin.title} decision tree, {leaves}. Made by id3tree."""'
        head = [title, "\n".join(f"import {name}" for name in sorted(self.imports))]
        head += ["\n".join(self.constants), self._tables()]
        purpose = (
            "The id of the node where a row stops or is divided. None or NaN is a missing value."
        )
        body = self._branches(0) if self.reads else ["return 0"]
        functions = [*self._public(), self._function("apply(row: dict)", purpose, *body)]
        if tree.shares_rows:
            functions.append(self._blend())
        functions += [source.strip() for name, source in _HELPERS.items() if name in self.helpers]
        return "\n\n\n".join(["\n\n".join(filter(None, head)), *functions]) + "\n"

    def _function(self, signature: str, purpose: str, *body: str) -> str:
        return f"\n{INDENT}".join([f"def {signature}:", f'"""{purpose}"""', *self.reads, *body])

    def _branches(self, node: int) -> Iterator[str]:
        """Statements that return the node where a row at this one ends."""
        for arms in self.flow.run(node):
            for arm in arms[:-1]:
                yield f"if {self._test(arm.condition)}:"
                block = self._branches(arm.node) if arm.goes_on else [self._end(arm)]
                yield from (INDENT + line for line in block)
        yield self._end(arms[-1])

    def _end(self, arm: Arm) -> str:
        node, is_shared = arm.end
        if is_shared:
            return f"return {node}  # divided among the branches"
        return f"return {node}  # {self.labels[self.tree.answers[node]]}"

    def _tables(self) -> str:
        """The classes, and the answer and the probabilities of each node."""
        tree = self.tree
        nodes = (
            f"{INDENT}{node}: ({self.labels[answer]}, {chances}),"
            for node, (answer, chances) in enumerate(
                zip(tree.answers, tree.probabilities.tolist(), strict=True)
            )
        )
        return "\n".join(
            [
                f"CLASSES = [{', '.join(self.labels)}]",
                "# Each node's answer, and its probability of each class.",
                "NODES = {",
                *nodes,
                "}",
            ]
        )

    def _public(self) -> Iterator[str]:
        answer, chances = ["return NODES[apply(row)][0]"], "NODES[apply(row)][1]"
        if self.tree.shares_rows:
            rule, chances = self.tree.decision, "_blend(row)"
            answer = ["scores = _blend(row)"]
            if rule.costs is not None:
                worth = rule.utilities(np.eye(len(self.labels))).T.tolist()
                answer.append(
                    f"scores = [sum(p * u for p, u in zip(scores, each)) for each in {worth}]"
                )
            answer += [
                "# A tie goes to the first class.",
                f"return CLASSES[max(range(len(scores)), key=lambda i: scores[i] - {TIE!r} * i)]",
            ]
        for signature, purpose, body in (
            ("predict", "The class of a row, given as a dict.", answer),
            (
                "predict_proba",
                "The probability of each class, as a dict.",
                [f"return dict(zip(CLASSES, {chances}))"],
            ),
        ):
            yield f"\n{INDENT}".join([f"def {signature}(row: dict):", f'"""{purpose}"""', *body])

    def _blend(self) -> str:
        return self._function(
            "_blend(row)",
            "Divide a row among branches where a value is missing, and add up their probabilities.",
            f"scores = [0.0] * {len(self.labels)}",
            "part_0 = 1.0",
            *self._scores(0, 0),
            "return scores",
        )

    def _scores(self, node: int, level: int) -> Iterator[str]:
        """Statements that add to `scores` for the part of a row that reaches this node."""
        here, below = f"part_{level}", f"part_{level + 1}"
        for arms in self.flow.run(node):
            for arm in arms:
                if arm.goes_on and arm is arms[-1]:
                    yield f"{here} *= {self._part(arm, arms)}"
                elif arm.node != SHARED:
                    yield f"if {below} := {here} * ({self._part(arm, arms)}):"
                    block = self._scores if arm.goes_on else self._shares
                    yield from (INDENT + line for line in block(arm.node, level + 1))

    def _shares(self, node: int, level: int) -> Iterator[str]:
        yield f"scores = [s + part_{level} * p for s, p in zip(scores, NODES[{node}][1])]"

    def _part(self, arm: Arm, arms: list[Arm]) -> str:
        """How much of a row takes this arm. True counts as 1."""
        shared = self._test(shared_rows(arms))
        return f"{arm.fraction!r} if {shared} else {self._test(arm.condition)}"

    def _test(self, condition: Condition) -> str:
        """True for just the rows that pass."""
        feature = condition.feature
        cell = self.variables[feature.name]
        if condition.only_missing:
            return f"{cell} is None"
        if feature.is_category:
            values = [self.values[feature.name][code] for code in sorted(condition.codes)]
            values += ["None"] * (condition.missing != condition.rest)
            if len(values) == 1 and condition.codes:
                return f"{cell} {'!=' if condition.rest else '=='} {values[0]}"
            return f"{cell} {'not in' if condition.rest else 'in'} {{{', '.join(values)}}}"
        if math.isfinite(condition.high):
            known = f"{cell} <= {self._threshold(feature, condition.high)}"
        elif math.isfinite(condition.low):
            known = f"{cell} > {self._threshold(feature, condition.low)}"
        else:
            return "True" if condition.missing else f"{cell} is not None"
        guard = f"{cell} is None or" if condition.missing else f"{cell} is not None and"
        return f"{guard} {known}"

    def _threshold(self, feature: Feature, threshold: float) -> str:
        return repr(as_date(threshold) if feature.kind == "date" else threshold)

    def _read(self, feature: Feature, place: int) -> str:
        """Name a variable after a column, and return the statement that sets it."""
        variable = re.sub("[^a-z0-9]+", "_", str(feature.name).lower()).strip("_")
        is_free = not (keyword.iskeyword(variable) or _TAKEN.fullmatch(variable))
        if not (variable.isidentifier() and is_free) or variable in self._taken:
            variable = f"column_{place}"
        self._taken.add(variable)
        self.variables[feature.name] = variable

        values, reader, more = feature.values, str(feature.kind), ""
        is_text = {isinstance(value, str) for value in values}
        if any(isinstance(portable(value), str) != isinstance(value, str) for value in values):
            # The standard library has no such type, as with the bands of pd.cut.
            values, reader = tuple(map(str, values)), "spelling"
        elif len(is_text) == 1:
            more = f", text={is_text.pop()}"
        elif is_text:
            reader = "cell"
        self.values[feature.name] = [self._literal(value) for value in values]
        self.helpers |= {"cell", reader}
        if reader == "date":
            self.imports.add("datetime")
            if feature.notation:
                self.helpers.add(reader := "moment")
                more = f", zoned={feature.utc}"
        cell = f"_{reader}(row, {self._name(feature.name)}{more})"
        return f"{variable} = {self._respelt(cell, feature, variable)}"

    def _respelt(self, cell: str, feature: Feature, variable: str) -> str:
        """The cell as the value that `Feature.code_of` would take it for."""
        if feature.notation is None or not any(isinstance(v, str) for v in feature.values):
            return cell
        keep_case = feature.notation.keep_case
        # A spelling that its key leads to anyway needs no entry of its own.
        exact = {
            text: code
            for text, code in feature.exact_codes.items()
            if isinstance(text, str)
            and feature.loose_codes.get(spelling_key(text, keep_case)) != code
        }
        values, name = self.values[feature.name], f"_{variable.upper()}_SPELLINGS"
        tables = (
            ", ".join(f"{self._literal(text)}: {values[code]}" for text, code in each.items())
            for each in (exact, feature.loose_codes)
        )
        self.constants.append(f"{name} = {{{next(tables)}}}, {{{next(tables)}}}")
        self.helpers.add("known")
        return f"_known({cell}, *{name}{', keep_case=True' * keep_case})"

    def _name(self, name: Any) -> str:
        if isinstance(name, tuple):
            return f"({''.join(f'{self._literal(part)}, ' for part in name).rstrip()})"
        return "None" if name is None else self._literal(name)

    def _literal(self, value: Any) -> str:
        value = portable(value)
        if isinstance(value, dt.date):
            self.imports.add("datetime")
        if isinstance(value, Decimal):
            self.imports.add("decimal")
            return f"decimal.{value!r}"
        return (
            f"float('{value}')" if isinstance(value, float) and math.isinf(value) else repr(value)
        )
