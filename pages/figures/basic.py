"""The everyday figures: bars, lines, histograms and heat maps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pages.figures import theme
from pages.figures.theme import labels, plain


def word_axis(names: Sequence[Any], **more: Any) -> dict[str, Any]:
    """An axis with a name at 0, 1, 2 and so on. Names may repeat, or look like numbers."""
    short = theme.short_names(names)
    step = len(names) // 60 + 1
    ticks = {"tickvals": list(range(0, len(names), step)), "ticktext": labels(short[::step])}
    return ticks | {"showgrid": False, "zeroline": False} | more


def bars(
    names: Sequence[Any], values: Any, title: str, *, digits: str = ",.2f", heading: str = ""
) -> go.Figure:
    """Horizontal bars, the first on top. Negative values take a second color."""
    values = np.asarray(values, float)
    room = 0.15 * np.nanmax(np.abs(values)) if (values < 0).any() else 0  # for a short bar's label
    trace = go.Bar(
        x=values,
        y=list(range(len(values))),
        orientation="h",
        marker_color=np.where(values < 0, theme.ORANGE, theme.BLUE),
        texttemplate=f"%{{x:{digits}}}",
        textangle=0,
        hovertext=labels(names),
        hovertemplate=f"%{{hovertext}}: %{{x:{digits}}}<extra></extra>",
    )
    layout: dict[str, Any] = {"height": 90 + 28 * min(len(values), 60)}
    if heading:
        layout["height"] += 30
        layout |= {"title": {"text": plain(heading), "font": {"size": 15}}, "margin": {"t": 40}}
    return theme.figure(
        [trace],
        xaxis={"title": plain(title), "autorangeoptions": {"include": -room}},
        yaxis=word_axis(names, autorange="reversed"),
        **layout,
    )


def lines(x: Any, series: Mapping[str, Any], x_title: str, y_title: str) -> go.Figure:
    mode = "lines+markers" if len(x) <= 30 else "lines"
    traces = [
        go.Scatter(x=list(x), y=list(y), name=plain(name), mode=mode, line_color=color)
        for (name, y), color in zip(series.items(), theme.COLORS * len(series), strict=False)
    ]
    titles = {"xaxis_title": plain(x_title), "yaxis_title": plain(y_title)}
    return theme.figure(traces, height=340, showlegend=len(series) > 1, **titles)


def histogram(values: np.ndarray, mark: float, label: str, title: str, unit: str) -> go.Figure:
    """The spread of `values`, with a labeled line at `mark`."""
    counts, edges = np.histogram(values, 50, (min(values.min(), mark), max(values.max(), mark)))
    trace = go.Bar(x=(edges[:-1] + edges[1:]) / 2, y=counts, marker_color=theme.GRAY, name=unit)
    side = "right" if mark > edges[25] else "left"
    chart = theme.figure(
        [trace], height=340, bargap=0.05, xaxis_title=plain(title), yaxis_title=unit
    )
    note = {"text": plain(label), "xanchor": side, "yanchor": "bottom"}
    return chart.add_vline(mark, line={"color": theme.ORANGE, "width": 3}, annotation=note)


def heatmap(
    values: Any, rows: Sequence[Any], columns: Sequence[Any], *, digits: str = ""
) -> go.Figure:
    """A table in color: blue above zero, red below. Small tables show their numbers."""
    values = np.asarray(values, float)
    finite = np.where(np.isfinite(values), values, np.nan)
    largest = float(np.nanmax(np.abs(finite), initial=0)) or 1
    digits = digits or (",.1~f" if largest >= 100 else ".3~g")
    signed = bool((finite < 0).any())
    trace = go.Heatmap(
        z=finite,
        zmin=-largest if signed else 0,
        zmax=largest,
        colorscale=theme.DIVERGING if signed else theme.SEQUENTIAL,
        showscale=max(values.shape) > 20,
        texttemplate=f"%{{z:{digits}}}" if max(values.shape) <= 20 else None,
        hovertext=[[f"{row}, {column}" for column in labels(columns)] for row in labels(rows)],
        hovertemplate=f"%{{hovertext}}: %{{z:{digits}}}<extra></extra>",
        xgap=1,
        ygap=1,
    )
    return theme.figure(
        [trace],
        height=min(130 + 32 * len(rows), 720),
        xaxis=word_axis(columns, side="top"),
        yaxis=word_axis(rows, autorange="reversed"),
    )


def loss_curve(losses: Sequence[float]) -> go.Figure:
    return lines(range(1, len(losses) + 1), {"loss": losses}, "Checkpoint", "Loss")
