"""One look for every figure. The page supplies text and grid colors, for light and dark."""

from __future__ import annotations  # naming go.Figure would load it

import html
from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's colors, which people with color blindness can tell apart, then three of Tol's.
BLUE, ORANGE, GREEN, PINK, SKY, RED = (
    "#1F7FC4",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
)
COLORS = [BLUE, ORANGE, GREEN, PINK, SKY, RED, "#999933", "#8866CC", "#AA4499"]
SYMBOLS = ["circle", "diamond", "square", "cross", "x"]  # all of these exist in 3-D too
GRAY = "#8A8F98"
# Both scales fade to nothing at zero, so that they suit either background.
SEQUENTIAL = [[0, "rgba(31,127,196,0.04)"], [1, "rgba(31,127,196,0.85)"]]
DIVERGING = [[0, "rgba(213,94,0,0.85)"], [0.5, "rgba(138,143,152,0.04)"], [1, SEQUENTIAL[1][1]]]
CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "toImageButtonOptions": {"format": "png", "scale": 2},
}
IN_PAGE = CONFIG | {"modeBarButtonsToRemove": ["toImage"]}  # the foot saves it, with a title

_TITLE = 70  # pixels
_AXIS = {"automargin": True, "tickfont": {"size": 14}, "title": {"font": {"size": 14}}}
_LAYOUT = {
    "template": {"layout": {"colorway": COLORS}},
    "height": 420,
    "font": {"size": 15},
    "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 14}},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


def figure(traces: Iterable[Any] = (), **layout: Any) -> go.Figure:
    """A themed figure. Give an axis of words `type="category"`, or "1984" makes it numeric."""
    return go.Figure(list(traces), _LAYOUT).update_layout(**layout)


def plain(text: Any) -> str:
    """Users' text for a label or a hover, where Plotly would read tags and %{templates}."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def labels(texts: Iterable[Any]) -> list[str]:
    return [plain(text) for text in texts]


def for_paper(chart: go.Figure) -> go.Figure:
    """A copy with the colors that the page would supply."""
    copy = go.Figure(chart)
    axis = {"gridcolor": "#E3E6EA", "zerolinecolor": "#C4C9D0", "ticklabelstandoff": 6}
    copy.layout.template.layout.update(xaxis=axis, yaxis=axis)
    return copy


def titled(chart: go.Figure, title: str, subtitle: str) -> go.Figure:
    heading = {"text": plain(title[:90]), "subtitle": {"text": plain(subtitle[:120])}}
    return for_paper(chart).update_layout(
        title=heading | {"x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 20}},
        height=(chart.layout.height or 420) + _TITLE,
        margin={"t": (chart.layout.margin.t or 0) + _TITLE},
    )


def for_projector(chart: go.Figure) -> go.Figure:
    """A copy in large type."""
    copy, large = go.Figure(chart), {"size": 19}
    copy.update_layout(height=max(copy.layout.height or 0, 500), font=large, legend_font=large)
    copy.update_traces(textfont=large, selector=lambda trace: "textfont" in trace)
    axis = {"tickfont": large, "title_font": large}
    return copy.update_xaxes(**axis).update_yaxes(**axis).update_annotations(font=large)


def to_html(chart: go.Figure) -> str:
    """A page that works offline."""
    return chart.to_html(include_plotlyjs=True, config=CONFIG)
