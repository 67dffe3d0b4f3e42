"""What a visitor has: a workspace, an active model, and results that need not be computed twice."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, TypeVar

import streamlit as st

from pages.ui.text import counted
from semantics.space import Space
from semantics.web.cache import RESULTS
from semantics.web.server import COOKIE
from semantics.web.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    from semantics.corpus.corpus import Corpus

Result = TypeVar("Result")
_CARRIED = ("corpus", "sentences")  # choices that mean the same on every page


def workspace() -> Workspace:
    if "_workspace" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        st.session_state["_workspace"] = open_workspace(cookie if isinstance(cookie, str) else None)
    return st.session_state["_workspace"]


def space() -> Space:
    """The active model. Asking puts it in the address, so that a link opens the same view."""
    key = model_key()
    if st.query_params.get("model") != key:
        st.query_params["model"] = key
    st.session_state["_linked"] = key
    return workspace().model(key)


def model_key() -> str:
    """Each browser tab has its own active model; a new tab starts on the one last chosen."""
    key = st.session_state.get("_model")
    if key not in model_names():
        key = st.session_state["_model"] = workspace().active_model
    return key


def model_names() -> dict[str, str]:
    return {entry.key: entry.name for entry in workspace().models()}


def use_model(key: str) -> None:
    st.session_state["_model"] = workspace().active_model = key


def cached(key: Hashable, compute: Callable[[], Result]) -> Result:
    """Compute once for all visitors. The key must hold every input: `space.key`, not its name.

    The result is shared, so do not change it. Keys from different files cannot collide.
    """
    return RESULTS.remember((compute.__code__.co_filename, key), compute)


def sample(name: str) -> "Corpus":
    """A sample corpus, shared by all visitors."""
    from semantics.corpus.samples import sample_corpus

    def read() -> "Corpus":
        corpus = sample_corpus(name)
        corpus.key = f"sample-{name}"
        return corpus

    return cached(("sample", name), read)


def source(key: str) -> "Corpus | Space":
    """What a key names. Callbacks hold keys, so that an idle tab keeps nothing in memory."""
    if key.startswith("sample-"):
        return sample(key.removeprefix("sample-"))
    return workspace().model(key) if key in model_names() else workspace().corpus(key)


def enter(page: str) -> None:
    """Forget the last page's query. Streamlit would hand its "method" to this page's "method"."""
    if st.session_state.setdefault("_page", page) != page:
        st.session_state["_page"] = page
        for key in map(str, list(st.session_state)):
            if key.isidentifier() and not key.startswith("_") and key not in _CARRIED:
                del st.session_state[key]


def follow_link() -> None:
    """Switch to the model in the address, if it is new there."""
    asked = st.query_params.get("model")
    if asked and asked != st.session_state.get("_linked"):
        if asked not in model_names():
            st.title("This model is not available", anchor=False)
            st.info("The link is to a model that is private to someone else, or that was deleted.")
            st.button("Continue with my models", on_click=st.query_params.clear)
            st.stop()
        st.session_state["_linked"] = asked
        use_model(asked)


def keeping_notice(relevant: bool) -> None:
    """Say so if work will not be kept for good."""
    if relevant and not workspace().persistent:
        st.info(
            "Your work lasts only for this visit, since no cookie reached the server. "
            "Download any model that you want to keep."
        )
    elif relevant and (days := workspace().retention_days):
        st.caption(f"This server deletes your work {counted(days, 'day')} after your last visit.")


def model_picker() -> None:
    names = model_names()
    st.session_state["_picker"] = model_key() or None
    st.selectbox(
        "Model",
        names,
        format_func=lambda key: f"Model: {names.get(key, '')}",
        key="_picker",
        on_change=lambda: use_model(st.session_state["_picker"]),
        label_visibility="collapsed",
        width=340,
    )
