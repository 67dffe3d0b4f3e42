"""What the views of the context page share: the choice of encoder, and its layers."""

import io
from typing import Any

import streamlit as st

from pages.figures.basic import word_axis
from pages.ui import address, controls, downloads, jobs, state
from pages.ui.text import md
from semantics.contextual.bilm import BiLM
from semantics.contextual.encoder import SURROUNDING, Encoder
from semantics.contextual.in_context import usual_lambdas
from semantics.contextual.loading import load_encoder
from semantics.files.unpack import File
from semantics.storage import hub
from server import snippets
from server.store import StoredFile

ENCODERS = {"bilm": "Built-in LSTM", "minilm": "Transformer", "own": "Your LSTM"}
OWN_KIND, OWN_NAME = "encoder", "language-model.npz"  # a visitor keeps one
METHODS = {
    "bilm": "a two-layer bidirectional LSTM language model (after ELMo, Peters et al. 2018)",
    "own": "a two-layer bidirectional LSTM language model of the user's own",
    "minilm": "the transformer all-MiniLM-L6-v2 (Reimers & Gurevych 2019)",
    "static": "the vectors of the words around them (Schütze 1998)",
    "surroundings": "the surrounding words, weighted by likeness",
}
ENCODER = snippets.Name("encoder")
_ABOUT = (
    "The network that turns a sentence into vectors: an ELMo-style language model, or the "
    "transformer all-MiniLM-L6-v2."
)


def best(offline: str = "bilm") -> str:
    """The transformer if it is here, since it tells senses apart best."""
    return "minilm" if hub.MINILM.is_here() else offline


def pick(
    default: str = "bilm", options: dict[str, str] = ENCODERS, about: str = _ABOUT, width: int = 190
) -> str:
    names = {name: label for name, label in options.items() if name != "own" or own_file()}
    weights = [f"lambda{i}" for i in range(7)]
    name = controls.select(
        "Encoder", names, "encoder", default, help=about, width=width, clears=weights
    )
    address.note(encoder=name)  # the default depends on what has been downloaded
    return name


def load(name: str) -> Encoder:
    if name == "own" and (file := own_file()):
        return jobs.compute("Opening your language model", read_own, file)
    if name == "minilm" and not downloads.offer(hub.MINILM):
        st.caption("The transformer is not on this computer yet. The built-in LSTM works offline.")
        st.stop()
    return load_encoder(name)


def own_file() -> StoredFile | None:
    return state.workspace().files.get(OWN_KIND, OWN_NAME)


def read_own(file: File) -> BiLM:
    return BiLM.load(io.BytesIO(file.data))


def warn(doubt: str) -> None:
    if doubt:
        st.warning(md(doubt))


def lambda_sliders(encoder: Encoder) -> list[float]:
    about = "This layer's weight in the mix. Only the proportions matter."
    with st.grid(min_column_width=90):
        return [
            controls.slider(f"λ{i}", f"lambda{i}", 0.0, 1.0, usual, 0.01, help=None if i else about)
            for i, usual in enumerate(usual_lambdas(len(encoder.layer_names)))
        ]


def to_one_word(label: str, view: str, values: dict[str, Any], **more: Any) -> None:
    """A button that leaves `view` for the first one, and sets some of its controls."""

    def leave() -> None:
        address.change(**values)
        address.change_view(view, "Compare uses", list(values))

    st.button(label, on_click=leave, **more)


def axis(names: list[str], **more: Any) -> dict[str, Any]:
    """A figure's axis of layers. The names are our own, and need no escaping."""
    wrapped = {SURROUNDING: "Surrounding<br>words, weighted<br>by likeness"}
    return word_axis(names, ticktext=[wrapped.get(name, name) for name in names], **more)


def code(name: str, *lines: str) -> str:
    """A script that opens the encoder as `encoder`, which is ENCODER in a call."""
    given = {"bilm": [], "own": [OWN_NAME]}.get(name, [name])
    return snippets.script(f"encoder = {snippets.call(load_encoder, *given)}", *lines)
