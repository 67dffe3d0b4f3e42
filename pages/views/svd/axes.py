"""SVD: what lies at the ends of each dimension, and the rotation behind it all."""

import streamlit as st

from pages.ui import controls, output, selection, state, widgets
from pages.views.learn import inputs, tables
from pages.views.learn.board import board
from pages.views.learn.figures import charts
from pages.views.learn.figures.counts import dimension_ends
from pages.views.learn.figures.plane import rotation_frames
from pages.views.svd.factors import decomposed
from semantics.lessons.worked import cloud, ends, explain_pca, frequent_vectors
from server import snippets

_AT_ONCE = 4  # dimensions


def dimensions() -> None:
    row = widgets.row()
    with row:
        source = controls.choice(
            "Dimensions of", ("A table", "The active model"), "of", clears=["dimension"]
        )
    if source == "A table":
        example, d, code = decomposed(row)
        vectors, code = d.vectors(len(d.s)), f"{code}.vectors({len(d.s)})"
        totals = example.counts.sum(axis=1)
        r = abs(totals.corr(vectors["1"])) if min(totals.std(), vectors["1"].std()) > 1e-9 else 0
        about = f"Here the first follows the words’ total counts (r = {r:.2f})." if r > 0.8 else ""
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
            first = inputs.slider("From dimension", "dimension", 1, last, 1)
    st.markdown(
        "A dimension has no name, but the words at its two ends hint at what it measures. Which "
        f"end is positive is arbitrary. {about}"
    )
    shown = vectors.iloc[:, first - 1 : first - 1 + _AT_ONCE]
    board("ends", "The highest and lowest words on each dimension", dimension_ends(shown))
    extremes = [word for name in shown for end in ends(shown[name], 6) for word in end.index]
    output.share(
        "dimensions",
        vectors,
        lambda: charts.table_figure(shown.loc[list(dict.fromkeys(extremes))]),
        code,
        title=f"Words at the ends of dimensions {first} to {shown.columns[-1]}",
    )


def rotation() -> None:
    row = widgets.row()
    with row:
        source = controls.choice("Points", ("A random cloud", "Words of a table"), "points")
        if source == "A random cloud":
            points = cloud(inputs.slider("Correlation", "r", -0.95, 0.95, 0.85, 0.05))
        else:
            name = tables.picker("Four plays")
    if source != "A random cloud":
        counts = tables.load(name).counts
        with row:
            x, y = inputs.plane(counts.columns, *counts.columns[-2:])
        points = counts[[x, y]]
    st.markdown(
        "PCA is the SVD of points less their mean. It turns the axes so that the first follows the "
        "longest stretch of the cloud. Dropping the last then loses as little as possible."
    )
    r = explain_pca(points)
    board("rotation", "A cloud of points turning", *rotation_frames(r), milliseconds=300)
    call = snippets.call(explain_pca, snippets.Name("points"))
    code = inputs.on_table(points, f"{call}.turned()", "points")
    title = "Points on their principal axes"
    output.share("rotated", r.turned(), lambda: charts.points_figure(r.turned()), code, title=title)
