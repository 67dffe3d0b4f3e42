"""The true neighbors of every row of a large matrix, which a map tries to keep."""

from itertools import count
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from semantics._fast.compiled import in_threads
from semantics.measures import BLOCK, Matrix, nearest_rows, row_norms, unit_rows
from semantics.progress import Progress, silent

_CELL = 250  # rows in a cell, on average
_REACH = 20_000  # rows that those of a cell are compared with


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
    near, products, blocks = np.zeros((n, k), np.int64), np.zeros((n, k)), count()

    def report(done: float, step: str, /, **live: Any) -> None:
        progress(next(blocks) / (len(of) / BLOCK + len(parts)), step)

    def search(part: tuple[np.ndarray, np.ndarray]) -> None:
        own, others = part
        searched, skip = among if len(others) == n else among[others], others.searchsorted(own)
        found, products[own] = nearest_rows(rows[own], k, searched, skip=skip, progress=report)
        near[own] = others[found]

    with threadpool_limits(1, "blas"):  # its threads would fight ours
        shares = [(own, np.arange(n)) for own in np.array_split(of, min(len(of) // BLOCK + 1, 8))]
        in_threads(search, parts := shares if sketch is None else _cells(sketch))
    distances = squares[of, None] * (1 if uneven else 2) - 2 * products[of]
    return near[of], distances.clip(0)


def _with_column(matrix: Matrix, column: np.ndarray) -> Matrix:
    if isinstance(matrix, np.ndarray):
        return np.column_stack([matrix, column])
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
