"""Documents in groups, by k-means, each named after the words that set it apart."""

import numpy as np
import pandas as pd

from semantics.analysis.documents.vectors import DocumentVectors
from semantics.corpus.concordance import spread
from semantics.errors import InputError
from semantics.measures import top, unit_rows
from semantics.progress import Progress, silent

MOST_CLUSTERS = 500
NO_CLUSTER = "(no vector)"
_FITTED = 30_000  # the centers come from an even sample of this many documents
_NAME_WORDS = 3


def cluster_documents(
    vectors: DocumentVectors, k: int, *, seed: int = 0, progress: Progress = silent
) -> pd.DataFrame:
    """A row for each document, in order: document, cluster, name and centrality.

    Cluster 1 is the largest, and 0 holds the documents with no vector. Centrality is the cosine
    with the cluster's center. Copies stay together, so there may be fewer than k clusters.
    """
    from sklearn.cluster import KMeans

    usable = vectors.compared
    if not 1 <= k <= (most := min(len(usable), MOST_CLUSTERS)):
        raise InputError(f"Ask for 1 to {most:,} clusters of these documents, not {k:,}.")
    progress(0, "Finding the centers")
    sample = vectors.rows(spread(usable, _FITTED))
    k = min(k, len(np.unique(sample @ np.random.default_rng(0).random(sample.shape[1]))))
    starts = int(np.clip(10_000 // len(usable), 1, 10))
    means = KMeans(k, n_init=starts, random_state=seed).fit(sample)
    centers, labels = unit_rows(means.cluster_centers_), np.full(len(vectors.names), -1)
    centrality = np.full(len(labels), np.nan)
    for start in range(0, len(usable), _FITTED):
        progress(0.7 + 0.3 * start / len(usable), "Sorting the documents")
        block = usable[start : start + _FITTED]
        cosines = vectors.rows(block) @ centers.T
        labels[block], centrality[block] = cosines.argmax(axis=1), cosines.max(axis=1)
    numbers = np.argsort(np.argsort(-np.bincount(labels[usable]), kind="stable")) + 1
    clusters = np.where(labels < 0, 0, numbers[labels])
    names = np.array([NO_CLUSTER, *_names(vectors, clusters)], object)[clusters]
    return pd.DataFrame(
        {"document": vectors.names, "cluster": clusters, "name": names, "centrality": centrality}
    )


def usual_clusters(documents: int) -> int:
    return int(np.clip(round((documents / 2) ** 0.5), 2, 20))


def _names(vectors: DocumentVectors, clusters: np.ndarray) -> list[str]:
    """A word scores p log(p / q), if a share p of the cluster's documents has it, and q of all."""
    has, size = vectors.weights, len(vectors.words)
    everywhere = np.bincount(has.indices, minlength=size) / len(vectors.usable)
    names: list[str] = []
    for cluster in range(1, clusters.max() + 1):
        members = np.flatnonzero(clusters == cluster)
        here = np.bincount(has[members].indices, minlength=size) / len(members)
        found = np.flatnonzero((here > 0) & vectors.content)
        scores = here[found] * np.log(here[found] / everywhere[found])
        name = " · ".join(vectors.words[i] for i in found[top(scores, _NAME_WORDS)])
        names.append(name if name and name not in names else f"{name} ({cluster})".strip())
    return names
