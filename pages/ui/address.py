"""A view's state is the query in its address, and nothing else.

A control shows what the address says, and asks for a change when it is used. Each run begins by
applying the changes, as one step in the browser's history. So a link, a reload, Back and Forward
all give the same screen, and no view can see what another's controls held.
"""

import hashlib
import json
import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn
from urllib.parse import quote_plus, urlencode

import streamlit as st

from pages.ui import internals
from semantics.errors import InputError
from semantics.paths import APP
from server.store import Store

Query = dict[str, list[str]]
SHARED = ("model", "corpus", "where", "present")  # these mean the same in every view
_SAVED_TEXTS = 200
_OUTDATED = 20
_LONGEST = 3_000  # characters of one value; proxies refuse an address of 8,000
TYPED = "typed"  # the kind of stored file that holds a longer one


@dataclass
class _Tab:
    page: str | None = None
    query: Query = field(default_factory=dict)
    shown: Query = field(default_factory=dict)  # the query as Streamlit knows it
    changes: dict[str, Any] = field(default_factory=dict)
    leaving: tuple[str, str, Iterable[str]] | None = None  # the arguments of change_view
    # A tap right after typing reaches us before the browser has heard of the new address.
    outdated: list[Query] = field(default_factory=list)
    views: dict[tuple[str | None, str], Query] = field(default_factory=dict)  # as each was left
    arriving: Query | None = None  # the query for the page that `visit` is opening
    slot: Any = None
    files: Any = None


def enter(page: str, files: Store) -> None:
    """The shell calls this first in every run."""
    tab, returned = _tab(), internals.came_by_history()
    tab.shown = {name: st.query_params.get_all(name) for name in st.query_params}
    tab.files, tab.slot = files, st.empty()
    if page != tab.page or returned:
        query = tab.shown if tab.arriving is None else tab.arriving
        if get("present") == "true" and not returned:  # a talk goes on across pages
            query = query | {"present": ["true"]}
        tab.page, tab.query, tab.outdated = page, query, [tab.shown]
    else:
        if tab.shown not in tab.outdated:
            tab.query, tab.outdated = tab.shown, []
        if tab.changes or tab.leaving:
            _apply(tab)
    tab.changes, tab.leaving, tab.arriving = {}, None, None
    _correct(tab)


def get(name: str) -> str | None:
    values = get_all(name)
    return None if values is None else values[-1] if values else ""


def get_all(name: str) -> list[str] | None:
    values = _tab().query.get(name)
    return None if values is None else [_unpacked(value) for value in values if value]


def link() -> str:
    """The path and query of this screen."""
    tab = _tab()
    return f"/{tab.page}?{urlencode(tab.query, doseq=True)}".rstrip("?")


def packed(values: Mapping[str, Any]) -> Query:
    """Values as a query. A text too long for an address is kept in the workspace, and named."""
    return {name: list(map(_short, texts)) for name, v in values.items() if (texts := _texts(v))}


def change(**values: Any) -> None:
    """For a callback: ask for new values. None removes one, so that its default shows."""
    _tab().changes.update(values)


def go(**values: Any) -> NoReturn:
    """For an action: show the screen with these values."""
    change(**values)
    st.rerun()


def visit(page: str, query: Mapping[str, Any]) -> NoReturn:
    """For an action: show a screen of this page or of another."""
    tab = _tab()
    if page == tab.page:
        go(**dict.fromkeys(tab.query.keys() - {"present"}) | dict(query))
    if not (APP / (script := f"pages/{page or 'start'}.py")).is_file():
        raise InputError(f"The app has no page /{page}.")
    tab.arriving = packed(query)
    # Streamlit writes the query that it is given into the old page's address too.
    st.switch_page(script, query_params=tab.query)


def note(**values: Any) -> None:
    """Write down what the screen already shows, without a step in the browser's history."""
    tab = _tab()
    if (query := packed(tab.query | values)) != tab.query:
        tab.outdated = [*tab.outdated[-_OUTDATED:], tab.shown, tab.query]
        tab.query = query
        _correct(tab)


def change_view(old: str, new: str, keep: Iterable[str] = ()) -> None:
    """For a callback: leave a view, and find another as it was left. `keep` names go along."""
    _tab().leaving = old, new, keep


def _tab() -> _Tab:
    return st.session_state.setdefault("_address", _Tab())


def _apply(tab: _Tab) -> None:
    tab.outdated = [*tab.outdated[-_OUTDATED:], tab.shown, tab.query]
    tab.query = packed(tab.query | tab.changes)
    if tab.leaving:
        old, new, keep = tab.leaving
        tab.views[tab.page, old] = tab.query
        along = {name: tab.query.get(name) for name in (*SHARED, *keep)}
        tab.query = packed(tab.views.get((tab.page, new), {}) | along | {"view": new})
    st.query_params.from_dict(tab.query)
    tab.shown = tab.query


def _correct(tab: _Tab) -> None:
    """Streamlit can only add to the history, so a script puts the address right in place."""
    right = {name: tab.query.get(name, []) for name in tab.shown | tab.query}
    if wrong := {name: values for name, values in right.items() if values != tab.shown.get(name)}:
        data = json.dumps([tab.page, wrong, time.time()]).replace("<", "\\u003c")
        tab.slot.html(f"<script>({_CORRECT})(...{data})</script>", unsafe_allow_javascript=True)


def _texts(value: Any) -> list[str] | None:
    if value is None:
        return None
    if isinstance(value, list | tuple):
        return [str(item) for item in value] or [""]
    return [str(value).lower() if isinstance(value, bool) else str(value)]


def _short(text: str) -> str:
    if len(quote_plus(text)) <= _LONGEST:
        return text
    files, name = _tab().files, "saved-" + hashlib.sha256(text.encode()).hexdigest()[:32]
    try:
        files.put(TYPED, name, text.encode())
    except InputError:  # with no room for it, a long address is better than a lost text
        return text
    for old in files.list(TYPED)[:-_SAVED_TEXTS]:
        files.delete(TYPED, old.name)
    return name


def _unpacked(text: str) -> str:
    if not re.fullmatch("saved-[0-9a-f]{32}", text):
        return text
    if file := _tab().files.get(TYPED, text):
        return file.read().decode()
    note(**{name: None for name, texts in _tab().query.items() if text in texts})
    raise InputError(
        "This link needs a long text that is private to someone else, or that was deleted. "
        "Reload the page to go on without it."
    )


_CORRECT = """(page, wrong) => {
  const url = new URL(location);
  if (url.pathname.split("/").pop() !== page) return;
  for (const [name, values] of Object.entries(wrong)) {
    url.searchParams.delete(name);
    values.forEach((value) => url.searchParams.append(name, value));
  }
  history.replaceState({}, "", url);
}"""
