"""Models: the active one in detail, with rename, delete and export, and a list of them all."""

import pandas as pd
import streamlit as st

from pages.ui import output, state, widgets
from pages.ui.text import counted, md
from pages.views.models import files
from semantics.measures import dense
from semantics.models.methods import METHODS
from semantics.plots import basic
from semantics.space import Space
from semantics.web import snippets

_CORNER = 20  # rows and columns of the matrix that are shown


def summary(space: Space) -> str:
    rows, columns = space.vectors.shape
    kind = (
        f"sparse, {space.vectors.nnz / rows / columns:.1%} filled" if space.is_sparse else "dense"
    )
    seconds = space.recipe.get("seconds")
    built = f", built in {seconds:,.1f} s" if isinstance(seconds, float) else ""
    return f"{counted(rows, 'word')} × {counted(columns, 'dimension')}, {kind}{built}."


def explore_links() -> None:
    with widgets.row():
        for page in ("neighbors", "map", "analogies", "evaluate"):
            st.page_link(f"pages/{page}.py")


def show() -> None:
    entries = state.workspace().models()
    active = next(entry for entry in entries if entry.key == state.model_key())
    head = st.container()
    if not active.shared:  # before it is opened, so that a damaged model can be deleted
        with widgets.row():
            widgets.rename_and_delete(active.key, active.name, "Its corpus stays.")
    space = state.space()
    head.markdown(f"**{md(space.name)}**: {summary(space)} Switch models at the top of any page.")
    for note in [*space.recipe.get("notes", []), *filter(None, [space.recipe.get("credit")])]:
        head.caption(md(note))
    st.subheader("Download", anchor=False)
    files.export_panel(space)
    st.subheader("The matrix", anchor=False)
    _matrix(space)
    if len(losses := space.recipe.get("losses", [])) > 1:
        with st.expander("Loss during training"):
            output.chart(basic.loss_curve(losses), "The loss as training went on")
    if settings := space.recipe.get("settings"):
        with st.expander("Settings used"):
            st.text(", ".join(f"{name} = {value}" for name, value in settings.items()))

    st.subheader("All models", anchor=False)
    rows = [
        {
            "name": entry.name,
            "method": METHODS[m].label if (m := entry.about.get("method")) in METHODS else m,
            "words": entry.about.get("words"),
            "dimensions": entry.about.get("dimensions"),
            "kept for": "everyone" if entry.shared else "you",
        }
        for entry in entries
    ]
    output.table(pd.DataFrame(rows))


def _matrix(space: Space) -> None:
    corner = dense(space.vectors[:_CORNER])[:, :_CORNER]
    columns = (space.contexts or list(map(str, range(1, _CORNER + 1))))[: corner.shape[1]]
    figure = basic.heatmap(corner, space.words[:_CORNER], columns, digits=".2~f")
    output.chart(figure, "The first rows and columns of the matrix")
    whole = corner.shape == space.vectors.shape
    st.caption(f"{'The whole' if whole else 'A corner of the'} matrix: a row is a word's vector.")
    output.share(
        "matrix", None, figure, snippets.script(snippets.build_space(space), "space.vectors")
    )
