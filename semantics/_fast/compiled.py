"""Compiled loops, and the threads that run them.

Kernels are serial and release the interpreter lock; threads come from `in_threads`. numba's own
`parallel=True` can abort the process when two builds run at once.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` on its first call, and keep the machine code on disk for later runs."""
    import numba

    compile_it = numba.njit(nogil=True, fastmath=True, error_model="numpy")
    compiled = compile_it(function)
    try:
        compiled.enable_caching()
    except RuntimeError:  # no folder is writable: compile in every process instead
        return compiled
    return compiled


def cores() -> int:
    """How many threads to use when the user does not say."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> list[Result]:
    """`work` on every item, in order. An error, such as a cancel, drops the items not yet begun."""
    with ThreadPoolExecutor(threads or cores()) as pool:
        return list(pool.map(work, items))
