"""What pages say about an answer: how the input was read, and any ties."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui.text import listed, md
from semantics.analysis.words.similarity import places
from semantics.analysis.words.typed import differs
from semantics.measures import MEASURES
from semantics.space import Space


def explain(space: Space, *texts: str) -> None:
    """Refuse a text that has no vector, and say so if one does not stand for itself."""
    for text in dict.fromkeys(texts):
        space.vector(text)
        terms = space.terms(text)
        if len(terms) > 1:
            st.caption(f"“{md(text)}” is not one word here, so it is the mean of {listed(terms)}.")
        elif terms[0] in space and differs(text, word := space.words[space.row(terms[0])]):
            st.caption(f"“{md(text)}” is read as {md(word)}.")
        for term in terms:
            if term not in space:
                pieces = " ".join(f":gray-badge[{md(piece)}]" for piece, _ in space.pieces(term))
                st.markdown(f"**{md(term)}** is not in the vocabulary. It is made from {pieces}")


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
