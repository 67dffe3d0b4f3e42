"""Compare: one word's neighbors in several models, or under several measures."""

import streamlit as st

from pages.ui import jobs, output, state, widgets
from pages.ui.text import counted, listed, md
from pages.views.compare import models
from semantics.analysis.compare.experiments import Recipes, build_all
from semantics.analysis.compare.neighbors import compare_neighbors
from semantics.analysis.words.examples import example_words
from semantics.corpus.corpus import Corpus
from semantics.measures import MEASURES
from semantics.plots.comparison import neighbor_lists
from semantics.progress import Progress
from semantics.space import Space
from semantics.web import snippets

_AT_ONCE = 3_000_000  # words; a larger corpus waits for a click
_WEIGHTINGS: Recipes = {"Counts": ("counts", {}), "tf-idf": ("tfidf", {}), "PPMI": ("ppmi", {})}
_WINDOWS: Recipes = {
    f"Window {n}": ("svd", {"window": n, "distance": "flat", "subsample": 0.0}) for n in (1, 3, 15)
}
_EXAMPLES = {"Models": ("guitar", "war"), "Windows": ("mexico", "london", "music")}
_LESSONS = {
    "Models": "",
    "Weightings": "Raw counts are ruled by words such as “the”. tf-idf finds words from the same "
    "documents, and PPMI words with the same telling contexts.",
    "Measures": "Cosine compares directions; Jaccard and Dice compare overlap. Those two always "
    "rank alike, since Dice = 2J / (1 + J).",
    "Windows": "A short window finds words that fit the same slot in a sentence. A long one finds "
    "words of the same topic. All three are SVD models.",
}


def show() -> None:
    with widgets.row():
        kind = widgets.choice(
            "Compare",
            list(_LESSONS),
            "across",
            help="Models that you have, or ones built on the spot that differ in just one way.",
        )
        if kind == "Models":
            spaces = models.choose()
            code = models.opening(spaces)
        else:
            corpus = widgets.corpus_picker()
    row = widgets.row()
    if kind != "Models":
        recipes = _WINDOWS if kind == "Windows" else _WEIGHTINGS
        spaces = jobs.result(
            ("variants", corpus.key, *recipes),
            f"Building {', '.join(recipes)}",
            lambda progress: _built(corpus, recipes, progress),
            button=f"Build {len(recipes)} models" if len(corpus.ids) > _AT_ONCE else None,
        )
    with row:
        last = [*spaces.values()][0 if kind == "Models" else -1]
        favorites = _EXAMPLES.get(kind, ("schools", "king"))
        example = state.cached(
            ("compared", kind, last.key), lambda: example_words(last, 1, favorites)[0]
        )
        word = widgets.text("Word", example, "word", width=200)
        if kind == "Measures":
            name = widgets.choice("Weighting", list(spaces), "weighting", default="PPMI")
            spaces, measures = {name: spaces[name]}, ["cosine", "jaccard", "dice"]
        else:
            usable = [m for m in MEASURES if all(m in s.measures for s in spaces.values())]
            measures = [widgets.choice("Measure", {m: MEASURES[m] for m in usable}, "measure")]
    if kind != "Models":
        code = [snippets.open_corpus(corpus), "models = {}"]
        for name in spaces:
            method, settings = recipes[name]
            code += [
                f"models[{name!r}] = {snippets.call('semantics.build', corpus, method, **settings)}"
            ]
    _lists(spaces, word, measures, code)
    if kind != "Models":
        st.caption(_LESSONS[kind])


def _built(corpus: Corpus, recipes: Recipes, progress: Progress) -> dict[str, Space]:
    spaces = build_all(corpus, recipes, progress)
    for space in spaces.values():
        space.corpus = corpus  # to say why a word is unknown
        _ = space.measures  # reads every cell once, which is too slow for the page
    return spaces


def _lists(spaces: dict[str, Space], word: str, measures: list[str], code: list[str]) -> None:
    if not any(word in space for space in spaces.values()):
        widgets.require(next(iter(spaces.values())), word=word)
    n = st.session_state.get("n", 10)
    key = ("neighbor lists", models.key_of(spaces), word, n, *measures)
    table = state.cached(key, lambda: compare_neighbors(spaces, word, n, measures))
    for name, reason in table.attrs["missing"].items():
        st.info(f"{md(name)}: {md(reason)}")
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

    def follow() -> None:
        for point in st.session_state["_lists"]["selection"]["points"][:1]:
            widgets.set_value("word", table["word"][point["customdata"]])

    figure = neighbor_lists(lists, output.chart_width())
    with st.container(width=340 * len(lists)):
        about = "Each list of neighbors, with lines between shared words"
        output.chart(figure, about, on_select=follow, selection_mode="points", key="_lists")
    st.slider("How many", 5, 30, 10, 5, key="n", bind="query-params", width=260)
    call = snippets.call(compare_neighbors, snippets.Name("models"), word, n, measures)
    output.share("neighbors", table, figure, snippets.script(*code, call))
