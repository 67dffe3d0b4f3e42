"""Flatten vectors to two or three dimensions, and measure how much of the truth is left."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from semantics import limits
from semantics.analysis.words.typed import as_space
from semantics.corpus.query import split_list
from semantics.errors import InputError
from semantics.measures import Matrix, dense, row_norms, unit_rows
from semantics.progress import Progress, part, silent
from semantics.space import Space

PROJECTIONS = {"tsne": "t-SNE", "pca": "PCA", "mds": "MDS"}
PERPLEXITY = 12  # small, since a map is judged by the ten nearest neighbors
EXACT_ROWS = 40_000  # t-SNE compares all pairs of up to this many rows, and only near ones of more
_JUDGED = 2_000  # rows whose neighbors are sought, to judge a map that did not need them
_SMALL = 400  # rows of a sparse matrix; more are first reduced by SVD


class Projection(NamedTuple):
    points: np.ndarray
    variance: float | None  # the share that PCA keeps
    faithfulness: float  # the share of each point's true neighbors that are also nearest on the map
    neighbors: int  # how many neighbors that looks at
    nearest: np.ndarray | None = None  # from t-SNE: up to ten true neighbors of each point
    cosines: np.ndarray | None = None  # with those neighbors, if all rows have length 1

    def table(self, words: Sequence[str]) -> pd.DataFrame:
        """word, x, y and perhaps z."""
        return pd.DataFrame({"word": words, **dict(zip("xyz", self.points.T, strict=False))})

    def summary(self, item: str = "word") -> str:
        """What the map keeps, as a sentence or two."""
        kept = f"The map keeps {self.faithfulness:.0%} of neighbors "
        kept += f"(each {item}'s nearest {self.neighbors} among these {item}s)."
        if self.variance is None:
            return kept
        return f"{kept} It keeps {self.variance:.0%} of the variance."


def principal_axes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """PCA: the directions of most variance, as rows, and the variance along each."""
    centered = vectors - vectors.mean(axis=0)
    if len(centered) > 10 * centered.shape[1]:  # the same axes, from a far smaller matrix
        _, squares, axes = np.linalg.svd(centered.T @ centered)
    else:
        _, singular, axes = np.linalg.svd(centered, full_matrices=False)
        squares = singular**2
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    return axes * signs[:, None], squares / len(vectors)


def project(
    matrix: Matrix,
    method: str = "pca",
    dimensions: int = 2,
    *,
    perplexity: float = PERPLEXITY,
    progress: Progress = silent,
) -> Projection:
    """The rows of a dense or sparse matrix as points. The same input gives the same map."""
    n = matrix.shape[0]
    if method not in PROJECTIONS or dimensions not in (2, 3):
        raise InputError(f"Use one of {', '.join(PROJECTIONS)}, in 2 or 3 dimensions.")
    most = limits.MDS_WORDS if method == "mds" else limits.MAP_POINTS
    if not 2 <= n <= most:
        raise InputError(f"{PROJECTIONS[method]} maps 2 to {most:,} points, not {n:,}.")
    # With more threads BLAS rounds otherwise, and t-SNE would magnify that into another map.
    with threadpool_limits(1, "blas"):
        return _project(matrix, method, dimensions, perplexity, progress)


def _project(
    matrix: Matrix, method: str, dimensions: int, perplexity: float, progress: Progress
) -> Projection:
    from semantics.analysis.maps.neighbors import true_neighbors

    n = matrix.shape[0]
    vectors = _compact(matrix, 100 if method != "tsne" or n > EXACT_ROWS else 6, progress)
    axes, variances = principal_axes(vectors)
    points = np.zeros((n, dimensions))
    points[:, : len(axes)] = (vectors - vectors.mean(axis=0)) @ axes[:dimensions].T
    total = (row_norms(matrix).astype(float) ** 2).mean() - (matrix.mean(axis=0) ** 2).sum()
    variance = min(float(variances[:dimensions].sum() / total), 1) if total > 1e-6 else 1.0
    movable = n > 3 and variances[0] > 1e-12  # otherwise PCA is already exact
    near = cosines = None
    if method == "tsne":
        from semantics.analysis.maps.tsne import affinities, tsne

        perplexity = max(min(perplexity, (n - 1) / 3), 1.5)
        near, squares = true_neighbors(
            matrix,
            min(max(int(1.25 * perplexity), 15), n - 1),
            sketch=vectors if n > EXACT_ROWS else None,
            progress=part(progress, 0, 0.6),
        )
        if movable:
            points = tsne(affinities(near, squares, perplexity), points, part(progress, 0.6, 1))
            points = points @ principal_axes(points)[0].T  # the long side lies flat
        near, cosines = near[:, :10], 1 - squares[:, :10] / 2
    elif method == "mds" and movable:
        points = _mds(vectors, points, progress)

    k = int(np.clip(n // 5, 1, 10))
    if near is not None and n <= EXACT_ROWS:
        kept = _kept(points, np.arange(n), near[:, :k])
    else:
        sample = np.arange(0, n, n // _JUDGED + 1)
        kept = _kept(points, sample, true_neighbors(matrix, k, of=sample)[0])
    return Projection(points, variance if method == "pca" else None, kept, k, near, cosines)


def word_map(
    space: Space,
    words: Sequence[str],
    method: str = "pca",
    dimensions: int = 2,
    *,
    perplexity: float = PERPLEXITY,
    progress: Progress = silent,
) -> pd.DataFrame:
    """word, x, y and perhaps z, from vectors of length 1.

    Given the whole vocabulary, it leaves out any words whose vectors are all zeros.
    """
    if list(words) == space.words:
        words = [word for word, norm in zip(words, space.norms, strict=True) if norm > 0]
    unit, names = unit_vectors(space, words)
    return project(unit, method, dimensions, perplexity=perplexity, progress=progress).table(names)


def unit_vectors(space: Space, words: Sequence[str]) -> tuple[Matrix, list[str]]:
    """A row of length 1 for each word or phrase, and each as the vocabulary spells it."""
    words = split_list(words)
    names = [word if (row := space.find(word)) is None else space.words[row] for word in words]
    return unit_rows(as_space(space, names).vectors), names


def word_axes(
    space: Space, words: Sequence[str], x: Sequence[str], y: Sequence[str] | None = None
) -> pd.DataFrame:
    """Each word's cosine with the direction from x[0] to x[1], and from y[0] to y[1]."""
    unit, names = unit_vectors(space, words)
    table = pd.DataFrame({"word": names})
    for name, pair in (("x", x), ("y", y)):
        if pair is not None:
            table[name] = (unit @ direction(space, *pair)).astype(float)
    return table.sort_values("x", kind="stable", ignore_index=True)


