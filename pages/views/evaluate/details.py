"""Evaluate: each kind of test adds its picture and its errors to the result with the score."""

from dataclasses import replace
from functools import partial
from itertools import takewhile

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic
from pages.figures.map import scatter_map
from pages.ui import address, controls, jobs, output, widgets
from pages.ui.result import Chart, Result
from pages.ui.text import md
from pages.views.comparison import intervals
from semantics.analysis.evaluation.scoring import FEWEST, Evaluation, by_measure
from semantics.space import Space

_ROWS, _SAVED = 1_000, 20  # errors or questions on the page, and errors in a report
_POINTS = 5_000  # in a scatter
_BARS = 60  # sections or categories in a figure


def ratings(result: Result, _space: Space, scored: Evaluation) -> Result:
    errors, verbs = _errors(scored), scored.benchmark.kind == "preference"
    about = (
        "A noun's fit is its cosine with the mean of the nouns that the verb was seen with: "
        "in the model's own text if that is parsed, or else in Wikipedia."
        if verbs
        else "A good model's points rise from left to right. The worst errors are circled."
    )
    heading = (
        "**Worst errors.** An error is the model's percentile for the pair, minus the test set's."
    )
    return replace(
        result,
        pictures=[Chart(_scatter(errors, verbs), "The model's scores against the set's ratings")],
        caveats=[about, *result.caveats],
        table=errors,
        summary=errors[:_SAVED],
        headers={"human": "rating", "error": "error in percentiles"},
        code=f"{result.code}\nresult.errors()",
        beside=partial(_list, heading, errors.rename(columns={"human": "rating"})),
    )


def analogies(result: Result, _space: Space, scored: Evaluation) -> Result:
    table = jobs.compute("Scoring each section", scored.sections)
    shown = table[:_BARS]
    series = {name: shown[[name, f"{name} low", f"{name} high"]] for name in ("Accuracy", "MRR")}
    figure = intervals(shown["section"].tolist(), series, "Score")

    def below() -> None:
        output.table(table[:_ROWS])
        with st.expander("Wrong answers"):
            section = controls.select("Section", table["section"][:_ROWS], "section", width=300)
            errors = _errors(scored)
            wrong = errors[errors["section"] == section].drop(columns="section")
            _list("a is to b as c is to what? The rank is that of the expected word.", wrong)

    about = (
        "The three input words are left out of the ranking. Many questions share the same word "
        f"pairs, so the intervals are based on the number of pairs. A section needs {FEWEST} "
        "covered questions for a score."
    )
    return replace(
        result,
        pictures=[Chart(figure, "Accuracy and mean reciprocal rank in each section")],
        caveats=[about, *result.caveats],
        table=table,
        code=f"{result.code}\nresult.sections()",
        below=below,
    )


def categories(result: Result, _space: Space, scored: Evaluation) -> Result:
    items, chance = scored.items, jobs.compute("Scoring random clusters", scored.chance)
    items = items[items["answer"].isin(items["answer"].unique()[:_BARS])]
    items = items[items["category"].isin(items["category"].unique()[:_BARS])]
    counts = pd.crosstab([items["answer"], items["cluster"]], items["category"])[:_BARS]
    rows = [f"cluster {number}" for _, number in counts.index]
    figure = basic.heatmap(counts.where(counts > 0), rows, counts.columns)
    figure.update_layout(height=min(160 + 22 * len(rows), 700), xaxis_tickangle=-90)
    errors = _errors(scored).drop(columns="cluster").rename(columns={"answer": "put with"})
    about = (
        "K-means groups the words without seeing their categories. If a cluster matches a "
        "category, all its words are in one cell of its row. Random clusters would score "
        f"{chance:.2f}."
    )
    return replace(
        result,
        pictures=[Chart(figure, "How many words of each category fall in each cluster")],
        caveats=[about, *result.caveats],
        table=scored.items,
        summary=errors[:_SAVED],
        code=f"{result.code}\nresult.items",
        beside=partial(
            _list, "**Misplaced words**, and the category that they were put with.", errors
        ),
    )


