"""Figures that set groups of documents against each other."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from semantics.analysis.compare.groups import PER
from semantics.plots import basic, theme
from semantics.plots.evaluation import intervals
from semantics.plots.map import scatter_map


def frequencies(table: pd.DataFrame) -> go.Figure:
    """`table` is from `group_frequencies`. A row a group, with a mark for each word."""
    series = {
        str(w): rows[["rate", "low", "high"]] for w, rows in table.groupby("word", sort=False)
    }
    return intervals(table["group"].unique().tolist(), series, f"Uses in {PER:,} words")


def distances(pairs: pd.DataFrame) -> go.Figure:
    """A bar a pair of groups, gray if chance explains it, with a tick at what chance gives."""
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
    return chart.update_layout(showlegend=True, height=120 + 28 * len(pairs))


def distinctive(table: pd.DataFrame, group: str, width: int) -> go.Figure:
    """`table` is from `distinctive_words`. The words at both ends are labeled."""
    rank, shown = np.arange(len(table)), width // 40
    ends = (rank < shown) | (rank >= len(table) - shown)
    sides = np.where(table["z"] > 0, f"more in {group}", "more in the others")
    return scatter_map(
        np.column_stack([np.log10(table["count"]), table["z"]]),
        table["word"].where(ends, "").tolist(),
        groups=np.where(table["distinct"], sides, "within chance").tolist(),
        hover=[
            f"{w}: {a:.1f} against {b:.1f}"
            for w, a, b in table[["word", "rate", "others"]].to_numpy()
        ],
        axes=("Uses in all", f"Lean to {group[:24]}, in standard errors"),
        width=width,
    ).update_xaxes(tickvals=list(range(1, 7)), ticktext=[f"{10**i:,}" for i in range(1, 7)])
