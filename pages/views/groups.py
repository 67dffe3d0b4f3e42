"""Groups and time: choosing groups, and how often and how differently they use a word."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic, theme
from pages.ui import address, controls, frame, jobs, output, selection, widgets
from pages.ui.query import explain
from pages.ui.result import Chart, Quotations, Result
from pages.ui.text import counted, listed, md
from pages.views.comparison import fitting_text, intervals, p_value
from semantics import limits
from semantics.analysis.compare.groups import (
    PER,
    group_columns,
    group_frequencies,
    group_periods,
    group_sizes,
)
from semantics.analysis.compare.usage import compare_groups, group_uses, read_through
from semantics.analysis.shuffling import ENOUGH_DOCUMENTS
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import example_word
from semantics.corpus.query import name_of, split_concepts
from semantics.errors import InputError
from server import snippets

_MOST = 5  # words in the box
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
_WITHIN = (
    " The groups are not spread alike over time, so documents are shuffled only within periods, "
    "and the rates that are compared weight those periods alike (Mantel & Haenszel 1959)."
)
_UNGROUPED = (
    "That text has no column to group its documents by, such as a genre or an author. "
    "Add one in its table of documents, or make its filter wider."
)
ABOUT_ONE_TEXT = ["by", "groups", "group", "words", "word", "detail", "over", "step", "point"]


class Groups(NamedTuple):
    by: str
    names: list[str]
    uneven: bool  # whether they differ in period
    within: bool  # whether they are compared within periods

    @property
    def keywords(self) -> dict[str, Any]:
        return {"within_periods": False} if self.uneven and not self.within else {}

    @property
    def lead(self) -> str:
        """What a verdict on them starts with."""
        return "Within the same periods: " if self.within else ""

    @property
    def method(self) -> str:
        return _WITHIN if self.within else ""

    def caveat(self, untested: bool) -> str:
        if self.within and untested:
            return (
                "The groups have too few documents from the same periods to tell group from time. "
                "To compare them all the same, turn off *Within periods*."
            )
        if self.uneven and not self.within:
            return "**The groups differ in period, so time alone may explain a difference.**"
        return ""


def columns_of(corpus: Corpus) -> list[str]:
    """In the whole text's order, so that a filter does not change which one a view opens on."""
    label, whole = "Looking for groups", selection.whole(corpus)
    usable = jobs.compute(label, group_columns, corpus)
    return [name for name in jobs.compute(label, group_columns, whole) if name in usable]


def grouped_text(row: Any) -> tuple[Corpus, Groups]:
    """The text's box goes into `row`, and the groups' controls into a row of their own."""
    with row:
        corpus = fitting_text(lambda t: "" if columns_of(t) else _UNGROUPED, clears=ABOUT_ONE_TEXT)
    with widgets.row():
        by = controls.select(
            "Group by", columns_of(corpus), "by", clears=["groups", "group"], width=140
        )
        return corpus, ask_groups(corpus, by)


def ask_groups(corpus: Corpus, by: str) -> Groups:
    sizes = jobs.compute("Measuring the groups", group_sizes, corpus, by)
    names = sizes.index[:1_000].tolist()
    usual = names[: max((sizes[:4] > sizes.max() / 5).sum(), 2)]
    more: dict[str, Any] = {"max_selections": limits.PERIODS, "clears": ["group", "point"]}
    groups = sorted(controls.multi("Groups", names, "groups", usual, width=290, **more))
    if len(groups) < 2:
        raise InputError("Choose two or more groups, or group by something else.")
    if (share := sizes[groups].sum() / len(corpus.ids)) < 1:
        rest = (
            [counted(len(sizes) - len(groups), "other group")] if len(groups) < len(sizes) else []
        )
        if sizes.sum() < len(corpus.ids):
            rest.append("documents with no value")
        left_out = f"Left out, with {1 - share:.0%} of the text: {' and '.join(rest)}."
        frame.current().caveats.append(left_out)
    uneven = jobs.compute("Dating the groups", group_periods, corpus, by, groups) is not None
    about = "These groups differ in period. This compares only documents of about the same time."
    within = uneven and controls.toggle("Within periods", "within", True, help=about)
    return Groups(by, groups, uneven, within)


