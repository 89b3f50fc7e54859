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

    # For messages: the branch's line in the outline, and the first line of the node's test.
    line: int = 0
    test_line: int = 0

    def fault(self, what: str) -> ValueError:
        return ValueError(located(self.line, what))


def located(line: int, what: str) -> str:
    return f"Line {line} of the outline: {what}" if line else what[0].upper() + what[1:]
