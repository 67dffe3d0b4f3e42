"""Neighbors: the controls that its views share."""

import pandas as pd

from pages.ui import controls, selection, state
from semantics.analysis.words.examples import example_words
from semantics.measures import MEASURES
from semantics.space import Space

NAMES = MEASURES | {"euclidean": "Euclidean distance"}
_STALE = ("pair", "context")  # what was chosen for other words


def word_box(space: Space) -> str:
    example = state.cached(example_words, space)[0]
    if space.noun == "item":
        about = "Type a part of its label, and then choose among the items that have it."
        return selection.word_box(
            space, example, label="Item", clears=_STALE, width=420, help=about
        )
    return selection.word_box(space, example, label="Word or phrase", clears=_STALE)


def pair_boxes(space: Space) -> tuple[str, str]:
    word = word_box(space)
    near = space.neighbors(word, 1)["word"] if word in space else []
    other = next(iter(near), state.cached(example_words, space)[0])
    return word, controls.text("Compare with", other, "other", width=260, clears=_STALE)


def measure_box(space: Space) -> str:
    about = (
        "Cosine compares directions. The dot product and Euclidean distance also depend on length, "
        "and so on frequency. Jaccard and Dice measure overlap, and need vectors with no negative "
        "values, such as counts or PPMI."
    )
    options = {name: MEASURES[name] for name in space.measures}
    return controls.choice("Measure", options, "measure", help=about)


def as_shown(table: pd.DataFrame, code: str, measure: str) -> tuple[pd.DataFrame, str]:
    """The library's Euclidean similarity is minus the distance. The page shows the distance."""
    if measure != "euclidean":
        return table, code
    change, names = "similarity = abs(similarity)", {"similarity": "distance"}
    shown = table.assign(similarity=table["similarity"].abs()).rename(columns=names)
    return shown, f"{code}.eval({change!r}).rename(columns={names!r})"
