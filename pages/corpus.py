"""Bring a text, check that it was read right, and build vectors from it."""

import streamlit as st

from pages.parts import corpus_add, corpus_options, corpus_views
from pages.ui import jobs, state, widgets
from pages.ui.text import md
from semantics.corpus.corpus import Corpus
from semantics.corpus.samples import SAMPLES

_NOTES = 8  # shown at once


def manage(corpus: Corpus) -> None:
    workspace = state.workspace()
    with st.popover("Rename", icon=":material/edit:"), st.form("rename", border=False):
        name = st.text_input("New name", corpus.name, max_chars=80)
        if st.form_submit_button("Save"):
            workspace.rename(corpus.key, name)
            corpus_add.show_next(corpus.key)
            st.rerun()
    with st.popover("Delete", icon=":material/delete:", key=f"delete-{corpus.key}"):
        st.markdown(
            f"Delete **{md(corpus.name)}** for good? Models built from it stay, but can no longer "
            "quote it."
        )
        st.button("Yes, delete it", type="primary", on_click=corpus_add.delete, args=[corpus.key])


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
            st.button("Build vectors", type="primary", help=about, on_click=build, args=[corpus])
        link = {name: value for name, value in st.query_params.items() if name == "corpus"}
        label = "Build another" if built else "Choose a method"
        st.page_link("pages/models.py", label=label, icon=":material/tune:", query_params=link)


def build(corpus: Corpus) -> None:
    own = jobs.own_copy(corpus)
    jobs.build(own, "svd")
    if own.key != corpus.key:  # the model belongs to the visitor's copy of a sample
        corpus_add.show_next(state.workspace().add_corpus(own))


left, right = st.columns([1, 2], gap="medium")
with right:
    reading = corpus_add.follow()
with left:
    corpus_add.show()
if reading:
    st.stop()
with right:
    with widgets.row():
        corpus = widgets.corpus_picker()
        if any(e.key == corpus.key and not e.shared for e in state.workspace().corpora()):
            manage(corpus)
    summary(corpus)
with left:
    corpus_options.show(corpus)
with right:
    corpus_views.show(corpus)
