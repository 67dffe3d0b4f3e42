"""How far apart a word's uses are in two sets of documents, and whether chance explains it.

A use's vector is the sum of the vectors of the words around it. One model reads every document,
so nothing needs aligning. The test shuffles whole documents, since the uses in one document are
not independent of each other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.evaluation.statistics import LEVEL
from semantics.corpus.concordance import around, spread, window
from semantics.corpus.corpus import Corpus
from semantics.measures import ratio, unit_rows
from semantics.progress import Progress, silent
from semantics.space import Space

_REACH = 5  # words on each side of a use
_USES, _DOCUMENTS = 10_000, 500  # of one set; of more, an even sample is read


class Usage(NamedTuple):
    """A word in one set of documents."""

    sums: np.ndarray  # of its uses' vectors, for each document that has it
    uses: np.ndarray  # in each of those documents


def context_table(corpus: Corpus, space: Space) -> np.ndarray:
    """What each word of the corpus adds to the uses near it. The commonest are played down."""
    table = np.zeros((len(corpus.words), space.vectors.shape[1]), np.float32)
    table[: len(space.words)] = space.vectors
    return table * (1e-3 / (1e-3 + corpus.counts / len(corpus.ids))).astype(np.float32)[:, None]


def use_vectors(corpus: Corpus, places: np.ndarray, table: np.ndarray) -> np.ndarray:
    """A row of length 1 for each place, or of zeros if no other word near it has a vector."""
    from scipy import sparse

    near = around(corpus, places, window(_REACH))
    use, slot = np.nonzero((near >= 0) & (near != corpus.ids[places, None]))
    cells = np.ones(len(use), np.float32), (use, near[use, slot])
    return unit_rows(sparse.csr_array(cells, (len(places), len(table))) @ table)


def sums_by(owners: np.ndarray, vectors: np.ndarray, size: int) -> Usage:
    """The sum and the number of each owner's vectors. Rows of zeros do not count."""
    from scipy import sparse

    cells = vectors.any(axis=1).astype(np.float32), (owners, np.arange(len(owners)))
    owned = sparse.csr_array(cells, (size, len(owners)))
    return Usage(owned @ vectors, owned.sum(axis=1))


def usage(corpus: Corpus, places: np.ndarray, table: np.ndarray) -> Usage:
    places = spread(places, _USES)
    found, documents = np.unique(corpus.document_of(corpus.sentence_of(places)), False, True)
    sums, uses = sums_by(documents, use_vectors(corpus, places, table), len(found))
    kept = spread(np.flatnonzero(uses), _DOCUMENTS)
    return Usage(sums[kept], uses[kept])


def gaps(pairs: Sequence[tuple[Usage, Usage]], progress: Progress = silent) -> pd.DataFrame:
    """A row a pair: the cosine `distance`, the one `expected` of shuffled documents, `p_value`,
    `p_corrected` for the number of pairs (Holm 1979), and whether by that the pair `differs`.
    """
    shuffles = max(1_000, 50 * len(pairs)) - 1  # enough for a corrected p of 0.02
    rows: list[tuple[float, float, float]] = []
    for first, second in pairs:
        progress(len(rows) / len(pairs), "Shuffling documents")
        rows.append(_gap(first, second, shuffles))
    table = pd.DataFrame(rows, columns=["distance", "expected", "p_value"], dtype=float)
    ordered = table["p_value"].dropna().sort_values()
    table["p_corrected"] = (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1)
    return table.assign(differs=table["p_corrected"] < LEVEL)


def _gap(first: Usage, second: Usage, shuffles: int) -> tuple[float, float, float]:
    """The test divides the gap by its standard error, or rare uses would seem to differ more."""
    if not len(first.uses) or not len(second.uses):
        return np.nan, np.nan, np.nan
    sums, uses = np.vstack([first.sums, second.sums]), np.append(first.uses, second.uses)
    order = np.lexsort((sums[:, 0], uses))  # the same, whichever set comes first
    sums, uses, real = sums[order].astype(float), uses[order].astype(float), order < len(first.uses)
    scatter = np.square(sums - np.outer(uses, sums.sum(axis=0) / uses.sum())).sum(axis=1)
    dealt = np.random.default_rng(0).permuted(np.tile(real, (shuffles, 1)), axis=1)
    sides = np.vstack([real, dealt]), ~np.vstack([real, dealt])
    a, b = ((side @ sums) / (side @ uses)[:, None] for side in sides)
    variance = sum((side @ scatter) / (side @ uses) ** 2 for side in sides)
    size = ratio(np.square(a - b).sum(axis=1), variance + 1e-9)
    distance = (1 - (unit_rows(a) * unit_rows(b)).sum(axis=1)).clip(0)
    return distance[0], distance[1:].mean(), np.mean(size >= size[0] - 1e-3)
