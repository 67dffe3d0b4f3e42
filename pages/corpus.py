"""Bring a text, see what is in it, and check that it was read right."""

from html import escape

import numpy as np
import streamlit as st

from pages.ui import address, controls, output, result, selection, widgets
from pages.ui.text import counted, md
from pages.views.corpus import add, concordance, documents, findings, prepare, words
from pages.views.documents.choose import openings
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import LANGUAGES
from semantics.corpus.samples import SAMPLES

_NOTES = 8  # shown at once
_OPENING = 170  # characters
VIEWS = {
    "Findings": findings.show,
    "Concordance": concordance.show,
    "Documents": documents.show,
    "Tokens": words.tokens,
    "Zipf's law": words.zipf_law,
    "Prepare": prepare.show,
}


def summary(corpus: Corpus) -> None:
    """Its size, on a button that opens the rest of what shows whether it was read right."""
    size = f"{counted(len(corpus.ids), 'word')}, {LANGUAGES[corpus.language]}"
    with st.popover(size, icon=":material/info:", type="tertiary"):
        with st.container(horizontal=True, gap="medium"):
            for label, value, about in [
                ("Documents", f"{len(corpus.metadata):,}", None),
                ("Words", f"{len(corpus.ids):,}", "Tokens: every use of every word."),
                ("Vocabulary", f"{len(corpus.words):,}", "Types: the distinct words."),
                ("Language", LANGUAGES[corpus.language], "You can change it under Prepare."),
            ]:
                st.metric(label, value, help=about, width="content")
        (opening,) = openings(corpus, corpus.document_of(np.array([0])), _OPENING)
        st.html(
            '<div dir="auto" style="border-inline-start:3px solid #8A8F98;padding:0 .7em;'
            f'overflow-wrap:anywhere">{escape(opening)}</div>'
        )


def notes(corpus: Corpus) -> None:
    """What was left out of the text."""
    failed = corpus.source.get("failed", [])[:_NOTES]
    if failed:
        st.warning("  \n".join(map(md, failed)))
    said = [note for note in corpus.notes if note not in failed]
    if sample := SAMPLES.get(corpus.source.get("sample", "")):
        said.insert(0, sample.about)
    if len(said) > _NOTES:
        st.expander(f"{len(said):,} notes on the files").text("\n".join(said[:1_000]))
    elif said:
        st.caption(" ".join(map(md, said)))
    prepare.left_out(corpus)


def welcome() -> None:
    """The first visit. Nothing is computed, so that the upload has the machine to itself."""
    st.markdown(
        "Add a book, a folder of essays or a table of answers. You get a map of its words, its key "
        "words, its main names, and the words that it uses in its own way."
    )
    add.show(None)
    add.waiting(None)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("No text at hand? Try a sample:", width="content")
        for name in ("lee", "sotu"):
            if controls.action(SAMPLES[name].label, f"sample-{name}", help=SAMPLES[name].about):
                address.go(corpus=name, add=None)


def text_and_view() -> None:
    corpus, is_adding = None, address.get("add") is not None
    with st.container(key="summary"):
        with output.problems(), widgets.row():  # a text that does not open must not stop an upload
            corpus = selection.text(
                clears=[*add.ABOUT_ONE_TEXT, "add"], label_visibility="collapsed"
            )
            if add.is_own(whole := selection.whole(corpus)):
                consequence = "Models built from it stay, but can no longer quote it."
                widgets.rename_and_delete(whole.key, whole.name, consequence)
            label, icon = (
                ("Close the upload box", "close") if is_adding else ("Add a text", "upload")
            )
            if controls.action(label, "add-text", icon=f":material/{icon}:"):
                add.set_open(not is_adding)
            summary(corpus)
        if is_adding or not corpus:
            with st.container(border=True):
                add.show(corpus)
        else:
            st.empty()  # or the box would stay until this run ends
        add.waiting(corpus)
        if corpus:
            notes(corpus)
    if not corpus:
        return
    view = controls.view(*VIEWS, keep=["add", "append", "pasted"])
    if view == "Findings" and add.is_reading():  # they would be of the text that is being replaced
        st.info("Your text is being read. Its findings will show here.")
    elif view == "Findings" and is_adding:
        st.caption("Add a text to see its findings, or close the upload box to see this one's.")
    else:
        result.show(VIEWS[view](corpus))


documents.note_typing()
if (address.get("view") or "").casefold() == "top words":  # a link on a teacher's slide
    address.note(view="Findings", lead="words")
has_text = selection.text_key() or address.get("corpus")
if not has_text and address.get("view") not in (None, "", "Findings"):  # it opens on a sample
    address.note(add=address.get("add") or "Files")
if has_text or address.get("view"):
    st.empty()  # in the welcome's place, or that would stay until this run ends
    text_and_view()
elif add.is_reading():
    st.info("Your text is being read. Its findings will show here.")
else:
    with st.container():
        welcome()
