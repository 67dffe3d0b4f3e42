"""An atlas's view as a Plotly figure, for a report that is printed."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import theme
from pages.figures.atlas import Atlas, Card
from pages.figures.map import add_arrows, scatter_map

_POINTS, _LABELS = 1_400, 45  # more points would need WebGL


def still(atlas: Atlas) -> go.Figure:
    points, card = atlas.placed.astype(float), atlas.card or Card("", "", [])
    picked, arrows = atlas.find(atlas.view["find"]), np.array(card.arrows, int).reshape(-1, 2)
    own = card.points or ([] if picked is None else [picked])
    near = [point for _, point, _ in card.near if point >= 0]
    marked, shown = pd.unique(np.array([*own, *arrows.ravel(), *near], int)), _in_view(atlas, own)
    afar = atlas.regions and len(shown) > max(len(points) / 4, _POINTS)
    rows = pd.unique(
        np.r_[marked, shown[:: len(shown) // _POINTS + 1] if afar else shown[:_POINTS]]
    )
    names = list(atlas.labels)
    if own:  # one far neighbor would squeeze all the rest into a spot, so it stands at the edge
        center = points[own].mean(axis=0)
        reach = np.abs(points[np.r_[shown, own, arrows.ravel()]] - center).max()
        for row in near if reach else ():
            if (beyond := np.abs(points[row] - center).max() / reach) > 1:
                points[row] = center + (points[row] - center) / beyond
                names[row] += " (farther)"
    labeled = len(marked) if afar else _LABELS
    chart = scatter_map(
        points[rows],
        [names[row] if i < labeled else "" for i, row in enumerate(rows)],
        groups=atlas.legend[rows] if atlas.groups is not None and atlas.values is None else None,
        values=None if atlas.values is None else np.asarray(atlas.values)[rows],
        value_title=atlas.value_title,
        highlight=range(len(marked)),
        width=600,
        height=560,
    )
    chart.update_traces(marker_size=11, selector={"mode": "markers"})  # rings that hide no label
    if atlas.value_range and atlas.value_ends:
        low, high = atlas.value_range
        ticks = {"tickvals": [low, high], "ticktext": theme.labels(atlas.value_ends)}
        chart.data[0].marker.update(cmin=low, cmax=high, colorbar=ticks)
    if afar:
        chart.update_traces(marker_opacity=0.45)
        for name, (x, y) in (
            pd.DataFrame(points[shown]).groupby(atlas.legend[shown]).median().iterrows()
        ):
            text = theme.plain(name).replace(" · ", "<br>")
            chart.add_annotation(x=x, y=y, text=f"<b>{text}</b>", showarrow=False, font_size=12)
    ends = [end for i in own for j in near for end in (points[i], points[j], (None, None))]
    x, y = np.array(ends, float).reshape(-1, 2).T
    line = {"color": theme.RED, "width": 1}
    chart.add_scatter(
        x=x, y=y, mode="lines", line=line, opacity=0.35, hoverinfo="skip", showlegend=False
    )
    return add_arrows(chart, points[arrows[:, 0]], points[arrows[:, 1]], theme.RED)


def _in_view(atlas: Atlas, own: list[int]) -> np.ndarray:
    """The selection, or else about those points that the screen shows."""
    if len(selected := atlas.inside(atlas.view["lasso"])):
        return selected
    points, at = atlas.placed, atlas.numbers(atlas.view["at"])
    unmoved = (*points[own[0]], np.sqrt(len(points)) / 6) if own else (0, 0, 1)
    x, y, zoom = at if len(at) == 3 else unmoved
    shown = np.flatnonzero((np.abs(points - (x, y)) * zoom <= (1.2, 1)).all(axis=1))
    return shown if len(shown) else np.arange(len(points))
