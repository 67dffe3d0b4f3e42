"""t-SNE (van der Maaten & Hinton 2008), for up to whole vocabularies.

Each point attracts its nearest neighbors and repels all others. One thing is added: at the end,
points that nearly touch stop attracting, so that labels fit. The thread count changes nothing.

Repulsion goes by Barnes and Hut's method (van der Maaten 2014): a distant group of points pushes
like one heavy point. The points of a leaf share one list of what pushes them, so the tree is walked
once a leaf, and the sums run on vector instructions.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from semantics._fast.compiled import cores, kernel
from semantics.progress import Progress, silent

_EARLY, _STEPS = 120, 400  # steps with exaggerated attraction, and in all
_LAST, _ROOM = 80, 0.15  # in the last steps, attraction fades at squared distances under this
_LEAF = 32  # points, at most
_ANGLE = 0.6  # a node counts as one point where its radius is under this share of its distance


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


class Tree:
    """Node 1 is all points, and node i has the halves 2i and 2i + 1, down to the leaves."""

    def __init__(self, n: int) -> None:
        self.edges = np.array([0, n])  # where each leaf starts and ends in `order`
        while np.diff(self.edges).max() > _LEAF:
            self.edges = np.sort(np.r_[self.edges, (self.edges[:-1] + self.edges[1:]) // 2])
        self.order, self.radius = np.arange(n), 0.0  # the leaves' least mean radius in this order
        self.points = np.zeros((3, n), np.float32)  # in that order
        self.nodes = np.zeros((2 * len(self.edges) - 2, 5), np.float32)  # x, y, z, count, radius
        # With w = 1 / (1 + d²) for every other point at offset d: Σ w² d and Σ w.
        self.push, self.sums = np.zeros((n, 3), np.float32), np.zeros(n)

    def follow(self, y: np.ndarray) -> None:
        """Take the points' new places. Leaves that have spread are slow, so then regroup."""
        leaves = self.nodes[len(self.edges) - 1 :]
        _measure(y, self.order, self.edges, self.points, self.nodes)
        if leaves[:, 4].mean() > 1.2 * self.radius + 0.01:
            self.order = KDTree(y, _LEAF).indices
            _measure(y, self.order, self.edges, self.points, self.nodes)
            self.radius = leaves[:, 4].mean()
        self.radius = min(self.radius, leaves[:, 4].mean())

    def repel(self, share: int, shares: int) -> None:
        """Fill one thread's share of `push` and `sums`."""
        leaves = np.arange(len(self.edges) - 1)
        mine = leaves[leaves // 8 % shares == share]
        _repel(self.points, self.order, self.edges, self.nodes, mine, self.push, self.sums)


@kernel
def _measure(
    y: np.ndarray, order: np.ndarray, edges: np.ndarray, points: np.ndarray, nodes: np.ndarray
) -> None:
    """Each node's center, count and radius."""
    for i in range(len(order)):
        points[0, i], points[1, i], points[2, i] = y[order[i], 0], y[order[i], 1], y[order[i], 2]
    leaves = len(edges) - 1
    for node in range(1, 2 * leaves):
        first, last = node, node + 1
        while first < leaves:
            first, last = 2 * first, 2 * last
        start, end = edges[first - leaves], edges[last - leaves]
        xs, ys, zs = points[0, start:end], points[1, start:end], points[2, start:end]
        x = y_ = z = spread = np.float32(0)
        for i in range(len(xs)):
            x, y_, z = x + xs[i], y_ + ys[i], z + zs[i]
        count = np.float32(len(xs))
        x, y_, z = x / count, y_ / count, z / count
        for i in range(len(xs)):
            dx, dy, dz = xs[i] - x, ys[i] - y_, zs[i] - z
            spread += dx * dx + dy * dy + dz * dz
        nodes[node, 0], nodes[node, 1], nodes[node, 2], nodes[node, 3] = x, y_, z, count
        nodes[node, 4] = np.sqrt(2 * spread / count)  # as of a disk


@kernel
def _repel(
    points: np.ndarray,
    order: np.ndarray,
    edges: np.ndarray,
    nodes: np.ndarray,
    mine: np.ndarray,
    push: np.ndarray,
    sums: np.ndarray,
) -> None:
    leaves, one = len(edges) - 1, np.float32(1)
    sources = np.zeros((4, len(order) + 32), np.float32)
    xs, ys, zs, weights = sources[0], sources[1], sources[2], sources[3]
    stack = np.empty(64, np.int64)
    for leaf in mine:
        own = leaves + leaf
        stack[0], depth, count = 1, 1, 0
        while depth:
            depth -= 1
            node = stack[depth]
            x, y, z = nodes[node, 0], nodes[node, 1], nodes[node, 2]
            apart = (x - nodes[own, 0]) ** 2 + (y - nodes[own, 1]) ** 2 + (z - nodes[own, 2]) ** 2
            if (nodes[node, 4] / _ANGLE + nodes[own, 4]) ** 2 < apart + 0.25:
                xs[count], ys[count], zs[count], weights[count] = x, y, z, nodes[node, 3]
                count += 1
            elif node < leaves:
                stack[depth], stack[depth + 1] = 2 * node, 2 * node + 1
                depth += 2
            else:
                start, end = edges[node - leaves], edges[node - leaves + 1]
                for j in range(np.uint32(start), np.uint32(end)):
                    at = np.uint32(count)
                    xs[at], ys[at], zs[at] = points[0, j], points[1, j], points[2, j]
                    weights[at] = 1
                    count += 1
        padded = (count + 31) // 32 * 32  # whole vectors are quicker than a remainder
        for j in range(count, padded):
            weights[j] = 0
        for i in range(edges[leaf], edges[leaf + 1]):
            x, y, z = points[0, i], points[1, i], points[2, i]
            fx = fy = fz = total = np.float32(0)
            for j in range(padded):
                dx, dy, dz = x - xs[j], y - ys[j], z - zs[j]
                w = one / (one + dx * dx + dy * dy + dz * dz)
                total += weights[j] * w
                w *= weights[j] * w
                fx, fy, fz = fx + w * dx, fy + w * dy, fz + w * dz
            row = order[i]
            push[row, 0], push[row, 1], push[row, 2] = fx, fy, fz
            sums[row] = max(total - one, 1e-12)  # less the point itself
