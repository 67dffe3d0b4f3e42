"""Models: a list to choose from, and the active one in detail, with rename, delete and export."""

import streamlit as st

from pages.figures import basic
from pages.ui import address, output, selection, state, widgets
from pages.ui.text import counted, md
from pages.views.models import files
from pages.views.models.common import describe
from semantics.core.similarity import dense
from semantics.space import Space
from server import snippets

_CORNER = 20  # rows and columns of the matrix that are shown


def show() -> None:
    space, entries = selection.model(), state.workspace().models()
    with st.grid(min_column_width=280, gap="xsmall"):
        for entry in entries:
            size = f"{counted(entry.about['words'], 'word')} × {entry.about['dimensions']:,}"
            st.button(
                f"**{md(entry.name)}**  \n{size} · {'for everyone' if entry.shared else 'yours'}",
                f"use-{entry.key}",
                type="primary" if entry.key == space.key else "secondary",
                on_click=address.change,
                kwargs={"model": entry.key},
                width="stretch",
            )
    with st.container(border=True):
        describe(space)
        if any(entry.key == space.key and not entry.shared for entry in entries):
            with widgets.row():
                widgets.rename_and_delete(space.key, space.name, "Its corpus stays.")
        if settings := space.recipe.get("settings"):
            with st.expander("Settings used"):
                st.text(", ".join(f"{name} = {value}" for name, value in settings.items()))
        if len(losses := space.recipe.get("losses", [])) > 1:
            with st.expander("Loss during training"):
                output.chart(basic.loss_curve(losses), "The loss as training went on")
    st.subheader("Download", anchor=False)
    files.export_panel(space)
    st.subheader("The matrix", anchor=False)
    _matrix(space)


def _matrix(space: Space) -> None:
    corner = dense(space.vectors[:_CORNER])[:, : min(_CORNER, output.chart_width() // 50)]
    columns = (space.contexts or list(map(str, range(1, _CORNER + 1))))[: corner.shape[1]]
    figure = basic.heatmap(corner, space.words[:_CORNER], columns, digits=".2~f")
    output.chart(figure, "The first rows and columns of the matrix")
    part = "The whole matrix" if corner.shape == space.vectors.shape else "A corner of the matrix"
    st.caption(f"{part}: a row is a word’s vector.")
    code = snippets.script(snippets.build_space(space), "space.vectors")
    output.share("matrix", None, figure, code, title=f"{part} of {space.name}")
