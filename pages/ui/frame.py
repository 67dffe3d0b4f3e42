"""What one run of a page shares with the shell around it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import streamlit as st

from pages.ui import address


@dataclass
class Frame:
    title: str
    header: Any  # the container beside the title
    notices: Any  # the container above the page
    presenting: bool
    view: str = ""
    views: tuple[str, ...] = ()
    boxes: dict[str, str] = field(default_factory=dict)  # each text box's key and text
    used: dict[str, Any] = field(default_factory=dict)  # the models and texts drawn on, by key
    counter: Iterator[int] = field(default_factory=count)  # numbers for keys
    caveats: list[str] = field(default_factory=list)  # which the view's Result gets too
    result: Any = None  # the Result that the view returned
    picks_model: bool = False  # whether the header has its model box


def begin(title: str) -> Frame:
    # A press that no run has reached holds only for the screen on which it was made.
    if st.session_state.get("_pressed", {}).setdefault("on", address.link()) != address.link():
        del st.session_state["_pressed"]
    with (header := st.container(horizontal=True, vertical_alignment="center", key="header")):
        st.title(title, anchor=False)
    presenting = (address.get("present") or "").lower() in ("true", "1")
    st.session_state["_frame"] = frame = Frame(
        title, header, st.container(key="notices"), presenting
    )
    return frame


def current() -> Frame:
    return st.session_state["_frame"]


def notice(markdown: str) -> None:
    """Say at the top of the page how the screen differs from what was asked."""
    current().notices.info(markdown)


def press(key: str) -> None:
    st.session_state["_pressed"] = {"key": key}


def pressed(key: str) -> bool:
    waiting = st.session_state.get("_pressed", {}).get("key") == key
    return waiting and bool(st.session_state.pop("_pressed", None))
