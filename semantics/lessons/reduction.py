"""SVD of a small table, written X = W S C as in Landauer & Dumais 1997; and PCA in a plane."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.maps.projection import principal_axes
from semantics.errors import InputError
from semantics.lessons.association import weighted
from semantics.measures import top
from semantics.models.counts.svd import truncated_svd
from semantics.space import Space


class Decomposition(NamedTuple):
    x: pd.DataFrame  # the table, weighted
    w: pd.DataFrame  # words x dimensions
    s: pd.Series  # the singular values that are not zero
    c: pd.DataFrame  # dimensions x contexts

    def vectors(self, rank: int) -> pd.DataFrame:
        """The first columns of W S: a short vector for each word."""
        return (self.w * self.s).iloc[:, :rank]

    def rebuilt(self, rank: int) -> pd.DataFrame:
        """The nearest table to X, by least squares, that has this rank."""
        return (self.vectors(rank) @ self.c.iloc[:rank]).round(12)

    def error(self, rank: int) -> float:
        """The root of the summed squares of X - rebuilt."""
        return float(np.linalg.norm(self.x - self.rebuilt(rank)))

    def kept(self, rank: int) -> float:
        """The share of X's summed squares that the first dimensions hold."""
        return float((self.s.iloc[:rank] ** 2).sum() / (self.s**2).sum())

    def correlations(self, rank: int) -> pd.DataFrame:
        """Pearson's r between the rebuilt rows: NaN for a row whose cells are all equal."""
        return self.rebuilt(rank).round(9).T.corr()


def explain_svd(counts: pd.DataFrame, weighting: str = "counts") -> Decomposition:
    x = weighted(counts, weighting)
    w, s, c = truncated_svd(x.to_numpy(), min(x.shape))
    rank = int(np.count_nonzero(s > s[0] * 1e-9))
    names = [str(number + 1) for number in range(rank)]
    return Decomposition(
        x,
        pd.DataFrame(w[:, :rank], x.index, names),
        pd.Series(s[:rank], names),
        pd.DataFrame(c[:rank], names, x.columns),
    )


def frequent_vectors(space: Space, n: int = 3_000) -> pd.DataFrame:
    """A dense model's first n words, with a column for each dimension."""
    if space.is_sparse:
        raise InputError("This model is sparse. Use a dense one, such as SVD.")
    names = [str(number + 1) for number in range(space.vectors.shape[1])]
    return pd.DataFrame(space.vectors[:n], space.words[:n], names)


def ends(values: pd.Series, n: int) -> tuple[pd.Series, pd.Series]:
    """The n highest and the n lowest words on a dimension, both falling, and none in both."""
    high = top(values.to_numpy(), min(n, (len(values) + 1) // 2))
    low = top(-values.to_numpy(), len(high) + n)
    return values.iloc[high], values.iloc[low[~np.isin(low, high)][:n][::-1]]


class Rotation(NamedTuple):
    points: pd.DataFrame  # less their mean
    angle: float  # of the first principal axis, in degrees from the horizontal
    variances: np.ndarray  # along the two principal axes

    def turned(self, share: float = 1) -> pd.DataFrame:
        """The points after this share of the turn that lays the first axis flat."""
        cos, sin = np.cos(np.radians(share * self.angle)), np.sin(np.radians(share * self.angle))
        turn = np.array([[cos, -sin], [sin, cos]])
        return pd.DataFrame(self.points.to_numpy() @ turn, self.points.index, ["x", "y"])


def explain_pca(points: pd.DataFrame) -> Rotation:
    """`points` has two columns."""
    if points.shape[1] != 2 or len(points.drop_duplicates()) < 2:
        raise InputError("PCA needs two different columns, on which the points are not all alike.")
    axes, variances = principal_axes(points.to_numpy(float))
    angle = np.degrees(np.arctan2(axes[0, 1], axes[0, 0]))
    return Rotation(points - points.mean(), float((angle + 90) % 180 - 90), variances)


def cloud(correlation: float, size: int = 50) -> pd.DataFrame:
    """Random points whose two coordinates have about this correlation. Always the same draw."""
    x, noise = np.random.default_rng(3).standard_normal((2, size))
    y = correlation * x + np.sqrt(1 - correlation**2) * noise
    return pd.DataFrame({"x": x, "y": y}).round(2)
