"""Runs kernels, as plain Python or compiled. The size of the work decides, and never the clock."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from id3tree.engine import compiler
from id3tree.utils.threads import Threads

P = ParamSpec("P")
R = TypeVar("R")

# Work is counted in cells visited. Plain Python does this much in the second that it takes to load
# compiled kernels from the disk,
SMALL_JOB = 50_000
# and this much in the time that it takes to compile them.
COMPILING = 30 * SMALL_JOB


class Engine(Threads):
    """The means to do one job of about `work` cells."""

    # Many small jobs add up to a large one.
    work_so_far = 0.0

    def __init__(self, work: float, n_jobs: int | None = None) -> None:
        super().__init__(n_jobs)
        self._checked: dict[Callable[..., Any], Callable[..., Any]] = {}
        self.take_on(work)

    def take_on(self, work: float) -> None:
        self.prepare_for(work)
        Engine.work_so_far += work

    def prepare_for(self, work: float) -> None:
        """Compile, if that is sooner than doing this much more in plain Python."""
        if not compiler.compiled and self._worth_compiling(self.work_so_far + work):
            compiler.compile_kernels()

    def _worth_compiling(self, work: float) -> bool:
        return work > COMPILING or (work > SMALL_JOB and compiler.is_cached())

    def run(self, kernel: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """numba takes longer to check the arguments' types than a small kernel does to run.

        Within one job they stay the same, so only each kernel's first call is checked.
        """
        if kernel in self._checked:
            return self._checked[kernel](*args)
        result = compiler.compiled.get(kernel, kernel)(*args, **kwargs)
        if kernel in compiler.compiled:
            self._checked[kernel] = compiler.unchecked[kernel]
        return result

    def spread(self, work: float, kernel: Callable[..., None], *args: Any) -> None:
        """Run `kernel(*args, part, n_parts)` for each part, one part to a thread."""
        if (n_parts := self.threads_for(work)) == 1:
            self.run(kernel, *args, 0, 1)
        else:
            self.map(work, lambda part: self.run(kernel, *args, part, n_parts), range(n_parts))
