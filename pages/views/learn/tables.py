"""Choose a table of counts and edit it. Edits last for the visit, on all of the Learn pages."""

import uuid
from typing import Any

import pandas as pd
import streamlit as st

from pages.ui import jobs, state, widgets
from pages.views.learn import inputs
from semantics import limits
from semantics.analysis.words.examples import split_list
from semantics.lessons import tables
from semantics.lessons.association import largest_cell
from semantics.lessons.tables import EXAMPLES, Example
from semantics.models.methods import build
from semantics.progress import Progress
from semantics.space import Space

SENTENCES, CORPUS, FILE = "My sentences", "My corpus", "My CSV file"


def picker(first: str) -> str:
    names = [*EXAMPLES, *[SENTENCES] * ("_sentence_counts" in st.session_state), CORPUS, FILE]
    if st.session_state.get("table") == st.session_state.get("_first_table", first) != first:
        st.session_state["table"] = first  # each view has its own example, until one is chosen
    st.session_state["_first_table"] = first
    return st.selectbox(
        "Table", names, names.index(first), key="table", bind="query-params", width=165
    )


def carried() -> dict[str, str]:
    """The address's part that takes a visitor's own table along to the next page."""
    name = st.session_state.get("table")
    return {"table": name} if name in (SENTENCES, FILE) else {}


def load(name: str) -> Example:
    """The chosen table with its edits. Draws the editor, and whatever else the choice needs."""
    if name in EXAMPLES:
        example = EXAMPLES[name]
        counts = _edited(name, example.counts)
        about = example.about if counts.equals(example.counts) else "The counts as you edited them."
        return example._replace(counts=counts, about=about)
    if name == SENTENCES:
        counts, about = st.session_state["_sentence_counts"], "The counts from your sentences."
    else:
        counts, about = _of_corpus() if name == CORPUS else _of_file()
    counts = _edited(name, counts)
    return Example(counts, about, largest_cell(counts), (counts.index[0], counts.index[1]))


def _of_corpus() -> tuple[pd.DataFrame, str]:
    with widgets.row():
        corpus = widgets.corpus_picker("lee")
        kind = widgets.choice("Columns", ("Words", "Documents"), "columns")
        settings: dict[str, Any] = {"window": 2} if kind == "Words" else {"contexts": "documents"}
        counts = _excerpt(inputs.corpus_counts(corpus, **settings))
    where = "within two words of each context" if kind == "Words" else "in each document"
    return counts, f"How often each word occurs {where}. Totals cover just these cells."


def _of_file() -> tuple[pd.DataFrame, str]:
    def keep() -> None:
        from semantics.corpus.read import File

        if upload := st.session_state["counts_file"]:
            st.session_state["_counts_file"] = upload.file_id, File(upload.name, upload.getvalue())

    def read(progress: Progress) -> Space:
        from semantics.storage.counts import read_counts

        return read_counts(file, progress=progress)

    with st.expander("Choose a file", expanded="_counts_file" not in st.session_state):
        label = "Counts as CSV, TSV or Excel: words down the side, contexts along the top"
        st.file_uploader(label, key="counts_file", on_change=keep)
    if "_counts_file" not in st.session_state:
        st.stop()
    key, file = st.session_state["_counts_file"]
    space = jobs.result(("lesson-file", key), "Reading the table", read, shared=False)
    about = " ".join([f"The counts in {file.name}.", *space.recipe["notes"]])
    if max(space.vectors.shape) <= limits.LESSON_WORDS:
        return pd.DataFrame(space.vectors.toarray(), space.words, space.contexts), about
    with widgets.row():
        counts = _excerpt(space)
        st.button(
            "Build a model from all of it",
            on_click=jobs.make_model,
            args=[(key,), "Building SVD", lambda progress: build(space, "svd", progress=progress)],
        )
    return counts, f"{about} It is too large to show, so this is a piece, with totals of its own."


def _excerpt(space: Space) -> pd.DataFrame:
    example = state.cached(("related words", space.key), lambda: tables.related_words(space))
    words = widgets.text("Words", ", ".join(example), "words")
    contexts = widgets.text("Contexts", "", "contexts", placeholder="The most telling", width=200)
    return tables.count_table(space, split_list(words), split_list(contexts))


def _edited(name: str, original: pd.DataFrame) -> pd.DataFrame:
    edits = st.session_state.setdefault("_edits", {})
    if name not in edits or not edits[name]["original"].equals(original):
        edits[name] = {"original": original, "now": original, "place": None}
    edit = edits[name]
    # Streamlit holds edits as changes to the table it was given, and drops them with the widget.
    place = st.context.url, st.session_state.get("view")
    if edit["place"] != place or edit["key"] not in st.session_state:
        edit |= {"given": edit["now"], "place": place, "key": f"edit-{uuid.uuid4().hex}"}

    def change_columns(key: str) -> None:
        names = [name.strip() for name in st.session_state[key].split(",") if name.strip()]
        if names := list(dict.fromkeys(names))[: limits.LESSON_WORDS + 1]:
            edit.update(now=tables.with_columns(edit["now"], names), place=None)

    with st.expander("Edit the counts", icon=":material/edit:", type="compact"):
        given = edit["given"]
        numbered = given.set_axis([f"c{i}" for i in range(given.shape[1])], axis=1)
        config = {f"c{i}": st.column_config.NumberColumn(str(n)) for i, n in enumerate(given)}
        rows = st.data_editor(
            numbered.reset_index(names="word"),
            hide_index=True,
            num_rows="dynamic",
            column_config=config,
            key=edit["key"],
            placeholder="",
            alt="The counts",
        )
        edit["now"] = rows.set_index("word").set_axis(given.columns, axis=1)
        with widgets.row():
            key = f"{edit['key']}-columns"
            label = "Columns, with commas between: add, remove or rename"
            st.text_input(label, ", ".join(given), key=key, on_change=change_columns, args=[key])
            st.button("Undo my edits", on_click=edits.pop, args=[name])
    return tables.checked(edit["now"])
