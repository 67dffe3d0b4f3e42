"""Choose a table of counts and edit it. An edited table is text in the address, as `counts`."""

import re
from functools import partial
from itertools import count
from typing import Any

import pandas as pd
import streamlit as st

from pages.ui import (
    address,
    controls,
    jobs,
    output,
    selection,
    state,
    table_choice,
    uploads,
    widgets,
)
from pages.views.learn import lesson
from semantics import limits
from semantics.corpus.query import split_list
from semantics.errors import InputError
from semantics.files.unpack import File
from semantics.lessons import tables
from semantics.lessons.tables import EXAMPLES, Example
from semantics.models.methods import build
from semantics.progress import silent
from semantics.space import Space
from semantics.storage.counts import read_counts, read_matrix

KEYS = ("table", "counts", "file", "how", "columns", "words", "contexts")  # which table it is
PICKS = ("word", "context", "first", "second", "x", "y", "rank", "dimension")  # places in it
TYPED, CORPUS, FILE = "My table", "My corpus", "My CSV file"
WEIGHTINGS = {
    "counts": "Raw counts",
    "ppmi": "PPMI",
    "tfidf": "tf-idf",
    "log-entropy": "Log-entropy",
    "ttest": "t-test",
}
_KIND = "typed-table"  # of file in the workspace
_VECTOR = re.compile(r"(?:\b(\w+) *[=:] *)?\[( *[-−+.\d][^][]*)\]")  # as in u = [2, 1, -3, 0]
_NEGATIVE = re.compile(r"(?<!\w)[-−]\.?\d")
_QUICK = 20_000  # bytes that are read without a job


def picker(example: str) -> str:
    """The box of tables: the examples, ways to bring one, and those that the visitor has typed."""
    saved = {file.name: file for file in reversed(state.workspace().files.list(_KIND))}
    if file := saved.get(address.get("table") or ""):
        address.note(**address.packed({"counts": file.read().decode()}))
    if typed := address.get("counts") is not None:
        address.note(table=None)
    names = [*([TYPED] if typed else []), *EXAMPLES, CORPUS, FILE, *saved]
    first, clears = TYPED if typed else example, (*KEYS[1:], *PICKS)
    return controls.select("Table", names, "table", first, clears=clears, width=200)


def carried() -> dict[str, Any]:
    """The part of the address that takes the table along to the next page."""
    return {key: address.get(key) for key in (*KEYS, "corpus", "weighting")}


def load(name: str, signed: bool = False) -> Example:
    """The chosen table, with its editor. Only if `signed` may it hold negative numbers."""
    if name in EXAMPLES:
        _editor(tables.as_text(EXAMPLES[name].counts))
        return EXAMPLES[name]
    if name == TYPED:
        return tables.example(*_typed(), signed)
    counts, about = _of_corpus() if name == CORPUS else _of_file()
    _editor(tables.as_text(counts))
    return tables.example(counts, about)


def _editor(text: str) -> Any:
    editor = st.expander("Edit the counts", icon=":material/edit:", type="compact")
    with editor:
        st.html("<style>.st-key-counts textarea{font-family:monospace;white-space:pre}</style>")
        label = (
            "Contexts on top, then a word on each line. You can paste from a spreadsheet, or type "
            "vectors such as `[2, 1, 3, 0]`."
        )
        lines = min(max(text.count("\n") + 2, 4), 14)
        controls.text(
            label, text, "counts", lines=lines, clears=["table", "file", "how", "columns"]
        )
    return editor


