"""SVD: the factors of a table, and the likeness that appears when dimensions are dropped."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.ui import controls, output, widgets
from pages.ui.text import counted, md
from pages.views.learn import inputs, tables
from pages.views.learn.board import board
from pages.views.learn.figures import charts
from pages.views.learn.figures.counts import factors, reconstruction
from pages.views.learn.figures.markup import box, matrix, number, panel, percent
from pages.views.learn.figures.plane import word_vectors
from semantics.lessons.tables import Example
from semantics.lessons.worked import Decomposition, explain_svd
from server import snippets


def decomposed(row: DeltaGenerator) -> tuple[Example, Decomposition, str]:
    """The chosen table, its SVD, and a script whose last line gives that SVD."""
    with row:
        name = tables.picker("Nine titles")
        weighting = controls.select("Weighting", tables.WEIGHTINGS, "weighting", width=140)
    example = tables.load(name)
    call = snippets.call(explain_svd, snippets.Name("counts"), weighting)
    d = explain_svd(example.counts, weighting)
    return example, d, inputs.on_table(example.counts, call)


def product() -> None:
    row = widgets.row()
    example, d, code = decomposed(row)
    with row:
        rank = _rank(d)
        shown = controls.choice("Show", ("Factors", "Reconstruction", "Word vectors"), "show")
    error = d.error(rank)
    kept = (
        f"Rank {rank} of {len(d.s)} keeps **{percent(d.kept(rank))}** of the summed squares, with "
        f"an error of **{number(error, 6 if 1e-6 < error < 0.005 else 2)}**."
    )
    if shown == "Factors":
        st.markdown(
            f"{md(example.about)} SVD splits the table into hidden dimensions, strongest first. "
            f"{kept}{' The thin strips are the dropped dimensions.' * (rank < len(d.s))}"
        )
        board("factors", "X as the product of W, S and C", factors(d, rank))
    elif shown == "Reconstruction":
        filled = int(((d.x == 0) & (d.rebuilt(rank) >= 0.005)).to_numpy().sum())
        zeros = f", and {counted(filled, 'zero')} will fill in" if filled else ""
        st.markdown(
            f"Multiply the kept parts out again{zeros}. {kept} No table of this rank comes closer."
        )
        board("factors", "The rebuilt table and its error", reconstruction(d, rank))
    else:
        st.markdown(f"The rows of W S are the words’ new, short vectors. {kept}")
        board("factors", "The word vectors", word_vectors(d, rank))
    field = "rebuilt" if shown == "Reconstruction" else "vectors"
    table = getattr(d, field)(rank)
    code, title = f"{code}.{field}({rank})", f"SVD at rank {rank}: {shown.lower()}"
    output.share(field, table, lambda: charts.table_figure(table), code, title=title)


def likeness() -> None:
    row = widgets.row()
    example, d, code = decomposed(row)
    with row:
        rank = _rank(d)
        first = inputs.pick("Word", d.x.index, example.pair[0], "first")
        second = inputs.pick("Other word", d.x.index, example.pair[1], "second")
    before, after = (d.correlations(k) for k in (len(d.s), rank))
    shared = int((example.counts.loc[[first, second]] > 0).all().sum())
    meet = f"meet in {counted(shared, 'column')}" if shared else "never occur together"
    change = _change(before.loc[first, second], after.loc[first, second], rank)
    st.markdown(f"**{md(first)}** and **{md(second)}** {meet}. {change}")
    pair = list(dict.fromkeys([first, second]))
    largest = float(d.x.loc[pair].abs().to_numpy().max())
    i, j = map(d.x.index.get_loc, (first, second))
    at = {(i, j), (j, i)}
    panels = (
        panel(
            title,
            matrix(rows.loc[pair], largest=largest),
            box("title", "Correlations <i>click one</i>"),
            matrix(correlations, digits=1, marked=at, pick=True),
            style="stack",
        )
        for title, rows, correlations in (
            ("The two rows", d.x, before),
            (f"Rebuilt <i>at rank {rank}</i>", d.rebuilt(rank), after),
        )
    )
    alt = "Two words' rows and all correlations, before and after dropping dimensions"
    picks = {"first": d.x.index, "second": d.x.index}
    board("likeness", alt, box("row product spaced", *panels), picks=picks)
    code, title = f"{code}.correlations({rank})", f"Correlations of words at rank {rank}"
    output.share("correlations", after, lambda: charts.table_figure(after), code, title=title)


def _change(before: float, after: float, rank: int) -> str:
    if np.isnan(before + after):
        return "One of their rows has the same value in every cell, so it has no correlation."
    if rank == 1:
        meaning = "With one dimension, every row is a multiple of every other."
    elif abs(after - before) < 0.1:
        meaning = "So dropping dimensions changes little for these two."
    elif after > max(before, 0.5):
        meaning = "With few dimensions to share, they have become more alike."
    else:
        meaning = "This rank shows no hidden likeness between them."
    return (
        f"Their rows correlate at **{number(before, 3)}**, and at rank {rank} at "
        f"**{number(after, 3)}**. {meaning}"
    )


def _rank(d: Decomposition) -> int:
    most, about = len(d.s), "How many dimensions to keep."
    return inputs.slider("Rank", "rank", 1, most, 2, help=about) if most > 1 else 1
