"""Documents: search passages, and find those that two documents share."""

import html

import pandas as pd
import streamlit as st

from pages.ui import address, controls, downloads, jobs, output, selection, state
from pages.ui.text import counted, md
from pages.views.documents import choose
from pages.views.documents.choose import Chosen
from semantics.analysis.documents.overlap import PASSAGE, sharing_documents
from semantics.analysis.documents.search import (
    REREAD,
    UNITS,
    example_question,
    index_passages,
    indexing_seconds,
    match_words,
    search_passages,
)
from semantics.analysis.documents.shared import (
    SAME,
    SIMILAR,
    Marked,
    find_shared,
    mark_words,
    shared_passages,
)
from semantics.corpus.language import language_of
from semantics.errors import InputError
from semantics.storage import hub
from server import snippets
from server.job import duration

_SHOWN, _PAIRS = 20, 6  # passages, and pairs of documents
_BEARABLE = 3  # seconds, for which the view may wait for what nobody has asked for
_STYLES = {  # they differ in line as well as in color
    SAME: "background: rgba(31,127,196,0.25)",
    SIMILAR: "background: rgba(230,159,0,0.3); text-decoration: underline dotted 2px",
    "name": "font-weight: 600",
}
_KEY = [("Identical words", SAME), (" and ", ""), ("similar words", SIMILAR), (" are marked. ", "")]


def search(chosen: Chosen) -> None:
    space, corpus = selection.model(), chosen.corpus
    with chosen.row:
        unit = controls.choice("Passages", UNITS, "unit")
        about = "The transformer MiniLM compares the meaning of whole English sentences."
        seconds = indexing_seconds(corpus, unit)
        worth = seconds < _BEARABLE or choose.is_many_short(corpus)
        usual = worth and hub.MINILM.is_here() and language_of(corpus) == "en"
        about += f" It first reads this text for {duration(seconds)}." * (seconds > 1)
        sentence = controls.toggle("Sentence embeddings", "embeddings", usual, help=about)
    question = controls.text("Question", state.cached(example_question, corpus), "question")
    sentence = sentence and downloads.offer(hub.MINILM)
    index = jobs.compute(
        "Indexing passages",
        index_passages,
        corpus,
        unit,
        sentence=sentence,
        estimate=seconds * sentence,
    )
    tables = {
        "With sentence embeddings" if sentence else "With similar words": jobs.compute(
            "Searching", search_passages, corpus, question, space, sentence=sentence, index=index
        ),
        "Keywords only": jobs.compute("Searching", search_passages, corpus, question, index=index),
    }
    about = f"Similar words come from the active model, {space.name}."
    if sentence and index.vectors is None:
        about += f" In a text this long, embeddings reorder the {REREAD} best matches by words."
    _text([*_KEY, (about, "")])
    for column, (title, table) in zip(st.columns(2, gap="medium"), tables.items(), strict=True):
        with column:
            st.markdown(f"#### {title}")
            if table.empty:
                st.info("No passage matches. Try other words.")
            for passage, document, score, same, alike in table.itertuples(index=False):
                with st.container(border=True, gap="xxsmall"):
                    _text(mark_words(corpus, passage, same.split(), alike.split()))
                    st.caption(f"{md(document[:80])} · score {score:.2f}")
    with st.expander("Which words stand in for which"):
        matches = jobs.compute("Searching", match_words, corpus, question, space)
        output.table(index.stand_ins(matches))
    last = snippets.call(search_passages, corpus, question, space, unit=unit, sentence=sentence)
    code, title = chosen.script(snippets.open_space(space), last), f"Search for “{question[:80]}”"
    output.share("search", next(iter(tables.values())), None, code, title=title)


def shared(chosen: Chosen) -> None:
    space, corpus = selection.model(), chosen.corpus
    if len(corpus.metadata) < 2:
        raise InputError("This text is one document. Split it into several on the Corpus page.")
    pairs = jobs.compute("Looking for shared text", sharing_documents, corpus)
    best = pairs.iloc[0, -2:].tolist() if len(pairs) else [0, 1]
    first = choose.document(chosen, "First document", "first", best[0])
    second = choose.document(chosen, "Second document", "second", best[1])
    _pairs(chosen, pairs)
    found = jobs.compute("Finding shared passages", find_shared, corpus, first, second, space)
    table, names = found.table, corpus.metadata["name"].iloc[[first, second]].astype(str).tolist()
    if found.common:
        st.caption(
            "Text that most documents have, such as a prompt, is left out: "
            f"{counted(found.common, 'sentence')} in these two."
        )
    if table.empty:
        both = " and ".join(map(choose.bold, names))
        other = "other " if found.common else ""
        st.markdown(f"{both} share no {other}passage of about seven words or more.")
    else:
        some = f"; these are the best {_SHOWN}, and the table has all" * (len(table) > _SHOWN)
        rule = f"Similar means a cosine of {found.cosine:.2f} or more in the active model."
        _text([(f"Found {counted(len(table), 'passage')}{some}. ", ""), *_KEY, (rule, "")])
    for sides, row in zip(found.marked[:_SHOWN], table.itertuples(), strict=False):
        with st.container(border=True, gap="xsmall"):
            with st.container(height=260 if len(row.first) > 700 else "content", border=False):
                for column, name, side in zip(st.columns(2), names, sides, strict=True):
                    with column:
                        _text([(f"{name[:80]}: ", "name"), *side])
            st.caption(f"{row.identical} identical and {row.similar} similar words")
    last = snippets.call(shared_passages, corpus, first, second, space, None)
    code = chosen.script(snippets.open_space(space), last)
    output.share(
        "shared", table, None, code, title=f"Shared by {names[0][:60]} and {names[1][:60]}"
    )


def _pairs(chosen: Chosen, pairs: pd.DataFrame) -> None:
    if pairs.empty:
        st.markdown(
            f"No two documents share a passage with {PASSAGE} or more identical words, apart from "
            "any text that most of the documents have."
        )
        return
    st.markdown(
        "These pairs share passages, with the number of identical words in gray. Pairs whose "
        "shared text is long and is in few other documents come first."
    )
    with st.container(horizontal=True, gap="xsmall"):
        for i, a, b, words, _, *positions in pairs.head(_PAIRS).itertuples():
            first, second = (choose.in_link(chosen, position) for position in positions)
            st.button(
                f"{md(a[:25])} and {md(b[:25])} :gray[{words:,}]",
                f"pair-{i}",
                on_click=address.change,
                kwargs={"first": first, "second": second},
            )
        if len(pairs) > _PAIRS:
            with st.popover(f"The first {min(len(pairs), 1_000):,} pairs"):
                output.table(pairs.iloc[:1_000, :4])


def _text(marked: Marked) -> None:
    parts = (
        f'<span style="{_STYLES[mark]}">{html.escape(text)}</span>' if mark else html.escape(text)
        for text, mark in marked
    )
    st.html(f'<div dir="auto" style="overflow-wrap: anywhere">{"".join(parts)}</div>')
