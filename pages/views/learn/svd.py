"""SVD: the factors of a table, what dropping dimensions reveals, and PCA."""

import numpy as np
import pandas as pd
from streamlit.delta_generator import DeltaGenerator

from pages.ui import controls, output, selection, state, widgets
from pages.ui.result import Result
from pages.ui.text import counted, md
from pages.views.learn import lesson, plane, tables
from pages.views.learn.board import Board, bars, box, matrix, number, panel, percent
from semantics.lessons.tables import Example
from semantics.lessons.worked import (
    Decomposition,
    cloud,
    ends,
    explain_pca,
    explain_svd,
    frequent_vectors,
)
from server import snippets

_AT_ONCE = 4  # dimensions whose ends are shown
_METHOD = "The table is factored by singular value decomposition (SVD)."


def product() -> Result:
    example, d, code = _decomposed(row := widgets.row())
    with row:
        rank = _rank(d)
        shown = controls.choice("Show", ("Factors", "Reconstruction", "Word vectors"), "show")
    field, note = "vectors", ""
    if shown == "Factors":
        said = "SVD splits the table into hidden dimensions, strongest first."
        note = "The thin strips are the dropped dimensions." if rank < len(d.s) else ""
        board = Board("X as the product of W, S and C", [_factors(d, rank)])
    elif shown == "Reconstruction":
        filled = int(((d.x == 0) & (d.rebuilt(rank) >= 0.005)).to_numpy().sum())
        zeros = f", and {counted(filled, 'zero')} will fill in" if filled else ""
        said = f"Multiplying the three parts gives an approximate copy of the table{zeros}."
        field, note = (
            "rebuilt",
            "No other way of using this many dimensions comes closer to the table.",
        )
        board = Board("The rebuilt table and its error", [_reconstruction(d, rank)])
    else:
        said = "The rows of W S are the words’ new, short vectors."
        board = Board("The word vectors", [plane.word_vectors(d, rank)])
    error = d.error(rank)
    return Result(
        title=f"SVD at rank {rank}: {shown.lower()}",
        finding=f"{said} Rank {rank} of {len(d.s)} keeps **{percent(d.kept(rank))}** of the table "
        "(as a sum of squares), with an error of "
        f"**{number(error, 6 if 1e-6 < error < 0.005 else 2)}**.",
        pictures=[board],
        caveats=[md(example.about), note],
        table=getattr(d, field)(rank),
        method=_METHOD,
        code=f"{code}.{field}({rank})",
    )


def likeness() -> Result:
    example, d, code = _decomposed(row := widgets.row())
    with row:
        rank = _rank(d)
        first = lesson.pick("Word", d.x.index, example.pair[0], "first")
        second = lesson.pick("Other word", d.x.index, example.pair[1], "second")
    before, after = (d.correlations(k) for k in (len(d.s), rank))
    shared = int((example.counts.loc[[first, second]] > 0).all().sum())
    meet = f"meet in {counted(shared, 'column')}" if shared else "never occur together"
    change = _change(before.loc[first, second], after.loc[first, second], rank)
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
    return Result(
        title=f"Correlations of words at rank {rank}",
        finding=f"**{md(first)}** and **{md(second)}** {meet}. {change}",
        pictures=[Board(alt, [box("row product spaced", *panels)], picks=picks)],
        table=after,
        method=f"{_METHOD} Rows are compared by Pearson's correlation.",
        code=f"{code}.correlations({rank})",
    )


def dimensions() -> Result:
    with (row := widgets.row()):
        sources = "A table", "The active model"
        source = controls.choice("Dimensions of", sources, "of", clears=["dimension"])
    if source == "A table":
        example, d, code = _decomposed(row)
        vectors, code = d.vectors(len(d.s)), f"{code}.vectors({len(d.s)})"
        totals = example.counts.sum(axis=1)
        r = abs(totals.corr(vectors["1"])) if min(totals.std(), vectors["1"].std()) > 1e-9 else 0
        about = (
            f"Here the first dimension mostly reflects how frequent a word is (r = {r:.2f})."
            if r > 0.8
            else ""
        )
    else:
        space = selection.model()
        if space.is_sparse:
            output.offer_model("This model is sparse, so it has no hidden dimensions to read.")
        vectors = state.cached(frequent_vectors, space)
        code = snippets.on_space(space, frequent_vectors, space)
        about = f"Only the {len(vectors):,} most frequent words are ranked."
        if "singular_values" not in space.extras:
            about += (
                " It was not made by SVD, so its dimensions are in no order and may mean little."
            )
    first = 1
    if (last := vectors.shape[1] - _AT_ONCE + 1) > 1:
        with row:
            first = lesson.slider("From dimension", "dimension", 1, last, 1)
    shown = vectors.iloc[:, first - 1 : first - 1 + _AT_ONCE]
    panels, extremes = [], []
    for name, values in shown.items():
        high, low = ends(values, 6)
        both = pd.concat([high, low])
        panels.append(
            panel(f"Dimension {name}", bars(both.index, both, both.abs().max(), split=len(high)))
        )
        extremes += both.index.tolist()
    leading = shown.iloc[:, 0]
    return Result(
        title=f"Words at the ends of dimensions {first} to {shown.columns[-1]}",
        finding="A dimension has no name, but the words at its ends hint at what it measures. "
        f"Dimension {first} runs from **{md(leading.idxmax())}** to **{md(leading.idxmin())}**.",
        pictures=[
            Board("The words at each dimension's ends", [box("row product spaced", *panels)])
        ],
        caveats=["It makes no difference which end is the positive one.", about],
        table=vectors,
        summary=shown.loc[list(dict.fromkeys(extremes))],
        method="Words are ranked by their value on each dimension.",
        code=code,
    )


