"""Marks the functions that numba may compile. Marking changes nothing, and imports no numba."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)

kernels: list[Function] = []
helpers: list[tuple[Function, dict[str, Any]]] = []


def kernel(function: F) -> F:
    """Mark a function that Python code runs through an `Engine`."""
    kernels.append(function)
    return function


def helper(function: F) -> F:
    """Mark a function that kernels call, and that makes no arrays.

    It is inlined, without reference counting, which would cost more than most helpers do.
    """
    helpers.append((function, {"_nrt": False, "forceinline": True}))
    return function


def allocating_helper(function: F) -> F:
    """Mark a function that kernels call, and that makes arrays."""
    helpers.append((function, {"_nrt": True}))
    return function


def count_ones(bits: int) -> int:
    """The bits that are set. The compiler replaces this with the processor's instruction."""
    return bits.bit_count()
