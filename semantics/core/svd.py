"""Truncated singular value decomposition: matrix (V x C) ≈ u (V x k) · diag(s) · vt (k x C).

This is the best copy of a table that has only k dimensions. Words with similar rows get similar
rows of u, even where they share no context exactly (Deerwester et al. 1990).

Small matrices are decomposed exactly. Large ones go by randomized subspace iteration (Halko,
Martinsson & Tropp 2011): random directions are multiplied by the matrix and its transpose in turn,
until they line up with the strongest singular vectors.

Left out (see models/counts.py): favoring frequent words, dropping the top dimensions, and threads
(`decompose_product` has a compiled twin in _fast/products.py).
"""

from collections.abc import Callable

import numpy as np

from semantics.core.similarity import Matrix, dense

Factors = tuple[np.ndarray, np.ndarray, np.ndarray]  # u, s and vt

SPARE = 10  # extra directions, which help the last of the wanted ones to settle
ROUNDS = 4  # of two products each, after the first product


def svd_vectors(table: Matrix, k: int, exponent: float = 0.5, seed: int = 0) -> np.ndarray:
    """(V x k) The rows of u, with each dimension weighted by a power of its singular value."""
    u, s, _ = truncated_svd(table, k, seed)
    return u * s**exponent


def truncated_svd(matrix: Matrix, k: int, seed: int = 0) -> Factors:
    """The k strongest dimensions of a dense or sparse matrix, or all that it has."""
    if is_small(matrix):
        u, s, vt = np.linalg.svd(dense(matrix).astype(float), full_matrices=False)
    else:
        u, s, vt = iterate(matrix, matrix.T, k + SPARE, seed)
    return strongest(u, s, vt, k)


def is_small(matrix: Matrix) -> bool:
    """Whether the exact decomposition takes only a moment, and little memory."""
    rows, columns = matrix.shape
    return rows * columns * min(rows, columns) <= 1e9 and rows * columns <= 1e7


def decompose_product(matrix: Matrix, directions: np.ndarray) -> Factors:
    """The exact SVD of matrix · directions, which is cheap because it has only k columns."""
    return np.linalg.svd(matrix @ directions, full_matrices=False)


def iterate(
    matrix: Matrix,
    transpose: Matrix,
    k: int,
    seed: int = 0,
    decompose: Callable[[Matrix, np.ndarray], Factors] = decompose_product,
) -> Factors:
    """The k strongest dimensions, approximately."""
    # Start from k random directions among the contexts.
    right = np.random.default_rng(seed).random((matrix.shape[1], k), np.float32) - 0.5  # (C x k)
    left, s, rotation = decompose(matrix, right)  # (V x k), (k) and (k x k)

    # Each product stretches the strong directions more than the weak ones. Decomposing it sets
    # the directions at right angles again, or they would all become the strongest one.
    for _ in range(ROUNDS):
        right, _, _ = decompose(transpose, left)
        left, s, rotation = decompose(matrix, right)

    # Now matrix · right = left · diag(s) · rotation. Move `right` to the other side.
    return left, s, rotation @ right.T


def strongest(u: np.ndarray, s: np.ndarray, vt: np.ndarray, k: int) -> Factors:
    """The first k dimensions. Signs are arbitrary, so each largest entry is made positive."""
    u, s, vt = u[:, :k], s[:k], vt[:k]
    signs = np.where(u.max(axis=0) >= -u.min(axis=0) * (1 - 1e-9), 1, -1).astype(u.dtype)
    return u * signs, s, vt * signs[:, None]
