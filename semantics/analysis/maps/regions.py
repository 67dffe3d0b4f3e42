"""Regions of a map of words: stretches of land whose words are alike, and words to name them."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from semantics.corpus.language import content_words
from semantics.measures import Matrix, dense, top
from semantics.space import Space


def find_regions(points: np.ndarray, unit: Matrix) -> np.ndarray:
    """A region for each point, numbered around the map's center.

    The map is cut into small cells. Ward's method then joins cells that lie close together and
    whose mean vectors are alike, so that borders follow meaning.
    """
    from scipy.cluster import hierarchy
    from scipy.spatial import KDTree

    n = len(points)
    seeds = points[np.random.default_rng(0).permutation(n)[: min(n // 4 + 1, 700)]]
    for _ in range(4):
        cells = np.unique(KDTree(seeds).query(points)[1], return_inverse=True)[1]
        seeds = _means(points, cells)
    if len(seeds) < 2:
        return np.zeros(n, int)
    means = _means(unit, cells)
    alike = dense(means @ means.T).astype(float)
    first, second = np.triu_indices(len(seeds), 1)
    meaning = (alike[first, first] + alike[second, second] - 2 * alike[first, second]).clip(0)
    place = ((seeds[first] - seeds[second]) ** 2).sum(axis=1)
    squares = meaning / (meaning.mean() or 1) + 3 * place / place.mean()
    tree = hierarchy.linkage(np.sqrt(squares), "ward")
    count = int(np.clip(np.sqrt(n) / 6, min(n // 8 + 1, 8), 30))
    regions = hierarchy.fcluster(tree, count, "maxclust")[cells] - 1
    x, y = (_means(points, regions) - points.mean(axis=0)).T
    return np.argsort(np.argsort(np.arctan2(y, x)))[regions]


def telling_words(
    space: Space, rows: np.ndarray, cosines: Callable[..., np.ndarray], regions: np.ndarray
) -> np.ndarray:
    """1 and 2 for the words that name each region, and 0 for the rest.

    They are near the region's mean, but also common enough to be known. `cosines(some, others)`
    gives the mean cosine of each of some positions with the others.
    """
    content = set(islice(content_words(space), rows.max() + 1))
    words = [space.words[row] for row in rows]
    known = 3.0 * np.array([word in content for word in words]) - 0.9 * np.log(rows + 100.0)
    places = np.zeros(len(rows), int)
    for region in range(regions.max() + 1):
        members = np.flatnonzero(regions == region)
        central = cosines(members, members)
        scores = central / (central.std() or 1) + known[members]
        first = members[scores.argmax()]
        echo = cosines(members, [first])  # the second word should add something
        scores -= 0.2 * echo / (echo.std() or 1)
        scores -= [10 * (words[i][:4] == words[first][:4]) for i in members]
        scores[members == first] = -np.inf
        places[first], places[members[top(scores, 1)]] = 1, 2
    return places


def _means(matrix: Matrix, labels: np.ndarray) -> Matrix:
    from scipy import sparse

    shares = (1 / np.bincount(labels)[labels]).astype(matrix.dtype)
    return sparse.csr_array((shares, (labels, np.arange(len(labels))))) @ matrix
