"""What a visitor has: a workspace, and results that need not be computed twice."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from pages.ui.text import counted
from semantics.corpus.samples import sample_corpus
from semantics.space import Space
from server import filters
from server.cache import RESULTS, key_of
from server.hosting import hosting
from server.visitors import COOKIE
from server.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    from semantics.corpus.corpus import Corpus

Result = TypeVar("Result")


def workspace() -> Workspace:
    if "_workspace" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        st.session_state["_workspace"] = open_workspace(cookie if isinstance(cookie, str) else None)
    return st.session_state["_workspace"]


def signed_in() -> str:
    """The name under which the host's proxy signed the visitor in, or ""."""
    header = hosting().user_header
    return st.context.headers.get(header, "") if header else ""


def model_names() -> dict[str, str]:
    return {entry.key: entry.name for entry in workspace().models()}


def cached(function: Callable[..., Result], /, *args: Any, **keywords: Any) -> Result:
    """The result of a quick call, computed once for all visitors. Do not change it."""
    return RESULTS.remember(key_of(function, args, keywords), lambda: function(*args, **keywords))


def sample(name: str) -> "Corpus":
    """A sample corpus, shared by all visitors."""
    return cached(_sample, name)


def _sample(name: str) -> "Corpus":
    corpus = sample_corpus(name)
    corpus.key = f"sample-{name}"
    return corpus


def source(key: str) -> "Corpus | Space":
    """What a key names. Callbacks hold keys, so that an idle tab keeps nothing in memory."""
    if conditions := filters.conditions_in(key):
        return cached(filters.filtered, source(filters.whole_key(key)), conditions)
    if key.startswith("sample-"):
        return sample(key.removeprefix("sample-"))
    return workspace().model(key) if key in model_names() else workspace().corpus(key)


def keeping_notice(relevant: bool) -> None:
    """Say so if work will not be kept for good."""
    if relevant and not workspace().persistent:
        st.info(
            "Your work lasts only for this visit, since no cookie reached the server. "
            "Download any model that you want to keep."
        )
    elif relevant and (days := workspace().retention_days):
        st.caption(f"This server deletes your work {counted(days, 'day')} after your last visit.")
