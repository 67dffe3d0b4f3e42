"""A few typed sentences as a corpus, and the walk over them that fills a table of counts."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from semantics import limits
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import TokenOptions
from semantics.errors import InputError

_SCRAP = re.compile(r'["“”()\[\]]| [.,]|^[a-z]')  # signs of a piece of a sentence


class Window(NamedTuple):
    sentence: int
    center: int  # a place in `corpus.ids`
    around: list[int]  # the other places in the window


def toy_corpus(text: str, **options: Any) -> Corpus:
    """A line end always ends a sentence here. `options` are fields of TokenOptions."""
    if len(text) > 100 * limits.LESSON_TOKENS:
        raise InputError(
            f"A lesson takes up to {limits.LESSON_TOKENS} words. "
            "Shorten this text, or use the Corpus page."
        )
    corpus = Corpus.from_texts(text.splitlines(), options=TokenOptions(**options))
    if len(corpus.words) > limits.LESSON_WORDS or len(corpus.ids) > limits.LESSON_TOKENS:
        raise InputError(
            f"This text has {len(corpus.ids):,} words, {len(corpus.words):,} of them different. "
            f"To stay readable, a lesson takes up to {limits.LESSON_TOKENS}, with "
            f"{limits.LESSON_WORDS} different. Shorten it, or use the Corpus page."
        )
    if len(corpus.words) < 2 or len(corpus.ids) == len(corpus.sentences):
        raise InputError("No word has company yet. Type a sentence with a few different words.")
    return corpus


def short_sentences(corpus: Corpus, words: int = 18) -> str:
    """Some of a corpus's short sentences of common words, with about this many different words."""
    lengths = np.diff(corpus.sentence_starts)
    rarest = np.maximum.reduceat(corpus.ids, corpus.sentence_starts[:-1])
    ordinary = np.abs(rarest - min(len(corpus.words) // 10, 400))
    best = np.lexsort((ordinary, np.abs(lengths - 5) // 3, lengths < 2))[:200]
    lines: list[str] = []
    seen: set[str] = set()
    for sentence in sorted(best, key=lambda i: bool(_SCRAP.search(corpus.sentences[i].as_py()))):
        tokens = corpus.tokens(sentence)[:words]
        line = (
            corpus.sentences[sentence].as_py() if lengths[sentence] <= words else " ".join(tokens)
        )
        if line not in lines and len(lines) < 6 and len(seen | set(tokens)) <= words:
            lines.append(line)
            seen |= set(tokens)
    return "\n".join(lines)


def windows(corpus: Corpus, reach: int) -> Iterator[Window]:
    """Every word in turn, with up to `reach` words on each side of it in its sentence."""
    for sentence, (start, end) in enumerate(pairwise(corpus.sentence_starts.tolist())):
        for center in range(start, end):
            places = range(max(center - reach, start), min(center + reach + 1, end))
            yield Window(sentence, center, [place for place in places if place != center])


def tally(
    corpus: Corpus, table: pd.DataFrame, reach: int | None
) -> Iterator[tuple[Window, pd.DataFrame, set[tuple[int, int]]]]:
    """How `table` fills up: after each window, the counts so far and the cells that just grew.

    With no `reach`, the columns are the sentences.
    """
    counts = np.zeros(table.shape)
    tokens = [corpus.words[word] for word in corpus.ids]
    for window in windows(corpus, reach or 0):
        row = table.index.get_loc(tokens[window.center])
        columns = [table.columns.get_loc(tokens[place]) for place in window.around]
        cells = [(row, column) for column in (columns if reach else [window.sentence])]
        for cell in cells:
            counts[cell] += 1
        yield window, pd.DataFrame(counts.copy(), table.index, table.columns), set(cells)
