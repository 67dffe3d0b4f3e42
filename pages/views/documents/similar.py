"""Documents: all pairs as a heat map, one document's nearest, and two typed sentences."""

from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic, theme
from pages.ui import controls, downloads, jobs, output, selection, state, widgets
from pages.ui.result import Chart, Result
from pages.ui.text import listed, md
from pages.views.documents import choose
from pages.views.documents.choose import VECTORS, Chosen, bold
from semantics.analysis.documents import similar
from semantics.analysis.documents.embedding import DOWNLOADS, model_for
from semantics.analysis.documents.vectors import DocumentVectors
from semantics.contextual.in_context import NEAR_TIE
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import UNKNOWN, detect
from semantics.files.documents import distinct
from semantics.storage import export
from server import large_files, snippets

_COMPARED = "Documents were compared by the cosine of their vectors."


def heat_map(chosen: Chosen) -> Result:
    vectors = choose.vectors(chosen)
    cosines = jobs.compute("Comparing documents", similar.document_similarities, vectors)
    table = jobs.compute("Comparing documents", similar.document_extremes, vectors)
    among = f"Among the {len(table):,} longest, the" if len(table) < len(vectors.usable) else "The"
    if len(table) == 2:
        finding = f"The two documents have a cosine of {table['highest'].iloc[0]:.3f}."
    elif table["highest"].max() - table["lowest"].min() < 0.0005:
        finding = f"{among} pairs are all equally alike ({table['highest'].iloc[0]:.3f})."
    else:
        most, least = _extreme(table, "most", "highest"), _extreme(table, "least", "lowest")
        finding = f"{among} most alike are {most}; the least alike are {least}."
    return Result(
        title="How alike the documents are",
        finding=finding,
        pictures=[Chart(_heatmap(cosines, output.chart_width()), "The cosine of every pair")],
        caveats=[
            "Each cell is a pair of documents: the more color, the more alike.",
            choose.coverage(vectors, len(cosines), "the {:,} longest"),
        ],
        table=chosen.corpus.table(table),
        summary=table.head(20),
        method=f"{chosen.method} {_COMPARED}",
        code=chosen.rows_script(similar.document_extremes, VECTORS),
        below=lambda: output.table(table),
    )


def _extreme(table: pd.DataFrame, which: str, column: str) -> str:
    values = table[column].to_numpy()
    row = table.iloc[values.argmax() if which == "most" else values.argmin()]
    tied = np.count_nonzero(abs(values - row[column]) < 1e-5) > 2
    pair = f"{bold(row['document'])} and {bold(row[f'{which} similar'])}"
    return f"{pair} ({row[column]:.3f}{', tied with other pairs' if tied else ''})"


