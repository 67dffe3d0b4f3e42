"""Inputs that pages share. Those with a `key` keep their value in the address, under that name."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.ui import state
from pages.ui.text import listed, md
from semantics.analysis.words.examples import known_words, split_list
from semantics.errors import UnknownWordError
from semantics.settings import Setting, Settings
from semantics.space import Space

if TYPE_CHECKING:
    from semantics.corpus.corpus import Corpus
    from semantics.files.unpack import File

_LONGEST = 20_000  # characters in a typed list


def row() -> Any:
    """A container for controls side by side, which wraps on a phone."""
    return st.container(horizontal=True, vertical_alignment="bottom")


def view(*names: str) -> str:
    """The page's tabs. Only the chosen one runs."""
    return choice("View", names, "view", label_visibility="collapsed")


def choice(label: str, options: Iterable[str] | Mapping[str, str], key: str, **more: Any) -> str:
    """One of a few of our own options, as a row of buttons. A mapping gives each one's label."""
    names = options if isinstance(options, Mapping) else {option: option for option in options}
    _follow(key, more.setdefault("default", next(iter(names))))
    chosen = st.segmented_control(
        label,
        list(names),
        format_func=names.__getitem__,
        required=True,
        wrap=True,
        **_bound(key),
        **more,
    )
    return chosen if chosen in names else more["default"]


def text(label: str, example: str, key: str, *, lines: int = 1, **more: Any) -> str:
    """A text box that opens on an example."""
    _follow(key, example)
    if lines > 1:
        typed = st.text_area(label, example, height=46 + 23 * lines, **_bound(key), **more)
    else:
        typed = st.text_input(label, example, autocomplete="off", **_bound(key), **more)
    return typed[:_LONGEST]


def require(space: Space, **typed: str) -> None:
    """Stop at the first unknown word, say why, and offer near spellings. Names are widget keys."""
    for key, word in typed.items():
        try:
            space.rows(word)
        except UnknownWordError as error:
            st.warning(md(error))
            with row():
                if error.suggestions:
                    st.markdown("Did you mean", width="content")
                for near in error.suggestions:
                    st.button(md(near), key=f"near-{near}", on_click=set_value, args=[key, near])
            st.stop()


def words_in(space: Space, typed: str | Iterable[str]) -> list[str]:
    """The known words of a typed list. The page names the rest."""
    known, unknown = known_words(space, split_list(typed) if isinstance(typed, str) else typed)
    if unknown:
        st.info(f"Left out, since the model has no vector for them: {listed(unknown)}.")
    return known


def take_uploads(key: str) -> list["File"]:
    """An uploader's files. This frees Streamlit's copies, which last until the tab closes."""
    from semantics.files.unpack import File

    uploads = st.session_state[key] or []
    if context := get_script_run_ctx():
        for upload in uploads:
            context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]
    return [File(upload.name, upload.getvalue()) for upload in uploads]


def set_value(key: str, value: Any) -> None:
    """Change a widget from a callback."""
    st.session_state[key] = value


def ranking(table: pd.DataFrame, name: str, sets: str, *, negate: bool = False) -> None:
    """Words (column 1) as bars (column 2). A click puts the word in the widget with key `sets`."""
    words, values = table.iloc[:, 0].tolist(), table.iloc[:, 1].to_numpy() * (-1 if negate else 1)
    counts = table["frequency"].tolist() if "frequency" in table else [None] * len(table)
    full = max(float(values.max(initial=0)), 1)
    bars = (f".st-key-{name}-{i}{{--bar:{max(v, 0) / full:.1%}}}" for i, v in enumerate(values))
    st.html(f"<style>{''.join(bars)}</style>")
    with st.container(key=f"ranking-{name}", gap="xxsmall"):
        for i, (word, value, count) in enumerate(zip(words, values, counts, strict=True)):
            number = f"{value:,.0f}" if abs(value) >= 1_000 else f"{value:.3f}"
            label = f"**{md(word)}** {number}" + ("" if count is None else f" *{count:,}×*")
            st.button(label, f"{name}-{i}", on_click=set_value, args=[sets, word], width="stretch")


