"""The token layer's view of a word: its own row, if it has one, and rows for its subwords.

As in fastText (Bojanowski et al. 2017), subwords are hashed into a fixed number of rows, so that a
word that was never seen still gets a vector. Only beginnings and endings are used.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from semantics.corpus.tokens import normalize

BOUNDARY, UNKNOWN = 0, 1
SPECIAL = ("(sentence boundary)", "(rare word)")
BEGINNINGS, ENDINGS = (3, 4, 5, 6), (1, 2, 3, 4)
# How much each row adds to a token's vector: the word's own, then its subwords'.
SHARES = np.array([1] + [0.35] * (len(BEGINNINGS) + len(ENDINGS)), np.float32)


def spelling(token: str) -> str:
    return normalize(token, lowercase=True)


class Vocabulary:
    def __init__(self, words: Sequence[str], buckets: int) -> None:
        """`words` starts with SPECIAL; `buckets` is the number of subword rows."""
        self.words, self.buckets = list(words), buckets
        self.index = {word: row for row, word in enumerate(self.words)}

    def rows(self, tokens: Sequence[str]) -> np.ndarray:
        """Tokens x 9 rows of the token table. Column 0 is the word's id, or UNKNOWN."""
        return np.array([self._rows(spelling(token)) for token in tokens], dtype=np.int32)

    def _rows(self, word: str) -> list[int]:
        parts = [f"<{word[:n]}" for n in BEGINNINGS] + [f"{word[-n:]}>" for n in ENDINGS]
        hashes = (zlib.crc32(part.encode(errors="replace")) for part in parts)
        return [
            self.index.get(word, UNKNOWN),
            *(len(self.words) + value % self.buckets for value in hashes),
        ]


def token_vectors(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return SHARES @ table[rows]
