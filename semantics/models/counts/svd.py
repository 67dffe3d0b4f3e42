"""Truncated singular value decomposition: matrix ≈ u · diag(s) · vt.

Small matrices are decomposed exactly. Large ones go by randomized subspace iteration (Halko,
Martinsson & Tropp 2011): random directions are multiplied by the matrix and its transpose in turn,
until they line up with the strongest singular vectors.
"""

from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from semantics import limits
from semantics._fast.compiled import in_threads, kernel
from semantics._fast.tiles import WIDTH, padded_zeros
from semantics.errors import InputError
from semantics.models.word2vec.fast_step import add_row, fetch_row
from semantics.progress import Progress, silent

_EXACT = 1e9  # the most work for an exact answer, as rows x columns x the lesser of the two
_SPARE = 10  # extra directions, at least; they speed up the last ones
_PRODUCTS = 9  # odd, to end on the side of the rows
_ROWS = 2_048  # in one piece of work. Fixed, so that the thread count cannot change the result.


def truncated_svd(
    matrix: Any, k: int, *, seed: int = 0, threads: int | None = None, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """u (rows x k), s (k, falling) and vt (k x columns) of a dense or sparse matrix.

    k is lowered to the matrix's shorter side. The largest entry of each column of u is positive.
    """
    rows, columns = matrix.shape
    k = min(k, rows, columns)
    progress(0, "Finding dimensions")
    with threadpool_limits(1, "blas"):  # its threads would fight ours, and those of other builds
        if rows * columns * min(rows, columns) <= _EXACT and rows * columns <= 10_000_000:
            dense = matrix.toarray() if sparse.issparse(matrix) else matrix
            u, s, vt = np.linalg.svd(np.asarray(dense, float), full_matrices=False)
        else:
            u, s, vt = _iterate(matrix, k, seed, threads, progress)
    u, s, vt = u[:, :k], s[:k], vt[:k]
    signs = np.where(u.max(axis=0) >= -u.min(axis=0) * (1 - 1e-9), 1, -1).astype(u.dtype)
    return u * signs, s, vt * signs[:, None]


def _iterate(
    matrix: Any, k: int, seed: int, threads: int | None, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    width = k + _SPARE + -(k + _SPARE) % WIDTH
    if matrix.shape[1] * width > 2 * limits.DENSE_CELLS:
        raise InputError(
            f"{matrix.shape[1]:,} contexts by {k:,} dimensions is over the limit of "
            f"{2 * limits.DENSE_CELLS:,} numbers. Use fewer dimensions, or longer documents."
        )
    if sparse.issparse(matrix):
        given = sparse.csr_array(matrix)
        values = given.data.astype(np.float32, copy=False)
        matrix = sparse.csr_array((values, given.indices, given.indptr), given.shape)
        sides = (matrix, matrix.T.tocsr())
    else:
        matrix = np.asarray(matrix, np.float32)
        sides = (matrix, matrix.T)

    left, right = (padded_zeros(length, width) for length in matrix.shape)
    np.random.default_rng(seed).random(dtype=np.float32, out=right)
    right -= 0.5
    for turn in range(_PRODUCTS):
        source, target = (left, right) if turn % 2 else (right, left)

        def report(done: float, turn: int = turn) -> None:
            progress((turn + done) / _PRODUCTS, "Finding dimensions")

        s, rotation = _multiply(sides[turn % 2], source, target, threads, report)
    return left, s, rotation.T.astype(np.float32) @ right.T


def _multiply(
    matrix: Any, source: np.ndarray, target: np.ndarray, threads: int | None, report: Any
) -> tuple[np.ndarray, np.ndarray]:
    """Decompose matrix · source as target · diag(s) · rotation.T, filling `target` in place."""

    def multiply(start: int) -> np.ndarray:
        report(0.7 * start / len(target))
        piece = target[start : start + _ROWS]
        if sparse.issparse(matrix):
            starts = matrix.indptr[start : start + _ROWS + 1]
            _sparse_product(starts, matrix.indices, matrix.data, source, piece)
        else:
            np.matmul(matrix[start : start + _ROWS], source, out=piece)
        precise = piece.astype(float)
        return precise.T @ precise

    def normalize(start: int) -> None:
        report(0.7 + 0.3 * start / len(target))
        target[start : start + _ROWS] = target[start : start + _ROWS] @ scaled

    pieces = range(0, len(target), _ROWS)
    squares, rotation = np.linalg.eigh(np.sum(in_threads(multiply, pieces, threads), axis=0))
    squares, rotation = squares[::-1], rotation[:, ::-1]
    s = np.sqrt(np.where(squares > 1e-12 * squares[0], squares, 0))  # the rest is rounding noise
    scaled = (rotation / np.where(s > 0, s, np.inf)).astype(np.float32)
    in_threads(normalize, pieces, threads)
    return s, rotation


@kernel
def _sparse_product(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, dense: np.ndarray, out: np.ndarray
) -> None:
    """out = sparse rows · dense"""
    for row in range(len(out)):
        out[row] = 0
        for cell in range(starts[row], starts[row + 1]):
            fetch_row(dense, columns[min(cell + 6, len(columns) - 1)])
            add_row(out, row, values[cell], dense, columns[cell])
