"""t-SNE (van der Maaten & Hinton 2008), with progress and cancel.

Each point attracts its nearest neighbors and repels all others. Up to a few thousand points,
adding up every repulsion with vector instructions is faster than a Barnes-Hut tree, and exact.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from scipy import sparse

from semantics._fast.compiled import cores, kernel
from semantics.progress import Progress, silent

_EARLY, _STEPS = 100, 400  # steps with exaggerated attraction, and in all


def tsne(
    vectors: np.ndarray, start: np.ndarray, perplexity: float = 30, progress: Progress = silent
) -> np.ndarray:
    """Move the points of `start` (n x 2 or n x 3) until they keep the neighbors in `vectors`."""
    n, dimensions = start.shape
    p = affinities(vectors, perplexity).astype(np.float32)
    y = np.zeros((3, n), np.float32)  # a flat map keeps its third coordinate at zero
    y[:dimensions] = start.T * 1e-4 / (start[:, 0].std() or 1)
    pull, push, velocity = np.zeros_like(y), np.zeros_like(y), np.zeros_like(y)
    gains, sums = np.ones_like(y), np.zeros(n)
    parts = list(pairwise(np.linspace(0, n, cores() + 1 if n > 1_500 else 2).astype(int)))

    def forces(span: tuple[int, int]) -> None:
        _forces(y, p.indptr, p.indices, p.data, span[0], span[1], pull, push, sums)

    with ThreadPoolExecutor(len(parts)) as pool:
        for step in range(_STEPS):
            if step % 10 == 0:
                progress(step / _STEPS, "Placing words")
            list((pool.map if len(parts) > 1 else map)(forces, parts))
            exaggeration = 12 if step < _EARLY else 1
            gradient = exaggeration * pull - push / float(sums.sum())
            gains = np.where(gradient * velocity < 0, gains + 0.2, gains * 0.8).clip(0.01)
            move = n / exaggeration * gains * gradient  # the rate of Belkina et al. 2019
            velocity = (0.8 * velocity - move).clip(-5, 5)
            y += velocity
    return y[:dimensions].T.astype(float)


def affinities(vectors: np.ndarray, perplexity: float) -> sparse.csr_array:
    """P: a Gaussian over each point's neighbors, as wide as the perplexity asks, made symmetric."""
    n = len(vectors)
    k = min(n - 1, int(3 * perplexity))
    squares = (vectors**2).sum(axis=1)
    near, distances = np.empty((n, k), np.int32), np.empty((n, k))
    for first in range(0, n, 256):
        rows = slice(first, first + 256)
        block = squares - 2 * vectors[rows] @ vectors.T  # distance², less a constant for each row
        np.fill_diagonal(block[:, rows], np.inf)
        near[rows] = np.argpartition(block, k - 1)[:, :k]
        distances[rows] = np.take_along_axis(block, near[rows], axis=1)
    distances -= distances.min(axis=1, keepdims=True)

    log_precision = np.zeros((n, 1))
    for halving in range(16):  # bisect until each row's entropy is log(perplexity)
        exponents = distances * np.exp(log_precision)
        p = np.exp(-exponents)
        total = p.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (p * exponents).sum(axis=1, keepdims=True) / total
        log_precision += np.where(entropy > np.log(perplexity), 10, -10) / 2**halving
    table = sparse.csr_array(((p / total).ravel(), near.ravel(), np.arange(n + 1) * k), (n, n))
    return (table + table.T) / (2 * n)


@kernel
def _forces(
    points: np.ndarray,
    starts: np.ndarray,
    near: np.ndarray,
    p: np.ndarray,
    first: int,
    last: int,
    pull: np.ndarray,
    push: np.ndarray,
    sums: np.ndarray,
) -> None:
    """With w = 1 / (1 + d²): pull = Σ p w d, push = Σ w² d and sums = Σ w, for each point."""
    x, y, z = points[0], points[1], points[2]
    zero, one = np.float32(0), np.float32(1)
    for i in range(first, last):
        xi, yi, zi = x[i], y[i], z[i]
        fx = fy = fz = total = zero
        for j in range(len(x)):
            dx, dy, dz = xi - x[j], yi - y[j], zi - z[j]
            w = one / (one + dx * dx + dy * dy + dz * dz)
            total += w
            fx, fy, fz = fx + w * w * dx, fy + w * w * dy, fz + w * w * dz
        push[0, i], push[1, i], push[2, i], sums[i] = fx, fy, fz, max(total - one, 1e-12)
        fx = fy = fz = zero
        for cell in range(starts[i], starts[i + 1]):
            other = np.uint32(near[cell])
            dx, dy, dz = xi - x[other], yi - y[other], zi - z[other]
            w = p[cell] / (one + dx * dx + dy * dy + dz * dz)
            fx, fy, fz = fx + w * dx, fy + w * dy, fz + w * dz
        pull[0, i], pull[1, i], pull[2, i] = fx, fy, fz
