"""Compiled loops, and the threads that run them.

Kernels are serial and release the interpreter lock; threads come from `in_threads`. numba's own
`parallel=True` can abort the process when two builds run at once.
"""

import hashlib
import tempfile
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")


# Sums may be reordered, so that loops run on vectors. Plain `fastmath=True` would also let the
# compiler assume that no number is infinite or NaN, which is undefined where one is.
FAST_MATH = ("reassoc", "contract", "arcp", "afn", "nsz")
HEIGHT, WIDTH = 6, 16  # of a tile: the block of floats that the training steps take at a time

variant = ""  # steps.py sets this if it falls back, to keep that slower machine code apart
_HERE = Path(__file__).parent
_SETTING = threading.Lock()


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile `function` on its first call, and keep the machine code on disk for later runs.

    numba notices changes to the kernel's own file, and `cache_folder` those to _fast/. So a kernel
    must not use a constant or another kernel from anywhere else.
    """
    import numba

    options |= {"nogil": True, "forceinline": True, "error_model": "numpy"}
    # numba reads its folder only while decorating, so other code keeps the setting that it had.
    with _SETTING:
        theirs = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = folder = cache_folder(theirs, variant)
        try:
            return numba.njit(cache=bool(folder), fastmath=set(FAST_MATH), **options)(function)
        finally:
            numba.config.CACHE_DIR = theirs


@cache
def cache_folder(chosen: str, variant: str) -> str:
    """A writable folder named by a digest of this package's source, or "" if there is none.

    It is under the user's NUMBA_CACHE_DIR (`chosen`), in the package, or in the user's cache.
    """
    import platformdirs

    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_HERE.glob("*.py"))))
    parents = [Path(chosen)] if chosen else []
    parents += [_HERE / "__pycache__", platformdirs.user_cache_path("semantics-lab", False)]
    for parent in parents:
        folder = parent / f"kernels-{digest.hexdigest()[:12]}{variant}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return str(folder)
    return ""


def padded_zeros(rows: int, columns: int) -> np.ndarray:
    """A float32 matrix, widened to whole tiles, whose rows start on cache lines."""
    columns += -columns % WIDTH
    memory = np.zeros(rows * columns + WIDTH, np.float32)
    start = -(memory.ctypes.data // 4) % WIDTH
    return memory[start : start + rows * columns].reshape(rows, columns)


def processors() -> int:
    """How many this process may use, within a container's quota. More threads would only wait."""
    import loky

    return loky.cpu_count()


def cores() -> int:
    """How many threads to use when the user does not say."""
    return min(processors(), 8)


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> list[Result]:
    """`work` on every item, in order. An error, such as a cancel, drops the items not yet begun."""
    with ThreadPoolExecutor(threads or cores()) as pool:
        return list(pool.map(work, items))
