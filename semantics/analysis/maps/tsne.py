"""t-SNE (van der Maaten & Hinton 2008), for up to whole vocabularies.

Each point attracts its nearest neighbors and repels all others. `repulsion.py` adds up the
repulsions without visiting every pair. The result does not depend on the number of threads.
One thing is added: at the end, points that all but touch stop attracting, so that labels fit.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from semantics._fast.compiled import cores, kernel
from semantics.analysis.maps.repulsion import Tree
from semantics.progress import Progress, silent

_EARLY, _STEPS = 120, 400  # steps with exaggerated attraction, and in all
_LAST, _ROOM = 80, 0.15  # in the last steps, attraction fades at squared distances under this


def tsne(p: sparse.csr_array, start: np.ndarray, progress: Progress = silent) -> np.ndarray:
    """Move the points of `start` (n x 2 or n x 3) until near pairs are those with a high `p`."""
    n, dimensions = start.shape
    y = np.zeros((n, 3), np.float32)  # a flat map keeps its third coordinate at zero
    y[:, :dimensions] = start * 1e-4 / (start[:, 0].std() or 1)
    pull, velocity, gains = np.zeros_like(y), np.zeros_like(y), np.ones_like(y)
    tree, threads = Tree(n), cores() if n > 1_500 else 1
    starts, near = p.indptr.astype(np.uint32), p.indices.astype(np.uint32)

    def forces(share: int, room: float) -> None:
        first, last = n * share // threads, n * (share + 1) // threads
        _attract(y, starts, near, p.data, np.float32(room), first, last, pull)
        tree.repel(share, threads)

    with ThreadPoolExecutor(threads) as pool:
        for step in range(_STEPS):
            if step % 10 == 0:
                progress(step / _STEPS, "Placing points")
            tree.follow(y)
            rooms = [_ROOM if step >= _STEPS - _LAST else 1e-20] * threads
            list((pool.map if threads > 1 else map)(forces, range(threads), rooms))
            exaggeration = max(12 ** (1 - step / _EARLY), 1)
            gradient = exaggeration * pull - tree.push / float(tree.sums.sum())
            steady = np.float32(0.2) * (gradient * velocity < 0)  # then add 0.2, or else lose 20%
            gains = np.maximum(gains * (0.8 + steady) + steady, 0.01)
            move = n / exaggeration * gains * gradient  # the rate of Belkina et al. 2019
            velocity = (0.8 * velocity - move).clip(-5, 5)
            y += velocity
    return y[:, :dimensions].astype(float)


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


@kernel
def _attract(
    y: np.ndarray,
    starts: np.ndarray,
    near: np.ndarray,
    p: np.ndarray,
    room: np.float32,
    first: int,
    last: int,
    pull: np.ndarray,
) -> None:
    """pull = Σ p d / (1 + d²) over each point's neighbors, at offsets d."""
    for i in range(first, last):
        fx = fy = fz = np.float32(0)
        for cell in range(starts[i], starts[i + 1]):
            j = near[cell]
            dx, dy, dz = y[i, 0] - y[j, 0], y[i, 1] - y[j, 1], y[i, 2] - y[j, 2]
            square = dx * dx + dy * dy + dz * dz
            w = p[cell] * square / ((np.float32(1) + square) * (room + square))
            fx, fy, fz = fx + w * dx, fy + w * dy, fz + w * dz
        pull[i, 0], pull[i, 1], pull[i, 2] = fx, fy, fz
