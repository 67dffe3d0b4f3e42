"""Groups of documents, by a column of their metadata, and how often each group uses words.

Words come in bursts, so every interval and test here counts documents, not words, as its trials.
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.evaluation.statistics import LEVEL, Z
from semantics.corpus.concordance import positions
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.errors import InputError
from semantics.measures import Matrix, ratio
from semantics.models.counts.counting import span_counts

PER = 10_000  # rates are per this many words
_WORDS, _LEAST = 3_000, 10  # the commonest content words, if used this often, can set a group apart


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
    lengths, chosen, rows = np.diff(corpus.document_token_starts), compared(corpus, by, groups), []
    for word in [words] if isinstance(words, str) else words:
        places = corpus.document_of(corpus.sentence_of(positions(corpus, word)))
        counts = np.bincount(places, minlength=len(lengths))
        for group, documents in chosen.items():
            n = counts[documents]
            rows.append((word, group, n.sum(), np.count_nonzero(n), *_rate(n, lengths[documents])))
    return pd.DataFrame(
        rows, columns=["word", "group", "count", "documents", "rate", "low", "high"]
    )


def _rate(counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """With a Poisson interval, widened by how unevenly the documents use the word."""
    from scipy import stats

    total, words, n = counts.sum(), lengths.sum(), np.count_nonzero(lengths)
    if n < 2:
        return np.array([total, np.nan, np.nan]) * PER / words
    variance = np.square(counts - lengths * total / words).sum() * n / (n - 1)
    burst = max(ratio(variance, total) * (stats.t.isf(LEVEL / 2, n - 1) / Z) ** 2, 1)
    ends = stats.gamma.ppf([LEVEL / 2, 1 - LEVEL / 2], total / burst + np.r_[0, 1], scale=burst)
    return np.array([total, *np.nan_to_num(ends)]) * PER / words


def distinctive_words(
    corpus: Corpus, group: str, by: str, groups: Sequence[str] = ()
) -> pd.DataFrame:
    """Content words by `z`, the standard errors by which their `rate` in a group exceeds that in
    the `others`. `distinct` marks those that shuffles do not explain, at a false discovery
    rate of 5% (Benjamini & Hochberg 1995).
    """
    from scipy import stats

    chosen = compared(corpus, by, groups)
    if (group := str(group)) not in chosen:
        raise InputError(f"“{group}” is not among the groups. Use one of: {', '.join(chosen)}.")
    documents = np.sort(np.concatenate(list(chosen.values())))
    words = np.array([corpus.index[w] for w in islice(content_words(corpus), _WORDS)], int)
    counts = span_counts(corpus.ids, corpus.document_token_starts, len(corpus.words))[words]
    counts = counts[:, documents].astype(float)
    common = np.flatnonzero(counts.sum(axis=1) >= _LEAST)
    if not len(common):
        raise InputError(f"These groups use no content word {_LEAST} times. Add more text.")
    words, counts = words[common], counts[common]

    lengths = np.diff(corpus.document_token_starts)[documents].astype(float)
    inside = np.isin(documents, chosen[group])
    shuffles = int(np.clip(10_000_000 // len(inside), 20, 200))
    dealt = np.random.default_rng(0).permuted(np.tile(inside, (shuffles, 1)), axis=1)
    z, by_chance = _leans(counts, lengths, inside[:, None])[:, 0], _leans(counts, lengths, dealt.T)
    beaten = np.sort(abs(by_chance), axis=None).searchsorted(abs(z) - 1e-6)
    distinct = stats.false_discovery_control(1 - beaten / (by_chance.size + 1)) < LEVEL
    rates = [PER * (counts @ mask) / (lengths @ mask) for mask in (1.0 * inside, 1.0 - inside)]
    table = pd.DataFrame({"word": [corpus.words[i] for i in words], "rate": rates[0]})
    table = table.assign(
        others=rates[1], count=counts.sum(axis=1).astype(int), z=z, distinct=distinct
    )
    return table.sort_values("z", ascending=False, kind="stable", ignore_index=True)


def _leans(counts: Matrix, lengths: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """words x splits: Σ side · surplus / √Σ (side · surplus)², over the documents.

    A surplus is a count less what the word's usual rate gives. The square is multiplied out, so
    that the counts stay sparse.
    """
    usual = counts.sum(axis=1)[:, None] / lengths.sum()
    side = inside - lengths @ inside / lengths.sum()
    squares = (counts**2) @ side**2 - 2 * usual * (counts @ (side**2 * lengths[:, None]))
    return (counts @ side) / np.sqrt((squares + usual**2 * (lengths**2 @ side**2)).clip(1e-9))


def _labels(corpus: Corpus, by: str) -> np.ndarray:
    if by not in corpus.metadata:
        known = ", ".join(map(str, corpus.metadata.columns))
        raise InputError(f"The documents have no column “{by}”. Use one of: {known}.")
    column = corpus.metadata[by].convert_dtypes()  # 1999.0, in a column with blanks, is 1999
    return column.astype("str").fillna("").str.strip().to_numpy(object)
