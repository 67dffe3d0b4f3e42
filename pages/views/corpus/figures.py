"""Figures of a corpus's word frequencies."""

import pandas as pd
import plotly.graph_objects as go

from pages.figures import theme
from pages.figures.theme import labels


def zipf(ranks: pd.DataFrame) -> go.Figure:
    """Count against rank on logarithmic axes, where Zipf's law is a line of slope -1."""
    rank, count = ranks["rank"], ranks["count"]
    # Name the word nearest each power of ten.
    named = {(rank - 10**power).abs().idxmin() for power in range(len(str(rank.max())))}
    words = go.Scatter(
        x=rank,
        y=count,
        name="Words",
        mode="markers+text",
        marker={"color": theme.BLUE, "size": 6},
        text=labels(word[:20] if i in named else "" for i, word in ranks["word"].items()),
        textposition="top right",
        cliponaxis=False,
        hovertext=labels(ranks["word"].str.slice(0, 60)),
        hovertemplate="%{hovertext}: rank %{x:,}, count %{y:,}<extra></extra>",
    )
    scale = float((rank * count).median())
    ends = [1, int(rank.max())]
    law = go.Scatter(
        x=ends,
        y=[scale / end for end in ends],
        name="Zipf's law: count ∝ 1 / rank",
        mode="lines",
        line={"color": theme.ORANGE, "dash": "dash"},
        hoverinfo="skip",
    )
    axis = {"type": "log", "dtick": 1}
    return theme.figure(
        [law, words], xaxis=axis | {"title": "Rank"}, yaxis=axis | {"title": "Count"}
    )


def dispersion(slices: pd.DataFrame) -> go.Figure:
    """A word's uses in equal slices of the text, from its start to its end."""
    bars = go.Bar(
        x=(slices["start"] + slices["end"]) / 2,
        y=slices["uses"],
        width=0.9 * (slices["end"] - slices["start"]),
        marker={"color": theme.BLUE},
        hovertext=labels(slices["document"].astype(str).str.slice(0, 60)),
        hovertemplate="%{y:,} near %{hovertext}<extra></extra>",
    )
    return theme.figure(
        [bars],
        height=190,
        xaxis={"title": "Place in the text", "range": [0, 100], "ticksuffix": "%"},
        yaxis={"title": "Uses", "tickformat": ",d", **({"dtick": 1} if bars.y.max() < 4 else {})},
    )
