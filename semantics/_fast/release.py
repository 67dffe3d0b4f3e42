"""Hand freed memory back to the system. Arrow and glibc each keep theirs from everyone else."""

import ctypes
import sys
from contextlib import suppress

import pyarrow as pa

LARGE = 10_000_000  # words; below this, getting the memory again costs more than keeping it


def release_memory() -> None:
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):  # other C libraries have no such call
            ctypes.CDLL(None).malloc_trim(0)
