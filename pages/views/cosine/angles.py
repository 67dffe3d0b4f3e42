"""Cosine: two words as arrows, and every pair of a table."""

import pandas as pd
import streamlit as st

from pages.ui import output, widgets
from pages.ui.text import md
from pages.views.learn import inputs, tables
from pages.views.learn.board import board
from semantics.errors import InputError
from semantics.lessons.angles import Angles, best_plane, explain_cosine, more_frequent
from semantics.plots.lessons import charts, plane
from semantics.plots.lessons.markup import box, digits_for, matrix, number, panel
from semantics.web import snippets


def arrows() -> None:
    controls = widgets.row()
    with controls:
        name = tables.picker("Three words")
    counts, _, _, pair = tables.load(name)
    with controls:
        first, second = _two(counts, pair, "word")
        x, y = best_plane(counts, first, second)
        x = inputs.pick("Across", counts.columns, x, "x")
        y = inputs.pick("Up", counts.columns.drop(x), y, "y")
    plain = counts[[x, y]]
    for word in (first, second):
        if not plain.loc[word].any():
            raise InputError(
                f"“{word}” never occurs with “{x}” or “{y}”, so it has no arrow here and makes no "
                "angle. Choose another word, or other contexts."
            )
    picture, side = st.columns([6, 5], gap="medium")
    with side:
        st.markdown(
            "Two contexts make a plane, and each word’s counts an arrow. Words that are used alike "
            "point the same way, however long their arrows are."
        )
        label = f"Make **{md(first)}** this many times as frequent"
        times = inputs.slider(label, "times", 0.25, 5.0, 1.0, 0.25, width="stretch")
        vectors = more_frequent(plain, first, times)
        before, now = explain_cosine(plain), explain_cosine(vectors)
        with st.container(horizontal=True):
            for label, field, digits in (
                ("Dot product", "dot", 2),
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
    output.share("cosines", now.cosine, lambda: charts.points_figure(vectors, arrows=True), code)


def all_pairs() -> None:
    controls = widgets.row()
    with controls:
        name = tables.picker("Four plays")
        by_rows = widgets.choice("Compare", ("Rows", "Columns"), "compare") == "Rows"
    counts, about, _, pair = tables.load(name)
    vectors = counts if by_rows else counts.T[counts.any()]
    if len(vectors) < 2:
        raise InputError("Only one column has any counts. Compare rows, or fill in another.")
    with controls:
        pair = pair if by_rows else (vectors.index[-2], vectors.index[-1])
        first, second = _two(vectors, pair, "word" if by_rows else "column")
    a = explain_cosine(vectors)
    st.markdown(
        f"{md(about)} The same formula works in any number of dimensions: 1 is the same direction, "
        "and 0 is nothing in common. **Click a cosine** for its arithmetic."
    )

    def on_pick(row: int, column: int) -> None:
        st.session_state.update(first=vectors.index[row], second=vectors.index[column])

    row, column = map(vectors.index.get_loc, (first, second))
    heat = matrix(vectors, margins=("length", a.length, None))
    cosines = matrix(
        a.cosine, digits=3 if len(vectors) < 7 else 2, marked={(row, column)}, pick=True
    )
    html = box("row", panel("Vectors", heat), panel("Cosines", cosines))
    board("pairs", "The vectors, and the cosine of every pair", html, on_pick=on_pick)
    st.markdown(f"With **a** = {md(first)} and **b** = {md(second)}:")
    inputs.formulas(_arithmetic(vectors, a, first, second))
    code = inputs.on_table(vectors, _call())
    output.share("cosines", a.cosine, lambda: charts.table_figure(a.cosine), code)


def _two(vectors: pd.DataFrame, pair: tuple[str, str], noun: str) -> tuple[str, str]:
    return (
        inputs.pick(noun.title(), vectors.index, pair[0], "first"),
        inputs.pick(f"Other {noun}", vectors.index, pair[1], "second"),
    )


def _call() -> str:
    return f"{snippets.call(explain_cosine, snippets.Name('counts'))}.cosine"


def _arithmetic(vectors: pd.DataFrame, angles: Angles, first: str, second: str) -> list[str]:
    a, b = vectors.loc[first], vectors.loc[second]

    def total(terms: list[str]) -> str:
        return " + ".join(terms if len(terms) <= 5 else [*terms[:4], r"\dots"]) or "0"

    many = len(a) > 5  # then zeros are left out
    products = [
        rf"{u:.12g} \times {v:.12g}" for u, v in zip(a, b, strict=True) if u * v or not many
    ]
    dot = angles.dot.loc[first, second]
    lines = [rf"a \cdot b = {total(products)} = {dot:.{digits_for(dot)}f}"]
    for letter, word in (("a", first), ("b", second)):
        squares = total([f"{v:.12g}^2" for v in vectors.loc[word] if v or not many])
        lines.append(rf"|{letter}| = \sqrt{{{squares}}} = {angles.length[word]:.2f}")
    return [
        *lines,
        rf"\cos {angles.degrees.loc[first, second]:.1f}^\circ = \frac{{a \cdot b}}{{|a|\,|b|}} = "
        rf"\frac{{{dot:.{digits_for(dot)}f}}}{{{angles.length[first]:.2f} \times "
        rf"{angles.length[second]:.2f}}} = \mathbf{{{angles.cosine.loc[first, second]:.3f}}}",
    ]
