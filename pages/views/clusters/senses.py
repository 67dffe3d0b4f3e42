"""Clusters: one word's uses, grouped by their contexts."""

import streamlit as st

from pages.ui import senses, state, widgets
from pages.ui.text import md
from semantics.analysis.clusters.senses import example_word, uses, word_senses
from semantics.space import Space
from semantics.web import snippets


def show(space: Space) -> None:
    with widgets.row():
        corpus = space.corpus or widgets.corpus_picker()
        word = widgets.text("Word", example_word(corpus), "use", width=200)
        k = senses.groups_input()
    key = ("static uses", space.key, corpus.key, word)
    vectors, lines, total = state.cached(key, lambda: uses(space, corpus, word))
    which = "All" if len(lines) == total else f"A sample of {len(lines):,} of the"
    st.markdown(
        f"{which} {total:,} uses of **{md(word)}**, grouped by the vectors of the words around "
        "them. A group is often a sense, and sometimes only a topic or a set phrase."
    )
    if space.corpus:
        code = snippets.on_space(space, word_senses, space, word, k)
    else:
        call = snippets.call(word_senses, space, word, k, corpus=corpus)
        code = snippets.script(snippets.open_space(space), snippets.open_corpus(corpus), call)
    senses.show(vectors, lines, key, k, code)
