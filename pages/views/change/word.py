"""Change over time: one word's path, with its neighbors and its lines in each period."""

from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import basic, theme
from pages.figures.map import add_arrows, scatter_map
from pages.ui import jobs, output
from pages.ui.result import Chart, Quotations, Result
from pages.ui.text import counted, listed, md
from pages.views.change.periods import Study
from pages.views.comparison import p_value
from pages.views.groups import HEADERS, USE_METHOD, ask_words, concepts, rate_verdict
from semantics.analysis.change.history import timeline
from semantics.analysis.shuffling import FEWEST_DOCUMENTS
from semantics.corpus.language import example_word
from semantics.corpus.query import name_of
from server import snippets

_ENOUGH_USES = 30  # in a period


def show(study: Study) -> Result:
    example = example_word([*study.periods.values()][-1], ("energy", "economy"))
    _, word = ask_words(study.corpus, example, "word", "detail")
    label = "Building a model for each period"
    line = jobs.compute(label, timeline, study.periods, button=study.button, **study.options)
    history, rates, path, lines = jobs.compute("Following the word", line.trace, word)
    verdict, caveat = _verdict(word, history)
    pictures = [Chart(_steps(history), "How far the word's uses moved at each step")]
    if path is not None:
        pictures.insert(0, Chart(_path(path, word), "The word's path among its neighbors"))
    quotations = []
    for row in history.to_dict("records"):
        uses = f"{counted(row['count'], 'use')}, {row['per million']:,.0f} per million"
        missing = f"Too rare here: a period needs {line.least:,} uses."
        near = missing if row["missing"] else f"Near *{listed(row['neighbors'])}*"
        heading = f"**{md(row['period'])}** · {uses} · {near}"
        quotations.append(Quotations(heading, lines[row["period"]]))
    models = snippets.call(timeline, snippets.Name("periods"), **study.options)
    return Result(
        title=f"“{name_of(word)}” over time",
        finding=f"{verdict} {rate_verdict(word, rates)}",
        pictures=pictures,
        caveats=[
            caveat,
            "Boxes are the word itself, and neighbors have the color of their first period. "
            "★ marks a step that is beyond chance.",
        ],
        quotations=quotations,
        table=history,
        headers=HEADERS | {"raw": "distance"},
        method=f"{study.method} The map is drawn by multidimensional scaling. {USE_METHOD}"
        + concepts([word]),
        code=snippets.script(*study.code, snippets.call(f"{models}.history", word)),
    )


def _verdict(word: str, history: pd.DataFrame) -> tuple[str, str]:
    """The finding, and what to make of it if no change was found."""
    name, steps = f"**{md(name_of(word))}**", history[history["changed"]]
    tested = history.dropna(subset="p_corrected")
    if history["raw"].isna().all():
        said = f"Fewer than two periods use {name} enough, so its uses cannot be compared."
        return said, "Use fewer periods, or lower the fewest uses under Options."
    if tested.empty:
        return f"The steps of {name} are **untested**, because too few documents have it.", (
            "A change cannot then be told from the differences between any two texts. Use fewer "
            f"periods, of {FEWEST_DOCUMENTS} documents or more."
        )
    if not steps.empty:
        step = steps.loc[steps["change"].idxmax()]
        return (
            f"The words around {name} {'changed most' if len(steps) > 1 else 'changed'} between "
            f"**{md(step['since'])}** and **{md(step['period'])}**: a distance of "
            f"{step['raw']:.2f}, where chance gives about {step['expected']:.2f} "
            f"({p_value(step['p_corrected'])})."
        ), ""
    least = history["count"][history["period"].isin([*tested["period"], *tested["since"]])].min()
    enough = "enough to find most large changes"
    if least < _ENOUGH_USES:
        enough = "so few that even a large change could be missed"
    return (
        f"The words around {name} changed **no more than by chance** from one period to the "
        f"next ({p_value(tested['p_corrected'].min())} for the clearest step).",
        f"The test covered {len(tested)} of {counted(len(history) - 1, 'step')}, with as few as "
        f"{counted(least, 'use')} in a period, which is {enough}.",
    )


def _path(points: pd.DataFrame, word: str) -> go.Figure:
    """The word's places, joined by arrows, among neighbors in the color of their period."""
    own = (points["word"] == word).to_numpy()
    places = points[["x", "y"]].to_numpy()
    chart = scatter_map(
        places,
        points["word"].where(~own, "").tolist(),
        groups=points["period"].tolist(),
        hover=(points["word"] + ", " + points["period"]).tolist(),
        width=min(output.chart_width(), 450),
    )
    for start, end in pairwise(places[own]):
        add_arrows(chart, start[None], end[None], theme.GRAY)
        across, up = np.abs(end - start) / (np.linalg.norm(end - start) or 1)
        edge = min(40 / max(across, 1e-6), 14 / max(up, 1e-6), 42)  # pixels to a box's edge
        chart.layout.annotations[-1].update(standoff=edge, startstandoff=edge)
    for (x, y), period, color in zip(places[own], points["period"], theme.COLORS * 2, strict=False):
        box = {"bgcolor": color, "font": {"color": "black", "size": 13}, "borderpad": 2}
        chart.add_annotation(x=x, y=y, text=theme.plain(period[:24]), showarrow=False, **box)
    return chart.update_layout(showlegend=False)


def _steps(history: pd.DataFrame) -> go.Figure:
    """How far the word moved to reach each period, beside how far chance would move it."""
    x, marks = list(range(len(history))), np.where(history["changed"], "★", "")
    traces = [
        go.Bar(x=x, y=history["raw"], name="moved", marker_color=theme.BLUE, text=marks),
        go.Bar(x=x, y=history["expected"], name="by chance", marker_color=theme.GRAY),
    ]
    chart = theme.figure(
        traces,
        height=380,
        xaxis=basic.word_axis(
            history["period"].tolist(), range=[-0.5, len(x) - 0.5], tickangle=-45
        ),
        yaxis_title="Distance from the period before",
    )
    for i in np.flatnonzero(history["raw"].isna()):
        text = "too rare" if history["missing"].iloc[i] else "start"
        chart.add_annotation(x=i, y=0, text=text, showarrow=False, yanchor="bottom")
    return chart.update_traces(hovertemplate="%{y:.2f}").update_yaxes(rangemode="tozero")
