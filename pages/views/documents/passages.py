"""Documents: search passages, and find those that two documents share."""

import html
from itertools import islice
from typing import Any

import pandas as pd
import streamlit as st

from pages.ui import address, controls, downloads, jobs, output, selection, state
from pages.ui.result import Html, Result
from pages.ui.text import counted, md
from pages.views.documents import choose
from pages.views.documents.choose import Chosen
from semantics.analysis.documents.embedding import (
    DOWNLOADS,
    model_for,
    reading_seconds,
    sentence_model,
)
from semantics.analysis.documents.overlap import PASSAGE, sharing_documents
from semantics.analysis.documents.search import (
    EMBEDDED_WORDS,
    REREAD,
    UNITS,
    index_passages,
    is_embedded,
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
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.errors import InputError
from server import snippets
from server.job import duration

_SHOWN, _PAIRS = 20, 6  # passages, and pairs of documents
_BEARABLE = 3  # seconds, for which the view may wait for what nobody has asked for
_STYLES = {  # they differ in line as well as in color
    SAME: "background: rgba(31,127,196,0.25)",
    SIMILAR: "background: rgba(230,159,0,0.3); text-decoration: underline dotted 2px",
    "name": "font-weight: 600",
}
_KEY = "Identical words are marked in blue, and similar words in orange with a dotted line."
_CARD = "border:1px solid #8A8F9855; border-radius:8px; padding:.6em .9em; margin-bottom:.6em"


def search(chosen: Chosen) -> Result:
    space, corpus = selection.model(), chosen.corpus
    with chosen.row.popover("Options", icon=":material/tune:"):
        unit = controls.choice("Passages", UNITS, "unit")
    question = controls.text("Question", state.cached(_example, corpus), "question")
    how, wait = _embeddings(chosen, unit, question)
    sentence = how["sentence"]
    index = jobs.compute("Indexing", index_passages, corpus, unit, estimate=wait, **how)
    asked = search_passages, corpus, question
    table = jobs.compute("Searching", *asked, space, sentence=sentence, index=index)
    keywords = jobs.compute("Searching", *asked, index=index)

    def stand_ins() -> None:
        with st.expander("Similar words that also count as matches"):
            matches = jobs.compute("Searching", match_words, corpus, question, space)
            output.table(index.stand_ins(matches))

    way = "With sentence embeddings" if sentence else "With similar words"
    finding = "No passage matches. Try other words."
    if len(table):
        new = (~table["passage"].isin(keywords["passage"])).sum()
        finding = (
            f"The best match is in {choose.bold(table['document'][0])}. A search by keywords alone "
            f"misses {new} of the {counted(len(table), 'passage')} found {way.lower()}."
        )
    caveats = [_KEY, f"Similar words come from {md(space.name)}."]
    if sentence and index.vectors is None:
        caveats.append(
            f"In a text this long, embeddings reorder the {REREAD} best matches by words."
        )
    columns = _columns(_found(corpus, way, table), _found(corpus, "Keywords only", keywords))
    return Result(
        title=f"Search for “{question[:80]}”",
        finding=finding,
        pictures=[Html(columns)],
        caveats=caveats,
        table=table,
        summary=table[["document", "score", "same", "similar"]],
        method="Passages were ranked by BM25 (Robertson et al. 1994), in which a word's neighbors "
        f"count in part{f', and by {choose.MADE[index.model]}' if sentence else ''}.",
        code=chosen.script(
            snippets.open_space(space), snippets.call(*asked, space, unit=unit, **how)
        ),
        below=stand_ins,
    )


def _embeddings(chosen: Chosen, unit: str, question: str) -> tuple[dict[str, Any], float]:
    """The keywords that say which embeddings to use, and the seconds that those will take."""
    corpus = chosen.corpus
    own = state.cached(sentence_model, corpus)
    across = "multilingual" in (own, model_for([question]))
    if not across:
        about = "Ask in one language, and find answers in another. It needs sentence embeddings."
        with chosen.row:
            across = controls.toggle("Any language", "multilingual", help=about)
    model = "multilingual" if across else "minilm"
    starts = corpus.sentence_starts if unit == "sentences" else corpus.document_token_starts
    seconds = reading_seconds(starts, model) if is_embedded(corpus, model) else 0
    about = "The transformer MiniLM compares the meaning of whole sentences."
    if seconds > 1:
        about += f" It first reads this text for {duration(seconds)}."
    fit = seconds < _BEARABLE or (
        choose.is_many_short(corpus) and len(corpus.ids) <= EMBEDDED_WORDS
    )
    usual = fit and DOWNLOADS[model].is_here()
    with chosen.row:
        sentence = controls.toggle("Sentence embeddings", "embeddings", usual, help=about)
    if fit:  # the default depends on what this machine has, and a link must not
        address.note(embeddings=sentence)
    if not (sentence and downloads.offer(DOWNLOADS[model])):
        if across and not sentence:
            st.caption("To find answers in another language, turn on Sentence embeddings.")
        return {"sentence": False}, 0
    return {"sentence": True} | ({"multilingual": True} if across else {}), seconds


def _example(corpus: Corpus) -> str:
    if corpus.source.get("sample") == "sotu":
        return "How do we protect forests from wildfires?"
    words = list(islice(content_words(corpus), len(corpus.words) // 50 + 2))
    return " ".join(words[-2:]) or corpus.words[0]


def _found(corpus: Corpus, heading: str, table: pd.DataFrame) -> str:
    cards = [
        _card(
            _marked(mark_words(corpus, passage, same.split(), alike.split())),
            f"{document[:80]} · score {score:.2f}",
        )
        for passage, document, score, same, alike in table.itertuples(index=False)
    ]
    return f"<h4>{heading}</h4>{''.join(cards) or 'No passage matches.'}"


def shared(chosen: Chosen) -> Result:
    space, corpus = selection.model(), chosen.corpus
    if len(corpus.metadata) < 2:
        raise InputError("This text is one document. Split it into several under Your text.")
    pairs = jobs.compute("Looking for shared text", sharing_documents, corpus)
    best = pairs.iloc[0, -2:].tolist() if len(pairs) else [0, 1]
    first = choose.document(chosen, "First document", "first", best[0])
    second = choose.document(chosen, "Second document", "second", best[1])
    _pairs(chosen, pairs)
    found = jobs.compute("Finding shared passages", find_shared, corpus, first, second, space)
    table, names = found.table, corpus.metadata["name"].iloc[[first, second]].astype(str).tolist()
    cards = []
    for sides, row in zip(found.marked[:_SHOWN], table.itertuples(), strict=False):
        texts = (_marked([(f"{names[i][:80]}: ", "name"), *sides[i]]) for i in (0, 1))
        note = f"{row.identical} identical and {row.similar} similar words"
        cards.append(_card(_columns(*texts), note))
    amount, caveats = f"no {'other ' if found.common else ''}passage", []
    if len(table):
        amount = counted(len(table), "passage")
        caveats = [_KEY, f"Similar means a cosine of {found.cosine:.2f} or more in the model."]
    if len(table) > _SHOWN:
        caveats.append(f"These are the best {_SHOWN}, and the table has all.")
    if found.common:
        caveats.append(
            "Text that most documents have, such as a prompt, is left out: "
            f"{counted(found.common, 'sentence')} in these two."
        )
    both = " and ".join(map(choose.bold, names))
    last = snippets.call(shared_passages, corpus, first, second, space, None)
    return Result(
        title=f"Shared by {names[0][:80]} and {names[1][:80]}",
        finding=f"{both} share {amount} of about seven words or more.",
        pictures=[Html("".join(cards))] if cards else [],
        caveats=caveats,
        table=table,
        summary=table[["score", "identical", "similar"]].head(_SHOWN),
        method="Passages were aligned word by word (Smith & Waterman 1981). Words with similar "
        "vectors counted in part.",
        code=chosen.script(snippets.open_space(space), last),
    )


def _pairs(chosen: Chosen, pairs: pd.DataFrame) -> None:
    if pairs.empty:
        st.caption(
            f"No two documents share a passage with {PASSAGE} or more identical words, apart from "
            "any text that most of the documents have."
        )
        return
    folded = st.expander("Other pairs that share passages", type="compact")
    folded.caption(
        "These pairs share passages, with the number of identical words in gray. Pairs whose "
        "shared text is long and is in few other documents come first."
    )
    shown = pairs.head(_PAIRS)
    names = pd.concat([shown["first"], shown["second"]]).unique()
    short = dict(zip(names, choose.short_names(names), strict=True))
    with folded.container(horizontal=True, gap="xsmall"):
        for i, a, b, words, _, *positions in shown.itertuples():
            first, second = (choose.in_link(chosen, position) for position in positions)
            label = f"{md(short[a])} and {md(short[b])} :gray[{words:,}]"
            go = {"first": first, "second": second}
            st.button(label, f"pair-{i}", on_click=address.change, kwargs=go)
        if len(pairs) > _PAIRS:
            with st.popover(f"The first {min(len(pairs), 1_000):,} pairs"):
                output.table(pairs.iloc[:1_000, :4])


def _marked(marked: Marked) -> str:
    parts = (
        f'<span style="{_STYLES[mark]}">{html.escape(text)}</span>' if mark else html.escape(text)
        for text, mark in marked
    )
    return f'<div dir="auto" style="overflow-wrap:anywhere">{"".join(parts)}</div>'


def _card(markup: str, note: str) -> str:
    return (
        f'<div style="{_CARD}">{markup}<small style="opacity:.7">{html.escape(note)}</small></div>'
    )


def _columns(*markups: str) -> str:
    """Side by side, or on a phone one below the other."""
    columns = "".join(f'<div style="flex:1 1 280px">{markup}</div>' for markup in markups)
    return f'<div style="display:flex; flex-wrap:wrap; gap:.5em 1.5em">{columns}</div>'
