"""Compare groups: the words that one group uses more, or less, than the others."""

import pandas as pd
import streamlit as st

from pages.ui import controls, output, state
from pages.ui.text import counted, listed, md
from semantics.analysis.compare.groups import PER, distinctive_words
from semantics.corpus.corpus import Corpus
from semantics.plots import groups as plots
from semantics.web import snippets

_SHOWN = 120  # of the words that lean most, and of the commonest


def show(corpus: Corpus, by: str, groups: list[str]) -> None:
    group = controls.select("Group", groups, "group", width=280)
    table = state.cached(distinctive_words, corpus, group, by, groups)
    others, distinct = listed([name for name in groups if name != group]), table[table["distinct"]]
    for way, rows in (
        ("more", distinct[distinct["z"] > 0]),
        ("less", distinct[distinct["z"] < 0][::-1]),
    ):
        if words := rows["word"].tolist():
            st.markdown(f"Used **{way}** in {md(group)} than in {others}: {listed(words)}.")
    if distinct.empty:
        st.markdown(f"**No word** sets {md(group)} apart from {others} beyond chance.")
    leaning = table.sort_values("z", key=abs, ascending=False)[:_SHOWN]
    shown = pd.concat([leaning, table.nlargest(_SHOWN, "count")]).drop_duplicates("word")
    figure = plots.distinctive(shown, group, output.chart_width())
    about = "Every word's lean to the group, against its frequency"
    output.word_chart(figure, about, shown["word"], "words", view="Words", word=None)
    st.caption(
        f"Click a word to see its uses. Of {counted(len(table), 'word')}, the plot has those that "
        "lean most, and the commonest. A word lies far out only if many documents agree, so one "
        f"book's hero does not. Rates are in {PER:,} words. About 1 in 20 of the colored words "
        "may be there by luck."
    )
    call = snippets.call(distinctive_words, corpus, group, by, groups)
    code = snippets.script(snippets.open_corpus(corpus), call)
    title = f"Words that set {group} apart from {', '.join(g for g in groups if g != group)}"
    output.share("distinctive", table, figure, code, title=title)
