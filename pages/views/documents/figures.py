"""Figures for documents: every pair as a heat map, and a map colored by metadata."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.figures import theme
from pages.figures.atlas import Atlas
from semantics.analysis.maps.projection import Projection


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
    step = -(-len(names) // (40 if width > 400 else 20))
    axis = {
        "type": "category",
        "tickvals": names[::step],
        "ticktext": theme.labels(n if len(n) <= 20 else n[:19] + "…" for n in table.index[::step]),
        "tickfont": {"size": 12},
        "showgrid": False,
    }
    height = min(220 + 40 * len(names), max(520, 160 + 15 * len(names) // step))
    return theme.figure([trace], height=height, xaxis=axis, yaxis=axis | {"autorange": "reversed"})


def document_atlas(
    table: pd.DataFrame, flat: Projection, openings: list[str], column: pd.Series | None
) -> Atlas:
    """From `document_layout`. `column` colors the documents: numbers get a color scale."""
    shown = Atlas(
        flat.points,
        table["document"].tolist(),
        "A map of the documents",
        flat.summary("document"),
        noun="document",
        notes=openings,
        nearest=flat.nearest,
        cosines=flat.cosines,
    )
    if column is not None:
        values = column.iloc[table.index].reset_index(drop=True)
        shown.title += f", by {column.name}"
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 2:
            shown.values, shown.value_title = values.to_numpy(float), str(column.name)
        else:
            names = values.astype(object).fillna("").replace("", "(blank)").astype(str)
            shown.groups = pd.Categorical(names, names.value_counts().index)
    return shown


def sentence_cosines(table: pd.DataFrame) -> go.Figure:
    """From `compare_sentences`."""
    series = {"cosine": ("These two", theme.BLUE), "unrelated": ("Unrelated", theme.GRAY)}
    bars = [
        go.Bar(
            x=table[column],
            y=table["vectors"],
            name=name,
            marker_color=color,
            orientation="h",
            texttemplate="%{x:.2f}",
            textposition="outside",
            cliponaxis=False,
        )
        for column, (name, color) in series.items()
    ]
    lowest = min(table[list(series)].min().min() - 0.05, 0)
    return theme.figure(
        bars,
        height=130 + 60 * len(table),
        xaxis={"title": "Cosine", "range": [lowest, 1.1]},
        yaxis={"type": "category", "autorange": "reversed"},
    )
