"""Compare groups: the words that one group uses more, or less, than the others."""

import pandas as pd
import streamlit as st

from pages.ui import controls, output, state
from pages.ui.text import counted, listed, md
from pages.views.groups import figures as plots
from semantics.analysis.compare.groups import PER, compared, distinctive_words
from semantics.analysis.shuffling import ENOUGH_DOCUMENTS
from semantics.corpus.corpus import Corpus
from server import snippets

_SHOWN = 120  # of the words that lean most, and of the commonest
_NAMED = 12  # in a sentence


def show(corpus: Corpus, by: str, groups: list[str]) -> None:
    group = controls.select("Group", groups, "group", width=280)
    table = state.cached(distinctive_words, corpus, group, by, groups)
    sizes = {name: len(found) for name, found in state.cached(compared, corpus, by, groups).items()}
    for sentence in _findings(table, group, sizes):
        st.markdown(sentence)
    leaning = table.sort_values("z", key=abs, ascending=False)[:_SHOWN]
    shown = pd.concat([leaning, table.nlargest(_SHOWN, "count")]).drop_duplicates("word")
    figure = plots.distinctive(shown, group, output.chart_width())
    about = "Every word's lean to the group, against its frequency"
    output.word_chart(figure, about, shown["word"], "words", view="Words", word=None)
    tested = (
        "A word lies far out only if many documents agree, so one book's hero does not. About 1 in "
        "20 of the colored words may be there by luck."
        if table["p_value"].notna().any()
        else "The standard errors treat every use as independent, which overstates the evidence."
    )
    st.caption(
        f"Click a word to see its uses. Of {counted(len(table), 'word')}, the plot has those that "
        f"lean most, and the commonest. Rates are per {PER:,} words. {tested}"
    )
    call = snippets.call(distinctive_words, corpus, group, by, groups)
    code = snippets.script(snippets.open_corpus(corpus), call)
    title = f"Words that set {group} apart from {', '.join(g for g in groups if g != group)}"
    output.share("distinctive", table, figure, code, title=title)


def _findings(table: pd.DataFrame, group: str, sizes: dict[str, int]) -> list[str]:
    """`sizes` has each group's number of documents."""
    others, untested = listed([name for name in sizes if name != group]), table["p_value"].isna()
    inside, outside = sizes[group], sum(sizes.values()) - sizes[group]
    documents = f"{counted(inside, 'document')} against {outside:,}"
    named = table[table["distinct"] | untested]
    said = []
    for way, rows in ("more", named[named["z"] > 0]), ("less", named[named["z"] < 0][::-1]):
        if words := rows["word"].tolist()[: _NAMED if untested.all() else None]:
            said.append(f"Used **{way}** in {md(group)} than in {others}: {listed(words, _NAMED)}.")
    if untested.all():
        said.append(
            f"These differences in rate are **untested**: {documents} is too few for a test, so "
            "they may be no larger than those between any two texts."
        )
    elif named.empty:
        enough = (
            "That is enough to find most large differences in common words."
            if min(inside, outside) >= ENOUGH_DOCUMENTS
            else "With so few documents, even a large difference could be missed."
        )
        said.append(
            f"**No word** sets {md(group)} apart from {others} beyond chance. The test compared "
            f"the rates of {counted(len(table), 'word')} in {documents}. {enough}"
        )
    return said
