"""What a visitor has: a workspace, and results that need not be computed twice."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from pages.ui.text import counted, md
from semantics.corpus.samples import sample_corpus
from semantics.space import Space
from server import filters, visitors
from server.cache import RESULTS, key_of
from server.hosting import codespace, hosting
from server.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    from semantics.corpus.corpus import Corpus

Result = TypeVar("Result")
_WATCH = Path(__file__).with_name("sign_in.js").read_text("utf-8")


def workspace() -> Workspace:
    if "_workspace" not in st.session_state:
        visitor = visitors.visitor(signed_in(), st.context.cookies)
        st.session_state["_workspace"] = open_workspace(visitor)
    return st.session_state["_workspace"]


def signed_in() -> str:
    """The name under which the host's proxy signed the visitor in, or ""."""
    header = hosting().user_header
    return visitors.signed_in(st.context.headers.get_all(header)) if header else ""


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
    """Say whose work this is, and if it will not be kept for good."""
    if name := signed_in():
        _watch_sign_in(name)
    if not relevant:
        return
    if name:
        st.caption(f"You are signed in as {md(name)}. Your work is kept under that name.")
        _offer_earlier_work(name)
    remedy = "To keep it, download it from Report, under All my work."
    if not workspace().persistent:
        st.info(f"Your work lasts only for this visit, since your cookies are blocked. {remedy}")
        if hosting().allow_frame and st.context.url:
            st.link_button("Open in its own tab, where cookies may work", st.context.url)
    elif hosting().temporary:
        st.info(f"This server loses your work whenever it restarts or goes to sleep. {remedy}")
    elif days := workspace().retention_days:
        st.caption(f"This server deletes your work {counted(days, 'day')} after your last visit.")
    elif codespace():
        st.caption(f"Your work is deleted with this codespace. {remedy}")


def _watch_sign_in(name: str) -> None:
    """A connection outlasts its sign-in, so the tab itself checks who is at the computer."""
    prefix = st.get_option("server.baseUrlPath").strip("/")
    health = f"/{prefix}/_stcore/health".replace("//", "/")
    tab = json.dumps([health, visitors.fingerprint(visitors.visitor(name, {}))])
    st.html(f"<script>{_WATCH.replace('TAB', tab)}</script>", unsafe_allow_javascript=True)


def _offer_earlier_work(name: str) -> None:
    """Work saved under the cookie may be another student's, so it moves only when asked for."""
    key = visitors.browser_key(st.context.cookies)
    if key and (earlier := open_workspace(key)).bytes_used:
        with st.expander("This browser has work that was saved without signing in"):
            st.write("On a shared computer it may be someone else's. If so, leave it for them.")
            if st.button(f"It is mine: move it to {md(name)}"):
                workspace().check_disk(earlier.bytes_used)
                workspace().absorb(earlier)
                st.rerun()
