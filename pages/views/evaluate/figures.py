"""Figures for test results: scores with their intervals, and a model's ratings against a set's."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import theme
from pages.figures.basic import word_axis
from pages.figures.map import scatter_map
from pages.figures.theme import labels, plain

_POINTS = 5_000


def intervals(
    names: Sequence[Any],
    series: Mapping[str, pd.DataFrame],
    title: str,
    *,
    chance: float | None = None,
) -> go.Figure:
    """A row for each name. Each series has three columns: score, low and high."""
    traces = []
    for i, (label, table) in enumerate(series.items()):
        score, low, high = table.to_numpy(float).T
        color = theme.COLORS[i]
        traces.append(
            go.Scatter(
                x=score,
                y=np.arange(len(names)) + 0.22 * (i - (len(series) - 1) / 2),
                name=plain(label),
                mode="markers+text" if len(series) == 1 else "markers",
                texttemplate="%{x:.3~g}",
                textposition="top center",
                marker={"size": 11, "color": color, "symbol": theme.SYMBOLS[i]},
                error_x={"array": high - score, "arrayminus": score - low, "color": color},
                hovertext=labels(names),
                hovertemplate="%{hovertext}: %{x:.3f}<extra></extra>",
            )
        )
    chart = theme.figure(
        traces,
        height=min(110 + (30 + 16 * len(series) if len(names) < 9 else 28) * len(names), 1_100),
        showlegend=len(series) > 1,
        xaxis={"title": {"text": plain(title)}, "rangemode": "tozero", "showgrid": True},
        yaxis=word_axis(names, range=[len(names) - 0.5, -0.9], showgrid=True),
    )
    if chance is not None:
        line = {"color": theme.GRAY, "dash": "dot"}
        chart.add_vline(chance, line=line, annotation_text="chance", annotation_position="top")
    return chart


def rating_scatter(errors: pd.DataFrame, x_title: str, y_title: str, width: int) -> go.Figure:
    """`errors` is from `Result.errors`. The first few, which are the worst, are labeled."""
    if len(errors) > _POINTS:
        errors = pd.concat([errors[:8], errors[8:].sample(_POINTS - 8, random_state=0)])
    words = errors[["first", "second"] if "first" in errors else ["verb", "noun"]].to_numpy()
    if "relation" in errors:
        words = np.where(
            (errors["relation"] == "subject").to_numpy()[:, None], words[:, ::-1], words
        )
    names = [("–" if "first" in errors else " ").join(pair) for pair in words]
    worst = min(2, len(names) // 3)
    chart = scatter_map(
        errors[["human", "model"]].to_numpy(),
        names[:worst] + [""] * (len(names) - worst),
        highlight=range(worst),
        hover=names,
        axes=(x_title, y_title),
        width=width,
        height=430,
    )
    chart.data[0].marker.opacity = 0.45
    return chart.update_traces(cliponaxis=False, selector={"type": "scatter"})


def associations(words: pd.DataFrame, titles: Sequence[str]) -> go.Figure:
    """`words` is from `weat`, and `titles` names its four lists. A bar a target word."""
    words = words.sort_values("association", ascending=False, ignore_index=True)
    traces = [
        go.Bar(
            x=rows["association"],
            y=rows.index,
            orientation="h",
            name=plain(title),
            marker_color=color,
            hovertext=labels(rows["word"]),
            customdata=rows["part"],
            hovertemplate="%{hovertext}: %{x:.3f}, which adds %{customdata:.2f} to the effect size",
        )
        for (_, rows), title, color in zip(
            words.groupby("list"), titles, theme.COLORS, strict=False
        )
    ]
    names = {"tickvals": words.index, "ticktext": labels(words["word"]), "autorange": "reversed"}
    axis = plain(f"← {titles[3]}   ·   {titles[2]} →")
    height = 120 + 21 * len(words)
    return theme.figure(traces, height=height, barmode="overlay", xaxis_title=axis, yaxis=names)
