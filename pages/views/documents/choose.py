"""Documents: choose the corpus, its grouping, its vectors, and one document."""

from typing import Any, NamedTuple

import streamlit as st

from pages.ui import jobs, state, widgets
from pages.ui.text import md
from semantics.analysis.documents.vectors import (
    METHODS,
    DocumentVectors,
    document_vectors,
    find_by_name,
)
from semantics.corpus.corpus import Corpus
from semantics.plots.documents import unique_names
from semantics.web import snippets

_AS_GIVEN = "(as given)"
_LISTED = 3_000  # documents in a menu; more would make it slow


class Chosen(NamedTuple):
    corpus: Corpus
    key: tuple[Any, ...]  # names all the choices in caches
    lines: list[str]  # code that repeats them

    def script(self, *last: str) -> str:
        return snippets.script(*self.lines, *last)


def columns(corpus: Corpus) -> list[str]:
    """The metadata that tells documents apart."""

    def varied() -> list[str]:
        table = corpus.metadata.drop(columns="name")
        return [name for name in table if (table[name] != table[name].iloc[0]).any()]

    return state.cached(("columns", corpus.key), varied)


def corpus(controls: Any) -> Chosen:
    with controls:
        text, column = widgets.corpus_picker(), _AS_GIVEN
        if options := columns(text):
            about = "Join all the text that shares a value, such as a speaker's, into one document."
            column = st.selectbox(
                "Group by",
                [_AS_GIVEN, *options],
                help=about,
                width=150,
                key="group",
                bind="query-params",
            )
    lines = [snippets.open_corpus(text)]
    if column == _AS_GIVEN:
        return Chosen(text, (text.key,), lines)
    key = (text.key, column)
    grouped = jobs.result(
        ("grouped", *key), f"Grouping by {column}", lambda _: text.grouped(column)
    )
    return Chosen(grouped, key, [*lines, f"corpus = {snippets.call('corpus.grouped', column)}"])


def method(controls: Any) -> tuple[str, dict[str, Any]]:
    """The method and its arguments."""
    about = (
        "tf-idf counts shared words, the rare ones most. LSA compresses those counts, so related "
        "words count too. Word vectors averages the active model's vectors, weighted by tf-idf."
    )
    with controls:
        name = widgets.choice("Vectors", METHODS, "method", help=about)
        if name == "lsa":
            size = st.number_input(
                "Dimensions", 2, 300, 100, width=130, key="dimensions", bind="query-params"
            )
            return name, {"dimensions": size}
    return name, {"space": state.space()} if name == "average" else {}


def vectors(chosen: Chosen, name: str, more: dict[str, Any]) -> tuple[DocumentVectors, Chosen]:
    key = (*chosen.key, name, *(getattr(value, "key", value) for value in more.values()))
    found = jobs.result(
        ("document vectors", *key),
        "Making document vectors",
        lambda progress: document_vectors(chosen.corpus, name, progress=progress, **more),
    )
    lines = [snippets.open_space(more["space"])] if "space" in more else []
    lines.append(f"vectors = {snippets.call(document_vectors, chosen.corpus, name, **more)}")
    return found, Chosen(chosen.corpus, key, chosen.lines + lines)


def document(chosen: Chosen, label: str, key: str, default: int) -> int:
    """A document's position. A large corpus gets a box to type in, in place of a menu."""
    names = chosen.corpus.metadata["name"].astype(str)
    if len(names) > _LISTED:
        about = "A part of its name, or # and its number."
        typed = widgets.text(label, f"#{default + 1}", key, help=about, width=280)
        return find_by_name(names, typed)
    options = unique_names(names)
    picked = st.selectbox(label, options, default, key=key, bind="query-params", width=280)
    return options.index(picked)


def bold(name: str) -> str:
    return f"**{md(name[:80] or '(no name)')}**"
