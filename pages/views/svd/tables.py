"""SVD: the factors of a table, and the likeness that appears when dimensions are dropped."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.ui import output, widgets
from pages.ui.text import counted, md
from pages.views.learn import inputs, tables
from pages.views.learn.board import board
from semantics.lessons.reduction import Decomposition, explain_svd
from semantics.lessons.tables import Example
from semantics.plots import basic
from semantics.plots.lessons import charts
from semantics.plots.lessons.counts import factors, reconstruction
from semantics.plots.lessons.markup import box, matrix, number, panel
from semantics.plots.lessons.plane import word_vectors
from semantics.web import snippets

WEIGHTINGS = {
    "Raw counts": "counts",
    "PPMI": "ppmi",
    "tf-idf": "tfidf",
    "Log-entropy": "log-entropy",
    "t-test": "ttest",
}


def decomposed(controls: DeltaGenerator) -> tuple[Example, Decomposition, str]:
    """The chosen table, its SVD, and a script whose last line gives that SVD."""
    with controls:
        name = tables.picker("Nine titles")
        weighting = WEIGHTINGS[inputs.pick("Weighting", WEIGHTINGS, "", "weighting")]
    example = tables.load(name)
    call = snippets.call(explain_svd, snippets.Name("counts"), weighting)
    d = explain_svd(example.counts, weighting)
    return example, d, inputs.on_table(example.counts, call)


def product() -> None:
    controls = widgets.row()
    example, d, code = decomposed(controls)
    with controls:
        rank = _rank(d)
        shown = widgets.choice("Show", ("Factors", "Reconstruction", "Word vectors"), "show")
    kept = (
        f"Rank {rank} of {len(d.s)} keeps **{d.kept(rank):.0%}** of the summed squares, with an "
        f"error of **{d.error(rank):.2f}**."
    )
    if shown == "Factors":
        st.markdown(
            f"{md(example.about)} SVD splits the table into hidden dimensions, strongest first. "
            f"{kept}{' The thin strips are the dropped dimensions.' * (rank < len(d.s))}"
        )
        board("factors", "X as the product of W, S and C", factors(d, rank))
    elif shown == "Reconstruction":
        st.markdown(
            f"Multiply the kept parts out again, and zeros fill in where a word would have fitted. "
            f"{kept} No table of this rank comes closer."
        )
        board("factors", "The rebuilt table and its error", reconstruction(d, rank))
    else:
        st.markdown(f"The rows of W S are the words’ new, short vectors. {kept}")
        board("factors", "The word vectors", word_vectors(d, rank))
    field = "rebuilt" if shown == "Reconstruction" else "vectors"
    table = getattr(d, field)(rank)
    output.share(field, table, lambda: charts.table_figure(table), f"{code}.{field}({rank})")


def likeness() -> None:
    controls = widgets.row()
    example, d, code = decomposed(controls)
    with controls:
        rank = _rank(d)
        first = inputs.pick("Word", d.x.index, example.pair[0], "first")
        second = inputs.pick("Other word", d.x.index, example.pair[1], "second")
    before, after = (d.correlations(k) for k in (len(d.s), rank))
    shared = int((example.counts.loc[[first, second]] > 0).all().sum())
    meet = f"meet in {counted(shared, 'column')}" if shared else "never occur together"
    st.markdown(
        f"**{md(first)}** and **{md(second)}** {meet}, and their rows "
        f"correlate at **{number(before.loc[first, second], 3)}**. At rank {rank} "
        f"that is **{number(after.loc[first, second], 3)}**. With few dimensions to share, "
        "words that meet the same other words end up alike."
    )
    pair = list(dict.fromkeys([first, second]))
    largest = float(d.x.loc[pair].abs().to_numpy().max())
    row, column = map(d.x.index.get_loc, (first, second))
    at = {(row, column), (column, row)}

    def on_pick(row: int, column: int) -> None:
        st.session_state.update(first=d.x.index[row], second=d.x.index[column])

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
    board("likeness", alt, box("row product spaced", *panels), on_pick=on_pick)

    def figure() -> object:
        ranks = range(1, len(d.s) + 1)
        values = [d.correlations(k).loc[first, second] for k in ranks]
        return basic.lines(ranks, {"r": values}, "Rank", f"Correlation of {first} and {second}")

    output.share("correlations", after, figure, f"{code}.correlations({rank})")


def _rank(d: Decomposition) -> int:
    most, about = len(d.s), "How many dimensions to keep."
    rank = inputs.slider("Rank", "rank", 1, max(most, 2), 2, help=about, disabled=most == 1)
    return min(rank, most)
