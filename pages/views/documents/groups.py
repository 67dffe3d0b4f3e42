"""Documents: all of them on a map, colored by their metadata."""

import pandas as pd

from pages.figures.atlas import Atlas
from pages.ui import address, controls, jobs, state
from pages.ui.atlas import Map
from pages.ui.result import Result
from pages.ui.text import counted
from pages.views.documents import choose
from pages.views.documents.choose import VECTORS, Chosen
from semantics.analysis.compare.groups import group_columns
from semantics.analysis.documents import similar
from semantics.analysis.documents.vectors import DocumentVectors

_PROJECTIONS = {"tsne": "t-SNE", "pca": "PCA"}
SAMPLE = "an even sample of {:,}"


def scatter(chosen: Chosen) -> Result:
    vectors, corpus = choose.vectors(chosen), chosen.corpus
    with chosen.row:
        options = [*state.cached(choose.columns, corpus), "(nothing)"]
        usual = next(iter(state.cached(group_columns, corpus)), options[-1])
        color = controls.select("Color by", options, "color", usual, width=140)
        method = controls.choice("Projection", _PROJECTIONS, "projection")
    table, atlas = colored_map(chosen, vectors, method, corpus.metadata.get(color))
    finding = (
        f"This is a map of {counted(len(table), 'document')}. Similar ones lie close together."
    )
    summary = pd.Series(atlas.legend, name="group").value_counts().reset_index()
    if (point := atlas.find(address.get("point") or "")) is not None:
        summary = state.cached(similar.nearest_documents, vectors, int(table.index[point]))
        pair = map(choose.bold, (atlas.labels[point], summary["document"].iloc[0]))
        finding = "The nearest document to {} is {}.".format(*pair)
    return Result(
        title=atlas.title,
        finding=finding,
        pictures=[Map(atlas)],
        caveats=["Click a document to read it.", choose.coverage(vectors, len(table), SAMPLE)],
        table=corpus.table(table),
        summary=summary,
        method=f"{chosen.method} The vectors were projected by {_PROJECTIONS[method]}.",
        code=chosen.rows_script(similar.document_map, VECTORS, method),
    )


def colored_map(
    chosen: Chosen, vectors: DocumentVectors, method: str, color: pd.Series | None
) -> tuple[pd.DataFrame, Atlas]:
    """`color` has a value for each document. Numbers get a color scale."""
    table, flat = jobs.compute("Mapping documents", similar.document_layout, vectors, method)
    atlas = Atlas(
        flat.points,
        table["document"].tolist(),
        "A map of the documents",
        flat.summary("document"),
        noun="document",
        notes=state.cached(choose.openings, chosen.corpus, table.index.to_numpy(), 140),
        nearest=flat.nearest,
        cosines=flat.cosines,
    )
    if color is not None:
        values = color.iloc[table.index].reset_index(drop=True)
        atlas.title += f", by {color.name}"
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 2:
            atlas.values, atlas.value_title = values.to_numpy(float), str(color.name)
        else:
            names = values.astype(object).fillna("").replace("", "(blank)").astype(str)
            atlas.groups = pd.Categorical(names, names.value_counts().index)
    return table, atlas
