"""K-means: split points into k clusters so that Σ |x - μ|², to each cluster's mean μ, is least.

`lloyd_steps` is the textbook algorithm. It stalls on long, sparse vectors, where a word is nearest
to its own cluster's mean mainly because it is part of that mean. So `kmeans` uses Hartigan's rule
instead: move one point at a time, whenever the move lowers the sum. It needs only the dot products
between points. The start is k-means++ (Arthur & Vassilvitskii 2007).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics import limits
from semantics.core.similarity import Matrix
from semantics.errors import InputError
from semantics.progress import Progress, silent

_TINY = 1e-6  # of the largest squared length; smaller differences are rounding


class Step(NamedTuple):
    name: str  # start, assign or update
    labels: np.ndarray  # -1 at the start
    centers: np.ndarray
    spread: float  # Σ |x - μ|²


def lloyd_steps(points: np.ndarray, k: int, seed: int = 0) -> Iterator[Step]:
    """Start at k random points; assign and update in turn, until no point changes its cluster."""
    check_size(len(points), k)
    centers = points[np.random.default_rng(seed).choice(len(points), k, replace=False)]
    yield Step("start", np.full(len(points), -1), centers, np.nan)
    yield from lloyd(points, centers)


def lloyd(points: np.ndarray, centers: np.ndarray) -> Iterator[Step]:
    """The steps from the given centers. A center that gets no points stays where it is."""
    from scipy.spatial import KDTree

    labels = np.full(len(points), -1)
    for _ in range(100):
        before, labels = labels, KDTree(centers).query(points)[1]
        yield Step("assign", labels, centers, ((points - centers[labels]) ** 2).sum())
        if (labels == before).all():
            return
        centers = centers.astype(float)
        centers[np.unique(labels)] = cluster_means(points, labels)
        yield Step("update", labels, centers, ((points - centers[labels]) ** 2).sum())


def check_size(n: int, k: int) -> None:
    if n > limits.MAP_WORDS:
        raise InputError(f"{n:,} words are too many to cluster. Use at most {limits.MAP_WORDS:,}.")
    if not 1 <= k <= n:
        raise InputError(f"{n:,} words cannot make {k:,} clusters. Ask for 1 to {n:,} clusters.")


def dot_products(matrix: Matrix, progress: Progress = silent) -> np.ndarray:
    """Every row with every row. Well-filled columns of a sparse matrix are faster made dense."""
    if isinstance(matrix, np.ndarray):
        return matrix @ matrix.T
    n = matrix.shape[0]
    filled = np.bincount(matrix.indices, minlength=matrix.shape[1]) > n / 20
    full, thin = matrix[:, filled].tocsc(), matrix[:, ~filled]
    dots, turned = np.zeros((n, n), matrix.dtype), thin.T.tocsr()
    for start in range(0, n, 250):
        progress(0.5 * start / n, "Comparing words")
        dots[start : start + 250] = (thin[start : start + 250] @ turned).toarray()
    for start in range(0, full.shape[1], 1_000):
        progress(0.5 + 0.5 * start / full.shape[1], "Comparing words")
        block = full[:, start : start + 1_000].toarray()
        dots += block @ block.T
    return dots


def kmeans(dots: np.ndarray, k: int, seed: int = 0, progress: Progress = silent) -> np.ndarray:
    """Labels in order of first appearance. Small inputs get the best of several starts."""
    check_size(len(dots), k)
    random, starts = np.random.default_rng(seed), int(np.clip(2_000 // len(dots), 1, 10))
    tried = [_improve(dots, _start(dots, k, random), progress) for _ in range(starts)]
    return pd.factorize(min(tried, key=lambda labels: spread(dots, labels)))[0]


def spread(dots: np.ndarray, labels: np.ndarray) -> float:
    """Σ |x - μ|² = Σ |x|² - Σ x · μ"""
    own = cluster_sums(dots, labels)[labels, np.arange(len(dots))]
    return max(float(np.trace(dots, dtype=float) - (own / np.bincount(labels)[labels]).sum()), 0)


def cluster_sums(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each cluster, the sum of its members' rows."""
    return np.array([values[labels == c].sum(axis=0, dtype=float) for c in range(labels.max() + 1)])


def cluster_means(matrix: Matrix, labels: np.ndarray) -> Matrix:
    """The mean row of each cluster that has members, in the order of their labels."""
    from scipy import sparse

    _, rows, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    shares = (1 / sizes[rows]).astype(np.result_type(matrix.dtype, np.float32))
    return sparse.csr_array((shares, (rows, np.arange(len(rows))))) @ matrix


def _start(dots: np.ndarray, k: int, random: np.random.Generator) -> np.ndarray:
    """Each new center is the best of a few points, drawn by squared distance from the others."""
    lengths, n = dots.diagonal().astype(float), len(dots)
    labels, nearest, chances = np.zeros(n, np.int64), np.full(n, np.inf), np.ones(n)
    for c in range(k):
        drawn = random.choice(n, 2 + int(np.log(k)), p=chances / chances.sum())
        distances = lengths[drawn, None] - 2 * dots[drawn] + lengths
        best = distances[np.minimum(distances, nearest).sum(axis=1).argmin()]
        labels[best < nearest] = c
        nearest = np.minimum(nearest, best)
        chances = np.where(nearest > 10 * _TINY * lengths.max(), nearest, 0)
        if not chances.any():  # there are fewer than k distinct points
            break
    return pd.factorize(labels)[0]


def _improve(dots: np.ndarray, labels: np.ndarray, progress: Progress) -> np.ndarray:
    """Joining m points costs |x - μ|² m / (m + 1), and leaving them saves |x - μ|² m / (m - 1)."""
    lengths, everyone = dots.diagonal(), np.arange(len(dots))
    least = _TINY * lengths.max()
    m = np.bincount(labels).astype(float)
    sums = cluster_sums(dots, labels)  # m μ · x
    squares = np.bincount(labels, sums[labels, everyone])  # |m μ|²

    for sweep in range(100):
        progress(1 - 0.8**sweep, "Clustering")
        distances = lengths[:, None] - sums.T * (2 / m) + squares / m**2
        saved = distances[everyone, labels] * (m / np.maximum(m - 1, 1))[labels]
        distances[everyone, labels] = np.inf
        movers = np.flatnonzero((distances * (m / (m + 1))).min(axis=1) < saved - least)
        if not len(movers):
            break
        for x in movers:  # each is judged again, since the means shift with every move
            old = labels[x]
            if m[old] == 1:
                continue
            costs = (lengths[x] - 2 * sums[:, x] / m + squares / m**2) * m / (m + 1)
            costs[old] *= (m[old] + 1) / (m[old] - 1)
            labels[x] = new = costs.argmin()
            for c, sign in ((old, -1), (new, 1)):
                squares[c] += 2 * sign * sums[c, x] + lengths[x]
                sums[c] += sign * dots[x]
                m[c] += sign
    return labels
