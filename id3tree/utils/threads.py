"""Spreads work over threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from numbers import Integral
from typing import TypeVar

R = TypeVar("R")
T = TypeVar("T")

# Work is counted in cells visited. Less than this is done before another thread has woken up.
WORTH_A_THREAD = 25_000


class Threads:
    """A plain thread pool. numba's parallel layers survive neither forks nor callers' threads."""

    def __init__(self, n_jobs: int | None = None) -> None:
        self.n_threads = _count_threads(n_jobs)

    def map(self, work: float, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        n_parts = min(self.threads_for(work), len(items))
        if n_parts <= 1:
            return [function(item) for item in items]

        def do_part(part: int) -> list[R]:
            return [function(item) for item in items[part::n_parts]]

        others = {part: _pool().submit(do_part, part) for part in range(1, n_parts)}
        # The calling thread takes the first part, and then any that no thread was free to start.
        parts = [do_part(0)]
        parts += [
            do_part(part) if each.cancel() else each.result() for part, each in others.items()
        ]
        return [parts[i % n_parts][i // n_parts] for i in range(len(items))]

    def threads_for(self, work: float) -> int:
        return max(1, min(self.n_threads, int(work / WORTH_A_THREAD)))


@cache
def _pool() -> ThreadPoolExecutor:
    """Starting a thread takes longer than a small fit does, so they are kept."""
    return ThreadPoolExecutor(max(_count_threads(None) - 1, 1), "id3tree")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def _count_threads(n_jobs: int | None) -> int:
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    if n_jobs is None:
        return cores
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a whole number other than 0; got {n_jobs!r}.")
    return int(n_jobs) if n_jobs > 0 else max(1, cores + 1 + int(n_jobs))
