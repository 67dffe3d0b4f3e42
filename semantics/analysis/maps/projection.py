"""Flatten vectors to two or three dimensions, and measure how many true neighbors stay near."""

from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from semantics import limits
from semantics._fast.compiled import in_threads
from semantics.analysis.words.typed import as_space
from semantics.core.projection import pca, principal_axes
from semantics.core.similarity import Matrix, dense, row_norms, unit_rows
from semantics.corpus.query import split_list
from semantics.errors import InputError
from semantics.measures import BLOCK, nearest_rows
from semantics.progress import Progress, part, silent
from semantics.space import Space

PROJECTIONS = {"tsne": "t-SNE", "pca": "PCA", "mds": "MDS"}
PERPLEXITY = 12  # small, since a map is judged by the ten nearest neighbors
EXACT_ROWS = 40_000  # t-SNE compares all pairs of up to this many rows, and only near ones of more
_JUDGED = 2_000  # rows whose neighbors are sought, to judge a map that did not need them
_SMALL = 400  # rows of a sparse matrix; more are first reduced by SVD
_CELL = 250  # rows in a cell, on average
_REACH = 20_000  # rows that those of a cell are compared with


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
        near = self.faithfulness * self.neighbors
        kept = (
            f"A map distorts: on average, {near:.1f} of each {item}'s {self.neighbors} nearest "
            f"among these {item}s are drawn next to it."
        )
        if self.variance is None:
            return kept
        return f"{kept} The map keeps {self.variance:.0%} of the variance."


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
    n = matrix.shape[0]
    vectors = _compact(matrix, 100 if method != "tsne" or n > EXACT_ROWS else 6, progress)
    points, variances = pca(vectors, dimensions)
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
            from semantics.models.counts import truncated_svd

            w, singular, _ = truncated_svd(matrix, rank, progress=part(progress, 0, 0))
            return w * singular
    vectors = dense(matrix)
    if len(vectors) > EXACT_ROWS and vectors.shape[1]:  # too many to copy as 64-bit numbers
        return vectors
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


def true_neighbors(
    matrix: Matrix,
    k: int,
    *,
    of: np.ndarray | None = None,
    sketch: np.ndarray | None = None,
    progress: Progress = silent,
) -> tuple[np.ndarray, np.ndarray]:
    """The k nearest other rows of each row, or of the rows `of`, and their squared distances.

    Given a dense `sketch` of the matrix, a row is compared only with those in its part of it.
    """
    n, squares = matrix.shape[0], row_norms(matrix) ** 2
    of = np.arange(n) if of is None else of
    rows = among = matrix
    uneven = np.ptp(squares) > 1e-4 * squares.max()
    if uneven:  # -|a - b|² / 2 is a·b - |b|² / 2 + const
        rows = _with_column(matrix, np.ones_like(squares))
        among = _with_column(matrix, -squares / 2)
    near, products, blocks = np.zeros((n, k), np.int64), np.zeros((n, k)), count()

    def report(done: float, step: str, /, **live: Any) -> None:
        progress(next(blocks) / (len(of) / BLOCK + len(parts)), step)

    def search(part: tuple[np.ndarray, np.ndarray]) -> None:
        own, others = part
        searched, skip = among if len(others) == n else among[others], others.searchsorted(own)
        found, products[own] = nearest_rows(rows[own], k, searched, skip=skip, progress=report)
        near[own] = others[found]

    with threadpool_limits(1, "blas"):  # its threads would fight ours
        # Each thread holds the scores of a block with all rows, so among many the block is small.
        pieces = len(of) // 64 + 1 if n > EXACT_ROWS else min(len(of) // BLOCK + 1, 8)
        everyone = np.arange(n)
        shares = [(own, everyone) for own in np.array_split(of, pieces)]
        parts = shares if sketch is None else _cells(sketch)
        in_threads(search, parts)
    distances = squares[of, None] * (1 if uneven else 2) - 2 * products[of]
    return near[of], distances.clip(0)


def _with_column(matrix: Matrix, column: np.ndarray) -> Matrix:
    if isinstance(matrix, np.ndarray):
        return np.column_stack([matrix, column])
    from scipy import sparse

    return sparse.hstack([matrix, sparse.csr_array(column[:, None])], "csr")


def _cells(sketch: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The rows of each k-means cell, with the rows that are nearest to its center.

    This is an inverted file (Sivic & Zisserman 2003), in which a row is listed under many cells.
    """
    unit = unit_rows((sketch - sketch.mean(axis=0)).astype(np.float32))
    centers, sample = unit[::_CELL], unit[::5]
    for _ in range(3):
        homes = (sample @ centers.T).argmax(axis=1)
        centers = unit_rows(np.array([sample[homes == c].sum(axis=0) for c in np.unique(homes)]))
    scores = centers @ unit.T
    homes = scores.argmax(axis=0)
    scores -= scores.max(axis=0) / 2  # a row that is far from every center needs more listings
    parts = []
    for cell in np.unique(homes):
        listed = homes == cell
        own = np.flatnonzero(listed)
        listed[np.argpartition(scores[cell], -_REACH)[-_REACH:]] = True
        parts.append((own, np.flatnonzero(listed)))
    return parts
