"""Does a model tie one set of words to an attribute more than another set? The WEAT."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic, theme
from pages.figures.map import two_sided
from pages.figures.theme import labels, plain
from pages.ui import controls, output, result, selection, state, widgets
from pages.ui.query import explain
from pages.ui.result import Chart, Result
from pages.ui.text import listed, md
from pages.views.comparison import models, opening, p_value, refuse_with_ready_made
from semantics.analysis.evaluation.bias import (
    Weat,
    published_tests,
    shared_lists,
    weat,
    weat_models,
)
from semantics.analysis.shuffling import LEVEL
from semantics.corpus.query import split_list
from semantics.errors import InputError
from semantics.space import Space
from server import snippets

REMEDY = "Write lists of four or more words that are in the vocabulary."
METHOD = (
    "The word-embedding association test (WEAT) of Caliskan, Bryson & Narayanan 2017. The effect "
    "size is the gap between the two sets of targets, in standard deviations. One-sided "
    "permutation tests of the targets and of the attributes must both give p < 0.05."
)
LIMITS = (
    "**What this test cannot show.** It measures how a text uses these words, not what is true of "
    "people or what any writer believes. Other lists can give another answer, and so can another "
    "training run; rare words and names with other senses (Bill, Kenya) add noise. A small effect "
    "does not make a model fair, nor does a large one tell how a program that uses it behaves."
)


def show() -> Result:
    space, tests = selection.model(), published_tests()
    with widgets.row():
        name = controls.select(
            "Published test", list(tests), "test", "Gender and career", clears="xyab", width=300
        )
        spaces = models("against")
    lists, titles, typed = [], [], []
    editor = st.expander("Change the words, or write your own", type="compact")
    with editor, st.grid(min_column_width=220):
        for key, (title, words) in zip("xyab", tests[name].items(), strict=True):
            label = f"{'Targets' if key in 'xy' else 'Attributes'} {key.upper()}"
            own = split_list(controls.text(label, ", ".join(words), key, lines=4))
            lists.append(own)
            titles.append(title if own == words else ", ".join([*own[:2], "…"][: len(own)]))
            typed += [word for word in own if word not in words]
    try:
        test = state.cached(weat, space, *lists)
    except InputError as error:
        if lists == list(tests[name].values()):
            refuse_with_ready_made(str(error))
        raise
    explain(space, *(word for word in typed if word not in test.missing))
    for word in [word for word in typed if word in test.missing][:1]:
        with output.problems():
            space.vector(word)  # offers near spellings
    x, y, a, b = (f"**{md(title)}**" for title in titles)
    claim = f"ties {x} to {a}, and {y} to {b}, more than the other way around"
    title = "{} and {}, between {} and {}".format(*titles)
    if len(spaces) > 1:
        return side_by_side(spaces, lists, title, claim)
    output.small_corpus_note(space, "tests of bias")
    caveats = [
        "Each bar shows how much closer a word is to one list of attribute words than to the "
        "other, by average cosine."
    ]
    for name, words in zip(titles, lists, strict=True):
        if lacking := [word for word in words if word in test.missing]:
            count = f"{len(lacking)} of {len(words)}"
            caveats.append(f"{md(name)}: the model lacks {count} ({listed(lacking, 40)}).")
    call = snippets.call(weat, space, *lists)
    return Result(
        title=title,
        finding=verdict(test, claim),
        pictures=[Chart(associations(test.words, titles), "Each target word's association")],
        caveats=[*caveats, LIMITS],
        table=test.words,
        headers={"part": "Part of the effect size"},
        method=METHOD,
        code=snippets.script(snippets.open_space(space), f"{call}.words"),
    )


def verdict(test: Weat, claim: str) -> str:
    x, y, a, b = test.sizes
    size = f"effect size is **{test.effect_size:.2f}** ({p_value(test.p_value)})"
    if not test.enough_targets:
        return f"**Too few words to test:** the model knows {x} and {y} of the targets. {REMEDY}"
    if test.found:
        return f"This model {claim}. The {size}."
    if test.p_value >= LEVEL:
        swap = (
            " It leans the other way: swap X and Y to test that." if test.effect_size < -0.5 else ""
        )
        return f"The test does not show that this model {claim}. The {size}.{swap}"
    if not test.enough_attributes:
        return (
            f"The {size}, but there are too few attribute words ({a} and {b}) to test whether the "
            f"model {claim}. {REMEDY}"
        )
    return (
        f"The {size}, but shuffling the attribute words can give as much "
        f"({p_value(test.p_attributes)}). So this does not show that the model {claim}."
    )


def side_by_side(
    spaces: dict[str, Space], lists: list[list[str]], title: str, claim: str
) -> Result:
    shared = state.cached(weat, next(iter(spaces.values())), *shared_lists(spaces, *lists))
    if not (shared.enough_targets and shared.enough_attributes):
        raise InputError(f"Too few words to test: these models share too few of them. {REMEDY}")
    table = state.cached(weat_models, spaces, *lists)
    found = table["model"][table[["p_value", "p_attributes"]].max(axis=1) < LEVEL].tolist()
    finding = f"The test does not show that any of these models {claim}."
    if found:
        finding = f"{listed(found)}: {'each of these' if found[1:] else 'only this model'} {claim}."
    figure = basic.bars(table["model"].tolist(), table["effect_size"], "Effect size")
    headers = {"effect_size": "effect size", "p_value": "p", "p_attributes": "p (attributes)"}
    call = snippets.call(weat_models, snippets.Name("models"), *lists)
    return Result(
        title=f"{title}, in {len(spaces)} models",
        finding=finding,
        pictures=[Chart(figure, "The effect size in each model")],
        caveats=[f"All are tested on the {sum(shared.sizes)} words that they all know.", LIMITS],
        table=table,
        headers=headers,
        method=METHOD,
        code=snippets.script(*opening(spaces), call),
        below=partial(output.table, table.rename(columns=headers)),
    )


def associations(words: pd.DataFrame, titles: Sequence[str]) -> go.Figure:
    """`words` is from `weat`, and `titles` names its four lists. A bar a target word."""
    words = words.sort_values("association", ascending=False, ignore_index=True)
    traces = [
        go.Bar(
            x=rows["association"],
            y=rows.index,
            orientation="h",
            name=plain(title),
            marker_color=color,
            hovertext=labels(rows["word"]),
            customdata=rows["part"],
            hovertemplate="%{hovertext}: %{x:.3f}, which adds %{customdata:.2f} to the effect size",
        )
        for (_, rows), title, color in zip(
            words.groupby("list"), titles, theme.COLORS, strict=False
        )
    ]
    names = {"tickvals": words.index, "ticktext": labels(words["word"]), "autorange": "reversed"}
    chart = theme.figure(traces, height=120 + 21 * len(words), barmode="overlay", yaxis=names)
    return two_sided(chart, words["association"], titles[3], titles[2])


result.show(show())
