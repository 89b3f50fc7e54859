"""Checks on the values of options."""

import math
from numbers import Integral, Real
from typing import Any

from id3tree.utils.messages import Message


def check_choice(name: str, value: Any, *choices: Any) -> None:
    if not any(value == choice for choice in choices):
        listed = ", ".join(map(repr, choices))
        raise _error("{name} must be one of {listed}; got {value!r}.", name, value, listed=listed)


def check_whole(name: str, value: Any, *, least: int, most: float = math.inf) -> None:
    """Accept None, or a whole number from `least` up."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if value is not None and not (is_whole and least <= value <= most):
        template = (
            "{name} must be a whole number, {least} or more; got {value!r}."
            if math.isinf(most)
            else "{name} must be a whole number from {least} to {most}; got {value!r}."
        )
        raise _error(template, name, value, least=least, most=most)


def check_number(name: str, value: Any, low: float, high: float = math.inf) -> None:
    if not (isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high):
        template = (
            "{name} must be a number, {low} or more; got {value!r}."
            if math.isinf(high)
            else "{name} must be a number from {low} to {high}; got {value!r}."
        )
        raise _error(template, name, value, low=low, high=high)


def _error(template: str, name: str, value: Any, **more: Any) -> ValueError:
    return ValueError(Message(template, name=Message(f"{{option.{name}}}"), value=value, **more))


def check_test_rows(test: Any) -> None:
    if test is not None and not (isinstance(test, tuple | list) and len(test) in (2, 3)):
        raise ValueError("`test` must be (X, y) or (X, y, sample_weight).")
