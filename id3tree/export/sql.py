"""A tree as one SQL expression."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from id3tree.data.frame import listed
from id3tree.engine.records import SHARED
from id3tree.export.dialect import Phrases, any_of, double, nested
from id3tree.export.flow import Arm, Flow, shared_rows
from id3tree.export.sql_columns import sql_column
from id3tree.export.sql_comment import leading_comment
from id3tree.tree.conditions import Condition
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Floats
from id3tree.utils.checks import check_choice
from id3tree.utils.messages import Message


def to_sql(tree: Tree, dialect: str = "sqlite", output: str = "class", label: Any = None) -> str:
    """An expression for each row's `output`, or NULL for a row with a cell that it cannot read.

    >>> from id3tree import ID3Classifier, datasets
    >>> print(ID3Classifier(max_depth=1).fit(*datasets.load_titanic()).to_sql())
    CASE
      WHEN LOWER(TRIM(`Sex`)) = 'female' THEN 'Yes'
      WHEN LOWER(TRIM(`Sex`)) = 'male' THEN 'No'
      ELSE 'No'
    END
    """
    check_choice("output", output, "class", "probability", "node")
    if label is not None and output != "probability":
        raise ValueError(
            Message("{option.label} goes only with the probability as {option.output}.")
        )
    if output == "class" and len(tree) > 1 and len(set(tree.answers)) == 1:
        template = (
            "Every leaf answers {answer!r}, so the class would be the same on every row. Set "
            "{option.output} to 'probability', which tells the leaves apart."
        )
        raise ValueError(Message(template, answer=tree.schema.labels[tree.answers[0]]))
    writer = _Writer(tree, dialect, output, _watched(tree, label) if output == "probability" else 0)
    if tree.is_leaf[0]:
        return writer.answer(0)
    return writer.comment + writer.expression()


def _watched(tree: Tree, label: Any) -> int:
    labels = tree.schema.labels
    if label is not None:
        check_choice("label", label, *labels)
        return labels.index(label)
    if tree.decision.positive is None and len(labels) > 2:
        template = "Say which class's probability with {option.label}: {labels}."
        raise ValueError(Message(template, labels=listed(labels)))
    return len(labels) - 1 if tree.decision.positive is None else tree.decision.positive


class _Step(NamedTuple):
    """One test of a run: what it adds to a score, and the part of the row that it passes on."""

    terms: list[str]
    passed_on: str


class _Writer:
    def __init__(self, tree: Tree, dialect: str, output: str, watched: int) -> None:
        self.output, self.chances = output, tree.probabilities[:, watched]
        self.tree, self.flow, self.say = tree, Flow(tree), Phrases(dialect)
        self.say.check_names(tree)
        tested = [tree.schema.features[place] for place in tree.tested]
        self.columns = {each.name: sql_column(each, tree.schema, self.say) for each in tested}
        self.labels = self.say.literals(
            tree.schema.labels if output == "class" else [], compared=False
        )
        self.comment = leading_comment(tested, tree.schema)

    def expression(self) -> str:
        guards = self.guards()
        if not self.tree.shares_rows or self.output == "node":
            self._check_nesting(around=0)
            return self.case(0, first=guards)
        self._check_nesting(around=1 + bool(guards))
        # The CASE gives NULL for a row that must be divided, and only such rows go on to be scored.
        blend = self.vote() if self.output == "class" else self.score(self.chances)
        either = f"COALESCE(\n  {self.case(0, '  ')},\n  {blend}\n)"
        return "\n  ".join(["CASE", *guards, f"ELSE {either} END"]) if guards else either

    def guards(self) -> list[str]:
        """The WHENs that leave a row without an answer, sooner than give it a wrong one."""
        apart = self.flow.tells_gaps_from_new_values
        tests = (column.unreadable(name not in apart) for name, column in self.columns.items())
        return [f"WHEN {any_of(some)} THEN NULL" for some in tests if some]

    def test(self, condition: Condition) -> str:
        return self.columns[condition.feature.name].test(condition)

    def answer(self, node: int, is_shared: bool = False) -> str:
        """What a row gets that ends at this node, or is shared out there."""
        if self.output == "node":
            return str(node)
        if is_shared:
            return "NULL"
        return (
            self.labels[self.tree.answers[node]]
            if self.output == "class"
            else double(self.chances[node])
        )

    def case(self, node: int, margin: str = "", first: Sequence[str] = ()) -> str:
        """The output for a row that takes one path from this node."""
        inner = margin + "  "
        lines = ["CASE", *(inner + when for when in first)]
        for arms in self.flow.run(node):
            for arm in arms[:-1]:
                then = self.case(arm.node, inner) if arm.goes_on else self.answer(*arm.end)
                lines.append(f"{inner}WHEN {self.test(arm.condition)} THEN {then}")
        return "\n".join([*lines, f"{inner}ELSE {self.answer(*arms[-1].end)}", f"{margin}END"])

    def vote(self) -> str:
        """The best answer, for a row that is divided among branches."""
        shares, labels = self.tree.decision.utilities(self.tree.probabilities), self.labels
        ties = [double(tie) for tie in self.tree.decision.tie_breaks]
        if len(labels) == 2:
            lead = self.score(shares[:, 1] - shares[:, 0])
            return f"CASE WHEN {lead} > {ties[1]} THEN {labels[1]} ELSE {labels[0]} END"
        scores = [f"{self.score(share)} - {tie}" for share, tie in zip(shares.T, ties, strict=True)]
        if self.say.name == "duckdb":
            # It would work out the subject of the CASE below again for each WHEN.
            joined = ",\n    ".join(scores)
            return f"[{', '.join(labels)}][LIST_GRADE_UP([\n    {joined}\n  ], 'DESC')[1]]"
        best = nested(scores, lambda some: f"{self.say.db.greatest}({', '.join(some)})")
        whens = (f"WHEN {s} THEN {label}" for s, label in zip(scores[:-1], labels, strict=False))
        return "\n    ".join([f"CASE {best}", *whens, f"ELSE {labels[-1]}\n  END"])

    def score(self, values: Floats) -> str:
        """The sum, over the nodes where parts of a row end, of the part times the node's value."""
        matters = self.tree.sum_below(values != 0) > 0

        def below(node: int) -> str:
            steps = []
            for arms in self.flow.run(node):
                terms = [self._ends(arms, values)]
                terms += [
                    f"{self._part(arm, arms)} * {below(arm.node)}"
                    for arm in arms[:-1]
                    if arm.goes_on and matters[arm.node]
                ]
                steps.append(_Step(terms, self._part(arms[-1], arms)))
                if arms[-1].goes_on and not matters[arms[-1].node]:
                    break
            return _sum(_terms(steps))

        return below(0)

    def _check_nesting(self, around: int) -> None:
        most = self.say.db.most_nested_cases
        if most and (depth := around + self.flow.nesting()) > most:
            raise ValueError(
                f"{self.say.name} allows {most} nested CASEs, and this tree needs {depth}. "
                "Fit a smaller tree."
            )

    def _ends(self, arms: list[Arm], values: Floats) -> str:
        """What a row scores in the parts of it that end at this test."""
        ends = [arm for arm in arms if not arm.goes_on and arm.node != SHARED]
        cases = [(arm.condition, values[arm.node]) for arm in ends]
        cases.append((shared_rows(arms), sum(arm.fraction * values[arm.node] for arm in ends)))
        whens = [f"WHEN {self.test(c)} THEN {double(value)}" for c, value in cases if value]
        return f"CASE {' '.join(whens)} ELSE 0e0 END" if whens else ""

    def _part(self, arm: Arm, arms: list[Arm]) -> str:
        """How much of a row takes this arm."""
        whole, shared = self.test(arm.condition), self.test(shared_rows(arms))
        return f"CASE WHEN {whole} THEN 1e0 WHEN {shared} THEN {double(arm.fraction)} ELSE 0e0 END"


def _terms(steps: list[_Step]) -> list[str]:
    """a + p·(b + q·(c + …)), by halves, as one bracket for each step would overflow a parser."""
    if len(steps) == 1:
        return [term for term in steps[0].terms if term]
    first, second = steps[: len(steps) // 2], steps[len(steps) // 2 :]
    parts = [step.passed_on for step in first]
    reaching = nested(parts, lambda some: f"({' * '.join(some)})")
    return [*_terms(first), f"{reaching} * {_sum(_terms(second))}"]


def _sum(terms: list[str]) -> str:
    return nested(terms or ["0e0"], lambda some: "({})".format("\n      + ".join(some)))
