"""Marks functions as kernels, and compiles them when a job is large enough to need it.

A kernel is an ordinary function. Small jobs call it as it is, so they neither import numba nor
wait for it. Large jobs call its compiled twin, whose signature is read from the annotations.
"""

import hashlib
import inspect
import os
import pkgutil
import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, get_type_hints

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)

compiled: dict[Function, Function] = {}

_kernels: list[Function] = []
_helpers: list[tuple[Function, dict[str, Any]]] = []
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    # A child that was forked halfway through compiling would inherit locks that nobody holds.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def kernel(function: F) -> F:
    """Mark a function that Python code runs through an `Engine`."""
    _kernels.append(function)
    return function


def helper(function: F) -> F:
    """Mark a function that kernels call, and that makes no arrays.

    It is compiled without reference counting, which would cost more than most helpers do.
    """
    _helpers.append((function, {"_nrt": False}))
    return function


def allocating_helper(function: F) -> F:
    """Mark a function that kernels call, and that makes arrays."""
    _helpers.append((function, {"_nrt": True}))
    return function


def is_cached() -> bool:
    """Whether an earlier run left the compiled kernels on disk."""
    with _lock:
        twins = _twins().values()
    folder = next(iter(twins)).stats.cache_path
    return bool(folder) and len(list(Path(folder).glob(f"*{_version()}*.nbi"))) >= len(twins)


def compile_kernels() -> None:
    """Fill `compiled`, from the disk if possible. All go at once, so that users wait once."""
    with _lock:
        if compiled:
            return
        if not is_cached():
            print(
                "id3tree: compiling its inner loops for large data. This takes about 15 seconds, "
                "once; later runs reuse the result.",
                file=sys.stderr,
            )
        for function, twin in _twins().items():
            if not twin.signatures:
                hints = get_type_hints(function, include_extras=True)
                parameters = inspect.signature(function).parameters
                twin.compile(tuple(_numba_type(hints[name]) for name in parameters))
                twin.disable_compile()
        compiled.update(_twins())


@cache
def _twins() -> dict[Function, Any]:
    import numba
    from numba.extending import register_jitable

    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    for function, options in _helpers:
        register_jitable(error_model="numpy", **options)(function)

    twins = {}
    for function in _kernels:
        # numba names a cache file after the function, and notices changes to that function's file
        # alone. With the version in the name, a change to any helper is noticed too.
        copy = FunctionType(function.__code__, function.__globals__, function.__name__)
        copy.__qualname__ = f"{function.__name__}_{_version()}"
        try:
            twins[function] = numba.njit(copy, nogil=True, error_model="numpy", cache=True)
        except RuntimeError:  # No folder is writable.
            twins[function] = numba.njit(copy, nogil=True, error_model="numpy")
    return twins


@cache
def _version() -> str:
    import numba

    folder = Path(__file__).parent
    sources = [*sorted(folder.glob("*.py")), folder.parent / "records.py"]
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    for source in sources:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:10]


def _numba_type(hint: Any) -> Any:
    import numba
    from numba import types

    if hasattr(hint, "__metadata__"):
        form = hint.__metadata__[0]
        return types.Array(numba.from_dtype(form.dtype), form.ndim, "C", form.readonly)
    if issubclass(hint, tuple):
        members = get_type_hints(hint, include_extras=True).values()
        return types.BaseTuple.from_types([_numba_type(member) for member in members], hint)
    return {int: types.int64, float: types.float64, bool: types.boolean}[hint]
