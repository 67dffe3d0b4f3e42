"""An analogy as arrows."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pages.figures import theme
from pages.figures.map import add_arrows, scatter_map
from semantics.measures import unit_rows
from semantics.space import Space


def analogy_arrows(
    space: Space, pairs: Sequence[tuple[str, str]], c: str, answers: Sequence[str], width: int
) -> tuple[go.Figure, float]:
    """The arrows a → b and c → d, and their cosine in the full space.

    Across is their mean direction, and up is the step from one to the other. That plane shows them
    as nearly parallel as they can be, so the cosine belongs beside it.
    """
    names = [*(word for pair in pairs for word in pair), c, *answers]
    vectors = unit_rows(np.array([space.vector(name) for name in names], float))
    n = 2 * len(pairs)
    a, b = vectors[0:n:2].mean(axis=0), vectors[1:n:2].mean(axis=0)
    given, found = unit_rows(np.array([b - a, vectors[n + 1] - vectors[n]]))
    across = unit_rows((given + found)[None])[0]
    up = vectors[n] + vectors[n + 1] - a - b
    up = unit_rows((up - (up @ across) * across)[None])[0]
    points = vectors @ np.array([across, up]).T

    groups = ["question"] * (n + 1) + ["answer"] + ["runners-up"] * (len(answers) - 1)
    chart = scatter_map(points, names, groups=groups, one_scale=False, width=width, height=350)
    add_arrows(chart, points[0:n:2], points[1:n:2], theme.BLUE)
    add_arrows(chart, points[[n]], points[[n + 1]], theme.ORANGE)
    return chart, float(given @ found)
