"""Two pages of controls, which print what they were given."""

import sys
from pathlib import Path

import streamlit as st

sys.path.insert(0, str(Path(__file__).parents[2]))
from app import SCRIPT
from pages.ui import address, controls, frame, internals, output, selection, state, uploads
from server.startup import middleware


def first():
    selection.model()
    view = controls.view("One", "Two", keep=["word"])
    word = controls.text("Word", "cat", "word")
    n = controls.number("Size", "n", 1, 50, 10 if view == "One" else None)
    with st.popover("More"):
        long = controls.text("Long", "", "long", lines=3)
    if controls.action("Build"):
        st.session_state.setdefault("built", []).append(f"{word}{n}")
    if view == "Two":
        uploads.uploader("File", "file", lambda files: address.change(word=files[0].data.decode()))
    st.text(f"{view} {word} {n} {len(long)} built={st.session_state.get('built', [])}")


def second():
    if not address.get("gone"):
        controls.text("Word", "dog", "word")
    if controls.action("Remove"):
        address.go(word=None, gone=True)
    st.text(f"{address.get('word')} again={controls.action('Again')}")


def main():
    page = st.navigation([st.Page(first, default=True), st.Page(second)])
    st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)
    address.enter(page.url_path, state.workspace().files)
    frame.begin("Controls")
    with output.problems():
        page.run()


app = st.App(
    main, middleware=middleware(print, internals.download_in), on_script_error=output.apologize
)
