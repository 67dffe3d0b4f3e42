"""Compiled loops, and the threads that run them.

Kernels are serial and release the interpreter lock; threads come from `in_threads`. numba's own
`parallel=True` can abort the process when two builds run at once.
"""

import hashlib
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")


# Sums may be reordered, so that loops run on vectors. Plain `fastmath=True` would also let the
# compiler assume that no number is infinite or NaN, which is undefined where one is.
FAST_MATH = ("reassoc", "contract", "arcp", "afn", "nsz")


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` on its first call, and keep the machine code on disk for later runs."""
    import numba
    from numba.core.caching import FunctionCache

    class Cache(FunctionCache):
        """numba watches only the kernel's own file, but compiles in what it uses from others."""

        def _index_key(self, *parts: Any) -> Any:
            digest = hashlib.sha256(repr(list(_ingredients(function))).encode())
            return super()._index_key(*parts), digest.hexdigest()

    options = {"nogil": True, "forceinline": True, "error_model": "numpy"}
    compiled = numba.njit(fastmath=set(FAST_MATH), **options)(function)
    with suppress(RuntimeError):  # no folder is writable: compile in every process instead
        compiled._cache = Cache(function)
    return compiled


def _ingredients(function: Callable[..., Any]) -> Iterator[Any]:
    """The constants that a kernel names, and the source of our own code that it calls."""
    package = function.__module__.partition(".")[0]
    names = sorted(set(re.findall(r"\w+", inspect.getsource(function))))
    named = [function.__globals__.get(name) for name in names]
    modules = [m for m in named if inspect.ismodule(m) and m.__name__.startswith(package)]
    for used in named + [vars(module).get(name) for module in modules for name in names]:
        if isinstance(used, int | float | str | tuple):
            yield repr(used)
        elif isinstance(used, np.ndarray):
            yield used.tobytes()
        elif called := getattr(used, "py_func", None):  # a kernel
            yield inspect.getsource(called)
            yield from () if called is function else _ingredients(called)
        elif callable(used) and (home := str(getattr(used, "__module__", ""))).startswith(package):
            yield inspect.getsource(sys.modules[home])  # tiles.py, and this file


def processors() -> int:
    """How many this process may run on. More threads than that would only take memory."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return usable or 1


def cores() -> int:
    """How many threads to use when the user does not say."""
    return min(processors(), 8)


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> list[Result]:
    """`work` on every item, in order. An error, such as a cancel, drops the items not yet begun."""
    with ThreadPoolExecutor(threads or cores()) as pool:
        return list(pool.map(work, items))
