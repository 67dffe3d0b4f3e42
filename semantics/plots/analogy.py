"""An analogy as arrows."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from semantics.measures import unit_rows
from semantics.plots import theme
from semantics.plots.map import add_arrows, scatter_map
from semantics.space import Space


def analogy_arrows(
    space: Space, pairs: Sequence[tuple[str, str]], c: str, answers: Sequence[str], width: int
) -> go.Figure:
    """The plane of the relation (across) and of the step from the examples to c (up).

    The plane is fixed by the question alone, so the answer's arrow is free to miss.
    """
    examples = [word for pair in pairs for word in pair]
    names = [*examples, c, *answers]
    vectors = unit_rows(np.array([space.vector(name) for name in names], float))
    n = len(examples)
    a, b = vectors[0:n:2].mean(axis=0), vectors[1:n:2].mean(axis=0)
    across = unit_rows((b - a)[None])[0]
    up = vectors[n] - a
    up = unit_rows((up - (up @ across) * across)[None])[0]
    points = (vectors - a) @ np.array([across, up]).T

    target = points[n] + [np.linalg.norm(b - a), 0]
    groups = ["question"] * (n + 1) + ["answers"] * len(answers) + ["where the offset points"]
    chart = scatter_map(np.vstack([points, target]), [*names, ""], groups=groups, width=width)
    chart.data[-1].update(marker={"symbol": "x", "color": theme.GRAY}, hoverinfo="skip")
    add_arrows(chart, points[0:n:2], points[1:n:2], theme.BLUE)
    add_arrows(chart, points[[n]], target[None], theme.GRAY)
    if answers:
        add_arrows(chart, points[[n]], points[[n + 1]], theme.ORANGE)
    return chart.update_layout(height=370, yaxis_scaleanchor=False)
