"""Neighbors: the contexts behind a similarity."""

import streamlit as st

from pages.ui import output, state, widgets
from pages.ui.text import md
from pages.views.neighbors.pairs import other_word
from semantics.analysis.words.evidence import (
    associates,
    evidence_lines,
    has_evidence,
    shared_contexts,
)
from semantics.plots import basic
from semantics.space import Space
from semantics.web import snippets


def why(space: Space, word: str, _measure: str) -> None:
    _need_evidence(space)
    other = other_word(space)
    key = ("shared", space.key, word, other)
    table = state.cached(key, lambda: shared_contexts(space, word, other))
    cosine = (
        f"**{md(word)}** and **{md(other)}** have a cosine of {space.similarity(word, other):.3f}"
    )
    if table.empty:
        st.markdown(f"{cosine}, and share no telling context.")
        return
    if space.contexts is None:
        st.markdown(
            f"{cosine}. A dense model's dimensions have no names, so this is evidence from the "
            "corpus's counts: the contexts that both words favor."
        )
    else:
        st.markdown(f"{cosine}. These shared contexts add the most to it.")
    contexts = table["context"].tolist()
    title = "Part of the cosine" + (" of their counts" if space.contexts is None else "")
    figure = basic.bars(contexts, table["contribution"], title, digits=".3f")
    left, right = st.columns([2, 3], gap="medium")
    with left:
        output.chart(figure, "The shared contexts that contribute most")
    with right:
        if space.corpus is None:
            st.caption("This model came without its text, so there are no lines to show.")
        else:
            context = st.selectbox("Lines with the context", contexts)
            for each in dict.fromkeys((word, other)):
                output.corpus_lines(evidence_lines(space, each, context))
    code = snippets.on_space(space, shared_contexts, space, word, other)
    output.share("shared-contexts", table, figure, code)


def orders(space: Space, word: str, _measure: str) -> None:
    _need_evidence(space)
    table = state.cached(("associates", space.key, word), lambda: associates(space, word))
    left, right = st.columns(2, gap="medium")
    with left:
        weight = "weight in the model" if space.corpus is None else "PPMI, favoring frequent pairs"
        st.markdown(f"**Nearby** (first order): found around {md(word)}, with their {weight}.")
        widgets.ranking(table, "nearby", sets="word")
    with right:
        st.markdown(f"**Alike** (second order): used the way {md(word)} is, with their cosine.")
        widgets.ranking(space.neighbors(word), "alike", sets="word")
    output.share(
        "associates",
        table,
        lambda: basic.bars(table["context"].tolist(), table["weight"], "Weight"),
        snippets.on_space(space, associates, space, word),
    )


def _need_evidence(space: Space) -> None:
    if not has_evidence(space):
        output.corpus_of(space, "This view reads a word's contexts from the corpus.")
