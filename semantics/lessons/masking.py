"""Guess a hidden word from the company it keeps (Harris 1954; Firth 1957), one line at a time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.words.examples import example_words, top_words
from semantics.corpus.concordance import spread
from semantics.errors import InputError
from semantics.models.counts.weighting import pmi_of, positive, smoothed
from semantics.models.methods import build, method_of
from semantics.space import Space

_CLUES = 8
_SHOWN = 7  # words on each side of the gap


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
    # A few clues match some rare word best by luck, so those far rarer than the answer sit out.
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
