"""Models from elsewhere: model files, other tools' vectors, and tables of counts."""

import zlib
from functools import partial
from typing import Any

import streamlit as st

from pages.ui import controls, jobs, output, state, uploads, widgets
from pages.ui.text import listed
from pages.views.models.build import own_model_card
from pages.views.models.importing import keep_model, read_model
from semantics.files.unpack import File
from semantics.limits import IMPORTED_WORDS
from semantics.storage import model_file
from server.hosting import hosting
from server.jobs import queue

_KINDS = {
    "vectors": "Model or word vectors",
    "counts": "Table of counts",
}
_ABOUT = {
    "vectors": "A Semantics Lab model file; word2vec (text or binary), GloVe or fastText .vec, "
    "plain or compressed; or the Embedding Projector's two TSV files together.\n\n"
    "For **your own embeddings** of sentences, products or anything else: a CSV, Parquet or JSON "
    "Lines table with a column of lists; a JSON object of vectors; or a NumPy .npy or .npz file "
    "together with a file of labels. The other columns are kept, to color and filter the map by.",
    "counts": "A CSV or Excel table with a word in each row and a context in each column. "
    "Afterwards, Build can turn it into PPMI, tf-idf or SVD vectors.",
}
_EXAMPLE = "word,drink,bark,purr\ndog,3,9,0\ncat,4,0,7\ntea,12,0,0"
_HUGE = 100_000_000  # bytes
_FIRST_WORDS = 100_000


def import_panel() -> None:
    kind = controls.choice("What to import", _KINDS, "kind")
    st.markdown(_ABOUT[kind])
    if kind == "counts":
        st.code(_EXAMPLE, language=None, width=320)
    uploads.uploader(
        "File",
        "import",
        partial(_take, kind),
        accept_multiple_files=True,
        label_visibility="collapsed",
        max_upload_size=hosting().upload_mb,
    )
    workspace = state.workspace()
    for batch in sorted({f.kind for f in workspace.files.list() if f.kind.startswith("import-")}):
        if not queue().is_using(workspace.owner, batch):
            with st.container(border=True):
                _waiting(batch)
    own_model_card()


def _take(kind: str, files: list[File]) -> None:
    """Files that came together wait in the workspace as a batch, until they are a model."""
    batch = f"import-{kind}-{zlib.crc32(ascii([file.name for file in files]).encode()):x}"
    for file in files:
        state.workspace().files.put(batch, *file)
    if not _may_be_cut(batch) or sum(len(file.data) for file in files) <= _HUGE:
        _start(batch)


def _waiting(batch: str) -> None:
    """An upload that is huge, or whose import failed."""
    files, size = state.workspace().files.list(batch), None
    st.markdown(f"Not imported yet: {listed([file.name for file in files])}.")
    if _may_be_cut(batch):
        st.caption(
            "Of a large vocabulary, keep only the first words. The most frequent come first, so "
            f"{_FIRST_WORDS:,} cover nearly all text, and make every page faster. For sentences, "
            "products and other items, choose **Import all**."
        )
    with widgets.row():
        if _may_be_cut(batch):
            with output.problems():
                size = controls.number(
                    "Words", f"first-{batch[-4:]}", 1, IMPORTED_WORDS, _FIRST_WORDS, width=160
                )
            if controls.action("Import the first words", f"cut-{batch}", type="primary") and size:
                _start(batch, limit=size)
        if controls.action("Import all", f"all-{batch}"):
            _start(batch)
        if controls.action("Delete", f"delete-{batch}", icon=":material/delete:"):
            state.workspace().files.delete(batch)
            st.rerun()


def _may_be_cut(batch: str) -> bool:
    names = [file.name.lower() for file in state.workspace().files.list(batch)]
    return "vectors" in batch and not any(name.endswith(model_file.SUFFIX) for name in names)


def _label(batch: str) -> str:
    return f"Importing {', '.join(file.name for file in state.workspace().files.list(batch))}"


def _start(batch: str, **options: Any) -> None:
    files, keep = state.workspace().files.list(batch), partial(keep_model, batch)
    jobs.start(_label(batch), read_model, files, "counts" in batch, keep=keep, **options)