def choice(result: Result, space: Space, scored: Evaluation) -> Result:
    table = jobs.compute("Trying each measure", by_measure, space, scored)
    chance = jobs.compute("Scoring guesses", scored.chance)
    series = {"Accuracy": table[["score", "low", "high"]]}
    figure = intervals(table["measure"].tolist(), series, "Accuracy", chance=chance)

    def below() -> None:
        with st.expander("The model's wrong answers (these reveal the quiz's answers)"):
            output.table(_errors(scored)[:_ROWS])
        query = {"view": "Odd one out"}
        st.page_link("pages/neighbors.py", label="Pick the odd one out", query_params=query)

    about = "As in the TOEFL synonym test, the model picks the choice nearest to the word."
    return replace(
        result,
        pictures=[Chart(figure, "Accuracy under each measure")],
        caveats=[about, *result.caveats],
        table=scored.items,
        summary=table[["measure", "score", "low", "high"]],
        code=f"{result.code}\nresult.items",
        beside=partial(_play, scored.items.sample(min(len(scored.items), _ROWS), random_state=0)),
        below=below,
    )


def _play(questions: pd.DataFrame) -> None:
    picks = zip(address.get_all("played") or (), questions["choices"], strict=False)
    given = [pick for pick, _ in takewhile(lambda both: both[0] in both[1], picks)]
    st.markdown("**Play against the model**")
    if len(given) < len(questions):
        question = questions.iloc[len(given)]
        st.markdown(f"#### Which is closest in meaning to :primary[{md(question['word'])}]?")
        with widgets.row():
            for i, choice in enumerate(question["choices"]):
                played = {"played": [*given, choice]}
                st.button(
                    md(choice), f"pick-{len(given)}-{i}", on_click=address.change, kwargs=played
                )
    if given:
        asked = questions[: len(given)]
        last, yours = asked.iloc[-1], int((asked["expected"] == given).sum())
        st.markdown(
            f"{'Right' if given[-1] == last['expected'] else 'Wrong'}: **{md(last['word'])}** "
            f"goes with **{md(last['expected'])}**. The model said **{md(last['answer'])}**."
        )
        with widgets.row():
            score = f"You **{yours}**, the model **{asked['correct'].sum():,.4g}**"
            st.markdown(f"{score}, after {len(given)} of {len(questions):,}.")
            st.button("Start again", on_click=address.change, kwargs={"played": None})


def _errors(scored: Evaluation) -> pd.DataFrame:
    return jobs.compute("Listing the errors", scored.errors)


def _list(heading: str, errors: pd.DataFrame) -> None:
    st.markdown(heading)
    output.table(errors[:_ROWS], height=385)


def _scatter(errors: pd.DataFrame, verbs: bool) -> go.Figure:
    """The first errors, which are the worst, are labeled."""
    if len(errors) > _POINTS:
        errors = pd.concat([errors[:8], errors[8:].sample(_POINTS - 8, random_state=0)])
    if verbs:
        verb, noun = errors["verb"], errors["noun"]
        names = (noun + " " + verb).where(errors["relation"] == "subject", verb + " " + noun)
    else:
        names = errors["first"] + "–" + errors["second"]
    worst = min(2, len(names) // 3)
    chart = scatter_map(
        errors[["human", "model"]].to_numpy(),
        [*names[:worst], *[""] * (len(names) - worst)],
        highlight=range(worst),
        hover=names.tolist(),
        axes=("Rating in the set", "Fit in the model" if verbs else "Similarity in the model"),
        width=min(output.chart_width(), 400),
        height=430,
    )
    chart.data[0].marker.opacity = 0.45
    return chart.update_traces(cliponaxis=False, selector={"type": "scatter"})


DETAILS = {
    "similarity": ratings,
    "analogy": analogies,
    "choice": choice,
    "categories": categories,
    "preference": ratings,
}
