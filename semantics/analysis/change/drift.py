"""A model for each period, and two ways to measure a word's change between two of them.

Both follow Hamilton, Leskovec & Jurafsky 2016.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from semantics._fast.compiled import cores, in_threads
from semantics.analysis.compare.alignment import centered, procrustes, rows_of
from semantics.core.similarity import unit_rows
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.errors import InputError
from semantics.measures import nearest_rows
from semantics.models.methods import build
from semantics.progress import Progress
from semantics.space import Space

PERIOD_METHODS: dict[str, dict[str, Any]] = {  # with the settings that suit a period's few counts
    "svd": {"window": 5, "distance": "linear", "subsample": 0.0, "exponent": 1.0},
    "skipgram": {},
    "cbow": {},
}
_LEAST = (20, 15, 10, 7, 5)  # uses in a period; a small corpus gets a lower bar
_FEWEST_WORDS = 10
_NEIGHBORS, _AMONG = 25, 5_000  # among the most frequent words


def frequent(corpus: Corpus, least: int) -> list[str]:
    return corpus.words[: corpus.vocabulary_size(least)]


def common_words(periods: Sequence[Corpus], least: int) -> list[str]:
    """The words that every period uses at least `least` times."""
    others = [set(frequent(period, least)) for period in periods[1:]]
    return [word for word in frequent(periods[0], least) if all(word in o for o in others)]


def plan(
    periods: Sequence[Corpus], method: str, least: int | None, given: dict[str, Any]
) -> tuple[int, dict[str, Any]]:
    """How often a word must occur in a period, and the settings of every period's model."""
    if method not in PERIOD_METHODS:
        raise InputError(f"Periods are modeled by one of: {', '.join(PERIOD_METHODS)}.")
    if len(periods) < 2 or not all(isinstance(period, Corpus) for period in periods):
        raise InputError("Give two or more corpora, from read_corpus or split_periods.")
    if least is None:
        least = next((n for n in _LEAST if len(common_words(periods, n)) >= 300), _LEAST[-1])
    if (shared := len(common_words(periods, least))) < _FEWEST_WORDS:
        raise InputError(
            f"There is too little text to trace change: {shared} words occur {least:,} times in "
            f"every period, and at least {_FEWEST_WORDS} must. Use fewer periods or more text."
        )
    # With as many dimensions as shared words, a rotation could explain any change away.
    sizes = {"dimensions": int(np.clip(shared // 5, 4, 100)), "min_count": max(least // 2, 1)}
    return least, sizes | PERIOD_METHODS[method] | given


def period_models(
    periods: Iterable[Corpus], count: int, method: str, settings: dict[str, Any], report: Progress
) -> Iterable[Space]:
    """A model for each corpus, a few at a time so that memory stays small."""

    alone: dict[str, Any] = {"threads": 1} | settings

    def one(period: Corpus) -> Space:
        def progress(done: float, step: str, /, **live: Any) -> None:
            report(min((first + done * len(batch)) / count, 1), f"Model {first + 1} of {count}")

        space = build(period, method, progress=progress, **alone)
        period.cache.clear()
        return space

    periods, first = iter(periods), 0
    while batch := list(islice(periods, min(cores(), 4))):
        yield from in_threads(one, batch)
        first += len(batch)


class Pair(NamedTuple):
    """The same words in two models."""

    words: list[str]
    spaces: tuple[Space, Space]  # centered, and not turned
    before: np.ndarray
    after: np.ndarray
    uses: np.ndarray  # the harmonic mean of a word's two counts, which the lesser one dominates


def paired(earlier: Space, later: Space, words: Iterable[str]) -> Pair:
    both = earlier, later
    words = [w for w in words if all(w in s.index and s.norms[s.index[w]] > 0 for s in both)]
    if len(words) < 3:
        raise InputError("The periods share too few words to be aligned. Use more text.")
    a, b = rows_of(earlier, words), rows_of(later, words)
    assert earlier.counts is not None and later.counts is not None
    spaces = centered(earlier, a), centered(later, b)
    uses = 2 / (1 / earlier.counts[a] + 1 / later.counts[b])
    return Pair(words, spaces, spaces[0].vectors[a], spaces[1].vectors[b], uses)


def cosine_change(pair: Pair) -> np.ndarray:
    """1 - cos(earlier vector, later vector), once the earlier model is turned onto the later."""
    turned = pair.before @ procrustes(pair.before, pair.after)
    return 1 - (turned * pair.after).sum(axis=1)


def neighborhood_change(pair: Pair, progress: Progress) -> np.ndarray:
    """1 - cos of a word's similarities to its neighbors of either period. It needs no rotation."""
    sides, k = (pair.before, pair.after), int(np.clip(len(pair.words) // 5, 1, _NEIGHBORS))
    rows = np.arange(len(pair.words))
    skip = np.where(rows < _AMONG, rows, -1)
    near = np.hstack(
        [nearest_rows(v, k, v[:_AMONG], skip=skip, progress=progress)[0] for v in sides]
    )
    near.sort(axis=1)
    once = np.diff(near, prepend=-1) > 0  # a neighbor in both periods counts once
    then, now = (
        unit_rows(np.array([(v * v[column]).sum(axis=1) for column in near.T]).T * once)
        for v in sides
    )
    return 1 - (then * now).sum(axis=1)


def candidates(space: Space) -> list[str]:
    """The words that may be neighbors: a period's frequent content words. Rare ones are noisy."""
    return list(islice(content_words(space), int(np.clip(len(space.words) * 0.6, 50, 10_000))))


def nearest_words(space: Space, words: Sequence[str], n: int, progress: Progress) -> list[str]:
    """For each word, its n nearest candidates, with commas between them."""
    known = candidates(space)
    place = {word: i for i, word in enumerate(known)}
    vectors, among = (space.vectors[rows_of(space, some)] for some in (words, known))
    skip = np.array([place.get(word, -1) for word in words])
    found, _ = nearest_rows(vectors, n, among, skip=skip, progress=progress)
    return [", ".join(known[i] for i in row) for row in found.tolist()]
