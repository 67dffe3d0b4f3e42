"""Corpus: the table of documents, which can be edited or joined with a spreadsheet."""

import json
import uuid
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui import address, controls, output, selection, state, uploads, widgets
from pages.ui.result import Result
from pages.ui.text import counted, md
from pages.views.corpus import add
from pages.views.corpus.words import code, page_start
from semantics.corpus.corpus import Corpus
from semantics.corpus.read import File
from semantics.files.metadata import LOOSE, Edits, as_text, merged, sheets_of
from server import originals, page_queue

_ROWS = 1_000  # on a page
_PAUSE = Path(__file__).with_name("pause.js").read_text("utf-8")


@dataclass
class _Editor:
    """The table that the editor was given, which stays the same while cells are typed."""

    key: str
    shows: tuple[str, int, str]  # the corpus's key, the first row and the new column
    table: pd.DataFrame
    names: list[str]  # of its documents, as they are saved
    drafts: Edits  # what had been typed before, on any page
    typed: Edits = field(default_factory=dict)

    @property
    def edits(self) -> Edits:
        return merged(self.drafts, self.typed)

    def draw(self) -> None:
        fixed = ["_index", self.table.columns[1], "file"]
        st.data_editor(self.table, key=self.key, disabled=fixed, on_change="ignore")
        st.components.v2.component("pause", js=_PAUSE)(key="pause", on_paused_change=lambda: None)


def note_typing() -> None:
    """Every run of the page calls this, since a click on another view may bring the last cells."""
    editor: _Editor | None = st.session_state.get("_editor")
    if not editor or editor.key not in st.session_state:
        return
    typed: Edits = {}
    for row, cells in st.session_state[editor.key]["edited_rows"].items():
        for column, cell in cells.items():
            if (text := (cell or "").strip()) != editor.table[column].iloc[int(row)]:
                typed.setdefault(editor.names[int(row)], {})[column] = text
    editor.typed = typed


def show(corpus: Corpus) -> Result:
    corpus = selection.unfiltered(corpus)
    with widgets.row():
        first = page_start(len(corpus.metadata), _ROWS)
        new = controls.text("New column", "", "column", placeholder="genre", width=200).strip()
        button, status = st.container(width="content"), st.empty()
    editor = _editor(corpus, first, new)
    edits = editor.edits
    if edits:
        status.markdown(f":orange[Not saved yet: {counted(sum(map(len, edits.values())), 'cell')}]")
    with button:  # drawn last, so that a run which is interrupted does not use up the click
        save = controls.action("Save changes")
    if save and edits:
        with output.problems():
            _save(corpus, editor)
    elif save:
        st.toast("No cell has changed. Press Enter in a cell to finish typing in it.")
    address.note(unsaved=json.dumps(edits, ensure_ascii=False) if edits else None)
    return Result(
        title=f"Documents of {corpus.name}",
        finding=f"The text has {counted(len(corpus.metadata), 'document')}. Other pages can group, "
        "label and date them by these columns.",
        pictures=[editor],
        caveats=[
            "Double-click a cell to change it, or paste a column from a spreadsheet. Then save."
        ],
        table=corpus.table(),
        summary=corpus.metadata.iloc[first : first + _ROWS],
        code=code(corpus, "corpus.table()"),
        below=partial(_sheets, corpus),
    )


def _unsaved() -> Edits:
    """The edits in the address, where they outlast a reload and a turn of the page."""
    try:
        drafts = json.loads(address.get("unsaved") or "{}")
        return {name: {c: str(v) for c, v in cells.items()} for name, cells in drafts.items()}
    except (ValueError, AttributeError, RecursionError):
        return {}


def _editor(corpus: Corpus, first: int, new: str) -> _Editor:
    """A new editor starts with all the cells that are not saved yet."""
    editor: _Editor | None = st.session_state.get("_editor")
    if not editor or editor.key not in st.session_state or editor.shows != (corpus.key, first, new):
        same = editor and originals.latest(state.workspace(), editor.shows[0]) == corpus.key
        drafts = editor.edits if editor and same else _unsaved()
        editor = st.session_state["_editor"] = _new_editor(corpus, first, new, drafts)
    return editor


def _new_editor(corpus: Corpus, first: int, new: str, drafts: Edits) -> _Editor:
    rows = corpus.metadata.iloc[first : first + _ROWS].rename(index=lambda row: row + 1)
    names = rows["name"].tolist()
    own = pd.DataFrame([drafts.get(name, {}) for name in names], rows.index)
    # All is text, so that a cell takes whatever is typed.
    columns = list(dict.fromkeys([*rows, *filter(None, [new]), *own]))
    saved = rows.reindex(columns=columns).apply(as_text)
    table = own.reindex(columns=columns).astype("str").fillna(saved)
    length = "words (counted)" if "words" in table else "words"
    table.insert(1, length, np.diff(corpus.document_token_starts[first : first + len(rows) + 1]))
    return _Editor(f"documents-{uuid.uuid4().hex}", (corpus.key, first, new), table, names, drafts)


def _save(corpus: Corpus, editor: _Editor) -> None:
    """The edits are cleared only once they are stored."""
    workspace = state.workspace()
    page_queue.let_next_run()  # other visitors need not wait for the disk
    key = originals.save_edits(workspace, corpus, editor.edits)
    editor.key, editor.drafts, editor.typed = "documents-saved", {}, {}  # no editor has this key
    selection.use_text(key)
    address.change(corpus=key, column=None, unsaved=None)
    st.toast("Your changes are saved.", icon=":material/check:")
    st.rerun()


def _sheets(corpus: Corpus) -> None:
    options = originals.options_of(corpus)
    names = sheets_of(options)
    if loose := [note for note in corpus.notes if f"” {LOOSE} " in note]:
        with st.expander(f"Check {counted(len(loose), 'name')} that matched only roughly", True):
            st.caption("If one is wrong, correct its cells above, or its name in your spreadsheet.")
            st.text("\n".join(loose))
    with st.expander("Join a spreadsheet", bool(names)):
        st.caption("One of its columns must name the files or the documents. The others are added.")
        uploads.uploader("A table of metadata", "upload-metadata", partial(_join, corpus))
        if not originals.from_the_start(corpus, originals.files_of(state.workspace(), corpus)):
            return  # with no files to go back to, a join cannot be undone
        for name in names:
            if controls.action(f"Remove {md(name)}"):
                add.read(options | {"metadata": [n for n in names if n != name]}, corpus)


def _join(corpus: Corpus, files: list[File]) -> None:
    options = originals.options_of(corpus)
    table = originals.store_sheet(state.workspace(), corpus, files[0])
    earlier = [name for name in sheets_of(options) if name != table.name]
    add.read(options | {"metadata": [*earlier, table.name]}, corpus, table)
