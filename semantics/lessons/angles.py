"""Lengths, dot products and angles between the rows of a small table."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.lessons.rounding import decimals_for
from semantics.measures import row_norms, similarities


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
