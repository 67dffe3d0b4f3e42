"""Truncated singular value decomposition: matrix ≈ u · diag(s) · vt.

Small matrices are decomposed exactly. Large ones go by randomized subspace iteration (Halko,
Martinsson & Tropp 2011): random directions are multiplied by the matrix and its transpose in turn,
until they line up with the strongest singular vectors.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.measures import Matrix, dense
from semantics.progress import Progress, part, silent

Factors = tuple[np.ndarray, np.ndarray, np.ndarray]

_EXACT = 1e9  # the most work for an exact answer, as rows x columns x the lesser of the two
_SPARE = 10  # extra directions, at least; they speed up the last ones
_PRODUCTS = 9  # odd, to end on the side of the rows


def truncated_svd(
    matrix: Matrix,
    k: int,
    *,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
    limits: Limits = DEFAULT,
) -> Factors:
    """u (rows x k), s (k, falling) and vt (k x columns) of a dense or sparse matrix.

    k is lowered to the matrix's shorter side. The largest entry of each column of u is positive.
    """
    rows, columns = matrix.shape
    k = min(k, rows, columns)
    if columns * k > 2 * limits.dense_cells:
        raise InputError(
            f"{columns:,} contexts by {k:,} dimensions is over the limit of "
            f"{2 * limits.dense_cells:,} numbers. Use fewer dimensions, or longer documents."
        )
    progress(0, "Finding dimensions")
    with threadpool_limits(1, "blas"):  # its threads would fight ours, and those of other builds
        if rows * columns * min(rows, columns) <= _EXACT and rows * columns <= 10_000_000:
            u, s, vt = np.linalg.svd(dense(matrix).astype(float), full_matrices=False)
        else:
            u, s, vt = _iterate(matrix, k + _SPARE, seed, threads, progress)
    u, s, vt = u[:, :k], s[:k], vt[:k]
    signs = np.where(u.max(axis=0) >= -u.min(axis=0) * (1 - 1e-9), 1, -1).astype(u.dtype)
    return u * signs, s, vt * signs[:, None]


def _iterate(matrix: Matrix, k: int, seed: int, threads: int | None, progress: Progress) -> Factors:
    """Each turn sets one side's directions to those of matrix · (the other side's directions).

    In plain NumPy, a turn is: target, s, rotation = np.linalg.svd(side @ source, False).
    """
    from semantics._fast.products import both_sides, decompose_product  # these load numba
    from semantics._fast.tiles import padded_zeros

    sides = both_sides(matrix)  # the matrix and its transpose
    left, right = (padded_zeros(length, k) for length in matrix.shape)
    np.random.default_rng(seed).random(dtype=np.float32, out=right)
    right -= 0.5
    for turn in range(_PRODUCTS):
        source, target = (left, right) if turn % 2 else (right, left)
        report = part(progress, turn / _PRODUCTS, (turn + 1) / _PRODUCTS)
        s, rotation = decompose_product(sides[turn % 2], source, target, threads, report)
    return left, s, rotation @ right.T
