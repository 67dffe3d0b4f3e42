"""Change over time: the words that changed most and least, and what the control does."""

from contextlib import suppress
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from streamlit.errors import StreamlitAPIException

from pages.ui import jobs, output, widgets
from pages.ui.text import counted, listed, md
from pages.views.change.periods import Study
from semantics.analysis.change.ranking import CHANGE_MEASURES, SHUFFLES, changes, word_change
from semantics.errors import InputError
from semantics.plots import change as plots
from semantics.web import snippets

_SHOWN = 20
_MEASURES = (
    "Cosine: how far a word's vector moved, once the two models are rotated onto each other. "
    "Neighborhood: how much its similarities to its nearest words changed. Breadth: whether the "
    "contexts of its uses grew more varied or more alike."
)


class Ranked(NamedTuple):
    table: pd.DataFrame
    measure: str
    between: str  # Markdown
    code: str


def tables(study: Study, first: str, last: str) -> dict[str, pd.DataFrame]:
    earlier, later = study.periods[first], study.periods[last]
    method, least = study.options.get("method", "svd"), study.options.get("least")
    return jobs.result(
        ("change", *study.key, first, last),
        "Comparing the periods, and shuffled ones",
        lambda progress: changes(
            earlier, later, list(CHANGE_MEASURES), method, least, {}, progress
        ),
        button=study.button,
    )


def _ranked(study: Study, row: Any) -> Ranked:
    names = list(study.periods)
    first, last = names[0], names[-1]
    with row:
        measure = widgets.choice("Measure", CHANGE_MEASURES, "measure", help=_MEASURES)
    if len(names) > 2:
        with study.popover:
            first = st.selectbox("Rank change from", names, key="from", bind="query-params")
            last = st.selectbox("to", names[::-1], key="to", bind="query-params")
    if first == last:
        raise InputError("Under Options, choose two different periods to compare.")
    sides = (snippets.Name(f"periods[{name!r}]") for name in (first, last))
    call = snippets.call(word_change, *sides, measure, **study.options)
    between = f"from **{md(first)}** to **{md(last)}**"
    table = tables(study, first, last)[measure]
    if table.empty:
        raise InputError("The periods share only stop words and numbers. Use more text.")
    return Ranked(table, measure, between, snippets.script(*study.code, call))


def ranking(study: Study) -> None:
    row = widgets.row()
    table, measure, between, code = _ranked(study, row)
    ends = ["Narrowed", "Broadened"] if measure == "breadth" else ["Most changed"]
    with row:
        end = widgets.choice("Show", [*ends, "Least changed"], "way" if len(ends) > 1 else "show")
    if end == "Least changed":  # a change below what chance gives is only noise
        column, title = ("change", "Change") if measure == "breadth" else ("raw", "Distance")
        rows = table.sort_values(column, key=abs, kind="stable")
    else:
        column, title = "change", f"{end.replace('Most c', 'C')} by, beyond chance"
        rows = table[table["change"] < 0 if end == "Narrowed" else table["change"] > 0]
    rows = rows.head(_SHOWN)

    wide = output.chart_width() > 600
    near = ", with their nearest words before → after" if wide else ""
    st.markdown(f"{end} words {between}{near}. Click a bar to follow that word.")
    figure = plots.ranking(rows, column, title, wide=wide)

    def follow() -> None:
        for point in st.session_state["_bars"]["selection"]["points"][:1]:
            word = rows["word"].iloc[point["customdata"]]
            widgets.set_value("word", word)
            with suppress(StreamlitAPIException):  # a box not yet drawn does not set the address
                st.query_params["word"] = word
            widgets.set_value("view", "One word")

    output.chart(figure, f"{end} words", on_select=follow, selection_mode="points", key="_bars")
    changed, least = int(table["changed"].sum()), table.attrs["least"]
    st.caption(
        f"Of the {counted(len(table), 'word')} used at least {least:,} times in both periods, "
        f"{changed:,} changed by more than {table.attrs['threshold']:.2f}, which 1 in 1,000 "
        "reaches in shuffled periods. The others are gray. A change of topic or of style counts "
        "too, so read the lines before you claim a new meaning."
    )
    output.share("change", table, figure, code)


def control(study: Study) -> None:
    table, measure, between, code = _ranked(study, widgets.row())
    if measure == "breadth":
        st.markdown(
            f"Each point is a word, {between}. Breadth is not pushed up or down by frequency, but "
            "it is noisier for rare words. Only the shift of the whole period is taken off."
        )
    else:
        st.markdown(
            f"Each point is a word, {between}. Rare words seem to change more, only because their "
            f"vectors are noisy. So the documents were shuffled between the periods {SHUFFLES} "
            "times, and the change that each word showed then, at its frequency, is taken off."
        )
    sides = ("raw", "As measured"), ("change", "Less what chance gives")
    for place, (column, title) in zip(st.columns(2), sides, strict=True):
        with place:
            figure = plots.by_frequency(table, column, title)
            output.chart(figure, f"{title}, against frequency")
            top = table.nlargest(_SHOWN, column)
            uses = top[["earlier", "later"]].min(axis=1).median()
            st.markdown(f"**Top words:** {listed(top['word'].tolist()[:8])}")
            st.caption(f"The top {len(top)} have a median of {uses:,.0f} uses.")
    output.share("change", table, figure, code)
