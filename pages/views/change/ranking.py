"""Change over time: the words that changed most and least, and what the control does."""

from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from pages.ui import controls, jobs, output, widgets
from pages.ui.text import counted, listed, md
from pages.views.change.periods import Study
from semantics.analysis.change.ranking import CHANGE_MEASURES, SHUFFLES, changes, word_change
from semantics.analysis.compare.shuffling import has_few_documents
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
    between: str
    code: str
    few: bool  # documents, so that passages were shuffled in their place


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
    if table.empty:
        raise InputError("The periods share only stop words and numbers. Use more text.")
    code = snippets.script(*study.code, call)
    return Ranked(table, measure, f"between {first} and {last}", code, has_few_documents(both))


def ranking(study: Study) -> None:
    row = widgets.row()
    table, measure, between, code, few = _ranked(study, row)
    ends = ["Narrowed", "Broadened"] if measure == "breadth" else ["Most changed"]
    with row:
        end = controls.choice("Show", [*ends, "Least changed"], "way" if len(ends) > 1 else "show")
    if end == "Least changed":  # a change below what chance gives is only noise
        column, title = ("change", "Change") if measure == "breadth" else ("raw", "Distance")
        rows = table.sort_values(column, key=abs, kind="stable")
    else:
        column, title = "change", f"{end.replace('Most c', 'C')} by, less chance"
        rows = table[table["change"] < 0 if end == "Narrowed" else table["change"] > 0]
    rows = rows.head(_SHOWN)

    wide, changed = output.chart_width() > 600, int(table["changed"].sum())
    found = f"**{counted(changed, 'word') if changed else 'No word'}** "
    found += "differed more than between shuffled passages" if few else "changed beyond chance"
    near = ", with the nearest words before → after" if wide else ""
    st.markdown(
        f"{found}, {md(between)}. These are the {end.lower()}{near}; "
        "gray ones are within chance. Click a bar to follow that word."
    )
    if few:
        st.info("With so few documents, this cannot tell change from how any two texts differ.")
    figure = plots.ranking(rows, column, title, wide=wide)
    output.word_chart(figure, f"{end} words", rows["word"], "word", view="One word")
    least = table[["earlier", "later"]].min(axis=None)
    st.caption(
        f"Both periods use these {counted(len(table), 'word')} at least {least:,} times. A word "
        f"counts as changed above {table['threshold'][0]:.2f}; in shuffled periods, seldom does "
        "even one get that far. A change of topic or of style counts too, so read the lines before "
        "you claim a new meaning."
    )
    output.share("change", table, figure, code, title=f"{end} words {between}")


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
