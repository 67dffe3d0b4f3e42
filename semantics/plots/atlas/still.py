"""An atlas's view as a Plotly figure, for a report that is printed."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from semantics.plots.atlas import Atlas

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_POINTS, _LABELS = 1_400, 250  # the first ones in view; more points would need WebGL


def still(atlas: Atlas) -> "Figure":
    from semantics.plots import theme
    from semantics.plots.map import add_arrows, scatter_map

    points, card, shown = atlas.placed.astype(float), atlas.card, atlas.inside(atlas.view["lasso"])
    own, near, arrows = [], [], np.array(card.arrows if card else [], int).reshape(-1, 2)
    if card:
        own, near = card.points, [point for _, point, _ in card.near if point >= 0]
    elif (picked := atlas.find(atlas.view["find"])) is not None:
        own = [picked]
    if not len(shown):
        x, y, zoom = at if len(at := atlas.numbers(atlas.view["at"])) == 3 else (0, 0, 1)
        shown = np.flatnonzero((np.abs(points - (x, y)) * zoom <= (1.5, 1)).all(axis=1))
    marked = pd.unique(np.array([*own, *arrows.ravel(), *near], int))
    rows = pd.unique(np.r_[marked, shown if len(shown) > 1 else range(len(points))])[:_POINTS]
    colored = atlas.groups is not None and atlas.values is None
    chart = scatter_map(
        points[rows],
        [atlas.labels[row] if i < _LABELS else "" for i, row in enumerate(rows)],
        groups=atlas.legend[rows] if colored else None,
        values=None if atlas.values is None else np.asarray(atlas.values)[rows],
        value_title=atlas.value_title,
        highlight=range(len(marked)),
        width=900,
        height=620,
    )
    ends = [end for i in own for j in near for end in (points[i], points[j], (None, None))]
    x, y = np.array(ends, float).reshape(-1, 2).T
    line = {"color": theme.RED, "width": 1}
    chart.add_scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)
    return add_arrows(chart, points[arrows[:, 0]], points[arrows[:, 1]], theme.RED)
