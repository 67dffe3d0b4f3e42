"""Documents: find the passages that two documents share, and mark their words."""

import html

import pandas as pd
import streamlit as st

from pages.ui import address, jobs, output, selection
from pages.ui.result import Html, Result
from pages.ui.text import counted, md
from pages.views.documents import choose
from pages.views.documents.choose import Chosen
from semantics.analysis.documents.overlap import PASSAGE, sharing_documents
from semantics.analysis.documents.shared import (
    SAME,
    SIMILAR,
    Marked,
    find_shared,
    shared_passages,
)
from semantics.errors import InputError
from server import snippets

_SHOWN, _PAIRS = 20, 6  # passages, and pairs of documents
_STYLES = {  # they differ in line as well as in color
    SAME: "background: rgba(31,127,196,0.25)",
    SIMILAR: "background: rgba(230,159,0,0.3); text-decoration: underline dotted 2px",
    "name": "font-weight: 600",
}
KEY = "Identical words are marked in blue, and similar words in orange with a dotted line."
_CARD = "border:1px solid #8A8F9855; border-radius:8px; padding:.6em .9em; margin-bottom:.6em"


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
        texts = (marked_text([(f"{names[i][:80]}: ", "name"), *sides[i]]) for i in (0, 1))
        note = f"{row.identical} identical and {row.similar} similar words"
        cards.append(card(_columns(*texts), note))
    amount, caveats = f"no {'other ' if found.common else ''}passage", []
    if len(table):
        amount = counted(len(table), "passage")
        caveats = [KEY, f"Similar means a cosine of {found.cosine:.2f} or more in the model."]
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


def marked_text(marked: Marked) -> str:
    parts = (
        f'<span style="{_STYLES[mark]}">{html.escape(text)}</span>' if mark else html.escape(text)
        for text, mark in marked
    )
    return f'<div dir="auto" style="overflow-wrap:anywhere">{"".join(parts)}</div>'


def card(markup: str, note: str) -> str:
    return (
        f'<div style="{_CARD}">{markup}<small style="opacity:.7">{html.escape(note)}</small></div>'
    )


def _columns(*markups: str) -> str:
    """Side by side, or on a phone one below the other."""
    columns = "".join(f'<div style="flex:1 1 280px">{markup}</div>' for markup in markups)
    return f'<div style="display:flex; flex-wrap:wrap; gap:.5em 1.5em">{columns}</div>'
