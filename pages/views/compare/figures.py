"""Figures that set models against each other."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import basic, theme
from pages.figures.map import scatter_map
from pages.figures.theme import labels, plain

_VERDICTS = {"holds": theme.BLUE, "unsure": theme.GRAY, "noise": theme.ORANGE}


def neighbor_lists(lists: dict[str, pd.DataFrame], width: int) -> go.Figure:
    """Ranked lists in columns. A line joins the places of a word that two adjacent lists share."""
    traces = []
    start = 0.5 if width > 600 else 0.75  # lines leave room for the words
    for x, (rows, following) in enumerate(
        zip(lists.values(), [*lists.values(), None][1:], strict=True)
    ):
        shared = rows["lists"] > 1
        traces.append(
            go.Scatter(
                x=[x] * len(rows),
                y=rows["rank"],
                mode="markers+text",
                text=[
                    f" <b>{word}</b>" if common else f" {word}"
                    for word, common in zip(labels(rows["word"]), shared, strict=True)
                ],
                textposition="middle right",
                textfont_size=16 if width > 600 else 13,
                marker={"color": np.where(shared, theme.BLUE, theme.ORANGE), "size": 11},
                marker_symbol=np.where(shared, "circle", "diamond-open"),
                customdata=rows.index.tolist(),
                hovertext=[f"{value:.3f}" for value in rows["similarity"]],
                hoverinfo="text",
            )
        )
        if following is not None:
            both = rows.merge(following, on="word")
            y = [v for ranks in both[["rank_x", "rank_y"]].to_numpy() for v in (*ranks, None)]
            line = {"color": "rgba(31,127,196,0.45)", "width": 2}
            xs = [x + start, x + 0.96, None] * len(both)
            traces.append(go.Scatter(x=xs, y=y, mode="lines", line=line, hoverinfo="skip"))
    n = max(len(rows) for rows in lists.values())
    columns = {
        "tickvals": [x + 0.25 for x in range(len(lists))],
        "ticktext": [_heading(name, min(width // len(lists), 300) // 9) for name in lists],
        "range": [-0.08, len(lists) - 0.08],
        "side": "top",
        "tickangle": 0,
    }
    fixed = {"showgrid": False, "zeroline": False, "fixedrange": True}
    ranks = {"range": [n + 0.6, 0.4], "tickvals": list(range(1, n + 1))}
    return theme.figure(
        traces, height=80 + 32 * n, showlegend=False, xaxis=columns | fixed, yaxis=ranks | fixed
    )


def overlap_spread(table: pd.DataFrame, n: int) -> go.Figure:
    """How many words have each number of shared neighbors."""
    counts = np.bincount(np.rint(table["overlap"] * n).astype(int), minlength=n + 1)
    bars = go.Bar(y=counts, marker_color=theme.BLUE, hovertemplate="%{y} words<extra></extra>")
    titles = {"xaxis_title": f"Shared neighbors, of {n}", "yaxis_title": "Words"}
    return theme.figure([bars], height=280, xaxis_dtick=1, **titles)


def aligned(points: pd.DataFrame, width: int) -> go.Figure:
    """Each word once for each model, with lines from its place in the first."""
    places, first = points[["x", "y"]].to_numpy(), points["model"] == points["model"].iloc[0]
    chart = scatter_map(
        places,
        points["word"].where(first, "").tolist(),
        groups=points["model"].tolist(),
        hover=(points["word"] + ", " + points["model"]).tolist(),
        width=width,
    )
    home = np.resize(places[first], places.shape)
    x, y = np.stack([home, places, np.full_like(home, np.nan)], axis=1).reshape(-1, 2).T
    line = {"color": theme.GRAY, "width": 1}
    return chart.add_scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)


def scores(table: pd.DataFrame) -> go.Figure:
    """A group of bars for each test, with a bar and its interval for each model."""
    names = [name.split(" (")[0] for name in table["test"].unique()]
    traces = [
        go.Bar(y=rows["score"], name=plain(model), marker_color=color, error_y=_interval(rows))
        for (model, rows), color in zip(
            table.groupby("model", sort=False), theme.COLORS, strict=False
        )
    ]
    chart = theme.figure(traces, height=360, xaxis=basic.word_axis(names), yaxis_title="Score")
    return chart.update_traces(hovertemplate="%{y:.3f}")


def curve(table: pd.DataFrame, x_title: str, y_title: str) -> go.Figure:
    """The score against the first column, with its interval."""
    x = table.iloc[:, 0]
    chart = basic.lines(x, {y_title: table["score"]}, x_title, y_title)
    chart.update_xaxes(type="log" if 0 < 15 * x.min() < x.max() else "linear", tickvals=x.tolist())
    return chart.update_traces(error_y=_interval(table)).update_layout(height=400)


def stability(table: pd.DataFrame) -> go.Figure:
    """The share of rebuilds that keep each neighbor."""
    chart = basic.bars(table["word"].tolist(), table["held"], "Rebuilds that keep it", digits=".0%")
    chart.update_traces(
        marker_color=table["verdict"].map(_VERDICTS).tolist(),
        text=table["verdict"].tolist(),
        texttemplate="%{x:.0%} %{text}",
    )
    return chart.update_xaxes(range=[0, 1], tickformat=".0%")


def _heading(name: str, letters: int) -> str:
    return "<br>".join(labels(textwrap.wrap(name, max(letters, 6), max_lines=4, placeholder="…")))


def _interval(rows: pd.DataFrame) -> dict[str, Any]:
    above, below = rows["high"] - rows["score"], rows["score"] - rows["low"]
    return {"array": above, "arrayminus": below, "color": theme.GRAY, "thickness": 1.5, "width": 3}