def ask_words(
    corpus: Corpus, example: str, key: str, detail: str, row: Any = None
) -> tuple[list[str], str]:
    """The items of a typed list, and the one that is shown in detail."""
    about = f"Up to {_MOST} words or phrases, with commas. honor* counts honor and honors as one."
    about += " So does a list in braces, such as {honor, glory}, or a saved list's {name}."
    with row or widgets.row():
        typed = selection.word_box(
            corpus, example, key, key.capitalize(), help=about, clears=[detail], width=360
        )
        selection.list_button(corpus, key)
        if not 1 <= len(items := split_concepts(typed)) <= _MOST:
            raise InputError(
                f"Type 1 to {_MOST} words, not {len(items):,}. To count them as one, put them in "
                "braces or save them as a list."
            )
        names = {item: name_of(item) for item in items}
        word = controls.select("In detail", names, detail, width=200) if items[1:] else items[0]
    explain(corpus, *items)
    return items, word


def words() -> Result:
    corpus, chosen = grouped_text(row := widgets.row())
    by, groups = chosen.by, chosen.names
    example = example_word(corpus, ("health", "love"), 500)
    items, word = ask_words(corpus, example, "words", "word", row)
    asked = corpus, items, by, groups
    rates = jobs.compute("Counting the words", group_frequencies, *asked)
    reader = jobs.compute("Reading the text", read_through, corpus)
    found = jobs.compute(
        "Comparing the groups", group_uses, corpus, reader, items, by, groups, **chosen.keywords
    )
    pairs, neighbors, lines = found[items.index(word)]
    own, quotations = rates[rates["word"] == word].set_index("group"), []
    for group, (count, documents) in own[["count", "documents"]].iterrows():
        heading = f"**{md(group)}** · {counted(count, 'use')} in {counted(documents, 'document')}"
        if neighbors.get(group):
            heading += f" · Nearer here: *{listed(neighbors[group])}*"
        quotations.append(Quotations(heading, lines.get(group, pd.DataFrame())))
    brief = pairs[["first", "second", "distance", "expected", "p_value", "p_corrected"]]
    series = {
        name_of(str(w)): r[["rate", "low", "high"]] for w, r in rates.groupby("word", sort=False)
    }
    frequencies = intervals(own.index.tolist(), series, f"Uses in {PER:,} words")

    def below() -> None:
        output.table(brief.rename(columns=HEADERS))
        query = {"view": "Concordance", "corpus": address.get("corpus"), "word": word}
        st.page_link(
            "pages/corpus.py", label="Read all its uses", query_params=address.packed(query)
        )

    return Result(
        title=f"The use of {', '.join(map(name_of, items))}, by {by}",
        finding=f"{chosen.lead}{rate_verdict(word, pairs)} {_use_verdict(word, pairs)}",
        pictures=[
            Chart(frequencies, "Each word's frequency in each group"),
            Chart(_distances(pairs), "How far apart each two groups' uses are"),
        ],
        caveats=[
            chosen.caveat(pairs["p_rate"].isna().any()),
            _evidence(own, pairs),
            "The dots are rates in all of a group's documents, with 95% intervals. Groups can "
            "differ in more than their label, so read the quotations before you decide on a "
            "cause.",
        ],
        quotations=quotations,
        table=pd.concat([use.pairs for use in found], ignore_index=True),
        summary=brief,
        headers=HEADERS,
        method=f"{USE_METHOD}{chosen.method} The vectors are from {reader.name}.{concepts(items)}",
        code=snippets.script(
            snippets.open_corpus(corpus),
            snippets.call(compare_groups, *asked, **chosen.keywords),
        ),
        below=below,
    )


def concepts(items: list[str]) -> str:
    """For a method: the words behind each list that is shown only by its name."""
    return "".join(f" The list {item} counts as one word." for item in items if "{" in item)


def rate_verdict(word: str, pairs: pd.DataFrame) -> str:
    """`pairs` are from `rate_gaps`. It names the widest gap, among the significant ones if any."""
    name, found = f"**{md(name_of(word))}**", pairs[pairs["rate_differs"]]
    among = pairs if found.empty else found
    pair = among.loc[(among["rate first"] - among["rate second"]).abs().idxmax()]
    if pair["rate first"] == pair["rate second"]:
        return f"The rate of {name} is the same everywhere."
    rates = " and ".join(
        f"{_rate(pair[f'rate {s}'])} in {md(pair[s])}" for s in ("first", "second")
    )
    if (unit := f" uses per {PER:,} words") in rates:  # once is enough
        start, _, rest = rates.partition(unit)
        rates = start + unit + rest.replace(unit, "")
    if pd.isna(pair["p_rate"]):
        return (
            f"The rate of {name} is **untested**, with so few documents to compare: it has {rates}."
        )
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
    name, tested = f"**{md(name_of(word))}**", pairs["p_corrected"].dropna()
    if pairs["distance"].isna().all():
        return f"Fewer than two of these groups use {name}, so its uses cannot be compared."
    if tested.empty:
        return (
            f"The words around {name} are **untested**, because too few documents can be compared."
        )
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
