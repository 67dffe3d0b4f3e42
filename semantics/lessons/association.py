"""Every table on the way from counts to PPMI, and the other weightings beside it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.errors import InputError
from semantics.lessons.tables import checked
from semantics.models.counts import weighting
from semantics.models.counts.weighting import Table
from semantics.models.settings import ModelSettings

WEIGHTINGS: dict[str, Callable[[Table], Table]] = {
    "counts": Table.copy,
    "ppmi": weighting.ppmi,
    "tfidf": weighting.tfidf,
    "log-entropy": partial(weighting.tfidf, local_weight="log", global_weight="entropy"),
    "ttest": weighting.ttest,
}


class Association(NamedTuple):
    counts: pd.DataFrame  # with k added
    joint: pd.DataFrame  # P(w, c)
    word: pd.Series  # P(w)
    context: pd.Series  # P(c), smoothed
    pmi: pd.DataFrame  # NaN for a context that never occurs, where it is 0 / 0
    ppmi: pd.DataFrame
    idf: pd.Series  # this and the rest are from the counts as given
    tfidf: pd.DataFrame
    ttest: pd.DataFrame


def weighted(counts: pd.DataFrame, name: str) -> pd.DataFrame:
    """The counts under one of WEIGHTINGS."""
    if name not in WEIGHTINGS:
        raise InputError(f"No weighting “{name}”. Use one of: {', '.join(WEIGHTINGS)}.")
    counts = checked(counts)
    values = WEIGHTINGS[name](Table(counts.to_numpy())).toarray()
    if np.abs(values).max() < 1e-12:
        raise InputError(
            "This weighting turns every cell to zero, since no word favors any context. "
            "Choose another weighting, or change the counts."
        )
    return pd.DataFrame(values, counts.index, counts.columns)


def explain_ppmi(counts: pd.DataFrame, *, smoothing: float = 1, add_k: float = 0) -> Association:
    """`counts` has a row for each word and a column for each context."""
    ModelSettings(smoothing=smoothing, add_k=add_k)  # refuses values out of range
    counts = checked(counts)
    table = Table(counts.to_numpy())
    p = weighting.probabilities(table, smoothing, add_k)
    pmi = weighting.pmi(weighting.every_cell(table), smoothing=smoothing, add_k=add_k)

    def named(values: Table) -> pd.DataFrame:
        return pd.DataFrame(values.toarray(), counts.index, counts.columns)

    return Association(
        counts=counts + add_k,
        joint=named(p.joint),
        word=pd.Series(p.word, counts.index),
        context=pd.Series(p.context, counts.columns),
        pmi=named(pmi).where(np.broadcast_to(p.context > 0, counts.shape)),
        ppmi=named(weighting.ppmi(table, smoothing=smoothing, add_k=add_k)),
        idf=pd.Series(weighting.idf(table), counts.index),
        tfidf=named(weighting.tfidf(table)),
        ttest=named(weighting.ttest(table)),
    )


def rare_bias(plain: Association, smoothed: Association) -> pd.DataFrame:
    """For each context that occurs, rarest first: its count, and its top PPMI before and after."""
    table = pd.DataFrame(
        {"count": plain.counts.sum(), "before": plain.ppmi.max(), "after": smoothed.ppmi.max()}
    )
    return table[table["count"] > 0].sort_values("count", kind="stable")
