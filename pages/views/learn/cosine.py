"""Cosine: two words as arrows, and every pair of a table."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui import controls, widgets
from pages.ui.result import Result
from pages.ui.text import listed, md
from pages.views.learn import lesson, plane, tables
from pages.views.learn.board import (
    Board,
    box,
    digits_for,
    matrix,
    number,
    panel,
)
from semantics.errors import InputError
from semantics.lessons.worked import (
    Angles,
    best_plane,
    cosine_decimals,
    explain_cosine,
    more_frequent,
    weighted,
)

_METHOD = "The cosine is the dot product of two vectors, divided by both their lengths."


def arrows() -> Result:
    with (row := widgets.row()):
        name, weighting = tables.picker("Three words"), _weighting()
    counts, _, _, pair = tables.load(name, signed=True)
    table = _weighted(counts, weighting)
    with row:
        first, second = _two(table, pair, "word")
        with st.popover("Contexts"):
            x, y = lesson.plane(table.columns, *best_plane(table.abs(), first, second))
        about = "Make the first word this many times as frequent."
        times = lesson.slider("Frequency ×", "times", 0.25, 5.0, 1.0, 0.25, help=about, width=120)
    whole = _weighted(more_frequent(counts, first, times), weighting)
    plain, vectors = table[[x, y]], whole[[x, y]]
    for word in (first, second):
        if not (plain.loc[word].any() and vectors.loc[word].any()):
            raise InputError(
                f"“{word}” has 0 for both “{x}” and “{y}” ({tables.WEIGHTINGS[weighting]}), so it "
                "has no arrow and makes no angle. Choose another word, weighting or context."
            )
    before, now = explain_cosine(plain), explain_cosine(vectors)

    def numbers() -> None:
        with st.container(horizontal=True):
            for label, field, digits in (
                ("Dot product", "dot", _decimals(vectors, first, second)[1]),
                ("Distance", "distance", 2),
                ("Cosine", "cosine", 3),
            ):
                old, new = (getattr(a, field).loc[first, second] for a in (before, now))
                change = "no change" if abs(new - old) < 1e-9 else f"was {number(old, digits)}"
                st.metric(
                    label, number(new, digits), delta_description=None if times == 1 else change
                )
        _arithmetic(vectors, now, first, second)

    finding = _finding(now, first, second)
    if table.shape[1] > 2:
        cosine = number(explain_cosine(whole).cosine.loc[first, second], 3)
        in_all = f"With all {table.shape[1]} dimensions"
        if name == tables.TYPED:  # whoever types vectors wants the cosine of the whole of them
            finding = f"{in_all}, the cosine is **{cosine}**. In just the two drawn, {finding}"
        else:
            finding += f" That uses only these two contexts. {in_all} it is **{cosine}**."
    angle = now.degrees.loc[first, second]
    drawing = plane.arrows(vectors, (first, second), angle, plain.loc[first].to_numpy())
    return Result(
        title=f"{tables.WEIGHTINGS[weighting]} with {x} and {y}, as arrows",
        finding=finding,
        pictures=[Board("Words as arrows", [drawing])],
        caveats=[
            "Each axis is one context, and each word’s two numbers give the tip of its arrow. "
            "Words that are used alike point the same way, however long their arrows are."
        ],
        table=now.cosine,
        method=_METHOD,
        code=f"{lesson.on_table(vectors, explain_cosine)}.cosine",
        beside=numbers,
    )


def all_pairs() -> Result:
    with (row := widgets.row()):
        name, weighting = tables.picker("Four plays"), _weighting()
        compared = controls.choice("Compare", ("Rows", "Columns"), "compare", clears=tables.PICKS)
    counts, about, _, pair = tables.load(name, signed=True)
    table, by_rows = _weighted(counts, weighting), compared == "Rows"
    table = table if by_rows else table.T
    vectors = table[table.any(axis=1)]
    if empty := table.index.difference(vectors.index).tolist():
        st.info(f"These are left out, because a vector of zeros has no direction: {listed(empty)}.")
    if len(vectors) < 2:
        raise InputError("That leaves nothing to compare. Change the weighting or the counts.")
    with row:
        pair = pair if by_rows else (vectors.index[-2], vectors.index[-1])
        first, second = _two(vectors, pair, "word" if by_rows else "column")
    a = explain_cosine(vectors)
    cell = vectors.index.get_loc(first), vectors.index.get_loc(second)
    heat = matrix(vectors, margins=("length", a.length, None))
    cosines = matrix(a.cosine, digits=3 if len(vectors) < 7 else 2, marked={cell}, pick=True)
    kind = tables.WEIGHTINGS[weighting]
    html = box("row", panel(f"Vectors <i>{kind}</i>", heat), panel("Cosines", cosines))
    picks = {"first": vectors.index, "second": vectors.index}
    return Result(
        title=f"Cosines of the {compared.lower()} of {name} ({kind})",
        finding=_finding(a, first, second),
        pictures=[Board("The vectors, and the cosine of every pair", [html], picks=picks)],
        caveats=[
            f"{md(about)} In any number of dimensions, 1 is the same direction, 0 is a right "
            "angle and −1 is the opposite direction. Click a cosine to see how it is calculated."
        ],
        table=a.cosine,
        method=_METHOD,
        code=f"{lesson.on_table(vectors, explain_cosine)}.cosine",
        below=partial(_arithmetic, vectors, a, first, second),
    )


def _finding(a: Angles, first: str, second: str) -> str:
    return (
        f"**{md(first)}** and **{md(second)}** are {a.degrees.loc[first, second]:.1f}° apart, "
        f"so their cosine is **{number(a.cosine.loc[first, second], 3)}**."
    )


def _weighted(table: pd.DataFrame, weighting: str) -> pd.DataFrame:
    if weighting == "counts":
        return table
    if (table < 0).any(axis=None):
        raise InputError(
            "Only counts can be weighted, and this table has negative numbers. Set Weighting to "
            "Raw counts."
        )
    return weighted(table, weighting)


def _weighting() -> str:
    options = {name: tables.WEIGHTINGS[name] for name in ("counts", "ppmi", "tfidf")}
    about = (
        "Models weight the counts first, so that the most frequent contexts do not dominate the "
        "cosine."
    )
    return controls.select("Weighting", options, "weighting", help=about, width=140)


def _two(vectors: pd.DataFrame, pair: tuple[str, str], noun: str) -> tuple[str, str]:
    first, second = pair if {*pair} <= {*vectors.index} else vectors.index[:2]
    return (
        lesson.pick(noun.title(), vectors.index, first, "first"),
        lesson.pick(f"Other {noun}", vectors.index, second, "second"),
    )


def _decimals(vectors: pd.DataFrame, first: str, second: str) -> tuple[int, int]:
    return cosine_decimals(*vectors.loc[[first, second]].to_numpy(float))


def _arithmetic(vectors: pd.DataFrame, angles: Angles, first: str, second: str) -> None:
    of_cells, decimals = _decimals(vectors, first, second)
    a, b = (vectors.loc[word].round(of_cells) for word in (first, second))

    def cell(value: float) -> str:
        text = np.format_float_positional(value + 0, trim="-")
        return f"({text})" if value < 0 else text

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
    lines.append(
        rf"\cos {angles.degrees.loc[first, second]:.1f}^\circ = \frac{{a \cdot b}}{{|a|\,|b|}} = "
        rf"\frac{{{dot}}}{{{lengths[0]} \times {lengths[1]}}} = "
        rf"\mathbf{{{angles.cosine.loc[first, second]:.3f}}}"
    )
    st.markdown(f"With **a** = {md(first)} and **b** = {md(second)}:")
    lesson.formulas(lines)
