"""A model's words as an atlas, and the cards that can be shown on it."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd

from pages.figures.atlas import Atlas, Card
from semantics.analysis.maps.layout import Layout
from semantics.analysis.maps.projection import EXACT_ROWS
from semantics.corpus.concordance import quotations
from semantics.errors import UnknownWordError
from semantics.space import Space

NEIGHBORS = "True neighbors, by cosine"


def atlas_of(space: Space, layout: Layout) -> Atlas:
    flat, heading = layout.projection, NEIGHBORS
    if len(layout.rows) > EXACT_ROWS:
        heading = "Neighbors by a quick search"
    elif len(layout.rows) < np.count_nonzero(space.norms) - len(space.hidden_rows()):
        heading = ""
    return Atlas(
        flat.points,
        layout.words,
        f"Map of {space.name}",
        flat.summary(space.noun),
        space.noun,
        groups=layout.regions,
        regions=True,
        counts=None if space.counts is None else space.counts[layout.rows],
        nearest=flat.nearest,
        cosines=flat.cosines,
        heading=heading,
    )


def word_card(space: Space, layout: Layout, text: str, function_words: bool | None = None) -> Card:
    """A word or phrase with its neighbors in the whole model, and its uses if the text is there."""
    rows = space.known_rows(text)
    points = [point for point in _points(layout, rows) if point >= 0]
    title = space.words[rows[0]] if text in space else text
    heading = NEIGHBORS if points else "It is not on this map. True neighbors:"
    near = _listed(space, layout, space.neighbors(text, function_words=function_words))
    return Card(title, heading, near, points, quotes=quotes(space, text))


def quotes(space: Space, text: str) -> list[list[str]]:
    if (corpus := space.text) is not None:
        with suppress(UnknownWordError):  # a model may know more words than its text has
            return quotations(corpus, text, 3).astype(str).to_numpy().tolist()
    return []


def analogy_card(space: Space, layout: Layout, a: str, b: str, c: str) -> Card:
    """Arrows from a to b, and from c to the best answer, which is found in the full space."""
    answers = _listed(space, layout, space.analogy(a, b, c, 5))
    start, end, other = (_points(layout, space.known_rows(text) or [-1])[0] for text in (a, b, c))
    arrows = [(start, end), (other, answers[0][1] if answers else -1)]
    drawn = [arrow for arrow in arrows if min(arrow) >= 0]
    heading = "Best answers in the full space. "
    heading += "A map bends the arrows." if drawn == arrows else "Some words are not on this map."
    return Card(f"{a} : {b} :: {c} : ?", heading, answers, arrows=drawn)


def _listed(space: Space, layout: Layout, ranked: pd.DataFrame) -> list[tuple[str, int, float]]:
    points = _points(layout, (space.index[word] for word in ranked["word"]))
    return list(zip(ranked["word"], points, ranked["similarity"], strict=True))


def _points(layout: Layout, rows: Iterable[int]) -> list[int]:
    """Where rows of the model are among the map's points, or -1."""
    return [int(next(iter(np.flatnonzero(layout.rows == row)), -1)) for row in rows]
