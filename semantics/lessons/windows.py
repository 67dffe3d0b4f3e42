"""Words in their windows: typed sentences fill a table of counts, and a hidden word is guessed
from its contexts, one line at a time (Harris 1954; Firth 1957).
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.words.examples import example_words, top_words
from semantics.core.counts import Window, windows
from semantics.core.ppmi import pmi_of, positive, smoothed
from semantics.corpus.concordance import spread
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import TokenOptions
from semantics.errors import InputError
from semantics.models.methods import build, method_of
from semantics.space import Space

_SCRAP = re.compile(r'["“”()\[\]]| [.,]|^[a-z]')  # signs of a piece of a sentence
_CLUES = 8
_SHOWN = 7  # words on each side of the gap


def toy_corpus(text: str, **options: Any) -> Corpus:
    """A line end always ends a sentence here. `options` are fields of TokenOptions."""
    if len(text) > 100 * limits.LESSON_TOKENS:
        raise InputError(
            f"A lesson takes up to {limits.LESSON_TOKENS} words. Shorten this text, or add it "
            "under Your text."
        )
    corpus = Corpus.from_texts(text.splitlines(), options=TokenOptions(**options))
    if len(corpus.words) > limits.LESSON_WORDS or len(corpus.ids) > limits.LESSON_TOKENS:
        raise InputError(
            f"This text has {len(corpus.ids):,} words, {len(corpus.words):,} of them different. "
            f"To stay readable, a lesson takes up to {limits.LESSON_TOKENS}, with "
            f"{limits.LESSON_WORDS} different. Shorten it, or add it under Your text."
        )
    if len(corpus.words) < 2 or len(corpus.ids) == len(corpus.sentences):
        raise InputError("No word has a context yet. Type a sentence with a few different words.")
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


def tally(
    corpus: Corpus, table: pd.DataFrame, reach: int | None
) -> Iterator[tuple[Window, pd.DataFrame, set[tuple[int, int]]]]:
    """How `table` fills up: after each window, the counts so far and the cells that just grew.

    With no `reach`, the columns are the sentences.
    """
    counts = np.zeros(table.shape)
    tokens = [corpus.words[word] for word in corpus.ids]
    for window in windows(corpus.sentence_starts, reach or 0):
        row = table.index.get_loc(tokens[window.center])
        columns = [table.columns.get_loc(tokens[place]) for place in window.around]
        cells = [(row, column) for column in (columns if reach else [window.sentence])]
        for cell in cells:
            counts[cell] += 1
        yield window, pd.DataFrame(counts.copy(), table.index, table.columns), set(cells)


class Clue(NamedTuple):
    tokens: list[str | None]  # None stands for the hidden word
    around: list[int]  # the places in `tokens` that were counted


class Puzzle(NamedTuple):
    clues: list[Clue]
    guesses: pd.DataFrame  # clues, word, similarity: the best other words after each clue
    likeness: np.ndarray  # each word's cosine with the hidden one, from the whole corpus


def puzzle_words(counts: Space) -> list[str]:
    """Words worth hiding, in a fixed order that does not give their frequency away."""
    words = top_words(counts, min(300, len(counts.words) // 4 + 1))
    shuffled = [words[i] for i in np.random.default_rng(0).permutation(len(words))]
    return list(dict.fromkeys([*example_words(counts, 1, ("tezvo", "water", "war")), *shuffled]))


def guess_word(counts: Space, word: str) -> Puzzle:
    """`counts` is a "counts" model of windows, with its corpus. Guesses are by cosine of PPMI."""
    corpus, settings = counts.corpus, counts.recipe.get("settings", {})
    if corpus is None or not method_of(counts).raw_counts or "window" not in settings:
        raise InputError("Build a model from a corpus with the method “counts” first.")
    hidden, model = counts.row(word), build(counts, "ppmi")
    contexts = smoothed(counts.vectors.sum(axis=0), model.recipe["settings"]["smoothing"])
    seen = np.zeros(len(counts.words))
    # A few clues match some rare word best by chance, so far rarer words are not guessed.
    rivals = np.arange(min(corpus.vocabulary_size(corpus.counts[hidden] // 5), len(seen)))
    scores, clues, guesses = np.zeros(len(seen)), [], []
    for place in spread(np.flatnonzero(corpus.ids == hidden), _CLUES):
        sentence = corpus.sentence_of(place)
        start, end = corpus.sentence_starts[sentence : sentence + 2]
        start, end = max(start, place - _SHOWN), min(end, place + _SHOWN + 1)
        ids = corpus.ids[start:end]
        distances = np.abs(np.arange(start, end) - place)
        around = np.flatnonzero((distances <= settings["window"]) & (ids != hidden))
        clues.append(Clue([None if i == hidden else corpus.words[i] for i in ids], around.tolist()))
        np.add.at(seen, ids[around][ids[around] < len(seen)], 1)

        vector = positive(pmi_of(seen, seen.sum(), contexts))
        scores[rivals] = model.scores(vector, rows=rivals)
        best = model.ranked(scores, 5, [hidden])
        guesses.append(best[best["similarity"] > 0].assign(clues=len(clues)))
    table = pd.concat(guesses, ignore_index=True)[["clues", "word", "similarity"]]
    return Puzzle(clues, table, model.scores(model.vectors[[hidden]].toarray()[0]))
