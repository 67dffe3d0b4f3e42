"""Clusters of words, flat or as a tree, and how good they are.

Vectors are scaled to length 1 first, so that distance follows cosine and not frequency.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.kmeans import (
    check_size,
    cluster_sums,
    dot_products,
    kmeans,
    spread,
)
from semantics.analysis.maps.layout import group_names, telling_words
from semantics.analysis.maps.projection import unit_vectors
from semantics.analysis.words.typed import as_space, known_items
from semantics.core.similarity import Matrix, ratio
from semantics.errors import InputError
from semantics.progress import Progress, part, silent
from semantics.space import Space

LINKAGES = ("average", "ward", "complete", "single")
_CLOUDS = 12


def kmeans_labels(matrix: Matrix, k: int, seed: int = 0) -> np.ndarray:
    """A cluster number for each row, in order of first appearance. Pass unit rows for cosine.

    Identical rows stay together, so there may be fewer than k clusters.
    """
    check_size(matrix.shape[0], k)
    return kmeans(dot_products(matrix), k, seed)


def cluster_words(
    space: Space, words: Sequence[str], k: int, *, seed: int = 0, progress: Progress = silent
) -> pd.DataFrame:
    """word, cluster, name and centrality, which is the cosine with the cluster's mean.

    Clusters are numbered from 1, the tightest first, and are named after two of their words that
    are both central and common. Unknown words are left out.
    """
    words, cosines = _cosines(space, words, k, part(progress, 0, 0.5))
    labels = kmeans(cosines, k, seed, part(progress, 0.5, 1))
    own = cluster_sums(cosines, labels)[labels, np.arange(len(words))]
    sizes, squares = np.bincount(labels), np.bincount(labels, own).clip(0)
    # The mean cosine between members, shrunk a little so that a mere pair does not come first.
    tightness = (squares - sizes) / (sizes * (sizes - 1) + 12)
    numbers = np.argsort(np.argsort(-tightness, kind="stable")) + 1
    centrality = ratio(own, np.sqrt(squares)[labels]).round(6)
    table = pd.DataFrame({"word": words, "cluster": numbers[labels], "centrality": centrality})
    table.insert(2, "name", _names(space, words, cosines, labels)[labels])
    return table.sort_values(["cluster", "centrality"], ascending=[True, False], ignore_index=True)


def _names(space: Space, words: list[str], cosines: np.ndarray, labels: np.ndarray) -> np.ndarray:
    rows = np.array([space.index.get(word, len(space.words) - 1) for word in words])  # phrases last
    places = telling_words(space, rows, lambda *at: cosines[np.ix_(*at)].mean(axis=1), labels)
    return np.array(group_names(space, words, labels, places), object)


def nearest_cluster(space: Space, clusters: pd.DataFrame, word: str) -> int:
    """The cluster whose mean has the highest cosine with a word."""
    cosines = as_space(space, clusters["word"].tolist()).scores(space.vector(word))
    sums = clusters.assign(cosine=cosines).groupby("cluster")[["cosine", "centrality"]].sum()
    # The centralities of a cluster add up to the length of the sum of its vectors.
    return int((sums["cosine"] / sums["centrality"].clip(lower=1e-9)).idxmax())


def compare_k(
    space: Space, words: Sequence[str], *, seed: int = 0, progress: Progress = silent
) -> pd.DataFrame:
    """For a range of k: the spread that k-means lowers, and the silhouette (Rousseeuw 1987)."""
    words, cosines = _cosines(space, words, 2, part(progress, 0, 0.2))
    most = int(np.clip(len(words) // 2, 2, 500))
    ks = np.unique(np.geomspace(2, most, 24 if most < 50 else 12).round().astype(int))
    rows = []
    for i, k in enumerate(ks):
        labels = kmeans(cosines, k, seed, part(progress, *(0.2 + 0.8 * np.r_[i, i + 1] / len(ks))))
        rows.append((k, spread(cosines, labels), silhouette(cosines, labels)))
    return pd.DataFrame(rows, columns=["k", "spread", "silhouette"])


def best_k(
    space: Space, words: Sequence[str], tried: pd.DataFrame, *, progress: Progress = silent
) -> int | None:
    """The least k within a standard error of the best silhouette, if that peak means something.

    The peak must lie before the last k, reach 0.25 (Kaufman & Rousseeuw 1990), and stand well above
    those of random clouds that have the words' mean and covariance but no clusters.
    """
    best = int(tried["silhouette"].to_numpy().argmax())
    k, peak = int(tried["k"].iloc[best]), tried["silhouette"].iloc[best]
    if best == len(tried) - 1 or peak < 0.25:
        return None
    _, cosines = _cosines(space, words, k, silent)
    n, random, chance = len(cosines), np.random.default_rng(0), []
    for draw in range(_CLOUDS):
        progress(draw / _CLOUDS, "Clustering random points")
        mix = random.standard_normal((n, n), np.float32) / n**0.5
        mix += 1 / n - mix.mean(axis=1, keepdims=True)  # the mean word plus random deviations
        dots = mix @ cosines @ mix.T
        dots /= np.sqrt(np.outer(dots.diagonal(), dots.diagonal()))
        chance.append(silhouette(dots, kmeans(dots, k)))
    if peak <= np.mean(chance) + 3.5 * np.std(chance, ddof=1):
        return None
    error = _silhouettes(cosines, kmeans(cosines, k)).std() / n**0.5
    return int(tried["k"][tried["silhouette"] >= peak - error].min())


def silhouette(cosines: np.ndarray, labels: np.ndarray) -> float:
    """Mean (b - a) / max(a, b), with cosine distance a to the own cluster, b to the next."""
    return float(_silhouettes(cosines, labels).mean())


def _silhouettes(cosines: np.ndarray, labels: np.ndarray) -> np.ndarray:
    from sklearn.metrics import silhouette_samples

    if not 1 < labels.max() + 1 < len(labels):
        return np.zeros(len(labels))
    distances = (1 - cosines).clip(0)
    np.fill_diagonal(distances, 0)
    return silhouette_samples(distances, labels, metric="precomputed")


def word_tree(space: Space, words: Sequence[str], linkage: str = "average") -> pd.DataFrame:
    """Hierarchical clustering: SciPy's linkage matrix, with left, right, distance and size.

    Each row is a merger. Its index names the two sides where they are single words. Distance is
    1 - cosine, except that Ward's method needs Euclidean distance.
    """
    from scipy.cluster import hierarchy

    if linkage not in LINKAGES:
        raise InputError(f"There is no linkage “{linkage}”. Use one of: {', '.join(LINKAGES)}.")
    words, cosines = _cosines(space, words, 2, silent)
    distances = (1 - cosines[np.triu_indices(len(words), 1)].astype(float)).clip(0)
    merges = hierarchy.linkage(np.sqrt(2 * distances) if linkage == "ward" else distances, linkage)
    sides = np.array(words + [""] * len(words), object)[merges[:, :2].astype(int)]
    index = pd.MultiIndex.from_arrays(list(sides.T), names=["left word", "right word"])
    table = pd.DataFrame(merges, index, ["left", "right", "distance", "size"])
    return table.astype({"left": int, "right": int, "size": int})


def tree_words(tree: pd.DataFrame) -> np.ndarray:
    """The words of a `word_tree`, in the order in which it numbers them."""
    sides = tree.index.to_frame().to_numpy().ravel()
    return sides[tree[["left", "right"]].to_numpy().ravel().argsort()[: len(tree) + 1]]


def cut_tree(tree: pd.DataFrame, k: int) -> pd.DataFrame:
    """word and cluster, when the last k - 1 mergers are undone; in the order of a dendrogram."""
    from scipy.cluster import hierarchy

    words, merges = tree_words(tree), tree.to_numpy(float, copy=True)
    check_size(len(words), k)
    merges[:, 2] = np.arange(len(merges))  # so that mergers at one height can still be parted
    labels, order = hierarchy.fcluster(merges, k, "maxclust"), hierarchy.leaves_list(merges)
    return pd.DataFrame({"word": words[order], "cluster": pd.factorize(labels[order])[0] + 1})


def purity(labels: Sequence[Any] | np.ndarray, categories: Sequence[Any] | np.ndarray) -> float:
    """The share of items that belong to the commonest category of their cluster."""
    table = pd.crosstab(np.asarray(labels), np.asarray(categories))
    return float(table.max(axis=1).sum() / len(labels))


def _cosines(
    space: Space, words: Sequence[str], k: int, progress: Progress
) -> tuple[list[str], np.ndarray]:
    """The words that have vectors, and their cosines. Refuses a list of mostly unknown words."""
    if isinstance(words, str):
        raise InputError("Give a list of words, not one string.")
    known, unknown = known_items(space, dict.fromkeys(words))
    if len(unknown) > len(known):
        some = ", ".join(word[:30] for word in unknown[:5])
        raise InputError(
            f"The model knows only {len(known):,} of these {len(known) + len(unknown):,} words; it "
            f"lacks {some}. Check the spelling and the language, or use a model of more text."
        )
    if len(known) < 2:
        raise InputError("Clustering needs at least two words that the model knows.")
    check_size(len(known), k)
    unit = unit_vectors(space, known)[0].astype(np.float32)
    return known, dot_products(unit, progress)
