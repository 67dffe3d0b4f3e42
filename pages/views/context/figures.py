"""Figures for contextual vectors: similarity by layer, and what a language model predicts."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import basic, theme
from pages.figures.theme import plain
from semantics.contextual.encoder import SURROUNDING
from semantics.contextual.in_context import MIX, pair_cosines

_WRAPPED = {SURROUNDING: "Surrounding<br>words, weighted<br>by likeness"}


def _axis(names: list[str], **more: object) -> dict[str, object]:
    """Our own names, which need no escaping."""
    return basic.word_axis(names, ticktext=[_WRAPPED.get(name, name) for name in names], **more)


def by_layer(table: pd.DataFrame, static: bool) -> go.Figure:
    """From `word_in_context`: the first use against each other use, and the random level."""
    pairs, chance = table.iloc[:-1], table.iloc[-1, 2:]
    pairs = pairs[pairs["first"] == pairs["first"].iloc[0]]
    names = ["Static"] * static + list(table.columns[2:])

    def trace(name: str, values: list[float], **style: object) -> go.Scatter:
        places = range(len(names) - len(values), len(names))
        x: list[int | None] = []
        y: list[float | None] = []
        for place, value in zip(places, values, strict=True):
            if names[place] in (MIX, SURROUNDING):  # these are no layers, so no line leads to them
                x.append(None)
                y.append(None)
            x.append(place)
            y.append(value)
        hover = "%{y:.2f}<extra>%{fullData.name}</extra>"
        return go.Scatter(x=x, y=y, name=name, mode="lines+markers", hovertemplate=hover, **style)

    traces = [
        trace(
            plain(second if len(second) < 50 else second[:48] + "…"),
            [1.0] * static + values,
            line={"color": theme.COLORS[i % len(theme.COLORS)], "width": 3},
            marker={"size": 11, "symbol": theme.SYMBOLS[i % 3]},
        )
        for i, (_, second, *values) in enumerate(pairs.itertuples(index=False))
    ]
    traces.append(
        trace("Two random words", list(chance), line={"color": theme.GRAY, "dash": "dot"})
    )
    lowest = min(0, table.iloc[:, 2:].to_numpy().min())
    return theme.figure(
        traces,
        height=365 + 22 * len(traces),
        xaxis=_axis(names, range=[-0.4, len(names) - 0.2], ticklabeloverflow="allow"),
        yaxis={"title": "Cosine with use 1", "range": [lowest - 0.06, 1.06]},
        legend={"orientation": "v", "y": 1.02},
        margin_t=55 + 21 * len(traces),
    )


def pair_grid(table: pd.DataFrame) -> go.Figure:
    """From `word_in_context`: the mix's cosines, for every use against every other."""
    grid = pair_cosines(table)
    numbers = range(1, len(grid) + 1)
    chart = basic.heatmap(grid, numbers, numbers, digits=".2f")
    chart.update_traces(zmin=min(grid.min() - 0.02, 0.9), colorscale=theme.SEQUENTIAL)
    return chart.update_layout(height=80 + 36 * len(grid), margin_t=55)


def predictions(table: pd.DataFrame) -> go.Figure:
    """From `BiLM.predict`, for one direction or both. The real word is orange."""
    both = table["direction"].nunique() > 1
    names = table["direction"] + ": " + table["word"] if both else table["word"]
    chart = basic.bars(names.tolist(), table["probability"], "Probability", digits=".2~p")
    colors = np.where(table["actual"], theme.ORANGE, theme.BLUE)
    return chart.update_traces(marker_color=colors).update_layout(xaxis_tickformat=".2~%")


def accuracies(table: pd.DataFrame) -> go.Figure:
    """From a probe: the network's rows beside their untrained controls, and the baselines."""
    network = table["untrained"].notna()
    series = (
        ("Trained", table["accuracy"].where(network), theme.BLUE, -0.4),
        ("Untrained", table["untrained"], theme.GRAY, 0),
        ("No network", table["accuracy"].mask(network), theme.ORANGE, -0.2),
    )
    traces = [
        go.Bar(
            x=values.dropna(),
            y=values.dropna().index,
            name=name,
            orientation="h",
            marker_color=color,
            width=0.4,
            offset=offset,
            texttemplate="%{x:.1%}",
            textposition="outside",
            constraintext="none",
            cliponaxis=False,
            hovertemplate="%{x:.1%}",
        )
        for name, values, color, offset in series
    ]
    return theme.figure(
        traces,
        height=130 + 50 * len(table),
        showlegend=True,
        barmode="overlay",
        xaxis={"title": "Accuracy", "range": [0, 1.12], "tickformat": ".0%"},
        yaxis=_axis(table["features"].tolist(), range=[len(table) - 0.4, -0.6]),
    )
