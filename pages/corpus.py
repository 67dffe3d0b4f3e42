"""Bring a text, check that it was read right, and build vectors from it."""

from html import escape

import numpy as np
import streamlit as st

from pages.ui import controls, jobs, output, result, selection, state, widgets
from pages.ui.text import md
from pages.views.corpus import add, concordance, documents, prepare, words
from pages.views.documents.choose import openings
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import LANGUAGES
from semantics.corpus.samples import SAMPLES

_NOTES = 8  # shown at once
_SMALL = 1_000_000  # words: too few for good vectors from the text alone
_OPENING = 170  # characters
VIEWS = {
    "Top words": words.top_words,
    "Zipf's law": words.zipf_law,
    "Tokens": words.tokens,
    "Concordance": concordance.show,
    "Documents": documents.show,
    "Prepare": prepare.show,
}


def summary(corpus: Corpus) -> None:
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        for label, value, about in [
            ("Documents", f"{len(corpus.metadata):,}", None),
            ("Words", f"{len(corpus.ids):,}", "Tokens: every use of every word."),
            ("Vocabulary", f"{len(corpus.words):,}", "Types: the distinct words."),
            ("Language", LANGUAGES[corpus.language], "If this is wrong, change it under Prepare."),
        ]:
            st.metric(label, value, help=about, width="content")
    next_step(corpus)
    (opening,) = openings(corpus, corpus.document_of(np.array([0])), _OPENING)
    st.html(
        '<div dir="auto" style="border-inline-start:3px solid #8A8F98;padding:0 .7em;overflow-wrap:'
        f'anywhere">{escape(opening)}</div>'
    )
    failed = corpus.source.get("failed", [])[:_NOTES]
    if failed:
        st.warning("  \n".join(map(md, failed)))
    notes = [note for note in corpus.notes if note not in failed]
    if sample := SAMPLES.get(corpus.source.get("sample", "")):
        notes.insert(0, sample.about)
    if len(notes) > _NOTES:
        st.expander(f"{len(notes):,} notes on the files").text("\n".join(notes[:1_000]))
    elif notes:
        st.caption(" ".join(map(md, notes)))


def next_step(corpus: Corpus) -> None:
    if add.is_reading():  # a build would be of the text that is about to be replaced
        st.info("Your text is being read. You can build vectors as soon as it shows here.")
        return
    built = [e.key for e in state.workspace().models() if e.about.get("corpus") == corpus.key]
    small = corpus.language == "en" and len(corpus.ids) < _SMALL
    with st.container(horizontal=True, vertical_alignment="center"):
        if built:
            model = selection.model_key() if selection.model_key() in built else built[0]
            more = {"type": "primary", "icon": ":material/arrow_forward:"}
            controls.onward("Explore the vectors", "map", {"model": model}, **more)
        elif controls.action(
            "Build vectors", type="primary", help="SVD of PPMI, with settings that suit this text."
        ):
            jobs.build(corpus.key, "svd", then="map")
        if small and controls.action(
            "Build adapted vectors",
            help="Reads your text through the ready-made Wikipedia model. Each vector is then "
            "partly your text's and partly Wikipedia's.",
        ):
            jobs.build(corpus.key, "adapted", then="map")
        label = "Build another" if built else "Choose a method"
        link = {"corpus": corpus.key.removeprefix("sample-")}
        st.page_link("pages/models.py", label=label, icon=":material/tune:", query_params=link)
    if small and not built:
        st.caption(
            "This text is small. Adapted vectors borrow from a larger model to make up for it."
        )


documents.note_typing()
left, right = st.columns([1, 2], gap="medium")
corpus = None
with right, output.problems():  # a corpus that does not open must not keep the visitor from adding
    with widgets.row():
        corpus = selection.text(clears=add.ABOUT_ONE_TEXT)
        if add.is_own(corpus):
            consequence = "Models built from it stay, but can no longer quote it."
            widgets.rename_and_delete(corpus.key, corpus.name, consequence)
    with st.container(key="summary"):
        summary(corpus)
with left:
    add.show(corpus)
if corpus:
    view = controls.view(*VIEWS, keep=["add", "append", "pasted"])
    result.show(VIEWS[view](corpus))
