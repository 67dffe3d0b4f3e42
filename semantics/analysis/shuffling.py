"""The shuffle (permutation) test, and ways to cut and join documents for it.

Words come in bursts, so whole documents are shuffled. A test computes its statistic for each row
of `splits`, and `p_values` says how often a shuffle gives as much as the real split.
"""

import dataclasses
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, prod

import numpy as np
import pandas as pd
import pyarrow as pa

from semantics.corpus.corpus import Corpus
from semantics.corpus.sentences import offsets

LEVEL = 0.05  # of the cases where nothing is there, the share in which a verdict may fire
FEWEST_DOCUMENTS = 5  # in the average part; fewer can be split in too few ways
PASSAGES = 20  # into which each part is then cut
ENOUGH_DOCUMENTS = 10  # on each side, for a test to find most large differences
_BLOCKS, _MOST_BLOCKS = 50, 500  # on the smaller side and on the larger; more find little more


def splits(inside: np.ndarray, shuffles: int, periods: np.ndarray | None = None) -> np.ndarray:
    """(1 + shuffles) x documents: which are on side one, in truth and then in each shuffle.

    Given each document's period, a shuffle exchanges only documents of the same period.
    """
    random, found = np.random.default_rng(0), np.tile(inside, (1 + shuffles, 1))
    for own in [np.ones_like(inside)] if periods is None else members(periods):
        found[1:, own] = random.permuted(found[1:, own], axis=1)
    return found


def members(periods: np.ndarray) -> np.ndarray:
    """periods x documents: which documents each period has."""
    return np.unique(periods)[:, None] == periods


def all_splits(count: int, n: int) -> np.ndarray:
    """Every way to put n of `count` items on side one, starting with the first n."""
    chosen = np.array(list(combinations(range(count), n)))
    inside = np.zeros((len(chosen), count), bool)
    np.put_along_axis(inside, chosen, True, axis=1)
    return inside


def p_values(statistic: np.ndarray) -> np.ndarray:
    """For each row of words x splits, the share of all shuffled values that reach its real one."""
    real, by_chance = statistic[:, 0], np.sort(statistic[:, 1:], axis=None)
    return 1 - by_chance.searchsorted(real - 1e-6) / (by_chance.size + 1)


def can_test(first: int | np.ndarray, second: int | np.ndarray, comparisons: int = 1) -> bool:
    """Whether so many documents can be split in enough ways for any result to be significant.

    Arrays give the numbers of documents in each period.
    """
    sizes = zip(np.ravel(first).tolist(), np.ravel(second).tolist(), strict=True)
    mixed = [(a, b) for a, b in sizes if a and b]
    ways = prod(comb(a + b, min(a, b, 20)) for a, b in mixed)  # 20 already give over 10¹¹ ways
    if all(a == b for a, b in mixed):
        ways //= 2  # a split and its mirror image give the same difference
    return ways > comparisons / LEVEL


def can_test_within(first: np.ndarray, second: np.ndarray, comparisons: int = 1) -> bool:
    """`can_test`, given the period of each document on the two sides."""
    size = 1 + max(first.max(initial=0), second.max(initial=0))
    a, b = (np.bincount(side, minlength=size) for side in (first, second))
    return can_test(a, b, comparisons)


def shuffles_for(comparisons: int) -> int:
    """Enough for a corrected p-value of 0.02."""
    return max(1_000, 50 * comparisons) - 1


def corrected(p_value: pd.Series, testable: Sequence[bool]) -> pd.Series:
    """p-values that allow for the number of tests (Holm 1979), and NaN where there was no test."""
    ordered = p_value[np.array(testable, bool)].sort_values()
    adjusted = (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1)
    return adjusted.reindex(p_value.index)


def blocks(
    first: np.ndarray, second: np.ndarray, periods: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Join neighboring documents, given the lengths of those on each side of a test.

    A shuffle is fair only if the sides' documents are about as long, so short ones are joined to
    match, and so are very many. Returns each document's block, and which blocks are on side one.
    If these are the documents of one of several `periods`, they get that share of the blocks.
    """
    size = max(first.mean(), second.mean(), periods * min(first.sum(), second.sum()) / _BLOCKS)
    fewest, most = max(ENOUGH_DOCUMENTS // periods, 3), _MOST_BLOCKS // periods
    sides = []
    for lengths in first, second:
        count = len(lengths) // max(round(size / lengths.mean()), 1)
        count = np.clip(count, min(len(lengths), fewest), most)
        sides.append(np.arange(len(lengths)) * count // len(lengths))
    block = np.append(sides[0], sides[1] + sides[0][-1] + 1)
    return block, np.arange(block[-1] + 1) <= sides[0][-1]


def passages(corpus: Corpus, longest: int) -> Corpus:
    """Documents cut, between sentences, into pieces of about `longest` words at most."""
    at = corpus.sentence_starts[:-1]
    document = corpus.document_of(np.arange(len(at)))
    piece = (at - corpus.document_token_starts[document]) // max(longest, 1)
    first = np.flatnonzero(np.diff(piece, prepend=-1) | np.diff(document, prepend=-1))
    metadata = corpus.metadata.iloc[document[first]].reset_index(drop=True)
    return dataclasses.replace(corpus, document_starts=np.append(first, len(at)), metadata=metadata)


def has_few_documents(parts: Sequence[Corpus]) -> bool:
    filled = sum(np.count_nonzero(np.diff(part.document_starts)) for part in parts)
    return bool(filled < FEWEST_DOCUMENTS * len(parts))


def pooled(parts: Sequence[Corpus]) -> Corpus:
    """The tokens of all the parts, with each document's `part`, ready to be shuffled.

    Documents stay whole where there are enough, so that a word that comes in bursts still does.
    """
    index: dict[str, int] = {}
    ids = [np.array([index.setdefault(w, len(index)) for w in c.words], "i4")[c.ids] for c in parts]
    lengths = np.concatenate([np.diff(c.sentence_starts) for c in parts])
    pool = dataclasses.replace(
        parts[0],
        words=list(index),
        ids=np.concatenate(ids),
        sentence_starts=offsets(lengths),
        document_starts=offsets(np.concatenate([np.diff(c.document_starts) for c in parts])),
        sentences=pa.nulls(len(lengths)),
        metadata=pd.concat([c.metadata[["name"]].assign(part=i) for i, c in enumerate(parts)]),
    )
    if has_few_documents(parts):
        pool = passages(pool, min(len(part.ids) for part in parts) // PASSAGES)
    return pool.select(np.diff(pool.document_starts) > 0)  # which also counts the words


def shuffled(earlier: Corpus, later: Corpus, times: int, seed: int = 0) -> Iterator[Corpus]:
    """Two corpora of about these sizes, `times` over, with the documents assigned at random."""
    pool, random = pooled([earlier, later]), np.random.default_rng(seed)
    lengths = np.diff(pool.document_token_starts)
    for _ in range(times):
        order = random.permutation(len(lengths))
        middles = lengths[order].cumsum() - lengths[order] / 2
        cut = np.clip(middles.searchsorted(len(earlier.ids)), 1, len(order) - 1)
        yield from map(pool.select, np.split(order, [cut]))
