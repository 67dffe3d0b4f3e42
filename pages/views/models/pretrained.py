"""Models: the token tables of pretrained language models, from the Hugging Face hub."""

from pathlib import Path

import streamlit as st

from pages.ui import controls, downloads, jobs, state
from pages.ui.text import md
from semantics.storage import hub
from semantics.storage.token_table import pretrained, store_table, table_download
from server import snippets
from server.library import library
from server.workspace import Workspace


def show() -> None:
    st.markdown(
        "A language model starts by looking up each token in a table of vectors. Get that table, "
        "and every page works on it. A word that it lacks gets the mean of its pieces' vectors."
    )
    with st.grid(min_column_width=380):
        for name, listed in hub.LISTED.items():
            with st.container(border=True, height="stretch"):
                st.markdown(f"**{listed.label}** · {listed.about}")
                _table(table_download(name), listed.label)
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
