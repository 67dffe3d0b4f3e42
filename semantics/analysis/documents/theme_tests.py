"""Two permutation tests: whether texts have themes at all, and whether groups differ in them."""

import numpy as np
import pandas as pd

from semantics.analysis.documents.themes import NO_THEME
from semantics.analysis.kmeans import dot_products
from semantics.core.counts import span_counts
from semantics.core.similarity import with_values
from semantics.corpus.concordance import spread
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.errors import InputError

SHUFFLES = 1_999  # of the groups
MOST_GROUPS = 12
_TEXTS, _WORDS, _WORD_SHUFFLES = 1_000, 30, 39


def words_go_together(corpus: Corpus) -> bool:
    """Whether the texts form groups more than they do when their words are dealt out at random.

    A table holds the words that each two texts share, weighted by idf. Themes give it a few large
    eigenvalues (compare Horn 1965). The sum of their fourth powers must beat all 39 shuffles, as it
    does by chance 2.5% of the time. A sample of the texts and their content words is tested.
    """
    starts, content = corpus.document_token_starts, np.zeros(len(corpus.words), bool)
    content[[corpus.index[word] for word in content_words(corpus)]] = True
    texts = []
    for document in spread(np.flatnonzero(np.diff(starts)), _TEXTS):
        ids = corpus.ids[starts[document] : starts[document + 1]]
        texts.append(spread(ids[content[ids]], max(_WORDS, _WORDS * _TEXTS // len(starts))))
    words, ids = np.unique(np.concatenate(texts), return_inverse=True)
    edges, random = np.cumsum([0, *filter(None, map(len, texts))]), np.random.default_rng(0)
    if len(edges) < 4:
        return False

    weights = np.log1p(len(edges) / np.bincount(ids)).astype(np.float32) ** 0.5

    def strength(ids: np.ndarray) -> float:
        counts = span_counts(ids, edges, len(words)).T.tocsr().astype(np.float32)
        shared = dot_products(with_values(counts, weights[counts.indices]))
        np.fill_diagonal(shared, 0)
        shared -= shared.mean(axis=0)
        shared -= shared.mean(axis=1, keepdims=True)
        return float(((shared @ shared) ** 2).sum())

    found = strength(ids.astype(np.int32))
    shuffles = (random.permutation(ids).astype(np.int32) for _ in range(_WORD_SHUFFLES))
    return all(strength(shuffled) * 1.0001 < found for shuffled in shuffles)


def themes_by_group(corpus: Corpus, themes: pd.DataFrame, by: str) -> pd.DataFrame:
    """theme, group, count, share (of the group's texts) and p_value, for a metadata column.

    A theme's p-value is the share of shuffles of the groups in which any theme has as high a
    chi-square statistic, so it allows for the number of themes (Westfall & Young 1993). Texts with
    no theme or no group are left out. Many numbers are cut into four ranges.
    """
    from scipy.stats import random_table

    if by not in corpus.metadata:
        known = ", ".join(map(str, corpus.metadata.columns))
        raise InputError(f"The documents have no column “{by}”. Use one of: {known}.")
    if len(themes) != len(corpus.metadata):
        raise InputError("These themes are of other documents. Give all rows, in their order.")
    named = themes["name"].where(themes["name"] != NO_THEME)
    counts = pd.crosstab(named.to_numpy(), _groups(corpus.metadata[by]))
    if counts.shape[1] < 2:
        raise InputError(f"The texts with a theme do not differ in “{by}”. Choose another column.")
    counts = counts.loc[counts.sum(axis=1).sort_values(ascending=False, kind="stable").index]
    tables = random_table(counts.sum(axis=1), counts.sum(axis=0), seed=0).rvs(SHUFFLES)
    highest = chi_squares(tables).max(axis=1)
    beaten = (highest >= chi_squares(counts.to_numpy())[:, None] - 1e-9).sum(axis=1)
    groups = counts.shape[1]
    columns = {
        "theme": np.repeat(counts.index, groups),
        "group": np.tile(counts.columns.astype(str), len(counts)),
        "count": counts.to_numpy().ravel(),
        "share": (counts / counts.sum(axis=0)).to_numpy().ravel(),
        "p_value": np.repeat((beaten + 1) / (SHUFFLES + 1), groups),
    }
    return pd.DataFrame(columns)


def chi_squares(counts: np.ndarray) -> np.ndarray:
    """For each row of themes x groups, the G statistic of that theme against all the others.

    Pearson's form would let one text in a rare theme and a rare group outweigh everything else.
    """
    from scipy.special import rel_entr

    sizes = counts.sum(axis=-2, keepdims=True)
    expected = sizes * counts.sum(axis=-1, keepdims=True) / sizes.sum(axis=-1, keepdims=True)
    terms = rel_entr(counts, expected) + rel_entr(sizes - counts, sizes - expected)
    return 2 * terms.sum(axis=-1)


def _groups(values: pd.Series) -> pd.Categorical:
    """Each text's group, in their natural order. Of many labels, the rarest are joined."""
    values = values.mask(values == "")
    if values.nunique() <= MOST_GROUPS:
        return pd.Categorical(values.convert_dtypes())
    if values.dtype.kind in "iuf":
        edges = np.unique(values.quantile([0.25, 0.5, 0.75], interpolation="lower"))
        ranges = values.groupby(np.searchsorted(edges, values))
        low, high = (ranges.transform(end).map("{:.10g}".format) for end in ("min", "max"))
        names = low.where(low == high, low + " to " + high).where(values.notna())
        return pd.Categorical(names, names[values.dropna().sort_values().index].unique())
    labels = values.astype("str")
    kept = sorted(set(labels.value_counts().index[: MOST_GROUPS - 1]) - {"(other)"})
    joined = labels.where(labels.isin(kept) | labels.isna(), "(other)")
    return pd.Categorical(joined, [*kept, "(other)"])
