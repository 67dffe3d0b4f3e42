"""Change over time: one word's path, with its neighbors and its lines in each period."""

import pandas as pd
import streamlit as st

from pages.ui import jobs, output, state, widgets
from pages.ui.text import counted, listed, md
from pages.views.change.periods import Study
from semantics.analysis.change.drift import common_words
from semantics.analysis.change.history import timeline
from semantics.corpus.concordance import concordance
from semantics.corpus.tokens import ENGLISH_STOP_WORDS
from semantics.errors import UnknownWordError
from semantics.plots import change as plots
from semantics.web import snippets

_FAVORITES = ("energy", "economy")


def show(study: Study) -> None:
    example = state.cached(("changing word", *study.key), lambda: _example(study))
    typed = widgets.text("Word", example, "word", width=260)
    line = jobs.result(
        ("timeline", *study.key),
        "Building a model for each period",
        lambda progress: timeline(study.periods, progress=progress, **study.options),
        button=study.button,
    )
    try:
        word = line.spelling(typed)
    except UnknownWordError as error:
        near = f" Did you mean {listed(error.suggestions)}?" if error.suggestions else ""
        st.warning(md(error) + near)
        return
    history, figure = line.history(word), None
    with output.problems():
        figure = plots.path(line.path(word), word, min(output.chart_width(), 600))
        st.markdown(_verdict(word, history, study.ordered))
        left, right = st.columns([5, 3], gap="medium")
        with left:
            output.chart(figure, "The word's path among its neighbors")
            st.caption("Boxes are the word itself. Neighbors have the color of their first period.")
        with right:
            output.chart(plots.steps(history), "How far the word moved at each step")

    for row in history.to_dict("records"):
        with st.container(border=True):
            uses = f"{counted(row['count'], 'use')}, {row['per million']:,.0f} per million"
            missing = f"Missing: a vector needs {line.least:,} uses."
            near = missing if row["missing"] else f"Near :primary[{listed(row['neighbors'])}]"
            st.markdown(f"**{md(row['period'])}** :gray[· {uses} ·] {near}")
            if row["count"]:
                lines = concordance(study.periods[row["period"]], word, 5)
                output.corpus_lines(lines.iloc[1:4] if len(lines) == 5 else lines)
    models = snippets.call(timeline, snippets.Name("periods"), **study.options)
    code = snippets.script(*study.code, snippets.call(f"{models}.history", word))
    output.share("history", history, figure, code)


def _example(study: Study) -> str:

    parts = list(study.periods.values())
    shared = common_words(parts, 20) or common_words(parts, 1) or parts[0].words
    content = (
        w for w in shared[len(shared) // 50 :] if w.isalpha() and w not in ENGLISH_STOP_WORDS
    )
    return next((word for word in _FAVORITES if word in shared), None) or next(content, shared[0])


def _verdict(word: str, history: pd.DataFrame, ordered: bool) -> str:
    name = f"**{md(word)}**"
    if history["change"].isna().all():
        return f"Only one period uses {name} enough, so its change cannot be measured."
    step = history.loc[history["change"].idxmax()]
    if step["change"] <= 0:
        return f"{name} never moved more than it would by chance."
    doubt = " So small a gap may well be noise." if step["raw"] < 1.3 * step["expected"] else ""
    return (
        f"{name} {'changed' if ordered else 'differs'} most between **{md(step['since'])}** and "
        f"**{md(step['period'])}**: a distance of {step['raw']:.2f}, where chance gives about "
        f"{step['expected']:.2f}.{doubt}"
    )
