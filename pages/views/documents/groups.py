"""Documents: all of them on a map, colored by metadata or in named clusters."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.figures.atlas import Atlas
from pages.ui import address, controls, jobs, output, state
from pages.ui.atlas import Map
from pages.ui.result import Result
from pages.ui.text import counted, md
from pages.views.documents import choose
from pages.views.documents.choose import VECTORS, Chosen
from semantics.analysis.compare.groups import group_columns
from semantics.analysis.documents import similar
from semantics.analysis.documents.vectors import DocumentVectors

_CARDS = 24
_PROJECTIONS = {"tsne": "t-SNE", "pca": "PCA"}
_SAMPLE = "An even sample of {:,}"


def scatter(chosen: Chosen) -> Result:
    vectors, corpus = choose.vectors(chosen), chosen.corpus
    with chosen.row:
        options = [*state.cached(choose.columns, corpus), "(nothing)"]
        usual = next(iter(state.cached(group_columns, corpus)), options[-1])
        color = controls.select("Color by", options, "color", usual, width=140)
        method = controls.choice("Projection", _PROJECTIONS, "projection")
    table, atlas = _map(chosen, vectors, method, corpus.metadata.get(color))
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
        caveats=["Click a document to read it.", choose.coverage(vectors, len(table), _SAMPLE)],
        table=corpus.table(table),
        summary=summary,
        method=f"{chosen.method} The vectors were projected by {_PROJECTIONS[method]}.",
        code=chosen.rows_script(similar.document_map, VECTORS, method),
    )


def clusters(chosen: Chosen) -> Result:
    vectors = choose.vectors(chosen)
    count = len(vectors.compared)
    with chosen.row:
        most, usual = min(count, similar.MOST_CLUSTERS), min(max(round((count / 2) ** 0.5), 2), 20)
        k = controls.number("Clusters", "clusters", 2, most, usual, width=130)
    table = jobs.compute("Clustering documents", similar.cluster_documents, vectors, k)
    members = table[table["cluster"] > 0].sort_values("centrality", ascending=False)
    groups = members.groupby("cluster")
    sizes = groups.agg(name=("name", "first"), documents=("name", "size")).reset_index()
    _, atlas = _map(chosen, vectors, "tsne", table["name"])
    atlas.title, atlas.regions = f"Documents in {len(sizes)} clusters", True

    def cards() -> None:
        with st.grid(min_column_width=280):
            for _, rows in list(groups)[:_CARDS]:
                with st.container(border=True, height="stretch", gap="xxsmall"):
                    st.markdown(f"**{md(rows['name'].iloc[0])}** :gray[{len(rows):,}]")
                    for position in rows.index[:3]:
                        st.caption(md(_line(chosen, vectors, position)))
        with st.expander("All clusters"):
            output.table(sizes)

    fewer = f", not {k}, since many are copies" if len(sizes) < k else ""
    return Result(
        title=atlas.title,
        finding=f"There are {count:,} documents in {counted(len(sizes), 'cluster')}{fewer}. "
        f"The largest is {choose.bold(sizes['name'][0])}, with {sizes['documents'][0]:,}.",
        pictures=[Map(atlas)],
        caveats=[
            "Each cluster is named after the words that set it apart. K-means makes clusters of "
            "any texts, so read the typical ones to see whether they belong together.",
            choose.coverage(vectors, len(atlas.points), _SAMPLE),
        ],
        table=chosen.corpus.table(table),
        summary=sizes,
        method=f"{chosen.method} They were clustered by k-means and projected by t-SNE.",
        code=chosen.rows_script(similar.cluster_documents, VECTORS, k),
        below=cards,
    )


def _line(chosen: Chosen, vectors: DocumentVectors, position: int) -> str:
    """A short document is shown by its text, and a long one by its name."""
    if vectors.lengths[position] > 60:
        return vectors.names[position][:80]
    return choose.openings(chosen.corpus, np.array([position]), 140)[0]


def _map(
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
