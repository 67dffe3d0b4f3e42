"""One look for every figure. The page supplies text and grid colors, for light and dark."""

from __future__ import annotations  # naming go.Figure would load it

import html
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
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
# A view's Download menu saves the picture, with a title.
IN_PAGE = {"displaylogo": False, "showSendToCloud": False, "modeBarButtonsToRemove": ["toImage"]}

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
    # Plotly makes a layout far faster than it updates one. A path like xaxis_title is an update.
    paths = {name: layout.pop(name) for name in list(layout) if "_" in name}
    made = go.Figure(list(traces), _merged(_LAYOUT, layout))
    return made.update_layout(paths) if paths else made


def _merged(usual: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(usual)
    for name, value in own.items():
        if name == "title" and isinstance(value, str):
            value = {"text": value}
        both_nest = isinstance(value, dict) and isinstance(usual.get(name), dict)
        merged[name] = _merged(usual[name], value) if both_nest else value
    return merged


def plain(text: Any) -> str:
    """Users' text for a label or a hover, where Plotly would read tags and %{templates}."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def labels(texts: Iterable[Any]) -> list[str]:
    return [plain(text) for text in texts]


def short_names(names: Iterable[Any], most: int = 32) -> list[str]:
    """Names cut to about `most` letters. Those that begin alike show the part that differs."""
    texts = [str(name) for name in names]
    alike = defaultdict(list)
    for text in dict.fromkeys(texts):
        alike[text[: most // 2]].append(text)
    short: dict[str, str] = {}
    for group in alike.values():
        if max(map(len, group)) <= most:
            short |= {text: text for text in group}
        elif len(group) == 1:
            short[group[0]] = group[0][: most - 1] + "…"
        else:
            shared = os.path.commonprefix(group)  # noqa: RUF071 (these are no paths)
            start = len(re.sub(r"[^\W_]{1,4}\Z", "", shared)) or len(shared)  # keep "12" whole
            rests = [text[start:] for text in group]
            for text, rest in zip(group, short_names(rests, most), strict=True):
                short[text] = "…" + rest.removeprefix("…")
    if len(set(short.values())) < len(short):  # they differ in several places, so number them
        short = {text: f"{i}. {name}" for i, (text, name) in enumerate(short.items(), 1)}
    return [short[text] for text in texts]


def for_projector(chart: go.Figure) -> go.Figure:
    """A copy in large type."""
    copy, large = go.Figure(chart), {"size": 19}
    copy.update_layout(height=max(copy.layout.height or 0, 500), font=large, legend_font=large)
    copy.update_traces(textfont=large, selector=lambda trace: "textfont" in trace)
    axis = {"tickfont": large, "title_font": large}
    return copy.update_xaxes(**axis).update_yaxes(**axis).update_annotations(font=large)
