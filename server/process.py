"""Settings of the server's and the workers' processes, which differ between operating systems.

A new worker imports this before it ignores Ctrl+C and lowers its priority, so it must stay light.
"""

import importlib
import os
import sys
from contextlib import suppress

import psutil
from loky.backend.context import LokyContext
from pebble import ProcessPool

if sys.platform != "win32":
    import resource

OPEN_FILES = 10_240  # the most that every macOS allows
_early: list[ProcessPool] = []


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


def worker_process() -> ProcessPool:
    """The one that was started early, or else a new one."""
    if _early and (pool := _early.pop()).active:
        return pool
    os.environ["PYTHONSAFEPATH"] = "1"  # a script in the current folder must not hide a module
    return ProcessPool(1, initializer=give_way, context=OneProcess())


def start_early() -> None:
    """Have a first worker import its libraries on another core, while the server does so."""
    # BLAS threads spin while they wait for each other, which is ruinous when builds fill the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with suppress(OSError, RuntimeError):  # the first job tries again, and reports it
        pool = worker_process()
        pool.schedule(_import_libraries)
        _early.append(pool)


def _import_libraries() -> None:
    for name in ("semantics.corpus.read", "server.worker"):
        importlib.import_module(name)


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
