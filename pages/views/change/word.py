"""Change over time: one word's path, with its neighbors and its lines in each period."""

import pandas as pd
import streamlit as st

from pages.ui import controls, jobs, output, state
from pages.ui.text import counted, listed, md
from pages.views.change import figures as plots
from pages.views.change.periods import Study
from pages.views.evaluate.verdicts import p_value
from pages.views.groups.rates import verdict as rate_verdict
from semantics.analysis.change.history import timeline
from semantics.analysis.shuffling import FEWEST_DOCUMENTS
from semantics.corpus.concordance import quotations
from semantics.corpus.language import example_word
from server import snippets

_ENOUGH_USES = 30  # in a period


def show(study: Study) -> None:
    example = example_word([*study.periods.values()][-1], ("energy", "economy"))
    typed = controls.text("Word", example, "word", width=260)
    label = "Building a model for each period"
    line = jobs.compute(label, timeline, study.periods, button=study.button, **study.options)
    word = line.spelling(typed)
    history, figure = state.cached(line.history, word), None
    st.markdown(rate_verdict(word, state.cached(line.rates, word)))
    with output.problems():
        figure = plots.path(state.cached(line.path, word), word, min(output.chart_width(), 450))
        st.markdown(_verdict(word, history))
        left, right = st.columns([5, 3], gap="medium")
        with left:
            output.chart(figure, "The word's path among its neighbors")
            st.caption("Boxes are the word itself. Neighbors have the color of their first period.")
        with right:
            output.chart(plots.steps(history), "How far the word's uses moved at each step")
            st.caption("★ marks a step that shuffling the documents does not explain.")

    for row in history.to_dict("records"):
        with st.container(border=True):
            uses = f"{counted(row['count'], 'use')}, {row['per million']:,.0f} per million"
            missing = f"Missing: a vector needs {line.least:,} uses."
            near = missing if row["missing"] else f"Near :primary[{listed(row['neighbors'])}]"
            st.markdown(f"**{md(row['period'])}** :gray[· {uses} ·] {near}")
            if row["count"]:
                lines = quotations(study.periods[row["period"]], word, 5)
                output.corpus_lines(lines.iloc[1:4] if len(lines) == 5 else lines)
    models = snippets.call(timeline, snippets.Name("periods"), **study.options)
    code = snippets.script(*study.code, snippets.call(f"{models}.history", word))
    output.share("history", history, figure, code, title=f"“{word}” over time")


def _verdict(word: str, history: pd.DataFrame) -> str:
    name, steps = f"**{md(word)}**", history[history["changed"]]
    if history["raw"].isna().all():
        return f"Only one period uses {name} enough, so its uses cannot be compared."
    if history["p_corrected"].isna().all():
        return (
            f"The steps of {name} are **untested**: too few documents have it to tell a change "
            "from the differences between any two texts. Use fewer periods, of "
            f"{FEWEST_DOCUMENTS} documents or more."
        )
    if steps.empty:
        return (
            f"The words around {name} changed **no more than by chance** from one period to the "
            f"next ({p_value(history['p_corrected'].min())} for the clearest step). "
            + _evidence(history)
        )
    step = steps.loc[steps["change"].idxmax()]
    return (
        f"The words around {name} changed {'most ' * (len(steps) > 1)}between "
        f"**{md(step['since'])}** and **{md(step['period'])}**: a distance of {step['raw']:.2f}, "
        f"where chance gives about {step['expected']:.2f} ({p_value(step['p_corrected'])})."
    )


def _evidence(history: pd.DataFrame) -> str:
    """How much text a test that found nothing had to go on."""
    tested = history.dropna(subset="p_corrected")
    periods = history["period"].isin([*tested["period"], *tested["since"]])
    least = history["count"][periods].min()
    enough = (
        "enough to find most large changes"
        if least >= _ENOUGH_USES
        else "so few that even a large change could be missed"
    )
    return (
        f"The test covered {len(tested)} of {counted(len(history) - 1, 'step')}, with as few as "
        f"{counted(least, 'use')} in a period, which is {enough}."
    )
