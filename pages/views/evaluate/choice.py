"""Evaluate: multiple-choice synonyms, which the visitor may answer too."""

from itertools import takewhile

import streamlit as st

from pages.ui import address, jobs, output, widgets
from pages.ui.text import md
from pages.views.evaluate.figures import intervals
from pages.views.evaluate.sets import Shown
from semantics.analysis.evaluation.scoring import Result, by_measure
from semantics.space import Space


def show(space: Space, result: Result) -> Shown:
    table = jobs.compute("Trying each measure", by_measure, space, result)
    series = {"Accuracy": table[["score", "low", "high"]]}
    figure = intervals(table["measure"].tolist(), series, "Accuracy", chance=result.chance())
    left, right = st.columns(2, gap="medium")
    with left:
        output.chart(figure, "Accuracy under each measure")
        st.caption("As in the TOEFL synonym test, the model picks the choice nearest to the word.")
    with right.container(border=True):
        _play(result)
    with st.expander("The model's wrong answers (this gives the game away)"):
        output.table(result.errors())
    st.page_link(
        "pages/neighbors.py", label="Pick the odd one out", query_params={"view": "Odd one out"}
    )
    return Shown(result.items, figure, "result.items")


def _play(result: Result) -> None:
    questions = result.items.sample(frac=1, random_state=0)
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
            score = f"You **{yours}**, the model **{asked['correct'].sum():.3g}**"
            st.markdown(f"{score}, after {len(given)} of {len(questions):,}.")
            st.button("Start again", on_click=address.change, kwargs={"played": None})
