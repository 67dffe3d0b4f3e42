"""Documents: all pairs as a heat map, and one document's nearest."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.figures import basic
from pages.ui import controls, jobs, output
from pages.ui.text import md
from pages.views.documents import choose
from pages.views.documents.choose import VECTORS, Chosen, bold
from pages.views.documents.figures import similarity_heatmap, unique_names
from semantics.analysis.documents import similar
from semantics.analysis.documents.vectors import DocumentVectors
from server import snippets


def heat_map(chosen: Chosen) -> None:
    vectors = choose.vectors(chosen)
    cosines = jobs.compute("Comparing documents", similar.document_similarities, vectors)
    table = jobs.compute("Comparing documents", similar.document_extremes, vectors)
    among = f"Among the {len(table):,} longest, the" if len(table) < len(vectors.usable) else "The"
    if len(table) == 2:
        st.markdown(f"The two documents have a cosine of {table['highest'].iloc[0]:.3f}.")
    elif table["highest"].max() - table["lowest"].min() < 0.0005:
        st.markdown(f"{among} pairs are all equally alike ({table['highest'].iloc[0]:.3f}).")
    else:
        most, least = _extreme(table, "most", "highest"), _extreme(table, "least", "lowest")
        st.markdown(f"{among} most alike are {most}; the least alike are {least}.")
    figure = similarity_heatmap(cosines, output.chart_width())
    output.chart(figure, "The cosine of every pair of documents")
    st.caption(
        "Each cell is a pair of documents: the more color, the more alike. "
        + choose.coverage(vectors, len(cosines), "The {:,} longest")
    )
    output.table(table)
    code = chosen.script(snippets.call(similar.document_extremes, VECTORS))
    output.share("documents", table, figure, code, title="How alike the documents are")


def _extreme(table: pd.DataFrame, which: str, column: str) -> str:
    values = table[column].to_numpy()
    row = table.iloc[values.argmax() if which == "most" else values.argmin()]
    tied = np.count_nonzero(abs(values - row[column]) < 1e-5) > 2
    pair = f"{bold(row['document'])} and {bold(row[f'{which} similar'])}"
    return f"{pair} ({row[column]:.3f}{', tied with other pairs' * bool(tied)})"


def nearest(chosen: Chosen) -> None:
    vectors = choose.vectors(chosen)
    example = similar.example_document(vectors)
    first = choose.document(chosen, "Document", "document", example, clears=["match"])
    near = jobs.compute("Comparing", similar.nearest_documents, vectors, first)
    far = jobs.compute("Comparing", similar.nearest_documents, vectors, first, 3, farthest=True)
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(f"Nearest to {bold(vectors.names[first])}:")
        figure = basic.bars(near["document"].tolist(), near["similarity"], "Cosine", digits=".3f")
        output.chart(figure, "The nearest documents")
        least = (f"{bold(other)} ({cosine:.3f})" for other, cosine in far.to_numpy())
        st.markdown(f"Least similar: {', '.join(least)}.")
        st.caption(choose.coverage(vectors, len(vectors.usable)))
    with right:
        others = pd.concat([near, far[~far.index.isin(near.index)]])
        options = unique_names(others["document"])
        second = int(others.index[options.index(controls.select("Match", options, "match"))])
        if vectors.encoded is None:
            _explain(vectors, first, second)
        with st.expander("Read the two documents", vectors.encoded is not None):
            pair = np.array([first, second])
            for i, text in zip(pair, choose.openings(chosen.corpus, pair, 1_000), strict=True):
                st.markdown(f"{bold(vectors.names[i])}: {md(text)}")
    code = chosen.script(snippets.call(similar.nearest_documents, VECTORS, first))
    output.share("nearest", near, figure, code, title=f"Nearest to {vectors.names[first][:80]}")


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
