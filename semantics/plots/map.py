"""Maps of words: points in two or three dimensions, with as many labels as fit."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from semantics.plots import theme
from semantics.plots.theme import labels, plain

_WEBGL_FROM = 1_500  # points; smaller maps are SVG, which every machine can draw
_LINE = 17  # pixels
_PLACES = {  # where a label's center lies, in label widths and heights from its point
    "top center": (0, 0.8),
    "middle right": (0.6, 0),
    "middle left": (-0.6, 0),
    "bottom center": (0, -0.8),
    "top right": (0.6, 0.8),
    "bottom left": (-0.6, -0.8),
}
_HIDDEN_AXIS = {"showticklabels": False, "showgrid": False, "zeroline": False}


def scatter_map(
    points: np.ndarray,
    names: Sequence[str],
    *,
    groups: Sequence[Any] | None = None,
    values: np.ndarray | None = None,
    value_title: str = "",
    highlight: Collection[int] = (),
    hover: Sequence[str] | None = None,
    axes: Sequence[str] = (),
    width: int = 1000,
    height: int = 500,
) -> go.Figure:
    """Color by `groups` or by `values`. Earlier names get labels first; "" gets none.

    Each point's customdata is its row. Without `axes` titles, both directions have one scale.
    `width` is about how many pixels there will be, to judge which labels fit.
    """
    height, solid = min(height, width + 60), points.shape[1] == 3
    if solid:  # the view turns, so no placement holds: label the first few
        places = ["top center" if i < 40 or i in highlight else "" for i in range(len(points))]
    else:
        places = place_labels(points, names, highlight, width - 40, height - 70, not axes)
    texts = np.array([plain(n) if p else "" for n, p in zip(names, places, strict=True)], object)
    positions = np.array([place or "top center" for place in places], object)
    hovers = np.array(labels(names if hover is None else hover), object)
    kind = go.Scatter3d if solid else go.Scattergl if len(points) > _WEBGL_FROM else go.Scatter
    size = (9 if len(points) <= 300 else 6) / (2 if solid else 1)

    def trace(rows: np.ndarray, marker: dict[str, Any], **more: Any) -> Any:
        return kind(
            **dict(zip("xyz", points[rows].T, strict=False)),
            mode="markers+text",
            text=texts[rows],
            textposition=positions[rows],
            textfont_size=14,
            customdata=rows.tolist(),
            hovertext=hovers[rows],
            hoverinfo="text",
            marker={"size": size} | marker,
            **more,
        )

    everything = np.arange(len(points))
    if groups is not None:
        codes, kinds = pd.factorize(np.asarray(groups, object), use_na_sentinel=False)
        traces = [
            trace(
                everything[codes == i], _style(i), name=plain(name)[:60], showlegend=len(kinds) < 16
            )
            for i, name in enumerate(kinds[:45])
        ]
        if len(kinds) > 45:  # one trace a group would be slow to draw
            rest = everything[codes >= 45]
            colors = [_style(i)["color"] for i in codes[rest]]
            traces.append(trace(rest, {"color": colors}, showlegend=False))
    elif values is not None:
        bar = {"title": {"text": plain(value_title), "side": "right"}, "thickness": 12}
        scale = [theme.BLUE, theme.GRAY, theme.ORANGE]
        marker = {"color": values, "colorscale": scale, "colorbar": bar}
        traces = [trace(everything, marker, showlegend=False)]
    else:
        traces = [trace(everything, {"color": theme.BLUE}, showlegend=False)]
    if len(highlight):
        ring = {
            "size": size * 2.4,
            "symbol": "circle-open",
            "color": theme.RED,
            "line": {"width": 3},
        }
        traces.append(
            trace(np.array(list(highlight)), ring, showlegend=False).update(mode="markers")
        )

    chart = theme.figure(traces, height=height)
    if solid:
        blank = {"showticklabels": False, "title": ""}
        return chart.update_layout(scene={f"{axis}axis": blank for axis in "xyz"})
    if axes:
        return chart.update_layout(xaxis_title=plain(axes[0]), yaxis_title=plain(axes[1]))
    return chart.update_layout(xaxis=_HIDDEN_AXIS, yaxis=_HIDDEN_AXIS | {"scaleanchor": "x"})


def add_arrows(chart: go.Figure, starts: np.ndarray, ends: np.ndarray, color: str) -> go.Figure:
    on_axes = {"xref": "x", "yref": "y", "axref": "x", "ayref": "y", "text": ""}
    style = {"arrowhead": 2, "arrowwidth": 2.5, "arrowcolor": color, "standoff": 5}
    for (ax, ay), (x, y) in zip(starts, ends, strict=True):
        chart.add_annotation(ax=ax, ay=ay, x=x, y=y, **on_axes, **style)
    return chart


def place_labels(
    points: np.ndarray,
    names: Sequence[str],
    first: Collection[int],
    width: int,
    height: int,
    one_scale: bool,
) -> list[str]:
    """For each point, a side where its label covers no earlier label, or "" if there is none."""
    extent = np.ptp(points, axis=0)
    scale = np.array([width, height]) * 0.88 / np.where(extent > 0, extent, 1e-9)
    pixels = (points - points.min(axis=0) - extent / 2) * (scale.min() if one_scale else scale)
    places = [""] * len(points)
    boxes = np.empty((0, 4))  # center and size
    if len(points) <= 100:  # there is room to keep clear of the points too
        boxes = np.column_stack([pixels, np.full_like(pixels, 3)])
    for i in dict.fromkeys([*first, *range(min(len(points), 1_000))]):
        wide = sum(14 if unicodedata.east_asian_width(c) == "W" else 7.3 for c in names[i]) + 4
        for place, (dx, dy) in _PLACES.items() if names[i] else ():
            box = np.array([pixels[i, 0] + dx * wide, pixels[i, 1] + dy * _LINE, wide, _LINE])
            if abs(box[0]) + wide / 2 > width / 2 + (0 if dx else 10):  # it would cross the edge
                continue
            if not (2 * np.abs(boxes[:, :2] - box[:2]) < boxes[:, 2:] + box[2:]).all(axis=1).any():
                places[i], boxes = place, np.vstack([boxes, box])
                break
    return places


def _style(group: int) -> dict[str, str]:
    round_, color = divmod(group, len(theme.COLORS))
    symbol = theme.SYMBOLS[round_ % len(theme.SYMBOLS)]
    return {"color": theme.COLORS[color], "symbol": symbol}
