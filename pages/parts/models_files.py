"""Models in and out: model files, other tools' vectors and tables of counts."""

import io
import uuid
from functools import partial

import streamlit as st

from pages.ui import jobs, widgets
from pages.ui.text import md
from semantics import snippets
from semantics.corpus.files.unpack import File
from semantics.errors import InputError
from semantics.progress import Progress
from semantics.space import Space
from semantics.storage import model_file, vectors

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
    key = st.session_state.setdefault("_import", uuid.uuid4().hex)
    uploads = st.file_uploader("File", accept_multiple_files=True, key=f"import-{key}")
    if not uploads:
        return
    limit = None
    if kind == "vectors" and not model_file.is_model_file(uploads[0].getvalue()[:64]):
        limit = st.number_input(
            "Keep only the first words",
            1,
            value=_FIRST_WORDS if sum(upload.size for upload in uploads) > _HUGE else None,
            step=10_000,
            placeholder="All",
            key=f"limit-{uploads[0].file_id}",
            width=260,
            help="Files of vectors list the most frequent words first, so the first 100,000 cover "
            "nearly all text and make every page faster. Clear this to keep them all.",
        )
    if st.button("Import", type="primary"):
        files = [File(upload.name, upload.getvalue()) for upload in uploads]
        jobs.make_model(
            (kind, limit, *(upload.file_id for upload in uploads)),
            f"Importing {files[0].name}",
            partial(_read, files, kind, limit),
        )
        st.rerun()


def _read(files: list[File], kind: str, limit: int | None, progress: Progress) -> Space:
    saved = any(model_file.is_model_file(file.data[:64]) for file in files)
    saved = saved or files[0].name.lower().endswith(model_file.SUFFIX)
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

    def content() -> io.BytesIO:
        file = io.BytesIO()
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
