"""What the Learn pages work on: a table of counts or a few sentences, ours or the visitor's."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from pages.ui import jobs, state, widgets
from semantics.corpus.corpus import Corpus
from semantics.lessons.windows import short_sentences
from semantics.models.methods import build
from semantics.progress import Progress, silent
from semantics.space import Space
from semantics.web import snippets

Result = TypeVar("Result")
QUICK = 200_000  # words in a corpus that needs no background job


def slider(
    label: str, key: str, low: Any, high: Any, value: Any, step: Any = 1, **more: Any
) -> Any:
    more.setdefault("width", 160)
    return st.slider(label, low, high, value, step, key=key, bind="query-params", **more)


def pick(label: str, options: Iterable[str], first: str, key: str) -> str:
    """One of some words. It follows `first` until the visitor chooses another."""
    options = list(options)
    first = first if first in options else options[0]
    value = st.session_state.get(key, first)
    if value != first and (value not in options or value == st.session_state.get(f"_first-{key}")):
        st.session_state[key] = first
    st.session_state[f"_first-{key}"] = first
    index = options.index(first)
    return st.selectbox(label, options, index, key=key, bind="query-params", width=150)


def computed(
    key: tuple[Hashable, ...], label: str, work: Callable[[Progress], Result], *, quick: bool
) -> Result:
    """Quick work stays out of the job queue, where it could wait behind a class's builds."""
    return state.cached(key, lambda: work(silent)) if quick else jobs.result(key, label, work)


def from_corpus(
    corpus: Corpus, key: tuple[Hashable, ...], label: str, work: Callable[[Progress], Result]
) -> Result:
    return computed((*key, corpus.key), label, work, quick=len(corpus.ids) < QUICK)


def corpus_counts(corpus: Corpus, **settings: Any) -> Space:
    return from_corpus(
        corpus,
        ("lesson-counts", *settings.items()),
        "Counting contexts",
        lambda progress: build(corpus, "counts", progress=progress, **settings),
    )


def sample_text(name: str) -> str:
    return "\n".join(state.sample(name).sentences.to_pylist())


def sentences(example: str, key: str, lines: int = 3) -> str:
    return widgets.text("Sentences", example, key, lines=lines, persist_state="session")


def sentences_from_corpus(example: str, key: str) -> None:
    """A way to fill the box of `sentences` from a corpus, or with its example again."""
    more = st.popover("Other text", key="other_text", on_change="rerun")

    def fill(corpus: Corpus | None) -> None:
        text = short_sentences(corpus) if corpus else example
        st.session_state.update({key: text, "other_text": False})

    if more.open:
        with more:
            corpus = widgets.corpus_picker("drinks")
            st.button("Take a few of its sentences", on_click=fill, args=[corpus], type="primary")
            st.button("Restore the example", on_click=fill, args=[None])


def on_table(table: pd.DataFrame, line: str, variable: str = "counts") -> str:
    """A script that spells out the table, and ends in `line`."""
    rows = [[int(v) if v.is_integer() else v for v in row] for row in table.to_numpy().tolist()]
    frame = snippets.call("pd.DataFrame", rows, index=list(table.index), columns=list(table))
    return "import pandas as pd\n" + snippets.script(f"{variable} = {frame}", line)


def formulas(lines: Sequence[str]) -> None:
    """LaTeX, side by side as far as it fits. It may hold numbers, but never users' text."""
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        for line in lines:
            st.markdown(rf"$\displaystyle {line} \quad$", width="content")
