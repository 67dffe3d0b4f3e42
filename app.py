"""The shell: navigation, the active model and running jobs. Run `streamlit run app.py`."""

# ruff: noqa: E402
from server import process

process.start_early()  # before the slow imports

from pathlib import Path

import streamlit as st

from pages.ui import (
    address,
    controls,
    frame,
    internals,
    jobs,
    manual,
    menu,
    output,
    state,
    worksheet,
)
from server import page_queue, startup

FOLDER = Path(__file__).resolve().parent / "pages"
SCRIPT = (FOLDER / "ui" / "shell.js").read_text("utf-8")
ICON = (FOLDER / "ui" / "icon.svg").read_text("utf-8")  # for an emoji, Streamlit loads them all
LOGO = (FOLDER / "ui" / "logo.svg").read_text("utf-8")


def main() -> None:
    with page_queue.turn(st.session_state):
        _shell()


def _shell() -> None:
    st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=220)
    st.logo(LOGO, size="large")
    page = menu.navigation()
    name = page.url_path or "start"
    title = menu.TITLES[name] if page.url_path else "Semantics Lab"
    st.set_page_config(title)
    st.html(FOLDER / "ui" / "style.css")
    st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)
    st.html(f"<script>{manual.glossary_script()}</script>", unsafe_allow_javascript=True)
    startup.warm_up()

    address.enter(page.url_path, state.workspace().files)
    menu.follow_renamed_view(name)
    menu.siblings(name)
    shown = frame.begin(title)
    if shown.presenting:
        st.html(FOLDER / "ui" / "present.css")
    with shown.header:
        manual.help_button(name)
        controls.toggle("Present", "present")
    with output.problems():
        jobs.collect()
        with st.container(key="jobs"):
            state.keeping_notice(page.url_path in ("", "corpus", "models", "report"))
            jobs.panel()
        with worksheet.beside(page.url_path), output.problems():
            page.run()


app = st.App(
    main,
    middleware=startup.middleware(internals.drop_uploads_over, internals.download_in),
    on_script_error=output.apologize,
)
