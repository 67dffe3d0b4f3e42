"""Groups of documents, by a column of their metadata, and how often each group uses words.

Words come in bursts, so every interval and test here counts documents, not words, as its trials.
Where groups differ in period, the tests compare only documents of the same period.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice, permutations
from typing import NamedTuple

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
from semantics.corpus.dates import column_of, date_columns, ordered_values
from semantics.corpus.filters import cells_of
from semantics.corpus.language import content_words
from semantics.errors import InputError, UnknownWordError

PER = 10_000  # rates are per this many words
_WORDS, _LEAST = 3_000, 10  # the commonest content words, if used this often, can set a group apart
_SHUFFLES = 200  # for all those words together, which pool their results
_PERIOD_DOCUMENTS, _MOST_PERIODS = 5, 50  # of each group in the average period; in a test
_UNEVEN = 0.2  # the p-value under which groups count as differing in period, which errs toward yes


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


def rates(
    corpus: Corpus, places: np.ndarray, sets: Sequence[np.ndarray], pooled: bool = False
) -> pd.DataFrame:
    """A row for each set of documents: count, words, rate, low, high and documents (with a use).

    The interval is Poisson's, widened by how unevenly the documents use the word. A set whose few
    documents happen to hold no burst would seem even, so if `pooled`, none counts as more even
    than all do together. One document gives no interval.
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
    usual = variance[several].sum() / max(total[several].sum(), 1) if pooled else 1
    burst = np.maximum(own, max(usual, 1))
    low = np.nan_to_num(stats.gamma.ppf(LEVEL / 2, total / burst, scale=burst))
    high = stats.gamma.ppf(1 - LEVEL / 2, total / burst + 1, scale=burst)
    low, high = np.where(several, [low, high], np.nan) * PER / words
    table = pd.DataFrame({"count": total, "words": words, "rate": PER * total / words})
    return table.assign(low=low, high=high, documents=users)


