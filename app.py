"""The shell: navigation, the active model and running jobs. Run `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from pages.ui import jobs, output, state
from semantics.server import middleware

HOME = Path(__file__).resolve().parent
PAGES = {  # group: [(address and file name, title, icon)]
    "Build": [
        ("start", "Start", "home"),
        ("corpus", "Corpus", "description"),
        ("models", "Models", "construction"),
    ],
    "Explore": [
        ("neighbors", "Neighbors", "hub"),
        ("map", "Map", "scatter_plot"),
        ("analogies", "Analogies", "compare_arrows"),
        ("clusters", "Clusters", "bubble_chart"),
        ("documents", "Documents", "library_books"),
        ("context", "Words in context", "format_quote"),
    ],
    "Judge": [
        ("evaluate", "Evaluate", "grading"),
        ("compare", "Compare", "compare"),
        ("change", "Change over time", "timeline"),
    ],
    "Learn": [
        ("ppmi", "Counts and PPMI", "grid_on"),
        ("cosine", "Cosine", "square_foot"),
        ("svd", "SVD", "compress"),
        ("word2vec", "word2vec", "neurology"),
    ],
}


def main() -> None:
    menu = {
        group: [
            st.Page(
                HOME / "pages" / f"{name}.py",
                title=title,
                icon=f":material/{icon}:",
                url_path=name,
                default=name == "start",
            )
            for name, title, icon in pages
            if (HOME / "pages" / f"{name}.py").exists()
        ]
        for group, pages in PAGES.items()
    }
    page = st.navigation(menu, expanded=True)
    title = page.title if page.url_path else "Semantics Lab"
    st.set_page_config(page_title=title, page_icon="🧭", layout="wide")
    st.html(HOME / "pages" / "ui" / "style.css")

    with output.problems():
        jobs.collect()
        state.follow_link()
        with st.container(horizontal=True, vertical_alignment="center", key="header"):
            st.title(title, anchor=False)
            state.model_picker()
        with st.container(key="jobs"):
            state.keeping_notice(page.url_path in ("", "corpus", "models"))
            jobs.panel()
        page.run()


app = st.App(main, middleware=middleware())
