"""Evaluate: how well the model's vectors predict something about documents."""

from typing import Any

import numpy as np
import streamlit as st

from pages.ui import controls, downloads, jobs, output, selection, state, widgets
from pages.ui.text import md
from pages.views.evaluate import verdicts
from pages.views.evaluate.figures import intervals
from semantics.analysis.evaluation import prediction
from semantics.space import Space
from semantics.storage import hub
from server import snippets

_AT_ONCE, _READ = 20_000, 250  # words that encoders read unasked; and of each document


def show(space: Space) -> None:
    with (row := widgets.row()):
        corpus = selection.text(clears=["predict", "as"])
        columns = state.cached(prediction.predictable_columns, corpus)
        if columns:
            column = controls.select("Predict", columns, "predict", width=200)
            numeric = prediction.is_grade(corpus, column)
            if numeric:
                numeric = controls.choice("As", ("A number", "A label"), "as") == "A number"
    if not columns:
        st.info(
            "These documents have no label or grade to predict. Choose the State of the Union "
            "sample, or add a table with a column of text and a column of labels."
        )
        st.page_link("pages/corpus.py", label="Add a table", icon=":material/upload:")
        return
    encoders, read = [], np.diff(corpus.document_token_starts).clip(max=_READ).sum()
    with row:
        about = f"Slower. They read English, and about the first {_READ} words of a document."
        quick = bool(read <= _AT_ONCE) and not verdicts.is_foreign(corpus)
        if controls.toggle("Language models too", "encoders", quick, help=about):
            encoders = ["lm", "sentence"] if downloads.offer(hub.MINILM) else ["lm"]
    options: dict[str, Any] = {"numeric": numeric, "encoders": encoders}
    verdicts.borrowed([space])
    asked = prediction.predict_documents, corpus, column, space
    table = jobs.compute(f"Predicting {column}", *asked, **options)
    about, (ours, _, bag, *_) = table.iloc[0], table["score"]
    said = "is missed by **{:.3g}** on average" if numeric else "is right **{:.0%}** of the time"
    st.markdown(
        f"From this model's averaged word vectors, **{md(column)}** {said.format(ours)}. "
        f"From a bag of words, it {said.format(bag)}."
    )
    title = "Mean error (less is better)" if numeric else "Accuracy"
    figure = intervals(table["features"].tolist(), {title: table[["score", "low", "high"]]}, title)
    output.chart(figure, "Cross-validated scores, with 95% intervals")
    shown = table.drop(columns=["statistic", "documents"])
    output.table(shown.rename(columns={"score": about["statistic"]}))
    used, which = int(about["documents"]), ""
    if used < len(corpus.metadata):
        which = f" of the {len(corpus.metadata):,}, " + "drawn from " * (used == prediction.MOST)
        which += "those with a value and a word that the model knows"
    st.caption(
        f"Ridge regression, {prediction.FOLDS}-fold cross-validation, with 95% intervals. It uses "
        f"{used:,} documents{which}. Coverage is the share of their words that were used. LSA and "
        "the bag of words (tf-idf) come from the documents alone. Documents by one author can fall "
        "on both sides of a split."
    )
    last = snippets.call(*asked, **options)
    code = snippets.script(snippets.open_corpus(corpus), snippets.open_space(space), last)
    output.share("prediction", table, figure, code, title=f"Predicting {column}")
