"""Corpus: every use of a word, a page at a time, and its spread through the text."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui import controls, jobs, output, widgets
from pages.ui.text import counted, listed, md
from pages.views.corpus.figures import dispersion
from pages.views.corpus.words import code
from semantics.corpus import concordance
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import example_word
from semantics.files.metadata import as_text
from semantics.limits import CONCORDANCE_LINES
from server import snippets

_LINES, _GROUPS = 20, 1_000
_ORDERS = {"text": "Text order", "left": "Word before", "right": "Word after"}
_FAVORITES = ("love", "war", "tezvo")
_STYLE = """<style>
.uses div {display:grid; grid-template-columns:1fr auto 1fr 9em; gap:.4em; padding:.15em 0;
  border-bottom:1px solid #8A8F9833; font-size:.92em}
.uses span, .uses small {overflow:hidden; white-space:nowrap}
.uses span:first-child {display:flex; justify-content:flex-end}
.uses small {opacity:.7; text-overflow:ellipsis}
@media (max-width:700px) {.uses div, .uses span:first-child {display:block}
  .uses span:first-child {display:inline} .uses span, .uses small {white-space:normal}}
</style>"""


def show(corpus: Corpus) -> None:
    with widgets.row():
        about = "A \\* stands for any letters, as in honour\\*."
        example = example_word(corpus, _FAVORITES, among=500)
        word = controls.text(
            "Word or phrase", example, "word", width=230, help=about, clears=["page"]
        )
        order = controls.choice("Sort by", _ORDERS, "sort", clears=["page"])
        documents, which, where = _group(corpus)
    asked = corpus, word, CONCORDANCE_LINES
    uses = jobs.compute(
        "Finding its uses", concordance.find_uses, *asked, order=order, documents=documents
    )
    if not uses.total:
        st.info(f"“{md(word)}” does not occur in {'this group' if which else 'this order'}.")
        return
    figure = dispersion(uses.dispersion)
    output.chart(figure, "How often it occurs in each part of the text")
    title, sampled = f"Uses of {word}{where}", len(uses.lines) < uses.total
    if sampled:
        title += f" ({len(uses.lines):,} of {uses.total:,})"
        st.info(
            f"The lines below and the table are an even sample of {len(uses.lines):,} of the "
            f"{uses.total:,} uses. To get every use, search for a longer phrase, choose a group "
            f"under **Only in**, or run the code with `None` in place of {CONCORDANCE_LINES}."
        )
    pages = -(-len(uses.lines) // _LINES)
    with widgets.row():
        page = (
            controls.number(f"Page, of {pages:,}", "page", 1, pages, 1, width=150)
            if pages > 1
            else 1
        )
        first = (page - 1) * _LINES
        shown = uses.lines.iloc[first : first + _LINES]
        st.caption(
            f"It occurs {counted(uses.total, 'time')}{_forms(uses.forms, word)}. These are "
            f"uses {first + 1:,} to {first + len(shown):,}{' of the sample' if sampled else ''}. "
            "A vector is built from such lines."
        )
    st.html(_STYLE + _aligned(shown))
    n = CONCORDANCE_LINES if sampled else None
    last = snippets.call("semantics.concordance", corpus, word, n, order=order, **which)
    output.share("concordance", uses.lines, figure, code(corpus, last), title=title)


def _group(corpus: Corpus) -> tuple[np.ndarray | None, dict[str, Any], str]:
    """A mask of the chosen documents, the keyword that gives it in code, and it in words."""
    sizes = corpus.metadata.head(20 * _GROUPS).nunique()
    if not (columns := [name for name, size in sizes.items() if 1 < size <= _GROUPS]):
        return None, {}, ""
    more: dict[str, Any] = {"width": 170, "placeholder": "All documents"}
    by = controls.select("Only in", columns, "by", clears=["group", "page"], **more)
    if by is None:
        return None, {}, ""
    cells = as_text(corpus.metadata[by])
    values = cells.unique() if by == "name" else sorted(cells.unique())
    labels = {value or "(blank)": value for value in values}
    group = labels[controls.select(md(by), labels.keys(), "group", clears=["page"], width=220)]
    mask = (cells == group).to_numpy()
    (value,) = corpus.metadata[by][mask].head(1).tolist()
    test = ".isna()" if pd.isna(value) else f" == {value!r}"
    which = {"documents": snippets.Name(f"corpus.metadata[{by!r}]{test}")}
    return mask, which, f" where {by} is {group or 'blank'}"


def _forms(counts: pd.Series, word: str) -> str:
    if "*" not in word.partition(" ")[0]:
        return ""
    return ": " + listed([f"{form} {count:,}" for form, count in counts.items()])


def _aligned(lines: pd.DataFrame) -> str:
    rows = (
        f'<div dir="auto"><span>{left}</span> <b>{word}</b> <span>{right}</span> '
        f'<small title="{name}">{name}</small></div>'
        for left, word, right, name in lines.astype(str).map(escape).itertuples(index=False)
    )
    return f'<section class="uses">{"".join(rows)}</section>'
