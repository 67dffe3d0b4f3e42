"""Compare: one word's neighbors in several models, or under several measures."""

import textwrap
from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import theme
from pages.figures.theme import labels
from pages.ui import controls, jobs, output, selection, state, widgets
from pages.ui.query import explain
from pages.ui.result import Chart, Result
from pages.ui.text import counted, listed, md
from pages.views.compare.models import choose
from pages.views.comparison import opening
from semantics.analysis.compare.experiments import Recipes, build_all
from semantics.analysis.compare.neighbors import compare_neighbors
from semantics.analysis.words.examples import example_words
from semantics.errors import InputError, UnknownWordError
from semantics.measures import MEASURES
from semantics.space import Space
from server import snippets

_AT_ONCE = 3_000_000  # words; a larger corpus waits for a click
_WEIGHTINGS: Recipes = {"Counts": ("counts", {}), "tf-idf": ("tfidf", {}), "PPMI": ("ppmi", {})}
_WINDOWS: Recipes = {
    f"Window {n}": ("svd", {"window": n, "distance": "flat", "subsample": 0.0}) for n in (1, 3, 15)
}
_EXAMPLES = {"Models": ("guitar", "war"), "Windows": ("mexico", "london", "music")}
_LESSONS = {
    "Models": "",
    "Weightings": "With raw counts, frequent contexts like “the” dominate. tf-idf finds words "
    "from the same documents, and PPMI words with the same distinctive contexts.",
    "Measures": "Cosine compares directions; Jaccard and Dice compare overlap. Those two always "
    "rank alike, since Dice = 2J / (1 + J).",
    "Windows": "A short window finds words that fit the same slot in a sentence. A long one finds "
    "words of the same topic. All three are SVD models.",
}


def show() -> Result:
    about = "Compare your models, or new ones that differ in just one setting."
    with widgets.row():
        kind = controls.choice("Compare", list(_LESSONS), "across", clears=["measure"], help=about)
        if kind == "Models":
            spaces = choose()
            code = opening(spaces)
        else:
            spaces, code = _built(kind)
    with widgets.row():
        model = [*spaces.values()][0 if kind == "Models" else -1]
        example = example_words(model, 1, _EXAMPLES.get(kind, ("schools", "king")))[0]
        word = selection.word_box(model, example)
        if kind == "Measures":
            name = controls.choice("Weighting", list(spaces), "weighting", default="PPMI")
            spaces, measures = {name: spaces[name]}, ["cosine", "jaccard", "dice"]
            code.append(f"models = {{{name!r}: models[{name!r}]}}")
        else:
            usable = [m for m in MEASURES if all(m in s.measures for s in spaces.values())]
            measures = [controls.choice("Measure", {m: MEASURES[m] for m in usable}, "measure")]
        n = controls.slider("How many", "n", 5, 30, 10, width=160)
    table = state.cached(compare_neighbors, spaces, word, n, measures)
    if table.empty:
        raise InputError("The models have no other words. Build them from more text.")
    explain(spaces[table["model"][0]], word)
    for name, space in spaces.items():
        try:
            space.vector(word)
        except UnknownWordError as error:
            st.info(f"{md(name)}: {md(error)}")
    by = table["model"] if len(measures) == 1 else table["measure"].map(MEASURES)
    lists = {str(name): rows for name, rows in table.groupby(by, sort=False)}
    about = "Each list of neighbors, with lines between shared words"
    call = snippets.call(compare_neighbors, snippets.Name("models"), word, n, measures)
    return Result(
        title=f"Neighbors of “{word}”, side by side",
        finding=_agreement(table, word, list(lists)),
        pictures=[Chart(_columns(lists), about, [{"word": near} for near in table["word"]])],
        caveats=[
            _LESSONS[kind],
            "Distances are shown as negative numbers, so that higher still means more alike."
            if measures == ["euclidean"]
            else "",
            "Bold words are shared. Click a dot to go to its word.",
        ],
        table=table,
        headers={"lists": "Lists that have it"},
        method=f"Neighbors are ranked by {', '.join(MEASURES[m] for m in measures)}.",
        code=snippets.script(*code, call),
    )


def _built(kind: str) -> tuple[dict[str, Space], list[str]]:
    """Models of the text that differ in one way, and the lines of code that build them."""
    corpus, recipes = (
        selection.text(clears=["word"]),
        _WINDOWS if kind == "Windows" else _WEIGHTINGS,
    )
    button = f"Build {len(recipes)} models" if len(corpus.ids) > _AT_ONCE else None
    spaces = jobs.compute(
        f"Building {', '.join(recipes)}", build_all, corpus, recipes, button=button
    )
    code = [
        f"models[{name!r}] = {snippets.call('semantics.build', corpus, method, **settings)}"
        for name, (method, settings) in recipes.items()
    ]
    return spaces, [snippets.open_corpus(corpus), "models = {}", *code]


def _agreement(table: pd.DataFrame, word: str, names: list[str]) -> str:
    if len(names) == 1:
        return f"Only {md(names[0])} has neighbors for **{md(word)}**."
    if shared := table["word"][table["lists"] == len(names)].unique().tolist():
        count = counted(len(shared), "word")
        return f"The lists for **{md(word)}** have {count} in common: {listed(shared, 5)}."
    return f"No word near **{md(word)}** is in every list."


def _columns(lists: dict[str, pd.DataFrame]) -> go.Figure:
    """Ranked lists in columns. A line joins the places of a word that two adjacent lists share."""
    traces, width = [], output.chart_width()
    start = 0.5 if width > 600 else 0.75  # lines leave room for the words
    for x, rows in enumerate(lists.values()):
        shared = rows["lists"] > 1
        traces.append(
            go.Scatter(
                x=[x] * len(rows),
                y=rows["rank"],
                mode="markers+text",
                text=[
                    f" <b>{word}</b>" if common else f" {word}"
                    for word, common in zip(labels(rows["word"]), shared, strict=True)
                ],
                textposition="middle right",
                textfont_size=16 if width > 600 else 13,
                marker={"color": np.where(shared, theme.BLUE, theme.ORANGE), "size": 11},
                marker_symbol=np.where(shared, "circle", "diamond-open"),
                customdata=rows.index.tolist(),
                hovertext=[f"{value:.3f}" for value in rows["similarity"]],
                hoverinfo="text",
            )
        )
    for x, (rows, following) in enumerate(pairwise(lists.values())):
        both = rows.merge(following, on="word")
        y = [v for ranks in both[["rank_x", "rank_y"]].to_numpy() for v in (*ranks, None)]
        line = {"color": "rgba(31,127,196,0.45)", "width": 2}
        xs = [x + start, x + 0.96, None] * len(both)
        traces.append(go.Scatter(x=xs, y=y, mode="lines", line=line, hoverinfo="skip"))
    n = max(len(rows) for rows in lists.values())
    columns = {
        "tickvals": [x + 0.25 for x in range(len(lists))],
        "ticktext": [_heading(name, min(width // len(lists), 300) // 9) for name in lists],
        "range": [-0.08, len(lists) - 0.08],
        "side": "top",
        "tickangle": 0,
    }
    fixed = {"showgrid": False, "zeroline": False, "fixedrange": True}
    ranks = {"range": [n + 0.6, 0.4], "tickvals": list(range(1, n + 1))}
    return theme.figure(
        traces, height=80 + 32 * n, showlegend=False, xaxis=columns | fixed, yaxis=ranks | fixed
    )


def _heading(name: str, letters: int) -> str:
    return "<br>".join(labels(textwrap.wrap(name, max(letters, 6), max_lines=4, placeholder="…")))
