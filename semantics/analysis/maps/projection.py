"""Flatten vectors to two or three dimensions, and measure how much of the truth is left."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics import limits
from semantics.errors import InputError
from semantics.measures import Matrix, dense, ratio, row_norms, unit_rows
from semantics.progress import Progress, silent
from semantics.space import Space

PROJECTIONS = {"pca": "PCA", "tsne": "t-SNE", "mds": "MDS"}
_EXACT = 400  # rows of a sparse matrix; more are first reduced by SVD


class Projection(NamedTuple):
    points: np.ndarray
    variance: float | None  # the share that PCA keeps
    faithfulness: float  # the share of each point's true neighbors that are also nearest on the map
    neighbors: int  # how many neighbors that looks at

    def table(self, words: Sequence[str]) -> pd.DataFrame:
        """word, x, y and perhaps z."""
        return pd.DataFrame({"word": words, **dict(zip("xyz", self.points.T, strict=False))})

    def summary(self, item: str = "word") -> str:
        """What the map keeps, as a sentence or two."""
        kept = f"Of each {item}'s {self.neighbors} nearest, {self.faithfulness:.0%} are also "
        kept += "nearest on the map."
        if self.variance is None:
            return kept
        return f"{kept} It keeps {self.variance:.0%} of the variance."


def principal_axes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """PCA: the directions of most variance, as rows, and the variance along each."""
    _, singular, axes = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    return axes * signs[:, None], singular**2 / len(vectors)


def project(
    matrix: Matrix,
    method: str = "pca",
    dimensions: int = 2,
    *,
    perplexity: float = 30,
    progress: Progress = silent,
) -> Projection:
    """The rows of a dense or sparse matrix as points. The same input gives the same map."""
    n = matrix.shape[0]
    if method not in PROJECTIONS or dimensions not in (2, 3):
        raise InputError(f"Use one of {', '.join(PROJECTIONS)}, in 2 or 3 dimensions.")
    most = limits.MDS_WORDS if method == "mds" else limits.MAP_WORDS
    if not 2 <= n <= most:
        raise InputError(f"{PROJECTIONS[method]} maps 2 to {most:,} points, not {n:,}.")
    vectors = _compact(matrix)
    axes, variances = principal_axes(vectors)
    points = np.zeros((n, dimensions))
    points[:, : len(axes)] = (vectors - vectors.mean(axis=0)) @ axes[:dimensions].T
    total = (row_norms(matrix).astype(float) ** 2).mean() - (matrix.mean(axis=0) ** 2).sum()
    variance = min(float(variances[:dimensions].sum() / total), 1) if total > 1e-6 else 1.0
    if method != "pca" and n > 3 and variances[0] > 1e-12:  # otherwise PCA is already exact
        if method == "tsne":
            from semantics.analysis.maps.tsne import tsne

            points = tsne(vectors, points, max(min(perplexity, (n - 1) / 3), 1.5), progress)
        else:
            points = _mds(vectors, points, progress)
    k = int(np.clip(n // 5, 1, 10))
    return Projection(points, variance if method == "pca" else None, _kept(vectors, points, k), k)


def word_map(
    space: Space,
    words: Sequence[str],
    method: str = "pca",
    dimensions: int = 2,
    *,
    perplexity: float = 30,
    progress: Progress = silent,
) -> pd.DataFrame:
    """word, x, y and perhaps z, from vectors of length 1."""
    rows = [space.row(word) for word in words]
    result = project(space.unit(rows), method, dimensions, perplexity=perplexity, progress=progress)
    return result.table([space.words[row] for row in rows])


def word_axes(
    space: Space, words: Sequence[str], x: Sequence[str], y: Sequence[str] | None = None
) -> pd.DataFrame:
    """Each word's cosine with the direction from x[0] to x[1], and from y[0] to y[1]."""
    rows = [space.row(word) for word in words]
    table = pd.DataFrame({"word": [space.words[row] for row in rows]})
    for name, pair in (("x", x), ("y", y)):
        if pair is not None:
            start, end = unit_rows(np.array([space.vector(word) for word in pair]))
            if np.allclose(start, end):
                raise InputError(
                    f"“{pair[0]}” and “{pair[1]}” point the same way. Pick another pair."
                )
            table[name] = space.scores(end - start, rows=rows).astype(float)
    return table.sort_values("x", kind="stable", ignore_index=True)


def _compact(matrix: Matrix) -> np.ndarray:
    """Dense rows at the same distances from each other, with no more columns than rows."""
    if not isinstance(matrix, np.ndarray):
        matrix = matrix[:, np.flatnonzero(np.bincount(matrix.indices, minlength=1))]
        if min(matrix.shape) > _EXACT:
            from semantics.models.counts.svd import truncated_svd

            w, singular, _ = truncated_svd(matrix, 100, seed=0, threads=None, progress=silent)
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


def _kept(vectors: np.ndarray, points: np.ndarray, k: int) -> float:
    sample = np.arange(0, len(points), len(points) // 300 + 1)

    def nearest(space: np.ndarray) -> np.ndarray:
        distances = (space**2).sum(axis=1) - 2 * space[sample] @ space.T
        distances[np.arange(len(sample)), sample] = np.inf
        return np.argpartition(distances, k - 1)[:, :k]

    shared = nearest(vectors)[:, :, None] == nearest(points)[:, None, :]
    return float(ratio(shared.sum(), len(sample) * k))