def periods_of(corpus: Corpus, chosen: Mapping[str, np.ndarray]) -> np.ndarray | None:
    """A number for each document's period, if the groups differ in period. Undated ones get 0.

    The periods are as short as leaves each group a few documents in the average one.
    """
    from scipy import stats

    for name in date_columns(corpus.metadata)[:1]:
        time = ordered_values(column_of(corpus.metadata, name)).rank().to_numpy()
        dated = [own for d in chosen.values() if len(own := time[d][~np.isnan(time[d])])]
        tests = [stats.ks_2samp(*two, method="asymp") for two in combinations(dated, 2)]
        if any(test.pvalue < _UNEVEN / len(tests) or test.statistic == 1 for test in tests):
            everyone = np.concatenate(dated)
            n = np.clip(len(everyone) // (_PERIOD_DOCUMENTS * len(dated)), 2, _MOST_PERIODS)
            starts = np.unique(everyone)
            if len(starts) > n:  # a date that many documents share gets a period of its own
                cuts = np.quantile(everyone, np.arange(n) / n, method="lower")
                heavy = cuts[1:][np.diff(cuts) == 0]
                starts = np.union1d(cuts, heavy + 0.25)
            for one, other in permutations(dated, 2):  # groups that never overlap share no period
                if one.max() < other.min():
                    starts = np.union1d(starts, other.min())
            return np.where(np.isnan(time), 0, starts.searchsorted(time, side="right"))
    return None


def group_periods(corpus: Corpus, by: str, groups: Sequence[str] = ()) -> np.ndarray | None:
    """`periods_of` these groups. Groups that are themselves times are meant to differ in period."""
    chosen = compared(corpus, by, groups)
    return None if by in date_columns(corpus.metadata) else periods_of(corpus, chosen)


def rate_gaps(
    corpus: Corpus,
    places: np.ndarray,
    chosen: Mapping[str, np.ndarray],
    periods: np.ndarray | None = None,
) -> pd.DataFrame:
    """A row for each two sets of documents: first, second, a word's `rate first` and `rate second`,
    `p_rate` (corrected for the number of pairs, or NaN with too few documents) and `rate_differs`.

    With each document's period, both the rates and the test are within periods: see `_contrast`.
    """
    counts, lengths = _document_counts(corpus, places), np.diff(corpus.document_token_starts)
    pairs, rows = list(combinations(chosen, 2)), []
    for first, second in pairs:
        both = _contrast(counts[None], lengths, chosen[first], chosen[second], periods)
        p_value = np.nan
        if both.can_test(len(pairs)):
            z = _leans(counts[None], lengths, both, shuffling.shuffles_for(len(pairs)))
            p_value = shuffling.p_values(abs(z))[0]
        rows.append((first, second, *both.rates[0], p_value))
    table = pd.DataFrame(rows, columns=["first", "second", "rate first", "rate second", "p_rate"])
    table["p_rate"] = shuffling.corrected(table["p_rate"], table["p_rate"].notna().tolist())
    return table.assign(rate_differs=table["p_rate"] < LEVEL)


def group_rate_gaps(
    corpus: Corpus, word: str, by: str, groups: Sequence[str] = (), within_periods: bool = True
) -> pd.DataFrame:
    periods = group_periods(corpus, by, groups) if within_periods else None
    return rate_gaps(corpus, positions(corpus, word), compared(corpus, by, groups), periods)


def distinctive_words(
    corpus: Corpus, group: str, by: str, groups: Sequence[str] = (), *, within_periods: bool = True
) -> pd.DataFrame:
    """Content words by `z`, the standard errors by which their `rate` in a group exceeds that in
    the `others`. `distinct` marks those that shuffles do not explain, at a false discovery
    rate of 5% (Benjamini & Hochberg 1995).

    With too few documents for a test, `p_value` is NaN, nothing is marked, and `z` treats every
    use as independent. Groups that differ in period are compared `within_periods`.
    """
    from scipy import stats

    chosen = compared(corpus, by, groups)
    if (group := str(group)) not in chosen:
        raise InputError(f"“{group}” is not among the groups. Use one of: {', '.join(chosen)}.")
    lengths = np.diff(corpus.document_token_starts)
    own = chosen.pop(group)
    a, b = own, np.concatenate(list(chosen.values()))
    periods = group_periods(corpus, by, groups) if within_periods else None
    words = np.array([corpus.index[w] for w in islice(content_words(corpus), _WORDS)], int)
    counts = span_counts(corpus.ids, corpus.document_token_starts, len(corpus.words))[words]
    inside, outside = (counts[:, side].sum(axis=1).astype(float) for side in (a, b))
    common = np.flatnonzero(inside + outside >= _LEAST)
    if not len(common):
        raise InputError(f"These groups use no content word {_LEAST} times. Add more text.")
    words, counts, inside, outside = words[common], counts[common], inside[common], outside[common]

    total, both = inside + outside, _contrast(counts, lengths, a, b, periods)
    if both.can_test():
        leans = _leans(counts, lengths, both, _SHUFFLES)
        z, p_value = leans[:, 0], shuffling.p_values(abs(leans))
        distinct = stats.false_discovery_control(p_value) < LEVEL
    else:
        share = lengths[a].sum() / (lengths[a].sum() + lengths[b].sum())
        z = (inside - total * share) / np.sqrt(total * share * (1 - share))
        p_value, distinct = np.full(len(z), np.nan), np.zeros(len(z), bool)
    table = pd.DataFrame({"word": [corpus.words[i] for i in words]})
    table[["rate", "others"]] = (
        both.rates if both.can_test() else _contrast(counts, lengths, a, b, None).rates
    )
    table = table.assign(count=total.astype(int), z=z, p_value=p_value, distinct=distinct)
    return table.sort_values("z", ascending=False, kind="stable", ignore_index=True)


class _Contrast(NamedTuple):
    sides: list[tuple[np.ndarray, np.ndarray]]  # the documents of each period that has both sides
    rates: np.ndarray  # words x 2

    def can_test(self, comparisons: int = 1) -> bool:
        sizes = np.array([(len(a), len(b)) for a, b in self.sides], int).reshape(-1, 2)
        return shuffling.can_test(sizes[:, 0], sizes[:, 1], comparisons)


def _contrast(
    counts: Matrix,
    lengths: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    periods: np.ndarray | None,
) -> _Contrast:
    """Two sets of documents, period by period. `counts` is words x documents.

    Each side's rate is a mean over the same periods with the same weights (Mantel & Haenszel
    1959). Sides that share no period get their plain rates.
    """
    first, second = first[lengths[first] > 0], second[lengths[second] > 0]
    sides = [(first, second)]
    if periods is not None:
        both = np.intersect1d(periods[first], periods[second])
        sides = [(first[periods[first] == p], second[periods[second] == p]) for p in both]
    weights = np.zeros((len(lengths), 2))
    for a, b in sides or [(first, second)]:
        words = lengths[a].sum(), lengths[b].sum()
        weights[a, 0], weights[b, 1] = words[1] / sum(words), words[0] / sum(words)
    return _Contrast(sides, PER * (counts @ weights) / (lengths @ weights))


def _leans(counts: Matrix, lengths: np.ndarray, both: _Contrast, shuffles: int) -> np.ndarray:
    """words x splits: Σ side · surplus / √Σ side² (surplus² + expected), over blocks of documents.

    `counts` is words x documents. `expected` is the count that the word's usual rate in the period
    gives, and a surplus is the count less that. Adding `expected` keeps a few chance uses of a
    rare word from outranking a common word's many.
    """
    from scipy import sparse

    joinings, insides = [], []
    for a, b in both.sides:
        block, inside = shuffling.blocks(lengths[a], lengths[b], len(both.sides))
        cells = np.ones(len(block)), (np.append(a, b), block)
        joinings.append(sparse.csr_array(cells, (len(lengths), len(inside))))
        insides.append(inside)
    joining = sparse.hstack(joinings, format="csr")
    periods = np.repeat(np.arange(len(insides)), list(map(len, insides)))
    joined, sizes = (sparse.csr_array(counts) @ joining).toarray(), lengths @ joining
    members = shuffling.members(periods).astype(float)  # periods x blocks
    shares = members * sizes / (members @ sizes)[:, None]
    # Bursts are capped, or the document that uses a word most would drown out all the others.
    joined = np.minimum(joined, 2 * joined @ members.T @ shares + 3)
    expected = joined @ members.T @ shares
    surplus = joined - expected
    splits = shuffling.splits(np.concatenate(insides), shuffles, periods).T
    side = splits - members.T @ (shares @ splits)
    return ratio(surplus @ side, np.sqrt((surplus**2 + expected) @ side**2))


def _labels(corpus: Corpus, by: str) -> np.ndarray:
    return cells_of(corpus.metadata, by).to_numpy(object)
