"""Figures that set groups of documents against each other."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import basic, theme
from pages.figures.map import ALL_LABELED, scatter_map
from pages.views.evaluate.figures import intervals
from semantics.analysis.compare.groups import PER

_LABELED = 40


def frequencies(table: pd.DataFrame) -> go.Figure:
    """`table` is from `group_frequencies`. A row a group, with a mark for each word."""
    series = {
        str(w): rows[["rate", "low", "high"]] for w, rows in table.groupby("word", sort=False)
    }
    return intervals(table["group"].unique().tolist(), series, f"Uses in {PER:,} words")


def distances(pairs: pd.DataFrame) -> go.Figure:
    """A bar a pair of groups, gray unless it differs, with a tick at what chance gives."""
    names = (pairs["first"].str[:14] + " – " + pairs["second"].str[:14]).tolist()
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


def distinctive(rows: pd.DataFrame, group: str, width: int) -> go.Figure:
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
        width=min(width, 750),  # few enough labels for a projector
        height=620,
    )
    for name, color in (more, theme.BLUE), (less, theme.ORANGE), (rest, theme.GRAY):
        chart.update_traces(
            marker={"color": color, "size": 6}, selector={"name": theme.plain(name)}
        )
    ticks = np.outer(10 ** np.arange(1, 7), [1, 3]).ravel()
    return chart.update_xaxes(tickvals=np.log10(ticks), ticktext=[f"{n:,}" for n in ticks])
