"""Reads a student's answer: an outline, and lines such as `gain(outlook) = 0.246` within it."""

import re
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

from id3tree.data.frame import place_of
from id3tree.data.schema import Schema
from id3tree.text.read_outline import indent_of, read_outline
from id3tree.tree.outline import Step, located
from id3tree.utils.language import tr


class Claim(NamedTuple):
    """A figure as the student wrote it. With no `feature`, it is the node's entropy."""

    feature: int | None
    figure: Decimal


class Answer(NamedTuple):
    root: Step
    # By the line of the branch that leads to the node, which is 0 for the root.
    claims: dict[int, list[Claim]]
    has_tree: bool


def read_answer(text: str | None, gains: Mapping[Any, Any] | None, schema: Schema) -> Answer:
    if not isinstance(text, str | None):
        raise ValueError(f"`tree` must be an outline, as text; got {type(text).__name__}.")
    if not isinstance(gains, Mapping | None):
        raise ValueError("`gains` must be a dict of each column's gain, as in {'outlook': 0.246}.")
    lines, claims = (text or "").expandtabs(4).split("\n"), dict[int, list[Claim]]()
    above: list[tuple[int, int]] = []
    for number, line in enumerate(lines, 1):
        try:
            claim = _claim_in(line[indent_of(line) :].strip(), schema)
        except ValueError as error:
            raise ValueError(located(number, str(error))) from None
        if claim:
            owner = next((n for indent, n in reversed(above) if indent < indent_of(line)), 0)
            claims.setdefault(owner, []).append(claim)
        if claim or line.lstrip().startswith("# "):
            lines[number - 1] = ""
        elif line.strip():
            above.append((indent_of(line), number))
    root = read_outline("\n".join(lines), schema)
    answer = Answer(root, claims, root.is_leaf or root.feature is not None)
    _add_gains(gains or {}, root, answer, schema)
    if not (answer.has_tree or claims):
        raise ValueError("The answer has neither a tree nor any gains.")
    return answer


def _claim_in(line: str, schema: Schema) -> Claim | None:
    """Any working before the last equals sign is passed over."""
    gain = f"gain|ig|{re.escape(tr('gain'))}"
    found = re.fullmatch(
        rf"(?:(?:{gain})\s*\((?:S\w*,\s*)?(?P<of>.+?)\)|(?:H|entropy|{tr('entropy')})(?:\(S\w*\))?)"
        r"\s*[=≈:](?:.*[=≈])?\s*(?P<figure>[-−]?[\d.,]+(?:e-?\d+)?)(?: bits?)?",
        line,
        re.IGNORECASE,
    )
    # A column may well be named H.
    if not found or (not found["of"] and re.split(r"\s*[=≈:]", line)[0] in map(str, schema.names)):
        return None
    feature = None if found["of"] is None else _column(found["of"], schema)
    return Claim(feature, _figure(found["figure"]))


def _add_gains(gains: Mapping[Any, Any], step: Step, answer: Answer, schema: Schema) -> None:
    """A dict among the gains is for the node under the branch that is its key."""
    for key, given in gains.items():
        if not isinstance(given, Mapping):
            answer.claims.setdefault(step.line, []).append(
                Claim(_column(key, schema), _figure(given))
            )
            continue
        named = read_outline(str(key), schema)
        if len(named.branches) != 1:
            raise ValueError(f"In `gains`, {key!r} must be a branch, such as 'outlook = sunny'.")
        branch = step.branch_like(named, named.branches[0])
        if branch is None and (answer.has_tree or step.feature not in (None, named.feature)):
            raise ValueError(f"`gains` has the branch {key!r}, which the answer's tree has not.")
        if branch is None:
            step.feature, step.threshold, branch = named.feature, named.threshold, named.branches[0]
            branch.line = min(0, *answer.claims, 0) - 1
            answer.claims[branch.line] = []
            step.branches.append(branch)
        _add_gains(given, branch, answer, schema)


def _column(name: Any, schema: Schema) -> int:
    loose = {str(each).casefold(): each for each in schema.names}
    known = name if name in schema.names else loose.get(str(name).strip("\"' ").casefold(), name)
    return place_of(known, schema.names)


def _figure(given: Any) -> Decimal:
    """A gain is never in the thousands, so a comma can only be a decimal mark."""
    try:
        figure = Decimal(str(given).replace(",", ".").replace("−", "-").removesuffix(".0"))
    except InvalidOperation:
        figure = Decimal("nan")
    if not figure.is_finite():
        raise ValueError(f"{given!r} is not a number.")
    return figure
