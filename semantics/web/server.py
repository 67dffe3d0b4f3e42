"""What the web server adds to the pages: each visitor's cookie, the job queue and housekeeping."""

import gc
import logging
import os
import re
import secrets
import sys
import threading
import time
from itertools import count
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from threadpoolctl import threadpool_limits

from semantics import limits
from semantics._fast.release import release_memory
from semantics.web.cache import RESULTS
from semantics.web.folder import tidy
from semantics.web.hosting import MB, hosting
from semantics.web.jobs import JobQueue
from semantics.web.memory import MEMORY

COOKIE = "semantics_workspace"
_KEY = re.compile(r"[\w-]{43}", re.ASCII)
_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow. Every visit renews it.
_ROUND_SECONDS = 30

_queue: JobQueue | None = None
_lock = threading.Lock()


def queue() -> JobQueue:
    global _queue
    with _lock:
        _queue = _queue or JobQueue(hosting().builds)
        return _queue


def middleware() -> list[Middleware]:
    return [Middleware(Visitors)]


class Visitors:
    """Sends each browser a random key with the page, in a cookie that scripts cannot read."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    headers.append("set-cookie", _cookie(HTTPConnection(scope)))
                    headers["cache-control"] = "no-store"  # or a proxy could hand the key on
                elif "content-disposition" in headers:
                    headers["cache-control"] = "no-store"
            await send(message)

        if scope["type"] == "lifespan":
            start()
        elif scope["type"] == "websocket":
            if not _from_our_page(HTTPConnection(scope)):
                return await send({"type": "websocket.close", "code": 1008})
            # Given an origin that it does not know, Streamlit asks an outside host about it.
            del MutableHeaders(scope=scope)["origin"]
        await self.app(scope, receive, send_with_cookie if scope["type"] == "http" else send)
        if scope["type"] == "lifespan":
            queue().stop()


def _cookie(request: HTTPConnection) -> str:
    key = request.cookies.get(COOKIE, "")
    key = key if _KEY.fullmatch(key) else secrets.token_urlsafe(32)
    secure = request.url.scheme == "https" or request.headers.get("x-forwarded-proto") == "https"
    flags = f"Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax" + "; Secure" * secure
    return f"{COOKIE}={key}; {flags}"


def _from_our_page(request: HTTPConnection) -> bool:
    """A page on another port or subdomain gets the cookie sent too, and must not get to use it."""
    origin, headers = request.headers.get("origin"), request.headers
    if origin is None or urlsplit(origin).netloc in (
        headers.get("host"),
        headers.get("x-forwarded-host"),
    ):
        return True
    logging.getLogger(__name__).warning(
        "Refused a connection from %r to %r. A proxy must pass on the Host header, with its port.",
        origin,
        headers.get("host"),
    )
    return False


def start() -> None:
    """Set this process up to serve many people at once."""
    host = hosting()
    # What a visitor could not keep is refused before the work, not after it.
    limits.TEXT_BYTES = host.upload_mb * MB
    limits.DENSE_CELLS = min(limits.DENSE_CELLS, host.memory_mb * MB // 4)
    limits.SPARSE_CELLS = min(limits.SPARSE_CELLS, host.memory_mb * MB // 8)
    # A page gives up the interpreter lock many times, and each time waits this long for a build
    # to hand it back. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    # BLAS threads spin while they wait for each other, which is ruinous when builds fill the
    # cores. Builds start their own threads. The variable is for SciPy's BLAS, which loads later.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threadpool_limits(1, "blas")
    threading.Thread(target=_keep_house, name="housekeeping", daemon=True).start()


def _keep_house() -> None:
    for turn in count():
        try:
            _free_memory()
            if turn % (3600 // _ROUND_SECONDS) == 0:
                tidy(hosting().workspaces, hosting().retention_days)
        except Exception:
            logging.getLogger(__name__).exception("Housekeeping failed")
        time.sleep(_ROUND_SECONDS)


def _free_memory() -> None:
    RESULTS.sweep()
    MEMORY.sweep()
    if MEMORY.lingering:
        gc.collect()  # a finished page is a cycle that holds its model
    release_memory()
