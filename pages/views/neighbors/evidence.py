"""Neighbors: the contexts behind a similarity."""

import streamlit as st

from pages.figures import basic
from pages.ui import controls, jobs, output
from pages.ui.result import Ranking
from pages.ui.text import counted, listed, md
from semantics.analysis.words.evidence import (
    evidence_lines,
    has_evidence,
    nearby_and_alike,
    shared_contexts,
)
from semantics.space import Space
from server import snippets

_SHOWN = 10


def why(space: Space, _measure: str, word: str, other: str) -> None:
    _need_evidence(space)
    table = jobs.compute("Counting contexts", shared_contexts, space, word, other, None)
    cosine, best = space.similarity(word, other), table.head(_SHOWN)
    pair = f"**{md(word)}** and **{md(other)}** have a cosine of **{cosine:.3f}**"
    rows = "PPMI rows" if space.corpus else "strongest contexts by PPMI"
    if table.empty:
        stored = space.contexts is None and space.corpus is None
        none = "none of their strongest contexts" if stored else "no telling context"
        st.markdown(f"{pair}, and share {none}.")
    elif space.contexts is None:
        st.markdown(
            f"{pair}. A dense model's dimensions have no names, so the evidence is from its text: "
            f"the two words' {rows} have a cosine of {table['contribution'].sum():.3f}, from "
            f"{counted(len(table), 'shared context')}. These add the most to that."
        )
    else:
        shared = counted(len(table), "shared context")
        st.markdown(f"{pair}, from {shared}. These add the most to it.")
    figure = None
    if len(table):
        contexts = best["context"].tolist()
        title = "Part of the cosine" + f" of their {rows}" * (space.contexts is None)
        figure = basic.bars(contexts, best["contribution"], title, digits=".3f")
        left, right = st.columns([2, 3], gap="medium") if space.corpus else (st.container(), None)
        with left:
            output.chart(figure, "The shared contexts that contribute most")
        if right:
            with right:
                _lines(space, contexts, word, other)
    code = snippets.on_space(space, shared_contexts, space, word, other, None)
    output.share("shared-contexts", table, figure, code, title=f"Why {word} is like {other}")


def _lines(space: Space, contexts: list[str], *words: str) -> None:
    context = controls.select("Lines with the context", contexts, "context")
    for word in dict.fromkeys(words):
        lines = jobs.compute("Finding lines", evidence_lines, space, word, context)
        if len(lines):
            output.corpus_lines(lines)
        else:
            st.caption(f"No line has {md(word)} and {md(context)} close together, as written.")


def orders(space: Space, _measure: str, word: str) -> None:
    _need_evidence(space)
    table = jobs.compute("Counting contexts", nearby_and_alike, space, word)
    nearby, alike = (table[table["order"] == order] for order in (1, 2))
    own = space.contexts is not None and space.corpus is None
    left, right = st.columns(2, gap="medium")
    with left:
        weight = "weight in the model" if own else "PPMI"
        st.markdown(f"**Nearby** (first order): found around {md(word)}, with their {weight}.")
        Ranking(nearby, "nearby", sets="word").draw()
    with right:
        st.markdown(f"**Alike** (second order): used the way {md(word)} is, with their cosine.")
        Ranking(alike, "alike", sets="word").draw()
    both = nearby["word"][nearby["word"].isin(alike["word"])].tolist()
    shared = f"In both lists: {listed(both, 10)}." if both else "No word is in both lists."
    st.caption(shared + " Among nearby words, frequent pairs come first." * (not own))
    names = table["word"] + table["order"].map({1: " (nearby)", 2: " (alike)"})
    output.share(
        "nearby-or-alike",
        table,
        lambda: basic.bars(names.tolist(), table["score"], f"Nearby: {weight}. Alike: cosine"),
        snippets.on_space(space, nearby_and_alike, space, word),
        title=f"Words near and like {word}",
    )


def _need_evidence(space: Space) -> None:
    if not has_evidence(space):
        output.corpus_of(space, "This view reads a word's contexts from the corpus.")
