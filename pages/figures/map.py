"""Maps of words: points in two or three dimensions, with as many labels as fit."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import basic, theme
from pages.figures.theme import labels, plain
from semantics.core.similarity import unit_rows

_WEBGL_FROM = 1_500  # points; smaller maps are SVG, which every machine can draw
ALL_LABELED = 200  # points; up to here, a label with no room gets a leader line
_EYE = np.array([0.4, -1.2, 2.2])  # where a 3-D map is first seen from
_SPACE = "\N{EN SPACE}"  # about as wide as a letter; a run of plain spaces is drawn as one
_MARGINS = np.array([90, 70])  # pixels kept for labels, across and down
_LEADER = {"arrowhead": 0, "arrowwidth": 1, "arrowcolor": theme.GRAY, "standoff": 4, "borderpad": 0}
_LEADER |= {"font": {"size": 14}}
_ZERO_LINE = {"zeroline": True, "zerolinecolor": theme.GRAY, "zerolinewidth": 1}
_HIDDEN_AXIS = {"showticklabels": False, "showgrid": False, "zeroline": False}
# Above, right, left, below, then the corners, in half sizes of the label.
_BESIDE = np.array([(0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, 1), (-1, -1), (1, 1)])
_TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_AROUND = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_LEADERS = np.concatenate([_AROUND * length for length in np.geomspace(18, 400, 16)])
_DOT = 5  # a point's radius


class Label(NamedTuple):
    dx: float  # from the point to the label's center
    dy: float  # positive is down
    leader: tuple[float, float] | None  # where a line from the point ends, if it needs one


def text_width(text: str, font: float) -> float:
    """About how wide a text is, without knowing the typeface."""
    wide = sum(unicodedata.east_asian_width(letter) == "W" or letter in "mwMW" for letter in text)
    return font * (0.52 * len(text) + 0.45 * wide) + 4


def place_labels(
    points: np.ndarray,
    names: Sequence[str],
    size: tuple[float, float],
    *,
    font: float = 14,
    every: bool = False,
    first: Iterable[int] = (),
) -> list[Label | None]:
    """A place for each name in a frame of `size`, in pixels from its top left corner.

    The rows in `first` choose first, and then earlier ones. A name with no room beside its point
    gets None, as "" does, or with `every` the nearest free place and a leader line.
    """
    labels: list[Label | None] = [None] * len(points)
    clear = points if every or len(points) <= 100 else points[:0]  # else there is no such room
    taken = np.column_stack([clear, np.full(clear.shape, _DOT - 2)])  # centers and half sizes
    for i in dict.fromkeys([*first, *range(len(points) if every else min(len(points), 1_000))]):
        if not names[i]:
            continue
        half = np.array([text_width(names[i], font), font * 1.2]) / 2
        offsets = _BESIDE * (half + _DOT)
        costs = _costs(points[i] + offsets, half, taken, size)
        if every and costs.min() > 0:
            far = _LEADERS + (_LEADERS / np.abs(_LEADERS).max(axis=1, keepdims=True)) * half
            lines = points[i] + _LEADERS * np.linspace(0.3, 0.9, 4)[:, None, None]
            crossed = sum(_costs(along, 0, taken, size) > 0 for along in lines)
            detours = (np.hypot(*_LEADERS.T) + 25 * crossed) / 1_000
            costs = np.r_[costs, _costs(points[i] + far, half, taken, size) + detours]
            offsets = np.vstack([offsets, far])
        best = int(costs.argmin())
        if every or costs[best] == 0:
            leader = None if best < len(_BESIDE) else tuple(_LEADERS[best - len(_BESIDE)].round(1))
            dx, dy = offsets[best].round(1).tolist()
            labels[i] = Label(dx, dy, leader)
            taken = np.vstack([taken, [*(points[i] + offsets[best]), *half]])
    return labels


def _costs(
    centers: np.ndarray, half: np.ndarray | float, taken: np.ndarray, size: tuple[float, float]
) -> np.ndarray:
    """For a box at each center, how many boxes it covers. Crossing the edge counts as ten."""
    covers = (np.abs(centers[:, None] - taken[:, :2]) < taken[:, 2:] + half).all(axis=2)
    return covers.sum(axis=1) + 10 * ((centers < half) | (centers + half > size)).any(axis=1)


def scatter_map(
    points: np.ndarray,
    names: Sequence[str],
    *,
    groups: Sequence[Any] | None = None,
    highlight: Collection[int] = (),
    hover: Sequence[str] | None = None,
    axes: Sequence[str] = (),
    one_scale: bool = True,
    centered: bool = False,
    width: int = 1000,
    height: int = 500,
) -> go.Figure:
    """Color by `groups`. Earlier names get labels first; "" gets none.

    Each point's customdata is its row. With `axes` titles, each direction has its own scale.
    A `centered` map has zero in the middle.
    `width` is about how many pixels there will be, to judge which labels fit.
    """
    height, solid = min(height, width + 60), points.shape[1] == 3
    frame = (width - 20, height - 50) if not axes else (width - 90, height - 90)
    pixels, ranges, scale = _pixels(points, frame, one_scale and not axes, centered)
    every = sum(map(bool, names)) <= ALL_LABELED
    places = place_labels(pixels, names, frame, every=every, first=highlight)
    beside = [place is not None and place.leader is None for place in places]
    texts = np.where(beside, np.array(labels(names), object), "")
    positions = np.array([_side(place) for place in places], object)
    hovers = np.array(labels(names if hover is None else hover), object)
    kind = "scatter3d" if solid else "scattergl" if len(points) > _WEBGL_FROM else "scatter"
    size = (9 if len(points) <= 300 else 6) / (2 if solid else 1)

    def trace(rows: np.ndarray, marker: dict[str, Any], **more: Any) -> Any:
        return dict(  # Plotly would check an object of its own twice
            zip("xyz", points[rows].T, strict=False),
            type=kind,
            mode="markers+text",
            text=texts[rows],
            textposition=positions[rows],
            textfont={"size": 14},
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
            trace(everything[codes == i], _style(i), name=plain(name), showlegend=len(kinds) < 16)
            for i, name in enumerate(theme.short_names(kinds[:45], 60))
        ]
        if len(kinds) > 45:  # one trace a group would be slow to draw
            rest = everything[codes >= 45]
            colors = [_style(i)["color"] for i in codes[rest]]
            traces.append(trace(rest, {"color": colors}, showlegend=False))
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
            trace(np.array(list(highlight)), ring, showlegend=False) | {"mode": "markers"}
        )

    leaders = [
        dict(zip("xyz", point, strict=False), text=plain(name), ax=place.dx, ay=place.dy, **_LEADER)
        for point, name, place in zip(points, names, places, strict=True)
        if place and place.leader
    ]
    chart = theme.figure(traces, height=height, legend_itemsizing="constant")
    if solid:
        blank = {"showticklabels": False, "title": ""}
        scene: dict[str, Any] = {
            f"{a}axis": blank | {"range": r} for a, r in zip("xyz", ranges, strict=True)
        }
        camera = {"eye": dict(zip("xyz", _EYE, strict=True)), "projection_type": "orthographic"}
        sides = np.ptp(ranges, axis=1) * scale / (frame[1] / 2)  # its unit is half the height
        scene |= {"aspectratio": dict(zip("xyz", sides, strict=True)), "camera": camera}
        return chart.update_layout(scene=scene, scene_annotations=leaders)
    across: dict[str, Any]
    up: dict[str, Any]
    across, up = ({"autorangeoptions": {"include": ends.tolist()}} for ends in ranges)
    if axes:
        chart.update_layout(xaxis_title=plain(axes[0]), yaxis_title=plain(axes[1]))
        across, up = across | _ZERO_LINE, up | _ZERO_LINE
    else:
        across, up = across | _HIDDEN_AXIS, up | _HIDDEN_AXIS
        up |= {"scaleanchor": "x"} if one_scale else {}
    return chart.update_layout(annotations=leaders, xaxis=across, yaxis=up)


def axes_map(
    table: pd.DataFrame, across: Sequence[str], upward: Sequence[str] | None, width: int
) -> go.Figure:
    """From `word_axes`. Zero is in the middle, so each half of a title is on its own side."""
    names = table["word"].tolist()
    if upward:
        titles = _between(*across), _between(*upward)
        points = table[["x", "y"]].to_numpy()
        return scatter_map(points, names, axes=titles, centered=True, width=width, height=460)
    return two_sided(basic.bars(names, table["x"], ""), table["x"], *across)


def two_sided(chart: go.Figure, values: pd.Series, start: str, end: str) -> go.Figure:
    """Give horizontal bars an axis from `start` to `end`, with zero in the middle."""
    reach = 1.15 * values.abs().max() or 1
    title = plain(_between(start, end))
    return chart.update_xaxes(range=[-reach, reach], title_text=title, **_ZERO_LINE)


def _between(start: str, end: str) -> str:
    """The shorter end is padded, so that the gap between the two stays in the middle."""
    width = max(len(start), len(end)) + 4
    return f"← {start.ljust(width, _SPACE)}{end.rjust(width, _SPACE)} →"


def add_arrows(chart: go.Figure, starts: np.ndarray, ends: np.ndarray, color: str) -> go.Figure:
    on_axes = {"xref": "x", "yref": "y", "axref": "x", "ayref": "y", "text": ""}
    style = {"arrowhead": 2, "arrowwidth": 2.5, "arrowcolor": color, "standoff": 5}
    for (ax, ay), (x, y) in zip(starts, ends, strict=True):
        chart.add_annotation(ax=ax, ay=ay, x=x, y=y, **on_axes, **style)
    return chart


def _pixels(
    points: np.ndarray, frame: tuple[int, int], one_scale: bool, centered: bool
) -> tuple[np.ndarray, np.ndarray, Any]:
    """Where Plotly will draw the points in a frame, given these ranges and pixels for a unit."""
    middle, extent = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    if centered:
        middle, extent = np.zeros_like(middle), 2 * np.abs(points).max(axis=0)
    seen, solid = points - middle, points.shape[1] == 3
    if solid:
        right = np.array([-_EYE[1], _EYE[0], 0])
        seen = seen @ unit_rows(np.array([right, np.cross(_EYE, right)])).T
    reach = 2 * np.abs(seen).max(axis=0)
    scale = (np.array(frame) - _MARGINS).clip(40) / np.where(reach > 0, reach, reach.max() or 1)
    scale = scale.min() if one_scale or solid else scale
    spans = extent + (20 if solid else _MARGINS) / scale
    ranges = np.column_stack([middle - spans / 2, middle + spans / 2])
    return seen * scale * (1, -1) + np.array(frame) / 2, ranges, scale


def _side(label: Label | None) -> str:
    dx, dy = np.sign(label[:2]).astype(int) if label else (0, 0)
    return f"{('middle', 'bottom', 'top')[dy]} {('center', 'right', 'left')[dx]}"


def _style(group: int) -> dict[str, str]:
    round_, color = divmod(group, len(theme.COLORS))
    symbol = theme.SYMBOLS[round_ % len(theme.SYMBOLS)]
    return {"color": theme.COLORS[color], "symbol": symbol}
