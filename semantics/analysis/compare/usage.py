"""How far apart a word's uses are in two sets of documents, and whether chance explains it.

A use's vector is a weighted sum of the vectors of the words around it. One model reads every
document, so nothing needs aligning. The test shuffles whole documents: see shuffling.py.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.compare import shuffling
from semantics.analysis.evaluation.statistics import LEVEL
from semantics.corpus.concordance import around, spread, window
from semantics.corpus.corpus import Corpus
from semantics.measures import ratio, unit_rows
from semantics.progress import Progress, silent

_REACH = 5  # words on each side of a use
_USES, _DOCUMENTS = 10_000, 500  # of one set; of more, an even sample is read


class Usage(NamedTuple):
    """A word in one set of documents."""

    sums: np.ndarray  # of its uses' vectors (left context, then right), for each document
    uses: np.ndarray  # in each of those documents


def use_vectors(
    corpus: Corpus, places: np.ndarray, table: np.ndarray, side: str = "both"
) -> np.ndarray:
    """A row of length 1 for each place, or of zeros if no other word near it has a vector.

    `table` has a row for each word of the corpus. A word 3 steps away has a weight of 1/3.
    """
    from scipy import sparse

    steps = window(_REACH, side)
    near = around(corpus, places, steps)
    use, slot = np.nonzero((near >= 0) & (near != corpus.ids[places, None]))
    cells = (1 / abs(steps[slot])).astype(np.float32), (use, near[use, slot])
    return unit_rows(sparse.csr_array(cells, (len(places), len(table))) @ table)


def usage_by(
    corpus: Corpus, places: np.ndarray, table: np.ndarray, owners: np.ndarray, size: int
) -> Usage:
    """A row for each of `size` owners, such as documents. Uses with no context do not count."""
    from scipy import sparse

    # Kept apart, the two sides also show a change in a word's grammar.
    sides = [use_vectors(corpus, places, table, side) for side in ("left", "right")]
    vectors = unit_rows(np.hstack(sides))
    cells = vectors.any(axis=1).astype(np.float32), (owners, np.arange(len(owners)))
    owned = sparse.csr_array(cells, (size, len(owners)))
    return Usage(owned @ vectors, owned.sum(axis=1))


def usage(corpus: Corpus, places: np.ndarray, table: np.ndarray) -> Usage:
    """A row for each document that has the word."""
    places = spread(places, _USES)
    found, documents = np.unique(corpus.document_of(corpus.sentence_of(places)), False, True)
    sums, uses = usage_by(corpus, places, table, documents, len(found))
    kept = spread(np.flatnonzero(uses), _DOCUMENTS)
    return Usage(sums[kept], uses[kept])


def separation(word: Usage, splits: np.ndarray) -> np.ndarray:
    """For each split, log(the squared gap between its sides' mean uses / what noise would give).

    Without the division, using a word less would count as using it differently.
    """
    weights = word.uses**0.25  # a document that repeats a word counts for only a little more
    means = ratio(word.sums, word.uses[:, None])
    offsets = weights[:, None] * (means - np.average(means, axis=0, weights=weights))
    first, second = ratio(1, splits @ weights), ratio(1, ~splits @ weights)
    shares = np.where(splits, first[:, None], -second[:, None]).astype(offsets.dtype)
    squared_gap = np.square(shares @ offsets).sum(axis=1)
    noise = shares**2 @ np.square(offsets).sum(axis=1)
    return np.where(first * second > 0, np.log((squared_gap + 1e-6) / (noise + 1e-6) + 1e-3), 0)


def gaps(pairs: Sequence[tuple[Usage, Usage]], progress: Progress = silent) -> pd.DataFrame:
    """A row a pair: the cosine `distance`, the one `expected` of shuffled documents, `p_value`,
    `p_corrected` for the number of pairs, and whether by that the pair `differs`.

    `p_corrected` is NaN where too few documents have the word for any test.
    """
    rows: list[tuple[float, float, float]] = []
    for first, second in pairs:
        progress(len(rows) / len(pairs), "Shuffling documents")
        rows.append(_gap(first, second, shuffling.shuffles_for(len(pairs))))
    table = pd.DataFrame(rows, columns=["distance", "expected", "p_value"], dtype=float)
    testable = [shuffling.can_test(len(a.uses), len(b.uses), len(pairs)) for a, b in pairs]
    table["p_corrected"] = shuffling.corrected(table["p_value"], testable)
    return table.assign(differs=table["p_corrected"] < LEVEL)


def _gap(first: Usage, second: Usage, shuffles: int) -> tuple[float, float, float]:
    if not len(first.uses) or not len(second.uses):
        return np.nan, np.nan, np.nan
    sums, uses = np.vstack([first.sums, second.sums]), np.append(first.uses, second.uses)
    order = np.lexsort((sums[:, 0], uses))  # the same, whichever set comes first
    word = Usage(sums[order].astype(float), uses[order].astype(float))
    splits = shuffling.splits(order < len(first.uses), shuffles)
    a, b = unit_rows(splits @ word.sums), unit_rows(~splits @ word.sums)
    distance = (1 - (a * b).sum(axis=1)).clip(0)
    return distance[0], distance[1:].mean(), shuffling.p_values(separation(word, splits)[None])[0]
