"""The Learn pages' Plotly figures."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import basic, theme
from pages.figures.map import add_arrows, scatter_map

_MOST_POINTS = 1_500


def table_figure(table: pd.DataFrame) -> go.Figure:
    return basic.heatmap(table, table.index.tolist(), table.columns.tolist())


def points_figure(points: pd.DataFrame, *, arrows: bool = False) -> go.Figure:
    names = [name if isinstance(name, str) else "" for name in points.index]
    values = points.to_numpy(float)
    chart = scatter_map(values, names, axes=points.columns.tolist())
    chart.update_layout(yaxis_scaleanchor="x")
    if arrows:
        chart.update_layout(xaxis_rangemode="tozero", yaxis_rangemode="tozero")
        add_arrows(chart, np.zeros_like(values), values, theme.BLUE)
    return chart


def bias_figure(bias: pd.DataFrame) -> go.Figure:
    """Each context's highest PPMI, before and after smoothing."""
    traces = [
        go.Bar(y=bias[column], name=name, marker_color=color, texttemplate="%{y:.2f}")
        for column, name, color in (
            ("before", "Unsmoothed", theme.GRAY),
            ("after", "Smoothed", theme.BLUE),
        )
    ]
    names = [f"{context} ({count:,.6g})" for context, count in bias["count"].items()]
    return theme.figure(
        traces,
        height=280,
        hovermode=False,
        xaxis=basic.word_axis(names, title_text="Context and its count, rarest first"),
        yaxis_title="Highest PPMI",
    )


def pmi_figure(pairs: pd.DataFrame, negatives: int) -> go.Figure:
    """Dot products against shifted PMI, with the line on which they would be equal."""
    shown = pairs.head(_MOST_POINTS)
    ends = [shown["shifted_pmi"].min(), shown["shifted_pmi"].max()]
    points = go.Scatter(
        x=shown["shifted_pmi"],
        y=shown["dot"],
        mode="markers",
        name="A word and a context",
        marker={"color": theme.BLUE, "size": 7, "opacity": 0.45},
        hovertext=theme.labels(shown["word"] + ", " + shown["context"]),
        hovertemplate="%{hovertext}<br>shifted PMI %{x:.2f}, dot product %{y:.2f}<extra></extra>",
    )
    line = {"color": theme.ORANGE, "width": 3}
    ideal = go.Scatter(x=ends, y=ends, mode="lines", name="Equal", line=line, hoverinfo="skip")
    return theme.figure(
        [points, ideal],
        height=470,
        xaxis_title=f"Counted: PMI − ln {negatives}",
        yaxis_title="Learned: w · c",
    )
