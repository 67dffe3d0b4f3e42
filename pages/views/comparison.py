"""What Evaluate, Bias and the pages that compare share: models to compare, and scores."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic, theme
from pages.figures.theme import labels, plain
from pages.ui import address, controls, output, selection, state
from pages.ui.text import listed, md
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import UNKNOWN, Vocabulary, language_of
from semantics.errors import InputError
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL
from server import snippets


def other_models(key: str) -> dict[str, str]:
    """The names of all models but the active one, for the control `key`."""
    names, active = state.model_names(), selection.model_key()
    if active in (asked := address.get_all(key) or []):  # the compared model was made active
        address.note(**{key: [other for other in asked if other != active] or None})
    return {other: name for other, name in names.items() if other != active}


def models(key: str, default: Sequence[str] = (), most: int = 7) -> dict[str, Space]:
    """By name, the active model and those that the visitor compares it with."""
    more: dict[str, Any] = {"placeholder": "Other models", "max_selections": most, "width": 340}
    keys = controls.multi("Compare with", other_models(key), key, default, **more)
    names = state.model_names()
    spaces = {names[k]: state.workspace().model(k) for k in [selection.model_key(), *keys]}
    output.uses(*spaces.values())
    return spaces


def refuse_with_ready_made(problem: str) -> NoReturn:
    """Say why a built-in test cannot run, with a button for the model that has its words."""
    st.warning(md(problem))
    if selection.model_key() != DEFAULT_MODEL and DEFAULT_MODEL in state.model_names():
        ready = {"model": DEFAULT_MODEL}
        st.button("Run this test on the ready-made model", on_click=address.change, kwargs=ready)
    st.stop()


def fitting_text(unfit: Callable[[Corpus], str], **more: Any) -> Corpus:
    """The text in use, or a sample in its place. One that is chosen though unfit is refused."""
    if reason := unfit(corpus := selection.text(unfit=unfit, **more)):
        raise InputError(reason)
    return corpus


def opening(spaces: dict[str, Space]) -> list[str]:
    """Lines of code that define `models`."""
    lines = [snippets.open_space(space, f"models[{name!r}]") for name, space in spaces.items()]
    return ["models = {}", *lines]


def is_foreign(*sources: Vocabulary) -> bool:
    return any(language_of(source) not in ("en", UNKNOWN) for source in sources)


def p_value(p: float) -> str:
    return f"p = {p:.2f}" if p >= 0.1 else f"p = {p:.3f}" if p >= 0.001 else "p < 0.001"


def lead(names: Sequence[str], table: pd.DataFrame) -> str:
    """Which row has the best `score`, and whether that is beyond chance."""
    labels, scores = pd.Series(names), table["score"].round(3)
    top = scores == scores.max()
    best, behind = f"**{listed(labels[top].tolist())}**", labels[table["behind"]].tolist()
    said = f"{best} {'tie' if top.sum() > 1 else 'scores highest'}, at {scores.max():.3f}."
    if behind:
        said += f" The lead over {listed(behind)} is beyond chance."
    if close := labels[~top & ~table["behind"]].tolist():
        said += f" The lead over {listed(close)} may be chance."
    return said


def intervals(
    names: Sequence[Any],
    series: Mapping[str, pd.DataFrame],
    title: str,
    *,
    chance: float | None = None,
) -> go.Figure:
    """A row for each name. Each series has three columns: score, low and high."""
    traces = []
    for i, (label, table) in enumerate(series.items()):
        score, low, high = table.to_numpy(float).T
        color = theme.COLORS[i]
        traces.append(
            go.Scatter(
                x=score,
                y=np.arange(len(names)) + 0.22 * (i - (len(series) - 1) / 2),
                name=plain(label),
                mode="markers+text" if len(series) == 1 else "markers",
                texttemplate="%{x:,.3~r}",
                textposition="top center",
                marker={"size": 11, "color": color, "symbol": theme.SYMBOLS[i]},
                error_x={"array": high - score, "arrayminus": score - low, "color": color},
                hovertext=labels(names),
                hovertemplate="%{hovertext}: %{x:.3f}<extra></extra>",
            )
        )
    chart = theme.figure(
        traces,
        height=min(110 + (30 + 16 * len(series) if len(names) < 9 else 28) * len(names), 1_100),
        showlegend=len(series) > 1,
        xaxis={"title": {"text": plain(title)}, "rangemode": "tozero", "showgrid": True},
        yaxis=basic.word_axis(names, range=[len(names) - 0.5, -0.9], showgrid=True),
    )
    if chance is not None:
        line = {"color": theme.GRAY, "dash": "dot"}
        chart.add_vline(chance, line=line, annotation_text="chance", annotation_position="top")
    return chart
