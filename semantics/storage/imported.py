"""The rows that a reader has found so far, within the limits, and the Space that they become."""

import re
from collections import Counter
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from semantics import limits
from semantics.errors import InputError, listed, shown
from semantics.progress import Progress
from semantics.space import Recipe, Space

BLOCK = 1 << 21  # bytes that are read at one time
_ENDINGS = "txt|vec|bin|[tc]sv|xlsx?|ods|parquet|jsonl?|np[yz]|w2v|emb|semantics|gz|bz2|xz|zip"
LARGEST = 1e15  # its square, summed, still fits in 32 bits


class Request(NamedTuple):
    """How to read a file of vectors."""

    words: int | None  # only the first so many
    cells: int  # the limit on words times dimensions
    encoding: str | None
    progress: Progress


class Rows:
    """`promised` is the number of words in the header. It is not trusted to allocate memory."""

    def __init__(self, dimensions: int, promised: int | None, request: Request) -> None:
        self.dimensions, self.promised, self.limit = dimensions, promised, request.words
        self._request = request
        self.words: list[str] = []
        self.notes: list[str] = []
        self.count = 0
        self._values = bytearray()  # grows in place, where a list of arrays would be copied
        if promised and not self.limit:
            cause = f"The header on line 1 says {promised:,} words. "
            check_cells(promised, dimensions, request, cause)

    @property
    def room(self) -> int | None:
        """How many more rows are wanted."""
        return self.limit and self.limit - self.count

    def add(self, words: list[str], values: np.ndarray, done: float) -> None:
        self.count += len(values)
        done = max(done, self.count / self.limit if self.limit else 0)
        self._request.progress(done, "Reading vectors")
        check_cells(self.count, self.dimensions, self._request)
        self.words += words
        self._values += values.astype(np.float32, copy=False).tobytes()

    def matrix(self) -> np.ndarray:
        if self.room == 0 and self.count != self.promised:
            self.notes.append(f"Only the first {self.count:,} words were read.")
        elif self.promised is not None and self.promised != self.count:
            problem = f"The header says {self.promised:,} words, but the file has {self.count:,}."
            if self.count < self.promised:
                raise InputError(f"{problem} Get a complete copy, or correct the header.")
            self.notes.append(f"{problem} All were read.")
        return np.frombuffer(self._values, np.float32).reshape(-1, self.dimensions)


def check_cells(rows: int, dimensions: int, request: Request, cause: str = "") -> None:
    if rows > (most := min(limits.IMPORTED_WORDS, request.cells // max(dimensions, 1))):
        raise InputError(
            f"{cause}This file has more than {most:,} words, the limit for vectors of "
            f"{dimensions:,} dimensions. Import only its first words, which are usually "
            "the most frequent (in Python, give `limit`)."
        )


def first_unusable(values: np.ndarray) -> int | None:
    """The first row that holds NaN, an infinity or a number too large to work with."""
    usable = (np.abs(values) < LARGEST).all(axis=1)
    return None if usable.all() else int(usable.argmin())


def repeats_note(words: list[str], outcome: str) -> list[str]:
    repeated = [word[:40] for word, times in Counter(words).items() if word and times > 1]
    if not repeated:
        return []
    return [f"Duplicate words ({len(repeated):,}: {listed(repeated, 5)}) {outcome}."]


def name_of(file: str) -> str:
    return re.sub(rf"(\.({_ENDINGS}))+$", "", PurePath(file).name, flags=re.I)


def imported(file: str, words: list[str], vectors: np.ndarray, notes: list[str]) -> Space:
    first = dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))
    if first.pop("", None) is not None:
        notes = [*notes, f"Rows with no word were left out ({words.count(''):,})."]
    if len(first) < len(words):
        notes = notes + repeats_note(words, "keep only their first vector")
        kept = sorted(first.values())
        words, vectors = [words[row] for row in kept], vectors[kept]
    if not vectors.any():
        raise InputError("The file holds no vectors, or only zeros. Choose another.")
    if damaged := [word for word in words if "\ufffd" in word]:
        notes = [*notes, f"Words with damaged letters ({len(damaged):,}): {shown(damaged[0])}."]
    recipe = Recipe(method="imported", file=PurePath(file).name, notes=notes)
    return Space(words, vectors, recipe, name=name_of(file))
