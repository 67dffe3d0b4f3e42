"""Parts of words, which give a vector to a word that a model lacks.

A pretrained model's tokenizer cuts any text into pieces from a fixed list. fastText's parts are
the runs of 3 to 6 letters in <word> (Bojanowski et al. 2017).
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from semantics.corpus.tokens import is_word
from semantics.errors import InputError

_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")  # Thai to Chinese

SHORTEST, LONGEST = 3, 6
_TEXT = f"<U{LONGEST}"


class Tokenizer:
    def __init__(self, description: bytes) -> None:
        """`description` is a tokenizer.json file."""
        import tokenizers

        try:
            described = tokenizers.Tokenizer.from_str(description.decode())
            self._compiled = described.compile()
        except Exception as error:  # the library raises no narrower kind
            raise InputError(
                "This model's tokenizer.json is damaged or of an unknown kind. Use another model."
            ) from error
        self._in_bytes = isinstance(described.decoder, tokenizers.decoders.ByteLevel)
        self.vocabulary: dict[str, int] = self._compiled.get_vocab()
        self.special = {i for i, token in self._compiled.added_tokens.items() if token.special}
        # GPT-2 marks the start of a word by the space before it. Others add that mark themselves.
        self._space = " " if len(self.ids(" the")) <= len(self.ids("the")) else ""

    def ids(self, text: str) -> list[int]:
        """Text that looks like a special token, such as [CLS], stays text."""
        return self._compiled.encode(
            text.encode(errors="replace").decode(),
            add_special_tokens=False,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        ).ids

    def word_ids(self, word: str) -> list[int]:
        """The pieces of a word as it stands inside a sentence, but for a bare space."""
        return [i for i in self.ids(self._space + word) if self.shown(i).strip("▁")]

    def is_whole(self, piece: int) -> bool:
        """Whether a word is cut into just this piece. Some scripts put no space before a word."""
        text = self.text(piece).strip()
        ids = self.word_ids(text) if _UNSPACED.match(text) else self.ids(self._space + text)
        return is_word(text) and ids == [piece]

    def pieces(self, text: str) -> list[str]:
        return [self.shown(i) for i in self.ids(self._space + text)]

    def text(self, piece: int) -> str:
        return self._compiled.decode([piece], skip_special_tokens=False)

    def shown(self, piece: int) -> str:
        """▁ starts a word, or ## continues one. A part of a character's bytes shows as �."""
        if self._in_bytes:
            return self.text(piece).replace(" ", "▁")
        return self._compiled.id_to_token(piece)


open_tokenizer = lru_cache(8)(Tokenizer)


def token_pieces(
    word: str, vectors: np.ndarray, extras: Mapping[str, Any]
) -> list[tuple[str, np.ndarray]]:
    """A word's pieces in a token table, with their vectors; none if it has an unknown character.

    "piece_rows" gives each piece's row among the words' `vectors` followed by "piece_vectors".
    """
    tokenizer = open_tokenizer(extras["tokenizer"].tobytes())
    ids, rows, others = tokenizer.word_ids(word), extras["piece_rows"], extras["piece_vectors"]
    words = len(vectors)
    if not all(i < len(rows) and 0 <= rows[i] < words + len(others) for i in ids):
        return []
    found = [vectors[row] if row < words else others[row - words] for row in rows[ids]]
    return [(tokenizer.shown(i), v.astype(np.float32)) for i, v in zip(ids, found, strict=True)]


def runs_of(word: str) -> list[str]:
    marked = f"<{word}>"
    lengths = range(SHORTEST, LONGEST + 1)
    return [marked[i : i + n] for n in lengths for i in range(len(marked) - n + 1)]


def code_points(runs: list[str]) -> np.ndarray:
    """The runs as a model stores them, with a row of numbers for each."""
    return np.array(runs, _TEXT).view("<u4").reshape(len(runs), LONGEST)


def subword_pieces(word: str, extras: Mapping[str, Any]) -> list[tuple[str, np.ndarray]]:
    """The word's runs that the model has learned, with their vectors."""
    if "subwords" not in extras:
        return []
    known = np.ascontiguousarray(extras["subwords"], "<u4").view(_TEXT).ravel()
    runs = runs_of(word[:100])
    rows = known.searchsorted(np.array(runs, _TEXT)).clip(max=len(known) - 1)
    pairs = zip(runs, rows, strict=True)
    return [(run, extras["subword_vectors"][row]) for run, row in pairs if known[row] == run]
