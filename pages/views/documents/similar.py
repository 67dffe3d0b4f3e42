"""Documents: all pairs as a heat map, a map, and one document's nearest."""

import pandas as pd
import streamlit as st

from pages.ui import jobs, output, widgets
from pages.ui.text import md
from pages.views.documents import choose
from pages.views.documents.choose import Chosen, bold
from semantics.analysis.documents import similar
from semantics.analysis.documents.vectors import DocumentVectors
from semantics.plots import basic
from semantics.plots.documents import document_scatter, similarity_heatmap, unique_names
from semantics.web import snippets

_VECTORS = snippets.Name("vectors")


def heat_map() -> None:
    vectors, chosen = _vectors(widgets.row())
    cosines, table = jobs.result(
        ("document pairs", *chosen.key),
        "Comparing documents",
        lambda progress: (
            similar.document_similarities(vectors),
            similar.document_extremes(vectors, progress=progress),
        ),
    )
    best, worst = table.iloc[0], table.iloc[table["lowest"].argmin()]
    among = f"Among the {len(table):,} longest, the" if len(table) < len(vectors.usable) else "The"
    st.markdown(
        f"{among} most alike are {bold(best['document'])} and {bold(best['most similar'])} "
        f"({best['highest']:.3f}); the least alike are {bold(worst['document'])} and "
        f"{bold(worst['least similar'])} ({worst['lowest']:.3f})."
    )
    figure = similarity_heatmap(cosines, output.chart_width())
    output.chart(figure, "The cosine of every pair of documents")
    st.caption(
        "Each cell is a pair of documents: the more color, the more alike. "
        + _about(vectors, len(cosines), "The {:,} longest")
    )
    output.table(table)
    code = chosen.script(snippets.call(similar.document_extremes, _VECTORS))
    output.share("documents", table, figure, code)


def scatter() -> None:
    controls = widgets.row()
    vectors, chosen = _vectors(controls)
    options = [*choose.columns(chosen.corpus), "(nothing)"]
    with controls:
        color = st.selectbox("Color by", options, key="color", bind="query-params", width=140)
        method = widgets.choice("Projection", {"pca": "PCA", "tsne": "t-SNE"}, "projection")
    table = jobs.result(
        ("document map", *chosen.key, method),
        "Mapping documents",
        lambda progress: similar.document_map(vectors, method, progress=progress),
    )
    figure = document_scatter(table, chosen.corpus.metadata.get(color), output.chart_width())
    output.chart(figure, "A map of the documents")
    st.caption(
        "Documents that use like words lie close together. "
        f"{_about(vectors, len(table), 'An even sample of {:,}')} Of each one's "
        f"{table.attrs['neighbors']} nearest, {table.attrs['faithfulness']:.0%} are also nearest "
        "on the map."
    )
    code = chosen.script(snippets.call(similar.document_map, _VECTORS, method))
    output.share("document-map", table, figure, code)


def nearest() -> None:
    controls = widgets.row()
    vectors, chosen = _vectors(controls)
    with controls:
        first = choose.document(chosen, "Document", "document", similar.example_document(vectors))
    near = similar.nearest_documents(vectors, first)
    far = similar.nearest_documents(vectors, first, 3, farthest=True)
    name = bold(vectors.names[first])
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(f"Nearest to {name}:")
        figure = basic.bars(near["document"].tolist(), near["similarity"], "Cosine", digits=".3f")
        output.chart(figure, "The nearest documents")
        least = (f"{bold(other)} ({cosine:.3f})" for other, cosine in far.to_numpy())
        st.markdown(f"Least similar: {', '.join(least)}.")
    with right:
        others = pd.concat([near, far[~far.index.isin(near.index)]])
        options = unique_names(others["document"])
        second = int(others.index[options.index(st.selectbox("Explain the match with", options))])
        _explain(vectors, first, second)
    with st.expander("Read the two documents"):
        for column, number in zip(st.columns(2), (first, second), strict=True):
            column.markdown(bold(vectors.names[number]))
            text = chosen.corpus.text(number)
            column.markdown(md(text[:2_000]) + "…" * (len(text) > 2_000))
    code = chosen.script(snippets.call(similar.nearest_documents, _VECTORS, first))
    output.share("nearest", near, figure, code)


def _explain(vectors: DocumentVectors, first: int, second: int) -> None:
    words = similar.explain_match(vectors, first, second, 10)
    if words.empty:
        st.info("The two have no word in common.")
        return
    alone = words["in"] != "both"
    names = words["word"].where(~alone, words["word"] + " *").tolist()
    figure = basic.bars(names, words["contribution"], "Part of the cosine", digits=".2~r")
    output.chart(figure.update_layout(height=330), "The words that add most to the cosine")
    note = " A word with \\* is in only one of the two, but is like the other's words."
    st.caption("The parts of all the words add up to the cosine." + note * bool(alone.any()))


def _vectors(controls: object) -> tuple[DocumentVectors, Chosen]:
    chosen = choose.corpus(controls)
    return choose.vectors(chosen, *choose.method(controls))


def _about(vectors: DocumentVectors, shown: int, sample: str) -> str:
    total, empty = len(vectors.names), len(vectors.names) - len(vectors.usable)
    parts = [f"{sample.format(shown)} of {total:,} documents." if shown + empty < total else ""]
    parts.append(f"Documents with no vector ({empty:,}) are left out." if empty else "")
    parts.append(f"{vectors.coverage:.0%} of the words have a vector." * (vectors.coverage < 1))
    return " ".join(filter(None, parts))
