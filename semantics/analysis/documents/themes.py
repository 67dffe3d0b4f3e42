"""Themes: clusters of documents, found without being told how many there are.

1. Link each document to its nearest neighbors.
2. Replace each vector, several times, by the mean of those it is linked to. This draws the
   documents of a theme together, also where the theme is not round, as k-means needs it to be.
3. Run k-means for a range of k, and keep the clusters that hold the most links inside them, beyond
   what their sizes would give by chance (modularity; Newman & Girvan 2004).
"""

import warnings

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from semantics.analysis.documents.theme_names import theme_names
from semantics.analysis.documents.vectors import DocumentVectors
from semantics.analysis.kmeans import cluster_means
from semantics.core.similarity import Matrix, dense, unit_rows
from semantics.corpus.concordance import spread
from semantics.errors import InputError
from semantics.measures import nearest_rows
from semantics.models.counts import truncated_svd
from semantics.progress import Progress, part, silent

MOST_THEMES = 500
NO_THEME = "(no theme)"
_SAMPLE = 15_000  # distinct documents that are clustered; the rest join the nearest center
_NEIGHBORS, _ROUNDS, _DIMENSIONS = 15, 10, 128
_MOST_FOUND, _MEAN_SIZE = 150, 8  # without a number: at most so many themes, and no smaller ones
_RESOLUTION = 1.5  # plain modularity, at 1, joins small themes (Reichardt & Bornholdt 2006)
_BLOCK = 10_000  # documents


def cluster_documents(
    vectors: DocumentVectors, k: int | None = None, *, seed: int = 0, progress: Progress = silent
) -> pd.DataFrame:
    """A row for each document, in order: document, cluster, name and centrality.

    Without `k`, the number of clusters is found. Cluster 1 is the largest, and 0 holds the
    documents with no vector. Centrality is the cosine with the cluster's center. Copies stay
    together, so there may be fewer than k clusters.
    """
    usable = vectors.compared
    if k is not None and not 1 <= k <= (most := min(len(usable), MOST_THEMES)):
        raise InputError(f"Ask for 1 to {most:,} clusters of these documents, not {k:,}.")
    labels = np.full(len(vectors.names), -1)
    labels[usable] = find_labels(vectors, usable, k, seed, part(progress, 0, 0.9))
    progress(0.9, "Naming the themes")
    names = theme_names(vectors, labels, range(labels.max() + 1), {NO_THEME})
    return theme_table(vectors, np.array([*names, NO_THEME], object)[labels])


def theme_table(vectors: DocumentVectors, names: np.ndarray) -> pd.DataFrame:
    """The table of `cluster_documents`, given the name of each document's theme."""
    groups = pd.Series(names).groupby(names, sort=False).indices
    groups.pop(NO_THEME, None)
    clusters, centrality = np.zeros(len(names), int), np.full(len(names), np.nan)
    for number, members in enumerate(sorted(groups.values(), key=lambda m: (-len(m), m[0])), 1):
        rows = vectors.rows(members)
        center = unit_rows(np.asarray(rows.mean(axis=0)).reshape(1, -1))[0]
        clusters[members], centrality[members] = number, rows @ center
    return pd.DataFrame(
        {"document": vectors.names, "cluster": clusters, "name": names, "centrality": centrality}
    )


def find_labels(
    vectors: DocumentVectors,
    documents: np.ndarray,
    k: int | None,
    seed: int = 0,
    progress: Progress = silent,
) -> np.ndarray:
    """A cluster's number, from 0, for each of these documents. Copies count once."""
    blocks = np.array_split(documents, len(documents) // _BLOCK + 1)
    codes = np.concatenate([_fingerprints(vectors.rows(block)) for block in blocks])
    _, firsts, copies = np.unique(codes, return_index=True, return_inverse=True)
    if len(firsts) <= 2 or k == 1:
        return copies if k != 1 else np.zeros(len(documents), int)
    chosen = spread(np.sort(firsts), _SAMPLE)
    sample = vectors.rows(documents[chosen])
    with threadpool_limits(1):  # with more threads, rounding would differ between machines
        found = _cluster(sample, k, seed, part(progress, 0, 0.9))
    labels = np.zeros(len(documents), int)
    if len(chosen) < len(firsts):
        centers = unit_rows(dense(cluster_means(sample, found)))
        progress(0.9, "Sorting the other documents")
        labels = np.concatenate([(vectors.rows(b) @ centers.T).argmax(axis=1) for b in blocks])
    labels[chosen] = found
    return pd.factorize(labels[firsts][copies])[0]


def _fingerprints(rows: Matrix) -> np.ndarray:
    """A number for each row, which is the same for copies."""
    weights = np.random.default_rng(0).normal(size=rows.shape[1])
    return (rows * weights).sum(axis=1).round(7)


def _cluster(rows: Matrix, k: int | None, seed: int, progress: Progress) -> np.ndarray:
    n = rows.shape[0]
    neighbors = int(np.clip(min(n**0.5, n / (k or 4) / 2), 1, _NEIGHBORS))
    points, links = _smoothed(rows, neighbors, part(progress, 0, 0.6))
    if k is None:
        sizes = np.geomspace(2, np.clip(n // _MEAN_SIZE, 2, _MOST_FOUND), 20).round().astype(int)
        scores = {}
        for size in np.unique(sizes).tolist():
            progress(0.6 + 0.3 * size / sizes[-1], "Choosing the number of themes")
            scores[size] = modularity(links, _kmeans(points, size, 1, seed), _RESOLUTION)
        k = max(scores, key=scores.__getitem__)
    progress(0.9, "Finding themes")
    return _kmeans(points, min(k, n), 3, seed)


def _smoothed(rows: Matrix, neighbors: int, progress: Progress) -> tuple[np.ndarray, Matrix]:
    """Steps 1 and 2: the vectors to cluster, and the links, each counted both ways."""
    n = rows.shape[0]
    if sparse.issparse(rows):
        w, singular, _ = truncated_svd(rows, _DIMENSIONS, progress=part(progress, 0, 0.3))
        rows = unit_rows(w * singular).astype(np.float32)
    rows = unit_rows(rows - rows.mean(axis=0))
    near = nearest_rows(rows, neighbors, progress=part(progress, 0.3, 1))[0]
    cells = np.repeat(np.arange(n), neighbors), near.ravel()
    links = sparse.csr_array((np.ones(near.size, np.float32), cells), (n, n))
    links = links + links.T
    points = rows @ np.linalg.eigh(rows.T @ rows)[1][:, -_DIMENSIONS:]  # PCA, for speed
    for _ in range(min(neighbors, _ROUNDS)):  # few documents would all run together
        points = unit_rows(links @ points + 3 * points)  # so that a pair does not just swap places
    return points, links


def _kmeans(points: np.ndarray, k: int, starts: int, seed: int) -> np.ndarray:
    """analysis/kmeans.py needs a table of all pairs, which is too large here."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # fewer than k
        return pd.factorize(KMeans(k, n_init=starts, random_state=seed).fit_predict(points))[0]


def modularity(links: Matrix, labels: np.ndarray, resolution: float = 1) -> float:
    """The share of the links that lie inside clusters, less the share expected by chance."""
    cells = links.tocoo()
    shares = cells.data / cells.data.sum()
    inside = shares[labels[cells.row] == labels[cells.col]].sum()
    return float(inside - resolution * (np.bincount(labels[cells.row], shares) ** 2).sum())
