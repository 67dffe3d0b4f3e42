"""Reweight a sparse table of counts, with a row for each word and a column for each context.

PPMI follows Church & Hanks 1990, with the smoothing and shift of Levy, Goldberg & Dagan 2015.
The t-test is from Curran 2003, and log-entropy from Dumais 1991.

Add-k and the t-test give a value to cells whose count is zero. A small table gets them all. A
table of more than EVERY_CELL cells would not fit in memory that way, so those stay zero.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from semantics.corpus.sentences import batches
from semantics.measures import ratio, scale_rows, with_values

EVERY_CELL = 4_000_000
_BATCH = 50_000  # cells
Table: TypeAlias = sparse.csr_array


class Probabilities(NamedTuple):
    joint: Table  # P(w, c)
    word: np.ndarray  # P(w)
    context: np.ndarray  # P(c), smoothed

    def cells(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The stored P(w, c), to overwrite, beside P(w) P(c). A few rows at a time saves memory."""
        for first, last in batches(self.joint.indptr, _BATCH):
            starts = self.joint.indptr[first : last + 1]
            span = slice(starts[0], starts[-1])
            word = np.repeat(self.word[first:last], np.diff(starts))
            yield self.joint.data[span], word * self.context[self.joint.indices[span]]


def probabilities(counts: Table, smoothing: float = 1.0, add_k: float = 0.0) -> Probabilities:
    rows, columns = counts.shape
    word = counts.sum(axis=1) + add_k * columns
    context = counts.sum(axis=0) + add_k * rows
    context = np.where(context > 0, context**smoothing, 0)
    counts = every_cell(counts) if add_k else counts
    joint = with_values(counts, counts.data + float(add_k))
    joint.data /= word.sum()
    return Probabilities(joint, word / word.sum(), context / context.sum())


def pmi(counts: Table, *, smoothing: float = 1.0, add_k: float = 0.0) -> Table:
    """PMI(w, c) = log2 P(w, c) / (P(w) P(c)), for the stored cells. A count of 0 gives -inf."""
    p = probabilities(counts, smoothing, add_k)
    with np.errstate(divide="ignore"):
        for joint, expected in p.cells():
            joint[:] = np.log2(ratio(joint, expected))
    return p.joint


def ppmi(counts: Table, *, smoothing: float = 1.0, add_k: float = 0.0, shift: float = 1.0) -> Table:
    """PPMI(w, c) = max(PMI(w, c) - log2 shift, 0)"""
    table = pmi(counts, smoothing=smoothing, add_k=add_k)
    table.data -= np.log2(shift)
    table.data[table.data < 1e-12] = 0  # not 0, which would keep rounding errors
    return _without_zeros(table)


def ttest(counts: Table) -> Table:
    """t(w, c) = (P(w, c) - P(w) P(c)) / sqrt(P(w) P(c))"""
    p = probabilities(every_cell(counts))
    for joint, expected in p.cells():
        joint[:] = ratio(joint - expected, np.sqrt(expected))
    return _without_zeros(p.joint)


def frequencies(counts: Table) -> Table:
    """P(c | w): each row divided by its sum."""
    return scale_rows(counts, ratio(1, counts.sum(axis=1)))


def tfidf(counts: Table, *, local_weight: str = "raw", global_weight: str = "idf") -> Table:
    """weight(w, d) = tf(w, d) idf(w), where tf may be log2(1 + tf) and idf may be entropy."""
    tf = with_values(counts, np.log2(1 + counts.data)) if local_weight == "log" else counts
    weigh = {"idf": idf, "entropy": entropy, "none": lambda c: np.ones(c.shape[0])}[global_weight]
    return _without_zeros(scale_rows(tf, weigh(counts)))


def idf(counts: Table) -> np.ndarray:
    """idf(w) = log10 N / df(w), for N documents, df(w) of which hold w."""
    return np.log10(counts.shape[1] / np.maximum(counts.count_nonzero(axis=1), 1))


def entropy(counts: Table) -> np.ndarray:
    """1 + Σ P(d | w) log P(d | w) / log N: 1 for a word in one document, 0 if spread evenly."""
    p = _without_zeros(frequencies(counts))
    sums = with_values(p, p.data * np.log(p.data)).sum(axis=1)
    return (1 + ratio(sums, np.log(counts.shape[1]))).round(12)


def every_cell(counts: Table) -> Table:
    """The same table with its zeros stored too, if it is small."""
    rows, columns = counts.shape
    if rows * columns > EVERY_CELL:
        return counts
    return with_values(Table(np.ones(counts.shape)), counts.toarray().ravel())


def _without_zeros(table: Table) -> Table:
    table.eliminate_zeros()
    return table
