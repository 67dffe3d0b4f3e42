"""Corpus: the table of documents, which can be edited or joined with a spreadsheet."""

import json
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui import address, controls, output, state, uploads, widgets
from pages.ui.text import counted, md
from pages.views.corpus import add
from pages.views.corpus.words import code
from semantics.corpus.corpus import Corpus
from semantics.corpus.read import File
from semantics.errors import InputError
from semantics.files.metadata import Edits, as_text
from semantics.web import originals

_ROWS = 1_000  # on a page


def show(corpus: Corpus) -> None:
    options, pages = originals.options_of(corpus), -(-len(corpus.metadata) // _ROWS)
    st.caption(
        "Other pages can group, label and date documents by these columns. Double-click a cell to "
        "change it, or paste a column from a spreadsheet, and then save."
    )
    with widgets.row():
        page = (
            controls.number(f"Page, of {pages:,}", "page", 1, pages, 1, width=150)
            if pages > 1
            else 1
        )
        new = controls.text("New column", "", "column", placeholder="genre", width=200).strip()
        save, status = controls.action("Save changes"), st.empty()
    first = (page - 1) * _ROWS
    edits = _editor(corpus, first, new)
    drafts = json.dumps(edits, ensure_ascii=False) if edits else None
    address.note(unsaved=address.packed({"unsaved": drafts}).get("unsaved"))
    if save and not edits:
        st.toast("No cell has changed. Press Enter in a cell to finish typing in it.")
    elif save:
        _save(corpus, edits)
    elif edits:
        status.markdown(f":orange[Not saved yet: {counted(sum(map(len, edits.values())), 'cell')}]")
    with st.expander("Join a spreadsheet", "metadata" in options):
        st.caption("One of its columns must name the files or the documents. The others are added.")
        uploads.uploader("A table of metadata", "upload-metadata", partial(_join, corpus))
        if "metadata" in options and controls.action(f"Remove {md(options.pop('metadata'))}"):
            add.read(options, corpus)
    table, title = corpus.metadata, f"Documents of {corpus.name}"
    output.share("documents", table, None, code(corpus, "corpus.metadata"), title=title)


def _unsaved() -> Edits:
    """The edits in the address, where they outlast a reload and a turn of the page."""
    try:
        drafts = json.loads(address.get("unsaved") or "{}")
        return {name: {c: str(v) for c, v in cells.items()} for name, cells in drafts.items()}
    except (ValueError, AttributeError, RecursionError):
        return {}


def _editor(corpus: Corpus, first: int, new: str) -> Edits:
    """The cells that differ from the saved ones, by the name of their document."""
    rows = corpus.metadata.iloc[first : first + _ROWS].rename(index=lambda row: row + 1)
    edits = _unsaved()
    own = pd.DataFrame([edits.pop(name, {}) for name in rows["name"]], rows.index)
    # All is text, since the editor forgets what is being typed when a column's type changes.
    columns = list(dict.fromkeys([*rows, *filter(None, [new]), *own]))
    saved = rows.reindex(columns=columns).apply(as_text)
    table = own.reindex(columns=columns).astype("str").fillna(saved)
    length = "words (counted)" if "words" in table else "words"
    table.insert(1, length, np.diff(corpus.document_token_starts[first : first + len(rows) + 1]))
    fixed = ["_index", length, "file"]
    table = st.data_editor(table, key=f"documents-{corpus.key}-{first}", disabled=fixed)
    for column in saved:
        cells = as_text(table[column])
        for row in cells.index[cells != saved[column]]:
            edits.setdefault(rows["name"][row], {})[column] = cells[row].strip()
    return edits


def _save(corpus: Corpus, new: Edits) -> None:
    renamed = {name: cells["name"] for name, cells in new.items() if "name" in cells}
    names = corpus.metadata["name"].replace(renamed)
    if renamed and ("" in renamed.values() or not names.is_unique):
        raise InputError("Each document needs a name of its own. Change the empty or repeated one.")
    options = originals.options_of(corpus)
    anew = originals.from_the_start(corpus, originals.files_of(state.workspace(), corpus))
    edits: Edits = dict(options.get("edits", {})) if anew else {}
    first_names = {cells["name"]: name for name, cells in edits.items() if "name" in cells}
    for name, cells in new.items():
        first_name = first_names.get(name, name)
        edits[first_name] = edits.get(first_name, {}) | cells
    address.change(column=None, unsaved=None)
    add.read(options | {"edits": edits}, corpus)


def _join(corpus: Corpus, files: list[File]) -> None:
    table = state.workspace().files.put(originals.WAITING, *files[0])
    add.read(originals.options_of(corpus) | {"metadata": table.name}, corpus, table)
