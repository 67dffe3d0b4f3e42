"""Clusters: Brown's classes of a corpus, as a tree to browse."""

import pandas as pd
import streamlit as st

from pages.ui import controls, jobs, output, selection, widgets
from pages.views.clusters import shared
from pages.views.clusters.figures import class_tree
from semantics import limits
from semantics.corpus.corpus import Corpus
from semantics.corpus.query import find_word, unknown_word
from semantics.errors import InputError
from server import snippets


def show() -> None:
    from semantics.models import brown  # numba is slow to import

    with widgets.row():
        corpus = selection.text()
        k = shared.k_input("classes", brown.MOST_CLASSES)
        sought = controls.text("Find a word's class", "", "find", width=200).strip()
        with st.popover("Options", icon=":material/tune:"):
            n = controls.number("How many words", "most", 2, limits.VOCABULARY, 4_000, step=1_000)
    k = k or min(max(min(n, len(corpus.words)) // 8, 2), 100)
    table = jobs.compute(f"Finding {k:,} Brown classes", brown.brown_clusters, corpus, k, words=n)
    st.markdown(
        f"The top {len(table):,} words in **{k:,} classes**, made so that a word's class says much "
        f"about the next word's: {table.attrs['bits']:.2f} bits of mutual information. Each fork "
        "adds a bit to a word's path. **Click** a branch to open it; orange boxes are classes."
    )
    path = ""
    if sought:
        with output.problems():
            word, path = _find(corpus, table, sought)
            _cards(table[table["path"] == path], word)
    figure = class_tree(table, path[:-2], 5 if output.chart_width() > 400 else 3)
    output.chart(figure, "The tree of Brown classes")
    _cards(table)
    call = snippets.call(brown.brown_clusters, corpus, k, words=n)
    code = snippets.script(snippets.open_corpus(corpus), call)
    output.share("brown", table, figure, code, title=f"{k:,} Brown classes")
    st.download_button(
        "Paths file",
        lambda: brown.paths_file(table),
        "paths.txt",
        "text/plain",
        help="The usual format: a line for each word, with its path, the word and its count.",
        icon=":material/download:",
        on_click="ignore",
    )


def _find(corpus: Corpus, table: pd.DataFrame, word: str) -> tuple[str, str]:
    found = find_word(word, corpus.index, corpus.options)
    if found is None:
        raise unknown_word(word, corpus.words, corpus.options, 0, None)
    if found >= len(table):
        raise InputError(
            f"“{word[:60]}” is number {found + 1:,} by frequency, and only the top {len(table):,} "
            "words were clustered. Ask for more under Options."
        )
    return corpus.words[found], table["path"][table["word"] == corpus.words[found]].iloc[0]


def _cards(table: pd.DataFrame, found: str | None = None) -> None:
    members = table.groupby("path")["word"].agg(list)
    shared.cards(((path, f"{len(words):,}", words) for path, words in members.items()), found)
