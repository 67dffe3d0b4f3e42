"""Documents: search passages, and find those that two documents share."""

import html

import streamlit as st

from pages.ui import jobs, output, state, widgets
from pages.ui.text import counted, md
from pages.views.documents import choose
from semantics.analysis.documents import similar
from semantics.analysis.documents.search import (
    UNITS,
    example_question,
    index_passages,
    match_words,
    search_passages,
)
from semantics.analysis.documents.shared import SAME, SIMILAR, Marked, mark_words, shared_passages
from semantics.web import snippets

_STYLES = {  # they differ in line as well as in color
    SAME: "background: rgba(31,127,196,0.25)",
    SIMILAR: "background: rgba(230,159,0,0.3); text-decoration: underline dotted 2px",
    "name": "font-weight: 600",
}
_KEY = [("Identical words", SAME), (" and ", ""), ("similar words", SIMILAR), (" are marked. ", "")]


def search() -> None:
    space, controls = state.space(), widgets.row()
    chosen = choose.corpus(controls)
    corpus = chosen.corpus
    with controls:
        unit = widgets.choice("Passages", UNITS, "unit")
    question = widgets.text("Question", example_question(corpus), "question")
    index = jobs.result(
        ("passages", *chosen.key, unit),
        "Indexing passages",
        lambda progress: index_passages(corpus, unit, progress=progress),
    )
    tables = [search_passages(corpus, question, model, index=index) for model in (space, None)]
    _text([*_KEY, (f"Similar words come from the active model, {space.name}.", "")])
    titles = "With similar words", "Keywords only"
    for column, title, table in zip(st.columns(2, gap="medium"), titles, tables, strict=True):
        with column:
            st.markdown(f"#### {title}")
            if table.empty:
                st.info("No passage matches. Try other words.")
            for passage, document, score, same, alike in table.itertuples(index=False):
                with st.container(border=True, gap="xxsmall"):
                    _text(mark_words(passage, same.split(), alike.split()))
                    st.caption(f"{md(document[:80])} · score {score:.1f}")
    with st.expander("Which words stand in for which"):
        output.table(index.stand_ins(match_words(corpus, question, space)))
    last = snippets.call(search_passages, corpus, question, space, unit=unit)
    output.share("search", tables[0], None, chosen.script(snippets.open_space(space), last))


def shared() -> None:
    space, controls = state.space(), widgets.row()
    chosen = choose.corpus(controls)
    corpus, (vectors, _) = chosen.corpus, choose.vectors(chosen, "tfidf", {})
    pair = jobs.result(
        ("closest pair", *chosen.key), "Choosing a pair", lambda _: similar.example_pair(vectors)
    )
    with controls:
        first = choose.document(chosen, "First document", "first", pair[0])
        second = choose.document(chosen, "Second document", "second", pair[1])
    table = jobs.result(
        ("shared passages", *chosen.key, first, second, space.key),
        "Finding shared passages",
        lambda progress: shared_passages(corpus, first, second, space, progress=progress),
    )
    about, names = table.attrs, vectors.names[[first, second]]
    if table.empty:
        st.info(
            f"{choose.bold(names[0])} and {choose.bold(names[1])} share no passage of about seven "
            "words or more. Try a pair from the Nearest view."
        )
        return
    best = f"; these are the best {len(table)}" * (about["found"] > len(table))
    found = f"Found {counted(about['found'], 'passage')}{best}. "
    rule = f"Similar means a cosine of {about['cosine']:.2f} or more in the active model."
    _text([(found, ""), *_KEY, (rule, "")])
    for sides, row in zip(about["marked"], table.itertuples(), strict=True):
        with st.container(border=True, gap="xsmall"):
            with st.container(height=260 if len(row.first) > 700 else "content", border=False):
                for column, name, side in zip(st.columns(2), names, sides, strict=True):
                    with column:
                        _text([(f"{name[:80]}: ", "name"), *side])
            st.caption(f"{row.identical} identical and {row.similar} similar words")
    last = snippets.call(shared_passages, corpus, first, second, space)
    output.share("shared", table, None, chosen.script(snippets.open_space(space), last))


def _text(marked: Marked) -> None:
    parts = (
        f'<span style="{_STYLES[mark]}">{html.escape(text)}</span>' if mark else html.escape(text)
        for text, mark in marked
    )
    st.html(f'<div dir="auto" style="overflow-wrap: anywhere">{"".join(parts)}</div>')
