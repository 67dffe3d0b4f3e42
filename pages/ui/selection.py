"""The text, the model and the word in use. They follow a visitor from page to page.

The address decides. Where it is silent, a tab goes on with what it last used, and a new tab starts
with the visitor's latest text and model. A view writes what it uses into its address.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import streamlit as st

from pages.ui import address, controls, frame, state
from pages.ui.text import md
from semantics.corpus.query import Query
from semantics.corpus.samples import SAMPLES
from semantics.errors import InputError
from semantics.space import Space
from server import originals

if TYPE_CHECKING:
    from semantics.corpus.corpus import Corpus


@dataclass
class Selection:
    model: str | None = None
    text: str | None = None  # a key, or the name of a sample
    word: str | None = None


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
    """The text in use, with its box. A visitor who has chosen none gets the sample `example`.

    `unfit` says why a view cannot use a text, and what to do about it, or returns "". The view
    then opens on the sample, and says so.
    """
    if asked := address.get("corpus"):  # a change gives a text a new key, but Back has the old
        address.note(corpus=originals.latest(state.workspace(), asked))
    names, chosen = text_names(), text_key()
    reason = unfit(_open(chosen)) if unfit and chosen and chosen != example else ""
    default = example if reason or not chosen else chosen
    key = controls.select("Corpus", names, "corpus", default, width=280, **more)
    if key != default:
        use_text(key)
    elif reason:
        frame.notice(f"This is a sample, not **{md(names[str(chosen)])}**. {reason}")
    address.note(corpus=key)
    corpus = _open(key)
    frame.current().used[corpus.key] = corpus
    return corpus


def text_names() -> dict[str, str]:
    own = {entry.key: entry.name for entry in state.workspace().corpora()}
    return own | {name: f"{sample.label} (sample)" for name, sample in SAMPLES.items()}


def text_key() -> str | None:
    """The text that the visitor last chose or added, if it is still there."""
    names, asked = text_names(), (_current().text, state.workspace().active_corpus)
    return next((key for key in asked if key in names), None)


def use_text(key: str) -> None:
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
    if (last := _current().word) and _is_known(last, source):
        address.note(**{key: last})
        return last
    return example


def word_box(
    source: "Space | Corpus", example: str, key: str = "word", label: str = "Word", **more: Any
) -> str:
    """The box for a view's main query."""
    about = "A word or a phrase. A \\* stands for any letters, and commas join several."
    more.setdefault("width", 260)
    more.setdefault("help", about)
    return controls.text(label, word(source, example, key), key, **more).strip()


def _is_known(typed: str, source: "Space | Corpus") -> bool:
    try:
        return all(term in source for term in Query(typed, source).terms())
    except InputError:
        return False


def _open(key: str) -> "Corpus":
    return state.sample(key) if key in SAMPLES else state.workspace().corpus(key)


def _current() -> Selection:
    return st.session_state.setdefault("_selection", Selection())
