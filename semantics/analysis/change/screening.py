"""Test many words at once for a change in the words around them.

A word's `z` is its statistic in standard deviations of what shuffled documents give it. The
threshold is the `z` that any word at all passes in only 5% of the shuffles (Westfall & Young 1993).
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from semantics.analysis.compare import shuffling
from semantics.analysis.compare.usage import Usage, separation, usage_by
from semantics.analysis.evaluation.statistics import LEVEL
from semantics.corpus.concordance import spread
from semantics.corpus.corpus import Corpus
from semantics.measures import ratio
from semantics.progress import Progress

PLANTED = 50  # words that are given another word's later uses, to measure the test's power
_SHUFFLES = 399
_USES = 300  # of a word in a period; of more, an even sample is read
_BATCH = 50  # words whose uses are read together


def screen(
    pool: Corpus, table: np.ndarray, words: Sequence[str], progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Two tables with a row a word: one for a move in its contexts, and one for their breadth.

    `pool` has the two periods as `part` 0 and 1. Both tables have `z`, `threshold` and `changed`.
    The first adds `power`, the share of planted swaps that pass; the second, the `raw` change.
    """
    lengths, parts = np.diff(pool.document_token_starts), pool.metadata["part"].to_numpy()
    block, earlier = shuffling.blocks(lengths[parts == 0], lengths[parts == 1])
    splits = shuffling.splits(earlier, _SHUFFLES)

    moved, broadened, sample = [], [], []
    sampled = set(spread(np.arange(len(words)), PLANTED).tolist())
    for i, word in enumerate(_usages(pool, table, words, block)):
        progress(i / len(words), "Shuffling documents")
        moved.append(separation(word, splits))
        broadened.append(_breadth(word, ~splits) - _breadth(word, splits))
        if i in sampled:
            sample.append(word)

    contexts = _verdicts(_standardized(np.array(moved)), words)
    donors = sample[1:] + sample[:1]
    swaps = [
        separation(_spliced(a, b, earlier), splits) for a, b in zip(sample, donors, strict=True)
    ]
    contexts["power"] = np.mean(_standardized(np.array(swaps))[:, 0] > contexts["threshold"].max())

    raw = np.nan_to_num(broadened)
    own = raw - np.median(raw, axis=0)  # a whole period may be broader than the other
    return contexts, _verdicts(abs(_standardized(own)), words).assign(raw=raw[:, 0])


def _usages(
    pool: Corpus, table: np.ndarray, words: Sequence[str], block: np.ndarray
) -> Iterator[Usage]:
    """Each word's uses, with a row for every block of documents."""
    order, starts = np.argsort(pool.ids, kind="stable"), np.append(0, pool.counts.cumsum())
    boundary = pool.document_token_starts[np.count_nonzero(pool.metadata["part"] == 0)]
    size = block[-1] + 1

    def sample(word: str) -> np.ndarray:
        places = order[starts[pool.index[word]] : starts[pool.index[word] + 1]]
        periods = np.split(places, [places.searchsorted(boundary)])
        return np.concatenate([spread(period, _USES) for period in periods])

    for start in range(0, len(words), _BATCH):
        samples = [sample(word) for word in words[start : start + _BATCH]]
        places, count = np.concatenate(samples), len(samples)
        owners = np.repeat(np.arange(count) * size, [len(one) for one in samples])
        owners += block[pool.document_of(pool.sentence_of(places))]
        sums, uses = usage_by(pool, places, table, owners, count * size)
        yield from map(Usage, np.split(sums, count), np.split(uses, count))


def _breadth(word: Usage, sides: np.ndarray) -> np.ndarray:
    """For each side, 1 - the mean cosine between two uses (after Sagi, Kaufmann & Clark 2009)."""
    sides = sides.astype(np.float32)
    n = sides @ word.uses
    cosines = np.square(sides @ word.sums).sum(axis=1) - n  # |Σu|² holds each u·u too
    return np.where(n > 1, 1 - ratio(cosines, n * (n - 1)), np.nan)


def _spliced(word: Usage, donor: Usage, earlier: np.ndarray) -> Usage:
    """A word with its own earlier uses, and the donor's later ones."""
    sums = np.where(earlier[:, None], word.sums, donor.sums)
    return Usage(sums, np.where(earlier, word.uses, donor.uses))


def _standardized(statistic: np.ndarray) -> np.ndarray:
    """Each row of words x splits, less its mean and over its standard deviation."""
    deviation = statistic.std(axis=1, keepdims=True) + 1e-6
    return (statistic - statistic.mean(axis=1, keepdims=True)) / deviation


def _verdicts(z: np.ndarray, words: Sequence[str]) -> pd.DataFrame:
    threshold = np.quantile(z.max(axis=0), 1 - LEVEL, method="higher")
    columns = {"z": z[:, 0], "threshold": threshold, "changed": z[:, 0] > threshold + 1e-3}
    return pd.DataFrame(columns, list(words))
