"""Groups of documents, by a column of their metadata."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from semantics import limits
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError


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


def _labels(corpus: Corpus, by: str) -> np.ndarray:
    if by not in corpus.metadata:
        known = ", ".join(map(str, corpus.metadata.columns))
        raise InputError(f"The documents have no column “{by}”. Use one of: {known}.")
    column = corpus.metadata[by].convert_dtypes()  # 1999.0, in a column with blanks, is 1999
    return column.astype("str").fillna("").str.strip().to_numpy(object)
