"""Documents: choose how the corpus is grouped, its vectors, and one document."""

import dataclasses
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.figures import theme
from pages.ui import address, controls, downloads, jobs, selection, state
from pages.ui.text import md
from semantics.analysis.documents.embedding import DOWNLOADS, reading_seconds, sentence_model
from semantics.analysis.documents.search import EMBEDDED_WORDS
from semantics.analysis.documents.theme_names import SHORT
from semantics.analysis.documents.vectors import METHODS, DocumentVectors, document_vectors
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import language_of
from semantics.errors import InputError
from semantics.files.documents import distinct
from server import snippets
from server.cache import key_of

VECTORS = snippets.Name("vectors")
PICKED = ["color", "document", "match", "first", "second", "point"]  # for one set of documents
_AS_GIVEN = "(as given)"
_LISTED = 3_000  # documents in a menu; more would make it slow
_ABOUT = (
    "tf-idf counts shared words, the rare ones most. LSA compresses those counts, so related words "
    "count too. Word vectors averages the active model's vectors. Sentence embeddings come from "
    "the transformer MiniLM, in about 50 languages. Language model averages the states of the "
    "built-in LSTM, which reads English."
)


MADE = {  # for the report's methods
    "tfidf": "its words' tf-idf weights",
    "lsa": "its tf-idf weights, reduced by LSA (Deerwester et al. 1990)",
    "average": "the sum of its words' vectors, weighted by tf-idf",
    "minilm": "a sentence embedding from all-MiniLM-L6-v2 (Wang et al. 2020)",
    "multilingual": "a sentence embedding from paraphrase-multilingual-MiniLM-L12-v2 "
    "(Reimers & Gurevych 2020)",
    "bilm": "the mean state of the built-in LSTM language model",
}


@dataclass
class Chosen:
    corpus: Corpus
    row: Any  # where further controls go
    lines: list[str]  # code that repeats the choices
    method: str = ""  # how the vectors were made, as a sentence
    settings: dict[str, Any] = dataclasses.field(default_factory=dict)  # the vectors' controls
    joined: bool = False  # whether its documents were joined by a column

    def script(self, *last: str) -> str:
        return snippets.script(*self.lines, *last)

    def rows_script(self, *call: Any) -> str:
        """Code for the visitor's own rows, with the results of a call beside them."""
        return self.script(f"results = {snippets.call(*call)}", "corpus.table(results)")


def is_many_short(corpus: Corpus) -> bool:
    lengths = np.diff(corpus.document_token_starts)
    return len(lengths) >= 100 and bool(np.median(lengths) <= SHORT)


def columns(corpus: Corpus) -> list[str]:
    """The metadata that tells documents apart."""
    table = corpus.metadata.drop(columns="name")
    return [name for name in table if table[name].nunique(dropna=False) > 1]


def grouped(corpus: Corpus, row: Any) -> Chosen:
    lines, column = [snippets.open_corpus(corpus)], _AS_GIVEN
    if options := state.cached(columns, corpus):
        about = "Join all the text that shares a value, such as a speaker's, into one document."
        with row:
            column = controls.select(
                "Group by", [_AS_GIVEN, *options], "group", help=about, width=150, clears=PICKED
            )
    if column != _AS_GIVEN:
        corpus = jobs.compute(f"Grouping by {column}", Corpus.grouped, corpus, column)
        lines.append(f"corpus = {snippets.call('corpus.grouped', column)}")
    return Chosen(corpus, row, lines, joined=column != _AS_GIVEN)


