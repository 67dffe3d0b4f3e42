"""Reweight a sparse table of counts (V x C), so that telling contexts outweigh frequent ones.

Raw counts say mostly that every word occurs near "the". Pointwise mutual information asks how much
more often a word and a context meet than they would by chance, and PPMI keeps its positive part.

PPMI follows Church & Hanks 1990, with the smoothing and shift of Levy, Goldberg & Dagan 2015.
The t-test is from Curran 2003, and log-entropy from Dumais 1991.

Left out: add-k and the t-test give a value to cells whose count is zero, but only in a small table.
One of more than EVERY_CELL cells would not fit in memory that way, so its zeros stay zero.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from semantics.core.similarity import ratio, scale_rows, with_values

EVERY_CELL = 4_000_000
_BATCH = 50_000  # cells
Table: TypeAlias = sparse.csr_array


def ppmi(counts: Table, *, smoothing: float = 1.0, add_k: float = 0.0, shift: float = 1.0) -> Table:
    """(V x C) How much more often than chance each word meets each context, in bits."""
    # Turn the counts into probabilities: of each pair, of each word and of each context.
    p = probabilities(counts, smoothing, add_k)
    # Compare each pair with chance. Too little text has been seen to trust a negative result.
    table = p.apply(lambda joint, word, context: positive(pmi_of(joint, word, context), shift))
    return _without_zeros(table)


def pmi_of(joint: Any, word: Any, context: Any) -> np.ndarray:
    """PMI(w, c) = log2 P(w, c) / (P(w) P(c)), for numbers or arrays. A count of 0 gives -inf."""
    with np.errstate(divide="ignore"):
        return np.log2(ratio(joint, word * context))


def positive(pmi: np.ndarray, shift: float = 1.0) -> np.ndarray:
    """PPMI(w, c) = max(PMI(w, c) - log2 shift, 0)"""
    shifted = pmi - np.log2(shift)
    return np.where(shifted < 1e-12, 0, shifted)  # not < 0, which would keep rounding errors


def smoothed(totals: np.ndarray, smoothing: float) -> np.ndarray:
    """P(c) = count(c)^smoothing / Σ count(c')^smoothing, which lowers the PMI of rare contexts."""
    raised = np.where(totals > 0, totals**smoothing, 0)
    return ratio(raised, raised.sum())


class Probabilities(NamedTuple):
    joint: Table  # (V x C) P(w, c)
    word: np.ndarray  # (V) P(w)
    context: np.ndarray  # (C) P(c), smoothed

    def apply(self, formula: Callable[..., np.ndarray]) -> Table:
        """`joint`, overwritten with formula(P(w, c), P(w), P(c)), a few rows at a time."""
        table = self.joint
        cuts = np.searchsorted(table.indptr, np.arange(0, table.nnz, _BATCH))  # rows
        for first, last in pairwise(np.union1d(cuts, table.shape[0])):
            starts = table.indptr[first : last + 1]
            cells = slice(starts[0], starts[-1])
            word = np.repeat(self.word[first:last], np.diff(starts))
            table.data[cells] = formula(table.data[cells], word, self.context[table.indices[cells]])
        return table


def probabilities(counts: Table, smoothing: float = 1.0, add_k: float = 0.0) -> Probabilities:
    """Estimate each probability as a share of all counts, after adding k to every cell."""
    rows, columns = counts.shape
    word = counts.sum(axis=1) + add_k * columns
    context = counts.sum(axis=0) + add_k * rows
    counts = every_cell(counts) if add_k else counts
    joint = with_values(counts, counts.data + float(add_k))
    joint.data /= word.sum()
    return Probabilities(joint, word / word.sum(), smoothed(context, smoothing))


def pmi(counts: Table, *, smoothing: float = 1.0, add_k: float = 0.0) -> Table:
    return probabilities(counts, smoothing, add_k).apply(pmi_of)


def ttest(counts: Table) -> Table:
    """t(w, c) = (P(w, c) - P(w) P(c)) / sqrt(P(w) P(c))"""
    p = probabilities(every_cell(counts))
    return _without_zeros(p.apply(lambda joint, w, c: ratio(joint - w * c, np.sqrt(w * c))))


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
