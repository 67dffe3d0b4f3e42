"""Models: a list to choose from, and the active one in detail, with rename, delete and export."""

from functools import partial

import streamlit as st

from pages.figures import basic
from pages.ui import address, controls, output, selection, state, widgets
from pages.ui.result import Chart, Result
from pages.ui.text import counted, listed, md
from pages.views.models.build import describe
from semantics.core.similarity import dense
from semantics.corpus.corpus import Corpus
from semantics.space import Space
from semantics.storage import export, model_file
from server import large_files, snippets

_CORNER = 10  # rows and columns of the matrix that are shown
_EXPORTS = {  # format: label, the end of the file's name
    "model": ("Model file", model_file.SUFFIX),
    "word2vec": ("word2vec text", ".txt"),
    "word2vec-binary": ("word2vec binary", ".bin"),
    "projector": ("Embedding Projector", ".zip"),
    **{name: (label, f".{name}") for name, label in export.TABLES.items()},
}


def show() -> Result:
    space = selection.model()
    columns = min(_CORNER, output.chart_width() // 90)
    corner = dense(space.vectors[:_CORNER])[:, :columns]
    names = (space.contexts or list(map(str, range(1, _CORNER + 1))))[: corner.shape[1]]
    figure = basic.heatmap(corner, space.words[:_CORNER], names, digits=".2~f")
    part = "the whole matrix" if corner.shape == space.vectors.shape else "a corner of the matrix"
    return Result(
        title=f"{part.capitalize()} of {space.name}",
        finding=f"This is {part} of **{md(space.name)}**. Each row is one {space.noun}’s vector.",
        pictures=[Chart(figure, "The first rows and columns of the matrix")],
        code=snippets.script(snippets.build_space(space), "space.vectors"),
        beside=partial(_models, space),
        below=partial(_details, space),
    )


def _models(active: Space) -> None:
    """A button for each model. The visitor's own active model can be renamed or deleted."""
    for entry in state.workspace().models():
        size = f"{counted(entry.about['words'], 'word')} × {entry.about['dimensions']:,}"
        st.button(
            f"**{md(entry.name)}**  \n{size} · {'for everyone' if entry.shared else 'yours'}",
            f"use-{entry.key}",
            type="primary" if entry.key == active.key else "secondary",
            on_click=address.change,
            kwargs={"model": entry.key},
            width="stretch",
        )
        if entry.key == active.key and not entry.shared:
            with widgets.row():
                widgets.rename_and_delete(active.key, active.name, "Its corpus stays.")


def _details(space: Space) -> None:
    with st.container(border=True):
        describe(space)
        if settings := space.recipe.get("settings"):
            with st.expander("Settings used"):
                st.text(", ".join(f"{name} = {value}" for name, value in settings.items()))
        if len(losses := space.recipe.get("losses", [])) > 1:
            with st.expander("Loss during training"):
                output.chart(basic.loss_curve(losses), "The loss as training went on")
    st.subheader("Download the model", anchor=False)
    _export(space)


def _what_leaves(corpus: Corpus, with_text: bool) -> str:
    if with_text:
        columns = listed(list(corpus.metadata.columns), 20)
        return f"Anyone with the file can read the whole text, and these columns: {columns}."
    stays = " Your replacements stay here too." if corpus.options.replacements else ""
    return f"Of your text, the file holds only the model’s words and their counts.{stays}"


def _export(space: Space) -> None:
    labels = {name: label for name, (label, _) in _EXPORTS.items()}
    chosen = controls.choice("Download as", labels, "format")
    with_text = False
    if chosen == "model":
        st.caption("The vectors and their recipe, to import here later or open in Python.")
        if space.corpus is not None:
            with_text = controls.toggle(
                "Include the text",
                "text",
                help="Pages that quote the corpus need it.",
            )
            st.caption(_what_leaves(space.corpus, with_text))
    elif not large_files.exportable(space):
        rows, columns = space.vectors.shape
        st.info(
            f"This format writes out every cell, zeros too, and {rows:,} × {columns:,} is too much "
            "for this server. Download a model file, or build a smaller model by SVD."
        )
        return
    elif chosen == "projector":
        st.caption("Unzip it, and load vectors.tsv and metadata.tsv in the Embedding Projector.")
    elif chosen in export.TABLES:
        st.caption(f"A row for each {space.noun}, with its vector under “embedding”.")
    else:
        st.caption("For gensim and most other tools. A space inside a word becomes an underscore.")
    if space.columns and not chosen.startswith("word2vec"):
        with_text = controls.toggle("Include the other columns", "columns")
        columns = listed(space.columns, 20)
        st.caption(
            f"Anyone with the file can read: {columns}."
            if with_text
            else f"The file holds the labels, but not: {columns}."
        )

    content = partial(large_files.exported, state.workspace(), space.key, chosen, with_text)
    name = snippets.file_name(space).removesuffix(model_file.SUFFIX) + _EXPORTS[chosen][1]
    output.download("Download the model", content, name)
