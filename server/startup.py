"""What starts with the web server: its middleware, the warm-up and housekeeping."""

import gc
import importlib
import inspect
import logging
import threading
import time
from collections.abc import Callable
from itertools import count

from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send
from threadpoolctl import threadpool_limits

from semantics.storage.model_file import DEFAULT_MODEL
from server import job_records, memory
from server.downloads import Downloads
from server.folder import tidy
from server.gate import Gate
from server.hosting import hosting
from server.jobs import queue
from server.large_files import Uploads
from server.library import library
from server.process import allow_open_files
from server.visitors import Visitors

_TICK = 0.5  # seconds
_FIRST_SCREEN = 2  # seconds in which a browser draws it
_runs, _second_run = count(), threading.Event()


def middleware(
    drop_over: Callable[[int], None], address_in: Callable[[bytes], str]
) -> list[Middleware]:
    """`drop_over` is for Uploads, and `address_in` for Downloads."""
    return [
        Middleware(Gate),
        Middleware(Visitors),
        Middleware(Downloads, address_in),
        Middleware(Uploads, drop_over),
        Middleware(_with_housekeeping),
    ]


def _with_housekeeping(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            return await app(scope, receive, send)
        threadpool_limits(1, "blas")  # if NumPy was loaded before `process.start_early` ran
        allow_open_files()
        jobs = queue()
        threading.Thread(target=_housekeeping, name="housekeeping", daemon=True).start()
        threading.Thread(target=_open_first_model, daemon=True).start()
        await app(scope, receive, send)
        jobs.stop()

    return serve


def _open_first_model() -> None:
    """While the browser loads its scripts."""
    if entry := library().entries().get(DEFAULT_MODEL):
        memory.opened(entry)
    for module in "pages.figures.atlas.words", "PIL.Image":  # Streamlit's, for the tab's icon
        importlib.import_module(module)
    inspect.stack()  # Streamlit's first element asks for it, and the first call is slow


def warm_up() -> None:
    """Load the slow libraries and start the workers, once the first screen has been drawn.

    Every run of a page calls this. The second run shows that the first screen is there.
    """
    if next(_runs):
        _second_run.set()
    else:
        threading.Thread(target=_warm_up, daemon=True).start()


def _warm_up() -> None:
    _second_run.wait(_FIRST_SCREEN)
    queue().warm_up()
    import plotly.graph_objects as go
    import scipy.sparse  # noqa: F401

    go.Figure(go.Bar(x=[1], y=[0]), {"xaxis": {"title": "Count"}, "legend": {"x": 0}}).to_json()
    gc.collect()
    gc.freeze()  # or each full collection, which stops every page, goes through the libraries


def _housekeeping() -> None:
    for tick in count():
        try:
            job_records.update_listing()
            if tick * _TICK % 60 == 59:
                memory.tidy()
            if tick * _TICK % 3600 == 0:
                tidy(hosting().workspaces, hosting().retention_days)
        except Exception:
            logging.getLogger(__name__).exception("Housekeeping failed")
        time.sleep(_TICK)
