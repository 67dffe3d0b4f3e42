"""Map: words along axes that run from one word to another."""

import streamlit as st

from pages.figures.map import axes_map
from pages.ui import controls, output, widgets
from pages.ui.query import explain, words_in
from pages.ui.text import md
from semantics.analysis.maps.projection import unit_vectors, word_axes
from semantics.analysis.words import examples
from semantics.errors import InputError
from semantics.measures import dense
from semantics.space import Space
from server import snippets


def example_ends(space: Space) -> list[str]:
    """Four words, of which no two point the same way if the vocabulary has such."""
    usual = ["man", "woman", "poor", "rich"]
    known = usual if all(word in space for word in usual) else []
    words = known + examples.example_words(space, 30, usual[:2])
    unit = unit_vectors(space, words)[0]
    cosines = dense(unit @ unit.T)
    apart = [word for i, word in enumerate(words) if not (cosines[i, :i] > 0.9999).any()]
    return (apart * 4)[:4]


def show(space: Space) -> None:
    ends = example_ends(space)
    listed = [word for word in examples.OCCUPATIONS.split() if word in space]
    listed = listed if len(listed) > 5 else examples.top_words(space, 16)

    with widgets.row():
        left = controls.text("Across, from", ends[0], "left", width=150)
        right = controls.text("to", ends[1], "right", width=150)
        about = "Clear this to rank the words along one axis."
        low = controls.text("Upward, from", ends[2], "low", width=150, help=about)
        high = controls.text("up to", ends[3], "high", width=150)
    words = words_in(space, controls.text("Words to place", ", ".join(listed), "words"))
    if not words:
        raise InputError("List at least one word that the model knows.")
    upward = [low, high] if low.strip() and high.strip() else None
    explain(space, left, right, *(upward or ()))
    table = word_axes(space, words, [left, right], upward)

    figure = axes_map(table, [left, right], upward, output.chart_width())
    output.chart(figure, "Words along the chosen axes")
    arrows = f"from “{md(left)}” to “{md(right)}”"
    if upward:
        arrows += f" (across) or from “{md(low)}” to “{md(high)}” (upward)"
    st.caption(
        f"Each value is a word's cosine with the arrow {arrows}. A word on a zero line leans "
        "neither way. This reflects how the text uses words, stereotypes included."
    )
    code = snippets.on_space(space, word_axes, space, words, [left, right], upward)
    title = f"Words from {left} to {right}" + (f", and from {low} to {high}" if upward else "")
    output.share("axes", table, figure, code, title=title)
