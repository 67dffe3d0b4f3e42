"""Byte-pair encoding (Sennrich, Haddow & Birch 2016): a vocabulary of word pieces, from a text.

Every word starts as its letters. The commonest pair of adjacent pieces becomes one piece, again and
again. Left out of what real tokenizers do: starting from bytes, and cutting off punctuation.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from semantics import limits
from semantics.errors import InputError
from semantics.storage import hub

START = "▁"  # marks the start of a word, so that pieces can be joined into text again
MOST_MERGES = 100
EXAMPLE = """\
walk walk walking walked walker
talk talk talking talked
slow slow slower fast faster"""
Pieces = tuple[str, ...]
Pair = tuple[str, str]


class Stage(NamedTuple):
    words: Counter[Pieces]  # each word as it is cut so far, and how often it occurs
    pairs: list[tuple[Pair, int]]  # commonest first; among equals, the first to be met


class Merging(NamedTuple):
    stages: list[Stage]  # before the first merge, and after each

    @property
    def merges(self) -> list[Pair]:
        return [stage.pairs[0][0] for stage in self.stages[:-1]]

    @property
    def vocabulary(self) -> list[str]:
        """The text's characters, and then the learned pieces."""
        letters = sorted({piece for word in self.stages[0].words for piece in word})
        return list(dict.fromkeys([*letters, *map("".join, self.merges)]))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each merge: left, right, their count, and the text's length in tokens after."""
        rows = [
            (*before.pairs[0][0], before.pairs[0][1], length(after.words))
            for before, after in pairwise(self.stages)
        ]
        return pd.DataFrame(rows, columns=["left", "right", "count", "tokens"])

    def cut(self, text: str, merges: int | None = None) -> list[str]:
        """Any text in pieces, by the first `merges` merges in the order that they were learned."""
        pieces: list[str] = []
        for word in _words(text):
            for pair in self.merges[:merges]:
                word = merged(word, pair)
            pieces += word
        return pieces


def explain_bpe(text: str, merges: int = 30) -> Merging:
    """Learn up to this many merges. It stops early when no pair occurs twice."""
    if not 0 <= merges <= MOST_MERGES:
        raise InputError(f"Ask for 0 to {MOST_MERGES} merges, not {merges:,}.")
    if not (words := Counter(_words(text))):
        raise InputError("Type a few words to learn from.")
    stages = [Stage(words, count_pairs(words))]
    while len(stages) <= merges and stages[-1].pairs and stages[-1].pairs[0][1] > 1:
        best = stages[-1].pairs[0][0]
        words = Counter({merged(word, best): count for word, count in words.items()})
        stages.append(Stage(words, count_pairs(words)))
    return Merging(stages)


def compare_tokenizers(
    text: str, models: Sequence[str] = (), own: Merging | None = None
) -> pd.DataFrame:
    """A row for each piece of a text: tokenizer, the size of its vocabulary, and piece.

    `models` are the hub's names of listed models, whose tokenizers are downloaded if need be.
    """
    if not _words(text):
        raise InputError("Type a word or a sentence to cut.")
    rows = [("Your merges", len(own.vocabulary), piece) for piece in own.cut(text)] if own else []
    for name in models:
        if name not in hub.LISTED:
            raise InputError(f"“{name}” is not listed. Use one of: {', '.join(hub.LISTED)}.")
        tokenizer, label = hub.load_tokenizer(name), hub.LISTED[name].label
        rows += [(label, len(tokenizer.vocabulary), piece) for piece in tokenizer.pieces(text)]
    return pd.DataFrame(rows, columns=["tokenizer", "vocabulary", "piece"])


def count_pairs(words: Counter[Pieces]) -> list[tuple[Pair, int]]:
    pairs = Counter[Pair]()
    for word, count in words.items():
        for pair in pairwise(word):
            pairs[pair] += count
    return pairs.most_common()


def merged(word: Pieces, pair: Pair) -> Pieces:
    """The word with the pair joined wherever it stands, from left to right."""
    pieces: list[str] = []
    for piece in word:
        if pieces and (pieces[-1], piece) == pair:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return tuple(pieces)


def length(words: Counter[Pieces]) -> int:
    return sum(len(word) * count for word, count in words.items())


def _words(text: str) -> list[Pieces]:
    words = text.split()
    if len(words) > limits.LESSON_TOKENS or len(text) > limits.LESSON_TOKENS * 10:
        raise InputError(
            f"To stay readable, this lesson takes up to {limits.LESSON_TOKENS} words and "
            f"{limits.LESSON_TOKENS * 10:,} characters, not {len(words):,} and {len(text):,}. "
            "Shorten the text."
        )
    return [(START, *word) for word in words]
