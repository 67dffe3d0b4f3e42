"""Models in and out: model files, other tools' vectors and tables of counts."""

import zlib
from functools import partial
from typing import Any

import streamlit as st

from pages.ui import controls, jobs, output, state, uploads, widgets
from pages.ui.text import listed
from pages.views.models.common import own_model_card
from pages.views.models.importing import keep_model, read_model
from semantics.corpus.corpus import Corpus
from semantics.files.unpack import File
from semantics.limits import IMPORTED_WORDS
from semantics.space import Space
from semantics.storage import model_file
from server import export, snippets
from server.hosting import hosting
from server.server import queue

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
    running = {job.label for job in queue().active(workspace.owner)}
    for batch in sorted({f.kind for f in workspace.files.list() if f.kind.startswith("import-")}):
        if _label(batch) not in running:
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
            f"If a file is large, keep only its first words. The most frequent come first, so "
            f"{_FIRST_WORDS:,} cover nearly all text, and make every page faster."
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


def _what_leaves(corpus: Corpus, with_text: bool) -> str:
    if with_text:
        columns = listed(list(corpus.metadata.columns), 20)
        return f"Anyone with the file can read the whole text, and these columns: {columns}."
    stays = " Your replacements stay here too." if corpus.options.replacements else ""
    return f"Of your text, the file holds only the model’s words and their counts.{stays}"


def export_panel(space: Space) -> None:
    labels = {name: label for name, (label, _) in _EXPORTS.items()}
    chosen = controls.choice("Download as", labels, "format")
    with_text = False
    if chosen == "model":
        st.caption("The vectors and their recipe, to import here later or open in Python.")
        if space.corpus is not None:
            with_text = controls.toggle(
                "Include the text",
                "text",
                help="Pages that quote the corpus need it.",
            )
            st.caption(_what_leaves(space.corpus, with_text))
    elif not export.exportable(space):
        rows, columns = space.vectors.shape
        st.info(
            f"This format writes out every cell, zeros too, and {rows:,} × {columns:,} is too much "
            "for this server. Download a model file, or build a smaller model by SVD."
        )
        return
    elif chosen == "projector":
        st.caption("Unzip it, and load vectors.tsv and metadata.tsv in the Embedding Projector.")
    else:
        st.caption("For gensim and most other tools. A space inside a word becomes an underscore.")

    # It outlives this run, so it holds the key: an idle tab keeps no model in memory.
    content = partial(export.exported, state.workspace(), space.key, chosen, with_text)
    name = snippets.file_name(space).removesuffix(model_file.SUFFIX) + _EXPORTS[chosen][1]
    st.download_button(
        "Download",
        content,
        name,
        "application/octet-stream",
        on_click="ignore",
        icon=":material/download:",
    )
