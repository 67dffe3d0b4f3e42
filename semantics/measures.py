"""How alike vectors are, for dense and sparse matrices alike.

Jaccard and Dice are the weighted forms (Grefenstette 1994; Curran 2003). The analogy scores are
those compared by Levy & Goldberg 2014.
"""

import copy
import operator
from typing import Any

import numpy as np

from semantics.errors import InputError
from semantics.progress import Progress, silent

Matrix = Any  # a NumPy array or a SciPy CSR array, with a row for each word
BLOCK = 256  # rows that `nearest_rows` compares with all others at a time

MEASURES = {
    "cosine": "Cosine",
    "dot": "Dot product",
    "euclidean": "Euclidean",
    "jaccard": "Jaccard",
    "dice": "Dice",
}
ANALOGY_METHODS = {"3cosadd": "3CosAdd", "3cosmul": "3CosMul", "pairdirection": "Pair direction"}


def dense(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def as_matrix(table: Any) -> Matrix:
    """Any table of numbers as a Matrix of floats. One that is so already is not copied."""
    if hasattr(table, "tocsr"):
        from scipy.sparse import csr_array

        table = table if isinstance(table, csr_array) else csr_array(table)
    else:
        table = np.asarray(table)
    if table.ndim != 2 or table.dtype.kind not in "biuf":
        raise InputError("The vectors must be a table of numbers, with a row for each word.")
    return table.astype(np.result_type(table.dtype, np.float32), copy=False)


def read_only(matrix: Matrix) -> Matrix:
    """A view that cannot be changed in place. The matrix itself stays writable."""
    if isinstance(matrix, np.ndarray):
        return _read_only_view(matrix)
    if not matrix.has_canonical_format:  # SciPy sorts cells when it needs to, and soon it cannot
        matrix = matrix if matrix.data.flags.writeable else matrix.copy()
        matrix.sum_duplicates()
    if matrix.data.flags.writeable:
        matrix = copy.copy(matrix)  # shares its arrays
        matrix.data = _read_only_view(matrix.data)
    return matrix


def _read_only_view(array: np.ndarray) -> np.ndarray:
    if array.flags.writeable:
        array = array.view()
        array.flags.writeable = False
    return array


def ratio(top: Any, bottom: Any) -> np.ndarray:
    """top / bottom, and 0 where bottom is 0."""
    return top / np.where(bottom == 0, np.inf, bottom)


def row_norms(matrix: Matrix) -> np.ndarray:
    if isinstance(matrix, np.ndarray):
        return np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return np.sqrt(_row_sums(matrix, np.square(matrix.data, dtype=float))).astype(matrix.dtype)


def unit_rows(matrix: Matrix) -> Matrix:
    """Every row scaled to length 1. A row of zeros stays as it is."""
    return scale_rows(matrix, ratio(1, row_norms(matrix)))


def scale_rows(matrix: Matrix, factors: np.ndarray) -> Matrix:
    if isinstance(matrix, np.ndarray):
        return matrix * factors[:, None]
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def with_values(matrix: Matrix, values: np.ndarray) -> Matrix:
    """A sparse matrix with other values in the same cells."""
    return type(matrix)((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def similarities(matrix: Matrix, norms: np.ndarray, vector: np.ndarray, measure: str) -> np.ndarray:
    """Every row against one vector. Higher is nearer, so "euclidean" is minus the distance."""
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


def nearest_rows(
    rows: Matrix,
    n: int,
    among: Matrix | None = None,
    *,
    skip: np.ndarray | None = None,
    progress: Progress = silent,
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the n rows of `among` with the highest dot product, best first, and those
    products. For cosines, pass rows of length 1.

    Row i never finds row skip[i] of `among`; -1 skips nothing. Without `among`, the rows search
    each other and skip themselves. With too few to choose from, there are fewer than n columns.
    """
    if among is None:
        among, skip = rows, np.arange(rows.shape[0])
    skip = np.full(rows.shape[0], -1) if skip is None else np.asarray(skip)
    n = max(min(n, among.shape[0] - int((skip >= 0).any())), 0)
    columns, multiply = among.T, operator.matmul
    if not isinstance(among, np.ndarray) and not isinstance(rows, np.ndarray):
        from semantics._fast.sparse import dense_product

        columns, multiply = columns.tocsr(), dense_product
    found, products = np.empty((len(skip), n), np.int64), np.empty((len(skip), n), rows.dtype)
    for start in range(0, len(skip) if n else 0, BLOCK):
        progress(start / len(skip), "Finding neighbors")
        block = slice(start, start + BLOCK)
        scores = multiply(rows[block], columns)
        skipping = np.flatnonzero(skip[block] >= 0)
        scores[skipping, skip[block][skipping]] = -np.inf
        best = np.argpartition(scores, -n)[:, -n:]
        order = np.argsort(-np.take_along_axis(scores, best, 1))
        found[block] = np.take_along_axis(best, order, 1)
        products[block] = np.take_along_axis(scores, found[block], 1)
    return found, products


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
    sums = np.zeros(matrix.shape[0])
    filled = np.diff(matrix.indptr) > 0
    sums[filled] = np.add.reduceat(values, matrix.indptr[:-1][filled], dtype=float)
    return sums
