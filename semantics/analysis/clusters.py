"""K-means clusters of words, and how good they are."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from semantics.errors import InputError
from semantics.measures import Matrix


def kmeans_labels(matrix: Matrix, k: int, seed: int = 0) -> np.ndarray:
    """A cluster number for each row, in order of first appearance. Pass unit rows for cosine.

    Identical rows stay together, so there may be fewer than k clusters.
    """
    from sklearn.cluster import KMeans

    n = matrix.shape[0]
    if not 1 <= k <= n:
        raise InputError(f"{n:,} words cannot make {k:,} clusters. Ask for 1 to {n:,} clusters.")
    with warnings.catch_warnings(action="ignore"):
        labels = KMeans(k, n_init=10 if n <= 500 else 1, random_state=seed).fit_predict(matrix)
    return pd.factorize(labels)[0]


def purity(labels: Sequence[Any] | np.ndarray, categories: Sequence[Any] | np.ndarray) -> float:
    """The share of items that belong to the commonest category of their cluster."""
    table = pd.crosstab(np.asarray(labels), np.asarray(categories))
    return float(table.max(axis=1).sum() / len(labels))
