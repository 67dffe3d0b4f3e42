"""Evaluate: the details of ratings, analogies and categories."""

import pandas as pd
import streamlit as st

from pages.figures import basic
from pages.ui import controls, jobs, output
from pages.views.evaluate.figures import intervals, rating_scatter
from pages.views.evaluate.sets import Shown
from semantics.analysis.evaluation.scoring import FEWEST, Result
from semantics.space import Space

_ERRORS = 1_000  # rows on the page


def ratings(_space: Space, result: Result) -> Shown:
    errors, verbs = result.errors(), result.benchmark.kind == "preference"
    titles = "Rating in the set", "Fit in the model" if verbs else "Similarity in the model"
    figure = rating_scatter(errors, *titles, min(output.chart_width(), 400))
    left, right = st.columns([6, 5], gap="medium")
    with left:
        output.chart(figure, "The model's scores against the set's ratings")
        st.caption(
            "A noun's fit is its cosine with the mean of the nouns that the verb was seen with: "
            "in the model's own text if that is parsed, or else in Wikipedia."
            if verbs
            else "A good model's points rise from left to right. The worst errors are circled."
        )
    with right:
        st.markdown("**Worst errors.** Above 0, the model ranks it higher than the set does.")
        columns = {
            "human": st.column_config.NumberColumn("rating", format="%.1f"),
            "model": st.column_config.NumberColumn(format="%.2f"),
            "error": st.column_config.NumberColumn(format="%+.0f", help="In percentiles."),
        }
        output.table(errors.head(_ERRORS), column_config=columns, height=385)
    return Shown(errors, figure, "result.errors()")


def analogies(_space: Space, result: Result) -> Shown:
    table = jobs.compute("Scoring each section", result.sections)
    series = {
        name: table[[name, f"{name} low", f"{name} high"]][:60] for name in ("Accuracy", "MRR")
    }
    figure = intervals(table["section"][:60].tolist(), series, "Score")
    output.chart(figure, "Accuracy and mean reciprocal rank in each section")
    few = f" A section with fewer than {FEWEST} covered questions gets no score."
    st.caption(
        "The question's own words may not answer. Questions reuse the same few pairs, so the "
        "intervals count those, not the questions." + few * bool((table["items"] < FEWEST).any())
    )
    share = st.column_config.NumberColumn(format="percent")
    output.table(table, column_config={"coverage": share})
    with st.expander("Wrong answers"):
        section = controls.select("Section", table["section"].tolist(), "section", width=300)
        errors = result.errors()
        st.caption("a is to b as c is to what? The rank is that of the expected word.")
        wrong = errors[errors["section"] == section].drop(columns="section")
        output.table(wrong, column_config={"rank": st.column_config.NumberColumn(format="%d")})
    return Shown(table, figure, "result.sections()")


def categories(_space: Space, result: Result) -> Shown:
    items = result.items
    counts = pd.crosstab([items["answer"], items["cluster"]], items["category"]).iloc[:60, :60]
    rows = [f"cluster {number}" for _, number in counts.index]
    figure = basic.heatmap(counts.where(counts > 0), rows, counts.columns)
    figure.update_layout(height=min(160 + 22 * len(rows), 700), xaxis_tickangle=-90)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        output.chart(figure, "How many words of each category fall in each cluster")
        st.caption(
            "K-means groups the words without seeing their categories. A pure cluster fills one "
            f"cell of its row. Random clusters would score {result.chance():.2f}."
        )
    with right:
        st.markdown("**Misplaced words**, and the category that they were put with.")
        errors = result.errors().drop(columns="cluster").rename(columns={"answer": "put with"})
        output.table(errors, height=420)
    return Shown(items, figure, "result.items")
