"""What the Learn pages share: controls, formulas, and the end of a page."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

import pandas as pd
import streamlit as st

from pages.ui import address, controls, jobs, selection, state
from semantics.corpus.corpus import Corpus
from semantics.corpus.samples import SAMPLES
from semantics.errors import InputError
from semantics.lessons.windows import short_sentences
from semantics.models.methods import build
from semantics.space import Space
from server import snippets


def slider(label: str, *args: Any, width: Any = 160, **more: Any) -> Any:
    return controls.slider(label, *args, width=width, **more)


def pick(label: str, options: Iterable[str], first: str, key: str, **more: Any) -> str:
    """One of some words. It follows `first` until the visitor chooses another."""
    options = list(options)
    default = first if first in options else None
    return controls.select(label, options, key, default, width=150, **more)


def plane(columns: pd.Index, across: str, up: str) -> tuple[str, str]:
    """Two different columns of a table."""
    x = pick("Across", columns, across, "x")
    y = pick("Up", columns, across if x == up else up, "y")
    if x == y:
        raise InputError("A plane needs two different contexts. Choose another for Across or Up.")
    return x, y


def corpus_counts(corpus: Corpus, **settings: Any) -> Space:
    return jobs.compute("Counting contexts", build, corpus, "counts", **settings)


def sample_text(name: str) -> str:
    return "\n".join(state.sample(name).sentences.to_pylist())


def sentences_from_corpus(key: str) -> None:
    """A way to fill a text box with sentences of a corpus, or with its example again."""
    with st.popover("Other text"):
        first = selection.text_key() or "drinks"
        chosen = controls.select("Corpus", selection.text_names(), "take", first, width=280)
        if controls.action("Take a few of its sentences", type="primary"):
            corpus = state.sample(chosen) if chosen in SAMPLES else state.workspace().corpus(chosen)
            address.go(**{key: short_sentences(corpus)})
        st.button("Restore the example", on_click=address.change, kwargs={key: None})


def on_table(table: pd.DataFrame, function: Callable[..., Any], *args: Any, **keywords: Any) -> str:
    """A script that spells out the table, and ends in a call of `function` on it."""
    rows = [[int(v) if v.is_integer() else v for v in row] for row in table.to_numpy().tolist()]
    frame = snippets.call("pd.DataFrame", rows, index=list(table.index), columns=list(table))
    call = snippets.call(function, snippets.Name("table"), *args, **keywords)
    return "import pandas as pd\n" + snippets.script(f"table = {frame}", call)


def formulas(lines: Sequence[str]) -> None:
    """LaTeX, side by side as far as it fits. It may hold numbers, but never users' text."""
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        for line in lines:
            st.markdown(rf"$\displaystyle {line} \quad$", width="content")


def source(*functions: Callable[..., Any]) -> None:
    """The library's functions that do what the lesson shows, folded away."""
    with st.expander("Read the code that does this", icon=":material/code:"):
        for module, group in groupby(functions, lambda function: function.__module__):
            st.caption(f"From `{module.replace('.', '/')}.py`")
            st.code("\n\n".join(map(inspect.getsource, group)))


def next_step(page: str, label: str, query: Mapping[str, Any] | None = None) -> None:
    controls.onward(f"**Next:** {label}", page, query, icon=":material/arrow_forward:")
