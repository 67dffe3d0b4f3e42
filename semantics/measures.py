"""What the library adds to core/similarity.py: labels, checked matrices, and search in bulk."""

import copy
from typing import Any

import numpy as np

from semantics.core.similarity import Matrix
from semantics.errors import InputError
from semantics.progress import Progress, silent

BLOCK = 256  # rows that `nearest_rows` compares with all others at a time

MEASURES = {
    "cosine": "Cosine",
    "dot": "Dot product",
    "euclidean": "Euclidean",
    "jaccard": "Jaccard",
    "dice": "Dice",
}
ANALOGY_METHODS = {"3cosadd": "3CosAdd", "3cosmul": "3CosMul", "pairdirection": "Pair direction"}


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
    is_sparse = not isinstance(among, np.ndarray) and not isinstance(rows, np.ndarray)
    columns = among.T.tocsr() if is_sparse else among.T
    found, products = np.empty((len(skip), n), np.int64), np.empty((len(skip), n), rows.dtype)
    for start in range(0, len(skip) if n else 0, BLOCK):
        progress(start / len(skip), "Finding neighbors")
        block = slice(start, start + BLOCK)
        if is_sparse:
            from semantics._fast.products import product  # loads numba

            scores = np.empty((len(skip[block]), among.shape[0]), rows.dtype)
            product(rows, columns, scores, start)
        else:
            scores = rows[block] @ columns
        skipping = np.flatnonzero(skip[block] >= 0)
        scores[skipping, skip[block][skipping]] = -np.inf
        best = np.argpartition(scores, -n)[:, -n:]
        order = np.argsort(-np.take_along_axis(scores, best, 1))
        found[block] = np.take_along_axis(best, order, 1)
        products[block] = np.take_along_axis(scores, found[block], 1)
    return found, products
