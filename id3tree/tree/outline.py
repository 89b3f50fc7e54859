"""The top of a tree as a person sets it down, before any rows are counted."""

from dataclasses import dataclass, field


@dataclass
class Step:
    """A branch, and the node that it leads to.

    With neither a `feature` nor `is_leaf`, the node is left to the learner. With a `feature` and no
    `branches`, the learner finds that column's best split.
    """

    # The branch takes a category's `codes`, or one `side` of its parent's threshold.
    codes: list[int] = field(default_factory=list)
    side: int | None = None
    takes_missing: bool = False
    takes_the_rest: bool = False
    # The values that it names and the table lacks.
    absent: list[str] = field(default_factory=list)

    feature: int | None = None
    threshold: float | None = None
    branches: list["Step"] = field(default_factory=list)
    is_leaf: bool = False
    # What was written after the colon. Only marking reads it, since the rows decide a leaf's class.
    answer: str = ""

    # For messages: the branch's line in the outline, and the first line of the node's test.
    line: int = 0
    test_line: int = 0

    def branch_like(self, other: "Step", branch: "Step") -> "Step | None":
        """This node's branch that takes the same rows as one of another node's does."""

        def takes(step: Step) -> tuple[object, ...]:
            return sorted(step.codes), step.side, not step.codes and step.takes_missing

        alike = [each for each in self.branches if takes(each) == takes(branch)]
        return alike[0] if alike and self.feature == other.feature else None

    def fault(self, what: str) -> ValueError:
        return ValueError(located(self.line, what))


def located(line: int, what: str) -> str:
    return f"Line {line} of the outline: {what}" if line else what[0].upper() + what[1:]
