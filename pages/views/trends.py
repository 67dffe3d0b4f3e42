"""Groups and time: a word's rate in each period, with a line for each group."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import theme
from pages.ui import address, controls, jobs, selection, widgets
from pages.ui.result import Chart, Quotations, Result
from pages.ui.text import counted, md
from pages.views import groups as grouping
from pages.views.change.periods import time_columns
from semantics.analysis.change.periods import POSITION
from semantics.analysis.compare.groups import PER, group_rate_gaps
from semantics.analysis.trend import Step, rate_over_time, steps, trend, trend_lines
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import example_word
from semantics.corpus.query import name_of
from server import snippets

_HEADERS = {
    "count": "uses",
    "words": "words of text",
    "rate": f"uses in {PER:,} words",
    "low": "95% interval from",
    "high": "95% interval to",
    "documents": "documents with a use",
}
_METHOD = (
    "A rate is the number of uses in {per:,} words of a period's text, in steps of {step}. Its 95% "
    "interval is Poisson's, widened by how unevenly documents use the word (quasi-Poisson). Rates "
    "are compared by permutation tests that shuffle whole documents, with Holm's correction. Time "
    "is tested between up to four spans of about as many words."
)
_UNDATED = "There are no dates to go by, so the chart follows the text from its start to its end."


def show() -> Result:
    with (row := widgets.row()):
        corpus = selection.text(clears=grouping.ABOUT_ONE_TEXT)
    with widgets.row():
        over = controls.select(
            "Over", time_columns(corpus), "over", clears=["step", "point"], width=190
        )
        offered, usual = jobs.compute("Choosing periods", steps, corpus, over)
        columns = time_columns(corpus)
        dated = over in columns[: columns.index(POSITION)]
        names = {step: _length(step, over, dated) for step in offered}
        step = controls.select("In steps of", names, "step", usual, clears=["point"], width=130)
        groups = _groups(corpus, over)
    example = example_word(corpus, ("health", "love"), 500)
    items, word = grouping.ask_words(corpus, example, "word", "detail", row)
    by, chosen = (groups.by, groups.names) if groups else (None, [])
    asked: dict[str, Any] = {"over": over, "by": by, "step": step, "groups": chosen}
    query = items if items[1:] else word
    table = jobs.compute("Counting the uses", trend, corpus, query, **asked)
    drawn = table.assign(word=table.get("word", word))
    drawn = drawn[drawn["word"] == word] if groups else drawn
    drawn = drawn.assign(line=drawn["group"] if groups else drawn["word"].map(name_of))
    labels = drawn["period"].map(lambda start: _period(start, step, over))
    points = (drawn["period"].astype(str) + " " + drawn["line"]).tolist()
    top = drawn["count"].where(drawn["word"] == word, -1).to_numpy().argmax()
    place = points.index(asked_for) if (asked_for := address.get("point")) in points else top
    point, cell = drawn.iloc[place], drawn.index[place] % (len(table) // len(items))
    lines = jobs.compute("Finding its lines", trend_lines, corpus, point["word"], cell, **asked)
    heading = (
        f"**{md(point['line'])}, {md(labels.iloc[place])}** · {counted(point['count'], 'use')} in "
        f"{counted(point['documents'], 'document')}"
    )
    if len(lines) < point["count"]:
        heading += f" · {len(lines)} are shown"
    finding, caveat = _verdict(corpus, word, over, groups)
    shown = name_of(word) if groups else ", ".join(map(name_of, items))
    chart = _lines(drawn.assign(label=labels), over, place)
    call = snippets.call(trend, corpus, query, **{k: v for k, v in asked.items() if v})
    return Result(
        title=f"{shown} by {over}" + (f" and {by}" if by else ""),
        finding=finding,
        pictures=[Chart(chart, "The rate in each period", [{"point": p} for p in points])],
        caveats=[
            caveat,
            "Click a point to read its lines. Each has a 95% interval, except the hollow points, "
            "which come from a single document.",
            _UNDATED if time_columns(corpus)[0] == over == POSITION else "",
        ],
        quotations=[Quotations(heading, lines)],
        table=table,
        headers=_HEADERS,
        method=_METHOD.format(per=PER, step=names[step])
        + (groups.method if groups else "")
        + grouping.concepts(items),
        code=snippets.script(snippets.open_corpus(corpus), call),
    )


def _groups(corpus: Corpus, over: str) -> grouping.Groups | None:
    """A dated text opens on its first column of labels."""
    columns = [name for name in grouping.columns_of(corpus) if name != over]
    labels = [name for name in columns if name not in time_columns(corpus)]
    usual = labels[0] if labels and over != POSITION else None
    more: dict[str, Any] = {"placeholder": "No groups", "clears": ["groups", "point"], "width": 170}
    by = controls.select("Group by", columns, "by", usual, **more) if columns else None
    return grouping.ask_groups(corpus, by) if by else None


def _verdict(
    corpus: Corpus, word: str, over: str, groups: grouping.Groups | None
) -> tuple[str, str]:
    """The finding, and how far to trust it."""
    among = (groups.by, groups.names) if groups else ()
    spans = jobs.compute("Comparing periods", rate_over_time, corpus, word, over, *among)
    said = "All these documents are from one period."
    if len(spans):
        lead = "Through the text" if over == POSITION else f"By {md(over)}"
        said = f"{lead}: {grouping.rate_verdict(word, spans)}"
    if not groups:
        return said, ""
    pairs = jobs.compute(
        "Comparing groups", group_rate_gaps, corpus, word, *among, **groups.keywords
    )
    lead = f"By {md(groups.by)}{', within the same periods' if groups.within else ''}"
    caveat = groups.caveat(pairs["p_rate"].isna().any())
    return f"{said}\n\n{lead}: {grouping.rate_verdict(word, pairs)}", caveat


def _length(step: Step, over: str, dated: bool) -> str:
    if isinstance(step, str):
        return f"a {step}"
    if over == POSITION:
        return f"{step}%"
    return counted(int(step), "year") if dated else f"{step:g}"


def _period(start: Any, step: Step, over: str) -> str:
    if isinstance(step, str):
        return f"week of {start}" if step == "week" else str(start)
    if over == POSITION:
        return f"{start}–{start + step}% of the text"
    if step % 1:
        return f"{start:g} to {start + step:g}"
    return f"{start}–{start + step - 1}" if step > 1 else str(start)


def _lines(rows: pd.DataFrame, over: str, picked: int) -> go.Figure:
    """`rows` are from `trend`, with each one's `line` and its period's `label`."""
    x = rows["period"]
    if not pd.api.types.is_numeric_dtype(x):
        x = x.map(lambda start: pd.Period(start).strftime("%Y-%m-%d"))
    rows, traces = rows.assign(x=x, place=np.arange(len(rows))), []
    for i, (name, own) in enumerate(rows.groupby("line", sort=False)):
        color = theme.COLORS[i % len(theme.COLORS)]
        known = own.dropna(subset="low")
        traces.append(
            go.Scatter(
                x=[*known["x"], *known["x"][::-1]],
                y=[*known["high"], *known["low"][::-1]],
                mode="lines",
                fill="toself",
                fillcolor=color,
                line_width=0,
                opacity=0.15,
                hoverinfo="skip",
                showlegend=False,
                legendgroup=str(i),
            )
        )
        whiskers = {"array": own["high"] - own["rate"], "arrayminus": own["rate"] - own["low"]}
        shape = theme.SYMBOLS[i % 3]
        interval = own["low"].map("{:.2f}".format) + " to " + own["high"].map("{:.2f}".format)
        traces.append(
            go.Scatter(
                x=own["x"],
                y=own["rate"],
                name=theme.plain(name),
                mode="lines+markers",
                line_color=color,
                error_y=whiskers if len(known) == 1 else None,  # a band needs two points
                marker={
                    "symbol": np.where(own["low"].isna(), f"{shape}-open", shape),
                    "size": np.where(own["place"] == picked, 16, 9),
                    "opacity": 1,
                },
                customdata=own["place"].tolist(),
                text=interval.where(own["low"].notna(), "one document"),
                hovertext=theme.labels(own["line"] + ", " + own["label"]),
                hovertemplate="%{hovertext}: %{y:.2f} (%{text})<extra></extra>",
                legendgroup=str(i),
            )
        )
    # The interval of a period with little text could flatten every line.
    top = 1.08 * min(rows[["rate", "high"]].max(axis=None), 2 * rows["rate"].max()) or 1
    title = (
        "Place in the text, in percent" if over == POSITION else f"{over}, at each period's start"
    )
    return theme.figure(
        traces,
        showlegend=True,
        xaxis={"title": theme.plain(title), "tickformat": "" if x.dtype.kind == "O" else "~f"},
        yaxis={"title": f"Uses in {PER:,} words", "range": [-0.04 * top, top]},
    )
