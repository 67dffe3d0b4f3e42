"""Compare groups: the words that one group uses more, or less, than the others."""

import streamlit as st

from pages.ui import address, controls, jobs, output
from pages.ui.text import counted, listed, md
from semantics.analysis.compare.groups import PER, distinctive_words
from semantics.corpus.corpus import Corpus
from semantics.plots import groups as plots
from semantics.web import snippets


def show(corpus: Corpus, by: str, groups: list[str]) -> None:
    group = controls.select("Group", groups, "group", width=280)
    table = jobs.compute("Counting", distinctive_words, corpus, group, by, groups)
    others, distinct = [name for name in groups if name != group], table[table["distinct"]]
    more, less = distinct["word"][distinct["z"] > 0], distinct["word"][distinct["z"] < 0][::-1]
    said = [
        f"{listed(w.tolist(), 6)} **{way}**"
        for w, way in ((more, "more"), (less, "less"))
        if len(w)
    ]
    st.markdown(
        f"Against {listed(others)}, **{md(group)}** uses {' and '.join(said)}, beyond chance."
        if said
        else f"Of {counted(len(table), 'word')}, **none** sets {md(group)} apart from "
        f"{listed(others)} beyond chance. The ends of the plot are the likeliest candidates."
    )
    figure = plots.distinctive(table, group, output.chart_width())
    about = "Every word's lean to the group, against its frequency"
    clicked = output.chart(figure, about, on_select="rerun", selection_mode="points")
    for point in clicked["selection"]["points"]:
        address.go(view="Words", words=table["word"][point["customdata"]], word=None)
    st.caption(
        "Click a word to see its uses. A word lies far out only if many documents agree, so one "
        f"book's hero does not. Rates are in {PER:,} words. About 1 in 20 of the words beyond "
        "chance may be there by luck."
    )
    call = snippets.call(distinctive_words, corpus, group, by, groups)
    code = snippets.script(snippets.open_corpus(corpus), call)
    output.share("distinctive", table, figure, code, title=f"Words that set {group} apart")
