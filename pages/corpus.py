"""Bring a text, check that it was read right, and build vectors from it."""

from functools import partial

import streamlit as st

from pages.ui import jobs, state, widgets
from pages.ui.text import md
from pages.views.corpus import add, contents, options
from semantics.corpus.corpus import Corpus
from semantics.corpus.samples import SAMPLES

_NOTES = 8  # shown at once


def summary(corpus: Corpus) -> None:
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        for label, number, about in [
            ("Documents", len(corpus.metadata), None),
            ("Words", len(corpus.ids), "Tokens: every use of every word."),
            ("Vocabulary", len(corpus.words), "Types: the distinct words."),
        ]:
            st.metric(label, f"{number:,}", help=about, width="content")
        next_step(corpus)
    failed = corpus.source.get("failed", [])
    if failed:
        st.warning("  \n".join(map(md, failed[:_NOTES])))
    notes = [note for note in corpus.notes if note not in failed[:_NOTES]]
    if sample := SAMPLES.get(corpus.source.get("sample", "")):
        notes.insert(0, sample.about)
    if len(notes) > _NOTES:
        st.expander(f"{len(notes):,} notes on the files").text("\n".join(notes[:1_000]))
    elif notes:
        st.caption(" ".join(map(md, notes)))


def next_step(corpus: Corpus) -> None:
    active = next((e for e in state.workspace().models() if e.key == state.model_key()), None)
    built = active is not None and active.about.get("corpus") == corpus.key
    with st.container(width="content", gap="xxsmall"):
        if built:
            if st.button("Explore the vectors", type="primary", icon=":material/arrow_forward:"):
                st.switch_page("pages/neighbors.py")
        else:
            about = "SVD of PPMI, with settings that suit the size of this text."
            st.button(
                "Build vectors", type="primary", help=about, on_click=build, args=[corpus.key]
            )
        link = {name: value for name, value in st.query_params.items() if name == "corpus"}
        label = "Build another" if built else "Choose a method"
        st.page_link("pages/models.py", label=label, icon=":material/tune:", query_params=link)


def build(key: str) -> None:
    if key.startswith("sample-"):  # the model belongs to the visitor's copy
        key = state.workspace().add_corpus(jobs.own_copy(state.sample(key.removeprefix("sample-"))))
        add.show_next(key)
    jobs.build(key, "svd")


left, right = st.columns([1, 2], gap="medium")
with right:
    reading = add.follow()
with left:
    add.show()
if reading:
    st.stop()
with right:
    with widgets.row():
        corpus = widgets.corpus_picker()
        if any(e.key == corpus.key and not e.shared for e in state.workspace().corpora()):
            consequence = "Models built from it stay, but can no longer quote it."
            after = partial(add.changed, corpus.key)
            widgets.rename_and_delete(corpus.key, corpus.name, consequence, after)
    summary(corpus)
with left:
    options.show(corpus)
with right:
    contents.show(corpus)
