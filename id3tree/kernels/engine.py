"""Runs kernels: as plain Python or compiled, on one thread or on several."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral
from typing import Any, ParamSpec, TypeVar

from id3tree.kernels import compiler

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")

# Work is counted in cells visited. Plain Python does this much in about a second.
SMALL_JOB = 50_000
# Less than this is done before another thread has woken up.
WORTH_A_THREAD = 25_000
# Many small jobs add up. These are the seconds that loading and compiling the kernels take.
LOADING, COMPILING = 0.3, 15.0


class Threads:
    """A plain thread pool. numba's parallel layers survive neither forks nor callers' threads."""

    def __init__(self, n_jobs: int | None = None) -> None:
        self.n_threads = _count_threads(n_jobs)
        self._pool: ThreadPoolExecutor | None = None

    def map(self, work: float, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        n_parts = min(self.threads_for(work), len(items))
        if n_parts <= 1:
            return [function(item) for item in items]

        def do_part(part: int) -> list[R]:
            return [function(item) for item in items[part::n_parts]]

        # The pool's threads end when it is dropped. The calling thread takes a part too.
        self._pool = self._pool or ThreadPoolExecutor(self.n_threads - 1, "id3tree")
        others = [self._pool.submit(do_part, part) for part in range(1, n_parts)]
        parts = [do_part(0), *(future.result() for future in others)]
        return [parts[i % n_parts][i // n_parts] for i in range(len(items))]

    def threads_for(self, work: float) -> int:
        return max(1, min(self.n_threads, int(work / WORTH_A_THREAD)))


class Engine(Threads):
    """The means to do one job of about `work` cells."""

    seconds_uncompiled = 0.0

    def __init__(self, work: float, n_jobs: int | None = None) -> None:
        super().__init__(n_jobs)
        if not compiler.compiled and self._worth_compiling(work):
            compiler.compile_kernels()

    def _worth_compiling(self, work: float) -> bool:
        spent = self.seconds_uncompiled
        return work > SMALL_JOB or spent > COMPILING or (spent > LOADING and compiler.is_cached())

    def run(self, kernel: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        if compiler.compiled:
            return compiler.compiled[kernel](*args, **kwargs)
        start = time.perf_counter()
        result = kernel(*args, **kwargs)
        Engine.seconds_uncompiled += time.perf_counter() - start
        return result

    def spread(self, work: float, kernel: Callable[..., None], *args: Any) -> None:
        """Run `kernel(*args, part, n_parts)` for each part, one part to a thread."""
        n_parts = self.threads_for(work)
        self.map(work, lambda part: self.run(kernel, *args, part, n_parts), range(n_parts))


def _count_threads(n_jobs: int | None) -> int:
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    if n_jobs is None:
        return cores
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a whole number other than 0; got {n_jobs!r}.")
    return int(n_jobs) if n_jobs > 0 else max(1, cores + 1 + int(n_jobs))
