"""Figures for documents: every pair as a heat map, and a map colored by metadata."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from semantics.plots import theme
from semantics.plots.map import scatter_map


def unique_names(names: "np.ndarray | pd.Index") -> list[str]:
    """Short names, with a number after those that repeat."""
    short = pd.Series([name if len(name) <= 60 else name[:59] + "…" for name in names])
    numbered = short + " (#" + (short.index + 1).astype(str) + ")"
    return short.where(~short.duplicated(keep=False), numbered).tolist()


def similarity_heatmap(table: pd.DataFrame, width: int) -> go.Figure:
    """The diagonal is blank and the scale follows the rest, since cosines may lie close."""
    cosines, names = table.to_numpy(np.float32, copy=True), theme.labels(unique_names(table.index))
    np.fill_diagonal(cosines, np.nan)
    low, high = np.nanquantile(cosines, [0.01, 0.99] if len(names) > 20 else [0, 1])
    trace = go.Heatmap(
        z=cosines,
        x=names,
        y=names,
        zmin=low if high > low else min(low, 0),
        zmax=high if high > low else 1,
        colorscale=theme.SEQUENTIAL,
        colorbar={"title": {"text": "Cosine", "side": "right"}, "thickness": 12},
        showscale=width > 400,
        texttemplate="%{z:.2f}" if len(names) <= width // 55 else None,
        hovertemplate="%{y}<br>%{x}<br>%{z:.3f}<extra></extra>",
        hoverongaps=False,
    )
    step = -(-len(names) // (20 if width > 400 else 10))
    axis = {
        "type": "category",
        "tickvals": names[::step],
        "ticktext": theme.labels(n if len(n) <= 20 else n[:19] + "…" for n in table.index[::step]),
        "tickfont": {"size": 12},
        "showgrid": False,
    }
    height = min(220 + 40 * len(names), 520)
    return theme.figure([trace], height=height, xaxis=axis, yaxis=axis | {"autorange": "reversed"})


def document_scatter(table: pd.DataFrame, column: pd.Series | None, width: int) -> go.Figure:
    """`table` is from `document_map`. `column` is metadata: numbers get a color scale."""
    names = table["document"].tolist()
    step = len(names) // 40 + 1
    shown = [name[:24] if i % step == 0 else "" for i, name in enumerate(names)]
    points = table[["x", "y"]].to_numpy()
    if column is None:
        return scatter_map(points, shown, hover=names, width=width)
    values = column.iloc[table.index]
    hover = [f"{name[:80]} · {str(value)[:60]}" for name, value in zip(names, values, strict=True)]
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > 2:
        scale, title = values.to_numpy(float), str(column.name)
        return scatter_map(points, shown, values=scale, value_title=title, hover=hover, width=width)
    groups = values.astype(object).fillna("").replace("", "(blank)").tolist()
    return scatter_map(points, shown, groups=groups, hover=hover, width=width)
