"""Compiles the kernels with numba, and keeps the result on disk.

A kernel is an ordinary function. Small jobs call it as it is, so they neither import numba nor
wait for it. Large jobs call its compiled form, whose signature is read from the annotations.
"""

import hashlib
import inspect
import os
import pkgutil
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from types import FunctionType
from typing import Any, get_type_hints

from id3tree import __version__
from id3tree.utils import jit
from id3tree.utils.jit import Function

compiled: dict[Function, Function] = {}
# The same, without the check of their arguments' types.
unchecked: dict[Function, Function] = {}

_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    # A child that was forked halfway through compiling would inherit locks that nobody holds.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def is_cached() -> bool:
    """Whether an earlier run left the compiled kernels on disk."""
    folder = None if _is_switched_off() else _cache_folder()
    if not folder:
        return False
    return len(list(Path(folder).glob(f"*{_version()}*.nbi"))) >= len(_dispatchers())


def compile_kernels() -> None:
    """Fill `compiled`, from the disk if possible. All go at once, so that users wait once."""
    with _lock:
        if compiled or _is_switched_off():
            return
        if is_cached():
            _compile(_dispatchers())
        else:
            print(
                "id3tree: compiling its inner loops for large data. This takes half a minute, "
                "once; later runs reuse the result.",
                file=sys.stderr,
            )
            with _second_process():
                _compile(_dispatchers())
        compiled.update(_dispatchers())


def _is_switched_off() -> bool:
    """Whether NUMBA_DISABLE_JIT asks for plain Python, as debuggers and coverage tools do."""
    import numba

    return bool(numba.config.DISABLE_JIT)


def _compile(kernels: Iterable[Function]) -> None:
    for function in kernels:
        dispatcher = _dispatchers()[function]
        if not dispatcher.signatures:
            hints = get_type_hints(function, include_extras=True)
            parameters = inspect.signature(function).parameters
            signature = tuple(_numba_type(hints[name]) for name in parameters)
            unchecked[function] = dispatcher.compile(signature)
            dispatcher.disable_compile()


@contextmanager
def _second_process() -> Iterator[None]:
    """numba compiles on one core. Another fills the cache from the far end of the list."""
    # In a program that embeds Python, the executable is that program.
    if not (_cache_folder() and Path(sys.executable or "").name.lower().startswith("python")):
        yield
        return
    code = f"import {__name__} as here; here._compile(reversed(here._dispatchers()))"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(
        [sys.executable, "-P", "-c", code], env=environment, stdout=nowhere, stderr=nowhere
    ) as process:
        try:
            yield
        finally:
            process.kill()


def _cache_folder() -> str | None:
    with _lock:
        return next(iter(_dispatchers().values())).stats.cache_path


@cache
def _dispatchers() -> dict[Function, Any]:
    import numba
    from numba.extending import intrinsic, overload, register_jitable

    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    for function, options in jit.helpers:
        register_jitable(error_model="numpy", **options)(function)

    def population(_context: Any, bits: Any) -> Any:
        return bits(bits), lambda _context, builder, _signature, args: builder.ctpop(args[0])

    instruction = intrinsic(population)
    overload(jit.count_ones)(lambda bits: lambda bits: instruction(bits))

    dispatchers = {}
    # This one takes as long as all the rest, which the second process then has time for.
    for function in sorted(jit.kernels, key=lambda function: function.__name__ != "find_splits"):
        # numba names a cache file after the function, and notices changes to that function's file
        # alone. With the version in the name, a change to any helper is noticed too.
        copy = FunctionType(function.__code__, function.__globals__, function.__name__)
        copy.__qualname__ = f"{function.__name__}_{_version()}"
        njit = partial(numba.njit, copy, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
        try:
            dispatchers[function] = njit(cache=True)
        except RuntimeError:  # No folder is writable.
            dispatchers[function] = njit()
    return dispatchers


@cache
def _version() -> str:
    import numba

    # A zipped install has these as resources. A frozen one has none, and only its version.
    package = files("id3tree")
    engine = list((package / "engine").iterdir()) if (package / "engine").is_dir() else []
    digest = hashlib.sha256(f"{__version__} {numba.__version__} {sys.version}".encode())
    for source in [*sorted(engine, key=str), package / "impurity.py"]:
        if source.name.endswith(".py") and source.is_file():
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
