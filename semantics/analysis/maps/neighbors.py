"""The true neighbors of every row of a large matrix, which a map tries to keep."""

import numpy as np
from threadpoolctl import threadpool_limits

from semantics._fast.compiled import in_threads
from semantics.measures import Matrix, nearest_rows, row_norms, unit_rows
from semantics.progress import Progress, silent

EXACT_ROWS = 40_000  # comparing all pairs of more rows would take minutes
_CELL = 250  # rows in a cell, on average
_REACH = 14_000  # rows that those of a cell are compared with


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
    if uneven := np.ptp(squares) > 1e-4 * squares.max():  # -|a - b|² / 2 is a·b - |b|² / 2 + const
        rows, among = (
            _with_column(matrix, np.ones_like(squares)),
            _with_column(matrix, -squares / 2),
        )
    near, products = np.zeros((n, k), np.int64), np.zeros((n, k))

    def search(numbered: tuple[int, tuple[np.ndarray, np.ndarray]]) -> None:
        number, (own, others) = numbered
        progress(number / len(parts), "Finding neighbors")
        searched = among if len(others) == n else among[others]
        found, products[own] = nearest_rows(rows[own], k, searched, skip=others.searchsorted(own))
        near[own] = others[found]

    with threadpool_limits(1, "blas"):  # its threads would fight ours
        if sketch is None:
            parts = [(own, np.arange(n)) for own in np.array_split(of, len(of) // 768 + 1)]
        else:
            parts = _cells(sketch)
        in_threads(search, enumerate(parts))
    distances = squares[of, None] * (1 if uneven else 2) - 2 * products[of]
    return near[of], distances.clip(0)


def _with_column(matrix: Matrix, column: np.ndarray) -> Matrix:
    from scipy import sparse

    if isinstance(matrix, np.ndarray):
        return np.column_stack([matrix, column])
    return sparse.hstack([matrix, sparse.csr_array(column[:, None])], "csr")


def _cells(sketch: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The rows of each k-means cell, with the rows that hold that cell among their nearest.

    This is an inverted file (Sivic & Zisserman 2003), in which a row is listed under many cells.
    """
    unit = unit_rows((sketch - sketch.mean(axis=0)).astype(np.float32))
    centers = unit[::_CELL]
    for _ in range(3):
        homes = nearest_rows(unit, 1, centers)[0][:, 0]
        centers = unit_rows(np.array([unit[homes == c].sum(axis=0) for c in np.unique(homes)]))
    scores = centers @ unit.T
    homes = scores.argmax(axis=0)
    scores -= scores.max(axis=0) / 2  # a row that is far from every center needs more listings
    parts = []
    for cell in np.unique(homes):
        own = np.flatnonzero(homes == cell)
        parts.append((own, np.union1d(own, np.argsort(-scores[cell])[:_REACH])))
    return parts
