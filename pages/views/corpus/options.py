"""Corpus: how the files were read and cut into words, and how to do it otherwise."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from pages.ui import widgets
from pages.ui.text import counted, md
from pages.views.corpus import add
from semantics.corpus.corpus import Corpus
from semantics.corpus.overview import retokenized
from semantics.corpus.read import ReadOptions
from semantics.corpus.samples import sample_corpus
from semantics.corpus.tokens import ENGLISH_STOP_WORDS, TokenOptions
from semantics.files.decode import COMMON_ENCODINGS
from semantics.progress import Progress

_ABOUT = ReadOptions.describe()
_SPLITS = {"file": "File", "paragraph": "Paragraph", "line": "Line", "length": "Passage"}


def show(corpus: Corpus) -> None:
    if corpus.source.get("read"):
        _reading(corpus)
    _tokens(corpus)


def _reading(corpus: Corpus) -> None:
    """Each control shows what was chosen for these files. Changing it reads them again."""
    source, files = corpus.source, add.files_of(corpus.key)
    given = add.options_of(corpus)

    def control(name: str) -> dict[str, Any]:
        key = f"read-{name}-{corpus.key}-{st.session_state['_uploads']}"

        def change() -> None:
            value = st.session_state[key]
            add.read(files, given | {name: None if value == "" else value}, corpus, corpus.name)

        return {
            "label": _ABOUT[name].label,
            "help": md(_ABOUT[name].help),
            "key": key,
            "on_change": change,
            "disabled": not files,
        }

    def select(name: str, options: Iterable[Any], value: Any, shown: Any = str) -> None:
        options = list(dict.fromkeys([*options, value]))
        index = options.index(value)
        st.selectbox(options=options, index=index, format_func=shown, **control(name))

    st.markdown(f"**How {counted(source['read'], 'file')} became this corpus**")
    if source.get("text_column"):
        select("text_column", source.get("text_columns", []), source["text_column"])
    if source.get("header") is not None:
        st.checkbox(value=source["header"], **control("header"))
    if source.get("split"):
        select("split", _SPLITS, source["split"], _SPLITS.get)
    if source.get("split") == "length":
        about = _ABOUT["passage_words"]
        words = given.get("passage_words", about.default)
        limits: dict[str, Any] = {"min_value": about.low, "max_value": about.high}
        st.number_input(value=words, step=50, **limits, **control("passage_words"))
    if found := list(source.get("encodings", {})):
        automatic = "Detect" if "encoding" in given else f"{', '.join(found[:3])} (detected)"
        shown = {"": automatic}
        chosen = given.get("encoding", "")
        select("encoding", ["", *COMMON_ENCODINGS], chosen, lambda name: shown.get(name, name))
    if not files:
        st.caption("To change these, upload the files again: only their text was kept.")


def _tokens(corpus: Corpus) -> None:
    key = f"tokens-{corpus.key}"
    current = {name: getattr(corpus.options, name) for name in TokenOptions.describe()}
    stops = f"{key}-stop_words"

    def add_english() -> None:
        words = [*st.session_state.get(stops, "").split(), *ENGLISH_STOP_WORDS]
        st.session_state[stops] = " ".join(dict.fromkeys(words))

    with st.expander("What counts as a word"):
        names = sorted(current, key=lambda name: name == "stop_words")
        chosen = widgets.settings_form(TokenOptions, names, key, values=current)
        st.button("Add English stop words", on_click=add_english)
        same = TokenOptions(**chosen) == corpus.options
        st.button("Apply", type="primary", disabled=same, on_click=_apply, args=[corpus, chosen])
        st.caption("Models that are already built keep the text as it was.")


def _apply(corpus: Corpus, options: dict[str, Any]) -> None:
    if files := add.files_of(corpus.key):
        add.read(files, corpus.source["options"] | options, corpus, corpus.name)
        return
    sample = corpus.source.get("sample")
    make: Callable[..., Corpus] = (
        partial(sample_corpus, sample) if sample else partial(retokenized, corpus)
    )

    def work(progress: Progress) -> Corpus:
        changed = make(progress=progress, **options)
        changed.name = corpus.name
        return changed

    # With no files to go back to, the old corpus stays: the new one may drop whole sentences.
    add.start(f"Reading {corpus.name}", work, [], corpus if sample else None)
