"""Neighbors: the nearest words, and lines that show one of them in use."""

from functools import partial

import streamlit as st

from pages.ui import address, controls, jobs, output, widgets
from pages.ui.query import explain, function_word_switch
from pages.ui.result import Ranking, Result
from pages.ui.text import listed, md
from pages.views.items import named, row_of
from pages.views.neighbors.shared import NAMES, as_shown, measure_box, word_box
from semantics.analysis.words import evidence
from semantics.analysis.words.similarity import tied_words
from semantics.corpus.language import stop_words
from semantics.errors import InputError
from semantics.space import Space
from server import snippets

_EVERYWHERE = 150  # a word that occurs once in this many words is in most passages


def nearest(space: Space) -> Result:
    with widgets.row():
        word, measure = word_box(space), measure_box(space)
        n = controls.slider("How many", "n", 1, 50, 10, width=160)
        switch = function_word_switch(space)
    explain(space, word)
    _offer_content_words(space, word)
    more = space.neighbors(word, n + 1, measure=measure, **switch)
    if more.empty:
        raise InputError("The model has no other words. Build one from more text.")
    code = snippets.on_space(space, "space.neighbors", word, n, measure=measure, **switch)
    table, code = as_shown(more.head(n), code, measure)
    words, name = table["word"].tolist(), NAMES[measure].lower()

    first = words[: 3 if space.noun == "word" else 1]
    beside = partial(_used_together, space, word, words) if space.corpus else None
    caveats = _what_they_show(space, word)
    if "frequency" in table:
        caveats.append("The number with × is how often a word occurs.")
    if measure != "euclidean" and (none := int((table["similarity"] <= 0).sum())):
        caveats.append(
            f"The last {none} score 0 or less, so they are not like {named(space, word)} at all."
        )
    elif len(more) > n and len(tied_words(more, -1)) > 1:
        caveats.append(f"Other {space.noun}s, not shown, have the same score as the last one.")
    kind = (
        f"{space.noun}s"
        if switch.get("function_words", space.shows_function_words)
        else "content words"
    )
    return Result(
        title=f"Neighbors of {word[:80]}",
        finding=f"Nearest to **{named(space, word)}** by {name}: **{named(space, *first)}**.",
        pictures=[Ranking(table, "neighbor", sets="pair" if space.corpus else "word")],
        caveats=caveats,
        table=table,
        method=f"All other {kind} of the model are ranked by {name}.",
        code=code,
        headers={"word": "Item"} if space.noun == "item" else {},
        beside=partial(_row, space, word) if row_of(space, word) else beside,
    )


def _what_they_show(space: Space, word: str) -> list[str]:
    """What neighbors mean when the model saw only a book's worth of text."""
    size = space.recipe.get("corpus", {}).get("words")
    if not isinstance(size, int) or size >= output.SMALL_CORPUS or "base" in space.recipe:
        return []
    said = (
        f"In a text of {size:,} words, neighbors show which words share scenes, subjects and "
        "phrases in this text. They are seldom synonyms, and a rare word may be near by chance."
    )
    row = space.find(word)
    if row is None or space.counts is None or space.shows_function_words:
        return [said]
    if space.counts[row] >= size / _EVERYWHERE:
        return [
            said,
            f"**{md(word)}** is one of the commonest words here. It shares passages with most "
            "other words, so its neighbors say less than those of a word that keeps to a few.",
        ]
    return [said]


def _offer_content_words(space: Space, phrase: str) -> None:
    """Function words pull a phrase toward other function words, so offer to leave them out."""
    if len(terms := space.terms(phrase)) < 2:
        return
    function_words = {word.lower() for word in stop_words(space)}
    content = [term for term in terms if term.lower() not in function_words]
    if 0 < len(content) < len(terms):
        shorter = {"word": " ".join(content), "pair": None}
        label = f"Search without function words: {listed(content)}"
        st.button(label, on_click=address.change, kwargs=shorter)


def _used_together(space: Space, word: str, neighbors: list[str]) -> None:
    other = clicked if (clicked := address.get("pair") or "") in neighbors else neighbors[0]
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{md(word)}** and **{md(other)}**", width="stretch")
            go = {"word": other, "pair": None}
            st.button(f"Go to {md(other)}", on_click=address.change, kwargs=go)
        found = jobs.compute("Finding lines", evidence.pair_lines, space, word, other)
        for context, lines in found.items():
            st.caption(f"Both occur with **{md(context)}**" if context else "Together")
            output.corpus_lines(lines)
        if not found:
            st.caption("No line has both close together, or shows a context that they share.")
        st.caption("Click another neighbor to read how it is used.")


def _row(space: Space, word: str) -> None:
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{named(space, word)}**")
        for name, cell in row_of(space, word):
            st.markdown(f":gray[{md(name)}:] {md(cell)}")
