"""The options of the three learners, checked once."""

import math
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

LEARNERS = {"id3": "ID3", "c45": "C4.5", "compact": "Compact"}


@dataclass(frozen=True)
class Settings:
    """How a tree is learned. The estimators' docstrings describe each option."""

    learner: str = "id3"
    criterion: str = "gain"
    missing: str = "branch"
    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_leaf: float | None = None
    min_weight_fraction_leaf: float = 0.0
    min_gain: float = 0.0
    confidence: float = 0.25
    min_cases: float = 2
    pruning: bool = True
    objective: str = "auto"
    # These three are checked against the table.
    class_weight: Any = None
    categorical_features: Any = None
    identifiers: str = "auto"

    @classmethod
    def of(cls, learner: str, **options: Any) -> "Settings":
        """The settings of a learner, given the options that its user may choose."""
        if learner == "c45":
            options |= {"criterion": "gain_ratio", "missing": "fractional"}
        if options.get("criterion") == "entropy":
            options["criterion"] = "gain"
        return cls(learner, **options)

    def __post_init__(self) -> None:
        check_choice("learner", self.learner, *LEARNERS)
        check_choice("criterion", self.criterion, "gain", "gain_ratio", "gini")
        check_choice("missing", self.missing, "branch", "fractional")
        check_choice("objective", self.objective, "auto", "accuracy", "log_loss")
        check_choice("pruning", self.pruning, True, False)
        check_whole("max_depth", self.max_depth, least=0)
        check_whole("max_leaf_nodes", self.max_leaf_nodes, least=1)
        if self.min_samples_leaf is not None:
            _check_between("min_samples_leaf", self.min_samples_leaf, 1, math.inf)
        _check_between("min_weight_fraction_leaf", self.min_weight_fraction_leaf, 0, 0.5)
        _check_between("min_gain", self.min_gain, 0, math.inf)
        _check_between("min_cases", self.min_cases, 1, math.inf)
        _check_between("confidence", self.confidence, 1e-9, 0.5)

    @property
    def fractional(self) -> bool:
        return self.missing == "fractional"


OPTIONS = frozenset(field.name for field in fields(Settings)) - {"learner"}


def check_choice(name: str, value: Any, *choices: Any) -> None:
    if not any(value == choice for choice in choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def check_whole(name: str, value: Any, *, least: int) -> None:
    """Accept None, or a whole number from `least` up."""
    if value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}.")


def _check_between(name: str, value: Any, low: float, high: float) -> None:
    if not (isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high):
        bounds = f"{low} or more" if math.isinf(high) else f"from {low} to {high}"
        raise ValueError(f"{name} must be a number, {bounds}; got {value!r}.")
