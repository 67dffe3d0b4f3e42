"""Matrix products, several times quicker than SciPy's, and the randomized SVD on threads."""

from itertools import count
from typing import Any

import numpy as np
from scipy import sparse

from semantics._fast.compiled import WIDTH, in_threads, kernel, padded_zeros
from semantics._fast.steps import add_row, fetch_row
from semantics.core import svd
from semantics.progress import Progress, part

_ROWS = 2_048  # in one piece of work. Fixed, so that the thread count cannot change the result.


def product(left: Any, right: Any, out: np.ndarray, start: int = 0) -> None:
    """Fill `out` with the rows of left · right from `start` on.

    A sparse matrix is a CSR array. With one on the left, a dense `right` and `out` come from
    `padded_zeros`.
    """
    if not sparse.issparse(left):
        np.matmul(left[start : start + len(out)], right, out=out)
        return
    cells = left.indptr[start : start + len(out) + 1], left.indices, left.data
    if sparse.issparse(right):
        _times_sparse(*cells, right.indptr, right.indices, right.data, out)
    else:
        assert right.shape[1] == out.shape[1] and out.shape[1] % WIDTH == 0  # tiles check no bounds
        _times_dense(*cells, right, out)


def iterate(matrix: Any, k: int, seed: int, threads: int | None, progress: Progress) -> svd.Factors:
    """The core's `iterate` with compiled products, and k raised to a multiple of the tile width."""
    if sparse.issparse(matrix):
        given = sparse.csr_array(matrix)
        values = given.data.astype(np.float32, copy=False)
        matrix = sparse.csr_array((values, given.indices, given.indptr), given.shape)
        transpose = matrix.T.tocsr()
    else:
        matrix = np.asarray(matrix, np.float32)
        transpose = matrix.T
    left, right = (padded_zeros(length, k) for length in matrix.shape)
    turns, total = count(), 2 * svd.ROUNDS + 1

    def decompose(side: Any, directions: np.ndarray) -> svd.Factors:
        source, target = (right, left) if side is matrix else (left, right)
        if directions is not source:  # the random start
            source[:] = directions
        turn = next(turns)
        report = part(progress, turn / total, (turn + 1) / total)
        return target, *decompose_product(side, source, target, threads, report)

    return svd.iterate(matrix, transpose, right.shape[1], seed, decompose)


def decompose_product(
    matrix: Any, source: np.ndarray, target: np.ndarray, threads: int | None, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Decompose matrix · source as target · diag(s) · rotation, filling `target` in place.

    `source` and `target` come from `padded_zeros`.
    """

    def multiply(start: int) -> np.ndarray:
        progress(0.7 * start / len(target), "Finding dimensions")
        piece = target[start : start + _ROWS]
        product(matrix, source, piece, start)
        precise = piece.astype(float)
        return precise.T @ precise

    def normalize(start: int) -> None:
        progress(0.7 + 0.3 * start / len(target), "Finding dimensions")
        target[start : start + _ROWS] = target[start : start + _ROWS] @ scaled

    pieces = range(0, len(target), _ROWS)
    squares, rotation = np.linalg.eigh(np.sum(in_threads(multiply, pieces, threads), axis=0))
    squares, rotation = squares[::-1], rotation[:, ::-1]
    s = np.sqrt(np.where(squares > 1e-12 * squares[0], squares, 0))  # the rest is rounding noise
    scaled = (rotation / np.where(s > 0, s, np.inf)).astype(np.float32)
    in_threads(normalize, pieces, threads)
    return s, rotation.T.astype(np.float32)


@kernel
def _times_dense(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, dense: np.ndarray, out: np.ndarray
) -> None:
    """out = sparse rows · dense"""
    for row in range(len(out)):
        out[row] = 0
        for cell in range(starts[row], starts[row + 1]):
            fetch_row(dense, columns[min(cell + 6, len(columns) - 1)])
            add_row(out, row, values[cell], dense, columns[cell])


@kernel
def _times_sparse(
    left_starts: np.ndarray,
    inner: np.ndarray,
    factors: np.ndarray,
    right_starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    out: np.ndarray,
) -> None:
    for i in range(len(out)):
        row = out[i]
        row[:] = 0
        for cell in range(left_starts[i], left_starts[i + 1]):
            k, factor = inner[cell], factors[cell]
            # Unsigned positions spare the check for negative ones.
            for at in range(np.uint64(right_starts[k]), np.uint64(right_starts[k + 1])):
                row[np.uint32(columns[at])] += factor * values[at]
