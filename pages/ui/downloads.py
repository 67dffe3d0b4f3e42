"""Pretrained models: nothing is fetched without a click that names the size."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.ui import controls, jobs
from pages.ui.text import md
from semantics.storage import hub
from semantics.storage.catalog import CLASSIC
from server.hosting import hosting
from server.workspace import Workspace

_BYTES_A_SECOND = 5e6  # a guess, for the place in the queue


def _keep_nothing(workspace: Workspace, paths: Any) -> list[str]:
    return []


def offer(
    download: hub.Download,
    label: str = "",
    fetch: Callable[..., Any] = hub.fetch,
    keep: Callable[[Workspace, Any], list[str]] = _keep_nothing,
) -> bool:
    """Whether the files are here. If not, a button gets them, for every visitor."""
    if download.is_here():
        return True
    names = {hub.MINILM: "MiniLM", hub.MULTILINGUAL: "multilingual MiniLM"}
    source = "gensim's collection on GitHub" if download.name in CLASSIC else "Hugging Face"
    label = label or names.get(download, download.name.split("/")[-1])
    if allowed(download.name) and controls.action(
        f"Download {md(label)} ({max(download.size / 1e6, 1):,.0f} MB)",
        f"download-{download.name}-{download.files[0]}",
        icon=":material/download:",
        help=f"It is downloaded once, from {source}. After that it works offline.",
    ):
        seconds = download.size / _BYTES_A_SECOND
        jobs.start(f"Downloading {label}", fetch, download, keep=keep, estimate=seconds)
    return False


def allowed(name: str) -> bool:
    """If the host forbids a download, the page says so."""
    if not (answer := hub.is_allowed(name, hosting().downloads)):
        st.info(f"The host of this server does not allow downloading {md(name)}. Ask them for it.")
    return answer
