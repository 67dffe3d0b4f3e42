"""Settings of the server's and the workers' processes, which differ between operating systems.

A new worker imports this before it ignores Ctrl+C and lowers its priority, so it must stay light.
"""

import os
import sys
from contextlib import suppress

import psutil
from loky.backend.context import LokyContext

if sys.platform != "win32":
    import resource

OPEN_FILES = 10_240  # the most that every macOS allows


class _NoLock:
    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        return True

    def release(self) -> None:
        pass


class OneProcess(LokyContext):
    """A pool's processes take turns at its pipes by two system-wide semaphores, which a killed
    server would leak. A single process needs none.
    """

    RLock = _NoLock


def give_way() -> None:
    """Let pages come first, even while a worker imports its libraries."""
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            os.nice(5)


def allow_open_files() -> None:
    """Each connection is an open file. macOS starts with 256, which 35 browsers use up."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:  # "unlimited" is negative on some systems
            with suppress(ValueError, OSError):
                most = OPEN_FILES if hard < 0 else min(hard, OPEN_FILES)
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
