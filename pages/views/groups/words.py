"""Compare groups: how often each uses a word, how differently, and in which lines."""

import pandas as pd
import streamlit as st

from pages.ui import address, controls, jobs, output, state
from pages.ui.text import counted, listed, md
from pages.views.evaluate.verdicts import p_value
from pages.views.groups import figures as plots
from pages.views.groups.rates import verdict as rate_verdict
from semantics.analysis.compare.groups import group_frequencies
from semantics.analysis.compare.usage import compare_groups, group_uses, read_through
from semantics.analysis.shuffling import ENOUGH_DOCUMENTS
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import example_word
from semantics.corpus.query import split_list
from semantics.errors import InputError
from server import snippets

_MOST = 5


def show(corpus: Corpus, by: str, groups: list[str]) -> None:
    example = example_word(corpus, ("health", "love"), 500)
    about = f"Up to {_MOST}, with commas between. honor* counts honor, honors and honored as one."
    typed = controls.text("Words", example, "words", help=about, clears=["word"], width=380)
    if not 1 <= len(words := split_list(typed)) <= _MOST:
        raise InputError(f"Type 1 to {_MOST} words, not {len(words):,}.")
    asked, opening = (corpus, words, by, groups), snippets.open_corpus(corpus)
    rates = state.cached(group_frequencies, *asked)
    figure = plots.frequencies(rates)
    st.markdown("**How often.** Whiskers are 95% intervals, wider where documents disagree.")
    output.chart(figure, "Each word's frequency in each group")
    code = snippets.script(opening, snippets.call(group_frequencies, *asked))
    title = f"The frequency of {', '.join(words)}, by {by}"
    output.share("frequencies", rates, figure, code, title=title)

    reader = jobs.compute("Reading the text", read_through, corpus)
    found = jobs.compute("Comparing the groups", group_uses, corpus, reader, words, by, groups)
    word = controls.select("In detail", words, "word", width=200) if words[1:] else words[0]
    pairs, neighbors, lines = found[words.index(word)]
    rates = rates[rates["word"] == word].set_index("group")
    st.markdown(rate_verdict(word, pairs))
    st.markdown(_verdict(word, pairs, rates))
    figure = plots.distances(pairs)
    output.chart(figure, "How far apart each two groups' uses are")
    output.table(pairs[["first", "second", "distance", "expected", "p_value", "p_corrected"]])
    for group, (count, documents) in rates[["count", "documents"]].iterrows():
        with st.container(border=True):
            uses = f"{counted(count, 'use')} in {counted(documents, 'document')}"
            near = (
                f"· Nearer here: :primary[{listed(neighbors[group])}]"
                if neighbors.get(group)
                else ""
            )
            st.markdown(f"**{md(group)}** :gray[· {uses}] {near}")
            if group in lines:
                output.corpus_lines(lines[group])
    query = address.packed({"view": "Concordance", "corpus": address.get("corpus"), "word": word})
    st.page_link("pages/corpus.py", label="Read all its uses", query_params=query)
    st.caption(
        f"Each use is the sum of the vectors around it, from {md(reader.name)}. The p-values come "
        "from shuffling whole documents. Groups can differ in more than their label, such as in "
        "period or topic, so read the lines before you name a cause."
    )
    code = snippets.script(opening, snippets.call(compare_groups, corpus, word, by, groups))
    output.share("groups", pairs, figure, code, title=f"The use of “{word}”, by {by}")


def _verdict(word: str, pairs: pd.DataFrame, rates: pd.DataFrame) -> str:
    name, apart = f"**{md(word)}**", pairs[pairs["differs"]]
    tested = pairs.dropna(subset="p_corrected")
    if pairs["distance"].isna().all():
        return f"Fewer than two of these groups use {name}, so its uses cannot be compared."
    if tested.empty:
        return (
            f"The distances between the uses of {name} are **untested**, because too few "
            "documents have the word. Read the lines below to judge them."
        )
    p = p_value(tested["p_corrected"].min())
    if len(tested) > 1:
        p += f", allowing for {len(tested)} pairs"
    if apart.empty:
        return (
            f"The words around {name} differ **no more than by chance** ({p}), so the neighbors "
            f"below may be chance too. {_evidence(rates, len(pairs) - len(tested))}"
        )
    named = [f"{first} and {second}" for first, second in apart[["first", "second"]].to_numpy()]
    among = "; ".join(f"**{md(pair)}**" for pair in named[:4])
    among += f"; and {len(named) - 4} more pairs" * (len(named) > 4)
    p = "at best " * (len(named) > 1) + p
    return f"The words around {name} differ more than by chance between {among} ({p})."


def _evidence(rates: pd.DataFrame, untested: int) -> str:
    """How much text a test that found nothing had to go on."""
    uses, documents = rates["count"].sum(), rates["documents"].sum()
    said = f"The word has {counted(uses, 'use')} in {counted(documents, 'document')}"
    if few := rates.index[rates["documents"] < ENOUGH_DOCUMENTS].tolist():
        said += (
            f", but fewer than {ENOUGH_DOCUMENTS} have it in {listed(few)}, "
            "so a real difference could be missed."
        )
    else:
        said += ", which is enough to find most large differences."
    if untested:
        said += f" {counted(untested, 'pair')} of groups had too few documents for a test."
    return said