def rotation() -> Result:
    with (row := widgets.row()):
        source = controls.choice("Points", ("A random cloud", "Words of a table"), "points")
        if source == "A random cloud":
            points = cloud(lesson.slider("Correlation", "r", -0.95, 0.95, 0.85, 0.05))
        else:
            name = tables.picker("Four plays")
    if source != "A random cloud":
        counts = tables.load(name).counts
        with row:
            x, y = lesson.plane(counts.columns, *counts.columns[-2:])
        points = counts[[x, y]]
    r = explain_pca(points)
    return Result(
        title="Points on their principal axes",
        finding="PCA turns the axes so that the first points along the widest spread of the "
        f"points. Here that axis keeps **{percent(r.variances[0] / r.variances.sum())}** "
        "of the variance.",
        pictures=[Board("A cloud of points turning", plane.rotation_frames(r), milliseconds=300)],
        caveats=["PCA is the SVD of the points after their mean is subtracted."],
        table=r.turned(),
        method="The points are centered and rotated by principal component analysis (PCA).",
        code=f"{lesson.on_table(points, explain_pca)}.turned()",
    )


def _decomposed(row: DeltaGenerator) -> tuple[Example, Decomposition, str]:
    """The chosen table, its SVD, and a script whose last line gives that SVD."""
    with row:
        name = tables.picker("Nine titles")
        weighting = controls.select("Weighting", tables.WEIGHTINGS, "weighting", width=140)
    example = tables.load(name)
    code = lesson.on_table(example.counts, explain_svd, weighting)
    return example, explain_svd(example.counts, weighting), code


def _change(before: float, after: float, rank: int) -> str:
    if np.isnan(before + after):
        return "One of their rows has the same value in every cell, so it has no correlation."
    if rank == 1:
        meaning = "With one dimension, every row is a multiple of every other."
    elif abs(after - before) < 0.1:
        meaning = "So dropping dimensions changes little for these two."
    elif after > max(before, 0.5):
        meaning = "With fewer dimensions, they have become more alike."
    else:
        meaning = "This rank shows no hidden likeness between them."
    return (
        f"Their rows correlate at **{number(before, 3)}**, and at rank {rank} at "
        f"**{number(after, 3)}**. {meaning}"
    )


def _rank(d: Decomposition) -> int:
    most, about = len(d.s), "How many dimensions to keep."
    return lesson.slider("Rank", "rank", 1, most, 2, help=about) if most > 1 else 1


def _factors(d: Decomposition, rank: int) -> str:
    """X = W S C, with the dimensions past `rank` shrunk and faded."""
    s = pd.DataFrame(np.diag(d.s), d.s.index, d.s.index)
    w = matrix(d.w, faded=lambda _, c: c >= rank, repeats=True)
    return box(
        "row product",
        panel("X <i>words × contexts</i>", matrix(d.x)),
        box("sign", "=" if rank == len(d.s) else "≈"),
        panel("W <i>words</i>", w),
        box("sign", "×"),
        panel("S <i>strengths</i>", matrix(s, faded=lambda *at: max(at) >= rank, repeats=True)),
        box("sign", "×"),
        panel("C <i>contexts</i>", matrix(d.c, faded=lambda r, _: r >= rank, repeats=True)),
    )


def _reconstruction(d: Decomposition, rank: int) -> str:
    rebuilt, largest = d.rebuilt(rank), float(np.abs(d.x.to_numpy()).max())
    error = matrix((d.x - rebuilt).round(9), largest=largest, repeats=True)
    return box(
        "row product spaced",
        panel(f"Rebuilt <i>at rank {rank}</i>", matrix(rebuilt, largest=largest)),
        panel("Error <i>X − rebuilt</i>", error),
        panel("Singular values", bars(d.s.index, d.s, d.s.iloc[0], lit=rank)),
    )
