"""Models from elsewhere: model files, other tools' vectors, tables of counts and token tables."""

import zlib
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from pages.ui import controls, downloads, jobs, output, state, uploads, widgets
from pages.ui.text import listed, md
from pages.views.models.build import own_model_card
from pages.views.models.importing import keep_model, read_model
from semantics.files.unpack import File
from semantics.limits import IMPORTED_WORDS
from semantics.storage import hub, model_file
from semantics.storage.token_table import pretrained, store_table, table_download
from server import snippets
from server.hosting import hosting
from server.jobs import queue
from server.library import library
from server.workspace import Workspace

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


def pretrained_panel() -> None:
    st.markdown(
        "A language model starts by looking up each token in a table of vectors. Get that table, "
        "and every page works on it. A word that it lacks gets the mean of its pieces' vectors."
    )
    with st.grid(min_column_width=380):
        for name, model in hub.LISTED.items():
            with st.container(border=True, height="stretch"):
                st.markdown(f"**{model.label}** · {model.about}")
                _table(table_download(name), model.label)
    about = "It needs a tokenizer.json and weights as safetensors. None of its code is run."
    example = "google-bert/bert-base-cased"
    typed = controls.text("Another model on the hub", "", "hub", placeholder=example, help=about)
    name = typed.strip().removeprefix("https://huggingface.co/").strip("/")
    with st.popover("Show the code", icon=":material/code:"):
        st.code(snippets.script(snippets.call(pretrained, name or next(iter(hub.LISTED)))))
    if name in hub.LISTED:
        st.info(f"That is {hub.LISTED[name].label}, in the list above.")
    elif name and any(hub.model_folder(name).glob("*/*.semantics")):
        _table(table_download(name), name)
    elif name and downloads.allowed(name):
        _table(jobs.compute("Asking", table_download, name, button="Look up its size"), name)


def _table(download: hub.Download, label: str) -> None:
    if downloads.offer(download, label, store_table, _list_it):
        query = {"model": download.paths[0].stem}
        if query["model"] not in state.model_names():
            library().refresh()
        st.page_link("pages/neighbors.py", label=f"Explore {md(label)}", query_params=query)


def _list_it(workspace: Workspace, path: Path) -> list[str]:
    library().refresh()
    return [path.stem]
