"""The button beside a text's box, which chooses some of its documents. See server/filters.py."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.ui import controls, state
from pages.ui.text import md
from semantics.corpus.corpus import Corpus
from semantics.corpus.dates import column_of, is_dates, is_ordered, with_dates
from semantics.corpus.filters import BLANK, Filter, cells_of, described
from server import filters, word_lists

_OFFERED = 1_000  # values of a column; others can be typed
_LABEL = 32  # characters
Change = Callable[[Filter], None]


def show(whole: Any, chosen: Filter, change: Change, noun: str = "documents") -> None:
    """`whole` is a Corpus, or a Space with metadata. `change` is called with the new filter."""
    said = described(chosen)
    label = md(said if len(said) <= _LABEL else said[:_LABEL] + "…") or "Filter"
    box = st.popover(
        label,
        icon=":material/filter_alt:",
        type="primary" if said else "secondary",
        key="filter",
        on_change="rerun",
    )
    if not box.open:
        return
    with box, st.container(width=340):
        columns = state.cached(_columns, whole)
        used = [*chosen["ranges"], *chosen["values"]]
        key = f"filter-column-{filters.whole_key(whole.key)}"
        picked = st.selectbox(f"Choose {noun} by", columns, key=key)
        for name in dict.fromkeys([picked, *used]):
            if name not in columns:
                continue
            ordered = is_ordered(column_of(whole.metadata, name))
            if ordered and (name in chosen["ranges"] or name not in chosen["values"]):
                _range(whole, name, chosen, change)
            if not ordered or name in chosen["values"]:
                _values(whole, name, chosen, change)

        def contains(typed: str) -> None:
            query = word_lists.expanded(state.workspace().files, typed.strip())
            change(chosen | {"containing": query})

        hint = "immigra*" if isinstance(whole, Corpus) else "A part of the label"
        _box("Containing the word", "filter-word", chosen["containing"], contains, hint)
        everything = Filter(values={}, ranges={}, containing="")
        st.button(f"Use all {noun}", on_click=change, args=[everything], disabled=not said)


def _columns(corpus: Corpus) -> list[str]:
    return [*with_dates(corpus.metadata).columns[1:], corpus.metadata.columns[0]]


def _offered(corpus: Corpus, name: str) -> list[str]:
    return sorted(cells_of(corpus.metadata, name).value_counts().index[:_OFFERED])


def _values(whole: Corpus, name: str, chosen: Filter, change: Change) -> None:
    def changed(new: list[str]) -> None:
        change(chosen | {"values": chosen["values"] | {name: new}})

    values, offered = chosen["values"].get(name, []), state.cached(_offered, whole, name)
    st.multiselect(
        md(name),
        list(dict.fromkeys([*offered, *values])),
        values,
        lambda value: value or BLANK,
        placeholder="Any",
        accept_new_options=len(offered) == _OFFERED,
        **controls.bind(f"filter-values-{name}", values, changed),
    )


def _range(whole: Corpus, name: str, chosen: Filter, change: Change) -> None:
    ends = chosen["ranges"].get(name, [None, None])
    hint = "2020-03-31" if is_dates(column_of(whole.metadata, name)) else "Any"
    with st.container(horizontal=True):
        for side, label in enumerate((f"{md(name)} from", f"{md(name)} to")):

            def changed(new: str, side: int = side) -> None:
                both = [new.strip() if i == side else end for i, end in enumerate(ends)]
                change(chosen | {"ranges": chosen["ranges"] | {name: both}})

            _box(label, f"filter-end-{side}-{name}", ends[side], changed, hint)


def _box(label: str, key: str, value: Any, changed: Callable[[str], None], hint: str) -> None:
    text = "" if value is None else str(value)
    bound = controls.bind(key, text, changed)
    st.text_input(label, text, placeholder=hint, autocomplete="off", **bound)
