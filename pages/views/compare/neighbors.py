"""Compare: one word's neighbors in several models, or under several measures."""

import streamlit as st

from pages.ui import controls, jobs, output, selection, state, widgets
from pages.ui.text import counted, listed, md
from pages.views.compare import models
from pages.views.compare.figures import neighbor_lists
from semantics.analysis.compare.experiments import Recipes, build_all
from semantics.analysis.compare.neighbors import compare_neighbors
from semantics.analysis.words.examples import example_words
from semantics.errors import UnknownWordError
from semantics.measures import MEASURES
from semantics.space import Space
from server import snippets

_AT_ONCE = 3_000_000  # words; a larger corpus waits for a click
_WEIGHTINGS: Recipes = {"Counts": ("counts", {}), "tf-idf": ("tfidf", {}), "PPMI": ("ppmi", {})}
_WINDOWS: Recipes = {
    f"Window {n}": ("svd", {"window": n, "distance": "flat", "subsample": 0.0}) for n in (1, 3, 15)
}
_EXAMPLES = {"Models": ("guitar", "war"), "Windows": ("mexico", "london", "music")}
_LESSONS = {
    "Models": "",
    "Weightings": "With raw counts, contexts like “the” decide. tf-idf finds words from the same "
    "documents, and PPMI words with the same telling contexts.",
    "Measures": "Cosine compares directions; Jaccard and Dice compare overlap. Those two always "
    "rank alike, since Dice = 2J / (1 + J).",
    "Windows": "A short window finds words that fit the same slot in a sentence. A long one finds "
    "words of the same topic. All three are SVD models.",
}


def show() -> None:
    with widgets.row():
        kind = controls.choice(
            "Compare",
            list(_LESSONS),
            "across",
            clears=["measure"],
            help="Models that you have, or ones built on the spot that differ in just one way.",
        )
        if kind == "Models":
            spaces = models.choose()
            code = models.opening(spaces)
        else:
            corpus = selection.text(clears=["word"])
    row = widgets.row()
    if kind != "Models":
        recipes = _WINDOWS if kind == "Windows" else _WEIGHTINGS
        button = f"Build {len(recipes)} models" if len(corpus.ids) > _AT_ONCE else None
        label = f"Building {', '.join(recipes)}"
        spaces = jobs.compute(label, build_all, corpus, recipes, button=button)
    with row:
        last = [*spaces.values()][0 if kind == "Models" else -1]
        favorites = _EXAMPLES.get(kind, ("schools", "king"))
        word = controls.text("Word", example_words(last, 1, favorites)[0], "word", width=200)
        if kind == "Measures":
            name = controls.choice("Weighting", list(spaces), "weighting", default="PPMI")
            spaces, measures = {name: spaces[name]}, ["cosine", "jaccard", "dice"]
        else:
            usable = [m for m in MEASURES if all(m in s.measures for s in spaces.values())]
            measures = [controls.choice("Measure", {m: MEASURES[m] for m in usable}, "measure")]
        n = controls.slider("How many", "n", 5, 30, 10, width=160)
    if kind != "Models":
        code = [snippets.open_corpus(corpus), "models = {}"]
        for name in spaces:
            method, settings = recipes[name]
            code += [
                f"models[{name!r}] = {snippets.call('semantics.build', corpus, method, **settings)}"
            ]
    _lists(spaces, word, n, measures, code, _LESSONS[kind])


def _lists(
    spaces: dict[str, Space], word: str, n: int, measures: list[str], code: list[str], lesson: str
) -> None:
    table = state.cached(compare_neighbors, spaces, word, n, measures)
    for name, space in spaces.items():
        try:
            space.vector(word)
        except UnknownWordError as error:
            st.info(f"{md(name)}: {md(error)}")
    if table.empty:
        st.info("The models have no other words. Build them from more text.")
        return
    by = table["model"] if len(measures) == 1 else table["measure"].map(MEASURES)
    lists = {str(name): rows for name, rows in table.groupby(by, sort=False)}
    everywhere = table["word"][table["lists"] == len(lists)].unique().tolist()
    agreed = f"The lists for **{md(word)}** have {counted(len(everywhere), 'word')} in common"
    agreed = (
        f"{agreed}: {listed(everywhere, 5)}."
        if everywhere
        else f"No word near **{md(word)}** is in every list."
    )
    st.markdown(
        f"{agreed if len(lists) > 1 else ''} Bold words are shared. Click a dot to go to its word."
    )
    figure = neighbor_lists(lists, output.chart_width())
    with st.container(width=340 * len(lists)):
        about = "Each list of neighbors, with lines between shared words"
        output.word_chart(figure, about, table["word"], "word")
    if lesson := lesson + " Similarity is minus the distance." * (measures == ["euclidean"]):
        st.caption(lesson)
    call = snippets.call(compare_neighbors, snippets.Name("models"), word, n, measures)
    title = f"Neighbors of “{word}”, side by side"
    output.share("neighbors", table, figure, snippets.script(*code, call), title=title)
