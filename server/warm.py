"""Load the slow libraries and compile the kernels in the background, before anyone needs them."""

import gc
import threading
from functools import cache

import semantics
from semantics.files.unpack import File
from server.calls import Call
from server.server import queue

_DELAY = 2  # seconds; lets the first screen finish drawing


@cache
def start() -> None:
    timer = threading.Timer(_DELAY, _warm)
    timer.daemon = True
    timer.start()


def _warm() -> None:
    # A job waits for one step at most, and the main job's steps come first.
    queue().keep_ready(
        [Call(_read), Call(_build, ("svd",)), Call(_map), Call(_build, ("skipgram",))]
    )
    import plotly.graph_objects as go
    import scipy.sparse  # noqa: F401

    go.Figure(go.Bar(x=[1], y=[0]), {"xaxis": {"title": "Count"}, "legend": {"x": 0}}).to_json()
    gc.collect()
    gc.freeze()  # or each full collection, which stops every page, goes through the libraries


@cache
def _text() -> "semantics.Corpus":
    text = " ".join(f"The cat{n % 40} saw a dog{n % 31}." for n in range(400))
    return semantics.read_corpus([File("rehearsal.txt", text.encode())])


def _read() -> None:
    _text()


def _build(method: str) -> None:
    semantics.build(_text(), method, dimensions=8)


def _map() -> None:
    semantics.word_atlas(semantics.build(_text(), "svd", dimensions=8))
