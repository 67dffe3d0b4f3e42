"""Neighbors: the nearest words, and lines of the text for the one that is clicked."""

import streamlit as st

from pages.figures.basic import bars
from pages.ui import address, controls, jobs, output
from pages.ui.result import Ranking
from pages.ui.text import md
from pages.views.neighbors import answers
from semantics.analysis.words.evidence import pair_lines
from semantics.analysis.words.similarity import tied_words
from semantics.corpus.language import stop_words
from semantics.errors import InputError
from semantics.space import Space
from server import snippets


def show(space: Space, measure: str, word: str) -> None:
    lead = st.container()
    left, right = st.columns(2, gap="medium") if space.corpus else (st.container(), None)
    n = controls.slider("How many", "n", 1, 50, 10, width=260)
    more = space.neighbors(word, n + 1, measure=measure)
    if more.empty:
        raise InputError("The model has no other words. Build one from more text.")
    code = snippets.on_space(space, "space.neighbors", word, n, measure=measure)
    table, code = answers.as_shown(more.head(n), code, measure)
    what = "distance (shorter is nearer)" if "distance" in table else answers.name(measure).lower()
    lead.markdown(
        f"The words nearest to **{md(word)}** by {what}"
        f"{', and how often each occurs' * ('frequency' in table)}. "
        f"Click one to {'read how the two are used' if right else 'go to it'}."
    )
    with lead:
        _offer_content_words(space, word)
    with left:
        Ranking(table, "neighbor", sets="pair" if right else "word").draw()
        if measure != "euclidean" and (none := int((table["similarity"] <= 0).sum())):
            st.caption(f"The last {none} score 0 or less, so they are not like {md(word)} at all.")
        elif len(more) > n and len(tied_words(more, -1)) > 1:
            st.caption("The last place is a tie with words that are not shown.")
    output.small_corpus_note(space, "reliable neighbors")
    values = table["word"].tolist(), table.iloc[:, 1], answers.name(measure)
    output.share("neighbors", table, lambda: bars(*values), code, title=f"Neighbors of {word}")
    if right:
        clicked = address.get("pair") or ""
        with right, st.container(border=True), output.problems():
            _pair(space, word, clicked if clicked in {*table["word"]} else table["word"][0])


def _offer_content_words(space: Space, phrase: str) -> None:
    """Function words pull a phrase toward other function words, so offer to leave them out."""
    if len(terms := space.terms(phrase)) < 2:
        return
    function_words = {word.lower() for word in stop_words(space)}
    content = [term for term in terms if term.lower() not in function_words]
    if 0 < len(content) < len(terms):
        shorter = {"word": " ".join(content), "pair": None}
        label = f"Search without function words: {md(shorter['word'])}"
        st.button(label, on_click=address.change, kwargs=shorter)


def _pair(space: Space, word: str, other: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{md(word)}** and **{md(other)}**", width="stretch")
        go = {"word": other, "pair": None}
        st.button(f"Go to {md(other)}", on_click=address.change, kwargs=go)
    found = jobs.compute("Finding lines", pair_lines, space, word, other)
    for context, lines in found.items():
        st.caption(f"Both occur with **{md(context)}**" if context else "Together")
        output.corpus_lines(lines)
    if not found:
        st.caption("No line has both close together, and none shows a context that they share.")
