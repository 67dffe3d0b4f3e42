"""Change over time: the corpus, its periods, and how they are modeled."""

from typing import Any, NamedTuple

import streamlit as st

from pages.ui import controls, jobs, selection, widgets
from pages.ui.text import md
from pages.views.groups import ABOUT_ONE_TEXT
from semantics import limits
from semantics.analysis.change.drift import PERIOD_METHODS
from semantics.analysis.change.periods import POSITION, period_columns, split_periods, usual_periods
from semantics.corpus.corpus import Corpus
from semantics.corpus.query import split_list
from semantics.models.methods import METHODS
from server import snippets

KEYS = ("over", "periods", "starts", "method", "least")  # of the controls that all views share
_AT_ONCE = 3_000_000  # words; more, or a slower method, wait for a click


class Study(NamedTuple):
    corpus: Corpus
    periods: dict[str, Corpus]
    options: dict[str, Any]  # method and least, where the user set them
    code: tuple[str, ...]  # lines that define `periods`
    method: str  # the start of a result's method
    button: str | None
    row: Any  # the controls and the options, for a view to add to
    popover: Any


def choose() -> Study:
    ends = ["starts", "from", "to"]
    row = widgets.row()
    with row:
        corpus = selection.text(unfit=_undated, clears=[*ABOUT_ONE_TEXT, *ends])
        by = controls.select(
            "Split by", time_columns(corpus), "over", clears=[*ends, "step"], width=190
        )
        count, popover = st.container(width=130), st.popover("Options", icon=":material/tune:")
    with popover:
        about = "To set the periods yourself, type where the second, the third and so on begin."
        more: dict[str, Any] = {"help": about, "placeholder": "1865, 1945", "clears": ends[1:]}
        typed = "" if by == POSITION else controls.text("Start periods at", "", "starts", **more)
    with count:
        about = (
            "Each period gets about the same number of words. With more periods, each has less "
            "text, so changes are harder to find."
        )
        more = {"help": about, "clears": ends, "disabled": bool(starts := split_list(typed))}
        usual = len(starts) + 1 if starts else usual_periods(corpus)
        n = controls.number("Periods", "periods", 2, limits.PERIODS, usual, **more)
    options = _options(popover)
    split: dict[str, Any] = {"starts": starts} if starts else {"n": n}
    periods = jobs.compute("Splitting the corpus", split_periods, corpus, by, **split)
    notes = next(iter(periods.values())).notes
    if len(periods) < n and not starts:
        notes = [*notes, f"The values of {by} give only {len(periods)} periods."]
    if notes:
        st.info(md(" ".join(notes)))
    call = snippets.call(split_periods, corpus, by, **split)
    slow = len(corpus.ids) > _AT_ONCE or "method" in options
    button = "Build a model for each period" if slow else None
    code = snippets.open_corpus(corpus), f"periods = {call}"
    model = METHODS[options.get("method", "svd")].label
    method = (
        f"The text is split by {by}. Each period gets its own {model} model, aligned by a "
        "Procrustes rotation (Hamilton, Leskovec & Jurafsky 2016)."
    )
    return Study(corpus, periods, options, code, method, button, row, popover)


def time_columns(corpus: Corpus) -> list[str]:
    return jobs.compute("Looking for dates", period_columns, corpus)


def _undated(corpus: Corpus) -> str:
    if time_columns(corpus)[0] != POSITION:
        return ""
    return (
        "That text has no dates. To add them, give it a column named year or date under Your "
        "text, or name its files as in 2024-01-03.txt. You can also choose it here, and compare "
        "its earlier and later parts."
    )


def _options(popover: Any) -> dict[str, Any]:
    methods = {name: METHODS[name].label for name in PERIOD_METHODS}
    with popover:
        about = "SVD is much faster, and steadier on little text."
        method = controls.choice("Model of each period", methods, "method", help=about)
        about = "A word that a period uses less often is missing from that period."
        auto = "Auto: 20, or less in a small corpus"
        least = controls.number(
            "Fewest uses", "least", 2, 100_000, None, placeholder=auto, help=about
        )
    options: dict[str, Any] = {} if method == next(iter(methods)) else {"method": method}
    return options | ({"least": least} if least else {})
