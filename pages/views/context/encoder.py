"""What the views of the context page share: the choice of encoder, and its layers' weights."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

import streamlit as st
from streamlit.errors import StreamlitAPIException

from pages.ui import jobs, state
from pages.ui.text import md
from semantics.contextual.encoder import INSTALL_NEURAL, Encoder
from semantics.contextual.loading import load_encoder
from semantics.storage import hub
from semantics.web import encoder_file, snippets

ENCODER = snippets.Name("encoder")
_ENCODERS = {"bilm": "Built-in LSTM", "minilm": "Transformer", "own": "Your LSTM"}


def pick() -> str:
    saved = encoder_file.own_key(state.workspace())
    names = {name: label for name, label in _ENCODERS.items() if saved or name != "own"}
    return st.selectbox(
        "Encoder",
        names,
        format_func=names.__getitem__,
        help="The network that turns a sentence into vectors: an ELMo-style language model, or the "
        "transformer all-MiniLM-L6-v2. The model at the top of the page is static: it has one "
        "vector for each word.",
        width=180,
        key="encoder",
        bind="query-params",
        persist_state="session",
    )


def load(name: str) -> Encoder:
    if name == "own":
        return own()
    if name == "bilm":
        return load_encoder()
    button = None if hub.MINILM.is_here() else "Download it from huggingface.co (24 MB)"
    return jobs.result(
        ("encoder", name),
        "Opening the transformer",
        lambda progress: load_encoder(name, progress=progress),
        button=button,
    )


def own() -> Encoder:
    workspace = state.workspace()
    key = ("encoder", encoder_file.own_key(workspace))
    return state.cached(key, lambda: load_encoder(encoder_file.own_path(workspace)))


def needs_extra(task: str) -> NoReturn:
    st.info(
        f"{task} needs the neural extra. Run this in the project's folder, then restart the app."
    )
    st.code(INSTALL_NEURAL, language="bash")
    st.stop()


def warn(doubt: str) -> None:
    if doubt:
        st.warning(md(doubt))


def lambda_sliders(encoder: Encoder) -> list[float]:
    about = "This layer's weight in the mix. Only the proportions matter."
    with st.grid(min_column_width=90):
        return [
            st.slider(
                f"λ{i}", 0.0, 1.0, 0.5, 0.01, help=about if i == 0 else None, key=f"lambda{i}",
                bind="query-params", persist_state="session",
            )
            for i in range(len(encoder.layer_names))
        ]  # fmt: skip


def open_with(values: dict[str, Any]) -> None:
    """From a callback, go to the first view and set some of its widgets."""
    st.session_state.update(values | {"view": "One word"})
    # Streamlit writes the address itself only for a widget that it still counts as drawn, and for
    # such a widget it refuses to let us.
    for key, value in values.items():
        with suppress(StreamlitAPIException):
            st.query_params[key] = _ENCODERS.get(value, value)


def code(name: str, *lines: str) -> str:
    given = {"bilm": [], "own": [encoder_file.NAME]}.get(name, [name])
    return snippets.script(f"encoder = {snippets.call(load_encoder, *given)}", *lines)


def call(function: Callable[..., Any], *args: Any, **keywords: Any) -> str:
    return snippets.call(function, ENCODER, *args, **keywords)
