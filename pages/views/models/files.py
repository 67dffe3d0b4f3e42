"""Models in and out: model files, other tools' vectors and tables of counts."""

import io
import uuid

import streamlit as st

from pages.ui import jobs, state, widgets
from pages.ui.text import counted, md
from semantics.errors import InputError
from semantics.files.unpack import File
from semantics.progress import Progress
from semantics.space import Space
from semantics.storage import model_file, vectors
from semantics.storage.formats.rows import TooManyWords
from semantics.web import snippets
from semantics.web.cache import MISSING

_KINDS = {
    "vectors": "Model or word vectors",
    "counts": "Table of counts",
}
_ABOUT = {
    "vectors": "A Semantics Lab model file; word2vec (text or binary), GloVe or fastText .vec, "
    "plain or compressed; or the Embedding Projector's two TSV files together.",
    "counts": "A CSV or Excel table with a word in each row and a context in each column. "
    "Afterwards, Build can turn it into PPMI, tf-idf or SVD vectors.",
}
_EXAMPLE = "word,drink,bark,purr\ndog,3,9,0\ncat,4,0,7\ntea,12,0,0"
_HUGE = 100_000_000  # bytes
_FIRST_WORDS = 100_000
_EXPORTS = {  # format: label, the end of the file's name
    "model": ("Model file", model_file.SUFFIX),
    "word2vec": ("word2vec text", ".txt"),
    "word2vec-binary": ("word2vec binary", ".bin"),
    "projector": ("Embedding Projector", ".zip"),
}


def import_panel() -> None:
    kind = widgets.choice("What to import", _KINDS, "kind")
    st.markdown(_ABOUT[kind])
    if kind == "counts":
        st.code(_EXAMPLE, language=None, width=320)
    key = f"import-{st.session_state.setdefault('_imports', 0)}"
    st.file_uploader(
        "File",
        accept_multiple_files=True,
        key=key,
        on_change=_uploaded,
        args=[key, kind],
        label_visibility="collapsed",
    )
    if files := _waiting():
        _offer_first_words(files)
    elif state.model_key() not in st.session_state.get("_before_import", [state.model_key()]):
        _show_result(state.space())


def _uploaded(key: str, kind: str) -> None:
    files = widgets.take_uploads(key)
    st.session_state["_imports"] += 1  # empties the widget
    if kind == "vectors" and not _is_model(files) and sum(len(f.data) for f in files) > _HUGE:
        state.RESULTS.put(_place(), files)
    elif files:
        _start(files, kind, None)


def _place() -> tuple[str, str]:
    return "import", state.workspace().owner


def _waiting() -> list[File]:
    """A huge upload, until its owner has said how much of it to read."""
    files = state.RESULTS.get(_place())
    return [] if files is MISSING else files


def _offer_first_words(files: list[File]) -> None:
    st.info(
        f"**{md(files[0].name)}** is large. The most frequent words come first, so the first "
        f"{_FIRST_WORDS:,} cover nearly all text, and make every page faster."
    )
    with widgets.row():
        st.number_input("Words", 1, value=_FIRST_WORDS, step=10_000, key="first", width=160)
        st.button(
            "Import the first words",
            type="primary",
            on_click=lambda: _start(_waiting(), "vectors", st.session_state["first"]),
        )
        st.button("Import all", on_click=lambda: _start(_waiting(), "vectors", None))


def _show_result(space: Space) -> None:
    rows, columns = space.vectors.shape
    st.success(
        f"**{md(space.name)}** is now the active model: {counted(rows, 'word')} × "
        f"{counted(columns, 'dimension')}."
    )
    for note in space.recipe.get("notes", []):
        st.caption(md(note))
    with widgets.row():
        for page in ("neighbors", "map", "analogies"):
            st.page_link(f"pages/{page}.py")


def _start(files: list[File], kind: str, limit: int | None) -> None:
    place = _place()

    def work(progress: Progress) -> Space:
        try:
            return _read(files, kind, limit, progress)
        except TooManyWords:
            state.RESULTS.put(place, files)
            raise

    if files:
        state.RESULTS.put(place, [])
        st.session_state["_before_import"] = list(state.model_names())
        jobs.make_model(("import", uuid.uuid4().hex), f"Importing {files[0].name}", work)


def _is_model(files: list[File]) -> bool:
    return any(
        model_file.is_model_file(data[:64]) or name.lower().endswith(model_file.SUFFIX)
        for name, data in files
    )


def _read(files: list[File], kind: str, limit: int | None, progress: Progress) -> Space:
    saved = _is_model(files)
    if (saved or kind == "counts") and len(files) > 1:
        raise InputError("Import one file at a time.")
    if saved:
        return model_file.load(io.BytesIO(files[0].data))
    if kind == "counts":
        from semantics.storage.counts import read_counts

        return read_counts(files[0], progress=progress)
    return vectors.read_vectors(files, limit=limit, progress=progress)


def export_panel(space: Space) -> None:
    labels = {name: label for name, (label, _) in _EXPORTS.items()}
    chosen = widgets.choice("Download as", labels, "format")
    with_text = False
    if chosen == "model":
        st.caption("The vectors and their recipe, to import here later or open in Python.")
        if space.corpus is not None:
            with_text = st.checkbox(
                "Include the text",
                help="Pages that quote the corpus need it. Anyone with the file can then read it.",
            )
    elif not vectors.exportable(space):
        rows, columns = space.vectors.shape
        st.info(
            f"This format writes out every zero, and {md(space.name)} has {rows:,} × {columns:,} "
            "cells. Download a model file, or build an SVD model."
        )
        return
    elif chosen == "projector":
        st.caption("Unzip it, and load vectors.tsv and metadata.tsv in the Embedding Projector.")
    else:
        st.caption("For gensim and most other tools. A space inside a word becomes an underscore.")

    workspace, key = state.workspace(), space.key

    def content() -> io.BytesIO:
        """It outlives this run, so it holds the key: an idle tab keeps no model in memory."""
        space, file = workspace.model(key), io.BytesIO()
        if chosen == "model":
            model_file.save(space, file, corpus=with_text)
        else:
            vectors.write_vectors(space, file, chosen)
        return file

    name = snippets.file_name(space).removesuffix(model_file.SUFFIX) + _EXPORTS[chosen][1]
    st.download_button(
        "Download",
        content,
        name,
        "application/octet-stream",
        on_click="ignore",
        icon=":material/download:",
    )
