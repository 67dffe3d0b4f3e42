"""Evaluate: how well the model's vectors predict something about documents."""

import streamlit as st

from pages.ui import jobs, output, state, widgets
from pages.ui.text import md
from semantics.analysis.evaluation import prediction
from semantics.plots.evaluation import intervals
from semantics.space import Space
from semantics.web import snippets


def show(space: Space) -> None:
    with widgets.row():
        corpus = widgets.corpus_picker()
        key = ("predictable", corpus.key)
        columns = state.cached(key, lambda: prediction.predictable_columns(corpus))
        if columns:
            column = st.selectbox("Predict", columns, key="predict", bind="query-params", width=200)
            numeric = prediction.is_grade(corpus, column)
            if numeric:
                numeric = widgets.choice("As", ("A number", "A label"), "as") == "A number"
    if not columns:
        st.info(
            "These documents have no label or grade to predict. Choose the State of the Union "
            "sample, or add a table with a column of text and a column of labels."
        )
        st.page_link("pages/corpus.py", label="Add a table", icon=":material/upload:")
        return
    table = jobs.result(
        ("predict", corpus.key, column, numeric, space.key),
        f"Predicting {column}",
        lambda report: prediction.predict_documents(
            corpus, column, space, numeric=numeric, progress=report
        ),
    )
    about, (ours, _, bag, _) = table.attrs, table["score"]
    said = "is missed by **{:.3g}** on average" if numeric else "is right **{:.0%}** of the time"
    st.markdown(
        f"From this model's averaged word vectors, **{md(column)}** {said.format(ours)}. "
        f"From a bag of words, it {said.format(bag)}."
    )
    title = "Mean error (less is better)" if numeric else "Accuracy"
    figure = intervals(table["features"].tolist(), {title: table[["score", "low", "high"]]}, title)
    output.chart(figure, "Cross-validated scores, with 95% intervals")
    output.table(table.rename(columns={"score": about["statistic"]}))
    st.caption(
        f"Ridge regression, {prediction.FOLDS}-fold cross-validation on "
        f"{'a random sample of ' * about['sampled']}{about['documents']:,} documents, with 95% "
        f"bootstrap intervals. The model covers {about['coverage']:.0%} of the labeled documents "
        f"and {about['words']:.0%} of their words. LSA and the bag of words (tf-idf) come from the "
        "documents alone. Documents by one author can fall on both sides of a split."
    )
    last = snippets.call(prediction.predict_documents, corpus, column, space, numeric=numeric)
    code = snippets.script(snippets.open_corpus(corpus), snippets.open_space(space), last)
    output.share("prediction", table, figure, code)
