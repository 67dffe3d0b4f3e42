"""What pages say about an answer: how the input was read, and any ties."""

import numpy as np
import pandas as pd

from semantics.analysis.words.similarity import places
from semantics.measures import MEASURES
from semantics.space import Space


def place(space: Space, word: str, scores: np.ndarray, exclude: list[int]) -> str:
    """A word's rank, as "3" or "3 to 5 (a tie)". Empty if it takes no part."""
    found = places(space, word, scores, exclude)
    if len(found) > 1:
        return f"{found[0]:,} to {found[-1]:,} (a tie)"
    return f"{found[0]:,}" if found else ""


def name(measure: str) -> str:
    return "Euclidean distance" if measure == "euclidean" else MEASURES[measure]


def as_shown(table: pd.DataFrame, code: str, measure: str) -> tuple[pd.DataFrame, str]:
    """The library's Euclidean similarity is minus the distance. Pages show the distance."""
    if measure != "euclidean":
        return table, code
    change, names = "similarity = abs(similarity)", {"similarity": "distance"}
    shown = table.assign(similarity=table["similarity"].abs()).rename(columns=names)
    return shown, f"{code}.eval({change!r}).rename(columns={names!r})"
