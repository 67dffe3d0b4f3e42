"""Compare groups: how often each uses a word and how differently, and what sets one apart."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic, theme
from pages.figures.map import ALL_LABELED, scatter_map
from pages.ui import address, controls, jobs, output, selection, widgets
from pages.ui.query import explain
from pages.ui.result import Chart, Quotations, Result
from pages.ui.text import counted, listed, md
from pages.views.comparison import intervals, p_value
from semantics.analysis.compare.groups import (
    PER,
    compared,
    distinctive_words,
    examples,
    group_frequencies,
)
from semantics.analysis.compare.usage import compare_groups, group_uses, read_through
from semantics.analysis.shuffling import ENOUGH_DOCUMENTS
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import example_word
from semantics.corpus.query import split_items
from semantics.errors import InputError
from server import snippets

_MOST = 5  # words in the box
_SHOWN, _LABELED = 120, 40  # in the plot, of the words that lean most and of the commonest
_NAMED = 12  # in a sentence
HEADERS = {
    "expected": "by chance",
    "p_value": "p",
    "p_corrected": "corrected p",
    "p_rate": "corrected p of the rates",
    "others": "rate in the others",
    "z": "standard errors (z)",
}
USE_METHOD = (
    "A use of a word is the sum of the vectors around it (à la carte embedding, as in Rodriguez, "
    "Spirling & Stewart). Uses and rates are compared by permutation tests that shuffle whole "
    "documents, with Holm's correction for the number of comparisons."
)


def ask_words(corpus: Corpus, example: str, key: str, detail: str) -> tuple[list[str], str]:
    """The items of a typed list, and the one that is shown in detail."""
    about = f"Up to {_MOST} words or phrases, with commas. honor* counts honor and honors as one."
    with widgets.row():
        typed = selection.word_box(
            corpus, example, key, key.capitalize(), help=about, clears=[detail]
        )
        if not 1 <= len(items := list(dict.fromkeys(split_items(typed, spaces=False)))) <= _MOST:
            raise InputError(f"Type 1 to {_MOST} words, not {len(items):,}.")
        word = controls.select("In detail", items, detail, width=200) if items[1:] else items[0]
    explain(corpus, *items)
    return items, word


def words(corpus: Corpus, by: str, groups: list[str]) -> Result:
    items, word = ask_words(corpus, example_word(corpus, ("health", "love"), 500), "words", "word")
    asked = corpus, items, by, groups
    rates = jobs.compute("Counting the words", group_frequencies, *asked)
    reader = jobs.compute("Reading the text", read_through, corpus)
    found = jobs.compute("Comparing the groups", group_uses, corpus, reader, items, by, groups)
    pairs, neighbors, lines = found[items.index(word)]
    own, quotations = rates[rates["word"] == word].set_index("group"), []
    for group, (count, documents) in own[["count", "documents"]].iterrows():
        heading = f"**{md(group)}** · {counted(count, 'use')} in {counted(documents, 'document')}"
        if neighbors.get(group):
            heading += f" · Nearer here: *{listed(neighbors[group])}*"
        quotations.append(Quotations(heading, lines.get(group, pd.DataFrame())))
    brief = pairs[["first", "second", "distance", "expected", "p_value", "p_corrected"]]
    series = {str(w): r[["rate", "low", "high"]] for w, r in rates.groupby("word", sort=False)}
    frequencies = intervals(own.index.tolist(), series, f"Uses in {PER:,} words")

    def below() -> None:
        output.table(brief.rename(columns=HEADERS))
        query = {"view": "Concordance", "corpus": address.get("corpus"), "word": word}
        st.page_link(
            "pages/corpus.py", label="Read all its uses", query_params=address.packed(query)
        )

    return Result(
        title=f"The use of {', '.join(items)}, by {by}",
        finding=f"{rate_verdict(word, pairs)} {_use_verdict(word, pairs)}",
        pictures=[
            Chart(frequencies, "Each word's frequency in each group"),
            Chart(_distances(pairs), "How far apart each two groups' uses are"),
        ],
        caveats=[
            _evidence(own, pairs),
            "Whiskers are 95% intervals. Groups can differ in more than their label, such as in "
            "period or topic, so read the lines before you name a cause.",
        ],
        quotations=quotations,
        table=pd.concat([use.pairs for use in found], ignore_index=True),
        summary=brief,
        headers=HEADERS,
        method=f"{USE_METHOD} The vectors are from {reader.name}.",
        code=snippets.script(
            snippets.open_corpus(corpus),
            f"print({snippets.call(group_frequencies, *asked)})",
            snippets.call(compare_groups, *asked),
        ),
        below=below,
    )


def rate_verdict(word: str, pairs: pd.DataFrame) -> str:
    """`pairs` are from `rate_gaps`. It names the widest gap, among the significant ones if any."""
    name, found = f"**{md(word)}**", pairs[pairs["rate_differs"]]
    among = pairs if found.empty else found
    pair = among.loc[(among["rate first"] - among["rate second"]).abs().idxmax()]
    if pair["rate first"] == pair["rate second"]:
        return f"The rate of {name} is the same everywhere."
    rates = " and ".join(
        f"{_rate(pair[f'rate {s}'])} in {md(pair[s])}" for s in ("first", "second")
    )
    if pd.isna(pair["p_rate"]):
        return f"The rate of {name} is **untested**, with so few documents: it has {rates}."
    rates += f" ({p_value(pair['p_rate'])})"
    if found.empty:
        return (
            f"The rate of {name} varies no more than by chance: at the widest gap, it has {rates}."
        )
    return f"The rate of {name} **differs** beyond chance: it has {rates}."


def _rate(rate: float) -> str:
    digits = 2 if rate < 1 else 1
    return f"{rate:,.{digits}f} uses per {PER:,} words" if rate else "no uses"


def _use_verdict(word: str, pairs: pd.DataFrame) -> str:
    name, tested = f"**{md(word)}**", pairs["p_corrected"].dropna()
    if pairs["distance"].isna().all():
        return f"Fewer than two of these groups use {name}, so its uses cannot be compared."
    if tested.empty:
        return f"The words around {name} are **untested**, because too few documents have it."
    p = p_value(tested.min())
    if len(tested) > 1:
        p = f"at best {p}, allowing for {len(tested)} pairs"
    if named := (pairs["first"] + " and " + pairs["second"])[pairs["differs"]].tolist():
        return f"The words around {name} differ beyond chance between **{listed(named, 4)}** ({p})."
    return f"The words around {name} differ **no more than by chance** ({p})."


def _evidence(rates: pd.DataFrame, pairs: pd.DataFrame) -> str:
    """How much text a test that found nothing had to go on."""
    untested = int(pairs["p_corrected"].isna().sum())
    if pairs["differs"].any() or untested == len(pairs):
        return ""
    uses, documents = counted(rates["count"].sum(), "use"), rates["documents"].sum()
    said = f"The neighbors may be chance too. The word has {uses} in {documents:,} documents"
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


def distinctive(corpus: Corpus, by: str, groups: list[str]) -> Result:
    group = controls.select("Group", groups, "group", width=280)
    table = jobs.compute("Comparing frequencies", distinctive_words, corpus, group, by, groups)
    documents = jobs.compute("Finding the groups", compared, corpus, by, groups)
    leaning = table.sort_values("z", key=abs, ascending=False)[:_SHOWN]
    shown = pd.concat([leaning, table.nlargest(_SHOWN, "count")]).drop_duplicates("word")
    clicks = [{"view": "Words", "words": word, "word": None} for word in shown["word"]]
    others = [name for name in groups if name != group]
    finding, caveat = _distinctive_verdict(table, group, others, documents)
    quotations = []
    for word in table["word"][table["distinct"] & (table["z"] > 0)][:2]:
        lines = jobs.compute("Finding examples", examples, corpus, word, documents[group])
        quotations.append(Quotations(f"**{md(word)}** in {md(group)}", lines))
    call = snippets.call(distinctive_words, corpus, group, by, groups)
    return Result(
        title=f"Words that set {group} apart from {', '.join(others)}",
        finding=finding,
        pictures=[Chart(_leans(shown, group), "Each word's lean, against its frequency", clicks)],
        caveats=[
            caveat,
            f"Of {counted(len(table), 'word')}, the plot has those that lean most, and the "
            f"commonest. Rates are per {PER:,} words. Click a word to see its uses.",
        ],
        quotations=quotations,
        table=table,
        summary=leaning[:30],
        headers=HEADERS,
        method="Each word's rate is tested by a permutation test that shuffles whole documents, at "
        "a false discovery rate of 5% (Benjamini & Hochberg 1995).",
        code=snippets.script(snippets.open_corpus(corpus), call),
    )


def _distinctive_verdict(
    table: pd.DataFrame, group: str, others: list[str], documents: Mapping[str, np.ndarray]
) -> tuple[str, str]:
    """The finding, and how far to trust it."""
    inside, outside = len(documents[group]), sum(len(documents[name]) for name in others)
    sizes, untested = f"{counted(inside, 'document')} against {outside:,}", table["p_value"].isna()
    named, said = table[table["distinct"] | untested], ""
    for way, rows in ("more", named[named["z"] > 0]), ("less", named[named["z"] < 0][::-1]):
        if found := rows["word"].tolist()[: _NAMED if untested.all() else None]:
            said += (
                f"Used **{way}** in {md(group)} than in {listed(others)}: {listed(found, _NAMED)}. "
            )
    if untested.all():
        return f"{said}These differences are **untested**: {sizes} is too few for a test.", (
            "They may be no larger than those between any two texts. The standard errors treat "
            "every use as independent, which overstates the evidence."
        )
    if said:
        return said.strip(), (
            "A word lies far out only if many documents agree, so one book's hero does not. "
            "About 1 in 20 of the colored words may be there by chance."
        )
    enough = "That is enough to find most large differences in common words."
    if min(inside, outside) < ENOUGH_DOCUMENTS:
        enough = "With so few documents, even a large difference could be missed."
    said = f"**No word** sets {md(group)} apart from {listed(others)} beyond chance."
    return said, f"The test compared the rates in {sizes}. {enough}"


def _distances(pairs: pd.DataFrame) -> go.Figure:
    """A bar a pair of groups, gray unless it differs, with a tick at what chance gives."""
    groups = [*pairs["first"], *pairs["second"]]
    short = dict(zip(groups, theme.short_names(groups, 14), strict=True))
    names = (pairs["first"].map(short) + " – " + pairs["second"].map(short)).tolist()
    chart = basic.bars(names, pairs["distance"], "Distance between the uses")
    colors = np.where(pairs["differs"], theme.BLUE, theme.GRAY)
    chart.update_traces(marker_color=colors, texttemplate="", showlegend=False)
    tick = {"symbol": "line-ns-open", "size": 18, "color": theme.ORANGE, "line": {"width": 3}}
    chart.add_scatter(
        x=pairs["expected"],
        y=list(range(len(pairs))),
        mode="markers",
        marker=tick,
        name="by chance",
        hoverinfo="x",
    )
    return chart.update_layout(showlegend=True, height=140 + 28 * len(pairs))


def _leans(rows: pd.DataFrame, group: str) -> go.Figure:
    """`rows` are from `distinctive_words`. The first get labels first."""
    more, less, rest = f"more in {group[:24]}", "more in the others", "within chance"
    if rows["p_value"].isna().all():
        rest = "untested"
    sides = np.where(rows["distinct"], np.where(rows["z"] > 0, more, less), rest)
    rates = rows[["word", "rate", "others"]].to_numpy()
    names = rows["word"].tolist()
    if len(names) <= ALL_LABELED:  # each name would get a label, whether it fits or not
        names = [name if i < _LABELED else "" for i, name in enumerate(names)]
    chart = scatter_map(
        np.column_stack([np.log10(rows["count"]), rows["z"]]),
        names,
        groups=sides.tolist(),
        hover=[f"{word}: {rate:.1f} against {others:.1f}" for word, rate, others in rates],
        axes=("Uses in all", f"Lean to {group[:24]}, in standard errors"),
        width=min(output.chart_width(), 750),  # few enough labels for a projector
        height=620,
    )
    for name, color in (more, theme.BLUE), (less, theme.ORANGE), (rest, theme.GRAY):
        chart.update_traces(
            marker={"color": color, "size": 6}, selector={"name": theme.plain(name)}
        )
    ticks = np.outer(10 ** np.arange(1, 7), [1, 3]).ravel()
    return chart.update_xaxes(tickvals=np.log10(ticks), ticktext=[f"{n:,}" for n in ticks])