def direction(space: Space, start: str, end: str) -> np.ndarray:
    """The vector of length 1 that points from one word to another."""
    ends = unit_rows(np.array([space.vector(start), space.vector(end)]))
    if np.allclose(*ends):
        raise InputError(f"“{start}” and “{end}” point the same way. Pick another pair.")
    return unit_rows(np.diff(ends, axis=0))[0]


def _compact(matrix: Matrix, rank: int, progress: Progress) -> np.ndarray:
    """Dense rows at the same distances from each other, with no more columns than rows.

    Of a large sparse matrix, only the first `rank` singular directions are kept.
    """
    if not isinstance(matrix, np.ndarray):
        matrix = matrix[:, np.flatnonzero(np.bincount(matrix.indices, minlength=1))]
        if min(matrix.shape) > _SMALL:
            from semantics.models.counts.svd import truncated_svd

            w, singular, _ = truncated_svd(matrix, rank, progress=part(progress, 0, 0))
            return w * singular
    vectors = dense(matrix)
    if vectors.shape[1] <= len(vectors):
        return vectors.astype(float) if vectors.shape[1] else np.zeros((len(vectors), 1))
    values, axes = np.linalg.eigh((vectors @ vectors.T).astype(float))
    return axes * np.sqrt(np.where(values > 1e-6 * values[-1], values, 0))


def _mds(vectors: np.ndarray, points: np.ndarray, progress: Progress) -> np.ndarray:
    """Metric MDS: make distances on the map as close as possible to the true ones."""
    from sklearn.manifold import smacof
    from sklearn.metrics import euclidean_distances

    distances = euclidean_distances(vectors)
    for round_ in range(10):
        progress(round_ / 10, "Placing words")
        points, _ = smacof(distances, init=points, n_init=1, max_iter=15)
    return points


def _kept(points: np.ndarray, rows: np.ndarray, true: np.ndarray) -> float:
    """The share of these rows' true neighbors that are as near on the map."""
    from scipy.spatial import KDTree

    found = KDTree(points).query(points[rows], true.shape[1] + 1)[1]  # with the point itself
    return float((found[:, :, None] == true[:, None, :]).sum() / true.size)
