"""A word's nearest neighbors, and why they are near."""

from typing import TYPE_CHECKING

import streamlit as st

from pages.ui import output, state, widgets
from pages.ui.text import md
from pages.views.neighbors import evidence, pairs
from semantics.analysis.words.examples import example_words
from semantics.measures import MEASURES
from semantics.space import Space
from semantics.web import snippets

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def nearest(space: Space, word: str, measure: str) -> None:
    n = st.session_state.get("n", 10)
    table = space.neighbors(word, n, measure=measure)
    what = "distance: shorter is nearer" if measure == "euclidean" else MEASURES[measure].lower()
    counts = ", and how often each occurs" if "frequency" in table else ""
    st.markdown(f"The words nearest to **{md(word)}** by {what}{counts}. Click one to go to it.")
    widgets.ranking(table, "neighbor", sets="word", negate=measure == "euclidean")
    st.slider("How many", 5, 50, 10, 5, key="n", bind="query-params", width=260)
    output.small_corpus_note(space, "reliable neighbors")

    def figure() -> "Figure":
        from semantics.plots.basic import bars

        return bars(table["word"].tolist(), table["similarity"], MEASURES[measure])

    code = snippets.on_space(space, "space.neighbors", word, n, measure=measure)
    output.share("neighbors", table, figure, code)


VIEWS = {
    "Nearest": nearest,
    "Two words": pairs.two_words,
    "Why similar?": evidence.why,
    "Nearby or alike": evidence.orders,
    "Rank a list": pairs.rank,
    "Odd one out": pairs.odd,
}

space = state.space()
view = widgets.view(*VIEWS)
word, measure = "", "cosine"
with widgets.row():
    if view != "Odd one out":
        example = state.cached(("example", space.key), lambda: example_words(space)[0])
        word = widgets.text("Word or phrase", example, "word", width=260)
    if view in ("Two words", "Why similar?"):
        near = space.neighbors(word, 1)["word"] if word in space else []
        widgets.text("Compare with", next(iter(near), example), "other", width=260)
    if view not in ("Why similar?", "Nearby or alike"):
        measure = widgets.choice(
            "Measure",
            {name: MEASURES[name] for name in space.measures},
            "measure",
            help="Cosine compares directions. The dot product and Euclidean distance also feel "
            "length, and so frequency. Jaccard and Dice measure overlap, and need vectors with no "
            "negative values, such as counts or PPMI.",
        )
if view != "Odd one out":
    widgets.require(space, word=word)
VIEWS[view](space, word, measure)