def vectors(chosen: Chosen) -> DocumentVectors:
    """Short texts share few words, so they open on sentence embeddings if they can."""
    corpus, more = chosen.corpus, dict[str, Any]()
    model, short = state.cached(sentence_model, corpus), is_many_short(corpus)
    download, fit = DOWNLOADS[model], short and len(corpus.ids) <= EMBEDDED_WORDS
    default = "sentence" if fit and download.is_here() else "tfidf"
    with chosen.row:
        name = controls.select("Vectors", METHODS, "method", default, help=_ABOUT, width=210)
        if name == "lsa":
            more["dimensions"] = controls.number("Dimensions", "dimensions", 2, 300, 100, width=130)
    if fit:  # the default depends on what this machine has, and a link must not
        address.note(method=name)
    chosen.settings = {"method": name} | more
    if name == "average":
        more["space"] = selection.model()
        chosen.settings["model"] = more["space"].key
        chosen.lines.append(snippets.open_space(more["space"]))
    if name == "sentence" and not downloads.offer(download):
        st.caption("Sentence embeddings come from the transformer MiniLM, which is not here yet.")
        st.stop()
    if short and name != "sentence":
        label = "Use sentence embeddings, which suit short texts better"
        st.button(label, on_click=address.change, kwargs={"method": "sentence"})
    if name == "lm" and language_of(corpus) != "en":
        st.warning("These vectors are made for English, which this text does not seem to be.")
    chosen.lines.append(f"vectors = {snippets.call(document_vectors, corpus, name, **more)}")
    seconds = 0.0
    if name in ("sentence", "lm"):
        seconds, corpus = reading_seconds(corpus.document_token_starts, model), texts_only(corpus)
    made = jobs.compute("Making vectors", document_vectors, corpus, name, estimate=seconds, **more)
    chosen.method = f"Each document's vector is {MADE[made.encoder or name]}."
    return made


def texts_only(corpus: Corpus) -> Corpus:
    """Under a key that a change of the metadata leaves alone, so that slow work is not repeated."""
    key = state.cached(texts_key, corpus)
    return dataclasses.replace(corpus, key=key, name="", metadata=corpus.metadata[["name"]])


def texts_key(corpus: Corpus) -> str:
    texts = corpus.metadata["name"].tolist(), corpus.sentences.to_pylist(), corpus.words
    return key_of(
        texts_key, [texts, corpus.ids.tobytes(), corpus.document_starts.tobytes(), corpus.language]
    )


def document(chosen: Chosen, label: str, key: str, default: int, **more: Any) -> int:
    """A document's position. A large corpus gets a box to type in, in place of a menu."""
    names = chosen.corpus.metadata["name"].astype(str)
    with chosen.row:
        if len(names) > _LISTED:
            about = "A part of its name, or # and its number."
            typed = controls.text(label, f"#{default + 1}", key, help=about, width=280, **more)
            return find_by_name(names, typed)
        options = dict(zip(distinct(names.tolist()), short_names(names), strict=True))
        name = controls.select(label, options, key, list(options)[default], width=280, **more)
        return list(options).index(name)


def find_by_name(names: pd.Series, typed: str) -> int:
    """The position for "#3", for a whole name, or for the first name that holds the typed text."""
    typed = typed.strip()
    if re.fullmatch(r"#[0-9]{1,9}", typed) and 1 <= int(typed[1:]) <= len(names):
        return int(typed[1:]) - 1
    for matches in names == typed, names.str.contains(typed, case=False, regex=False):
        if matches.any():
            return int(matches.argmax())
    raise InputError(
        f"No document's name holds “{typed[:60]}”. Type a part of a name, or #1 to #{len(names)}."
    )


def in_link(chosen: Chosen, position: int) -> str:
    """How `document` finds this one in an address."""
    names = chosen.corpus.metadata["name"].astype(str)
    return f"#{position + 1}" if len(names) > _LISTED else distinct(names.tolist())[position]


def short_names(names: Iterable[str]) -> list[str]:
    """Labels for a menu, which must all differ."""
    return distinct(theme.short_names(names))


def coverage(vectors: DocumentVectors, shown: int, sample: str = "") -> str:
    """What was left out. `sample` says how the `shown` documents were chosen."""
    total, empty = len(vectors.names), len(vectors.names) - len(vectors.usable)
    parts = []
    if shown + empty < total:
        parts.append(f"This shows {sample.format(shown)} of the {total:,} documents.")
    if empty:
        parts.append(f"Documents with no vector ({empty:,}) are left out of the picture.")
    if vectors.coverage < 0.995:
        parts.append(f"{vectors.coverage:.0%} of the words have a vector.")
    return " ".join(parts)


def bold(name: str) -> str:
    return f"**{md(name[:80] or '(no name)')}**"


def openings(corpus: Corpus, positions: np.ndarray, letters: int) -> list[str]:
    """How these documents start."""
    texts = []
    for first, end in corpus.document_starts[positions[:, None] + [0, 1]].tolist():
        text = " ".join(corpus.sentences[first : min(end, first + letters // 10)].to_pylist())
        goes_on = len(text) > letters or end - first > letters // 10
        texts.append(text[:letters] + "…" if goes_on else text)
    return texts