def corpus_picker(fallback: str = "sotu", *, label: str = "Corpus") -> "Corpus":
    """One of the visitor's corpora or a sample. It opens on their latest, or on `fallback`."""
    from semantics.corpus.samples import SAMPLES

    workspace = state.workspace()
    names = {entry.key: entry.name for entry in workspace.corpora()}
    first = workspace.active_corpus if workspace.active_corpus in names else fallback
    names |= {name: f"{sample.label} (sample)" for name, sample in SAMPLES.items()}
    key = st.selectbox(
        label, names, list(names).index(first), names.__getitem__, width=280, **_bound("corpus")
    )
    return state.sample(key) if key in SAMPLES else workspace.corpus(key)


def rename_and_delete(
    key: str, name: str, consequence: str, after: Callable[[], None] = lambda: None
) -> None:
    """Two buttons for one of the visitor's models or corpora. `after` follows either change."""

    def rename() -> None:
        if (typed := st.session_state[f"name-{key}"]).strip():
            state.workspace().rename(key, typed)
            after()

    def delete() -> None:
        state.workspace().delete(key)
        after()

    with st.popover("Rename", icon=":material/edit:"), st.form("rename", border=False):
        st.text_input("New name", name, max_chars=80, key=f"name-{key}")
        st.form_submit_button("Save", on_click=rename)
    with st.popover("Delete", icon=":material/delete:", key=f"delete-{key}"):
        st.markdown(f"Delete **{md(name)}** for good? {consequence}")
        st.button("Yes, delete it", type="primary", on_click=delete)


def settings_form(
    kind: type[Settings],
    names: Iterable[str],
    key: str,
    *,
    values: Mapping[str, Any] | None = None,
    automatic: Settings | None = None,
) -> dict[str, Any]:
    """A grid of widgets for settings, starting at `values`. Returns those not at their default.

    `automatic` holds what an empty setting will become, to show in its place.
    """
    described, chosen = kind.describe(), {}
    with st.grid(min_column_width=190, vertical_alignment="bottom"):
        for about in (described[name] for name in names):
            start = (values or {}).get(about.name, about.default)
            auto = getattr(automatic, about.name, None)
            value = _setting(about, start, auto, f"{key}-{about.name}")
            if value != about.default:
                chosen[about.name] = value
    return chosen


def _setting(about: Setting, value: Any, auto: Any, key: str) -> Any:
    common: dict[str, Any] = {"key": key, "help": md(about.help), "persist_state": "session"}
    empty = ("Auto" if auto is None else f"Auto: {auto}") if about.default is None else None
    if about.choices:
        index = None if value is None else about.choices.index(value)
        return st.selectbox(about.label, about.choices, index, placeholder=empty, **common)
    if about.kind is bool:
        return st.toggle(about.label, bool(value), **common)
    if about.kind in (int, float):
        low, high = about.kind(about.low), about.kind(about.high)
        shown = "%g" if about.kind is float else None
        return st.number_input(
            about.label, low, high, value, format=shown, placeholder=empty, **common
        )
    if about.kind is tuple:
        return tuple(st.text_area(about.label, " ".join(value), **common).replace(",", " ").split())
    return st.text_input(about.label, value or "", placeholder=empty, **common) or about.default


def _follow(key: str, default: str) -> None:
    """When a widget's default changes, as with another model, an untouched widget changes too."""
    before = st.session_state.get(f"_default-{key}", default)
    if before != default and st.session_state.get(key) == before:
        st.session_state[key] = default
    st.session_state[f"_default-{key}"] = default


def _bound(key: str) -> dict[str, Any]:
    return {"key": key, "bind": "query-params"}
