"""The shell: navigation, the active model and running jobs. Run `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from pages.ui import address, controls, frame, internals, jobs, output, state, worksheet
from server import page_queue, startup

FOLDER = Path(__file__).resolve().parent / "pages"
SCRIPT = (FOLDER / "ui" / "shell.js").read_text("utf-8")
ICON = (FOLDER / "ui" / "icon.svg").read_text("utf-8")  # for an emoji, Streamlit loads them all
# group: {address and file name: title}. No icons: the browser would fetch a page's Material icon
# from Google, to use as the favicon.
PAGES = {
    "": {"start": "Start"},
    "Learn": {
        "ppmi": "Counts and PPMI",
        "cosine": "Cosine",
        "svd": "SVD",
        "word2vec": "word2vec",
        "tokens": "Tokens",
    },
    "Your work": {"corpus": "Corpus", "models": "Models", "report": "Report"},
    "Explore": {
        "map": "Map",
        "neighbors": "Neighbors",
        "analogies": "Analogies",
        "documents": "Documents",
        "groups": "Compare groups",
    },
    "More": {
        "clusters": "Clusters",
        "context": "Words in context",
        "change": "Change over time",
        "bias": "Bias",
        "evaluate": "Evaluate",
        "compare": "Compare models",
    },
}


def main() -> None:
    with page_queue.turn(st.session_state):
        _shell()


def _shell() -> None:
    st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=220)
    menu = {
        group: [
            st.Page(FOLDER / f"{name}.py", title=title, url_path=name, default=name == "start")
            for name, title in pages.items()
        ]
        for group, pages in PAGES.items()
    }
    page = st.navigation(menu, expanded=True)
    title = page.title if page.url_path else "Semantics Lab"
    st.set_page_config(title)
    st.html(FOLDER / "ui" / "style.css")
    st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)
    startup.warm_up()

    address.enter(page.url_path, state.workspace().files)
    shown = frame.begin(title)
    with shown.header:
        controls.toggle("Present", "present", help="Hide the menu, and show the picture large.")
    with output.problems():
        jobs.collect()
        with st.container(key="jobs"):
            state.keeping_notice(page.url_path in ("", "corpus", "models"))
            jobs.panel()
        with worksheet.beside(page.url_path), output.problems():
            page.run()


app = st.App(
    main,
    middleware=startup.middleware(internals.drop_uploads_over, internals.download_in),
    on_script_error=output.apologize,
)
