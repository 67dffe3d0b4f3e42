"""Figures of clusters: a dendrogram, the steps of k-means, and the tree of Brown classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import theme
from pages.figures.map import scatter_map
from pages.figures.theme import labels, plain
from semantics.analysis.clusters.grouping import tree_words
from semantics.analysis.clusters.kmeans import Step

_CLASS, _BRANCH = "#F6D48F", "#BBDAF0"  # pale, for black text on either background
_CAPTIONS = {
    "start": "<b>Start:</b> put the centers at random words",
    "assign": "<b>Assign</b> words to the nearest center",
    "update": "<b>Update</b> centers to their words' mean",
}


def dendrogram(tree: pd.DataFrame, cut: pd.DataFrame) -> go.Figure:
    """Words down the side, in the order of `cut`. Branches inside a cluster take its color."""
    leaves = cut.reset_index().set_index("word").loc[tree_words(tree)]
    places, clusters = leaves["index"].tolist(), leaves["cluster"].tolist()
    heights = [0.0] * len(cut)
    branches: dict[int, list[tuple[Any, Any]]] = {}
    for a, b, height, _ in tree.itertuples(index=False):
        cluster = clusters[a] if clusters[a] == clusters[b] else 0
        xs, ys = (
            (heights[a], height, height, heights[b]),
            (places[a], places[a], places[b], places[b]),
        )
        branches.setdefault(cluster, []).extend([*zip(xs, ys, strict=True), (None, None)])
        places.append((places[a] + places[b]) / 2)
        heights.append(height)
        clusters.append(cluster)
    traces = [
        _segments(points, _color(cluster - 1), 2.5 if cluster else 1.5)
        for cluster, points in branches.items()
    ]
    names = {"tickvals": list(range(len(cut))), "ticktext": labels(w[:32] for w in cut["word"])}
    return theme.figure(
        traces,
        height=110 + 18 * len(cut),
        showlegend=False,
        xaxis={"title": "Distance at which branches join", "side": "top", "rangemode": "tozero"},
        yaxis=names | {"range": [len(cut), -1], "showgrid": False, "zeroline": False},
    )


def kmeans_animation(
    points: np.ndarray, words: Sequence[str], steps: Sequence[Step], width: int = 1000
) -> go.Figure:
    """A frame for each step, with a slider and a play button."""
    chart = scatter_map(points, words, width=width)

    def frame(number: int, step: Step) -> go.Frame:
        ends = step.centers[step.labels] if step.name != "start" else points
        spokes = [p for pair in zip(points, ends, strict=True) for p in (*pair, (None, None))]
        marker = {"symbol": "x", "size": 20, "color": [*map(_color, range(len(step.centers)))]}
        traces = [
            go.Scatter(marker={"color": [*map(_color, step.labels)], "size": 11}),
            _segments(spokes, "rgba(138,143,152,0.5)", 1),
            go.Scatter(x=step.centers[:, 0], y=step.centers[:, 1], mode="markers", marker=marker),
        ]
        title = _CAPTIONS[step.name]
        if number == len(steps) - 1:
            title = "<b>Done:</b> no word changed its cluster"
        if number:
            title += f"<br>Sum of squared distances: {step.spread:.2f}"
        return go.Frame(data=traces, name=str(number), layout={"title": {"text": title}})

    def go_to(frames: list[str] | None, pause: int) -> dict[str, Any]:
        timing = {
            "frame": {"duration": pause, "redraw": True},
            "transition": {"duration": pause / 2},
        }
        return {"method": "animate", "args": [frames, timing | {"mode": "immediate"}]}

    chart.frames = frames = [frame(number, step) for number, step in enumerate(steps)]
    chart.data[0].marker = frames[0].data[0].marker
    chart.add_traces(frames[0].data[1:]).update_traces(hoverinfo="skip", selector=2)
    stops = [go_to([f.name], 0) | {"label": f.name} for f in frames]
    below = {"y": 0, "yanchor": "top", "xanchor": "left", "pad": {"t": 12}}
    play = {"type": "buttons", "showactive": False, "x": 0}
    play |= {"font": {"color": "black"}, "bgcolor": theme.SKY}
    return chart.update_layout(
        title={"text": frames[0].layout.title.text, "font": {"size": 16, "weight": "normal"}},
        showlegend=False,
        margin={"t": 70},
        updatemenus=[below | play | {"buttons": [go_to(None, 1_400) | {"label": "▶ Play"}]}],
        sliders=[
            below
            | {
                "steps": stops,
                "x": 90 / width,
                "len": 1 - 90 / width,
                "currentvalue": {"visible": False},
            }
        ],
    )


def class_tree(classes: pd.DataFrame, start: str = "", depth: int = 5) -> go.Figure:
    """Brown's tree as nested boxes, each with its bits and top words. A click opens a branch."""
    below: dict[str, list[str]] = {}
    leaves = classes.sort_values("count", ascending=False, kind="stable").groupby("path").head(12)
    for word, path in zip(leaves["word"], leaves["path"], strict=True):
        for length in range(len(path) + 1):
            below.setdefault(path[:length], []).append(word[:24])
    paths, ends = sorted(below), set(leaves["path"])
    trace = go.Icicle(
        ids=[f"/{path}" for path in paths],
        parents=[f"/{path[:-1]}" if path else "" for path in paths],
        labels=[path or "all" for path in paths],
        text=[plain(" ".join(below[path][:3])) for path in paths],
        hovertext=[f"{path}: {plain(' '.join(below[path][:12]))}" for path in paths],
        hoverinfo="text",
        texttemplate="<b>%{label}</b><br>%{text}",
        values=[2.0 ** -len(path) * (path in ends) for path in paths],  # two halves at each fork
        level=f"/{start}",
        maxdepth=depth,
        sort=False,
        marker_colors=[_CLASS if path in ends else _BRANCH for path in paths],
        leaf_opacity=1,
        textfont={"color": "black", "size": 14},
    )
    return theme.figure([trace], height=120 + 38 * 2 ** min(depth - 1, 4))


def _segments(points: Sequence[Any], color: str, width: float) -> go.Scatter:
    x, y = zip(*points, strict=True)
    return go.Scatter(
        x=x, y=y, mode="lines", line={"color": color, "width": width}, hoverinfo="skip"
    )


def _color(cluster: int) -> str:
    return theme.GRAY if cluster < 0 else theme.COLORS[cluster % len(theme.COLORS)]