def _heatmap(table: pd.DataFrame, width: int) -> go.Figure:
    """The diagonal is blank and the scale follows the rest, since cosines may lie close."""
    cosines, names = (
        table.to_numpy(np.float32, copy=True),
        theme.labels(distinct(list(table.index))),
    )
    np.fill_diagonal(cosines, np.nan)
    low, high = np.nanquantile(cosines, [0.01, 0.99] if len(names) > 20 else [0, 1])
    trace = go.Heatmap(
        z=cosines,
        x=names,
        y=names,
        zmin=low if high > low else min(low, 0),
        zmax=high if high > low else 1,
        colorscale=theme.SEQUENTIAL,
        colorbar={"title": {"text": "Cosine", "side": "right"}, "thickness": 12},
        showscale=width > 400,
        texttemplate="%{z:.2f}" if len(names) <= width // 55 else None,
        hovertemplate="%{y}<br>%{x}<br>%{z:.3f}<extra></extra>",
        hoverongaps=False,
    )
    step = -(-len(names) // (40 if width > 400 else 20))
    axis = {
        "type": "category",
        "tickvals": names[::step],
        "ticktext": theme.labels(theme.short_names(table.index, 20)[::step]),
        "tickfont": {"size": 12},
        "showgrid": False,
    }
    height = min(220 + 40 * len(names), max(520, 160 + 15 * len(names) // step))
    return theme.figure([trace], height=height, xaxis=axis, yaxis=axis | {"autorange": "reversed"})


def nearest(chosen: Chosen) -> Result:
    vectors = choose.vectors(chosen)
    example = int(vectors.compared[len(vectors.usable) * 31 // 100])  # in the sample, Lincoln's
    first = choose.document(chosen, "Document", "document", example, clears=["match"])
    asked = first, len(vectors.usable)
    table = jobs.compute("Comparing", similar.nearest_documents, vectors, *asked)
    near, far = table.head(10), table.iloc[:-4:-1]
    figure = basic.bars(near["document"].tolist(), near["similarity"], "Cosine", digits=".3f")
    closest, *least = (f"{bold(n)} ({cosine:.3f})" for n, cosine in [near.iloc[0], *far.to_numpy()])
    others = pd.concat([near, far[~far.index.isin(near.index)]])["document"]
    return Result(
        title=f"Nearest to {vectors.names[first][:80]}",
        finding=f"Nearest to {bold(vectors.names[first])} is {closest}.",
        pictures=[Chart(figure, "The nearest documents")],
        caveats=[f"Least similar: {', '.join(least)}.", choose.coverage(vectors, asked[1])],
        table=chosen.corpus.table(table),
        summary=near,
        method=f"{chosen.method} {_COMPARED}",
        code=chosen.rows_script(similar.nearest_documents, VECTORS, *asked),
        beside=lambda: _match(chosen, vectors, first, others),
        below=partial(_export, chosen.corpus, vectors),
    )


def _export(corpus: Corpus, vectors: DocumentVectors) -> None:
    with st.expander("Download the documents' vectors", icon=":material/download:"):
        with widgets.row():
            format = controls.choice("Download as", export.TABLES, "format")
            whole = controls.toggle("Include the text and the other columns", "columns")
        columns = (
            f", its text and these columns: {listed(list(corpus.metadata.columns), 20)}"
            if whole
            else ""
        )
        st.caption(
            f"The file has each document's name and vector{columns}. To explore it as a model, "
            "import it on the Models page."
        )
        make = partial(
            large_files.documents_exported, state.workspace().owner, vectors, corpus, format, whole
        )
        output.download("Download the vectors", make, f"document-vectors.{format}")


def _match(chosen: Chosen, vectors: DocumentVectors, first: int, others: pd.Series) -> None:
    """Explain the match with one of the others, and show how the two start."""
    options = dict(zip(choose.short_names(others), others.index, strict=True))
    second = int(options[controls.select("Match", options.keys(), "match")])
    if vectors.encoded is None:
        _explain(similar.explain_match(vectors, first, second, 10))
    with st.expander("Read the two documents", vectors.encoded is not None):
        pair = np.array([first, second])
        for i, text in zip(pair, choose.openings(chosen.corpus, pair, 1_000), strict=True):
            st.markdown(f"{bold(vectors.names[i])}: {md(text)}")


def _explain(words: pd.DataFrame) -> None:
    if words.empty:
        st.info("The two have no word in common.")
        return
    alone = words["in"] != "both"
    names = words["word"].where(~alone, words["word"] + " *").tolist()
    figure = basic.bars(names, words["contribution"], "Part of the cosine", digits=".2~r")
    output.chart(figure.update_layout(height=330), "The words that add most to the cosine")
    note = " A word with \\* is in only one of the two, but is like the other's words."
    st.caption(f"The parts of all the words add up to the cosine.{note if alone.any() else ''}")


def two_sentences() -> Result:
    space, (left, right) = selection.model(), st.columns(2)
    with left:
        first = controls.text("First sentence", "How do I get my money back?", "first")
    with right:
        second = controls.text("Second sentence", "I would like a refund.", "second")
    asked = similar.compare_sentences, first, second, space
    sentence = downloads.offer(DOWNLOADS[model_for([first, second])], "sentence embeddings")
    table = jobs.compute("Comparing", *asked, sentence=sentence)
    gaps = table["cosine"] - table["unrelated"]
    leaders = [f"**{name}**" for name in table["vectors"][gaps >= gaps.max() - NEAR_TIE]]
    tie = " (a near tie)" if len(leaders) > 1 else ""
    finding = (
        f"The two sentences are most clearly alike under {' and '.join(leaders)}{tie}: their "
        f"cosine is {gaps.max():.2f} above that with unrelated sentences."
    )
    if gaps.max() <= NEAR_TIE:
        finding = "No kind of vector puts them clearly closer than unrelated sentences."
    caveats = [
        "Some kinds of vector give high cosines to any two sentences, so compare a bar with the "
        "gray one beside it: the mean cosine of these two with unrelated sentences."
    ]
    if detect([first, second]) not in ("en", UNKNOWN):
        caveats.append(
            "**The language model and the unrelated sentences are English, unlike these.**"
        )
    if "Word vectors" not in set(table["vectors"]):
        caveats.append("Word vectors are left out: the model knows no word of one sentence.")
    return Result(
        title=f"“{first[:60]}” and “{second[:60]}”",
        finding=finding,
        pictures=[Chart(_sentence_bars(table), "The two sentences' cosine, by kind of vector")],
        caveats=caveats,
        table=table,
        method="They were compared by the cosine of tf-idf weights, of summed word vectors "
        f"and of an LSTM's states{', and of embeddings from MiniLM' if sentence else ''}.",
        code=snippets.on_space(space, *asked, sentence=sentence),
    )


def _sentence_bars(table: pd.DataFrame) -> go.Figure:
    series = {"cosine": ("These two", theme.BLUE), "unrelated": ("Unrelated", theme.GRAY)}
    bars = [
        go.Bar(
            x=table[column],
            y=table["vectors"],
            name=name,
            marker_color=color,
            orientation="h",
            texttemplate="%{x:.2f}",
            textposition="outside",
            cliponaxis=False,
        )
        for column, (name, color) in series.items()
    ]
    lowest = min(table[list(series)].min().min() - 0.05, 0)
    return theme.figure(
        bars,
        height=130 + 60 * len(table),
        xaxis={"title": "Cosine", "range": [lowest, 1.1]},
        yaxis={"type": "category", "autorange": "reversed"},
    )
