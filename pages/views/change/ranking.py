"""Change over time: the words that changed most and least, and what the control does."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import basic, theme
from pages.figures.theme import labels
from pages.ui import controls, jobs, output
from pages.ui.result import Chart, Quotations, Result
from pages.ui.text import counted, listed, md
from pages.views.change.periods import Study
from pages.views.groups import HEADERS
from semantics.analysis.change.history import period_lines
from semantics.analysis.change.ranking import (
    CHANGE_MEASURES,
    SHUFFLES,
    changes,
    rate_changes,
    word_change,
)
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from server import snippets

_SHOWN = 20
_MEASURES = {
    "cosine": "how far a word's vector moved, once the two models are rotated onto each other",
    "neighborhood": "how much a word's similarities to its nearest words changed",
    "breadth": "whether the contexts of a word's uses grew more varied or more alike",
}
_HEADERS = HEADERS | {"raw": "as measured", "earlier": "earlier uses", "later": "later uses"}
_BRIEF = ["word", "change", "changed", "earlier", "later", "near earlier", "near later"]


class Ranked(NamedTuple):
    table: pd.DataFrame
    measure: str
    periods: dict[str, Corpus]  # the two that are compared
    between: str
    shared: dict[str, Any]  # the fields that both views' results have


def _ranked(study: Study) -> Ranked:
    names = list(study.periods)
    first, last = names[0], names[-1]
    about = " ".join(f"{CHANGE_MEASURES[name]}: {said}." for name, said in _MEASURES.items())
    with study.row:
        measure = controls.choice("Measure", CHANGE_MEASURES, "measure", help=about)
    if len(names) > 2:
        with study.popover:
            first = controls.select("Rank change from", names, "from")
            last = controls.select("to", names, "to", last)
    if first == last:
        raise InputError("Under Options, choose two different periods to compare.")
    both = {name: study.periods[name] for name in (first, last)}
    label = "Comparing periods, and shuffled ones"
    table = jobs.compute(label, changes, *both.values(), button=study.button, **study.options)[
        measure
    ]
    sides = (snippets.Name(f"periods[{name!r}]") for name in both)
    code = snippets.script(
        *study.code, snippets.call(word_change, *sides, measure, **study.options)
    )
    method = (
        f"{study.method} Change is {_MEASURES[measure]}, minus the change expected by chance. "
        "Words are marked by a permutation test that shuffles whole documents, and that allows "
        "for the number of words (Westfall & Young 1993)."
    )
    shared = {"table": table, "headers": _HEADERS, "method": method, "code": code}
    return Ranked(table, measure, both, f"between {first} and {last}", shared)


def ranking(study: Study) -> Result:
    table, measure, periods, between, shared = _ranked(study)
    ends = ["Narrowed", "Broadened"] if measure == "breadth" else ["Most changed"]
    with study.row:
        end = controls.choice("Show", [*ends, "Least changed"], "way" if len(ends) > 1 else "show")
    rows, title = _shown(table, measure, end)
    finding, caveat = _verdict(table, measure, md(between))
    if end == "Least changed":
        finding = f"The least changed words are **{listed(rows['word'].tolist()[:5])}**. {finding}"
    rates, quotations = "", []
    with output.problems():
        rates = _rate_verdict(
            jobs.compute("Comparing frequencies", rate_changes, *periods.values())
        )
    for word in rows["word"][rows["changed"]][:1]:
        lines = jobs.compute("Finding examples", period_lines, periods, word)
        quotations = [Quotations(f"**{md(word)}** in {md(name)}", lines[name]) for name in lines]
    clicks = [{"view": "Uses over time", "word": word, "detail": None} for word in rows["word"]]
    least = table[["earlier", "later"]].min(axis=None)
    return Result(
        title=f"{end} words {between}",
        finding=finding,
        pictures=[Chart(_bars(rows, title), f"{end} words", clicks)],
        caveats=[
            rates,
            caveat,
            f"Both periods use each ranked word at least {least:,} times. A change of topic or of "
            "style counts too, so click a bar and read the lines before you claim a new meaning.",
        ],
        quotations=quotations,
        summary=rows[_BRIEF],
        **shared,
    )


def _shown(table: pd.DataFrame, measure: str, end: str) -> tuple[pd.DataFrame, str]:
    """The rows to draw, each with the `size` of its bar, and the title of the axis."""
    if end == "Least changed":  # a change below what chance gives is only noise
        column, title = ("change", "Change") if measure == "breadth" else ("raw", "Distance")
        return table.assign(size=table[column].abs()).nsmallest(_SHOWN, "size"), title
    size = -table["change"] if end == "Narrowed" else table["change"]
    rows = table.assign(size=size.clip(lower=0))
    rows = rows[size > 0] if measure == "breadth" else rows[(size > 0) | rows["changed"]]
    rows = rows.sort_values(["changed", "size"], ascending=False).head(_SHOWN)  # marked ones first
    return rows, f"{end.replace('Most c', 'C')} by, less chance"


def _verdict(table: pd.DataFrame, measure: str, between: str) -> tuple[str, str]:
    """The finding, and how far to trust it."""
    if table["z"].isna().all():
        return (
            f"The differences {between} are **untested**, because there are too few documents.",
            "No test can then tell change from the differences between any two texts.",
        )
    what = "the variety of their contexts" if measure == "breadth" else "the words around them"
    tested = f"In all, {counted(len(table), 'word')} were tested for a change in {what}."
    if changed := table["word"][table["changed"]].tolist():
        found = f"**{counted(len(changed), 'word')}** changed beyond chance {between}"
        return f"{found}: {listed(changed)}. {tested}", (
            "Blue bars passed the test. If nothing had changed, it would wrongly mark a word in "
            "only about 1 text of 20."
        )
    said = f"**No word** changed beyond chance {between}. {tested}"
    if measure == "breadth":
        return said, "This measure misses more changes than the other two do."
    power = table["power"][0]
    return said, (
        f"There is {'enough' if power > 0.5 else 'too little'} text to find most large changes: "
        f"when words were given another word's later uses as a check, the test found {power:.0%}."
    )


def _rate_verdict(rates: pd.DataFrame) -> str:
    """The words whose frequency changed. Those that a period lacks cannot be in the ranking."""
    marked = rates[rates["distinct"]]
    rose, fell = marked[marked["z"] > 0], marked[marked["z"] < 0][::-1]
    kinds = {
        "Appeared": rose[rose["others"] == 0],
        "Used more": rose[rose["others"] > 0],
        "Used less": fell[fell["rate"] > 0],
        "Fell to nothing": fell[fell["rate"] == 0],
    }
    return " ".join(
        f"**{kind}:** {listed(rows['word'].tolist(), 5)}."
        for kind, rows in kinds.items()
        if len(rows)
    )


def control(study: Study) -> Result:
    table, measure, _, between, shared = _ranked(study)
    uses = table[["earlier", "later"]].min(axis=1)
    raw, controlled = (table.nlargest(_SHOWN, column) for column in ("raw", "change"))
    taken = (
        "Breadth is less reliable for rare words, and is corrected only for the average "
        "difference between the periods."
        if measure == "breadth"
        else "Rare words can seem to change only because their vectors are noisy. So the "
        f"documents were shuffled between the periods {SHUFFLES} times, and the change that "
        "each word showed then, given its frequency, is subtracted."
    )
    return Result(
        title=f"Change and frequency, {between}",
        finding=f"As measured, the top {len(raw)} words {md(between)} have a median of "
        f"**{uses[raw.index].median():,.0f}** uses. After subtracting the change due to "
        f"chance, the top {len(raw)} have **{uses[controlled.index].median():,.0f}**.",
        pictures=[
            _by_frequency(table, uses, "raw", "As measured"),
            _by_frequency(table, uses, "change", "Less what chance gives"),
        ],
        caveats=[
            f"Each point is a word, and blue ones changed beyond chance. {taken}",
            f"**As measured:** {listed(raw['word'].tolist()[:8])}.",
            f"**After subtracting chance:** {listed(controlled['word'].tolist()[:8])}.",
        ],
        summary=raw[["word", "raw", "expected", "change", "earlier", "later"]],
        **shared,
    )


def _bars(rows: pd.DataFrame, title: str) -> go.Figure:
    """A bar a word, gray unless it changed, with its neighbors before and after."""
    chart = basic.bars(rows["word"].tolist(), rows["size"], title)
    moves = rows["near earlier"] + "  →  " + rows["near later"]
    chart.update_traces(
        marker_color=np.where(rows["changed"], theme.BLUE, theme.GRAY),
        customdata=list(range(len(rows))),
        hovertext=labels(rows["word"] + ": " + moves),
        hovertemplate="%{hovertext}<extra></extra>",
    )
    chart.update_layout(height=95 + 26 * len(rows), showlegend=False)
    chart.update_yaxes(autorange=False, range=[len(rows) - 0.4, -0.6])
    if output.chart_width() > 600:
        words = go.Scatter(
            x=[0] * len(rows),
            y=list(range(len(rows))),
            text=labels(moves),
            customdata=list(range(len(rows))),
            mode="text",
            textposition="middle right",
            textfont_size=14,
            hoverinfo="none",
            xaxis="x2",
        )
        beside = {"domain": [0.33, 1], "range": [-0.01, 1], "visible": False, "fixedrange": True}
        chart.add_trace(words).update_layout(xaxis_domain=[0, 0.32], xaxis2=beside)
    return chart


def _by_frequency(table: pd.DataFrame, uses: pd.Series, column: str, title: str) -> Chart:
    """Every word's score against its count."""
    points = go.Scatter(
        x=uses,
        y=table[column],
        mode="markers",
        marker={"color": np.where(table["changed"], theme.BLUE, theme.GRAY), "opacity": 0.6},
        hovertext=labels(table["word"]),
        hoverinfo="text",
    )
    ticks = [n * 10**power for power in range(7) for n in (1, 3)]
    axis = {"type": "log", "title": "Uses in the period where the word is rarer", "tickvals": ticks}
    return Chart(theme.figure([points], xaxis=axis, yaxis_title=title), f"{title}, by frequency")
