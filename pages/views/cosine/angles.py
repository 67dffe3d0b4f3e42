"""Cosine: two words as arrows, and every pair of a table."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui import controls, output, widgets
from pages.ui.text import listed, md
from pages.views.learn import inputs, tables
from pages.views.learn.board import board
from pages.views.learn.figures import charts, plane
from pages.views.learn.figures.markup import box, digits_for, matrix, number, panel
from semantics.errors import InputError
from semantics.lessons.worked import (
    Angles,
    best_plane,
    cosine_decimals,
    explain_cosine,
    more_frequent,
    weighted,
)
from server import snippets


def arrows() -> None:
    row = widgets.row()
    with row:
        name, weighting = tables.picker("Three words"), _weighting()
    counts, _, _, pair = tables.load(name)
    table = weighted(counts, weighting)
    with row:
        first, second = _two(table, pair, "word")
        x, y = inputs.plane(table.columns, *best_plane(table, first, second))
    plain = table[[x, y]]
    _need_arrows(plain, weighting, first, second)
    picture, side = st.columns([6, 5], gap="medium")
    with side:
        st.markdown(
            "Two contexts make a plane, and each word’s row an arrow. Words that are used alike "
            "point the same way, however long their arrows are."
        )
        label = f"Make **{md(first)}** this many times as frequent"
        times = inputs.slider(label, "times", 0.25, 5.0, 1.0, 0.25, width="stretch")
        vectors = weighted(more_frequent(counts, first, times), weighting)[[x, y]]
        _need_arrows(vectors, weighting, first, second)
        before, now = explain_cosine(plain), explain_cosine(vectors)
        with st.container(horizontal=True):
            for label, field, digits in (
                ("Dot product", "dot", _decimals(vectors, first, second)[1]),
                ("Distance", "distance", 2),
                ("Cosine", "cosine", 3),
            ):
                old, new = (getattr(a, field).loc[first, second] for a in (before, now))
                change = "no change" if abs(new - old) < 1e-9 else f"was {number(old, digits)}"
                st.metric(
                    label, number(new, digits), delta_description=change if times != 1 else None
                )
        st.markdown(f"With **a** = {md(first)} and **b** = {md(second)}:")
        inputs.formulas(_arithmetic(vectors, now, first, second))
    with picture:
        angle = now.degrees.loc[first, second]
        drawing = plane.arrows(vectors, (first, second), angle, plain.loc[first].to_numpy())
        board("arrows", "Words as arrows", drawing)
    code = inputs.on_table(vectors, _call())
    output.share(
        "cosines",
        now.cosine,
        lambda: charts.points_figure(vectors, arrows=True),
        code,
        title=f"{tables.WEIGHTINGS[weighting]} with {x} and {y}, as arrows",
    )


def all_pairs() -> None:
    row = widgets.row()
    with row:
        name, weighting = tables.picker("Four plays"), _weighting()
        compared = controls.choice("Compare", ("Rows", "Columns"), "compare", clears=tables.PICKS)
    counts, about, _, pair = tables.load(name)
    table, by_rows = weighted(counts, weighting), compared == "Rows"
    table = table if by_rows else table.T
    vectors = table[table.any(axis=1)]
    if empty := table.index.difference(vectors.index).tolist():
        st.info(f"Left out, since all zeros point in no direction: {listed(empty)}.")
    if len(vectors) < 2:
        raise InputError("That leaves nothing to compare. Change the weighting or the counts.")
    with row:
        pair = pair if by_rows else (vectors.index[-2], vectors.index[-1])
        first, second = _two(vectors, pair, "word" if by_rows else "column")
    a = explain_cosine(vectors)
    st.markdown(
        f"{md(about)} The same formula works in any number of dimensions: 1 is the same direction, "
        "and 0 is nothing in common. **Click a cosine** for its arithmetic."
    )

    cell = vectors.index.get_loc(first), vectors.index.get_loc(second)
    heat = matrix(vectors, margins=("length", a.length, None))
    cosines = matrix(a.cosine, digits=3 if len(vectors) < 7 else 2, marked={cell}, pick=True)
    html = box(
        "row",
        panel(f"Vectors <i>{tables.WEIGHTINGS[weighting]}</i>", heat),
        panel("Cosines", cosines),
    )
    picks = {"first": vectors.index, "second": vectors.index}
    board("pairs", "The vectors, and the cosine of every pair", html, picks=picks)
    st.markdown(f"With **a** = {md(first)} and **b** = {md(second)}:")
    inputs.formulas(_arithmetic(vectors, a, first, second))
    code = inputs.on_table(vectors, _call())
    title = f"Cosines of the {compared.lower()} of {name} ({tables.WEIGHTINGS[weighting]})"
    output.share("cosines", a.cosine, lambda: charts.table_figure(a.cosine), code, title=title)


def _weighting() -> str:
    options = {name: tables.WEIGHTINGS[name] for name in ("counts", "ppmi", "tfidf")}
    about = "Models take the cosine of weighted rows, so that frequent contexts do not decide it."
    return controls.select("Weighting", options, "weighting", help=about, width=140)


def _need_arrows(vectors: pd.DataFrame, weighting: str, *words: str) -> None:
    x, y = vectors.columns
    for word in words:
        if not vectors.loc[word].any():
            raise InputError(
                f"“{word}” has 0 for both “{x}” and “{y}” ({tables.WEIGHTINGS[weighting]}), so it "
                "has no arrow and makes no angle. Choose another word, weighting or context."
            )


def _two(vectors: pd.DataFrame, pair: tuple[str, str], noun: str) -> tuple[str, str]:
    first, second = pair if {*pair} <= {*vectors.index} else vectors.index[:2]
    return (
        inputs.pick(noun.title(), vectors.index, first, "first"),
        inputs.pick(f"Other {noun}", vectors.index, second, "second"),
    )


def _call() -> str:
    return f"{snippets.call(explain_cosine, snippets.Name('counts'))}.cosine"


def _decimals(vectors: pd.DataFrame, first: str, second: str) -> tuple[int, int]:
    return cosine_decimals(*vectors.loc[[first, second]].to_numpy(float))


def _arithmetic(vectors: pd.DataFrame, angles: Angles, first: str, second: str) -> list[str]:
    of_cells, decimals = _decimals(vectors, first, second)
    a, b = (vectors.loc[word].round(of_cells) for word in (first, second))

    def cell(value: float) -> str:
        return np.format_float_positional(value, trim="-")

    def total(terms: list[str]) -> str:
        return " + ".join(terms if len(terms) <= 5 else [*terms[:4], r"\dots"]) or "0"

    many = len(a) > 5  # then zeros are left out
    products = [
        rf"{cell(u)} \times {cell(v)}" for u, v in zip(a, b, strict=True) if u * v or not many
    ]
    value = angles.dot.loc[first, second]
    dot = f"{value:.{digits_for(value, decimals)}f}"
    lengths = [f"{angles.length[word]:.{decimals}f}" for word in (first, second)]
    lines = [rf"a \cdot b = {total(products)} = {dot}"]
    for letter, vector, length in zip("ab", (a, b), lengths, strict=True):
        squares = total([f"{cell(v)}^2" for v in vector if v or not many])
        lines.append(rf"|{letter}| = \sqrt{{{squares}}} = {length}")
    return [
        *lines,
        rf"\cos {angles.degrees.loc[first, second]:.1f}^\circ = \frac{{a \cdot b}}{{|a|\,|b|}} = "
        rf"\frac{{{dot}}}{{{lengths[0]} \times {lengths[1]}}} = "
        rf"\mathbf{{{angles.cosine.loc[first, second]:.3f}}}",
    ]
