"""Models that others trained: classic word vectors, and the token tables of language models."""

from pathlib import Path

import streamlit as st

from pages.ui import controls, downloads, jobs, state
from pages.ui.text import md
from semantics.storage import classic, hub
from semantics.storage.catalog import CLASSIC, LISTED
from semantics.storage.token_table import pretrained, store_table, table_download
from server import snippets
from server.library import library
from server.workspace import Workspace

_GLOVE = {str(about.dimensions): name for name, about in CLASSIC.items() if "glove" in name}
_ABOUT = {
    "word2vec-google-news-300": f"The first {classic.WORDS:,} of its 3 million words and phrases, "
    "which are the commonest. All of them would need 3.6 GB of memory. Capitals count: *Apple* "
    "is not *apple*. Type a phrase as *New York*.",
    "fasttext-wiki-news-subwords-300": f"The commonest {classic.WORDS:,} of its million words, "
    "with capitals. The file holds only whole words, so an unknown word gets no vector.",
}


def show() -> None:
    st.subheader("Classic word vectors", anchor=False)
    st.markdown("These are the English vectors that most courses use. Every page works on them.")
    with st.grid(min_column_width=300):
        with st.container(border=True, height="stretch"):
            st.markdown("**GloVe** · All 400,000 words, in lower case, from Wikipedia and news.")
            glove = _GLOVE[controls.choice("Dimensions", list(_GLOVE), "glove", "100")]
            _offer(classic.download_of(glove), CLASSIC[glove].label)
        for name, about in _ABOUT.items():
            with st.container(border=True, height="stretch"):
                st.markdown(f"**{CLASSIC[name].label}** · {about}")
                _offer(classic.download_of(name), CLASSIC[name].label)
    st.subheader("Token tables of language models", anchor=False)
    st.markdown(
        "A language model starts by looking up each token in a table of vectors. Get that table, "
        "and every page works on it. A word that it lacks gets the mean of its pieces' vectors."
    )
    with st.grid(min_column_width=380):
        for name, model in LISTED.items():
            with st.container(border=True, height="stretch"):
                st.markdown(f"**{model.label}** · {model.about}")
                _offer(table_download(name), model.label)
    _another(glove)


def _another(default: str) -> None:
    about = "It needs a tokenizer.json and weights as safetensors. None of its code is run."
    example = "google-bert/bert-base-cased"
    typed = controls.text("Another model on the hub", "", "hub", placeholder=example, help=about)
    name = typed.strip().removeprefix("https://huggingface.co/").strip("/")
    with st.popover("Show the code", icon=":material/code:"):
        st.code(snippets.script(snippets.call(pretrained, name or default)))
    if listed := LISTED.get(name) or CLASSIC.get(name):
        st.info(f"That is {listed.label}, in the list above.")
    elif name and any(hub.model_folder(name).glob("*/*.semantics")):
        _offer(table_download(name), name)
    elif name and downloads.allowed(name):
        _offer(jobs.compute("Asking", table_download, name, button="Look up its size"), name)


def _offer(download: hub.Download, label: str) -> None:
    store = classic.store if download.name in CLASSIC else store_table
    if downloads.offer(download, label, store, _list_it):
        query = {"model": download.paths[0].stem}
        if query["model"] not in state.model_names():
            library().refresh()
        st.page_link("pages/neighbors.py", label=f"Explore {md(label)}", query_params=query)


def _list_it(workspace: Workspace, path: Path) -> list[str]:
    library().refresh()
    return [path.stem]
