"""What every benchmark shares: a row of the results table, and a stopwatch."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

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


def opening(corpus: Path, folder: Path) -> Path:
    """A file with the start of the corpus, as long as a novel."""
    with corpus.open(encoding="utf-8") as file:
        (path := folder / "novel.txt").write_text(file.read(700_000), "utf-8")
    return path


def dated(corpus: Any) -> Any:
    """The corpus, with a year and one of three groups for each document, by its place."""
    place = np.arange(len(corpus.metadata)) / len(corpus.metadata)
    groups = np.array(["early", "middle", "late"])[(3 * place).astype(int)]
    corpus.metadata = corpus.metadata.assign(year=(1900 + 100 * place).astype(int), group=groups)
    return corpus
