"""Change over time: the corpus, its periods, and how they are modeled."""

from typing import Any, NamedTuple

import streamlit as st

from pages.ui import jobs, state, widgets
from semantics import limits
from semantics.analysis.change import periods
from semantics.analysis.change.drift import PERIOD_METHODS
from semantics.analysis.words.examples import split_list
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models.methods import METHODS
from semantics.web import snippets

_AT_ONCE = 3_000_000  # words; more, or a slower method, wait for a click


class Study(NamedTuple):
    periods: dict[str, Corpus]
    key: tuple[Any, ...]  # names the periods and the options in caches
    options: dict[str, Any]  # method and least, where the user set them
    code: tuple[str, ...]  # lines that define `periods`
    button: str | None
    ordered: bool  # periods of time, not groups
    popover: Any  # the options, for a view to add to


def choose() -> Study:

    with widgets.row():
        corpus = _corpus()
        columns = state.cached(("columns", corpus.key), lambda: periods.period_columns(corpus))
        by = st.selectbox("Split by", columns, key="by", bind="query-params", width=170)
        ordered = periods.is_ordered(corpus, by)
        split = _ranges() if ordered else _groups(corpus, by)
        with (popover := st.popover("Options", icon=":material/tune:")):
            if ordered and by != periods.POSITION:
                about = "Where each period after the first begins. This overrides their number."
                typed = widgets.text(
                    "Start periods at", "", "starts", help=about, placeholder="1865, 1945"
                )
                split = {"starts": split_list(typed.replace(",", ", "))} if typed.strip() else split
            options = _options()

    key = (corpus.key, by, repr(split))
    parts = jobs.result(
        ("periods", *key),
        "Splitting the corpus",
        lambda _: periods.split_periods(corpus, by, **split),
    )
    call = snippets.call(periods.split_periods, corpus, by, **split)
    code = snippets.open_corpus(corpus), f"periods = {call}"
    slow = len(corpus.ids) > _AT_ONCE or "method" in options
    button = "Build a model for each period" if slow else None
    return Study(parts, (*key, repr(options)), options, code, button, ordered, popover)


def _corpus() -> Corpus:
    """The visitor's latest corpus if it has something to split by, or else the addresses."""
    workspace = state.workspace()
    own = workspace.active_corpus
    if own and "corpus" not in st.session_state and "corpus" not in st.query_params:
        latest = workspace.corpus(own)
        if len(latest.metadata.columns) == 1:
            st.session_state["corpus"] = "sotu"
    return widgets.corpus_picker()


def _ranges() -> dict[str, Any]:
    about = "Each gets about as many words. More periods give a finer path, but noisier vectors."
    n = st.number_input(
        "Periods", 2, limits.PERIODS, 4, help=about, key="periods", bind="query-params", width=130
    )
    return {"n": n}


def _groups(corpus: Corpus, by: str) -> dict[str, Any]:
    sizes = state.cached(("groups", corpus.key, by), lambda: periods.group_sizes(corpus, by))
    names = sizes.index[:500].tolist()
    chosen = st.multiselect(
        "Groups, in order",
        names,
        names[:2],
        max_selections=limits.PERIODS,
        key=f"groups{list(corpus.metadata).index(by)}",
        bind="query-params",
        width=320,
    )
    if len(chosen) < 2:
        raise InputError("Choose two or more groups, or split by something else.")
    return {"groups": chosen}


def _options() -> dict[str, Any]:
    method = widgets.choice(
        "Model of each period",
        {name: METHODS[name].label for name in PERIOD_METHODS},
        "method",
        help="SVD is much faster, and steadier on little text.",
    )
    least = st.number_input(
        "Fewest uses",
        2,
        100_000,
        None,
        placeholder="Auto: 20, or less in a small corpus",
        help="A word that a period uses less often is missing from that period.",
        key="least",
        bind="query-params",
    )
    return ({} if method == "svd" else {"method": method}) | ({"least": least} if least else {})
