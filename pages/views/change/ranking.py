"""Change over time: the words that changed most and least, and what the control does."""

from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from pages.ui import controls, jobs, output, widgets
from pages.ui.text import counted, listed, md
from pages.views.change import figures as plots
from pages.views.change.periods import Study
from semantics.analysis.change.ranking import (
    CHANGE_MEASURES,
    SHUFFLES,
    changes,
    rate_changes,
    word_change,
)
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from server import snippets

_SHOWN = 20
_MEASURES = (
    "Cosine: how far a word's vector moved, once the two models are rotated onto each other. "
    "Neighborhood: how much its similarities to its nearest words changed. Breadth: whether the "
    "contexts of its uses grew more varied or more alike."
)


class Ranked(NamedTuple):
    table: pd.DataFrame
    measure: str
    between: str
    code: str
    periods: tuple[Corpus, Corpus]


def _ranked(study: Study, row: Any) -> Ranked:
    names = list(study.periods)
    first, last = names[0], names[-1]
    with row:
        measure = controls.choice("Measure", CHANGE_MEASURES, "measure", help=_MEASURES)
    if len(names) > 2:
        with study.popover:
            first = controls.select("Rank change from", names, "from")
            last = controls.select("to", names, "to", last)
    if first == last:
        raise InputError("Under Options, choose two different periods to compare.")
    sides = (snippets.Name(f"periods[{name!r}]") for name in (first, last))
    call = snippets.call(word_change, *sides, measure, **study.options)
    both, label = (
        (study.periods[first], study.periods[last]),
        "Comparing periods, and shuffled ones",
    )
    table = jobs.compute(label, changes, *both, button=study.button, **study.options)[measure]
    code = snippets.script(*study.code, call)
    return Ranked(table, measure, f"between {first} and {last}", code, both)


def ranking(study: Study) -> None:
    row = widgets.row()
    table, measure, between, code, periods = _ranked(study, row)
    ends = ["Narrowed", "Broadened"] if measure == "breadth" else ["Most changed"]
    with row:
        end = controls.choice("Show", [*ends, "Least changed"], "way" if len(ends) > 1 else "show")
    rows, title = _bars(table, measure, end)
    wide = output.chart_width() > 600
    st.markdown(_verdict(table, measure, md(between)))
    with output.problems():
        rates = jobs.compute("Comparing frequencies", rate_changes, *periods)
        if said := _rate_verdict(rates):
            st.markdown(said)
    near = ", with the nearest words before → after" if wide else ""
    marks = "" if table["z"].isna().all() else " Blue ones passed the test, and gray ones did not."
    st.caption(f"These are the {end.lower()}{near}.{marks} Click a bar to follow that word.")
    figure = plots.ranking(rows, "size", title, wide=wide)
    output.word_chart(figure, f"{end} words", rows["word"], "word", view="One word")
    least = table[["earlier", "later"]].min(axis=None)
    st.caption(
        f"Both periods use these {counted(len(table), 'word')} at least {least:,} times. The test "
        "shuffles whole documents, and where nothing changed it marks any word in about 1 text of "
        "20. A change of topic or of style counts too, so read the lines before you claim a new "
        "meaning."
    )
    output.share("change", table, figure, code, title=f"{end} words {between}")


def _bars(table: pd.DataFrame, measure: str, end: str) -> tuple[pd.DataFrame, str]:
    """The rows to draw, each with the `size` of its bar, and the title of the axis."""
    if end == "Least changed":  # a change below what chance gives is only noise
        column, title = ("change", "Change") if measure == "breadth" else ("raw", "Distance")
        return table.assign(size=table[column].abs()).nsmallest(_SHOWN, "size"), title
    size = -table["change"] if end == "Narrowed" else table["change"]
    rows = table.assign(size=size.clip(lower=0))
    rows = rows[size > 0] if measure == "breadth" else rows[(size > 0) | rows["changed"]]
    rows = rows.sort_values(["changed", "size"], ascending=False).head(_SHOWN)  # marked ones first
    return rows, f"{end.replace('Most c', 'C')} by, less chance"


def _verdict(table: pd.DataFrame, measure: str, between: str) -> str:
    if table["z"].isna().all():
        return (
            f"The differences {between} are **untested**: with so few documents, no test can tell "
            "change from the differences between any two texts."
        )
    what = "the variety of their contexts" if measure == "breadth" else "the words around them"
    tested = f"{counted(len(table), 'word')} were tested for a change in {what}"
    if changed := table["word"][table["changed"]].tolist():
        found = f"**{counted(len(changed), 'word')}** changed beyond chance {between}"
        return f"{found}: {listed(changed)}. In all, {tested}."
    said = f"**No word** changed beyond chance {between}. {tested}."
    if measure == "breadth":
        return f"{said} This test misses more than that of the other two measures."
    power = table["power"][0]
    enough = "enough text to find most" if power > 0.5 else "too little text to find most"
    return (
        f"{said} There is {enough} large changes: when words were given another word's later uses "
        f"as a check, the test found {power:.0%} of them."
    )


def _rate_verdict(rates: pd.DataFrame) -> str:
    """The words whose frequency changed. Those that a period lacks cannot be in the ranking."""
    marked = rates[rates["distinct"]]
    rose, fell = marked[marked["z"] > 0], marked[marked["z"] < 0][::-1]
    kinds = {
        "Appeared": rose[rose["others"] == 0],
        "Used more": rose[rose["others"] > 0],
        "Used less": fell[fell["rate"] > 0],
        "Fell to nothing": fell[fell["rate"] == 0],
    }
    return " ".join(
        f"**{kind}:** {listed(rows['word'].tolist(), 5)}."
        for kind, rows in kinds.items()
        if len(rows)
    )


def control(study: Study) -> None:
    table, measure, between, code, _ = _ranked(study, widgets.row())
    taken = (
        "Breadth is noisier for rare words, but only the shift of the whole period is taken off."
        if measure == "breadth"
        else "Rare words can seem to change only because their vectors are noisy. So the documents "
        f"were shuffled between the periods {SHUFFLES} times, and the change that each word showed "
        "then, at its frequency, is taken off."
    )
    st.markdown(f"Each point is a word, {md(between)}. {taken}")
    sides = {"raw": "As measured", "change": "Less what chance gives"}
    figure = plots.by_frequency(table, sides, wide=output.chart_width() > 600)
    output.chart(figure, "Change against frequency, before and after the control")
    uses = table[["earlier", "later"]].min(axis=1)
    for place, (column, title) in zip(st.columns(2), sides.items(), strict=True):
        top = table.nlargest(_SHOWN, column)
        place.markdown(f"**{title}:** {listed(top['word'].tolist()[:8])}")
        place.caption(f"The top {len(top)} have a median of {uses[top.index].median():,.0f} uses.")
    output.share("change", table, figure, code, title=f"Change and frequency, {between}")
