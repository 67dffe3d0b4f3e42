"""Compare vectors: the nearest neighbors of a word, and the answers to an analogy.

    cosine(v, w) = v·w / (|v| |w|)

The cosine ignores length, which mostly reflects frequency. Jaccard and Dice are the weighted forms
(Grefenstette 1994; Curran 2003). The analogy scores are those compared by Levy & Goldberg 2014.

Left out (see space.py): looking words up, phrases, and analogies with several examples.
"""

from typing import Any

import numpy as np

# A NumPy array or a SciPy CSR array, with a row for each word. A CSR array keeps its filled cells
# row by row: `data` has their values, `indices` their columns, and `indptr` where each row starts.
Matrix = Any


def neighbors(vectors: Matrix, row: int, n: int = 10) -> list[tuple[int, float]]:
    """Up to n rows with the highest positive cosine to the given row, and those cosines."""
    cosines = similarities(vectors, row_norms(vectors), dense(vectors[[row]])[0], "cosine")  # (V)
    cosines[row] = 0  # a word is not its own neighbor
    return [(int(i), float(cosines[i])) for i in top(cosines, n) if cosines[i] > 0]


def analogy(vectors: Matrix, a: int, b: int, c: int, n: int = 10) -> list[tuple[int, float]]:
    """Row a is to row b as row c is to what? The n rows nearest to b - a + c, and their cosines."""
    unit = unit_rows(vectors)
    dots = dense(unit @ unit[[a, b, c]].T)  # (V x 3) every word against the three
    scores = analogy_scores(dots[:, 0], dots[:, 1], dots[:, 2], "3cosadd", dots[[a, b, c]])
    scores[[a, b, c]] = -np.inf  # otherwise b or c would nearly always win
    return [(int(i), float(scores[i])) for i in top(scores, n)]


def similarities(matrix: Matrix, norms: np.ndarray, vector: np.ndarray, measure: str) -> np.ndarray:
    """(V) Every row against one vector. Higher is nearer, so "euclidean" is minus the distance."""
    # Jaccard and Dice compare the amounts that two rows share with all that they hold.
    if measure in ("jaccard", "dice"):
        if isinstance(matrix, np.ndarray):
            shared = np.minimum(matrix, vector).sum(axis=1)
        else:
            shared = _row_sums(matrix, np.minimum(matrix.data, vector[matrix.indices]))
        total = matrix.sum(axis=1) + vector.sum()
        return ratio(shared, total - shared) if measure == "jaccard" else ratio(2 * shared, total)
    vector = vector.astype(matrix.dtype)
    if measure == "euclidean":
        return -_distances(matrix, vector)
    # The cosine is the dot product divided by both lengths. `norms` holds those of the rows.
    dots = matrix @ vector
    return dots if measure == "dot" else ratio(dots, norms * np.linalg.norm(vector)).clip(-1, 1)


def analogy_scores(a: Any, b: Any, c: Any, method: str, between: np.ndarray) -> np.ndarray:
    """Score each candidate d for a : b :: c : d, from its dot products with a, b and c.

    All vectors have length 1. `between` is the 3 x 3 table of dot products among a, b and c.
    """
    if method == "3cosmul":  # cosines move to [0, 1] so that products keep their order
        return (1 + b) / 2 * (1 + c) / 2 / ((1 + a) / 2 + 1e-6)
    (aa, ab, ac), (_, bb, bc), (_, _, cc) = between
    offset = aa - 2 * ab + bb  # |b - a|²
    if method == "3cosadd":  # cos(d, b - a + c)
        return ratio(b - a + c, np.sqrt(np.maximum(offset + 2 * (bc - ac) + cc, 0)))
    squared = offset * (1 - 2 * c + cc)  # cos(d - c, b - a)
    return ratio(b - a - (bc - ac), np.sqrt(np.where(squared > 1e-6, squared, 0)))


def top(scores: np.ndarray, n: int) -> np.ndarray:
    """The positions of the n highest finite scores, best first. Earlier positions win ties."""
    least = np.partition(scores, -n)[-n] if 0 < n < len(scores) else -np.inf
    candidates = np.flatnonzero((scores >= least) & np.isfinite(scores))
    return candidates[np.argsort(-scores[candidates], kind="stable")[:n]]


def row_norms(matrix: Matrix) -> np.ndarray:
    """(V) The length of each row: the root of the sum of its squares."""
    if isinstance(matrix, np.ndarray):
        return np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return np.sqrt(_row_sums(matrix, np.square(matrix.data, dtype=float))).astype(matrix.dtype)


def unit_rows(matrix: Matrix) -> Matrix:
    """Every row scaled to length 1. A row of zeros stays as it is."""
    return scale_rows(matrix, ratio(1, row_norms(matrix)))


def ratio(top: Any, bottom: Any) -> np.ndarray:
    """top / bottom, and 0 where bottom is 0."""
    return top / np.where(bottom == 0, np.inf, bottom)


def dense(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def scale_rows(matrix: Matrix, factors: np.ndarray) -> Matrix:
    if isinstance(matrix, np.ndarray):
        return matrix * factors[:, None]
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def with_values(matrix: Matrix, values: np.ndarray) -> Matrix:
    """A sparse matrix with other values in the same cells."""
    return type(matrix)((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def _distances(matrix: Matrix, vector: np.ndarray) -> np.ndarray:
    """From differences, since |x|² - 2x·v + |v|² loses all precision for near rows."""
    if isinstance(matrix, np.ndarray):
        blocks = range(0, len(matrix), 4096)
        return np.concatenate([row_norms(matrix[i : i + 4096] - vector) for i in blocks])
    exact = vector.astype(float)
    at_cells = exact[matrix.indices]
    squares = _row_sums(matrix, (matrix.data - at_cells) ** 2 - at_cells**2) + exact @ exact
    return np.sqrt(np.maximum(squares, 0))


def _row_sums(matrix: Matrix, values: np.ndarray) -> np.ndarray:
    """(V) Given a value for each filled cell of a sparse matrix, add them up by row."""
    sums = np.zeros(matrix.shape[0])
    filled = np.diff(matrix.indptr) > 0
    sums[filled] = np.add.reduceat(values, matrix.indptr[:-1][filled], dtype=float)
    return sums
