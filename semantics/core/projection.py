"""Principal component analysis: the flat view of vectors that keeps most of their spread.

Left out (see analysis/maps): t-SNE, which keeps neighbors together much better, sparse vectors, and
a measure of how much the map distorts.
"""

import numpy as np


def pca(vectors: np.ndarray, dimensions: int = 2) -> tuple[np.ndarray, np.ndarray]:
    """A point for each vector (V x dimensions), and the variance along each of the axes found."""
    axes, variances = principal_axes(vectors)
    # A point's coordinates are its dot products with the first axes, or 0 if they run out.
    points = np.zeros((len(vectors), dimensions))
    points[:, : len(axes)] = (vectors - vectors.mean(axis=0)) @ axes[:dimensions].T
    return points, variances


def principal_axes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The directions of most variance, as rows, and the variance along each."""
    # Move the middle of the cloud of points to the origin. The axes are then its singular vectors.
    centered = vectors - vectors.mean(axis=0)  # (V x d)
    if len(centered) > 10 * centered.shape[1]:  # the same axes, from a far smaller matrix (d x d)
        _, squares, axes = np.linalg.svd(centered.T @ centered)
    else:
        _, singular, axes = np.linalg.svd(centered, full_matrices=False)
        squares = singular**2

    # An axis may point either way. Choose the way that makes its largest entry positive.
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    return axes * signs[:, None], squares / len(vectors)
