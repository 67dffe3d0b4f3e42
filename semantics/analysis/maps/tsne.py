"""t-SNE (van der Maaten & Hinton 2008), for up to whole vocabularies.

Each point attracts its nearest neighbors and repels all others. One thing is added: at the end,
points that nearly touch stop attracting, so that labels fit.

A small map adds up every pair, which takes less time than loading compiled code. A large one gets
its forces from barnes_hut.py.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy import sparse

from semantics._fast.compiled import cores
from semantics.progress import Progress, silent

EXACT_POINTS = 1_500  # the most in a small map
_EARLY, _STEPS = 120, 400  # steps with exaggerated attraction, and in all
_LAST, _ROOM = 80, 0.15  # in the last steps, attraction fades at squared distances under this
_BLOCK = 128  # points whose pairs fit in the processor's cache


def tsne(p: sparse.csr_array, start: np.ndarray, progress: Progress = silent) -> np.ndarray:
    """Move the points of `start` (n x 2 or n x 3) until near pairs are those with a high `p`."""
    n, dimensions = start.shape
    y = np.zeros((n, 3), np.float32)  # a flat map keeps its third coordinate at zero
    y[:, :dimensions] = start * 1e-4 / (start[:, 0].std() or 1)
    velocity, gains = np.zeros_like(y), np.ones_like(y)
    with ThreadPoolExecutor(cores()) as pool:
        if n > EXACT_POINTS:
            from semantics.analysis.maps.barnes_hut import tree_forces  # loads numba

            forces = tree_forces(p, pool)
        else:
            forces = partial(exact_forces, p)
        for step in range(_STEPS):
            if step % 10 == 0:
                progress(step / _STEPS, "Placing points")
            pull, push = forces(y, _ROOM if step >= _STEPS - _LAST else 1e-20)
            exaggeration = max(12 ** (1 - step / _EARLY), 1)
            gradient = exaggeration * pull - push
            steady = np.float32(0.2) * (gradient * velocity < 0)  # then add 0.2, or else lose 20%
            gains = np.maximum(gains * (0.8 + steady) + steady, 0.01)
            move = n / exaggeration * gains * gradient  # the rate of Belkina et al. 2019
            velocity = (0.8 * velocity - move).clip(-5, 5)
            y += velocity
    return y[:, :dimensions].astype(float)


def exact_forces(p: sparse.csr_array, y: np.ndarray, room: float) -> tuple[np.ndarray, np.ndarray]:
    """Each point's pull, Σ p w d, and push, Σ w² d / Z.

    Here d is its offset from another point, w = 1 / (1 + d²), and Z is the sum of w over all pairs.
    The pull fades where d² is under `room`.
    """
    d = np.repeat(y.T, np.diff(p.indptr), axis=1) - y.T.take(p.indices, axis=1)
    squares = np.einsum("ij,ij->j", d, d)
    d *= p.data * squares / ((1 + squares) * (room + squares))
    pull = np.add.reduceat(d, p.indptr[:-1], axis=1).T

    # 1 + |a - b|² = (1 + |a|²) + |b|² - 2 a·b, which is one matrix product for all pairs.
    ones, lengths = np.ones(len(y), y.dtype), np.einsum("ij,ij->i", y, y)
    left, right = np.column_stack([-2 * y, 1 + lengths, ones]), np.vstack([y.T, ones, lengths])
    weighed, sums, z = np.column_stack([y, ones]), np.zeros((len(y), 4), y.dtype), 0.0
    for start in range(0, len(y), _BLOCK):  # each block with itself and with the later points
        end = min(start + _BLOCK, len(y))
        w = left[start:end] @ right[:, start:]
        np.divide(1, w, out=w)
        np.fill_diagonal(w, 0)
        totals = ones[start:end] @ w
        z += float(totals.sum() + totals[end - start :].sum())
        w *= w
        sums[start:end] += w @ weighed[start:]
        sums[end:] += w[:, end - start :].T @ weighed[start:end]
    return pull, (y * sums[:, 3:] - sums[:, :3]) / z


def affinities(near: np.ndarray, squares: np.ndarray, perplexity: float) -> sparse.csr_array:
    """P: a Gaussian over each point's neighbors, as wide as the perplexity asks, made symmetric.

    `near` holds each point's neighbors, and `squares` its squared distances from them.
    """
    n, k = near.shape
    squares = (squares - squares.min(axis=1, keepdims=True)).astype(np.float32)
    squares /= squares.mean() or 1
    log_precision = np.zeros((n, 1), np.float32)
    for halving in range(12):  # bisect until each row's entropy is log(perplexity)
        exponents = np.minimum(squares * np.exp(log_precision), 40)
        p = np.exp(-exponents)
        total = p.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (p * exponents).sum(axis=1, keepdims=True) / total
        log_precision += np.where(entropy > np.log(perplexity), 4, -4) / 2**halving
    table = sparse.csr_array(((p / total).ravel(), near.ravel(), np.arange(n + 1) * k), (n, n))
    return ((table + table.T) / (2 * n)).astype(np.float32)