def _typed() -> tuple[pd.DataFrame, str]:
    """The table in the address. A copy goes to the workspace, and never replaces another."""
    files, text = state.workspace().files, address.get("counts") or ""
    data, kept = text.strip("\r\n").encode(), files.list(_KIND)
    copies = [file for file in kept if file.size >= len(data) and file.read() == data]
    with _editor(text):
        if controls.action("Delete this table", icon=":material/delete:"):
            for copy in copies:
                files.delete(_KIND, copy.name)
            address.go(**dict.fromkeys([*KEYS, *PICKS]))
    if not copies and (words := re.findall(r'\n\s*"?([^,;\t\n"]{1,16})', text.strip())[:3]):
        names = (f"Mine{f' {n}' if n > 1 else ''}: {', '.join(words)}" for n in count(1))
        with output.problems():
            files.put(_KIND, next(name for name in names if not files.get(_KIND, name)), data)
    if _VECTOR.match(text.strip()):
        return _vectors(text), "Your vectors."
    run = state.cached if len(data) < _QUICK else partial(jobs.compute, "Reading the table")
    file = File("your table.csv", data)
    how: dict[str, Any] = {"encoding": "utf-8", "header": True, "first_line": 1}
    if _NEGATIVE.search(text):
        read = run(read_matrix, file, silent, **how)
        if max(read.values.shape) <= limits.LESSON_WORDS:
            return pd.DataFrame(read.values.toarray(), read.words, read.contexts), "Your vectors."
    return _shown(run(read_counts, file, **how), "Your counts.")


def _vectors(text: str) -> pd.DataFrame:
    """The cells stay text, so that `tables.example` can name one that is not a number."""
    found = _VECTOR.findall(text)
    if len(found) < 2 or re.search(r"\w", _VECTOR.sub("", text)):
        raise InputError("Type two or more vectors, each in brackets, as in: u = [2, 1, 3, 0]")
    rows = [re.split(r"\s*[,;]\s*|\s+", cells.strip().replace("−", "-")) for _, cells in found]
    if len({len(row) for row in rows}) > 1:
        raise InputError("The vectors differ in length. Give each as many numbers as the others.")
    names = [name or f"vector {n}" for n, (name, _) in enumerate(found, 1)]
    return pd.DataFrame(rows, names, [f"dimension {n + 1}" for n in range(len(rows[0]))])


def _of_corpus() -> tuple[pd.DataFrame, str]:
    with widgets.row():
        corpus = selection.text("lee", clears=["words", "contexts", *PICKS])
        kind = controls.choice(
            "Columns", ("Words", "Documents"), "columns", clears=["contexts", *PICKS]
        )
        settings: dict[str, Any] = {"window": 2} if kind == "Words" else {"contexts": "documents"}
        counts = _piece(lesson.corpus_counts(corpus, **settings))
    where = "within two words of each context" if kind == "Words" else "in each document"
    return counts, f"How often each word occurs {where}. Totals cover just these cells."


def _of_file() -> tuple[pd.DataFrame, str]:
    label = "Counts as CSV, TSV or Excel: words down the side, contexts along the top"
    with st.expander("Choose a file", expanded=not state.workspace().files.list("table")):
        file = uploads.brought(label, "table", "file")
    if file is None:
        st.stop()
    read = partial(jobs.compute, "Reading the table", read_counts, file)
    return _shown(table_choice.settled("how", file.name, read), f"The counts in {file.name}.")


def _shown(space: Space, about: str) -> tuple[pd.DataFrame, str]:
    about = " ".join([about, *space.recipe["notes"]])
    if max(space.vectors.shape) <= limits.LESSON_WORDS:
        return pd.DataFrame(space.vectors.toarray(), space.words, space.contexts), about
    with widgets.row():
        counts = _piece(space)
        if controls.action("Build a model from all of it"):
            jobs.start(f"Building SVD from {space.name}", build, space, "svd")
    return (
        counts,
        f"{about} The table is too large to show: you see a part of it, and the totals cover only "
        "that part.",
    )


def _piece(space: Space) -> pd.DataFrame:
    example = ", ".join(state.cached(tables.related_words, space))
    words = controls.text("Words", example, "words", clears=PICKS)
    contexts = controls.text(
        "Contexts", "", "contexts", placeholder="The most telling", width=200, clears=PICKS
    )
    terms = [term for item in split_list(words) for term in space.terms(item)]
    return tables.count_table(space, terms, split_list(contexts))
