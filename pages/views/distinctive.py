"""Groups and time: the words that set one group apart from the others."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import theme
from pages.figures.map import ALL_LABELED, scatter_map
from pages.ui import controls, jobs, output, widgets
from pages.ui.result import Chart, Quotations, Result
from pages.ui.text import counted, listed, md
from pages.views.groups import HEADERS, grouped_text
from semantics.analysis.compare.groups import (
    PER,
    compared,
    distinctive_words,
    examples,
)
from semantics.analysis.shuffling import ENOUGH_DOCUMENTS
from server import snippets

_SHOWN, _LABELED = 120, 40  # in the plot, of the words that lean most and of the commonest
_NAMED = 12  # in a sentence


def distinctive() -> Result:
    corpus, chosen = grouped_text(row := widgets.row())
    by, groups = chosen.by, chosen.names
    with row:
        group = controls.select("Group", groups, "group", width=280)
    asked = distinctive_words, corpus, group, by, groups
    table = jobs.compute("Comparing frequencies", *asked, **chosen.keywords)
    documents = jobs.compute("Finding the groups", compared, corpus, by, groups)
    leaning = table.sort_values("z", key=abs, ascending=False)[:_SHOWN]
    shown = pd.concat([leaning, table.nlargest(_SHOWN, "count")]).drop_duplicates("word")
    clicks = [{"view": "Uses by group", "words": word, "word": None} for word in shown["word"]]
    others = [name for name in groups if name != group]
    finding, caveat = _distinctive_verdict(table, group, others, documents)
    quotations = []
    for word in table["word"][table["distinct"] & (table["z"] > 0)][:2]:
        lines = jobs.compute("Finding examples", examples, corpus, word, documents[group])
        quotations.append(Quotations(f"**{md(word)}** in {md(group)}", lines))
    call = snippets.call(*asked, **chosen.keywords)
    return Result(
        title=f"Words that set {group} apart from {', '.join(others)}",
        finding=finding if table["p_value"].isna().all() else chosen.lead + finding,
        pictures=[
            Chart(
                _leans(shown, group),
                "How strongly each word favors one side, against its frequency",
                clicks,
            )
        ],
        caveats=[
            chosen.caveat(table["p_value"].isna().all()),
            caveat,
            f"Of {counted(len(table), 'word')}, the plot has those that differ most, and the "
            f"commonest. Rates are per {PER:,} words. Click a word to see its uses.",
        ],
        quotations=quotations,
        table=table,
        summary=leaning[:30],
        headers=HEADERS,
        method="Each word's rate is tested by a permutation test that shuffles whole documents, at "
        f"a false discovery rate of 5% (Benjamini & Hochberg 1995).{chosen.method}",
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
        return f"{said}These differences are **untested**: of {sizes}, too few can be compared.", (
            "They may be no larger than those between any two texts. The standard errors treat "
            "every use as independent, which overstates the evidence."
        )
    if said:
        return said.strip(), (
            "A word stands out only if many documents use it that way, so a name from a single "
            "book will not. About 1 in 20 of the colored words may be there by chance."
        )
    enough = "That is enough to find most large differences in common words."
    if min(inside, outside) < ENOUGH_DOCUMENTS:
        enough = "With so few documents, even a large difference could be missed."
    said = f"**No word** sets {md(group)} apart from {listed(others)} beyond chance."
    return said, f"The test compared the rates in {sizes}. {enough}"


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
