"""Documents: all of them on a map, colored by metadata or in named clusters."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.figures.atlas import Atlas
from pages.ui import atlas, controls, jobs, output, state
from pages.ui.text import counted, md
from pages.views.documents import choose
from pages.views.documents.choose import VECTORS, Chosen
from pages.views.documents.figures import document_atlas
from semantics.analysis.compare.groups import group_columns
from semantics.analysis.documents import similar
from semantics.analysis.documents.clusters import MOST_CLUSTERS, cluster_documents, usual_clusters
from semantics.analysis.documents.vectors import DocumentVectors
from server import snippets

_CARDS = 24


def scatter(chosen: Chosen) -> None:
    vectors = choose.vectors(chosen)
    with chosen.row:
        options = [*state.cached(choose.columns, chosen.corpus), "(nothing)"]
        usual = next(iter(state.cached(group_columns, chosen.corpus)), options[-1])
        color = controls.select("Color by", options, "color", usual, width=140)
        method = controls.choice("Projection", {"tsne": "t-SNE", "pca": "PCA"}, "projection")
    table, shown = _map(chosen, vectors, method, chosen.corpus.metadata.get(color))
    _show(shown, vectors)
    code = chosen.script(snippets.call(similar.document_map, VECTORS, method))
    atlas.share("document-map", table, shown, code)


def clusters(chosen: Chosen) -> None:
    vectors = choose.vectors(chosen)
    count = len(vectors.compared)
    with chosen.row:
        most = min(count, MOST_CLUSTERS)
        k = controls.number("Clusters", "clusters", 2, most, usual_clusters(count), width=130)
    table = jobs.compute("Clustering documents", cluster_documents, vectors, k)
    members = table[table["cluster"] > 0].sort_values("centrality", ascending=False)
    groups = members.groupby("cluster")
    fewer = f", not {k}, since many are copies" * (groups.ngroups < k)
    st.markdown(
        f"{counted(count, 'document')} in {counted(groups.ngroups, 'cluster')}{fewer}. Each is "
        "named after the words that set it apart. K-means makes clusters of any texts, so read "
        "the typical ones to see whether they belong together."
    )
    _, shown = _map(chosen, vectors, "tsne", table["name"])
    shown.title, shown.regions = f"Documents in {groups.ngroups} clusters", True
    _show(shown, vectors)
    with st.grid(min_column_width=280):
        for _, rows in list(groups)[:_CARDS]:
            with st.container(border=True, height="stretch", gap="xxsmall"):
                st.markdown(f"**{md(rows['name'].iloc[0])}** :gray[{len(rows):,}]")
                for position in rows.index[:3]:
                    st.caption(md(_line(chosen, vectors, position)))
    with st.expander("All clusters"):
        sizes = groups.agg(name=("name", "first"), documents=("name", "size"))
        output.table(sizes.reset_index())
    code = chosen.script(snippets.call(cluster_documents, VECTORS, k))
    atlas.share("document-clusters", table, shown, code)


def _line(chosen: Chosen, vectors: DocumentVectors, position: int) -> str:
    """A short document speaks for itself, and a long one is known by its name."""
    if vectors.lengths[position] > 60:
        return vectors.names[position][:80]
    return choose.openings(chosen.corpus, np.array([position]), 140)[0]


def _map(
    chosen: Chosen, vectors: DocumentVectors, method: str, color: pd.Series | None
) -> tuple[pd.DataFrame, Atlas]:
    table, flat = jobs.compute("Mapping documents", similar.document_layout, vectors, method)
    openings = state.cached(choose.openings, chosen.corpus, table.index.to_numpy(), 140)
    return table, document_atlas(table, flat, openings, color)


def _show(shown: Atlas, vectors: DocumentVectors) -> None:
    atlas.show(shown)
    left_out = choose.coverage(vectors, len(shown.points), "An even sample of {:,}")
    st.caption(f"Like documents lie close together. Click one to read it. {left_out}")
