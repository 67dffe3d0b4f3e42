"""The text with its filter, the model and the word in use. They follow a visitor between pages.

The address decides. Where it is silent, a tab goes on with what it last used, and a new tab starts
with the visitor's latest text and model. A view writes what it uses into its address.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

import streamlit as st

from pages.ui import address, controls, filter_box, frame, internals, list_box, state
from pages.ui.text import md
from semantics.corpus.filters import Filter
from semantics.corpus.query import Query
from semantics.corpus.samples import SAMPLES
from semantics.errors import InputError
from semantics.space import Space
from server import filters, originals

if TYPE_CHECKING:
    from semantics.corpus.corpus import Corpus

_PLACES = ("page", "document", "point")  # controls that count rows, which a new filter renumbers


@dataclass
class Selection:
    model: str | None = None
    text: str | None = None  # a key, or the name of a sample
    word: str | None = None
    where: dict[str, list[str]] = field(default_factory=dict)  # by text, its filter's conditions


def model() -> Space:
    """The model in use. Asking for it shows the model box."""
    key, names, page = model_key(), state.model_names(), frame.current()
    if address.get("model") not in (None, *names):
        st.info("This link is to a model that is private to someone else, or that was deleted.")
        st.button("Continue with my models", on_click=address.change, kwargs={"model": None})
        st.stop()
    space = state.workspace().model(key)
    if not page.picks_model:
        page.picks_model = True
        use_model(key)
        address.note(model=key)
        with page.header:
            controls.select("Model", names, "model", key, width=480)
        page.used[key] = space
    return space


def model_key() -> str:
    names = state.model_names()
    asked = (address.get("model"), _current().model)
    return next((key for key in asked if key in names), None) or state.workspace().active_model


def use_model(key: str) -> None:
    if _current().model != key:
        _current().model = state.workspace().active_model = key
    if address.get("model"):
        address.note(model=key)


def text(
    example: str = "sotu", unfit: Callable[["Corpus"], str] | None = None, **more: Any
) -> "Corpus":
    """The documents in use, with the text's box and its filter. A visitor who has chosen no text
    gets the sample `example`. A view that changes the text must ask for the `whole`.

    `unfit` says why a view cannot use a text, and what to do about it, or returns "". The view
    then opens on the sample, and says so.
    """
    if asked := address.get("corpus"):  # a change gives a text a new key, but Back has the old
        address.note(corpus=originals.latest(state.workspace(), filters.whole_key(asked)))
    names, chosen = text_names(), text_key()
    reason = unfit(_open(chosen)) if unfit and chosen and chosen != example else ""
    default = example if reason or not chosen else chosen
    more["clears"] = [*more.get("clears", ()), "where"]
    row = st.container(horizontal=True, vertical_alignment="bottom", width="content", gap="xsmall")
    with row:
        key = controls.select("Corpus", names, "corpus", default, width=280, **more)
    if key != default:
        _choose_text(key)
    elif reason:
        frame.notice(f"This is a sample, not **{md(names[str(chosen)])}**. {reason}")
    address.note(corpus=key)
    with row:
        corpus = _filtered(key, more["clears"])
    frame.current().used[corpus.key] = corpus
    return corpus


def whole(corpus: "Corpus") -> "Corpus":
    """The text with all its documents, whatever the filter."""
    key = filters.whole_key(corpus.key)
    return corpus if key == corpus.key else cast("Corpus", state.source(key))


def unfiltered(corpus: "Corpus") -> "Corpus":
    """The `whole`, for a view that changes the text. Its result says so."""
    if (everything := whole(corpus)) is not corpus:
        frame.current().used = {everything.key: everything}
        st.caption("This view changes the whole text, so it shows all documents, with no filter.")
    return everything


def chosen_text() -> "Corpus | None":
    """The whole text that `text` will open if it can, for a page that must know beforehand."""
    key = address.get("corpus") or text_key()
    return _open(key) if key in text_names() else None


def _filtered(key: str, clears: list[str]) -> "Corpus":
    """Back and Forward go to an address as it was, so one with no filter then means none."""
    corpus, conditions = _open(key), address.get_all("where")
    if conditions is None:
        conditions = [] if internals.came_by_history() else _current().where.get(key, [])
    chosen, unknown = filters.parsed(corpus, conditions)
    if unknown:
        frame.notice(f"This text has no column for “{md(unknown[0][:80])}”, so that was not used.")
    conditions = _current().where[key] = filters.written(chosen)
    address.note(where=conditions or None)
    if conditions and not text_key():
        _choose_text(key)

    def change(new: Filter) -> None:
        places = {name: None for name in _PLACES if name in clears}
        address.change(where=filters.written(new), **places)

    if len(corpus.metadata) > 1 or conditions:
        filter_box.show(corpus, chosen, change)
    return state.cached(filters.filtered, corpus, conditions) if conditions else corpus


def text_names() -> dict[str, str]:
    own = {entry.key: entry.name for entry in state.workspace().corpora()}
    return own | {name: f"{sample.label} (sample)" for name, sample in SAMPLES.items()}


def text_key() -> str | None:
    """The text that the visitor last chose or added, if it is still there."""
    names, asked = text_names(), (_current().text, state.workspace().active_corpus)
    return next((key for key in asked if key in names), None)


def use_text(key: str) -> None:
    """Go on with a new text. Only a new version of the one in use keeps the filter."""
    old = address.get("corpus") or text_key() or ""
    if originals.latest(state.workspace(), old) == key:
        _current().where[key] = _current().where.get(old, [])
    else:
        address.note(where=None)
    _choose_text(key)


def _choose_text(key: str) -> None:
    _current().text = key
    if key not in SAMPLES:
        state.workspace().active_corpus = key
    if address.get("corpus"):
        address.note(corpus=key)


def word(source: "Space | Corpus", example: str, key: str = "word") -> str:
    """What the address asks for under `key`. Or else the word last picked, if `source` has it."""
    if (asked := address.get(key)) is not None:
        if _is_known(asked, source):
            _current().word = asked
        return asked
    if internals.came_by_history():  # that screen had no word picked, so it showed its example
        _current().word = None
    if (last := _current().word) and _is_known(last, source):
        address.note(**{key: last})
        return last
    return example


def word_box(
    source: "Space | Corpus", example: str, key: str = "word", label: str = "Word", **more: Any
) -> str:
    """The box for a view's main query."""
    about = "A word or a phrase. A \\* stands for any letters, and commas join several."
    about += " A saved list's name goes in braces."
    more.setdefault("width", 260)
    more.setdefault("help", about)
    return controls.text(label, word(source, example, key), key, **more).strip()


def list_button(source: "Space | Corpus", key: str = "word") -> None:
    """Saved lists, for the box `key`. A text's own model suggests words, if it has one."""
    model = model_key()
    if not isinstance(source, Space):
        text = filters.whole_key(source.key)
        own = [e.key for e in state.workspace().models() if e.about.get("corpus") == text]
        model = own[0] if own and model not in own else model
    list_box.show(source, key, frame.current().boxes[key].strip(), model)


def _is_known(typed: str, source: "Space | Corpus") -> bool:
    try:
        return all(term in source for term in Query(typed, source).terms())
    except InputError:
        return False


def _open(key: str) -> "Corpus":
    return state.sample(key) if key in SAMPLES else state.workspace().corpus(key)


def _current() -> Selection:
    return st.session_state.setdefault("_selection", Selection())
