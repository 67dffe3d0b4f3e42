"""Map: words along axes that run from one word to another."""

import streamlit as st

from pages.ui import controls, output, widgets
from pages.ui.text import md
from semantics.analysis.maps.projection import word_axes
from semantics.analysis.words import examples
from semantics.errors import InputError
from semantics.plots import basic
from semantics.plots.map import scatter_map
from semantics.space import Space
from semantics.web import snippets


def show(space: Space) -> None:
    ends = ["man", "woman", "poor", "rich"]
    if not all(word in space for word in ends):
        ends = examples.example_words(space, 4, ends[:2])
    listed = [word for word in examples.OCCUPATIONS.split() if word in space]
    listed = listed if len(listed) > 5 else examples.top_words(space, 16)

    with widgets.row():
        left = controls.text("Across, from", ends[0], "left", width=150)
        right = controls.text("to", ends[1], "right", width=150)
        about = "Clear this to rank the words along one axis."
        low = controls.text("Upward, from", ends[2], "low", width=150, help=about)
        high = controls.text("up to", ends[3], "high", width=150)
    words = widgets.words_in(space, controls.text("Words to place", ", ".join(listed), "words"))
    if not words:
        raise InputError("List at least one word that the model knows.")
    upward = [low, high] if low.strip() and high.strip() else None
    table = word_axes(space, words, [left, right], upward)

    across, names = f"← {left}   ·   {right} →", table["word"].tolist()
    if upward:
        titles = (across, f"← {low}   ·   {high} →")
        points = table[["x", "y"]].to_numpy()
        figure = scatter_map(points, names, axes=titles, width=output.chart_width(), height=460)
    else:
        figure = basic.bars(names, table["x"], across)
    output.chart(figure, "Words along the chosen axes")
    st.caption(
        f"Each value is a word's cosine with the arrow from {md(left)} to {md(right)}; zero leans "
        "neither way. It reflects how the text uses words, stereotypes included."
    )
    code = snippets.on_space(space, word_axes, space, words, [left, right], upward)
    title = f"Words from {left} to {right}" + (f", and from {low} to {high}" if upward else "")
    output.share("axes", table, figure, code, title=title)
