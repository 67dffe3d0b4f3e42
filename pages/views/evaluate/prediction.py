"""Evaluate: how well the model's vectors predict something about documents."""

from functools import partial
from typing import Any

from pages.ui import controls, downloads, jobs, output, state, widgets
from pages.ui.result import Chart, Result
from pages.ui.text import md
from pages.views.comparison import fitting_text, intervals, is_foreign
from pages.views.evaluate.sets import borrowed
from semantics.analysis.documents.embedding import DOWNLOADS, sentence_model
from semantics.analysis.evaluation import prediction
from semantics.corpus.corpus import Corpus
from semantics.space import Space
from server import snippets

_AT_ONCE = 20_000  # words that encoders read unasked
_UNFIT = (
    "That text has no label or grade to predict. Under Your text, add a table with a column of "
    "text and a column of labels."
)


def _columns(corpus: Corpus) -> list[str]:
    return jobs.compute("Looking for labels", prediction.predictable_columns, corpus)


def show(space: Space) -> Result:
    with widgets.row():
        corpus = fitting_text(
            lambda text: "" if _columns(text) else _UNFIT, clears=["predict", "as"]
        )
        column = controls.select("Predict", _columns(corpus), "predict", width=200)
        numeric = prediction.is_grade(corpus, column)
        if numeric:
            numeric = controls.choice("As", ("A number", "A label"), "as") == "A number"
        encoders = []
        about = "They are slow, so they read only a sample of a long document. See Coverage."
        quick = prediction.words_read(corpus) <= _AT_ONCE and not is_foreign(corpus)
        if controls.toggle("Language models too", "encoders", quick, help=about):
            download = DOWNLOADS[state.cached(sentence_model, corpus)]
            encoders = ["lm", "sentence"] if downloads.offer(download) else ["lm"]
    options: dict[str, Any] = {"numeric": numeric, "encoders": encoders}
    asked = prediction.predict_documents, corpus, column, space
    table = jobs.compute(f"Predicting {column}", *asked, **options)
    about, (ours, _, bag, *_) = table.iloc[0], table["score"]
    said = "is missed by **{:,.2f}** on average" if numeric else "is right **{:.0%}** of the time"
    title = "Mean error (less is better)" if numeric else "Accuracy"
    figure = intervals(table["features"].tolist(), {title: table[["score", "low", "high"]]}, title)
    shown = table.drop(columns=["statistic", "documents"]).rename(
        columns={"score": about["statistic"]}
    )
    used = f"{about['documents']:,} of the {len(corpus.metadata):,} documents were used"
    if about["documents"] < len(corpus.metadata):
        used += f": those with a value and a word that the model knows, up to {prediction.MOST:,}"
    sampled = ""
    if encoders and (share := table["coverage"].iloc[3]) < 0.9:
        sampled = (
            f"The language models read a sample of about {share:.0%} of the words, so they had "
            "less to go on than the other rows."
        )
    call = snippets.call(*asked, **options)
    return Result(
        title=f"Predicting {column}",
        finding=f"From this model's averaged word vectors, **{md(column)}** {said.format(ours)}. "
        f"From a bag of words, it {said.format(bag)}.",
        pictures=[Chart(figure, "Cross-validated scores, with 95% intervals")],
        caveats=[
            borrowed(space),
            sampled,
            f"Whiskers are 95% intervals. {used}. Coverage is the share of their words that were "
            "used. One author's documents can be in both the training and the test part, which "
            "can raise the scores.",
        ],
        table=table,
        summary=shown,
        method=f"Ridge regression with {prediction.FOLDS}-fold cross-validation, on: "
        f"{', '.join(table['features'][:-1])}. LSA and the bag of words (tf-idf) come from the "
        "documents alone.",
        code=snippets.script(snippets.open_corpus(corpus), snippets.open_space(space), call),
        below=partial(output.table, shown),
    )
