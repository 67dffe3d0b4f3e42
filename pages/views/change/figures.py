"""Figures of change over time."""

from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import basic, theme
from pages.figures.map import add_arrows, scatter_map
from pages.figures.theme import labels


def ranking(rows: pd.DataFrame, column: str, title: str, *, wide: bool) -> go.Figure:
    """A bar a word, gray unless it changed, with its neighbors before and after."""
    chart = basic.bars(rows["word"].tolist(), rows[column], title)
    moves = labels(rows["near earlier"] + "  →  " + rows["near later"])
    chart.update_traces(
        marker_color=np.where(rows["changed"], theme.BLUE, theme.GRAY),
        customdata=list(range(len(rows))),
        hovertext=[
            f"{word}: {move}" for word, move in zip(labels(rows["word"]), moves, strict=True)
        ],
        hovertemplate="%{hovertext}<extra></extra>",
    )
    chart.update_layout(height=95 + 26 * len(rows), showlegend=False)
    chart.update_yaxes(autorange=False, range=[len(rows) - 0.4, -0.6])
    if wide:
        words = go.Scatter(
            x=[0] * len(rows),
            y=list(range(len(rows))),
            text=moves,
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


def by_frequency(table: pd.DataFrame, columns: dict[str, str], *, wide: bool) -> go.Figure:
    """A panel for each column: every word's score against its count in the period with fewer."""
    counts = table[["earlier", "later"]].min(axis=1)
    shape = (1, len(columns)) if wide else (len(columns), 1)
    chart = theme.figure(height=360 * shape[0], showlegend=True).set_subplots(
        *shape, horizontal_spacing=0.14
    )
    unmarked = "untested" if table["z"].isna().all() else "within chance"
    kinds = (unmarked, theme.GRAY, False), ("changed", theme.BLUE, True)
    for i, (column, title) in enumerate(columns.items()):
        panel = {"row": 1, "col": i + 1} if wide else {"row": i + 1, "col": 1}
        for name, color, changed in kinds:
            rows = table["changed"] == changed
            chart.add_scatter(
                x=counts[rows],
                y=table[column][rows],
                mode="markers",
                name=name,
                showlegend=not i,
                marker={"color": color, "size": 5, "opacity": 0.6},
                hovertext=labels(table["word"][rows]),
                hoverinfo="text",
                **panel,
            )
        chart.update_yaxes(title_text=title, automargin=True, tickfont_size=14, **panel)
    ticks = [n * 10**power for power in range(7) for n in (1, 3)]
    return chart.update_xaxes(
        type="log", title="Uses in the period with fewer", tickvals=ticks, tickfont_size=14
    )


def path(points: pd.DataFrame, word: str, width: int) -> go.Figure:
    """The word's places, joined by arrows, among neighbors in the color of their period."""
    own = (points["word"] == word).to_numpy()
    places = points[["x", "y"]].to_numpy()
    chart = scatter_map(
        places,
        points["word"].where(~own, "").tolist(),
        groups=points["period"].tolist(),
        hover=(points["word"] + ", " + points["period"]).tolist(),
        width=width,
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


def steps(history: pd.DataFrame) -> go.Figure:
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
