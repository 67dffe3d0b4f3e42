"""Clusters: a word's dependency contexts, and its neighbors beside those from a window."""

from textwrap import shorten
from typing import Any

import streamlit as st

from pages.ui import controls, jobs, output, selection, state, widgets
from pages.ui.result import Ranking
from pages.ui.text import md
from pages.views.clusters import shared
from semantics.analysis.clusters import nouns
from semantics.analysis.words.examples import example_words
from semantics.models import parsing
from semantics.models.methods import build
from semantics.progress import Progress, part
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL
from server import snippets


def show() -> None:
    active = shared.active()
    own = nouns.context_kind(active) in nouns.SYNTACTIC and nouns.own_parse(active) is not None
    with widgets.row():
        box = st.container(width=200)
        weighting = shared.pick_weighting("active" if own else "nouns")
    space, opening, _ = shared.source(weighting)
    if own:
        counts, window = jobs.compute("Counting contexts", _companions, space)
        text = snippets.Name("space.corpus")
        opening += f"\ncounts = {snippets.call(build, text, 'counts', **_same(space))}"
    else:
        shared.offer_own_parse(space)
        counts, window = nouns.noun_model(), _window_model(active)
    output.uses(space, window)
    with box:
        word = controls.text("Word", _example(space, window), "word")

    table = nouns.word_features(counts, word, None)
    st.markdown(
        "Grammar describes a word by its relations: grow/subject means that it is the subject of "
        "*grow*. That tends to find words of the same **kind**; a window also finds words of the "
        "same **topic**."
    )
    left, middle, right = st.columns([4, 3, 3])
    with left:
        st.markdown(f"**Contexts of {md(word)}**")
        st.caption(f"All {len(table):,}, most frequent first")
        output.table(table, height=11 * 35 + 3)
    for column, title, model in ((middle, "grammar", space), (right, "window", window)):
        with column, output.problems():
            st.markdown(f"**Neighbors by {title}**")
            st.caption(md(shorten(model.name, 40, placeholder="…")))
            Ranking(model.neighbors(word)[["word", "similarity"]], title, sets="word").draw()
    title = f"The grammatical contexts of {word}"
    call = snippets.call(nouns.word_features, snippets.Name("counts"), word, None)
    output.share("contexts", table, None, snippets.script(opening, call), title=title)
    if not own:
        _offer(active)


def _example(space: Space, window: Space) -> str:
    common = shared.top(space, "nouns", 2_000).words if shared.has_nouns(space) else []
    words = [*({"tree"} & {*common}), *common, *example_words(space)]
    return next((word for word in words if word in window), words[0])


def _same(space: Space) -> dict[str, Any]:
    return {name: space.recipe["settings"].get(name) for name in ("contexts", "min_count")}


def _companions(space: Space, progress: Progress) -> tuple[Space, Space]:
    """The model's raw counts, and the same method on the same text with a window."""
    assert space.corpus is not None
    counts = build(space.corpus, "counts", progress=part(progress, 0, 0.5), **_same(space))
    method = space.recipe["method"]
    window = build(space.corpus, method, contexts="window", progress=part(progress, 0.5, 1))
    counts.corpus = window.corpus = None  # the cache would count the text as its own
    return counts, window


def _window_model(active: Space) -> Space:
    if nouns.context_kind(active) in (None, "window") and shared.has_nouns(active):
        return selection.model()
    return state.workspace().model(DEFAULT_MODEL)


def _offer(active: Space) -> None:
    corpus = active.corpus
    if not parsing.available() and (corpus is None or corpus.parse is None):
        st.caption(
            "To do this on your own text, upload it as a CoNLL-U file, or install spaCy "
            "by running this in the project's folder. Then choose the contexts on the Models page."
        )
        st.code(parsing.INSTALL, language="bash")
    elif corpus is None:
        st.caption("For your own text, set Contexts to verbs or dependencies on the Models page.")
    elif corpus.parse is None and controls.action(f"Build a dependency model of {md(corpus.name)}"):
        jobs.build(corpus.key, "ppmi", contexts="dependencies")
