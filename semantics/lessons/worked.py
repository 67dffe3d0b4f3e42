"""Worked examples on a small table: PPMI, cosines, SVD and PCA, with every step kept.

The SVD is written X = W S C, as in Landauer & Dumais 1997.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from semantics.core import ppmi as weighting
from semantics.core.ppmi import Table
from semantics.core.projection import principal_axes
from semantics.core.similarity import row_norms, similarities, top
from semantics.core.svd import truncated_svd
from semantics.errors import InputError
from semantics.lessons.tables import checked
from semantics.models.settings import ModelSettings
from semantics.space import Space

WEIGHTINGS: dict[str, Callable[[Table], Table]] = {
    "counts": Table.copy,
    "ppmi": weighting.ppmi,
    "tfidf": weighting.tfidf,
    "log-entropy": partial(weighting.tfidf, local_weight="log", global_weight="entropy"),
    "ttest": weighting.ttest,
}
_MOST_DECIMALS = 12


class Association(NamedTuple):
    counts: pd.DataFrame  # with k added
    joint: pd.DataFrame  # P(w, c)
    word: pd.Series  # P(w)
    context: pd.Series  # P(c), smoothed
    pmi: pd.DataFrame  # NaN for a context that never occurs, where it is 0 / 0
    ppmi: pd.DataFrame
    idf: pd.Series  # this and the rest are from the counts as given
    tfidf: pd.DataFrame
    ttest: pd.DataFrame


def weighted(counts: pd.DataFrame, name: str) -> pd.DataFrame:
    """The counts under one of WEIGHTINGS."""
    if name not in WEIGHTINGS:
        raise InputError(f"No weighting “{name}”. Use one of: {', '.join(WEIGHTINGS)}.")
    counts = checked(counts)
    values = WEIGHTINGS[name](Table(counts.to_numpy())).toarray()
    if np.abs(values).max() < 1e-12:
        raise InputError(
            "This weighting turns every cell to zero, since no word favors any context. "
            "Choose another weighting, or change the counts."
        )
    return pd.DataFrame(values, counts.index, counts.columns)


def explain_ppmi(counts: pd.DataFrame, *, smoothing: float = 1, add_k: float = 0) -> Association:
    """`counts` has a row for each word and a column for each context."""
    ModelSettings(smoothing=smoothing, add_k=add_k)  # refuses values out of range
    counts = checked(counts)
    table = Table(counts.to_numpy())
    p = weighting.probabilities(table, smoothing, add_k)
    pmi = weighting.pmi(weighting.every_cell(table), smoothing=smoothing, add_k=add_k)

    def named(values: Table) -> pd.DataFrame:
        return pd.DataFrame(values.toarray(), counts.index, counts.columns)

    return Association(
        counts=counts + add_k,
        joint=named(p.joint),
        word=pd.Series(p.word, counts.index),
        context=pd.Series(p.context, counts.columns),
        pmi=named(pmi).where(np.broadcast_to(p.context > 0, counts.shape)),
        ppmi=named(weighting.ppmi(table, smoothing=smoothing, add_k=add_k)),
        idf=pd.Series(weighting.idf(table), counts.index),
        tfidf=named(weighting.tfidf(table)),
        ttest=named(weighting.ttest(table)),
    )


def rare_bias(plain: Association, smoothed: Association) -> pd.DataFrame:
    """For each context that occurs, rarest first: its count, and its top PPMI before and after."""
    table = pd.DataFrame(
        {"count": plain.counts.sum(), "before": plain.ppmi.max(), "after": smoothed.ppmi.max()}
    )
    return table[table["count"] > 0].sort_values("count", kind="stable")


class Angles(NamedTuple):
    length: pd.Series
    dot: pd.DataFrame  # this and the rest have a row and a column for each word
    cosine: pd.DataFrame  # 0 for a row of zeros, which has no direction
    degrees: pd.DataFrame
    distance: pd.DataFrame


def explain_cosine(vectors: pd.DataFrame) -> Angles:
    """Every row of `vectors` against every other."""
    matrix = vectors.to_numpy(float)
    lengths = row_norms(matrix)

    def pairs(measure: str) -> pd.DataFrame:
        values = [similarities(matrix, lengths, row, measure) for row in matrix]
        return pd.DataFrame(values, vectors.index, vectors.index)

    cosine = pairs("cosine")
    return Angles(
        pd.Series(lengths, vectors.index),
        pairs("dot"),
        cosine,
        np.degrees(np.arccos(cosine)),
        pairs("euclidean").abs(),
    )


def cosine_decimals(a: np.ndarray, b: np.ndarray) -> tuple[int, int]:
    """The decimals to show of the cells, and of the dot product and lengths, in a worked cosine.

    With these, each step follows from the numbers shown before it, up to a cosine of 3 decimals.
    """

    def parts(a: np.ndarray, b: np.ndarray) -> tuple[float, float, float]:
        return float(a @ b), float(np.linalg.norm(a)), float(np.linalg.norm(b))

    of_parts = decimals_for(lambda dot, first, second: dot / (first * second), parts(a, b), 3)
    return decimals_for(parts, (a, b), of_parts), of_parts


def more_frequent(counts: pd.DataFrame, word: str, times: float) -> pd.DataFrame:
    """The counts if `word` occurred `times` as often, in the same kinds of context."""
    return counts.mul(np.where(counts.index == word, times, 1), axis=0)


def best_plane(counts: pd.DataFrame, first: str, second: str) -> tuple[str, str]:
    """Two columns on which both words show: the largest of each, in the table's order."""
    x = counts.loc[first].idxmax()
    y = counts.loc[second].drop(x).idxmax()
    return (x, y) if counts.columns.get_loc(x) < counts.columns.get_loc(y) else (y, x)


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


def decimals_for(formula: Callable[..., Any], operands: Any, result: int, least: int = 2) -> int:
    """The fewest decimals of the operands that give the formula's value to `result` decimals."""
    operands = np.asarray(operands, float)
    with np.errstate(all="ignore"):  # an operand may round to zero
        exact = np.round(formula(*operands), result)
        for decimals in range(least, _MOST_DECIMALS):
            if np.array_equal(np.round(formula(*operands.round(decimals)), result), exact):
                return decimals
    return _MOST_DECIMALS
