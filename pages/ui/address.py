"""A view's state is the query in its address, and nothing else.

A control shows what the address says, and asks for a change when it is used. Each run begins by
applying the changes, as one step in the browser's history. So a link, a reload, Back and Forward
all give the same screen, and no view can see what another's controls held.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn
from urllib.parse import urlencode

import streamlit as st

from pages.ui import internals

Query = dict[str, list[str]]
SHARED = ("model", "corpus")  # these mean the same in every view


@dataclass
class _Tab:
    page: str | None = None
    query: Query = field(default_factory=dict)
    changes: dict[str, list[str] | None] = field(default_factory=dict)
    # A tap right after typing reaches us before the browser has heard of the new address.
    outdated: list[Query] = field(default_factory=list)
    views: dict[tuple[str | None, str], Query] = field(default_factory=dict)  # as each was left
    noted: Query = field(default_factory=dict)
    runs: int = 0
    slot: Any = None


def enter(page: str) -> None:
    """The shell calls this first in every run."""
    tab = _tab()
    shown = {name: st.query_params.get_all(name) for name in st.query_params}
    if page != tab.page or internals.came_by_history():
        tab.changes.clear()
        tab.outdated.clear()
    if shown not in tab.outdated:
        tab.query, tab.outdated = shown, []
    tab.page, tab.noted, tab.runs, tab.slot = page, {}, tab.runs + 1, st.empty()
    if tab.changes:
        tab.outdated += [shown, tab.query]
        tab.query = {name: v for name, v in (tab.query | tab.changes).items() if v is not None}
        st.query_params.from_dict(tab.query)
        tab.changes.clear()


def get(name: str) -> str | None:
    values = get_all(name)
    return None if values is None else values[-1] if values else ""


def get_all(name: str) -> list[str] | None:
    values = _tab().query.get(name)
    return None if values is None else [value for value in values if value]


def link() -> str:
    """The path and query of this screen."""
    tab = _tab()
    return f"/{tab.page}?{urlencode(tab.query, doseq=True)}".rstrip("?")


def packed(values: Mapping[str, Any]) -> Query:
    """Values as the query of a link to another page."""
    return {name: texts for name, value in values.items() if (texts := _texts(value))}


def change(**values: Any) -> None:
    """For a callback: ask for new values. None removes one, so that its default shows."""
    _tab().changes.update({name: _texts(value) for name, value in values.items()})


def go(**values: Any) -> NoReturn:
    """For an action: show the screen with these values."""
    change(**values)
    st.rerun()


def note(**values: Any) -> None:
    """Write down what the screen already shows, without a step in the browser's history."""
    tab = _tab()
    new = {name: _texts(value) or [] for name, value in values.items()}
    if all(tab.query.get(name, []) == texts for name, texts in new.items()):
        return
    tab.outdated.append(tab.query)
    tab.query = {name: v for name, v in (tab.query | new).items() if v}
    tab.noted |= new
    data = json.dumps([tab.page, tab.noted, tab.runs]).replace("<", "\\u003c")
    tab.slot.html(f"<script>({_REPLACE})(...{data})</script>", unsafe_allow_javascript=True)


def change_view(old: str, new: str, keep: Iterable[str] = ()) -> None:
    """For a callback: leave a view, and find another as it was left. `keep` names go along."""
    tab = _tab()
    now = {name: v for name, v in (tab.query | tab.changes).items() if v is not None}
    tab.views[tab.page, old] = now
    kept = {name: now.get(name) for name in (*SHARED, *keep)}
    tab.changes = dict.fromkeys(now) | tab.views.get((tab.page, new), {}) | kept | {"view": [new]}


def run_number() -> int:
    return _tab().runs


def _tab() -> _Tab:
    return st.session_state.setdefault("_address", _Tab())


def _texts(value: Any) -> list[str] | None:
    if value is None:
        return None
    if isinstance(value, list | tuple):
        return [str(item) for item in value] or [""]
    return [str(value).lower() if isinstance(value, bool) else str(value)]


# Streamlit can only add to the history, and Back would then seem to do nothing.
_REPLACE = """(page, query) => {
  const url = new URL(location);
  if (url.pathname.split("/").pop() !== page) return;
  for (const [name, values] of Object.entries(query)) {
    url.searchParams.delete(name);
    values.forEach((value) => url.searchParams.append(name, value));
  }
  history.replaceState({}, "", url);
}"""
