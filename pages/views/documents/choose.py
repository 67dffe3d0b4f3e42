"""Documents: choose how the corpus is grouped, its vectors, and one document."""

from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from pages.ui import controls, downloads, jobs, selection, state
from pages.ui.text import md
from pages.views.documents.figures import unique_names
from semantics.analysis.documents.embedding import reading_seconds
from semantics.analysis.documents.search import EMBEDDED_WORDS
from semantics.analysis.documents.vectors import (
    ENCODERS,
    METHODS,
    DocumentVectors,
    document_vectors,
    find_by_name,
)
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import language_of
from semantics.storage import hub
from server import snippets

VECTORS = snippets.Name("vectors")
_AS_GIVEN = "(as given)"
_LISTED = 3_000  # documents in a menu; more would make it slow
_ABOUT = (
    "tf-idf counts shared words, the rare ones most. LSA compresses those counts, so related words "
    "count too. Word vectors averages the active model's vectors. Sentence embeddings come from "
    "the transformer MiniLM, and Language model averages the built-in LSTM's states; both read "
    "English, in order."
)


class Chosen(NamedTuple):
    corpus: Corpus
    row: Any  # where further controls go
    lines: list[str]  # code that repeats the choices

    def script(self, *last: str) -> str:
        return snippets.script(*self.lines, *last)


def is_many_short(corpus: Corpus) -> bool:
    lengths = np.diff(corpus.document_token_starts)
    return len(lengths) >= 500 and bool(np.median(lengths) <= 60)


def columns(corpus: Corpus) -> list[str]:
    """The metadata that tells documents apart."""
    table = corpus.metadata.drop(columns="name")
    return [name for name in table if table[name].nunique(dropna=False) > 1]


def grouped(corpus: Corpus, row: Any) -> Chosen:
    lines, column = [snippets.open_corpus(corpus)], _AS_GIVEN
    if options := state.cached(columns, corpus):
        about = "Join all the text that shares a value, such as a speaker's, into one document."
        others = ["color", "document", "first", "second"]
        with row:
            column = controls.select(
                "Group by", [_AS_GIVEN, *options], "group", help=about, width=150, clears=others
            )
    if column != _AS_GIVEN:
        corpus = jobs.compute(f"Grouping by {column}", Corpus.grouped, corpus, column)
        lines.append(f"corpus = {snippets.call('corpus.grouped', column)}")
    return Chosen(corpus, row, lines)


def vectors(chosen: Chosen) -> DocumentVectors:
    """Short English texts share few words, so they open on sentence embeddings if they can."""
    corpus, more = chosen.corpus, dict[str, Any]()
    english = language_of(corpus) == "en"
    fit = english and is_many_short(corpus) and len(corpus.ids) <= EMBEDDED_WORDS
    default = "sentence" if fit and hub.MINILM.is_here() else "tfidf"
    with chosen.row:
        name = controls.select("Vectors", METHODS, "method", default, help=_ABOUT, width=210)
        if name == "lsa":
            more["dimensions"] = controls.number("Dimensions", "dimensions", 2, 300, 100, width=130)
    if name == "average":
        more["space"] = selection.model()
        chosen.lines.append(snippets.open_space(more["space"]))
    if name == "sentence" and not downloads.offer(hub.MINILM):
        st.caption("Sentence embeddings come from the transformer MiniLM, which is not here yet.")
        st.stop()
    if fit and name != "sentence":
        downloads.offer(hub.MINILM, "sentence embeddings, which suit short texts better")
    if name in ENCODERS and not english:
        st.warning("These vectors are made for English, which this text does not seem to be.")
    chosen.lines.append(f"vectors = {snippets.call(document_vectors, corpus, name, **more)}")
    seconds = reading_seconds(corpus) * (name in ENCODERS)
    return jobs.compute("Making vectors", document_vectors, corpus, name, estimate=seconds, **more)


def document(chosen: Chosen, label: str, key: str, default: int, **more: Any) -> int:
    """A document's position. A large corpus gets a box to type in, in place of a menu."""
    names = chosen.corpus.metadata["name"].astype(str)
    with chosen.row:
        if len(names) > _LISTED:
            about = "A part of its name, or # and its number."
            typed = controls.text(label, f"#{default + 1}", key, help=about, width=280, **more)
            return find_by_name(names, typed)
        options = unique_names(names)
        return options.index(
            controls.select(label, options, key, options[default], width=280, **more)
        )


def in_link(chosen: Chosen, position: int) -> str:
    """How `document` finds this one in an address."""
    names = chosen.corpus.metadata["name"].astype(str)
    return f"#{position + 1}" if len(names) > _LISTED else unique_names(names)[position]


def coverage(vectors: DocumentVectors, shown: int, sample: str = "") -> str:
    """What was left out. `sample` says how the `shown` documents were chosen."""
    total, empty = len(vectors.names), len(vectors.names) - len(vectors.usable)
    parts = [f"{sample.format(shown)} of {total:,} documents." if shown + empty < total else ""]
    parts.append(f"Documents with no vector ({empty:,}) are left out." if empty else "")
    if vectors.coverage < 0.995 and vectors.encoded is None:
        parts.append(f"{vectors.coverage:.0%} of the words have a vector.")
    elif vectors.coverage < 0.995:
        parts.append(
            "A long document is judged by four parts, from its start to its end, so "
            f"{vectors.coverage:.0%} of the words were read."
        )
    return " ".join(filter(None, parts))


def bold(name: str) -> str:
    return f"**{md(name[:80] or '(no name)')}**"


def openings(corpus: Corpus, positions: np.ndarray, letters: int) -> list[str]:
    """How these documents start."""
    texts = []
    for first, end in corpus.document_starts[positions[:, None] + [0, 1]].tolist():
        text = " ".join(corpus.sentences[first : min(end, first + letters // 10)].to_pylist())
        texts.append(text[:letters] + "…" * (len(text) > letters or end - first > letters // 10))
    return texts
