"""The rows that a reader has found so far, within the limits, and the Space that they become."""

import re
from collections import Counter
from pathlib import PurePath
from typing import Any

import numpy as np

from semantics import limits
from semantics.errors import InputError
from semantics.space import Space

LARGEST = 1e15  # its square, summed, still fits in 32 bits


class TooManyWords(InputError):
    """The file is past the limits, but its first words may not be."""

    def __init__(self, dimensions: int) -> None:
        fitting = min(limits.IMPORTED_WORDS, limits.DENSE_CELLS // dimensions)
        super().__init__(
            f"This file has more than {fitting:,} words, the limit for vectors of "
            f"{dimensions:,} dimensions. Import only its first words, which are usually the most "
            "frequent (in Python, give `limit`)."
        )


class Rows:
    """`promised` is the number of words in the header. Nothing is allocated on its word."""

    def __init__(self, dimensions: int, promised: int | None, limit: int | None) -> None:
        self.dimensions, self.promised, self.limit = dimensions, promised, limit
        self.words: list[bytes] = []
        self.notes: list[str] = []
        self.count = 0
        self._values = bytearray()  # grows in place, where a list of arrays would be copied
        if promised and not limit:
            try:
                self._check(promised)
            except TooManyWords as error:
                error.args = (f"The header on line 1 says {promised:,} words. {error}",)
                raise

    @property
    def room(self) -> int | None:
        """How many more rows are wanted."""
        return self.limit and self.limit - self.count

    def add(self, words: list[bytes], values: np.ndarray) -> None:
        self.count += len(values)
        self._check(self.count)
        self.words += words
        self._values += values.astype(np.float32, copy=False).tobytes()

    def matrix(self) -> np.ndarray:
        if self.room == 0 and self.count != self.promised:
            self.notes.append(f"Only the first {self.count:,} words were read.")
        elif self.promised not in (None, self.count):
            raise InputError(
                f"The header on line 1 says {self.promised:,} words, but the file has "
                f"{self.count:,}. Correct the header, or get a complete copy of the file."
            )
        return np.frombuffer(self._values, np.float32).reshape(-1, self.dimensions)

    def _check(self, count: int) -> None:
        if count > limits.IMPORTED_WORDS or count * self.dimensions > limits.DENSE_CELLS:
            raise TooManyWords(self.dimensions)


def first_unusable(values: np.ndarray) -> int | None:
    """The first row that holds NaN, an infinity or a number too large to work with."""
    usable = (np.abs(values) < LARGEST).all(axis=1)
    return None if usable.all() else int(usable.argmin())


def shown(text: Any) -> str:
    text = text.decode(errors="replace") if isinstance(text, bytes) else str(text)
    return f"“{text[:40]}”"


def repeats_note(words: list[str], outcome: str) -> list[str]:
    repeated = [word for word, times in Counter(words).items() if word and times > 1]
    examples = ", ".join(map(shown, repeated[:5])) + ", …" * (len(repeated) > 5)
    return [f"Duplicate words ({len(repeated):,}: {examples}) {outcome}."] * bool(repeated)


def name_of(file: str) -> str:
    endings = r"(\.(txt|vec|bin|tsv|csv|xlsx?|w2v|emb|gz|bz2|xz|zip))+$"
    return re.sub(endings, "", PurePath(file).name, flags=re.I)


def imported(
    file: str, words: list[str], vectors: np.ndarray, notes: list[str], counts: Any = None
) -> Space:
    first = dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))
    if first.pop("", None) is not None:
        notes = [*notes, f"Rows with no word were left out ({words.count(''):,})."]
    if len(first) < len(words):
        notes = notes + repeats_note(words, "keep only their first vector")
        kept = sorted(first.values())
        words, vectors = [words[row] for row in kept], vectors[kept]
        counts = None if counts is None else counts[kept]
    if not vectors.any():
        raise InputError("The file holds no vectors, or only zeros. Choose another.")
    recipe = {"method": "imported", "file": PurePath(file).name, "notes": notes}
    return Space(words, vectors, recipe, counts=counts, name=name_of(file))
