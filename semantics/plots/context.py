"""Figures for contextual vectors: similarity by layer, and what a language model predicts."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from semantics.contextual.in_context import pair_cosines
from semantics.plots import basic, theme
from semantics.plots.theme import plain


def by_layer(table: pd.DataFrame, static: bool) -> go.Figure:
    """From `word_in_context`: the first use against each other use, and the random level."""
    pairs, chance = table.iloc[:-1], table.iloc[-1, 2:]
    pairs = pairs[pairs["first"] == pairs["first"].iloc[0]]
    names = ["Static"] * static + list(table.columns[2:])

    def trace(name: str, values: list[float], **style: object) -> go.Scatter:
        # The mix is no further layer, so no line leads to it.
        x = [*range(len(names) - len(values), len(names) - 1), None, len(names) - 1]
        hover = "%{y:.2f}<extra>%{fullData.name}</extra>"
        y = [*values[:-1], None, values[-1]]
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
        xaxis=basic.word_axis(names),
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
    """From a probe. The baseline is gray, and the learned mix orange."""
    chart = basic.bars(table["features"].tolist(), table["accuracy"], "Accuracy", digits=".1%")
    colors = [theme.GRAY, *[theme.BLUE] * (len(table) - 2), theme.ORANGE]
    axis = {"range": [0, 1], "tickformat": ".0%"}
    return chart.update_traces(marker_color=colors).update_layout(
        xaxis=axis, height=90 + 38 * len(table)
    )
