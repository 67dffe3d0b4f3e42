"""A model for each period, three ways to measure a word's change, and the change due to chance.

Cosine and neighborhood change follow Hamilton, Leskovec & Jurafsky 2016, and breadth follows
Sagi, Kaufmann & Clark 2009. Rare words seem to change even between shuffled periods (Dubossarsky,
Weinshall & Grossman 2017), so that much is measured and taken off.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from semantics._fast.compiled import cores, in_threads
from semantics.analysis.compare.alignment import centered, procrustes, rows_of
from semantics.analysis.compare.neighbors import nearest_rows
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.measures import ratio, unit_rows
from semantics.models.methods import build
from semantics.progress import Progress, part, silent
from semantics.space import Space

PERIOD_METHODS = ("svd", "skipgram", "cbow")
_LEAST = (20, 15, 10, 7, 5)  # uses in a period; a small corpus gets a lower bar
_FEWEST_WORDS = 10
_NEIGHBORS = 25
_USES = 100  # of a word, sampled to measure its breadth
_REACH = 5  # words on each side of a use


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
    settings: dict[str, Any] = {
        "dimensions": int(np.clip(shared // 5, 4, 100)),
        "min_count": max(least // 2, 1),
    }
    if method == "svd":  # every count is kept, since a period has few
        settings |= {"window": 5, "distance": "linear", "subsample": 0.0, "exponent": 1.0}
    return least, settings | given


def period_models(
    periods: Iterable[Corpus], count: int, method: str, settings: dict[str, Any], report: Progress
) -> Iterable[Space]:
    """A model for each corpus, a few at a time so that memory stays small."""

    def one(period: Corpus) -> Space:
        def progress(done: float, step: str, /, **live: Any) -> None:
            report(min((first + done * len(batch)) / count, 1), f"Model {first + 1} of {count}")

        space = build(period, method, progress=progress, **{"threads": 1} | settings)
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
    near = np.hstack(
        [nearest_rows(v, k, part(progress, i / 2, (i + 1) / 2), 5_000) for i, v in enumerate(sides)]
    )
    near.sort(axis=1)
    once = np.diff(near, prepend=-1) > 0  # a neighbor in both periods counts once
    then, now = (
        unit_rows(np.array([(v * v[column]).sum(axis=1) for column in near.T]).T * once)
        for v in sides
    )
    return 1 - (then * now).sum(axis=1)


def breadth(
    corpus: Corpus, space: Space, words: Sequence[str], progress: Progress = silent
) -> np.ndarray:
    """1 - the mean cosine between the contexts of two uses of a word, which its count cannot bias.

    A context is the sum of the vectors around a use, with the commonest words played down.
    """
    from scipy import sparse

    rows, size = rows_of(space, words), len(space.words)
    chances = np.zeros(len(corpus.words), np.float32)
    chances[rows] = _USES / corpus.counts[rows]
    draws = np.random.default_rng(0).random(len(corpus.ids), np.float32)
    uses = np.flatnonzero(draws < chances[corpus.ids])
    weights = 1e-3 / (1e-3 + corpus.counts / len(corpus.ids))
    sums, n = np.zeros_like(space.vectors), np.zeros(size)
    for places in np.array_split(uses, len(uses) // 50_000 + 1):
        progress(places[0] / len(corpus.ids), "Measuring breadth")
        sentence, word = corpus.sentence_of(places)[:, None], corpus.ids[places]
        around = places[:, None] + np.arange(-_REACH, _REACH + 1)
        starts = corpus.sentence_starts
        ids = corpus.ids.take(around, mode="clip")
        inside = (around >= starts[sentence]) & (around < starts[sentence + 1])
        use, slot = np.nonzero(inside & (ids < size) & (ids != word[:, None]))
        cells = weights[ids[use, slot]].astype(np.float32), (use, ids[use, slot])
        contexts = unit_rows(sparse.csr_array(cells, (len(places), size)) @ space.vectors)
        filled = contexts.any(axis=1).astype(np.float32)
        owner = sparse.csr_array((filled, (word, np.arange(len(word)))), (size, len(word)))
        sums += owner @ contexts
        n += owner.sum(axis=1)
    return 1 - ratio((sums**2).sum(axis=1) - n, n * (n - 1))[rows]  # |Σu|² holds each u·u too


class Chance:
    """The distance to expect of a word that did not change, learned from shuffled periods.

    It is a curve over the number of uses, times the word's own factor: a vague word wanders more
    than a precise one that is as frequent.
    """

    def __init__(self, trials: Sequence[pd.DataFrame]) -> None:
        """Each trial has `raw` and `uses` for each word in its index."""
        seen = pd.concat(trials)
        x, y = np.log(seen["uses"]), np.log(seen["raw"].clip(1e-4))
        self.span = x.min(), x.max()
        degree = 0 if x.max() - x.min() < 0.5 else 1 if len(x) < 500 else 2
        self.curve = np.polyfit(x, y, degree)
        self.own = (y - np.polyval(self.curve, x)).groupby(level=0).mean()

    def expected(self, uses: pd.Series) -> pd.Series:
        typical = np.polyval(self.curve, np.log(uses.to_numpy()).clip(*self.span))
        return np.exp(typical + self.own.reindex(uses.index, fill_value=0))
