"""What every benchmark shares: a row of the results table, and a stopwatch."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")


class Row(NamedTuple):
    job: str
    ours: float  # seconds
    peer: float | None = None  # seconds, in the same run
    target: str = ""
    note: str = ""  # quality on both sides, memory, and so on


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def in_new_process(work: Callable[..., Result], *arguments: Any) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()
