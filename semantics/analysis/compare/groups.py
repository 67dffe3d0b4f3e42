"""Groups of documents, by a column of their metadata, and how often each group uses words.

Words come in bursts, so every interval and test here counts documents, not words, as its trials.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis import shuffling
from semantics.analysis.evaluation.statistics import Z
from semantics.analysis.shuffling import LEVEL
from semantics.core.counts import span_counts
from semantics.core.similarity import Matrix, ratio
from semantics.corpus.concordance import lines, positions, spread, within
from semantics.corpus.corpus import Corpus
from semantics.corpus.filters import cells_of
from semantics.corpus.language import content_words
from semantics.errors import InputError, UnknownWordError

PER = 10_000  # rates are per this many words
_WORDS, _LEAST = 3_000, 10  # the commonest content words, if used this often, can set a group apart
_SHUFFLES = 200  # for all those words together, which pool their results


def group_columns(corpus: Corpus) -> list[str]:
    """The columns under which documents share values: labels first, a handful before many."""
    table = corpus.metadata.drop(columns="name")
    values = table.nunique()
    usable = [name for name in table if 1 < values[name] < len(table)]
    return sorted(usable, key=lambda n: (table[n].dtype.kind in "iuf", not 2 < values[n] <= 12))


def group_sizes(corpus: Corpus, by: str) -> pd.Series:
    """The number of words under each label of a column, largest first."""
    sizes = pd.Series(np.diff(corpus.document_token_starts)).groupby(_labels(corpus, by)).sum()
    return sizes[(sizes > 0) & (sizes.index != "")].sort_values(ascending=False, kind="stable")


def group_documents(
    corpus: Corpus, by: str, groups: Sequence[str] = (), most: int = limits.PERIODS
) -> dict[str, np.ndarray]:
    """The documents of the named groups, or else of the largest few, in order of appearance."""
    sizes, labels, groups = group_sizes(corpus, by), _labels(corpus, by), list(map(str, groups))
    if unknown := [name for name in groups if name not in sizes]:
        known = ", ".join(sizes.index[:8])
        raise InputError(f"No text has the {by} “{unknown[0]}”. Some that exist: {known}.")
    largest = set(sizes.index[:most])
    usual = [name for name in pd.unique(labels) if name in largest]
    return {name: np.flatnonzero(labels == name) for name in groups or usual}


def compared(corpus: Corpus, by: str, groups: Sequence[str] = ()) -> dict[str, np.ndarray]:
    """The documents of the named groups, or else of all, in alphabetical order."""
    chosen = group_documents(corpus, by, groups, len(corpus.metadata))
    if not 2 <= len(chosen) <= limits.PERIODS:
        raise InputError(
            f"Compare 2 to {limits.PERIODS} groups, not {len(chosen):,}. "
            f"Name some with `groups`, or choose another column than “{by}”."
        )
    return dict(sorted(chosen.items()))


def group_frequencies(
    corpus: Corpus, words: str | Sequence[str], by: str, groups: Sequence[str] = ()
) -> pd.DataFrame:
    """A row a word and group: count, documents (that have it), and the rate with low and high."""
    chosen, tables = compared(corpus, by, groups), []
    for word in [words] if isinstance(words, str) else words:
        table = rates(corpus, positions(corpus, word), list(chosen.values()))
        tables.append(table.assign(word=word, group=list(chosen)))
    columns = ["word", "group", "count", "documents", "rate", "low", "high"]
    return pd.concat(tables, ignore_index=True)[columns]


def examples(corpus: Corpus, word: str, documents: np.ndarray | None = None) -> pd.DataFrame:
    """Up to three lines with the word, from all over these documents. It need not occur."""
    try:
        places = positions(corpus, word)
    except UnknownWordError:
        return lines(corpus, np.empty(0, int))
    places = spread(places if documents is None else within(corpus, places, documents), 5)
    return lines(corpus, places[1:4] if len(places) == 5 else places[:3], word)


def _document_counts(corpus: Corpus, places: np.ndarray) -> np.ndarray:
    documents = corpus.document_of(corpus.sentence_of(places))
    return np.bincount(documents, minlength=len(corpus.metadata))


def rates(corpus: Corpus, places: np.ndarray, sets: Sequence[np.ndarray]) -> pd.DataFrame:
    """A row for each set of documents: count, words, rate, low, high and documents (with a use).

    The interval is Poisson's, widened by how unevenly the documents use the word. A set whose few
    documents happen to hold no burst would seem even, so none counts as more even than all do.
    One document gives no interval.
    """
    from scipy import stats

    counts, lengths = _document_counts(corpus, places), np.diff(corpus.document_token_starts)
    rows = []
    for documents in sets:
        uses, sizes = counts[documents], lengths[documents]
        squares = np.square(uses - sizes * (uses.sum() / sizes.sum())).sum()
        rows.append((uses.sum(), sizes.sum(), (uses > 0).sum(), (sizes > 0).sum(), squares))
    total, words, users, n, squares = map(np.array, zip(*rows, strict=True))
    free, several = np.maximum(n - 1, 1), n > 1
    variance = squares * n / free
    own = ratio(variance, total) * (stats.t.isf(LEVEL / 2, free) / Z) ** 2
    burst = np.maximum(own, max(variance[several].sum() / max(total[several].sum(), 1), 1))
    low = np.nan_to_num(stats.gamma.ppf(LEVEL / 2, total / burst, scale=burst))
    high = stats.gamma.ppf(1 - LEVEL / 2, total / burst + 1, scale=burst)
    low, high = np.where(several, [low, high], np.nan) * PER / words
    table = pd.DataFrame({"count": total, "words": words, "rate": PER * total / words})
    return table.assign(low=low, high=high, documents=users)


def rate_gaps(corpus: Corpus, places: np.ndarray, chosen: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """A row for each two sets of documents: first, second, a word's `rate first` and `rate second`,
    `p_rate` (corrected for the number of pairs, or NaN with too few documents) and `rate_differs`.
    """
    counts, lengths = _document_counts(corpus, places), np.diff(corpus.document_token_starts)
    pairs, rows, testable = list(combinations(chosen, 2)), [], []
    for first, second in pairs:
        a, b = (chosen[name][lengths[chosen[name]] > 0] for name in (first, second))
        z = _leans(counts[None], lengths, a, b, shuffling.shuffles_for(len(pairs)))
        both = (PER * counts[side].sum() / lengths[side].sum() for side in (a, b))
        rows.append((first, second, *both, shuffling.p_values(abs(z))[0]))
        testable.append(shuffling.can_test(len(a), len(b), len(pairs)))
    table = pd.DataFrame(rows, columns=["first", "second", "rate first", "rate second", "p_rate"])
    table["p_rate"] = shuffling.corrected(table["p_rate"], testable)
    return table.assign(rate_differs=table["p_rate"] < LEVEL)


def distinctive_words(
    corpus: Corpus, group: str, by: str, groups: Sequence[str] = ()
) -> pd.DataFrame:
    """Content words by `z`, the standard errors by which their `rate` in a group exceeds that in
    the `others`. `distinct` marks those that shuffles do not explain, at a false discovery
    rate of 5% (Benjamini & Hochberg 1995).

    With too few documents for a test, `p_value` is NaN, nothing is marked, and `z` treats every
    use as independent.
    """
    from scipy import stats

    chosen = compared(corpus, by, groups)
    if (group := str(group)) not in chosen:
        raise InputError(f"“{group}” is not among the groups. Use one of: {', '.join(chosen)}.")
    lengths = np.diff(corpus.document_token_starts)
    own = chosen.pop(group)
    a, b = (side[lengths[side] > 0] for side in (own, np.concatenate(list(chosen.values()))))
    words = np.array([corpus.index[w] for w in islice(content_words(corpus), _WORDS)], int)
    counts = span_counts(corpus.ids, corpus.document_token_starts, len(corpus.words))[words]
    inside, outside = (counts[:, side].sum(axis=1).astype(float) for side in (a, b))
    common = np.flatnonzero(inside + outside >= _LEAST)
    if not len(common):
        raise InputError(f"These groups use no content word {_LEAST} times. Add more text.")
    words, counts, inside, outside = words[common], counts[common], inside[common], outside[common]

    total = inside + outside
    if shuffling.can_test(len(a), len(b)):
        leans = _leans(counts, lengths, a, b, _SHUFFLES)
        z, p_value = leans[:, 0], shuffling.p_values(abs(leans))
        distinct = stats.false_discovery_control(p_value) < LEVEL
    else:
        share = lengths[a].sum() / (lengths[a].sum() + lengths[b].sum())
        z = (inside - total * share) / np.sqrt(total * share * (1 - share))
        p_value, distinct = np.full(len(z), np.nan), np.zeros(len(z), bool)
    table = pd.DataFrame({"word": [corpus.words[i] for i in words]})
    table["rate"] = PER * inside / lengths[a].sum()
    table["others"] = PER * outside / lengths[b].sum()
    table = table.assign(count=total.astype(int), z=z, p_value=p_value, distinct=distinct)
    return table.sort_values("z", ascending=False, kind="stable", ignore_index=True)


def _leans(
    counts: Matrix, lengths: np.ndarray, first: np.ndarray, second: np.ndarray, shuffles: int
) -> np.ndarray:
    """words x splits: Σ side · surplus / √Σ side² (surplus² + expected), over blocks of documents.

    `counts` is words x documents, and `first` and `second` are the documents on each side.
    `expected` is the count that the word's usual rate gives, and a surplus is the count less that.
    Adding `expected` keeps a few chance uses of a rare word from outranking a common word's many.
    """
    from scipy import sparse

    block, inside = shuffling.blocks(lengths[first], lengths[second])
    cells = np.ones(len(block)), (np.append(first, second), block)
    joining = sparse.csr_array(cells, (len(lengths), len(inside)))
    joined, sizes = (sparse.csr_array(counts) @ joining).toarray(), lengths @ joining
    shares = sizes / sizes.sum()
    # Bursts are capped, or the document that uses a word most would drown out all the others.
    joined = np.minimum(joined, 2 * np.outer(joined.sum(axis=1), shares) + 3)
    expected = np.outer(joined.sum(axis=1), shares)
    surplus, splits = joined - expected, shuffling.splits(inside, shuffles).T
    side = splits - sizes @ splits / sizes.sum()
    return ratio(surplus @ side, np.sqrt((surplus**2 + expected) @ side**2))


def _labels(corpus: Corpus, by: str) -> np.ndarray:
    return cells_of(corpus.metadata, by).to_numpy(object)
