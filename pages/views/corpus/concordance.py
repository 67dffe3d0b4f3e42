"""Corpus: every use of a word, a page at a time, and its spread through the text."""

from html import escape

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import theme
from pages.ui import address, controls, jobs, selection, widgets
from pages.ui.query import explain
from pages.ui.result import Chart, Result
from pages.ui.text import counted, listed, md
from pages.views.corpus.words import code, page_start
from semantics.corpus import concordance
from semantics.corpus.corpus import Corpus
from semantics.corpus.filters import BLANK
from semantics.corpus.language import example_word
from semantics.corpus.query import Query
from semantics.limits import CONCORDANCE_LINES
from server import snippets

_LINES = 20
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


def show(corpus: Corpus) -> Result:
    if (by := address.get("by")) and (group := address.get("group")):  # a link to one group's uses
        address.note(by=None, group=None, where=f"{by}={'' if group == BLANK else group}")
        st.rerun()
    with (row := widgets.row()):
        example = example_word(corpus, _FAVORITES, among=500)
        word = selection.word_box(corpus, example, label="Word or phrase", clears=["page"])
        selection.list_button(corpus)
        order = controls.choice("Sort by", _ORDERS, "sort", clears=["page"])
    if "{" in word:
        explain(corpus, word)
    asked = concordance.find_uses, corpus, word, CONCORDANCE_LINES
    uses = jobs.compute("Finding its uses", *asked, order=order, documents=None)
    title, sampled = f"Uses of {word}", len(uses.lines) < uses.total
    if not uses.total:
        return Result(title=title, finding=f"**{md(word)}** does not occur in this order.")
    with row:
        first = page_start(len(uses.lines), _LINES)
    shown = uses.lines.iloc[first : first + _LINES, :4]
    caveats = [f"These are uses {first + 1:,} to {first + len(shown):,}."]
    if sampled:
        title += f" ({len(uses.lines):,} of {uses.total:,})"
        caveats.append(
            f"**The lines and the table are an even sample of {len(uses.lines):,} of the "
            f"{uses.total:,} uses.** To get every use, search for a longer phrase, filter the "
            f"documents, or run the code with None in place of {CONCORDANCE_LINES}."
        )
    forms = ""
    if len(uses.forms) > 1 and all(len(words) == 1 for words in Query(word, corpus).phrases):
        forms = ": " + listed([f"{form} {count:,}" for form, count in uses.forms.items()])
    n = CONCORDANCE_LINES if sampled else None
    last = snippets.call(concordance.concordance, corpus, word, n, order=order, metadata=True)
    return Result(
        title=title,
        finding=f"**{md(word)}** occurs {counted(uses.total, 'time')}{forms}.",
        pictures=[Chart(_dispersion(uses.dispersion), "Its uses in each part of the text")],
        caveats=[*caveats, "A vector is built from such lines."],
        table=uses.lines,
        summary=shown,
        code=code(corpus, last),
        below=lambda: st.html(_STYLE + _aligned(shown)),
    )


def _aligned(lines: pd.DataFrame) -> str:
    cells = lines.assign(short=theme.short_names(lines["document"], 20)).astype(str).map(escape)
    rows = (
        f'<div dir="auto"><span>{left}</span> <b>{word}</b> <span>{right}</span> '
        f'<small title="{name}">{short}</small></div>'
        for left, word, right, name, short in cells.itertuples(index=False)
    )
    return f'<section class="uses">{"".join(rows)}</section>'


def _dispersion(slices: pd.DataFrame) -> go.Figure:
    """A word's uses in equal slices of the text, from its start to its end."""
    bars = go.Bar(
        x=(slices["start"] + slices["end"]) / 2,
        y=slices["uses"],
        width=0.9 * (slices["end"] - slices["start"]),
        marker={"color": theme.BLUE},
        hovertext=theme.labels(slices["document"].astype(str).str.slice(0, 60)),
        hovertemplate="%{y:,} near %{hovertext}<extra></extra>",
    )
    return theme.figure(
        [bars],
        height=190,
        xaxis={"title": "Place in the text", "range": [0, 100], "ticksuffix": "%"},
        yaxis={"title": "Uses", "tickformat": ",d", **({"dtick": 1} if bars.y.max() < 4 else {})},
    )
