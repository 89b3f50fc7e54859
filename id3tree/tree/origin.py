"""A tree's record of how it was made."""

from typing import Any, NamedTuple

from id3tree.engine.state import Criterion


class Sizing(NamedTuple):
    """How cost-complexity pruning chose a tree's size."""

    objective: str
    # The loss, in rows or in bits, that a leaf must save to be kept.
    alpha: float
    # Whether a rare class turned the objective from accuracy to log loss.
    rare_class: bool
    # The cross-validated loss for each row: at that alpha, of a bare leaf, and at the best alpha.
    held_out: float
    held_out_bare: float
    held_out_least: float


class Pruning(NamedTuple):
    """A pruning on the training rows that the user asked for, after the learner had finished."""

    method: str
    alpha: float
    # Whether cross-validation chose alpha.
    is_validated: bool


class Origin(NamedTuple):
    # A name in `learners.LEARNERS`, the name for people, and the options that rebuild it.
    learner: str
    title: str
    options: dict[str, Any]
    criterion: Criterion
    # A checksum of the training rows, by which a worksheet knows them again.
    fingerprint: int = 0
    sizing: Sizing | None = None
    prunings: tuple[Pruning, ...] = ()
