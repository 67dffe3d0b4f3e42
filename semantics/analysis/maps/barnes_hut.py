"""The forces of t-SNE for many points, compiled. The thread count changes nothing.

Repulsion goes by Barnes and Hut's method (van der Maaten 2014): a distant group of points pushes
like one heavy point. The points of a leaf share one list of what pushes them, so the tree is walked
once a leaf, and the sums run on vector instructions.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from semantics._fast.compiled import cores, kernel

_LEAF = 32  # points, at most
_ANGLE = 0.6  # a node counts as one point where its radius is under this share of its distance


def tree_forces(
    p: sparse.csr_array, pool: ThreadPoolExecutor
) -> Callable[[np.ndarray, float], tuple[np.ndarray, np.ndarray]]:
    """A function that gives what `tsne.exact_forces` does, with the push approximated."""
    n = p.shape[0]
    tree, threads, pull = Tree(n), cores() if n > 1_500 else 1, np.zeros((n, 3), np.float32)
    starts, near = p.indptr.astype(np.uint32), p.indices.astype(np.uint32)

    def forces(y: np.ndarray, room: float) -> tuple[np.ndarray, np.ndarray]:
        def work(share: int) -> None:
            first, last = n * share // threads, n * (share + 1) // threads
            _attract(y, starts, near, p.data, np.float32(room), first, last, pull)
            tree.repel(share, threads)

        tree.follow(y)
        list((pool.map if threads > 1 else map)(work, range(threads)))
        return pull, tree.push / float(tree.sums.sum())

    return forces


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
